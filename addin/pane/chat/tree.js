/** A tree of cells, such as a formula's precedents. Each can be clicked, and each branch folded. */

import { button } from "../controls.js";
import { h } from "../dom.js";

const OPEN_LEVELS = 2;

/**
 * @param {import("../types.js").Pane} pane
 * @param {import("../types.js").Branch[]} tree
 * @returns {HTMLElement | false}
 */
export function treeView(pane, tree, depth = 0) {
  const lines = tree.map(({ label, source, branches }) => {
    const below = treeView(pane, branches, depth + 1);
    const name = source ? button(label, () => pane.place.select(source), { class: "link" }) : h("span", {}, label);
    return h("li", {}, h("div", {}, below && folder(label, below, depth < OPEN_LEVELS), name), below);
  });
  return lines.length > 0 && h("ul", { class: "tree", ...(depth ? {} : { "aria-label": "Cells" }) }, lines);
}

/** @param {string} label @param {HTMLElement} branches @param {boolean} open */
function folder(label, branches, open) {
  const toggle = button("", () => show(Boolean(branches.hidden)), { class: "fold", "aria-label": `Branches of ${label}` });
  /** @param {boolean} shown */
  function show(shown) {
    branches.hidden = !shown;
    toggle.setAttribute("aria-expanded", String(shown));
  }
  show(open);
  return toggle;
}
