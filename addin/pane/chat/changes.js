/** A job's changes as a list: each with its cells before and after, and a tick to leave it out. */

import { button } from "../controls.js";
import { h, icon, plural } from "../dom.js";

/**
 * @typedef {{columns: string[], rows: number[], cells: string[][], marked: number[][], formula: string | null}} Grid
 * @typedef {object} Details
 * @property {string} description
 * @property {Grid | string} before cells, or words where no cell changes
 * @property {Grid | string} after
 * @property {number} overwrites filled cells that it replaces or removes
 * @property {string[]} warnings
 * @property {number[]} needs the earlier changes without which it cannot be made
 * @typedef {import("../types.js").Source & Details} Change
 */

const OPEN_CHANGES = 3; // a longer list starts folded, but for changes that replace or warn

export class Changes {
  /** @type {HTMLInputElement[]} */
  #ticks;

  /** @param {Change[]} changes @param {(change: Change) => unknown} show @param {() => void} onTick */
  constructor(changes, show, onTick) {
    this.all = changes;
    this.#ticks = changes.map((_, place) => {
      const tick = h("input", { type: "checkbox", checked: true });
      tick.addEventListener("change", () => {
        this.#follow(place);
        onTick();
      });
      return tick;
    });
    const isAlone = changes.length === 1;
    const hasSeveralBooks = changes.some(({ workbook_id: id }) => id !== changes[0].workbook_id);
    const items = changes.map((change, place) => {
      const { sheet, range, overwrites, warnings } = change;
      const where = `${hasSeveralBooks ? `${change.workbook} · ` : ""}${sheet}${range && `!${range}`}`;
      const isOpen = changes.length <= OPEN_CHANGES || overwrites > 0 || warnings.length > 0;
      return h(
        "li",
        { class: "stack" },
        !isAlone && h("label", { class: "check" }, this.#ticks[place], change.description),
        warnings.map((warning) => h("p", { class: "caution" }, warning)),
        h(
          "details",
          { open: isOpen },
          h("summary", {}, "Before and after", overwrites > 0 && ` · replaces ${plural(overwrites, "cell")}`),
          side("Before", change.before),
          side("After", change.after),
          button([icon("table"), h("span", {}, where)], () => show(change), { class: "link" }),
        ),
      );
    });
    this.element = h("ol", { class: "changes", "aria-label": "Changes" }, items);
  }

  /** The places of the changes that are left out. */
  get skipped() {
    return this.#ticks.flatMap((tick, place) => (tick.checked ? [] : [place]));
  }

  get ticked() {
    return this.all.filter((_, place) => this.#ticks[place].checked);
  }

  /** @param {boolean} isLocked @param {number[]} [skipped] */
  lock(isLocked, skipped = this.skipped) {
    this.#ticks.forEach((tick, place) =>
      Object.assign(tick, { disabled: isLocked, checked: !skipped.includes(place) }),
    );
  }

  /**
   * Ticking a change ticks those that it needs, and unticking it unticks those that need it.
   * @param {number} place
   */
  #follow(place) {
    const { checked } = this.#ticks[place];
    this.all.forEach(({ needs }, other) => {
      const isTied = checked ? this.all[place].needs.includes(other) : needs.includes(place);
      if (!isTied || this.#ticks[other].checked === checked) return;
      this.#ticks[other].checked = checked;
      this.#follow(other);
    });
  }
}

/** @param {string} title @param {Grid | string} shown @returns {HTMLElement} */
function side(title, shown) {
  const label = h("span", { class: "muted" }, title);
  if (typeof shown === "string") return h("div", { class: "side" }, label, h("p", {}, shown || "Nothing"));
  const isEmpty = shown.marked.length > 0 && shown.marked.every(([row, column]) => !shown.cells[row][column]);
  if (isEmpty && !shown.formula) return side(title, shown.marked.length > 1 ? "Empty cells" : "An empty cell");
  const marked = new Set(shown.marked.map(String));
  const rows = shown.cells.map((line, row) => {
    const cells = line.map((text, column) => {
      const kinds = [marked.has(`${row},${column}`) && "marked", /^[-(]?\D?[\d.,]+[%)]?$/.test(text) && "number"];
      return h("td", { class: kinds.filter(Boolean).join(" ") || null, title: text.length > 18 && text }, text);
    });
    const isAfterGap = row > 0 && shown.rows[row] !== shown.rows[row - 1] + 1;
    return h("tr", { class: isAfterGap && "after-gap" }, h("th", { scope: "row" }, shown.rows[row]), cells);
  });
  const head = h(
    "tr",
    {},
    h("td"),
    shown.columns.map((letters) => h("th", { scope: "col" }, letters)),
  );
  const table = h("table", {}, h("thead", {}, head), h("tbody", {}, rows));
  const frame = h(
    "div",
    { class: `cells ${title.toLowerCase()}`, tabindex: 0, role: "group", "aria-label": title },
    table,
  );
  // The cells that change may lie to the right of those that only give their context.
  const observer = new ResizeObserver(() => {
    const first = /** @type {HTMLElement | null} */ (frame.querySelector(".marked"));
    if (!frame.clientWidth) return;
    if (first) frame.scrollLeft = first.offsetLeft + first.offsetWidth - frame.clientWidth;
    observer.disconnect();
  });
  observer.observe(frame);
  return h("div", { class: "side" }, label, h("div", {}, frame, shown.formula && h("code", {}, shown.formula)));
}
