/** "Browse functions": any function as an empty form, in a turn that goes once it is run or cancelled. */

import { request } from "../../backend.js";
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
    fill(slot, await planForm(pane, { steps: [{ function: name, arguments: await selected(pane, name) }] }, close));
    /** @type {HTMLElement | null} */ (slot.querySelector("input, select"))?.focus();
  }

  fill(slot, await functionList(likely, choose), h("div", { class: "row" }, button("Cancel", close)));
  document.querySelector(".browsing")?.closest(".turn")?.remove();
  pane.chat.add("Browse functions", slot);
  slot.querySelector("input")?.focus();
}

/**
 * A function on cells starts with those that are selected.
 * @param {import("../types.js").Pane} pane @param {string} name
 */
async function selected(pane, name) {
  /** @type {{inputs: import("./inputs.js").Input[]}} */
  const { inputs } = await request("GET", `/api/pane/functions/${encodeURIComponent(name)}`);
  const cells = inputs.find((input) => input.type === "text" && ["range", "table", "cell"].includes(input.name));
  const selection = cells && (await pane.place.selection().catch(() => null));
  return cells && selection ? { [cells.name]: `'${selection.sheet.replaceAll("'", "''")}'!${selection.range}` } : {};
}
