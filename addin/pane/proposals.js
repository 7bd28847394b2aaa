/** Keeps the cards true, and fetches the edits that another assistant has proposed over MCP. They wait for Apply. */

import { request } from "../backend.js";
import { editCard, refreshCards } from "./chat/edit.js";

const PAUSE_MILLISECONDS = 2000;

/** @param {import("./types.js").Pane} pane */
export function watchProposals(pane) {
  async function look() {
    try {
      /** @type {import("./chat/edit.js").Preview[]} */
      const previews = await request("POST", "/api/pane/proposals", { workbook_id: pane.place.workbookId() });
      for (const preview of previews) pane.chat.add("Another assistant proposes an edit", editCard(pane, preview));
      if (previews.length && pane.place.inExcel) await Office.addin.showAsTaskpane();
      if (!document.hidden) await refreshCards();
    } catch {
      // The banner says when the backend is away.
    }
    setTimeout(look, PAUSE_MILLISECONDS);
  }
  setTimeout(look, PAUSE_MILLISECONDS);
  pane.onDataChanged(() => refreshCards().catch(() => {}));
}
