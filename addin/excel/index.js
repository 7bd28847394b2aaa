/**
 * Everything that the pane and the ribbon do in Excel. Importing it calls nothing in Office.
 * Each function rejects with an Error whose message is a sentence for the user.
 */

export { connect, settled, workbookId } from "./connection.js";
export { refresh } from "./recalculation.js";
export { onSelection, select, selection } from "./selection.js";
