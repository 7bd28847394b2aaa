/** A tree of cells, such as a formula's precedents. Each can be clicked. */

import { button } from "../controls.js";
import { h } from "../dom.js";

/**
 * @param {import("../types.js").Pane} pane
 * @param {import("../types.js").Branch[]} tree
 * @returns {HTMLElement | false}
 */
export function treeView(pane, tree) {
  const lines = tree.map(({ label, source, branches }) =>
    h("li", {}, source ? button(label, () => pane.place.select(source), { class: "link" }) : label, treeView(pane, branches)),
  );
  return lines.length > 0 && h("ul", { class: "tree" }, lines);
}
