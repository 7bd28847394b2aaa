/** How the prompt was read. */

import { h } from "../dom.js";

/** @param {import("../types.js").Pane} pane @param {string} prompt @param {import("../types.js").Shown} shown */
export function readingLine(pane, prompt, { answer: { reading } }) {
  return reading && h("p", { class: "muted reading" }, h("strong", {}, "Read as "), reading);
}
