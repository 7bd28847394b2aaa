/** An answer's table. */

import { h } from "../dom.js";
import { formatValue } from "../format.js";

/**
 * @param {import("../types.js").Table} table
 * @param {number} [rowCount] of the whole table, where this is its start
 */
export function tableView({ columns, rows, formats }, rowCount = rows.length) {
  const classes = columns.map((_, column) => rows.some((row) => typeof row[column] === "number") && "number");
  const head = columns.map((name, column) => h(name ? "th" : "td", { class: classes[column] }, name));
  const body = rows.map((row) =>
    h(
      "tr",
      {},
      row.map((value, column) => h("td", { class: classes[column] }, formatValue(value, formats[column]))),
    ),
  );
  const grid = h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body));
  const cut = `The first ${rows.length} of ${rowCount.toLocaleString("en")} rows. Copy and Insert take them all.`;
  return h(
    "div",
    { class: "stack" },
    h("div", { class: "table", tabindex: 0, role: "group", "aria-label": "Table" }, grid),
    rowCount > rows.length && h("p", { class: "muted" }, cut),
  );
}
