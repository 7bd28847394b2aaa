/** The Chat panel: the turns so far, and asking the next. */

import { BackendDown, request, stream } from "../../backend.js";
import { checkConnection, status } from "../connection.js";
import { button, reason } from "../controls.js";
import { fill, h, icon } from "../dom.js";
import { answerView } from "./answer.js";
import { chartImage } from "./chart.js";
import { Composer } from "./composer.js";
import { consent } from "./consent.js";
import { History, newName } from "./history.js";
import { Working } from "./working.js";

/** @typedef {import("../types.js").Shown} Shown */

export class Chat {
  /** @type {AbortController | null} */
  #asking = null;
  #log = h("div", { class: "turns" });
  #suggestions = h("div", { class: "stack suggestions" });
  // A screen reader hears each answer's sentence, not the whole of its table.
  #spoken = h("p", { class: "unseen", role: "status" });
  #welcome = h(
    "div",
    { class: "welcome stack" },
    icon("logo"),
    h("h2", {}, "Ask about your data"),
    h("p", { class: "muted" }, "Every figure is computed from your cells, and shows which."),
    this.#suggestions,
  );

  /** @param {import("../types.js").Pane} pane */
  constructor(pane) {
    this.pane = pane;
    this.history = new History(pane.place.historyKey);
    this.composer = new Composer(pane, this);
    const scroller = h("div", { class: "page" }, this.#welcome, this.#log);
    this.element = h("div", { class: "chat" }, scroller, this.#spoken, this.composer.element);
    for (const { prompt, shown } of this.history.turns) this.#append(prompt, answerView(pane, prompt, shown, false));
    pane.onDataChanged(() => this.#suggest());
  }

  open() {
    this.#log.lastElementChild?.scrollIntoView();
  }

  /** @param {string} prompt @param {object} [plan] is run as it is, with the prompt as its title */
  async ask(prompt, plan) {
    if (this.#asking) throw new Error("GEDA is still answering; wait, or choose Stop.");
    const { signal } = (this.#asking = new AbortController());
    const working = new Working();
    const turn = this.add(prompt, working.element);
    this.composer.setBusy(true);
    try {
      const conversation = newName();
      const shown = await this.#fetchAnswer({ prompt, plan, conversation }, working, signal);
      if (turn.isConnected) working.element.replaceWith(this.#record(prompt, shown, conversation));
    } catch (error) {
      const text = signal.aborted ? "Stopped." : reason(error);
      const again = button("Try again", () => this.ask(prompt, plan));
      const line = h("p", { class: signal.aborted ? "muted" : "wrong" }, text);
      working.element.replaceWith(h("div", { class: "answer stack" }, line, again));
      fill(this.#spoken, text);
      if (error instanceof BackendDown) checkConnection();
    } finally {
      this.#asking = null;
      this.composer.setBusy(false);
      turn.scrollIntoView();
    }
  }

  stop() {
    this.#asking?.abort();
  }

  clear() {
    this.stop();
    this.history.clear();
    fill(this.#log);
    this.#welcome.hidden = false;
    this.#suggest();
  }

  /**
   * Show anything as a turn of the conversation, such as an edit that waits for approval.
   * @param {string} title
   * @param {HTMLElement} content
   */
  add(title, content) {
    const turn = this.#append(title, content);
    this.pane.show("Chat");
    return turn;
  }

  /** @param {string} prompt @param {Shown} shown */
  addAnswer(prompt, shown) {
    this.add(prompt, this.#record(prompt, shown));
  }

  /** @param {string} title @param {HTMLElement} content */
  #append(title, content) {
    this.#welcome.hidden = true;
    return this.#log.appendChild(h("article", { class: "turn stack" }, h("h2", { class: "prompt" }, title), content));
  }

  /** @param {string} prompt @param {Shown} shown @param {string} [conversation] */
  #record(prompt, shown, conversation) {
    this.history.add({ prompt, shown }, conversation);
    fill(this.#spoken, shown.answer.text);
    return answerView(this.pane, prompt, shown, true);
  }

  /**
   * @param {{prompt: string, plan?: object, conversation: string}} asked
   * @param {Working} working
   * @param {AbortSignal} signal
   * @returns {Promise<Shown>}
   */
  async #fetchAnswer(asked, working, signal) {
    const { place } = this.pane;
    // Excel holds these back for as long as a cell is being edited, and Stop must work meanwhile.
    const stopped = new Promise((_, reject) => signal.addEventListener("abort", reject));
    if (!asked.plan) await Promise.race([consent(working.element), stopped]);
    const selection = await Promise.race([place.settled().then(() => place.selection().catch(() => null)), stopped]);
    const lastChart = status.sees_charts && this.history.turns.filter((turn) => turn.shown.figure).at(-1)?.shown.figure;
    const question = {
      ...asked,
      selection,
      after: this.history.conversation,
      workbook_id: place.workbookId(),
      chart_image: lastChart ? (await chartImage(lastChart)).split(",")[1] : null,
    };
    for await (const event of stream("/api/pane/ask", question, signal)) {
      if (event.shown) return event.shown;
      if (event.error) throw new Error(event.error);
      working.show(event);
    }
    throw new Error("The backend ended without an answer; its window says why.");
  }

  async #suggest() {
    if (this.#welcome.hidden) return;
    const query = new URLSearchParams({ workbook_id: this.pane.place.workbookId() ?? "" });
    /** @type {string[]} The banner or the next question says why this failed. */
    const prompts = await request("GET", `/api/pane/suggestions?${query}`).catch(() => []);
    fill(
      this.#suggestions,
      prompts.map((prompt) => button(prompt, () => this.composer.submit(prompt))),
    );
  }
}
