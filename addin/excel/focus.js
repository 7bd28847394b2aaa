/** What Excel on the desktop does only in the workbook that has the focus: selecting, and some work on sheets. */

import { pause } from "./run.js";

const RETRY_MILLISECONDS = 300;
const SELECT_MILLISECONDS = 60_000;
let lastWish = 0;

/** @param {unknown} error */
export function mayLackFocus(error) {
  return error instanceof OfficeExtension.Error && ["GeneralException", "InvalidSelection"].includes(error.code);
}

/**
 * Try again until the user is back in this workbook.
 * @param {() => Promise<unknown>} work
 * @param {number} milliseconds
 */
export async function whenFocused(work, milliseconds) {
  for (const end = Date.now() + milliseconds; ; await pause(RETRY_MILLISECONDS)) {
    try {
      return await work();
    } catch (error) {
      if (!mayLackFocus(error) || Date.now() > end) throw error;
    }
  }
}

/**
 * @param {{sheet: string, areas: string[]}} place
 * @returns {Promise<"all" | "first" | "later">} older versions of Excel let an add-in select one range only
 */
export async function selectCells({ sheet, areas }) {
  const wish = ++lastWish;
  const together = areas.length > 1 && Office.context.requirements.isSetSupported("ExcelApi", "1.18");
  const select = () =>
    Excel.run(async (context) => {
      if (wish !== lastWish) return;
      const worksheet = context.workbook.worksheets.getItem(sheet);
      worksheet.activate();
      if (together) worksheet.getRanges(areas.join(",")).select();
      else worksheet.getRange(areas[0]).select();
    });
  try {
    await select();
    return together || areas.length === 1 ? "all" : "first";
  } catch (error) {
    if (!mayLackFocus(error)) throw error;
    whenFocused(select, SELECT_MILLISECONDS).catch(() => {});
    return "later";
  }
}
