/** PivotTables. */

import { addressOf, boxesOf, boxOf } from "../../address.js";
import { cellsBack } from "./cells.js";
import { tellsSources } from "./drawings.js";
import { looksBack } from "./looks.js";
import { sheetCalled } from "./ranges.js";

/** @import { Action, Handler } from "./job.js" */

/** @type {Record<string, "Sum" | "Count" | "Average" | "Min" | "Max">} */
const SUMMARIES = { sum: "Sum", count: "Count", average: "Average", min: "Min", max: "Max" };

/** @type {Handler} */
export async function addPivot(sheet, step, keep) {
  const box = boxOf(step.range);
  await keep(async () => [
    { step: "delete_pivot", name: step.name },
    ...(await looksBack(sheet, box)),
    ...(await cellsBack(sheet, [box])),
  ]);
  const source = sheetCalled(sheet, step.source_sheet).getRange(step.source);
  const pivot = sheet.pivotTables.add(step.name, source, sheet.getCell(box.top, box.left));
  pivot.layout.autoFormat = false; // or it would change the columns' widths
  await sheet.context.sync();
  const field = (/** @type {string} */ name) => pivot.hierarchies.getItem(name);
  const rows = step.rows.map((/** @type {string} */ name) => pivot.rowHierarchies.add(field(name)));
  for (const name of step.columns) pivot.columnHierarchies.add(field(name));
  const values = step.values.map((/** @type {any} */ { field: from, summary, name, share, number_format: code }) => {
    const value = pivot.dataHierarchies.add(field(from));
    value.summarizeBy = SUMMARIES[summary];
    if (share) value.showAs = { calculation: "PercentOfGrandTotal" };
    if (code) value.numberFormat = code;
    value.name = name; // last, since a new summary renames it
    return value;
  });
  pivot.layout.layoutType = "Tabular";
  pivot.layout.subtotalLocation = "Off";
  await sheet.context.sync();
  if (step.order === "labels" || !values.length || !rows.length) return;
  const by = step.order === "ascending" ? Excel.SortBy.ascending : Excel.SortBy.descending;
  const first = pivot.dataHierarchies.getItem(step.values[0].name);
  for (const name of step.rows) pivot.rowHierarchies.getItem(name).fields.getItem(name).sortByValues(by, first);
}

/** @type {Handler} Where Excel does not tell its source, the way back has only its figures. */
export async function deletePivot(sheet, { name }, keep) {
  const pivot = sheet.pivotTables.getItemOrNullObject(name);
  await sheet.context.sync();
  if (pivot.isNullObject) return;
  /** @type {Action[]} */
  let way = [];
  await keep(async () => {
    const step = /** @type {Action} */ ((await readPivots(sheet)).find((own) => own.name === name));
    const box = boxOf(step.range);
    way = step.source ? [step] : [...(await looksBack(sheet, box)), ...(await cellsBack(sheet, [box]))];
    return [];
  });
  pivot.delete();
  await sheet.context.sync();
  await keep(() => way);
}

/** @param {Excel.Worksheet} sheet @param {Excel.PivotTable} pivot @returns {Promise<string[]>} a sheet and a range */
async function sourceOf(sheet, pivot) {
  const source = pivot.getDataSourceString();
  await sheet.context.sync();
  let text = source.value;
  if (!text.includes("!")) {
    const table = sheet.context.workbook.tables.getItem(text).getRange().load("address");
    await sheet.context.sync();
    text = table.address;
  }
  const name = text.slice(0, text.lastIndexOf("!"));
  return [name.replace(/^'(.*)'$/, "$1").replaceAll("''", "'"), addressOf(boxesOf(text)[0])];
}

/** @param {Excel.Worksheet} sheet @returns {Promise<Action[]>} the steps that would make its pivot tables */
export async function readPivots(sheet) {
  const pivots = sheet.pivotTables.load("items/name");
  await sheet.context.sync();
  const steps = [];
  for (const pivot of pivots.items) {
    const range = pivot.layout.getRange().load("address");
    const axes = [pivot.rowHierarchies, pivot.columnHierarchies].map((axis) => axis.load("items/name"));
    const data = pivot.dataHierarchies.load(
      "items/name,items/summarizeBy,items/numberFormat,items/showAs,items/field/name",
    );
    await sheet.context.sync();
    const [home, source] = tellsSources() ? await sourceOf(sheet, pivot).catch(() => ["", ""]) : ["", ""];
    const [rows, columns] = axes.map(({ items }) => items.map(({ name }) => name));
    const values = data.items.map(({ name, summarizeBy, numberFormat, showAs, field }) => ({
      name,
      field: field.name,
      summary: Object.keys(SUMMARIES).find((word) => SUMMARIES[word] === summarizeBy) ?? "sum",
      share: showAs?.calculation === "PercentOfGrandTotal",
      number_format: numberFormat === "General" ? undefined : numberFormat,
    }));
    const place = { name: pivot.name, range: addressOf(boxesOf(range.address)[0]), source_sheet: home, source };
    steps.push({ step: "add_pivot", ...place, rows, columns, values, order: "labels" });
  }
  return steps;
}
