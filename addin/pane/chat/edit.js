/** An edit's preview, which changes nothing until the user applies it. */

import { request } from "../../backend.js";
import { button, reason, tell } from "../controls.js";
import { fill, h, plural } from "../dom.js";
import { sourceLabel } from "../format.js";
import { downloadCopyButton } from "../transfer.js";

/**
 * @typedef {import("../types.js").Pane} Pane
 * @typedef {import("../types.js").Preview} Preview
 */

/** @param {Pane} pane @param {Preview} preview */
export function editCard(pane, preview) {
  const consent = h("input", { type: "checkbox" });
  const outcome = h("p", { role: "status", tabindex: -1 });
  const decision = h(
    "div",
    { class: "stack" },
    preview.overwrites > 0 &&
      h("label", { class: "check caution" }, consent, `Overwrite ${plural(preview.overwrites, "filled cell")}`),
    h("div", { class: "row" }, button("Apply", apply, { class: "primary" }), button("Discard", discard)),
  );

  /** @param {string} text @param {string} kind */
  function report(text, kind) {
    fill(outcome, text);
    outcome.className = kind;
    outcome.scrollIntoView({ block: "nearest" });
  }

  /** @param {string} text @param {string} kind */
  function close(text, kind) {
    decision.remove();
    report(text, kind);
    outcome.focus();
  }

  function discard() {
    close("Discarded. Nothing was changed.", "muted");
  }

  async function apply() {
    if (preview.overwrites > 0 && !consent.checked) return report("Tick the box first, or discard the edit.", "wrong");
    try {
      await pane.place.settled();
      /** @type {string[]} */
      const notes = await request("POST", `/api/pane/previews/${preview.id}`, { overwrite: consent.checked });
      close(["Applied.", ...notes].join(" "), "right");
    } catch (error) {
      return report(reason(error), "wrong");
    }
    pane.dataChanged();
    /** @type {import("../types.js").Workbook[]} */
    const books = await request("GET", "/api/pane/workbooks");
    const copies = books.filter((book) => book.edited && preview.areas.some((area) => area.workbook_id === book.id));
    outcome.after(...copies.map((book) => downloadCopyButton(book.id)));
    const [first] = preview.areas;
    if (!pane.place.inExcel) await pane.place.select(first);
    else if (first.workbook_id !== pane.place.workbookId()) {
      // The ribbon's Undo reaches this workbook only.
      outcome.after(button(`Undo the last edit in ${first.workbook}`, () => undoLastEdit(pane, first.workbook_id)));
    }
  }

  return h(
    "div",
    { class: "card edit stack", role: "group", "aria-label": "Edit preview" },
    h("strong", {}, preview.summary),
    preview.areas.map(areaView),
    preview.notes.map((note) => h("p", { class: "muted" }, note)),
    decision,
    outcome,
  );
}

/** @param {Preview["areas"][number]} area */
function areaView(area) {
  const rows = area.rows.map((row) =>
    h(
      "tr",
      {},
      row.map((text) => h("td", {}, text)),
    ),
  );
  return h(
    "div",
    { class: "stack" },
    h("p", { class: "muted" }, sourceLabel(area)),
    h("div", { class: "table", tabindex: 0, role: "group", "aria-label": "First rows" }, h("table", {}, rows)),
    area.replaced.length > 0 && h("p", { class: "muted" }, `Replaces ${area.replaced.join("; ")}`),
  );
}

/** @param {Pane} pane @param {string} [workbookId] by default, the one in view */
export async function undoLastEdit(pane, workbookId) {
  await pane.place.settled();
  /** @type {string[]} */
  const notes = await request("POST", "/api/pane/undo", { workbook_id: workbookId ?? pane.place.workbookId() });
  tell(notes.join(" ") || "Undone.");
  pane.dataChanged();
}
