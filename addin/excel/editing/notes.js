/** Comments and links. Comments are the threaded kind, since add-ins reach notes only from ExcelApi 1.18. */

import { boxesOf, boxOf, covers, within } from "../../address.js";
import { cellsBack, restoreCells } from "./cells.js";
import { looksBack } from "./looks.js";
import { forEach, plain, rangeAt, readAll, usedBox } from "./ranges.js";

/**
 * @import { Box } from "../../address.js"
 * @import { Action, Handler } from "./job.js"
 */

/** @param {Excel.Worksheet} sheet @param {Box[]} boxes */
export async function readComments(sheet, boxes) {
  const comments = sheet.comments.load("items/content");
  await sheet.context.sync();
  const cells = comments.items.map((comment) => comment.getLocation().load("address"));
  const replies = comments.items.map((comment) => comment.replies.load("items/content"));
  await sheet.context.sync();
  return comments.items
    .map((native, place) => ({
      native,
      box: boxesOf(cells[place].address)[0],
      texts: [native, ...replies[place].items].map(({ content }) => content),
    }))
    .filter((comment) => boxes.some((box) => covers(box, comment.box)));
}

/** @param {Excel.Worksheet} sheet @param {Box[]} boxes @returns {Promise<Action[]>} */
export async function commentsBack(sheet, boxes) {
  return (await readComments(sheet, boxes)).map(({ box, texts }) => ({ step: "restore_comment", box, texts }));
}

/** @type {Handler} */
export async function restoreComment(sheet, { box, texts: [text, ...replies] }) {
  for (const { native } of await readComments(sheet, [box])) native.delete();
  if (text === undefined) return;
  const comment = sheet.comments.add(rangeAt(sheet, { ...box, bottom: box.top, right: box.left }), text);
  for (const reply of replies) comment.replies.add(reply);
}

/** @type {Handler} */
export async function setComment(sheet, step, keep) {
  const box = boxOf(step.range);
  await keep(async () => [{ step: "restore_comment", box, texts: [] }, ...(await commentsBack(sheet, [box]))]);
  await restoreComment(sheet, { step: "", box, texts: [step.text] }, keep);
}

/**
 * Setting a link changes a cell's text and look, so those come after this in a way back.
 * @param {Excel.Worksheet} sheet @param {Box[]} boxes
 * @returns {Promise<Action[]>}
 */
export async function linksBack(sheet, boxes) {
  const found = await readAll(sheet, within(boxes, await usedBox(sheet)), 10_000, (range, box) => {
    const cells = range.getCellProperties({ hyperlink: true });
    return () =>
      cells.value.flatMap((line, row) =>
        line.flatMap(({ hyperlink }, column) =>
          hyperlink?.address || hyperlink?.documentReference
            ? [[box.top + row, box.left + column, plain(hyperlink)]]
            : [],
        ),
      );
  });
  const links = found.flat();
  return links.length ? [{ step: "restore_links", links }] : [];
}

/** @type {Handler} */
export async function restoreLinks(sheet, { clear, links }) {
  if (clear) sheet.getRange(clear).clear("Hyperlinks");
  await forEach(sheet, links, ([row, column, link]) => (sheet.getCell(row, column).hyperlink = link));
}

/** @type {Handler} */
export async function setLink(sheet, { range, address }, keep) {
  const box = boxOf(range);
  const cells = await cellsBack(sheet, address ? [box] : within([box], await usedBox(sheet)));
  const cleared = { step: "restore_links", clear: range, links: [] };
  await keep(async () => [cleared, ...(await linksBack(sheet, [box])), ...(await looksBack(sheet, box)), ...cells]);
  if (!address) return restoreLinks(sheet, cleared, keep);
  sheet.getRange(range).hyperlink = address[0] === "#" ? { documentReference: address.slice(1) } : { address };
  for (const kept of cells) await restoreCells(sheet, kept, keep);
}
