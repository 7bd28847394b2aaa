/** One page of a sheet as it looks, in which a range can be selected. */

import { boxOf, covers, heightOf, LAST_ROW, letters, spanning, widthOf, within } from "../address.js";
import { fill, h } from "../pane/dom.js";
import { chartBox } from "./charts.js";

/**
 * @typedef {import("../address.js").Box} Box
 * @typedef {object} Cell
 * @property {[number, number]} at
 * @property {string} [text]
 * @property {string} [content] what Excel's formula bar would show
 * @property {"number" | "word"} [kind]
 * @property {Record<string, any>} [look]
 * @property {string[]} [marks]
 * @property {string} [comment]
 *
 * @typedef {object} Page
 * @property {{name: string, hidden: boolean}[]} sheets
 * @property {string} sheet
 * @property {Box} box
 * @property {Box} whole all of the sheet that shows anything
 * @property {number} height its rows with cells
 * @property {[number, number]} page the rows and columns of a full page
 * @property {Cell[]} cells
 * @property {(number | null)[]} widths in characters; 0 is hidden
 * @property {number[]} hidden_rows
 * @property {Box[]} merged
 * @property {[number, number]} frozen
 * @property {boolean} gridlines
 * @property {import("./charts.js").Chart[]} charts
 * @property {{name: string, range: string}[]} pictures
 */

const CHARACTER = 7.6; // pixels
const [LEAST_WIDTH, MOST_WIDTH, HEAD_WIDTH] = [72, 260, 48]; // of a column that has no width of its own
/** @type {Record<string, string>} */
const LINES = {
  thin: "1px solid",
  medium: "2px solid",
  thick: "3px solid",
  dashed: "1px dashed",
  dotted: "1px dotted",
  double: "3px double",
};

export class Grid {
  element = h("div", { class: "grid", tabindex: 0, role: "group", "aria-label": "Cells" });
  /** @type {Map<string, Cell>} by "row,column" */
  #cells = new Map();
  /** @type {Map<string, HTMLElement>} */
  #elements = new Map();
  /** @type {number[] | null} where the drag began */
  #anchor = null;
  #box = boxOf("A1");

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
    const { box, frozen } = page;
    this.#cells = new Map(page.cells.map((cell) => [String(cell.at), cell]));
    [this.#elements, this.#box] = [new Map(), box];
    const hidden = new Set(page.hidden_rows);
    const rows = Array.from({ length: heightOf(box) }, (_, row) => box.top + row).filter((row) => !hidden.has(row));
    const columns = Array.from({ length: widthOf(box) }, (_, at) => box.left + at).filter(
      (at) => page.widths[at - box.left] !== 0,
    );
    const widths = new Map(columns.map((column) => [column, this.#widthOf(page, column)]));

    const body = rows.map((row) => {
      const merges = page.merged.filter(({ top, bottom }) => top <= row && row <= bottom);
      const cells = columns.map((column, place) => {
        const merge = merges.find((area) => covers(area, spanning([row, column], [row, column])));
        if (!merge) return this.#cell(row, column, this.#room(row, columns.slice(place), widths));
        const down = rows.filter((each) => merge.top <= each && each <= merge.bottom);
        const across = columns.filter((each) => merge.left <= each && each <= merge.right);
        if (row !== down[0] || column !== across[0]) return null;
        return Object.assign(this.#cell(merge.top, merge.left, 0), { rowSpan: down.length, colSpan: across.length });
      });
      const number = h("th", { scope: "row", class: hidden.has(row - 1) && "after-hidden" }, row + 1);
      return h("tr", { class: row + 1 === frozen[0] && "last-frozen" }, number, cells);
    });
    for (const row of frozen[1] ? rows : [])
      this.#elements.get(`${row},${frozen[1] - 1}`)?.classList.add("last-frozen");

    const head = columns.map((column) => {
      const cell = h(
        "th",
        { "data-at": `-1,${column}`, class: page.widths[column - box.left - 1] === 0 && "after-hidden" },
        letters(column),
      );
      cell.style.width = `${widths.get(column)}px`;
      return cell;
    });
    const table = h(
      "table",
      { class: !page.gridlines && "bare" },
      h("thead", {}, h("tr", {}, h("td"), head)),
      h("tbody", {}, body),
    );
    table.style.width = `${[...widths.values()].reduce((sum, width) => sum + width, HEAD_WIDTH)}px`;
    const sheet = h("div", { class: "sheet" }, table);
    fill(this.element, sheet);

    /** @param {string} range @param {(height: number) => HTMLElement} make */
    const lay = (range, make) => {
      const [area] = within([boxOf(range)], box);
      const inRows = body.filter((_, place) => area.top <= rows[place] && rows[place] <= area.bottom);
      const inColumns = head.filter((_, place) => area.left <= columns[place] && columns[place] <= area.right);
      if (!inRows.length || !inColumns.length) return;
      const height = Math.max(160, inRows.length * 22); // the viewer may be out of sight, and have no sizes yet
      const before = (/** @type {number} */ end) =>
        columns.reduce((sum, column) => sum + (column < end ? (widths.get(column) ?? 0) : 0), HEAD_WIDTH);
      const drawing = sheet.appendChild(make(height));
      const top = inRows[0].offsetTop || (body.indexOf(inRows[0]) + 1) * 22;
      const size = {
        top,
        left: before(area.left),
        width: Math.max(240, before(area.right + 1) - before(area.left)),
        height,
      };
      for (const [name, pixels] of Object.entries(size)) drawing.style.setProperty(name, `${pixels}px`);
    };
    for (const chart of page.charts) lay(chart.range, (height) => chartBox(chart, height));
    for (const { name, range } of page.pictures)
      lay(range, () => h("div", { class: "drawing picture muted" }, `Picture: ${name}`));
  }

  /** @param {Page} page @param {number} column */
  #widthOf(page, column) {
    const own = page.widths[column - page.box.left];
    if (own) return Math.round(own * CHARACTER + 6);
    // A title runs on over the empty cells beside it, and needs no room of its own.
    const needs = page.cells.filter(
      ({ at: [row, at], kind }) =>
        at === column &&
        (kind || this.#cells.get(`${row},${at + 1}`)?.text || this.#cells.get(`${row},${at - 1}`)?.text),
    );
    const longest = needs.reduce(
      (most, { text = "", marks }) => Math.max(most, text.length + (marks?.includes("filter") ? 2 : 0)),
      0,
    );
    return Math.round(Math.min(MOST_WIDTH, Math.max(LEAST_WIDTH, longest * CHARACTER + 14)));
  }

  /**
   * The pixels over which a cell's text may run: its own, and those of the empty cells after it.
   * @param {number} row @param {number[]} columns from its own on @param {Map<number, number>} widths
   */
  #room(row, columns, widths) {
    const { text, kind, look } = this.#cells.get(`${row},${columns[0]}`) ?? {};
    if (!text || kind || look?.wrap || ["center", "right"].includes(look?.horizontal)) return 0;
    const end = columns.findIndex((column, place) => place && this.#cells.get(`${row},${column}`)?.text);
    return end === 1
      ? 0
      : columns.slice(0, end < 0 ? undefined : end).reduce((sum, column) => sum + (widths.get(column) ?? 0), -8);
  }

  /** @param {number} row @param {number} column @param {number} room */
  #cell(row, column, room) {
    const at = `${row},${column}`;
    const { text, kind, look = {}, marks = [], comment } = this.#cells.get(at) ?? {};
    const kinds = [kind, ...marks, comment && "commented", "icon" in look && `light-${look.icon}`, room && "spills"];
    const label = h("span", {}, text);
    const cell = h(
      "td",
      { "data-at": at, class: kinds.filter(Boolean).join(" ") || null, title: comment },
      text && label,
    );
    if (room) label.style.maxWidth = `${room}px`;
    dress(cell.style, look);
    this.#elements.set(at, cell);
    return cell;
  }

  /** @param {Box[]} boxes */
  highlight(boxes) {
    const near = within(boxes, this.#box); // a source may have thousands of runs
    for (const [at, element] of this.#elements) {
      const cell = at.split(",").map(Number);
      const own = spanning(cell, cell);
      element.classList.toggle(
        "chosen",
        near.some((box) => covers(box, own)),
      );
    }
  }

  /** @param {number} row @param {number} column */
  content(row, column) {
    return this.#cells.get(`${row},${column}`)?.content ?? "";
  }
}

/**
 * Through the style object, which takes a workbook's font and colours as values and nothing else.
 * @param {CSSStyleDeclaration} style @param {Record<string, any>} look
 */
function dress(style, look) {
  const {
    bold,
    italic,
    underline,
    strike,
    font,
    size,
    color,
    fill: ground,
    horizontal,
    vertical,
    wrap,
    indent,
    bar,
  } = look;
  if (bold) style.fontWeight = "700";
  if (italic) style.fontStyle = "italic";
  if (underline || strike) style.textDecoration = `${underline ? "underline" : ""} ${strike ? "line-through" : ""}`;
  if (font) style.fontFamily = `${JSON.stringify(font)}, "Segoe UI", Arial, sans-serif`;
  if (size) style.fontSize = `${(size * 13) / 11}px`;
  // On a fill the text is as in Excel. Without one it must also show in the dark theme.
  if (ground) Object.assign(style, { backgroundColor: ground, color: color ?? "#000" });
  else if (color) style.color = `light-dark(${color}, color-mix(in srgb, ${color} 40%, white))`;
  if (horizontal && horizontal !== "general") style.textAlign = horizontal;
  if (vertical) style.verticalAlign = vertical === "center" ? "middle" : vertical;
  if (wrap) style.whiteSpace = "pre-wrap";
  if (indent) style.paddingLeft = `${4 + 10 * indent}px`;
  if (bar)
    style.backgroundImage = `linear-gradient(90deg, color-mix(in srgb, ${bar[1]} 60%, transparent) ${bar[0] * 100}%, transparent 0)`;
  for (const { edge, line = "thin", color: ink = "#000000" } of look.borders ?? []) {
    if (line in LINES) style.setProperty(`border-${edge}`, `${LINES[line]} ${ink === "#000000" ? "var(--ink)" : ink}`);
  }
}
