/**
 * The turns on show, kept in the browser's storage so that they survive a reload.
 * Each page writes a record of its own, which starts as a copy of the last one, so two tabs never overwrite each other.
 */

const PREFIX = "geda.history.2."; // with the format's version
const FIRST_PREFIX = "geda.history.1."; // had one record for a workbook
const MOST_TURNS = 30;
const MOST_RECORDS = 6; // for one workbook
const MOST_FIGURE_CHARACTERS = 100_000;
const KEPT_MS = 14 * 24 * 3600 * 1000;

/** @typedef {{prompt: string, shown: import("../types.js").Shown}} Turn */

export class History {
  /** @param {string} name of the workbook; a new one has none, and its history ends with its window */
  constructor(name) {
    this.storage = name ? localStorage : sessionStorage;
    this.family = `${PREFIX}${name}|`;
    this.key = this.family + newName();
    for (const key of Object.keys(this.storage).filter((each) => each.startsWith("geda.history."))) {
      if (!(this.#read(key)?.savedAt > Date.now() - KEPT_MS)) this.storage.removeItem(key);
    }
    const newestFirst = Object.keys(this.storage)
      .filter((key) => key.startsWith(this.family))
      .sort((a, b) => this.#read(b).savedAt - this.#read(a).savedAt);
    const ofThisTab = sessionStorage.getItem(`geda.tab.${name}`) ?? "";
    const saved = this.#read(ofThisTab) ?? this.#read(newestFirst[0] ?? FIRST_PREFIX + name);
    for (const key of newestFirst.slice(MOST_RECORDS)) if (key !== ofThisTab) this.storage.removeItem(key);
    this.remember = () => sessionStorage.setItem(`geda.tab.${name}`, this.key);
    /** @type {string | null} The backend's name for the conversation as it stood after the last turn. */
    this.conversation = saved?.conversation ?? null;
    /** @type {Turn[]} */
    this.turns = saved?.turns ?? [];
  }

  /** @param {Turn} turn @param {string | null} [conversation] */
  add({ prompt, shown }, conversation = this.conversation) {
    const figure = JSON.stringify(shown.figure).length > MOST_FIGURE_CHARACTERS ? null : shown.figure;
    this.turns = [...this.turns, { prompt, shown: { ...shown, figure } }].slice(-MOST_TURNS);
    this.conversation = conversation;
    this.#write();
  }

  /** @param {string} id of an answer @param {object} more to keep with it */
  amend(id, more) {
    for (const { shown } of this.turns) if (shown.id === id) Object.assign(shown, more);
    this.#write();
  }

  clear() {
    this.conversation = null;
    this.turns = [];
    this.#write();
  }

  #write() {
    for (let skipped = 0; skipped <= this.turns.length; skipped++) {
      const record = { conversation: this.conversation, turns: this.turns.slice(skipped), savedAt: Date.now() };
      try {
        this.storage.setItem(this.key, JSON.stringify(record));
        return this.remember();
      } catch {
        // The storage is full: try without the oldest turn.
      }
    }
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

export function newName() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
