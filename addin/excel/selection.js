/** The selected cells. */

import { request } from "../backend.js";
import { settled, workbookId, workbookName } from "./connection.js";
import { run } from "./run.js";

/** @typedef {{workbook: string, workbook_id: string, sheet: string, range: string}} Source */

/** @returns {Promise<Source>} */
export function selection() {
  return run(async (context) => {
    const range = context.workbook.getSelectedRange().load("address");
    const sheet = range.worksheet.load("name");
    await context.sync();
    const address = range.address.slice(range.address.lastIndexOf("!") + 1);
    return { workbook: workbookName(), workbook_id: workbookId(), sheet: sheet.name, range: address };
  });
}

/**
 * Hear of each new selection. It is null while a chart or several ranges are selected.
 * @param {(source: Source | null) => void} callback
 */
export function onSelection(callback) {
  const tell = async () => callback(await selection().catch(() => null));
  return run(async (context) => {
    context.workbook.worksheets.onSelectionChanged.add(tell);
    context.workbook.worksheets.onActivated.add(tell);
    await context.sync();
  });
}

/**
 * Select an answer's source, in whichever connected workbook it is.
 * @param {Source} source
 */
export async function select(source) {
  await settled();
  await request("POST", "/api/workbook/select", source);
}
