/** What can be done with an answer: copy it, put it in the workbook, save its question. */

import { request } from "../../backend.js";
import { button, tell } from "../controls.js";
import { fill, h, icon } from "../dom.js";
import { copyRows, copyText, download, saveAs } from "../transfer.js";
import { chartImage } from "./chart.js";
import { editCard } from "./edit.js";

/**
 * @param {import("../types.js").Pane} pane
 * @param {string} prompt
 * @param {import("../types.js").Shown} shown
 */
export function actionBar(pane, prompt, { id, answer, figure, row_count: rowCount, can_save: canSave }) {
  const { place } = pane;
  const path = `/api/pane/answers/${id}`;
  const whole = () => request("GET", path);
  const slot = h("div");

  async function copy() {
    if (!answer.table) return answer.value === null ? copyText(answer.text) : copyRows([[answer.value]]);
    const table = rowCount > answer.table.rows.length ? (await whole()).table : answer.table;
    copyRows([table.columns, ...table.rows]);
  }

  async function save() {
    await request("POST", "/api/pane/saved", { answer_id: id, prompt });
    tell("Saved. Run it again from the Saved tab.");
  }

  /** @param {() => Promise<import("./edit.js").Preview>} prepare */
  const previewing = (prepare) => async () => {
    await place.settled();
    fill(slot, editCard(pane, await prepare()));
    slot.scrollIntoView({ block: "nearest" });
    /** @type {HTMLElement} */ (slot.querySelector(".caution:not([hidden]) input, .primary")).focus();
  };

  /** @param {"values" | "formula" | "chart" | "image"} how at the selection */
  const inserting = (how) =>
    previewing(async () => {
      const at = await place.selection();
      if (!at) throw new Error("Select the cell where it should go, and try again.");
      const png = how === "image" && figure ? (await chartImage(figure)).split(",")[1] : "";
      return request("POST", "/api/workbook/insert", { answer_id: id, how, at, png });
    });
  const asChart = previewing(() => {
    const at = { workbook: "", workbook_id: place.workbookId(), sheet: "", range: "A1" }; // it gets a sheet of its own
    return request("POST", "/api/workbook/insert", { answer_id: id, how: "chart", at });
  });

  /** Each way in, or something falsy where this answer does not allow it. */
  const ways = {
    "As values": inserting("values"),
    "As a live formula": answer.formula && inserting("formula"),
    "As a new sheet": previewing(() => request("POST", `${path}/sheet`, { workbook_id: place.workbookId() })),
    "As an Excel chart": figure && asChart,
    "As a chart image": place.inExcel && figure && inserting("image"),
    "Download as a workbook": !place.inExcel && (() => download("GET", `${path}/workbook`)),
    "Download the chart image":
      !place.inExcel && figure && (async () => saveAs(await chartImage(figure), "GEDA chart.png")),
  };

  const items = Object.entries(ways).map(([label, work]) => {
    return work && button(label, () => Promise.resolve(work()).finally(() => setOpen(false)), { class: "quiet" });
  });
  const menu = h("div", { class: "menu", hidden: true }, items);
  const insert = button([icon("insert"), "Insert"], () => setOpen(Boolean(menu.hidden)), {
    class: "quiet",
    "aria-expanded": "false",
  });

  /** @param {boolean} open */
  function setOpen(open) {
    if (!open && menu.contains(document.activeElement)) insert.focus();
    menu.hidden = !open;
    insert.setAttribute("aria-expanded", String(open));
    if (!open) return;
    menu.querySelector("button")?.focus();
    menu.scrollIntoView({ block: "nearest" });
  }
  menu.addEventListener("keydown", (event) => event.key === "Escape" && setOpen(false));

  const bar = h(
    "div",
    { class: "row actions" },
    button([icon("copy"), "Copy"], copy, { class: "quiet" }),
    insert,
    canSave && button([icon("saved"), "Save"], save, { class: "quiet" }),
  );
  return h("div", { class: "stack" }, bar, menu, slot);
}
