/** Carrying out an edit that the backend has sent whole: all of its batches, or else its rollback. */

import { runWhenFree } from "./run.js";

/** @typedef {{action: string, sheet: string, address: string, [detail: string]: any}} Write */

/** @type {Record<string, (range: Excel.Range, write: Write) => unknown>} */
const ON_RANGE = {
  enter: (range, { entries }) => (range.formulas = entries),
  format: (range, { format }) => (range.numberFormat = format), // one value serves for all cells
  bold: (range, { bold }) => (range.format.font.bold = bold),
  width: (range, { width }) => (range.format.columnWidth = width),
  autofit: (range) => range.format.autofitColumns(),
  copyLook: (range, { source }) => range.copyFrom(range.worksheet.getRange(source), "Formats"),
  resizeTable: (range, { table }) => range.worksheet.tables.getItem(table).resize(range),
};

/** @type {Record<string, (sheets: Excel.WorksheetCollection, write: Write) => unknown>} */
const ON_SHEETS = {
  addSheet: (sheets, { sheet }) => sheets.add(sheet).activate(),
  deleteSheet: (sheets, { sheet }) => sheets.getItem(sheet).delete(),
  deleteDrawing: (sheets, { sheet, name }) => sheets.getItem(sheet).shapes.getItem(name).delete(),
};

/** @param {Write[]} writes */
function batchOf(writes) {
  return async (/** @type {Excel.RequestContext} */ context) => {
    const sheets = context.workbook.worksheets;
    for (const write of writes) {
      if (write.action in ON_SHEETS) ON_SHEETS[write.action](sheets, write);
      else ON_RANGE[write.action](sheets.getItem(write.sheet).getRange(write.address), write);
    }
    await context.sync();
  };
}

/** @param {{batches: Write[][], rollback: Write[][]}} edit */
export async function write({ batches, rollback }) {
  /** @type {Set<string>} */
  const added = new Set();
  try {
    for (const [number, writes] of batches.entries()) {
      // A cell being edited refuses the first batch. Once begun, the edit waits for the user and finishes.
      await (number === 0 ? Excel.run(batchOf(writes)) : runWhenFree(batchOf(writes)));
      for (const { action, sheet } of writes) if (action === "addSheet") added.add(sheet);
    }
  } catch (error) {
    if (/** @type {OfficeExtension.Error} */ (error).code !== "InvalidOperationInCellEditMode") {
      // Excel keeps what a batch did before it failed. A sheet that we did not add is the user's.
      const undoing = rollback.filter(([{ action, sheet }]) => action !== "deleteSheet" || added.has(sheet));
      for (const writes of undoing) await runWhenFree(batchOf(writes)).catch(() => {});
    }
    throw error;
  }
}
