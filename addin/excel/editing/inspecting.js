/** What a sheet holds beyond its cells, in the backend's words. */

import { boxOf, LAST_COLUMN, LAST_ROW } from "../../address.js";
import { readCharts, readPictures } from "./drawings.js";
import { readSizes, widthScale } from "./grid.js";
import { EVERYTHING, inWords, readLooks } from "./looks.js";
import { readComments } from "./notes.js";
import { readPivots } from "./pivots.js";
import { usedBox } from "./ranges.js";
import { readRules, readValidations, ruleSteps, validationStep } from "./rules.js";
import { readFrozen } from "./sheets.js";
import { filterStep, readFilters } from "./tables.js";

const WHOLE = boxOf("A:XFD");
const SPARE_COLUMNS = 30; // past the used ones, where a new column may go

/** @type {Record<string, (sheet: Excel.Worksheet) => Promise<unknown>>} */
const FEATURES = {
  gridlines: (sheet) =>
    sheet
      .load("showGridlines")
      .context.sync()
      .then(() => sheet.showGridlines),
  frozen: (sheet) => readFrozen(sheet).catch(() => [0, 0]), // Excel may not tell without the focus
  widths: readWidths,
  filters: async (sheet) => (await readFilters(sheet)).filter(({ range }) => range).map(filterStep),
  rules: async (sheet) => (await readRules(sheet, WHOLE)).flatMap(({ rule }) => ruleSteps(rule)),
  validations: async (sheet) => (await readValidations(sheet, [WHOLE])).map(validationStep),
  charts: readCharts,
  pictures: readPictures,
  pivots: readPivots,
  comments: async (sheet) =>
    (await readComments(sheet, [WHOLE])).map(({ box, texts }) => [box.top, box.left, texts.join("\n")]),
};

/** @param {Excel.Worksheet} sheet */
async function readWidths(sheet) {
  const last = Math.min(LAST_COLUMN, (await usedBox(sheet)).right + SPARE_COLUMNS);
  const { characters } = await widthScale(sheet);
  const sizes = (await readSizes(sheet, "columns", [[0, last]])).filter(
    ({ isStandard, hidden }) => hidden || !isStandard,
  );
  return sizes.map(({ span, points, hidden }) => [...span, hidden ? 0 : characters(points)]);
}

/**
 * All at once, since on the web each request takes a trip to the server.
 * @param {{sheet: string}} place
 */
export async function readFeatures({ sheet }) {
  const reading = Object.entries(FEATURES).map(([name, read]) =>
    Excel.run(async (context) => [name, await read(context.workbook.worksheets.getItem(sheet))]),
  );
  return Object.fromEntries(await Promise.all(reading));
}

/** @param {{sheet: string, address: string}} place */
export function readCellLooks({ sheet: name, address }) {
  return Excel.run(async (context) => {
    const sheet = context.workbook.worksheets.getItem(name);
    const corner = { top: LAST_ROW, left: LAST_COLUMN, bottom: LAST_ROW, right: LAST_COLUMN };
    const usual = Object.assign({}, ...(await readLooks(sheet, [corner], EVERYTHING)).map(({ look }) => look));
    const patches = await readLooks(sheet, [boxOf(address)], EVERYTHING);
    return patches.map(({ look, boxes }) => ({ look: inWords(look, usual), boxes }));
  });
}
