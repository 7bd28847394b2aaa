/** What the ribbon's buttons do. Chat is not here: the manifest has Excel open the pane itself. */

import { request } from "../backend.js";
import * as excel from "../excel/index.js";
import { editCard, redoLastEdit, undoLastEdit } from "../pane/chat/edit.js";
import { reason, tell } from "../pane/controls.js";
import { plural } from "../pane/dom.js";

/** @typedef {import("../pane/types.js").Pane} Pane */

/**
 * By the FunctionName in manifest.xml. A new button is a line here, a Control there and a symbol in icons.svg.
 * Questions are not awaited, because Excel holds further commands back until one is done.
 * @type {Record<string, (pane: Pane) => unknown>}
 */
const COMMANDS = {
  askSelection: (pane) => pane.chat.composer.submit("Summarize the selection"),
  insights: (pane) => pane.chat.composer.submit("What stands out?"),
  chart: (pane) => pane.chat.composer.submit("Chart the selection"),
  checkData: (pane) => pane.chat.composer.submit("Check the data"),
  openData: (pane) => pane.show("Open data"),
  saved: (pane) => pane.show("Saved"),
  refresh: async () => tell(`Refreshed ${plural(await excel.refresh(), "GEDA formula")}.`),
  freeze: previewFreezing,
  undo: undoLastEdit,
  redo: redoLastEdit,
  settings: (pane) => pane.show("Settings"),
};

/** @param {Pane} pane */
async function previewFreezing(pane) {
  await excel.settled();
  const preview = await request("POST", "/api/workbook/freeze", { workbook_id: excel.workbookId() });
  pane.chat.add("Freeze to values", editCard(pane, preview));
}

/** @param {Promise<Pane | null>} started */
export function associateCommands(started) {
  for (const [name, command] of Object.entries(COMMANDS)) {
    Office.actions.associate(name, async (/** @type {Office.AddinCommands.Event} */ event) => {
      try {
        const pane = await started;
        await Office.addin.showAsTaskpane(); // a command has nowhere else to say how it went
        if (pane) await command(pane);
      } catch (error) {
        tell(reason(error), "failure");
      } finally {
        event.completed();
      }
    });
  }
}
