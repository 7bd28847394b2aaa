/** Batches of Office.js calls on the user's behalf. */

/** @type {Record<string, string>} */
const SENTENCES = {
  InvalidOperationInCellEditMode: "A cell is being edited; press Enter or Esc there and try again.",
  AccessDenied: "The sheet is protected or read-only; lift that and try again.",
  InvalidSelection: "Select one range of cells and try again.",
};

/**
 * `Excel.run`, with Excel's refusals put into sentences.
 * @template T
 * @param {(context: Excel.RequestContext) => Promise<T>} batch
 */
export async function run(batch) {
  try {
    return await Excel.run(batch);
  } catch (error) {
    if (!(error instanceof OfficeExtension.Error)) throw error;
    throw new Error(SENTENCES[error.code] ?? `Excel refused this (${error.message}); try again.`, { cause: error });
  }
}

/**
 * `Excel.run` for work that nobody is watching, which waits while the user types in a cell.
 * @template T
 * @param {(context: Excel.RequestContext) => Promise<T>} batch
 */
export function runWhenFree(batch) {
  return Excel.run({ delayForCellEdit: true }, batch);
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
