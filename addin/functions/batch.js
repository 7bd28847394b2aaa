/** Sending many calls in one request. */

import { stream } from "../backend.js";
import { settled, workbookId } from "../excel/connection.js";
import { countsFrom1904 } from "../excel/read-outline.js";
import { runWhenFree } from "../excel/run.js";
import { packed } from "./values.js";

/** @import { Call, PassedRange, Result } from "./values.js" */

export const MOST_CALLS = 2000;

/**
 * Ranges at one address are the same range. Others are told apart by their values.
 * @param {PassedRange} range
 */
export function rangeKey({ address, values }) {
  return address || JSON.stringify(values);
}

/**
 * Yields each call's place in the list with its result, as they become known.
 * @param {Call[]} calls oldest first
 * @param {AbortSignal} signal
 * @param {boolean} [checking] no cell waits for these, so they must not cost a model call
 * @returns {AsyncGenerator<[number, Result]>}
 */
export async function* evaluate(calls, signal, checking = false) {
  const from1904 = await runWhenFree(async (context) => {
    const answer = countsFrom1904(context);
    await context.sync();
    return answer();
  });
  await settled();

  // A range that many cells pass is sent once, with its newest values.
  const ranges = new Map(calls.flatMap((call) => call.ranges.map((range) => [rangeKey(range), range])));
  const places = new Map([...ranges.keys()].map((key, place) => [key, place]));
  const batch = {
    workbook_id: workbookId(),
    from_1904: from1904,
    checking,
    calls: calls.map((call) => ({ ...call, ranges: call.ranges.map((range) => places.get(rangeKey(range))) })),
    ranges: [...ranges.values()].map(packed),
  };
  for await (const line of stream("/api/worksheet", batch, signal)) {
    for (const place of line.calls) yield [place, line.result];
  }
}
