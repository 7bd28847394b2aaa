/** Going through many or large ranges in requests of a size that Excel accepts. */

import { addressOf, boxesOf, heightOf, sizeOf, widthOf, within } from "../../address.js";

/** @import { Box } from "../../address.js" */

const RANGES_AT_ONCE = 400;
const ROWS_AT_ONCE = 20_000;

/** @param {Excel.Worksheet} sheet @param {Box} box */
export function rangeAt(sheet, box) {
  return sheet.getRange(addressOf(box));
}

/** @param {Excel.Worksheet} sheet @param {string} name */
export function sheetCalled(sheet, name) {
  return sheet.context.workbook.worksheets.getItem(name);
}

/**
 * From A1 to the last cell that holds something or has a format.
 * @param {Excel.Worksheet} sheet
 * @returns {Promise<Box>}
 */
export async function usedBox(sheet) {
  const used = sheet.getUsedRange(false).load("address");
  await sheet.context.sync();
  return { ...boxesOf(used.address)[0], top: 0, left: 0 };
}

/**
 * Queue the work for each item, with a request now and then.
 * @template T
 * @param {Excel.Worksheet} sheet @param {T[]} items @param {(item: T) => unknown} work
 */
export async function forEach(sheet, items, work, atOnce = RANGES_AT_ONCE) {
  for (let start = 0; start < items.length; start += atOnce) {
    for (const item of items.slice(start, start + atOnce)) work(item);
    await sheet.context.sync();
  }
}

/** @param {Box} box @returns {Box[]} columns part first, since cells mostly agree down a column */
export function halves(box) {
  const [row, column] = [(box.top + box.bottom) >> 1, (box.left + box.right) >> 1];
  return widthOf(box) > 1
    ? [
        { ...box, right: column },
        { ...box, left: column + 1 },
      ]
    : [
        { ...box, bottom: row },
        { ...box, top: row + 1 },
      ];
}

/**
 * Read the boxes, cut into pieces where they are large.
 * @template T
 * @param {Excel.Worksheet} sheet
 * @param {Box[]} boxes
 * @param {number} cells in one request
 * @param {(range: Excel.Range, box: Box) => () => T} ask queues the loads, and gives what takes the result
 * @returns {Promise<T[]>}
 */
export async function readAll(sheet, boxes, cells, ask) {
  const pieces = boxes.flatMap((box) => {
    const rows = Math.max(1, Math.floor(cells / widthOf(box)));
    return Array.from({ length: Math.ceil(heightOf(box) / rows) }, (_, number) => {
      const top = box.top + number * rows;
      return { ...box, top, bottom: Math.min(box.bottom, top + rows - 1) };
    });
  });
  /** @type {T[]} */
  const results = [];
  for (let start = 0; start < pieces.length;) {
    let [end, size] = [start + 1, sizeOf(pieces[start])];
    while (end < Math.min(pieces.length, start + RANGES_AT_ONCE) && (size += sizeOf(pieces[end])) <= cells) end++;
    const batch = pieces.slice(start, (start = end));
    const takers = batch.map((box) => ask(rangeAt(sheet, box), box));
    try {
      await sheet.context.sync();
    } catch (error) {
      // Long texts. Asking for fewer cells at a time helps.
      if (/** @type {OfficeExtension.Error} */ (error).code !== "ResponsePayloadSizeLimitExceeded" || cells < 4)
        throw error;
      for (const result of await readAll(sheet, batch, Math.min(cells, size) >> 2 || 1, ask)) results.push(result);
      continue;
    }
    for (const take of takers) results.push(take());
  }
  return results;
}

/**
 * Halve the boxes until their cells agree, which costs far less than asking about each cell.
 * @template T
 * @param {Excel.Worksheet} sheet
 * @param {Box[]} boxes
 * @param {(range: Excel.Range, box: Box) => () => T | null} ask its result is null where the cells differ
 * @param {number} least boxes of up to so many cells are not halved further
 * @returns {Promise<{box: Box, value: T | null}[]>}
 */
export async function uniformParts(sheet, boxes, ask, least = 1) {
  const parts = [];
  while (boxes.length) {
    /** @type {[Box, () => T | null][]} */
    const asked = [];
    await forEach(sheet, boxes, (box) => asked.push([box, ask(rangeAt(sheet, box), box)]), 100);
    boxes = [];
    for (const [box, take] of asked) {
      const value = take();
      if (value === null && sizeOf(box) > least) boxes.push(...halves(box));
      else parts.push({ box, value });
    }
  }
  return parts;
}

/**
 * The runs of hidden rows or columns in a box.
 * @param {Excel.Worksheet} sheet @param {Box} box @param {"rows" | "columns"} axis
 * @returns {Promise<number[][]>} the first and last of each
 */
export async function hiddenSpans(sheet, box, axis) {
  const isRows = axis === "rows";
  const line = isRows ? { ...box, right: box.left } : { ...box, bottom: box.top };
  const whole = rangeAt(sheet, line).load(isRows ? "rowHidden" : "columnHidden");
  await sheet.context.sync();
  if ((isRows ? whole.rowHidden : whole.columnHidden) === false) return [];
  const states = await readAll(sheet, [line], ROWS_AT_ONCE, (range) => {
    const each = isRows
      ? range.getRowProperties({ rowHidden: true })
      : range.getColumnProperties({ columnHidden: true });
    return () => each.value.map((/** @type {any} */ state) => state.rowHidden || state.columnHidden);
  });
  /** @type {number[][]} */
  const spans = [];
  states.flat().forEach((isHidden, place) => {
    const [at, last] = [place + (isRows ? box.top : box.left), spans.at(-1)];
    if (isHidden && last?.[1] === at - 1) last[1] = at;
    else if (isHidden) spans.push([at, at]);
  });
  return spans;
}

/**
 * On a filtered sheet Excel applies a change only to the cells of a range that show, and puts an array's values
 * in the wrong ones. A range that is wholly shown or wholly hidden is safe.
 * @param {Excel.Worksheet} sheet
 * @returns {Promise<(box: Box) => Box[]>} what cuts a box into such ranges
 */
export async function cutter(sheet, alsoColumns = true) {
  const used = await usedBox(sheet);
  const rows = await hiddenSpans(sheet, used, "rows");
  if (!rows.length) return (box) => [box];
  const columns = alsoColumns ? await hiddenSpans(sheet, used, "columns") : [];
  const [down, across] = [rows, columns].map((spans) => spans.flatMap(([first, last]) => [first, last + 1]));
  return (box) =>
    cutAt(down, box.top, box.bottom).flatMap(([top, bottom]) =>
      cutAt(across, box.left, box.right).map(([left, right]) => ({ top, left, bottom, right })),
    );
}

/** @param {number[]} edges ascending @param {number} first @param {number} last */
function cutAt(edges, first, last) {
  let [at, high] = [0, edges.length];
  while (at < high) {
    const middle = (at + high) >> 1;
    if (edges[middle] <= first) at = middle + 1;
    else high = middle;
  }
  const starts = [first];
  while (edges[at] <= last) starts.push(edges[at++]);
  return starts.map((start, place) => [start, (starts[place + 1] ?? last + 1) - 1]);
}

/**
 * Excel leaves hidden rows out when it sorts or moves cells, so they show for as long as that takes.
 * @param {Excel.Worksheet} sheet @param {Box} box @param {() => Promise<unknown>} work
 */
export async function withRowsShown(sheet, box, work) {
  const [used] = within([box], await usedBox(sheet));
  const spans = used ? await hiddenSpans(sheet, used, "rows") : [];
  /** @param {boolean} hidden */
  const set = (hidden) =>
    forEach(sheet, spans, ([first, last]) => (sheet.getRange(`${first + 1}:${last + 1}`).rowHidden = hidden));
  try {
    await set(false);
    await work();
  } finally {
    await set(true);
  }
}

/**
 * A copy without what Excel gives as null for "not set", and without office.js's own keys.
 * @param {unknown} loaded
 */
export function plain(loaded) {
  return JSON.parse(JSON.stringify(loaded), (key, value) => (value === null || key[0] === "@" ? undefined : value));
}
