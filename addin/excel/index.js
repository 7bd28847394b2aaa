/**
 * Everything that the pane and the ribbon do in Excel. Importing it calls nothing in Office.
 * Each function rejects with an Error whose message is a sentence for the user.
 */

export { insertChart } from "./charts.js";
export { connect, settled, workbookId } from "./connection.js";
export { apply, previewEdits, previewFormula, previewFreeze, previewValues, undo } from "./edits.js";
export { insertImage } from "./pictures.js";
export { refresh } from "./recalculation.js";
export { onSelection, select, selection } from "./selection.js";
