/** The Data panel: the workbooks and tables that GEDA sees, and correcting its guess. */

import { request } from "../backend.js";
import { attempt, button, form, submitButton, tell } from "./controls.js";
import { field, fill, h, plural } from "./dom.js";
import { blankWorkbookButton, closedFiles, fileActions } from "./files.js";
import { uploadButton } from "./transfer.js";

/**
 * @typedef {import("./types.js").Pane} Pane
 * @typedef {import("./types.js").Workbook} Workbook
 * @typedef {import("./files.js").KeptFile} KeptFile
 * @typedef {import("./types.js").Source & {
 *   name: string, header_rows: number, rows: number, kind: string | null, country: string | null,
 *   first_year: number | null, last_year: number | null, currency: string | null, aside: "hidden" | "result" | null,
 *   notes: string[], columns: {name: string, kind: string}[]}} TableInfo
 */

const ASIDE = { hidden: "This sheet is hidden", result: "GEDA wrote this sheet" };

/**
 * @param {Pane} pane
 * @returns {import("./types.js").Panel}
 */
export function dataPanel(pane) {
  const list = h("div", { class: "stack" });
  const adding = h("div", { class: "row" }, uploadButton(pane.dataChanged), blankWorkbookButton(pane));
  const element = h("div", { class: "page stack" }, h("h2", {}, "What GEDA sees"), adding, list);
  let drawn = "";
  let opened = 0;

  async function open() {
    const turn = ++opened;
    await pane.place.settled();
    /** @type {[Workbook[], TableInfo[], KeptFile[]]} */
    const [books, tables, files] = await Promise.all([
      request("GET", "/api/pane/workbooks"),
      request("GET", "/api/pane/tables"),
      request("GET", "/api/pane/files"),
    ]);
    if (turn !== opened) return; // a slow reply must not replace a later one
    const seen = JSON.stringify([books, tables, files]);
    if (seen === drawn) return; // drawing again would close a correction that is being typed
    drawn = seen;
    const cards = books.map((book) =>
      workbookCard(
        pane,
        book,
        tables.filter((it) => it.workbook_id === book.id),
        files.find((it) => it.id === book.id),
      ),
    );
    const closed = files.filter((file) => !file.open);
    fill(
      list,
      cards.length ? cards : h("p", { class: "muted" }, "No workbook yet. Add a file, or open GEDA in Excel."),
      closedFiles(pane, closed),
    );
  }

  pane.onDataChanged(() => element.offsetParent && attempt(open));
  return { element, open };
}

/** @param {Pane} pane @param {Workbook} book @param {TableInfo[]} tables @param {KeptFile} [file] */
function workbookCard(pane, book, tables, file) {
  const kind = file?.origin === "sample" ? "Sample" : file?.edited ? "Edited copy" : "File";
  const where = !book.live ? kind : book.id === pane.place.workbookId() ? "This workbook" : "Open in Excel";
  const bare = book.sheets.filter((sheet) => !tables.some((table) => table.sheet === sheet));
  return h(
    "article",
    { class: "card stack" },
    h("div", { class: "row spread" }, h("h3", {}, book.name), h("span", { class: "tag" }, where)),
    book.notes.map((note) => h("p", { class: "muted" }, note)),
    tables.map((table) => tableEntry(pane, table)),
    bare.map((sheet) => {
      const source = { workbook: book.name, workbook_id: book.id, sheet, range: "" };
      const line = h("p", { class: "muted" }, `${sheet}: no table found`);
      return h("div", { class: "entry" }, line, correction(pane, source, 1, "Point it out"));
    }),
    file && fileActions(pane, file),
  );
}

/** @param {Pane} pane @param {TableInfo} table */
function tableEntry(pane, table) {
  const years = [...new Set([table.first_year, table.last_year])].filter(Boolean).join("–");
  const facts = [plural(table.rows, "row"), table.kind, table.country, years, table.currency].filter(Boolean);
  const columns = table.columns.map(({ name, kind }) => h("li", { class: "tag" }, name, h("small", {}, kind)));
  return h(
    "div",
    { class: "entry" },
    table.name && h("strong", {}, table.name),
    button(`${table.sheet}!${table.range}`, () => pane.place.select(table), { class: "link" }),
    h("p", { class: "muted" }, facts.join(" · ")),
    table.notes.map((note) => h("p", { class: "muted" }, note)),
    table.aside && h("p", { class: "muted" }, `${ASIDE[table.aside]}, so it is read only when a question names it.`),
    h("ul", { class: "row", "aria-label": "Columns" }, columns),
    correction(pane, table, table.header_rows, "Wrong range or header?"),
  );
}

/**
 * @param {Pane} pane
 * @param {import("./types.js").Source} source
 * @param {number} headerRows
 * @param {string} title
 */
function correction(pane, { workbook_id, sheet, range }, headerRows, title) {
  const address = h("input", { value: range, required: true, placeholder: "B4:F120", spellcheck: "false" });
  const headers = h("input", { type: "number", min: 0, max: 10, value: headerRows, required: true });

  /** @param {string | null} chosen */
  async function choose(chosen) {
    // A range takes the place only of those that it overlaps, so a sheet can have several.
    const replacing = (!chosen && range) || null;
    const header_rows = headers.valueAsNumber || 0;
    await request("PUT", "/api/pane/range", { workbook_id, sheet, range: chosen, replacing, header_rows });
    tell(chosen ? `GEDA now reads ${sheet}!${chosen}.` : `GEDA finds that table on ${sheet} by itself again.`);
    pane.dataChanged();
  }

  async function takeSelection() {
    const selected = await pane.place.selection();
    if (selected?.workbook_id !== workbook_id || selected.sheet !== sheet) {
      throw new Error(`Nothing is selected on ${sheet}; select the table there, with its header.`);
    }
    address.value = selected.range;
  }

  const fields = h("div", { class: "pair" }, field("Range, with header", address), field("Header rows", headers));
  const buttons = [
    submitButton("Use this"),
    button("Take selection", takeSelection),
    button("Reset", () => choose(null)),
  ];
  const editor = form(() => choose(address.value), fields, h("div", { class: "row" }, buttons));
  return h("details", {}, h("summary", {}, title), editor);
}
