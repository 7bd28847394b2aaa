/** Charts as pictures. */

import { request } from "../backend.js";
import { settled, workbookId } from "./connection.js";
import { run } from "./run.js";

const WIDTH_POINTS = 480;
const GAP_POINTS = 20;

/**
 * Put a PNG or JPEG on the active sheet, beside its data. Undo takes it out.
 * @param {string} image in base64, or as a data URL
 * @param {string} [description] for screen readers
 */
export async function insertImage(image, description = "") {
  await settled();
  const name = `GEDA picture ${crypto.randomUUID().slice(0, 8)}`;
  const sheet = await run(async (context) => {
    const sheet = context.workbook.worksheets.getActiveWorksheet().load("name");
    const data = sheet.getUsedRange(true).getRow(0).load("left,width");
    const row = context.workbook.getActiveCell().load("top");
    await context.sync();
    const shape = sheet.shapes.addImage(image.slice(image.indexOf(",") + 1));
    shape.name = name;
    shape.altTextDescription = description;
    shape.lockAspectRatio = true;
    shape.width = WIDTH_POINTS;
    shape.left = data.left + data.width + GAP_POINTS;
    shape.top = row.top;
    await context.sync();
    return sheet.name;
  });
  await request("POST", "/api/workbook/picture", { workbook_id: workbookId(), sheet, name });
}
