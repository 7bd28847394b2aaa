/** The worksheet functions that functions.json declares and associate.js gives to Excel. */

import { followData, remember } from "./following.js";
import { Lane } from "./lane.js";
import { toCells, toPassedRange, toScalar } from "./values.js";

/** @typedef {CustomFunctions.CancelableInvocation} Invocation */

// Apart, so that a model working through a column holds up no figure, nor a slow plan an exchange rate.
const questions = new Lane();
const rates = new Lane();
const instructions = new Lane();
const downloads = new Lane();

/** @param {Lane} lane @param {import("./values.js").Call} call @param {Invocation} invocation */
async function calculate(lane, call, invocation) {
  const result = await lane.submit(call, invocation);
  remember(call, result);
  return toCells(result);
}

/** @param {"GEDA" | "FORMULA" | "EXPLAIN"} name */
function asking(name) {
  return (/** @type {string} */ prompt, /** @type {any[]} */ ...rest) => {
    /** @type {Invocation} */
    const invocation = rest.pop();
    const ranges = rest.flatMap((values, place) =>
      values ? [toPassedRange(values, invocation.parameterAddresses?.[place + 1])] : [],
    );
    return calculate(questions, { function: name, arguments: [prompt], ranges }, invocation);
  };
}

/**
 * @param {number} amount
 * @param {string} from
 * @param {string} to
 * @param {unknown} date
 * @param {Invocation} invocation
 */
function exchange(amount, from, to, date, invocation) {
  const day = toScalar(date) || null; // a blank cell may arrive as 0
  const call = { function: "FX", arguments: [amount, from, to, day instanceof Object ? day.error : day], ranges: [] };
  return calculate(rates, call, invocation);
}

/** @param {string} instruction @param {unknown[][]} cells @param {Invocation} invocation */
function ask(instruction, cells, invocation) {
  const ranges = [toPassedRange(cells, invocation.parameterAddresses?.[1])];
  return calculate(instructions, { function: "ASK", arguments: [instruction], ranges }, invocation);
}

/** @param {string} table @param {any[]} rest filters or a question, then the invocation */
function openData(table, ...rest) {
  /** @type {Invocation} */
  const invocation = rest.pop();
  return calculate(downloads, { function: "OPENDATA", arguments: [table, ...rest], ranges: [] }, invocation);
}

/** @type {Record<string, (...args: any[]) => Promise<unknown>>} */
export const FUNCTIONS = {
  GEDA: asking("GEDA"),
  "GEDA.FORMULA": asking("FORMULA"),
  "GEDA.EXPLAIN": asking("EXPLAIN"),
  "GEDA.FX": exchange,
  "GEDA.ASK": ask,
  "GEDA.OPENDATA": openData,
};
followData();
