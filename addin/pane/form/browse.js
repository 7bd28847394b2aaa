/** "Browse functions": any function as an empty form, in a turn that goes once it is run or cancelled. */

import { button } from "../controls.js";
import { fill, h } from "../dom.js";
import { planForm } from "./form.js";
import { functionList } from "./functions.js";

/** @param {import("../types.js").Pane} pane @param {string[]} [likely] */
export async function browseFunctions(pane, likely = []) {
  const slot = h("div", { class: "stack browsing" });
  const close = () => slot.closest(".turn")?.remove();

  /** @param {string} name */
  async function choose(name) {
    fill(slot, await planForm(pane, { steps: [{ function: name, arguments: {} }] }, close));
    /** @type {HTMLElement | null} */ (slot.querySelector("input, select"))?.focus();
  }

  fill(slot, await functionList(likely, choose), h("div", { class: "row" }, button("Cancel", close)));
  document.querySelector(".browsing")?.closest(".turn")?.remove();
  pane.chat.add("Browse functions", slot);
  slot.querySelector("input")?.focus();
}
