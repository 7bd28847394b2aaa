/** What cells hold: writing it, reading it for the way back, and sorting it. */

import { boxOf, covers, letters } from "../../address.js";
import { cutter, forEach, rangeAt, readAll, withRowsShown } from "./ranges.js";
import { reapplyFilters, tableRanges } from "./tables.js";

/**
 * @import { Box } from "../../address.js"
 * @import { Action, Handler } from "./job.js"
 * @typedef {string | number | boolean} Entry as one would type it, with ' before text that could be misread
 * @typedef {{box: Box, entries: Entry[][], formats: string[][]}} Block
 */

const CELLS_AT_ONCE = 20_000;
const CHARACTERS_AT_ONCE = 600_000; // they may take six bytes each, and Excel on the web takes 5 MB
const [GENERAL, TEXT] = ["General", "@"];

/**
 * @param {Excel.Worksheet} sheet @param {Box[]} boxes
 * @returns {Promise<Block[]>}
 */
function read(sheet, boxes) {
  return readAll(sheet, boxes, CELLS_AT_ONCE, (range, box) => {
    range.load("formulas,values,valueTypes,numberFormat");
    return () => {
      const entries = range.formulas.map((line, row) =>
        line.map((entry, column) => {
          const isText = entry === range.values[row][column] && range.valueTypes[row][column] === "String";
          return isText && !/^(?!true\s*$|false\s*$)\p{L}\D*$|^$/iu.test(entry) ? `'${entry}` : entry;
        }),
      );
      return { box, entries, formats: range.numberFormat };
    };
  });
}

/** @param {Block[]} blocks @returns {Action[]} */
function restoring(blocks) {
  return blocks.length ? [{ step: "restore_cells", blocks }] : [];
}

/** @param {Excel.Worksheet} sheet @param {Box[]} boxes */
export async function cellsBack(sheet, boxes) {
  return restoring(await read(sheet, boxes));
}

/**
 * The part of a grid that a box within its own covers.
 * @template T
 * @param {T[][]} grid @param {Box} whole @param {Box} part
 */
function slice(grid, whole, part) {
  const lines = grid.slice(part.top - whole.top, part.bottom - whole.top + 1);
  return lines.map((line) => line.slice(part.left - whole.left, part.right - whole.left + 1));
}

/**
 * Set a property from grids in which null leaves a cell as it is.
 * @param {Excel.Worksheet} sheet
 * @param {(box: Box) => Box[]} cut
 * @param {"formulas" | "numberFormat"} property
 * @param {{box: Box, grid: (Entry | null)[][]}[]} grids
 */
async function put(sheet, cut, property, grids) {
  let room = CHARACTERS_AT_ONCE;
  for (const { box, grid } of grids) {
    if (grid.every((line) => line.every((entry) => entry === null))) continue;
    for (const part of cut(box)) {
      const lines = slice(grid, box, part);
      for (let start = 0, end = 0; start < lines.length; start = end) {
        while (end < lines.length && (room > 0 || end === start)) room -= lines[end++].join("    ").length + 4;
        const rows = { ...part, top: part.top + start, bottom: part.top + end - 1 };
        rangeAt(sheet, rows)[property] = lines.slice(start, end);
        if ((room -= 1000) > 0) continue;
        await sheet.context.sync();
        room = CHARACTERS_AT_ONCE;
      }
    }
  }
  await sheet.context.sync();
}

/** @param {Entry} entry */
function isFormula(entry) {
  return typeof entry === "string" && entry[0] === "=";
}

/**
 * @param {Excel.Worksheet} sheet
 * @param {Block[]} blocks with the formats that their cells have now
 * @param {(entry: Entry, format: string, row: number, column: number) => string | null} formatAfter
 */
async function enter(sheet, blocks, formatAfter) {
  const [cut, tables] = [await cutter(sheet), await tableRanges(sheet)];
  /** @param {(entry: Entry, format: string, row: number, column: number) => Entry | null} choose */
  const grids = (choose) =>
    blocks.map(({ box, entries, formats }) => ({
      box,
      grid: entries.map((line, r) => line.map((entry, c) => choose(entry, formats[r][c], box.top + r, box.left + c))),
    }));
  // A cell formatted as text would keep a number or formula as text.
  const isNoText = (/** @type {Entry} */ entry) => typeof entry !== "string" || /^[=#]/.test(entry);
  await put(
    sheet,
    cut,
    "numberFormat",
    grids((entry, format) => (format === TEXT && isNoText(entry) ? GENERAL : null)),
  );
  // Excel refuses a formula that names a Table's column before its header is there.
  const namesColumn = (/** @type {Entry} */ entry) => isFormula(entry) && String(entry).includes("[");
  await put(
    sheet,
    cut,
    "formulas",
    grids((entry) => (namesColumn(entry) ? null : entry)),
  );
  await put(
    sheet,
    cut,
    "formulas",
    grids((entry) => (namesColumn(entry) ? entry : null)),
  );
  await put(sheet, cut, "numberFormat", grids(formatAfter));

  // A Table grows over what is written beside it, and would take in a total row.
  for (const [name, address] of await tableRanges(sheet)) {
    const before = tables.get(name);
    if (before && before !== address) sheet.tables.getItem(name).resize(sheet.getRange(before));
  }
  await sheet.context.sync();
}

/**
 * @param {Entry} entry @param {Entry} found
 * Excel respells formulas and line breaks, and a Table's header makes text of a number.
 */
function hasLanded(entry, found) {
  if (isFormula(entry)) return isFormula(found);
  if (typeof entry === "number") return found !== "" && Math.abs(Number(found) - entry) <= Math.abs(entry) * 1e-14;
  const bare = (/** @type {Entry} */ text) => String(text).replace(/[\s\p{C}]/gu, "");
  return bare(found) === bare(typeof entry === "string" ? entry.replace(/^'/, "") : entry);
}

/** @param {Excel.Worksheet} sheet @param {Block[]} blocks */
async function checkLanded(sheet, blocks) {
  const found = await readAll(
    sheet,
    blocks.map(({ box }) => box),
    CELLS_AT_ONCE,
    (range, box) => {
      range.load("formulas");
      return () => ({ box, formulas: range.formulas });
    },
  );
  for (const { box, formulas, entries } of withEntries(found, blocks)) {
    entries.forEach((line, row) => {
      const column = line.findIndex((entry, at) => !hasLanded(entry, formulas[row][at]));
      if (column >= 0)
        throw new Error(`${letters(box.left + column)}${box.top + row + 1} did not take what was written`);
    });
  }
}

/**
 * Give the pieces in which blocks were read their share of the blocks' entries.
 * @template {{box: Box}} Piece
 * @param {Piece[]} pieces @param {{box: Box, entries: Entry[][]}[]} blocks
 */
function withEntries(pieces, blocks) {
  let at = 0;
  return pieces.map((piece) => {
    while (!covers(blocks[at].box, piece.box)) at++;
    return { ...piece, entries: slice(blocks[at].entries, blocks[at].box, piece.box) };
  });
}

/** @type {Handler} `dates` has the row, column and format of each date */
export async function write(sheet, step, keep) {
  const before = await read(
    sheet,
    step.blocks.map((/** @type {Block} */ { box }) => box),
  );
  await keep(() => restoring(before));
  const blocks = withEntries(before, step.blocks);
  const dates = new Map(step.dates.map((/** @type {any[]} */ [row, column, code]) => [`${row},${column}`, code]));
  const showsDate = (/** @type {string} */ format) => /[dmy]/i.test(format.replace(/"[^"]*"|[\\_*].|\[[^\]]*\]/g, ""));
  await enter(sheet, blocks, (_, format, row, column) => {
    const code = dates.size ? dates.get(`${row},${column}`) : null;
    return code && !showsDate(format) ? code : null;
  });
  await checkLanded(sheet, blocks);
}

/** @type {Handler} */
export async function restoreCells(sheet, step) {
  /** @type {Block[]} */
  const blocks = step.blocks;
  const cut = await cutter(sheet);
  const formats = blocks.map(({ box, formats: grid }) => ({ box, grid }));
  await put(sheet, cut, "numberFormat", formats);
  await enter(sheet, blocks, () => null);
  await put(sheet, cut, "numberFormat", formats); // again: Excel gives a formula the format of what it refers to
}

/**
 * Excel's own sort takes formats, links and comments along. One column lends its cells for the sort key.
 * @type {Handler}
 */
export async function reorder(sheet, step, keep) {
  const box = boxOf(step.range);
  /** @type {number[]} */
  const order = step.order;
  const places = order.slice();
  order.forEach((from, to) => (places[from] = to));

  const first = rangeAt(sheet, { ...box, bottom: box.top }).load("formulas");
  await sheet.context.sync();
  const key = Math.max(
    0,
    first.formulas[0].findIndex((entry) => typeof entry === "number"),
  );
  const column = { ...box, left: box.left + key, right: box.left + key };
  const lent = await read(sheet, [column]);
  const [entries, formats] = [lent.flatMap((block) => block.entries), lent.flatMap((block) => block.formats)];
  const relative = await readAll(sheet, entries.flat().some(isFormula) ? [column] : [], CELLS_AT_ONCE, (range) => {
    range.load("formulasR1C1");
    return () => range.formulasR1C1;
  });

  await withRowsShown(sheet, box, async () => {
    await keep(() => restoring(lent));
    await enter(sheet, [{ box: column, entries: places.map((place) => [place]), formats }], () => null);
    rangeAt(sheet, box).sort.apply([{ key, ascending: true }], false, false, "Rows");
    await sheet.context.sync();
    await keep(() => [{ step: "reorder", range: step.range, order: places }]);
    const moved = order.map((from) => (isFormula(entries[from][0]) ? [""] : entries[from]));
    const block = { box: column, entries: moved, formats: order.map((from) => formats[from]) };
    const formulas = relative.flat();
    await enter(sheet, [block], () => null);
    await forEach(
      sheet,
      formulas.length ? lent : [],
      ({ box: part }) => {
        const rows = order.slice(part.top - box.top, part.bottom - box.top + 1);
        rangeAt(sheet, part).formulasR1C1 = rows.map((from) => (isFormula(entries[from][0]) ? formulas[from] : [null]));
      },
      1,
    );
    await put(sheet, (part) => [part], "numberFormat", [{ box: column, grid: block.formats }]);
  });
  await reapplyFilters(sheet, box);
}
