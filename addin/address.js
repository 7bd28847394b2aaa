/** A1 addresses. Rows and columns count from 0. */

/** @typedef {{top: number, left: number, bottom: number, right: number}} Box */

export const LAST_ROW = 1_048_575;
export const LAST_COLUMN = 16_383;

/** @param {number} column @returns {string} */
export function letters(column) {
  return (column >= 26 ? letters(Math.floor(column / 26) - 1) : "") + String.fromCharCode(65 + (column % 26));
}

/** @param {Box} box */
export function addressOf({ top, left, bottom, right }) {
  if (top === 0 && bottom === LAST_ROW) return `${letters(left)}:${letters(right)}`;
  if (left === 0 && right === LAST_COLUMN) return `${top + 1}:${bottom + 1}`;
  const [first, last] = [`${letters(left)}${top + 1}`, `${letters(right)}${bottom + 1}`];
  return first === last ? first : `${first}:${last}`;
}

/**
 * From B2, B2:D9, B:D or 2:9.
 * @param {string} address
 * @returns {Box}
 */
export function boxOf(address) {
  const corners = address.trim().toUpperCase().replaceAll("$", "").split(":");
  const [first, last] = [corners[0], corners.at(-1) ?? ""].map((corner) =>
    /^(?=.)([A-Z]{0,3})([1-9]\d{0,6})?$/.exec(corner),
  );
  if (!first || !last) throw new Error(`'${address}' is not a cell range; write it like B2:D9.`);
  /** @param {string} text */
  const column = (text) => [...text].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;
  return spanning(
    [first[2] ? Number(first[2]) - 1 : 0, first[1] ? column(first[1]) : 0],
    [last[2] ? Number(last[2]) - 1 : LAST_ROW, last[1] ? column(last[1]) : LAST_COLUMN],
  );
}

/**
 * @param {number[]} one row and column of a corner
 * @param {number[]} other
 * @returns {Box}
 */
export function spanning([row, column], [otherRow, otherColumn]) {
  return {
    top: Math.min(row, otherRow),
    left: Math.min(column, otherColumn),
    bottom: Math.max(row, otherRow),
    right: Math.max(column, otherColumn),
  };
}

/**
 * From A1:B2,D4 or Excel's 'Sheet 1'!A1:B2,'Sheet 1'!D4, whatever the sheet is called.
 * @param {string} address
 */
export function boxesOf(address) {
  const areas = address.replace(/'[^']*'/g, "").split(",");
  return areas.filter((area) => area.trim()).map((area) => boxOf(area.slice(area.lastIndexOf("!") + 1)));
}

/** @param {Box} box */
export function heightOf(box) {
  return box.bottom - box.top + 1;
}

/** @param {Box} box */
export function widthOf(box) {
  return box.right - box.left + 1;
}

/** @param {Box} box */
export function sizeOf(box) {
  return heightOf(box) * widthOf(box);
}

/** @param {Box} one @param {Box} other */
export function overlap(one, other) {
  return one.top <= other.bottom && other.top <= one.bottom && one.left <= other.right && other.left <= one.right;
}

/** @param {Box} outer @param {Box} inner */
export function covers(outer, inner) {
  return (
    outer.top <= inner.top && inner.bottom <= outer.bottom && outer.left <= inner.left && inner.right <= outer.right
  );
}

/**
 * The parts of the boxes that lie within the limit.
 * @param {Box[]} boxes @param {Box} limit
 * @returns {Box[]}
 */
export function within(boxes, limit) {
  return boxes
    .filter((box) => overlap(box, limit))
    .map((box) => ({
      top: Math.max(box.top, limit.top),
      left: Math.max(box.left, limit.left),
      bottom: Math.min(box.bottom, limit.bottom),
      right: Math.min(box.right, limit.right),
    }));
}

/** @param {Box[]} boxes at least one */
export function around(boxes) {
  return boxes.reduce((all, box) =>
    spanning(
      [Math.min(all.top, box.top), Math.min(all.left, box.left)],
      [Math.max(all.bottom, box.bottom), Math.max(all.right, box.right)],
    ),
  );
}

/**
 * Whole rows or columns.
 * @param {"rows" | "columns"} axis @param {number[]} span the first and the last
 */
export function band(axis, [first, last]) {
  return axis === "rows" ? spanning([first, 0], [last, LAST_COLUMN]) : spanning([0, first], [LAST_ROW, last]);
}
