/**
 * Keeping =GEDA() cells without a range in step with their data, which Excel knows nothing about.
 * When any open workbook changes, their calls are checked with the backend. Excel is disturbed only if a
 * result differs.
 */

import { news, post } from "../excel/connection.js";
import { recalculate } from "../excel/recalculation.js";
import { pause, runWhenFree } from "../excel/run.js";
import { evaluate, MOST_CALLS } from "./batch.js";

/** @import { Call, Result } from "./values.js" */

const QUIET_MILLISECONDS = 400;
// A result may feed a formula in the data that it was computed from. Such a circle is not followed for ever.
const MOST_ROUNDS = 5;

/** @type {Map<string, {call: Call, result: string}>} */
const shown = new Map();
let knowsAll = false; // Excel does not call the functions when it opens a workbook
let missedBackend = false;
let rounds = 0;
/** @type {Set<string>} */
const causes = new Set();
let isFollowing = false;

/** @param {Call} call @param {Result} result */
export function remember(call, result) {
  if (result.offline) missedBackend = true;
  else if (!["FX", "ASK", "OPENDATA"].includes(call.function) && !call.ranges.length) {
    shown.set(JSON.stringify(call), { call, result: JSON.stringify(result) });
  }
}

export function followData() {
  news.addEventListener("dataChanged", async (event) => {
    causes.add(/** @type {CustomEvent} */ (event).detail);
    if (isFollowing) return;
    isFollowing = true;
    while (causes.size) {
      await pause(QUIET_MILLISECONDS);
      post({ type: "listen" });
      const heard = new Set(causes);
      causes.clear();
      await catchUp(heard).catch(() => (knowsAll = false)); // the next change makes up for it
    }
    isFollowing = false;
  });
}

/** @param {Set<string>} heard "edited", "calculated" or "opened" */
async function catchUp(heard) {
  if (heard.has("edited") || heard.has("opened")) rounds = 0;
  // Merely opening a report leaves its figures as they were saved.
  const isUnknown = missedBackend || (!knowsAll && heard.has("edited"));
  if ((!isUnknown && !shown.size) || rounds >= MOST_ROUNDS || (await isManual())) return;
  if (!isUnknown && !(await anyDiffers())) return;
  rounds++;
  shown.clear(); // the cells that still exist are about to report again
  [knowsAll, missedBackend] = [true, false];
  await recalculate(false);
}

function isManual() {
  return runWhenFree(async (context) => {
    const application = context.application.load("calculationMode");
    await context.sync();
    return application.calculationMode === "Manual";
  });
}

async function anyDiffers() {
  const known = [...shown.values()];
  const stop = new AbortController();
  try {
    for (let start = 0; start < known.length; start += MOST_CALLS) {
      const calls = known.slice(start, start + MOST_CALLS).map(({ call }) => call);
      for await (const [place, result] of evaluate(calls, stop.signal, true)) {
        if (result.later) causes.add("calculated");
        else if (!result.unchanged && JSON.stringify(result) !== known[start + place].result) return true;
      }
    }
    return false;
  } finally {
    stop.abort();
  }
}
