/** Excel's events, reduced to what the backend needs to know: what is stale, and where. */

import { runWhenFree } from "./run.js";

/** @typedef {{kind: string, sheet?: string, address?: string}} WorkbookEvent */

/** @param {(event: WorkbookEvent) => void} report */
export function watchWorkbook(report) {
  /** @param {string} kind */
  const as = (kind) => async (/** @type {{worksheetId: string, address?: string}} */ event) =>
    report({ kind, sheet: event.worksheetId, address: event.address ?? "" });

  return runWhenFree(async (context) => {
    const { worksheets, tables } = context.workbook;
    worksheets.onChanged.add((event) => as(event.changeType === "RangeEdited" ? "edited" : "moved")(event));
    worksheets.onCalculated.add(as("calculated"));
    worksheets.onFormatChanged.add(as("formatted"));
    worksheets.onRowSorted.add(as("moved"));
    worksheets.onColumnSorted.add(as("moved"));
    worksheets.onRowHiddenChanged.add(as("hidden"));
    worksheets.onAdded.add(as("outline"));
    worksheets.onDeleted.add(as("outline"));
    tables.onAdded.add(as("outline"));
    tables.onDeleted.add(as("outline"));
    await context.sync();
    if (Office.context.requirements.isSetSupported("ExcelApi", "1.17")) {
      worksheets.onNameChanged.add(as("outline"));
      await context.sync();
    }
  });
}
