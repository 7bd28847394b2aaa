/** Rows, columns, merges and moves. */

import { addressOf, band, boxesOf, boxOf, heightOf, LAST_COLUMN, overlap, widthOf, within } from "../../address.js";
import { cellsBack } from "./cells.js";
import { bandLooksBack, looksBack } from "./looks.js";
import { commentsBack, linksBack } from "./notes.js";
import { cutter, forEach, rangeAt, readAll, sheetCalled, uniformParts, usedBox, withRowsShown } from "./ranges.js";
import { rulesBack, validationsBack } from "./rules.js";
import { filtersBack, tablesBack } from "./tables.js";

/**
 * @import { Box } from "../../address.js"
 * @import { Action, Handler } from "./job.js"
 * @typedef {"rows" | "columns"} Axis
 * @typedef {{span: number[], points: number, isStandard: boolean, hidden: boolean}} Sizing
 */

const PADDING = 5 / 7; // of a column, in characters

/**
 * Office.js gives widths in points, and what a character takes depends on the system and the workbook's font.
 * @param {Excel.Worksheet} sheet
 */
export async function widthScale(sheet) {
  const last = sheet.getCell(0, LAST_COLUMN).format.load("columnWidth,useStandardWidth");
  sheet.load("standardWidth");
  await sheet.context.sync();
  const unit = last.useStandardWidth && last.columnWidth ? last.columnWidth / (sheet.standardWidth + PADDING) : 5.25;
  return {
    points: (/** @type {number} */ characters) => (characters + PADDING) * unit,
    characters: (/** @type {number} */ points) => Math.round((points / unit - PADDING) * 100) / 100,
  };
}

/**
 * @param {Excel.Worksheet} sheet @param {Axis} axis @param {number[][]} spans
 * @returns {Promise<Sizing[]>}
 */
export async function readSizes(sheet, axis, spans) {
  const isRows = axis === "rows";
  const [hidden, length, standard] = isRows
    ? ["rowHidden", "rowHeight", "useStandardHeight"]
    : ["columnHidden", "columnWidth", "useStandardWidth"];
  /** @param {any} found @param {number[]} span @returns {Sizing} */
  const sizing = (found, span) => ({
    span,
    points: found.format[length],
    isStandard: found.format[standard],
    hidden: found[hidden],
  });
  const lines = spans.map((span) => ({ ...band(axis, span), [isRows ? "right" : "bottom"]: 0 }));
  /** @param {Box} box */
  const spanOf = (box) => (isRows ? [box.top, box.bottom] : [box.left, box.right]);
  const parts = await uniformParts(
    sheet,
    lines,
    (range, box) => {
      range.load([hidden, `format/${length}`, `format/${standard}`]);
      return () =>
        Object.values(sizing(range, [])).includes(/** @type {any} */ (null)) ? null : sizing(range, spanOf(box));
    },
    2_000,
  );
  const mixed = parts.filter(({ value }) => !value).map(({ box }) => box);
  const singles = await readAll(sheet, mixed, 10_000, (range, box) => {
    const wanted = { [hidden]: true, format: { [length]: true, [standard]: true } };
    const each = isRows ? range.getRowProperties(wanted) : range.getColumnProperties(wanted);
    const [first] = spanOf(box);
    return () => each.value.map((found, place) => sizing(found, [first + place, first + place]));
  });
  /** @type {Sizing[]} */
  const runs = [];
  for (const one of [...parts.flatMap(({ value }) => value ?? []), ...singles.flat()].sort(
    (a, b) => a.span[0] - b.span[0],
  )) {
    const last = runs.at(-1);
    const goesOn = last?.span[1] === one.span[0] - 1 && last.points === one.points && last.hidden === one.hidden;
    if (goesOn) last.span[1] = one.span[1];
    else runs.push(one);
  }
  return runs;
}

/** @type {Handler} */
export async function restoreSizes(sheet, { axis, sizes, onlyHiding }) {
  const isRows = axis === "rows";
  await forEach(sheet, /** @type {Sizing[]} */ (sizes), ({ span, points, isStandard, hidden }) => {
    const range = rangeAt(sheet, band(axis, span));
    range[isRows ? "rowHidden" : "columnHidden"] = hidden;
    if (hidden || onlyHiding) return; // Excel does not tell the size of what is hidden
    if (isStandard) range.format[isRows ? "useStandardHeight" : "useStandardWidth"] = true;
    else range.format[isRows ? "rowHeight" : "columnWidth"] = points;
  });
}

/** @param {Excel.Worksheet} sheet @param {Axis} axis @param {number[][]} spans @returns {Promise<Action>} */
export async function sizesBack(sheet, axis, spans, onlyHiding = false) {
  return { step: "restore_sizes", axis, onlyHiding, sizes: await readSizes(sheet, axis, spans) };
}

/** @type {Handler} */
export async function size(sheet, { axis, spans, size, hidden }, keep) {
  await keep(async () => [await sizesBack(sheet, axis, spans, size === undefined)]);
  const isRows = axis === "rows";
  const points = size === undefined || isRows ? size : (await widthScale(sheet)).points(size);
  // A size would show what is hidden.
  const wanted = points !== undefined && hidden === undefined ? await readSizes(sheet, axis, spans) : [];
  await forEach(sheet, /** @type {number[][]} */ (spans), (span) => {
    const range = rangeAt(sheet, band(axis, span));
    if (points !== undefined) range.format[isRows ? "rowHeight" : "columnWidth"] = points;
    if (hidden !== undefined) range[isRows ? "rowHidden" : "columnHidden"] = hidden;
  });
  await restoreSizes(sheet, { step: "", axis, onlyHiding: true, sizes: wanted.filter((one) => one.hidden) }, keep);
}

/**
 * Whole, since Excel cuts short an area that reaches past the range that it is asked about.
 * @param {Excel.Worksheet} sheet @param {Box[]} boxes
 */
async function mergesTouching(sheet, boxes) {
  /** @param {Box} box */
  const read = async (box) => {
    const areas = rangeAt(sheet, box).getMergedAreasOrNullObject().load("address");
    await sheet.context.sync();
    return areas.isNullObject ? [] : boxesOf(areas.address);
  };
  const used = await usedBox(sheet);
  const merges = await read(used).catch(async () => {
    const near = []; // the sheet has more than the 512 that Excel lists
    for (const box of within(boxes, used))
      near.push(...(await read({ ...used, top: Math.max(0, box.top - 50), bottom: box.bottom + 50 })));
    return near;
  });
  return merges.filter((merge) => boxes.some((box) => overlap(box, merge)));
}

/** @type {Handler} */
export async function restoreMerges(sheet, { parted, merges }) {
  await forEach(sheet, [...parted, ...merges], (box) => rangeAt(sheet, box).unmerge());
  await forEach(sheet, merges, (box) => rangeAt(sheet, box).merge());
}

/** @type {Handler} */
export async function merge(sheet, step, keep) {
  const box = boxOf(step.range);
  const merges = await mergesTouching(sheet, [box]);
  // Merging gives every cell the look of the first.
  await keep(async () => [
    { step: "restore_merges", parted: step.merged ? [box] : [], merges: [] },
    ...(step.merged ? await looksBack(sheet, box) : []),
    { step: "restore_merges", parted: [], merges },
  ]);
  await restoreMerges(sheet, { step: "", parted: merges, merges: step.merged ? [box] : [] }, keep);
}

/**
 * All that the cells of these boxes have, for when they are about to go.
 * @param {Excel.Worksheet} sheet @param {Box[]} boxes @param {Action[]} looks
 * @returns {Promise<Action[]>}
 */
export async function everythingBack(sheet, boxes, looks) {
  const merges = await mergesTouching(sheet, boxes);
  return [
    { step: "restore_merges", parted: merges, merges: [] },
    ...(await tablesBack(sheet, boxes)),
    ...(await linksBack(sheet, boxes)),
    ...looks,
    ...(await cellsBack(sheet, within(boxes, await usedBox(sheet)))),
    { step: "restore_merges", parted: [], merges },
    ...(await rulesBack(sheet, boxes)),
    ...(await validationsBack(sheet, boxes)),
    ...(await commentsBack(sheet, boxes)),
    ...(await filtersBack(sheet, boxes)),
  ];
}

/** @type {Handler} */
export async function move(sheet, step, keep) {
  const [box, to, home] = [boxOf(step.range), boxOf(step.to), sheetCalled(sheet, step.to_sheet)];
  const target = { ...to, bottom: to.top + heightOf(box) - 1, right: to.left + widthOf(box) - 1 };
  await keep(async () => {
    const actions = await everythingBack(home, [target], await looksBack(home, target));
    return actions.map((action) => ({ ...action, sheet: step.to_sheet }));
  });
  await withRowsShown(sheet, box, () =>
    withRowsShown(home, target, async () => {
      rangeAt(sheet, box).moveTo(rangeAt(home, target));
      await sheet.context.sync();
      const back = {
        step: "move",
        sheet: step.to_sheet,
        range: addressOf(target),
        to_sheet: step.sheet,
        to: step.range,
      };
      await keep(() => [back]);
    }),
  );
}

/** @type {Handler} Each span is given as it lies once those before it are in. */
export async function insert(sheet, step, keep) {
  /** @type {number[][]} */
  const spans = step.spans ?? [[step.at, step.at + step.count - 1]];
  await forEach(sheet, spans, (span) =>
    rangeAt(sheet, band(step.axis, span)).insert(step.axis === "rows" ? "Down" : "Right"),
  );
  await keep(() => [{ step: "delete", axis: step.axis, spans }]);
}

/** @type {Handler} */
export async function remove(sheet, { axis, spans }, keep) {
  /** @type {Box[]} */
  const bands = spans.map((/** @type {number[]} */ span) => band(axis, span));
  /** @type {number[][]} */
  const gone = [];
  await keep(async () => [
    { step: "insert", axis, spans: gone },
    await sizesBack(sheet, axis, spans),
    ...(await everythingBack(sheet, bands, await bandLooksBack(sheet, bands, axis))),
  ]);
  const parts = axis === "rows" ? bands.flatMap(await cutter(sheet, false)) : bands;
  // Excel keeps what a request did before it failed, and tells through traces how far it came.
  const order = parts.map((box) => (axis === "rows" ? [box.top, box.bottom] : [box.left, box.right])).reverse();
  for (let start = 0; start < order.length; start += 200) {
    const batch = order.slice(start, start + 200);
    for (const span of batch) {
      rangeAt(sheet, band(axis, span)).delete(axis === "rows" ? "Up" : "Left");
      sheet.context.trace("deleted");
    }
    let done = batch.length;
    try {
      await sheet.context.sync();
    } catch (error) {
      done = /** @type {OfficeExtension.Error} */ (error).traceMessages?.length ?? 0;
      throw error;
    } finally {
      gone.unshift(...batch.slice(0, done).reverse());
    }
  }
}
