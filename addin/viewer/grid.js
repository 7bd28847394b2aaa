/** One page of a sheet's cells, in which a range can be selected. */

import { fill, h } from "../pane/dom.js";
import { formatValue } from "../pane/format.js";
import { LAST_ROW, letters, spanning } from "../address.js";

/**
 * @typedef {import("../address.js").Box} Box
 * @typedef {object} Page
 * @property {number} top
 * @property {number} left
 * @property {number} height of the whole sheet
 * @property {number} width
 * @property {[number, number]} page the rows and columns of a full page
 * @property {import("../pane/types.js").Value[][]} values
 * @property {(string | null)[][]} formulas
 * @property {(string | null)[][]} formats
 */

const [LEAST_ROWS, LEAST_COLUMNS] = [45, 12]; // so that a small table still looks like a sheet

export class Grid {
  element = h("div", { class: "grid", tabindex: 0, role: "group", "aria-label": "Cells" });
  /** @type {Page | null} */
  page = null;
  /** @type {HTMLElement[][]} */
  #cells = [];
  /** @type {number[] | null} where the drag began */
  #anchor = null;

  /** @param {(box: Box) => void} onSelect */
  constructor(onSelect) {
    /** @param {PointerEvent} event */
    const select = (event) => {
      const at = /** @type {HTMLElement} */ (event.target).closest("[data-at]")?.getAttribute("data-at");
      if (!at || event.buttons !== 1) return;
      const [row, column] = at.split(",").map(Number);
      const isHeader = row < 0;
      if (!this.#anchor || (event.type === "pointerdown" && !event.shiftKey)) this.#anchor = [row, column];
      const box = spanning(this.#anchor, [row, column]);
      onSelect(isHeader || box.top < 0 ? { ...box, top: 0, bottom: LAST_ROW } : box);
    };
    this.element.addEventListener("pointerdown", select);
    this.element.addEventListener("pointerover", select);
  }

  /** @param {Page} page */
  draw(page) {
    this.page = page;
    const { top, left, values, formats } = page;
    const columns = [...Array(Math.max(LEAST_COLUMNS, values[0]?.length ?? 0)).keys()];
    this.#cells = [...Array(Math.max(LEAST_ROWS, values.length)).keys()].map((row) =>
      columns.map((column) => {
        const value = values[row]?.[column] ?? null;
        const isAlone = value !== null && values[row].filter((each) => each !== null && each !== "").length === 1;
        const kind = typeof value === "number" ? "number" : isAlone && "spills";
        const text = h("span", {}, formatValue(value, formats[row]?.[column]));
        return h("td", { "data-at": `${top + row},${left + column}`, class: kind }, text);
      }),
    );
    const head = columns.map((column) => h("th", { "data-at": `-1,${left + column}` }, letters(left + column)));
    const rows = this.#cells.map((cells, row) => h("tr", {}, h("th", { scope: "row" }, top + row + 1), cells));
    fill(this.element, h("table", {}, h("thead", {}, h("tr", {}, h("td"), head)), h("tbody", {}, rows)));
  }

  /** @param {Box | null} box */
  highlight(box) {
    if (!this.page) return;
    const { top, left } = this.page;
    this.#cells.forEach((cells, row) => {
      const inRows = box !== null && box.top <= top + row && top + row <= box.bottom;
      cells.forEach((cell, column) => {
        cell.classList.toggle("chosen", inRows && box.left <= left + column && left + column <= box.right);
      });
    });
  }

  /**
   * What Excel's formula bar would show.
   * @param {number} row @param {number} column
   */
  content(row, column) {
    if (!this.page) return "";
    const [r, c] = [row - this.page.top, column - this.page.left];
    return this.page.formulas[r]?.[c] ?? String(this.page.values[r]?.[c] ?? "");
  }
}
