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

/** @param {{sheet: string}} place */
export function readFeatures({ sheet: name }) {
  return Excel.run(async (context) => {
    const sheet = context.workbook.worksheets.getItem(name).load("showGridlines");
    const last = Math.min(LAST_COLUMN, (await usedBox(sheet)).right + SPARE_COLUMNS);
    const { characters } = await widthScale(sheet);
    const sizes = (await readSizes(sheet, "columns", [[0, last]])).filter(({ isStandard, hidden }) => hidden || !isStandard);
    return {
      gridlines: sheet.showGridlines,
      frozen: await readFrozen(sheet).catch(() => [0, 0]), // Excel may not tell without the focus
      widths: sizes.map(({ span, points, hidden }) => [...span, hidden ? 0 : characters(points)]),
      filters: (await readFilters(sheet)).filter(({ range }) => range).map(filterStep),
      rules: (await readRules(sheet, WHOLE)).flatMap(({ rule }) => ruleSteps(rule)),
      validations: (await readValidations(sheet, [WHOLE])).map(validationStep),
      charts: await readCharts(sheet),
      pictures: await readPictures(sheet),
      pivots: await readPivots(sheet),
      comments: (await readComments(sheet, [WHOLE])).map(({ box, texts }) => [box.top, box.left, texts.join("\n")]),
    };
  });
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
