/** The conversation, kept in the browser's storage so that it survives a reload. */

const PREFIX = "geda.history.1."; // with the format's version
const MOST_TURNS = 30;
const MOST_FIGURE_CHARACTERS = 100_000;
const KEPT_MS = 14 * 24 * 3600 * 1000;

/** @typedef {{prompt: string, shown: import("../types.js").Shown}} Turn */

export class History {
  /** @param {string} name of the workbook; a new one has none, and its history ends with its window */
  constructor(name) {
    this.storage = name ? localStorage : sessionStorage;
    this.key = PREFIX + name;
    for (const key of Object.keys(this.storage).filter((each) => each.startsWith(PREFIX))) {
      if (!(this.#read(key)?.savedAt > Date.now() - KEPT_MS)) this.storage.removeItem(key);
    }
    const saved = this.#read(this.key);
    /** @type {string} */
    this.conversation = saved?.conversation ?? newName();
    /** @type {Turn[]} */
    this.turns = saved?.turns ?? [];
  }

  /** @param {Turn} turn */
  add({ prompt, shown }) {
    const figure = JSON.stringify(shown.figure).length > MOST_FIGURE_CHARACTERS ? null : shown.figure;
    this.turns = [...this.turns, { prompt, shown: { ...shown, figure } }].slice(-MOST_TURNS);
    for (let skipped = 0; skipped < this.turns.length; skipped++) {
      const record = { conversation: this.conversation, turns: this.turns.slice(skipped), savedAt: Date.now() };
      try {
        return this.storage.setItem(this.key, JSON.stringify(record));
      } catch {
        // The storage is full: try without the oldest turn.
      }
    }
  }

  clear() {
    this.storage.removeItem(this.key);
    this.conversation = newName();
    this.turns = [];
  }

  /** @param {string} key */
  #read(key) {
    try {
      return JSON.parse(this.storage.getItem(key) ?? "null");
    } catch {
      return null;
    }
  }
}

function newName() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
