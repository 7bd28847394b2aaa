/** Every change to cells goes through the backend: preview, consent, apply, undo. */

import { request } from "../backend.js";
import { settled, workbookId } from "./connection.js";
import { selection } from "./selection.js";

/**
 * @typedef {object} Area
 * @property {string} workbook
 * @property {string} workbook_id
 * @property {string} sheet
 * @property {string} range
 * @property {boolean} new_sheet
 * @property {string[][]} rows the first few, as they will be entered
 * @property {string[]} replaced the first few cells that hold something now, like "B2: 12"
 *
 * @typedef {object} Preview
 * @property {string} id
 * @property {string} summary
 * @property {number} overwrites cells that hold something now; unless 0, `apply` needs consent
 * @property {Area[]} areas
 * @property {string[]} notes
 */

/** @param {string} path @param {() => object | Promise<object>} body made once the workbook's id is known */
async function send(path, body) {
  await settled();
  return request("POST", `/api/workbook/${path}`, await body());
}

/**
 * Preview an answer's edits as soon as it arrives: `apply` refuses if their cells change after this.
 * @param {object[]} edits
 * @returns {Promise<Preview>}
 */
export function previewEdits(edits) {
  return send("preview/edits", () => ({ edits }));
}

/**
 * The answer's table, or else its value, at the selection.
 * @param {{text: string, value?: unknown, table?: unknown, number_format?: string | null}} answer
 * @returns {Promise<Preview>}
 */
export function previewValues({ text, value, table, number_format }) {
  const answer = { status: "answered", text, value, table, number_format };
  return send("preview/values", async () => ({ at: await selection(), answer }));
}

/**
 * @param {string} formula
 * @param {string | null} [numberFormat]
 * @returns {Promise<Preview>}
 */
export function previewFormula(formula, numberFormat) {
  return send("preview/formula", async () => ({ at: await selection(), formula, number_format: numberFormat }));
}

/**
 * Every GEDA formula in this workbook, turned into its values.
 * @returns {Promise<Preview>}
 */
export function previewFreeze() {
  return send("preview/freeze", () => ({ workbook_id: workbookId() }));
}

/**
 * @param {Preview} preview
 * @param {{overwrite?: boolean}} [consent]
 * @returns {Promise<string[]>} what was done
 */
export function apply(preview, { overwrite = false } = {}) {
  return send("apply", () => ({ preview: preview.id, overwrite }));
}

/**
 * Take back GEDA's last edit in a workbook.
 * @param {string} [workbook] its id; this one unless given
 * @returns {Promise<string[]>} what was done
 */
export function undo(workbook) {
  return send("undo", () => ({ workbook_id: workbook ?? workbookId() }));
}
