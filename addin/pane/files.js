/** The files that GEDA keeps: opening, closing and deleting one, and starting a blank one. */

import { request } from "../backend.js";
import { button, tell } from "./controls.js";
import { fill, h, icon } from "./dom.js";
import { download } from "./transfer.js";

/**
 * @typedef {import("./types.js").Pane} Pane
 * @typedef {{id: string, name: string, origin: "added" | "served" | "sample", open: boolean, edited: boolean}} KeptFile
 */

/** @param {Pane} pane */
export function blankWorkbookButton(pane) {
  return button([icon("plus"), "Blank workbook"], async () => {
    const { message } = await request("POST", "/api/pane/files/blank");
    tell(message);
    pane.dataChanged();
  });
}

/** @param {Pane} pane @param {KeptFile[]} files */
export function closedFiles(pane, files) {
  const entries = files.map((file) => {
    const tag = file.edited ? "Edited" : file.origin === "sample" && "Sample";
    const title = h("div", { class: "row" }, h("strong", {}, file.name), tag && h("span", { class: "tag" }, tag));
    return h("div", { class: "entry" }, title, fileActions(pane, file));
  });
  const lead = h("p", { class: "muted" }, "Questions do not read these.");
  const heading = h("h3", {}, "Closed files");
  return files.length > 0 && h("section", { class: "card stack", "aria-label": "Closed files" }, heading, lead, entries);
}

/** @param {Pane} pane @param {KeptFile} file */
export function fileActions(pane, file) {
  const row = h("div", { class: "row" });
  const path = `/api/pane/files/${encodeURIComponent(file.id)}`;
  const isOurs = file.origin === "added";

  async function toggle() {
    await request("PUT", path, { open: !file.open });
    tell(`${file.open ? "Closed" : "Opened"} ${file.name}.`);
    pane.dataChanged();
  }

  async function remove() {
    await request("DELETE", path);
    tell(isOurs ? `Deleted GEDA's copy of ${file.name}.` : `Deleted the edits to ${file.name}.`);
    pane.dataChanged();
  }

  function askFirst() {
    const what = isOurs ? `GEDA's copy of ${file.name}${file.edited ? " and your edits" : ""}` : "your edits";
    const keep = button("Keep", showActions);
    const question = h("p", { class: "caution" }, `Delete ${what}? This cannot be undone.`);
    fill(row, question, button("Delete for good", remove), keep);
    keep.focus();
  }

  /** @param {string} label @param {() => unknown} work */
  const action = (label, work) => button(label, work, { "aria-label": `${label}: ${file.name}` });

  function showActions() {
    const save = () => download("GET", `/api/pane/copy?${new URLSearchParams({ workbook_id: file.id })}`);
    const hadFocus = row.contains(document.activeElement);
    fill(
      row,
      action(file.open ? "Close" : "Open", toggle),
      (isOurs || file.edited) && action(file.edited ? "Download edited copy" : "Download", save),
      (isOurs || file.edited) && action(isOurs ? "Delete" : "Delete edits", askFirst),
    );
    if (hadFocus) row.querySelector("button")?.focus();
  }

  showActions();
  return row;
}
