/** Making Excel call GEDA's worksheet functions again. It does so by itself only when an argument changes. */

import { request } from "../backend.js";
import { settled, workbookId } from "./connection.js";
import { run } from "./run.js";

/**
 * Compute every GEDA formula in this workbook again.
 * @returns {Promise<number>} how many there are
 */
export function refresh() {
  return recalculate(true);
}

/** @param {boolean} afresh whether the backend drops what it has cached */
export async function recalculate(afresh) {
  await settled();
  /** @type {Record<string, string[]>} */
  const cells = await request("POST", "/api/worksheet/cells", { workbook_id: workbookId(), afresh });
  return run(async (context) => {
    const ranges = Object.entries(cells).flatMap(([sheet, addresses]) =>
      addresses.map((address) => context.workbook.worksheets.getItem(sheet).getRange(address).load("cellCount")),
    );
    for (const range of ranges) {
      range.calculate(); // alone, it reaches only the direct dependents
      range.setDirty();
    }
    context.application.calculate("Recalculate");
    await context.sync();
    return ranges.reduce((sum, { cellCount }) => sum + cellCount, 0);
  });
}
