/** Which workbook this is: the same for two instances in it, and different for two workbooks of one name. */

import { runWhenFree } from "./run.js";

const SETTING = "geda.unsavedId";

/** @typedef {{id: string, name: string, url: string}} Identity */

/** @returns {Promise<Identity>} */
export async function identify() {
  const url = await savedAt();
  return runWhenFree(async (context) => {
    context.workbook.load("name");
    await context.sync();
    // An id kept inside a saved workbook would go along with every copy of the file.
    const id = url ? await digest(url) : await unsavedId(context);
    return { id, name: context.workbook.name, url };
  });
}

/**
 * `Office.context.document.url` would not follow Save As.
 * @returns {Promise<string>} empty if the workbook was never saved
 */
function savedAt() {
  return new Promise((resolve) => {
    Office.context.document.getFilePropertiesAsync(({ value }) => {
      resolve(/[\\/]/.test(value?.url ?? "") ? value.url : "");
    });
  });
}

/** @param {Excel.RequestContext} context */
async function unsavedId(context) {
  const setting = context.workbook.settings.getItemOrNullObject(SETTING).load("value");
  await context.sync();
  if (!setting.isNullObject) return String(setting.value);
  const id = crypto.randomUUID();
  context.workbook.settings.add(SETTING, id);
  await context.sync();
  return id;
}

/** @param {string} text */
async function digest(text) {
  const hash = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return Array.from(new Uint8Array(hash, 0, 12), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
