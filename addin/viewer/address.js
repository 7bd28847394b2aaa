/** A1 addresses. Rows and columns count from 0. */

/** @typedef {{top: number, left: number, bottom: number, right: number}} Box */

export const LAST_ROW = 1_048_575;
const LAST_COLUMN = 16_383;

/** @param {number} column @returns {string} */
export function letters(column) {
  return (column >= 26 ? letters(Math.floor(column / 26) - 1) : "") + String.fromCharCode(65 + (column % 26));
}

/** @param {Box} box */
export function addressOf({ top, left, bottom, right }) {
  if (top === 0 && bottom === LAST_ROW) return `${letters(left)}:${letters(right)}`;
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
