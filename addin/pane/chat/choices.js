/** The options of a question back, or of an offer. */

import { button } from "../controls.js";
import { h } from "../dom.js";

/** @param {import("../types.js").Pane} pane @param {import("../types.js").Shown} shown @param {boolean} isNew */
export function choices(pane, { answer: { options } }, isNew) {
  const chips = options.map((option) => button(option, () => pane.chat.composer.submit(option), { class: "chip" }));
  return chips.length > 0 && h("div", { class: "row", role: "group", "aria-label": "Choices" }, chips);
}
