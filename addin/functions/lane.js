/** A queue of calls, sent one batch at a time. While one is under way, the next one grows. */

import { BackendDown } from "../backend.js";
import { pause } from "../excel/run.js";
import { evaluate, MOST_CALLS, rangeKey } from "./batch.js";

/** @import { Call, Result } from "./values.js" */
/** @typedef {{call: Call, key: string, cells: Set<(result: Result) => void>}} Entry a call and who waits for it */

const GATHER_MILLISECONDS = 20;
const RETRY_MILLISECONDS = 500;
const MOST_CELLS = 500_000; // in the different ranges of one batch, which keeps it under the backend's 16 MB

export class Lane {
  /** @type {Map<string, Entry>} */
  #waiting = new Map();
  /** @type {Set<Entry>} */
  #underWay = new Set();
  #stop = new AbortController();
  #isRunning = false;

  /**
   * Never settles if Excel cancels the call.
   * @param {Call} call
   * @param {CustomFunctions.CancelableInvocation} invocation
   * @returns {Promise<Result>}
   */
  submit(call, invocation) {
    return new Promise((resolve) => {
      // Only a call that is still waiting is joined. One under way may have read the data before it changed.
      const key = JSON.stringify([call.function, call.arguments, call.ranges.map(rangeKey)]);
      const entry = this.#waiting.get(key) ?? { call, key, cells: new Set() };
      entry.call = call;
      entry.cells.add(resolve);
      this.#waiting.delete(key); // to the back, where its ranges count as the newest
      this.#waiting.set(key, entry);
      invocation.onCanceled = () => this.#cancel(resolve, key);
      void this.#run();
    });
  }

  /** Each cell withdraws only itself, so it does not matter whether its replacement came first. */
  #cancel(/** @type {(result: Result) => void} */ cell, /** @type {string} */ key) {
    const waiting = this.#waiting.get(key);
    if (waiting?.cells.delete(cell) && !waiting.cells.size) this.#waiting.delete(key);
    for (const entry of this.#underWay) {
      if (entry.cells.delete(cell) && !entry.cells.size) this.#stop.abort(); // the others are sent again
    }
  }

  async #run() {
    if (this.#isRunning) return;
    this.#isRunning = true;
    while (this.#waiting.size) {
      await pause(GATHER_MILLISECONDS);
      const entries = this.#take();
      if (entries.length) await this.#send(entries);
    }
    this.#isRunning = false;
  }

  #take() {
    const entries = [];
    const ranges = new Set();
    let cells = 0;
    for (const entry of this.#waiting.values()) {
      const added = entry.call.ranges.filter((range) => !ranges.has(rangeKey(range)));
      for (const range of added) {
        ranges.add(rangeKey(range));
        cells += range.values.length * range.values[0].length;
      }
      if (entries.length === MOST_CALLS || (entries.length && added.length && cells > MOST_CELLS)) break;
      entries.push(entry);
      this.#waiting.delete(entry.key);
    }
    return entries;
  }

  /** @param {Entry[]} entries */
  async #send(entries) {
    this.#underWay = new Set(entries);
    this.#stop = new AbortController();
    const { signal } = this.#stop;
    try {
      for await (const [place, result] of evaluate(entries.map(({ call }) => call), signal)) {
        if (!result.later) this.#finish(entries[place], result);
      }
    } catch (error) {
      const { message } = /** @type {Error} */ (error);
      /** @type {Result} */
      const failure = { error: "#N/A", message, offline: error instanceof BackendDown };
      if (!signal.aborted) for (const entry of this.#underWay) this.#finish(entry, failure);
    }
    const left = [...this.#underWay].filter(({ cells }) => cells.size);
    this.#underWay = new Set();
    const newer = this.#waiting;
    this.#waiting = new Map(left.map((entry) => [entry.key, entry]));
    for (const [key, entry] of newer) {
      for (const cell of this.#waiting.get(key)?.cells ?? []) entry.cells.add(cell);
      this.#waiting.delete(key);
      this.#waiting.set(key, entry);
    }
    if (left.length && !signal.aborted) await pause(RETRY_MILLISECONDS);
  }

  /** @param {Entry} entry @param {Result} result */
  #finish(entry, result) {
    this.#underWay.delete(entry);
    for (const resolve of entry.cells) resolve(result);
  }
}
