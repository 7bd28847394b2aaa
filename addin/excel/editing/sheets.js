/** Sheets as a whole, their page set-up, and defined names. */

import { addressOf, boxesOf, boxOf, LAST_COLUMN, LAST_ROW } from "../../address.js";
import { everythingBack, sizesBack } from "./grid.js";
import { looksBack } from "./looks.js";
import { plain, usedBox } from "./ranges.js";

/** @import { Action, Handler } from "./job.js" */

const OUTPUT_MARK = "_GEDA_output";
const WHOLE = boxOf("A:XFD");

/**
 * The backend does not know of very hidden sheets, so positions count without them.
 * @param {Excel.Worksheet} sheet
 */
async function knownSheets(sheet) {
  const all = sheet.context.workbook.worksheets.load("items/name,items/visibility,items/position");
  await sheet.context.sync();
  return all.items.filter(({ visibility }) => visibility !== "VeryHidden");
}

/** @param {Excel.Worksheet} sheet @returns {Promise<[number, number]>} so many rows and columns */
export async function readFrozen(sheet) {
  const range = sheet.freezePanes.getLocationOrNullObject().load("address");
  await sheet.context.sync();
  if (range.isNullObject) return [0, 0];
  const [{ bottom, right }] = boxesOf(range.address);
  return [bottom === LAST_ROW ? 0 : bottom + 1, right === LAST_COLUMN ? 0 : right + 1];
}

/**
 * The step that sets these of a sheet's settings as they are now.
 * @param {Excel.Worksheet} sheet @param {string[]} keys
 * @returns {Promise<Action>}
 */
async function settingsBack(sheet, keys) {
  sheet.load("name,visibility,tabColor,showGridlines");
  const position = (await knownSheets(sheet)).findIndex(({ name }) => name === sheet.name);
  const { name, visibility, tabColor, showGridlines } = sheet;
  const frozen = keys.includes("frozen") ? await readFrozen(sheet) : undefined;
  const all = {
    name,
    position,
    hidden: visibility !== "Visible",
    tab_color: tabColor ?? "",
    gridlines: showGridlines,
    frozen,
  };
  return { step: "set_sheet", ...Object.fromEntries(Object.entries(all).filter(([key]) => keys.includes(key))) };
}

/** @type {Handler} */
export async function setSheet(sheet, step, keep) {
  const { name, position, hidden, tab_color: color, gridlines, frozen } = step;
  await keep(async () => [
    await settingsBack(
      sheet,
      Object.keys(step).filter((key) => key !== "name"),
    ),
  ]);
  if (position !== undefined) {
    const known = await knownSheets(sheet);
    sheet.position = known[Math.min(position, known.length - 1)].position;
  }
  if (hidden !== undefined) sheet.visibility = hidden ? "Hidden" : "Visible";
  if (color !== undefined) sheet.tabColor = color;
  if (gridlines !== undefined) sheet.showGridlines = gridlines;
  if (frozen) {
    const [rows, columns] = frozen;
    sheet.freezePanes.unfreeze();
    if (rows && columns) sheet.freezePanes.freezeAt(sheet.getRangeByIndexes(0, 0, rows, columns));
    else if (rows) sheet.freezePanes.freezeRows(rows);
    else if (columns) sheet.freezePanes.freezeColumns(columns);
  }
  if (name === undefined) return;
  sheet.name = name;
  await sheet.context.sync();
  await keep(() => [{ step: "set_sheet", sheet: name, name: step.sheet }]);
}

/** @type {Handler} It is given the workbook's first sheet, since its own does not exist yet. */
export async function addSheet(first, step, keep) {
  const sheet = first.context.workbook.worksheets.add(step.sheet);
  await sheet.context.sync();
  await keep(() => [{ step: "delete_sheet" }]);
  if (step.standardWidth) sheet.standardWidth = step.standardWidth;
  if (step.output) sheet.names.add(OUTPUT_MARK, "=TRUE").visible = false;
  await setSheet(sheet, { step: "", position: step.position }, async () => {});
}

/** @type {Handler} */
export async function deleteSheet(sheet, _, keep) {
  /** @type {Action[]} */
  const way = [];
  await keep(async () => {
    const used = await usedBox(sheet.load("standardWidth"));
    const names = sheet.names.load("items/name,items/formula,items/visible");
    const settings = await settingsBack(sheet, ["position", "hidden", "tab_color", "gridlines", "frozen"]);
    const local = names.items.filter(({ name }) => !/^(_xl|_FilterDatabase|Print_)/.test(name));
    way.push(
      ...local.map(({ name, formula, visible }) => ({ step: "set_name", name, formula, visible, local: true })),
      await sizesBack(sheet, "columns", [[0, LAST_COLUMN]]),
      await sizesBack(sheet, "rows", [[0, used.bottom]]),
      ...(await everythingBack(sheet, [WHOLE], await looksBack(sheet, WHOLE))),
      await pageBack(sheet),
      settings,
    );
    return [];
  });
  sheet.delete();
  await sheet.context.sync();
  await keep(() => [{ step: "add_sheet", standardWidth: sheet.standardWidth }, ...way]);
}

/** @type {Handler} */
export async function setName(sheet, { name, formula, visible, local }, keep) {
  const names = local ? sheet.names : sheet.context.workbook.names;
  const known = names.getItemOrNullObject(name).load("formula");
  await sheet.context.sync();
  await keep(() => [{ step: "set_name", name, local, formula: known.isNullObject ? undefined : known.formula }]);
  if (known.isNullObject) formula && (names.add(name, formula).visible = visible ?? true);
  else if (formula) known.formula = formula;
  else known.delete();
}

/** @param {Excel.Worksheet} sheet @returns {Promise<Action>} */
async function pageBack(sheet) {
  const page = sheet.pageLayout.load("orientation,zoom");
  const footer = page.headersFooters.defaultForAllPages.load("centerFooter");
  const [area, rows] = [
    page.getPrintAreaOrNullObject().load("address"),
    page.getPrintTitleRowsOrNullObject().load("address"),
  ];
  await sheet.context.sync();
  const [titles] = rows.isNullObject ? [] : boxesOf(rows.address);
  const { scale, ...fit } = plain(page.zoom);
  return {
    step: "set_page",
    landscape: page.orientation === "Landscape",
    zoom: scale ? { scale } : fit,
    area: area.isNullObject ? "" : boxesOf(area.address).map(addressOf).join(),
    title_rows: titles ? [titles.top, titles.bottom] : [],
    footer: footer.centerFooter,
  };
}

/** @type {Handler} */
export async function setPage(sheet, step, keep) {
  await keep(async () => {
    const all = Object.entries(await pageBack(sheet));
    return [/** @type {Action} */ (Object.fromEntries(all.filter(([key]) => (key === "zoom" ? "fit" : key) in step)))];
  });
  const { landscape, fit, zoom, area, title_rows: rows, footer } = step;
  const page = sheet.pageLayout;
  if (landscape !== undefined) page.orientation = landscape ? "Landscape" : "Portrait";
  if (fit || zoom) page.zoom = zoom ?? { horizontalFitToPages: fit[0], verticalFitToPages: fit[1] };
  if (footer !== undefined) page.headersFooters.defaultForAllPages.centerFooter = footer;
  if (area) page.setPrintArea(area);
  if (rows?.length) page.setPrintTitleRows(`${rows[0] + 1}:${rows[1] + 1}`);
  // Nothing clears these but deleting the names that Excel keeps them in.
  for (const name of [area === "" && "Print_Area", rows?.length === 0 && "Print_Titles"]) {
    if (name) await setName(sheet, { step: "", name, local: true }, async () => {});
  }
}
