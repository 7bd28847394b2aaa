/** Starts GEDA inside Excel. */

import { request } from "./backend.js";
import * as excel from "./excel/index.js";
import { checkConnection } from "./pane/connection.js";
import { tell } from "./pane/controls.js";
import { startPane } from "./pane/index.js";
import { followTheme } from "./pane/theme.js";
import { associateCommands } from "./ribbon/commands.js";

const ready = "Office" in window ? Office.onReady() : null; // null where Microsoft's CDN is out of reach
const started = ready?.then(({ host }) => (host ? startInExcel() : null));
if (started) {
  // Excel may start the add-in in order to call a command, so these are in place before it is ready.
  associateCommands(started);
  await import("./functions/index.js");
}
if (!(await started)) await import("./in-browser.js");

function startInExcel() {
  followTheme(() => Office.context.officeTheme?.bodyBackgroundColor);
  const pane = startPane({
    inExcel: true,
    historyKey: Office.context.document.url || "",
    workbookId: excel.workbookId,
    settled: excel.settled,
    selection: excel.selection,
    onSelection: excel.onSelection,
    select: excel.select,
  });
  excel.connect((state, reason) => {
    checkConnection();
    if (reason) tell(reason, "failure");
    if (state !== "connected") return;
    pane.dataChanged();
    // If this fails, the first question reads the cells and says why.
    request("POST", "/api/workbook/read-ahead", { workbook_id: excel.workbookId() }).catch(() => {});
  });
  return pane;
}
