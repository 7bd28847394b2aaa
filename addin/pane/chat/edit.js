/** A job's card. Nothing changes until the user applies it, and it goes on showing what has become of the job. */

import { request } from "../../backend.js";
import { button, reason, tell } from "../controls.js";
import { fill, h, icon, plural } from "../dom.js";
import { downloadCopyButton } from "../transfer.js";
import { Changes } from "./changes.js";

/**
 * @typedef {import("../types.js").Pane} Pane
 * @typedef {{id: string, summary: string, changes: import("./changes.js").Change[], notes: string[], skipped?: number[]}} Preview
 * @typedef {"waiting" | "stale" | "applied" | "undone" | "discarded" | "expired"} State
 */

/** @type {Record<State, [string, string]>} what a card says in each state, and in what colour */
const STATES = {
  waiting: ["", ""],
  stale: ["The workbook has changed since this was worked out.", "wrong"],
  applied: ["Applied.", "right"],
  undone: ["Undone.", "muted"],
  discarded: ["Discarded. Nothing was changed.", "muted"],
  expired: ["This preview has expired, and nothing was changed. Ask again for a new one.", "muted"],
};

/** @type {Set<Card>} */
const cards = new Set();

/** @param {Pane} pane @param {Preview} preview */
export function editCard(pane, preview) {
  return new Card(pane, preview, "waiting", () => {}).element;
}

/**
 * The card of an answer's edits, previewed at once. It is kept with the conversation, so it is still there after a reload.
 * @param {Pane} pane @param {import("../types.js").Shown & {preview?: Preview}} shown @param {boolean} isNew
 */
export function proposalCard(pane, shown, isNew) {
  const remember = (/** @type {Preview} */ preview) => pane.chat.history.amend(shown.id, { preview });
  if (!isNew && shown.preview) return new Card(pane, shown.preview, null, remember).element;
  if (!isNew) return h("p", { class: "muted" }, STATES.expired[0]);
  const slot = h("div", {}, h("p", { class: "muted" }, "Preparing a preview…"));
  request("POST", `/api/pane/answers/${shown.id}/edits`).then(
    (preview) => {
      remember(preview);
      fill(slot, new Card(pane, preview, "waiting", remember).element);
      slot.scrollIntoView({ block: "nearest" });
    },
    (error) => fill(slot, h("p", { class: "wrong", role: "alert" }, reason(error))),
  );
  return slot;
}

/** Ask the backend what has become of each job that has a card. */
export async function refreshCards() {
  for (const card of cards) if (card.wasShown && !card.element.isConnected) cards.delete(card);
  const open = [...cards].filter(({ state }) => state !== "discarded" && state !== "expired");
  if (!open.length) return;
  const asked = open.map(({ turns }) => turns);
  const states = await request("POST", "/api/pane/edit-states", { ids: open.map(({ preview }) => preview.id) });
  open.forEach((card, place) => {
    card.wasShown ||= card.element.isConnected;
    // A reply that was under way while the user acted is out of date.
    if (card.turns === asked[place] && !card.isBusy) card.show(states[card.preview.id]);
  });
}

class Card {
  /** @type {State | null} null until the backend has told */
  state = null;
  turns = 0; // how often its state has changed
  isBusy = false;
  wasShown = false;
  #consent = h("input", { type: "checkbox" });
  #consentLine = h("label", { class: "check caution" });
  #controls = h("div", { class: "stack" });
  #outcome = h("p", { role: "status", tabindex: -1 });

  /** @param {Pane} pane @param {Preview} preview @param {State | null} state @param {(preview: Preview) => void} remember */
  constructor(pane, preview, state, remember) {
    this.pane = pane;
    this.preview = preview;
    this.remember = remember;
    this.list = new Changes(
      preview.changes,
      (change) => this.#look(change),
      () => this.#ticked(),
    );
    this.list.lock(state !== "waiting", preview.skipped ?? []);
    this.element = h(
      "div",
      { class: "card edit stack", role: "group", "aria-label": "Edit preview" },
      h("strong", {}, preview.summary),
      this.list.element,
      preview.notes.length > 0 &&
        h(
          "ul",
          { class: "notes", "aria-label": "Before you apply" },
          preview.notes.map((note) => h("li", {}, note)),
        ),
      this.#outcome,
      this.#controls,
    );
    cards.add(this);
    if (state) this.show(state);
  }

  /** @param {State} state @param {string[]} [notes] */
  show(state, notes) {
    if (state === this.state && !notes) return;
    this.state = state;
    this.turns++;
    this.element.dataset.state = state;
    this.list.lock(state !== "waiting");
    const [text, kind] = STATES[state];
    this.#say([text, ...(notes ?? []).filter((note) => !/^(Un|Re)done: /.test(note))].join(" ").trim(), kind);
    const discard = button("Discard", () => this.#act("discarded", () => request("DELETE", this.#path).then(() => [])));
    /** @param {"undo" | "redo"} verb */
    const turn = (verb) => {
      const body = { workbook_id: this.preview.changes[0].workbook_id, job: this.preview.id };
      const work = () =>
        this.#act(verb === "undo" ? "undone" : "applied", () => request("POST", `/api/pane/${verb}`, body));
      return button([icon(verb), verb === "undo" ? "Undo" : "Redo"], work);
    };
    const inSheet =
      !this.pane.place.inExcel && button("Show in the sheet", () => this.#look(this.#last), { class: "quiet" });
    const buttons = {
      waiting: () => [button("Apply", () => this.#apply(), { class: "primary" }), discard, inSheet],
      stale: () => [button("Work it out again", () => this.#again(), { class: "primary" }), discard],
      applied: () => [turn("undo")],
      undone: () => [turn("redo")],
      discarded: () => [],
      expired: () => [],
    }[state]();
    const row = h("div", { class: "row" }, buttons);
    fill(this.#controls, state === "waiting" && this.#consentLine, row);
    if (state === "waiting") this.#ticked();
    else viewerOf(this.pane)?.endDraft(this.preview.id);
    if (state === "applied") this.#offerCopies(row).catch(() => {});
  }

  get #path() {
    return `/api/pane/previews/${this.preview.id}`;
  }

  /** The change that shows most of the job: the last one that has a place. */
  get #last() {
    const { ticked, all } = this.list;
    return ticked.filter(({ range }) => range).at(-1) ?? ticked.at(-1) ?? all[0];
  }

  get #overwrites() {
    return this.list.ticked.reduce((sum, { overwrites }) => sum + overwrites, 0);
  }

  #ticked() {
    this.#consentLine.hidden = !this.#overwrites;
    fill(this.#consentLine, this.#consent, `Overwrite ${plural(this.#overwrites, "filled cell")}`);
    viewerOf(this.pane)?.redraft(this.preview.id, this.list.skipped);
  }

  /** @param {string} text @param {string} kind */
  #say(text, kind) {
    fill(this.#outcome, text);
    this.#outcome.className = kind;
  }

  /** @param {import("./changes.js").Change} change */
  #look(change) {
    const [viewer, source] = [viewerOf(this.pane), { ...change, range: change.range || "A1" }];
    if (viewer && this.state === "waiting") return viewer.showDraft(source, this.preview.id, this.list.skipped);
    return this.pane.place.select(source);
  }

  /** @param {State} state once it has worked @param {() => Promise<string[]>} work */
  async #act(state, work) {
    this.isBusy = true;
    try {
      await this.pane.place.settled();
      this.show(state, await work());
    } catch (error) {
      this.#say(reason(error), "wrong");
    }
    this.isBusy = false;
    if (this.state === state) this.#outcome.focus();
    this.#controls.scrollIntoView({ block: "nearest" });
    this.pane.dataChanged();
  }

  async #apply() {
    if (this.#overwrites && !this.#consent.checked)
      return this.#say("Tick the box first, or discard the edit.", "wrong");
    const skip = this.list.skipped;
    await this.#act("applied", () => request("POST", this.#path, { overwrite: this.#consent.checked, skip }));
    if (this.state !== "applied") return;
    this.remember({ ...this.preview, skipped: skip });
    if (!this.pane.place.inExcel) await this.#look(this.#last);
  }

  async #again() {
    await this.pane.place.settled();
    const preview = await request("POST", `${this.#path}/again`);
    this.remember(preview);
    const fresh = new Card(this.pane, preview, "waiting", this.remember).element;
    this.element.replaceWith(fresh);
    cards.delete(this);
    /** @type {HTMLElement} */ (fresh.querySelector(".primary")).focus();
  }

  /** @param {HTMLElement} row */
  async #offerCopies(row) {
    /** @type {import("../types.js").Workbook[]} */
    const books = await request("GET", "/api/pane/workbooks");
    const copies = books.filter(
      ({ id, edited }) => edited && this.preview.changes.some((change) => change.workbook_id === id),
    );
    row.append(...copies.map(({ id }) => downloadCopyButton(id)));
  }
}

/** @param {Pane} pane */
function viewerOf({ place }) {
  return place.inExcel ? null : /** @type {import("../../viewer/viewer.js").Viewer} */ (place);
}

/** @param {Pane} pane @param {"undo" | "redo"} verb for the workbook in view */
async function turnLastEdit(pane, verb) {
  await pane.place.settled();
  /** @type {string[]} */
  const notes = await request("POST", `/api/pane/${verb}`, { workbook_id: pane.place.workbookId() });
  tell(notes.join(" "));
  pane.dataChanged();
}

/** @param {Pane} pane */
export function undoLastEdit(pane) {
  return turnLastEdit(pane, "undo");
}

/** @param {Pane} pane */
export function redoLastEdit(pane) {
  return turnLastEdit(pane, "redo");
}
