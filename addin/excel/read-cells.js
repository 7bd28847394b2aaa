/** Reading one block of cells for the backend, which chooses blocks that fit Excel's size limits. */

import { boxOf } from "../address.js";
import { readLooks } from "./editing/looks.js";
import { hiddenSpans } from "./editing/ranges.js";

const HEADER_ROWS = 50;

/** @typedef {{sheet: string, address: string}} Place */

/** @param {Excel.RequestContext} context @param {Place} place */
function rangeAt(context, { sheet, address }) {
  return context.workbook.worksheets.getItem(sheet).getRange(address);
}

/**
 * @template T
 * @param {T[][]} grid
 * @param {(value: T, row: number, column: number) => unknown} isWanted
 */
function find(grid, isWanted) {
  /** @type {[number, number][]} */
  const found = [];
  grid.forEach((line, row) => line.forEach((value, column) => isWanted(value, row, column) && found.push([row, column])));
  return found;
}

/** @param {Place} place */
export function readCells(place) {
  return Excel.run(async (context) => {
    const range = rangeAt(context, place).load("values,formulas,numberFormat,hasSpill");
    await context.sync();
    const { values, formulas, numberFormat } = range;
    const calculated = find(formulas, (entry, row, column) => entry[0] === "=" && entry !== values[row][column]);

    // Both of these are rare, so they get a second request only where the first gives a hint of them.
    const hashes = find(values, (value) => value[0] === "#");
    if (hashes.length) range.load("valueTypes");
    const mightSpill = (/** @type {[number, number]} */ [row, column]) =>
      !formulas[row + 1]?.[column] || !formulas[row][column + 1];
    const anchors = range.hasSpill === false ? [] : calculated.filter(mightSpill);
    const spills = anchors.map((at) => range.getCell(...at).getSpillingToRangeOrNullObject().load("address"));
    await context.sync();

    return {
      values,
      errors: hashes.filter(([row, column]) => range.valueTypes[row][column] === "Error"),
      formulas: calculated.map(([row, column]) => [row, column, formulas[row][column]]),
      formats: numberFormat[0].map((_, column) => runs(numberFormat.map((line) => line[column]))),
      spills: spills.filter((spill) => !spill.isNullObject).map(({ address }) => address),
    };
  });
}

/** @param {string[]} formats */
function runs(formats) {
  /** @type {[number, string][]} */
  const found = [];
  for (const format of formats) {
    const last = found.at(-1);
    if (last?.[1] === format) last[0]++;
    else found.push([1, format]);
  }
  return found;
}

/** @param {Place & {labels: string | null}} args `labels` is where to look for indents */
export async function readLayout(args) {
  const merged = await readMerged(args);
  return Excel.run(async (context) => {
    const font = rangeAt(context, args).format.font.load("strikethrough");
    const labels = args.labels && rangeAt(context, { sheet: args.sheet, address: args.labels });
    const properties = labels ? labels.getCellProperties({ format: { indentLevel: true } }) : null;
    await context.sync();

    const [sheet, box] = [context.workbook.worksheets.getItem(args.sheet), boxOf(args.address)];
    const hidden = await hiddenSpans(sheet, box, "rows");
    const lines = font.strikethrough === false ? [] : await readLooks(sheet, [box], ["font/strikethrough"]);
    const struck = lines.flatMap(({ look, boxes }) => (look["font/strikethrough"] ? boxes : []));
    const levels = properties?.value.map((line) => line.map((cell) => cell.format?.indentLevel)) ?? [];
    const indents = find(levels, (level) => level).map(([row, column]) => [row, column, levels[row][column]]);
    return { merged, hidden, indents, struck };
  });
}

/**
 * Whole rows, since an area that reaches past the range is cut short. Excel lists 512 areas at most,
 * so a sheet with more gets those where headers stand.
 * @param {Place} place
 */
async function readMerged(place) {
  /** @param {(context: Excel.RequestContext) => Excel.Range} rows */
  const within = (rows) =>
    Excel.run(async (context) => {
      const areas = rows(context).getMergedAreasOrNullObject().load("address");
      await context.sync();
      return areas.isNullObject ? [] : [areas.address];
    });
  return within((context) => rangeAt(context, place).worksheet.getUsedRange(false).getEntireRow()).catch(() =>
    within((context) => rangeAt(context, { ...place, address: `1:${HEADER_ROWS}` })),
  );
}
