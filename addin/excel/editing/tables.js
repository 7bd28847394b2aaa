/** Excel Tables and AutoFilters. */

import { addressOf, boxesOf, boxOf, overlap } from "../../address.js";
import { cellsBack, restoreCells } from "./cells.js";
import { looksBack } from "./looks.js";
import { forEach, hiddenSpans, plain, rangeAt } from "./ranges.js";

/**
 * @import { Box } from "../../address.js"
 * @import { Action, Handler } from "./job.js"
 * @typedef {{table?: string, range: string | null, criteria: [number, Excel.FilterCriteria][]}} Filtering
 */

/**
 * @param {Excel.Worksheet} sheet
 * @returns {Promise<Map<string, string>>} each Table's address, by its name
 */
export async function tableRanges(sheet) {
  const tables = sheet.tables.load("items/name");
  await sheet.context.sync();
  const ranges = tables.items.map((table) => table.getRange().load("address"));
  await sheet.context.sync();
  return new Map(tables.items.map(({ name }, place) => [name, addressOf(boxesOf(ranges[place].address)[0])]));
}

/**
 * The Tables that the boxes touch, as they are.
 * @param {Excel.Worksheet} sheet @param {Box[]} boxes
 * @returns {Promise<Action[]>}
 */
export async function tablesBack(sheet, boxes) {
  const touched = [...(await tableRanges(sheet))].filter(([, range]) =>
    boxes.some((box) => overlap(box, boxOf(range))),
  );
  const tables = touched.map(([name]) => sheet.tables.getItem(name).load("style,showTotals"));
  await sheet.context.sync();
  return touched.map(([name, range], at) => ({
    step: "set_table",
    name,
    range,
    style: tables[at].style,
    totals: tables[at].showTotals,
  }));
}

/** @type {Handler} */
export async function setTable(sheet, step, keep) {
  const { context } = sheet;
  const box = boxOf(step.range);
  const now = (await tableRanges(sheet)).get(step.name);
  const last = { ...box, top: box.bottom };
  let table = now ? sheet.tables.getItem(step.name).load("showTotals") : null;
  await context.sync();
  const hadTotals = table?.showTotals ?? false;
  const gainsTotals = Boolean(step.totals) && !hadTotals;
  const losesTotals = step.totals === false && hadTotals;
  const body = gainsTotals ? { ...box, bottom: box.bottom - 1 } : box;

  // Excel fills empty headers and a new totals row, and empties an old one.
  const lastRows = [
    ...(gainsTotals ? [last] : []),
    ...(now && losesTotals ? [{ ...boxOf(now), top: boxOf(now).bottom }] : []),
  ];
  const kept = await cellsBack(sheet, lastRows);
  await keep(async () => [...(await cellsBack(sheet, [{ ...box, bottom: box.top }])), ...kept]);
  if (table && now) {
    await keep(() => tablesBack(sheet, [boxOf(now)]));
    if (losesTotals) table.showTotals = false;
    if (losesTotals || addressOf(body) !== now) table.resize(rangeAt(sheet, body));
  } else {
    // A Table takes the place of the sheet's filter, and leaves its style on the cells when it goes.
    await keep(async () => [...(await looksBack(sheet, box)), ...(await filtersBack(sheet, [box]))]);
    const [own] = await readFilters(sheet);
    if (own.range && overlap(boxOf(own.range), box)) sheet.autoFilter.remove();
    table = sheet.tables.add(rangeAt(sheet, body), true).load("name");
    await context.sync();
    const added = { step: "unlist_table", name: table.name };
    await keep(() => [added]);
    table.name = step.name;
    await context.sync();
    added.name = step.name;
    table = sheet.tables.getItem(step.name);
  }
  if (step.style) table.style = step.style;
  if (gainsTotals) {
    rangeAt(sheet, last).clear("Contents"); // or Excel would push these cells down
    table.showTotals = true;
  }
  await context.sync();
  for (const cells of kept) await restoreCells(sheet, cells, keep);
}

/** @type {Handler} */
export async function unlistTable(sheet, step) {
  if (!(await tableRanges(sheet)).has(step.name)) return;
  const table = sheet.tables.getItem(step.name);
  table.showTotals = false;
  table.convertToRange();
}

/**
 * Excel lists a criterion for every column, also for those that have none.
 * @param {Excel.FilterCriteria} criterion
 * @returns {Excel.FilterCriteria | null}
 */
function inForce({ filterOn, criterion1, criterion2, operator, values, color, dynamicCriteria, icon }) {
  if (filterOn === "Values") return values?.length ? plain({ filterOn, values }) : null;
  if (filterOn === "Dynamic")
    return dynamicCriteria && dynamicCriteria !== "Unknown" ? { filterOn, dynamicCriteria } : null;
  if (filterOn === "Icon") return plain({ filterOn, icon });
  if (filterOn?.endsWith("Color")) return color ? { filterOn, color } : null;
  return criterion1 ? { filterOn, criterion1, ...(criterion2 && { criterion2, operator }) } : null;
}

/**
 * @param {Excel.Worksheet} sheet
 * @returns {Promise<Filtering[]>} the sheet's own first, then its Tables'. The range is null where there is none
 */
export async function readFilters(sheet) {
  const names = [undefined, ...(await tableRanges(sheet)).keys()];
  const filters = names.map((name) => filterOf(sheet, name));
  const ranges = filters.map((filter) => filter.getRangeOrNullObject().load("address"));
  await sheet.context.sync();
  filters.forEach((filter, place) => ranges[place].isNullObject || filter.load("criteria"));
  await sheet.context.sync();
  return names.map((table, place) => {
    if (ranges[place].isNullObject) return { table, range: null, criteria: [] };
    const criteria = (filters[place].criteria ?? []).map((criterion, column) => [
      column,
      criterion && inForce(criterion),
    ]);
    const range = addressOf(boxesOf(ranges[place].address)[0]);
    return /** @type {Filtering} */ ({ table, range, criteria: criteria.filter(([, criterion]) => criterion) });
  });
}

/** @param {Excel.Worksheet} sheet @param {string} [table] */
function filterOf(sheet, table) {
  return table ? sheet.tables.getItem(table).autoFilter : sheet.autoFilter;
}

/** @param {Excel.Worksheet} sheet @param {Filtering} filtering @returns {Promise<Action>} */
async function filterBack(sheet, filtering) {
  const hides = filtering.range ? await hiddenSpans(sheet, boxOf(filtering.range), "rows") : [];
  return { step: "restore_filter", ...filtering, hides };
}

/** @param {Excel.Worksheet} sheet @param {Box[]} boxes */
export async function filtersBack(sheet, boxes) {
  const actions = [];
  for (const filtering of await readFilters(sheet)) {
    const { range } = filtering;
    if (range && boxes.some((box) => overlap(box, boxOf(range)))) actions.push(await filterBack(sheet, filtering));
  }
  return actions;
}

/** @param {Excel.Worksheet} sheet @param {Box} box whose rows have changed places */
export async function reapplyFilters(sheet, box) {
  for (const { table, range, criteria } of await readFilters(sheet)) {
    if (range && criteria.length && overlap(boxOf(range), box)) filterOf(sheet, table).reapply();
  }
}

/** @type {Handler} With `hides`, just those rows are hidden, even if the cells have changed since it was set. */
export async function restoreFilter(sheet, { table, range, criteria, hides }) {
  const filter = filterOf(sheet, table);
  const now = (await readFilters(sheet)).find((own) => own.table === table);
  if (now?.criteria.length) filter.clearCriteria();
  if (table) sheet.tables.getItem(table).showFilterButton = range !== null;
  else if (now?.range && now.range !== range) filter.remove();
  if (range === null) return;
  const cells = table ? filter.getRange() : sheet.getRange(range);
  if (!table && now?.range !== range) filter.apply(cells);
  for (const [column, criterion] of criteria) filter.apply(cells, column, criterion);
  await sheet.context.sync();
  if (!hides || String(await hiddenSpans(sheet, boxOf(range), "rows")) === String(hides)) return;
  sheet.getRange(range).rowHidden = false;
  await forEach(sheet, hides, ([first, last]) => (sheet.getRange(`${first + 1}:${last + 1}`).rowHidden = true));
}

/** @type {Handler} */
export async function filter(sheet, step, keep) {
  const box = boxOf(step.range);
  const [table] = [...(await tableRanges(sheet))].find(([, range]) => overlap(boxOf(range), box)) ?? [];
  const before = /** @type {Filtering} */ ((await readFilters(sheet)).find((own) => own.table === table));
  await keep(async () => {
    const spans = await hiddenSpans(sheet, box, "rows");
    return [await filterBack(sheet, before), { step: "size", axis: "rows", spans, hidden: true }];
  });
  const criteria = step.criteria.map((/** @type {any} */ { column, values, tests, either }) => {
    const second = tests[1] && { criterion2: tests[1], operator: either ? "Or" : "And" };
    return [
      column,
      tests.length ? { filterOn: "Custom", criterion1: tests[0], ...second } : { filterOn: "Values", values },
    ];
  });
  await restoreFilter(sheet, { step: "", table, range: step.remove ? null : step.range, criteria }, keep);
}

/** @param {Filtering} filtering as the step that would set it; a criterion of another kind is left out */
export function filterStep({ range, criteria }) {
  const known = criteria.flatMap(([column, { filterOn, values, criterion1, criterion2, operator }]) => {
    if (filterOn === "Custom")
      return [{ column, tests: [criterion1, criterion2].filter(Boolean), either: operator === "Or" }];
    return values?.every((value) => typeof value === "string") ? [/** @type {object} */ ({ column, values })] : [];
  });
  return { range, criteria: known.length === criteria.length ? known : [] };
}
