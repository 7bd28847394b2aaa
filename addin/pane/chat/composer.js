/** The box in which a question is typed, with what is selected above it. */

import { attempt, button, iconButton } from "../controls.js";
import { fill, h, icon } from "../dom.js";
import { browseFunctions } from "../form/browse.js";
import { redoLastEdit, undoLastEdit } from "./edit.js";

export class Composer {
  #input = h("textarea", { rows: 1, "aria-label": "Your question", placeholder: "Ask a question" });
  #selected = h("span", { class: "muted selected grow" });

  /**
   * @param {import("../types.js").Pane} pane
   * @param {import("./chat.js").Chat} chat
   */
  constructor(pane, chat) {
    this.chat = chat;
    /** @param {string} label */
    const round = (label) => ({ class: "primary square", "aria-label": label, title: label });
    this.send = button(icon("send"), () => this.#submitTyped(), round("Send"));
    this.stop = button(icon("stop"), () => chat.stop(), { ...round("Stop"), hidden: true });
    const tools = [
      button("Browse functions", () => browseFunctions(pane), { class: "quiet" }),
      iconButton("undo", "Undo GEDA's last edit", () => undoLastEdit(pane)),
      iconButton("redo", "Redo the edit that was undone", () => redoLastEdit(pane)),
      iconButton("plus", "New conversation", () => chat.clear()),
    ];
    this.element = h(
      "div",
      { class: "composer" },
      h("div", { class: "row spread" }, this.#selected, tools),
      h("div", { class: "box" }, this.#input, this.send, this.stop),
    );
    this.#input.addEventListener("input", () => this.#fit());
    this.#input.addEventListener("keydown", (event) => this.#onKey(event));
    pane.place.onSelection((source) => {
      fill(this.#selected, source && `Selected: ${source.sheet}!${source.range}`);
    });
  }

  /**
   * Ask, and leave the keyboard ready for the next question.
   * @param {string} prompt
   */
  submit(prompt) {
    this.#input.focus();
    attempt(() => this.chat.ask(prompt));
  }

  /** @param {boolean} busy */
  setBusy(busy) {
    if (document.activeElement === this.stop) this.#input.focus();
    this.send.hidden = busy;
    this.stop.hidden = !busy;
  }

  #submitTyped() {
    const prompt = this.#input.value.trim();
    if (this.send.hidden) return;
    // Enter alone takes the first reading on offer.
    if (!prompt) return /** @type {HTMLElement | null} */ (this.chat.element.querySelector(".turn:last-child .offer"))?.click();
    this.#input.value = "";
    this.#fit();
    this.submit(prompt);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.isComposing) return;
    if (event.key === "Escape") this.chat.stop();
    else if (event.key === "Enter" && !event.shiftKey) this.#submitTyped();
    else if (event.key === "ArrowUp" && !this.#input.value) {
      this.#input.value = this.chat.history.turns.at(-1)?.prompt ?? "";
      this.#fit();
    } else return;
    event.preventDefault();
  }

  #fit() {
    this.#input.style.height = "auto";
    this.#input.style.height = `${this.#input.scrollHeight}px`;
  }
}
