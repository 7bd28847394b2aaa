/** One answer: its sentence, table and chart, how it came about, and what can be done with it. */

import { button } from "../controls.js";
import { h, icon, plural } from "../dom.js";
import { sourceLabel } from "../format.js";
import { actionBar } from "./actions.js";
import { chartView } from "./chart.js";
import { choices } from "./choices.js";
import { proposalCard } from "./edit.js";
import { readingLine } from "./reading.js";
import { copyable, stepsView } from "./steps.js";
import { tableView } from "./table.js";
import { treeView } from "./tree.js";

/**
 * @typedef {import("../types.js").Pane} Pane
 * @typedef {import("../types.js").Shown} Shown
 */

const FIRST_SOURCES = 3;

/**
 * @param {Pane} pane
 * @param {string} prompt
 * @param {Shown} shown
 * @param {boolean} isNew false for an answer from before a reload
 */
export function answerView(pane, prompt, shown, isNew) {
  const { status, text, notes, formula, sources } = shown.answer;
  const tree = treeView(pane, shown.answer.tree ?? []);
  const result = shown.has_edits ? proposalCard(pane, shown, isNew) : results(shown);
  const isTreeFirst = Boolean(shown.answer.tree?.length) && shown.answer.show === "text" && !shown.has_edits;
  return h(
    "div",
    { class: "answer stack", "data-status": status },
    h("p", { class: status === "error" ? "said wrong" : "said" }, text),
    choices(pane, shown, isNew),
    isTreeFirst ? [tree, result && h("details", {}, h("summary", {}, "As a table"), result)] : [result, tree],
    notes.length > 0 &&
      h(
        "ul",
        { class: "notes", "aria-label": "Notes" },
        notes.map((note) => h("li", {}, note)),
      ),
    readingLine(pane, prompt, shown),
    sources.length > 0 && sourceList(pane, sources),
    formula && h("details", {}, h("summary", {}, "Excel formula"), copyable("Excel formula", formula)),
    stepsView(shown.answer),
    status === "answered" && !shown.has_edits && actionBar(pane, prompt, shown),
  );
}

/**
 * The table and the chart, with a switch where there are both.
 * @param {Shown} shown
 */
function results({ answer, figure, row_count: rowCount }) {
  const table = answer.table?.rows.length ? tableView(answer.table, rowCount) : null;
  const chart = figure && chartView(figure, answer.text);
  if (!(table && chart)) return table ?? chart;

  const views = Object.entries({ Table: table, Chart: chart });
  const switches = views.map(([name, view]) => button(name, () => choose(view)));
  /** @param {HTMLElement} chosen */
  function choose(chosen) {
    views.forEach(([, view], index) => {
      view.hidden = view !== chosen;
      switches[index].setAttribute("aria-pressed", String(view === chosen));
    });
  }
  choose(answer.show === "chart" ? chart : table);
  return h(
    "div",
    { class: "stack" },
    h("div", { class: "switch", role: "group", "aria-label": "View" }, switches),
    table,
    chart,
  );
}

/** @param {Pane} pane @param {import("../types.js").Source[]} sources */
function sourceList(pane, sources) {
  /** @param {import("../types.js").Source} source */
  const link = (source) =>
    button([icon("table"), h("span", {}, sourceLabel(source))], () => pane.place.select(source), { class: "link" });
  const links = sources.map(link);
  const rest = links.length > FIRST_SOURCES + 1 ? links.splice(FIRST_SOURCES) : [];
  const more = rest.length > 0 && h("details", {}, h("summary", {}, plural(rest.length, "more source")), rest);
  return h("div", { class: "sources", role: "group", "aria-label": "Sources" }, links, more);
}
