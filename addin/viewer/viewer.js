/** The sheets, shown beside the pane in a browser, so that sources and edits can be seen without Excel. */

import { request } from "../backend.js";
import { attempt, button, form } from "../pane/controls.js";
import { fill, h, icon } from "../pane/dom.js";
import { downloadCopyButton, upload, uploadButton } from "../pane/transfer.js";
import { addressOf, boxOf } from "../address.js";
import { Grid } from "./grid.js";

/**
 * @typedef {import("../pane/types.js").Place} Place
 * @typedef {import("../pane/types.js").Workbook} Workbook
 */

/** @implements {Place} */
export class Viewer {
  inExcel = false;
  historyKey = "browser";

  /** @type {import("../pane/types.js").Pane | null} */
  #pane = null;
  /** @type {Workbook[]} */
  #books = [];
  #bookId = "";
  #sheet = "";
  /** @type {import("../address.js").Box | null} */
  #box = null;
  #latestLoad = 0;
  #selections = new EventTarget();

  #grid = new Grid((box) => this.#choose(box));
  #picker = h("select", { "aria-label": "Workbook" });
  #download = h("span");
  #address = h("input", { "aria-label": "Selected range", placeholder: "A1", spellcheck: "false" });
  #content = h("span", { class: "content grow" });
  #tabs = h("div", { class: "sheets grow", role: "group", "aria-label": "Sheets" });
  #pager = h("div", { class: "row" });

  constructor() {
    const back = button("Back to chat", () => this.element.classList.remove("in-front"), {
      class: "primary narrow-only",
    });
    const brand = h("strong", { class: "brand" }, icon("logo"), "GEDA");
    const goTo = () => this.#load(boxOf(this.#address.value));
    this.element = h(
      "section",
      { class: "viewer", "aria-label": "Sheet viewer" },
      h(
        "div",
        { class: "row toolbar" },
        back,
        brand,
        this.#picker,
        uploadButton((id) => this.#added(id)),
        this.#download,
      ),
      h("div", { class: "formula-bar" }, form(goTo, this.#address), this.#content),
      this.#grid.element,
      h("div", { class: "row spread footer" }, this.#tabs, this.#pager),
    );
    this.#picker.addEventListener("change", () => attempt(() => this.#open(this.#picker.value, "", null)));
    addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
    addEventListener("drop", (event) => {
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      const files = [...event.dataTransfer.files];
      attempt(() => upload(files, (id) => this.#added(id)));
    });
  }

  /** @param {import("../pane/types.js").Pane} pane */
  attach(pane) {
    this.#pane = pane;
    pane.onDataChanged(() => attempt(() => this.#load(this.#box)));
  }

  workbookId() {
    return this.#bookId || null;
  }

  async settled() {}

  async selection() {
    const book = this.#books.find(({ id }) => id === this.#bookId);
    if (!book || !this.#box) return null;
    return { workbook: book.name, workbook_id: book.id, sheet: this.#sheet, range: addressOf(this.#box) };
  }

  /** @param {(source: import("../pane/types.js").Source | null) => void} listener */
  onSelection(listener) {
    this.#selections.addEventListener("change", async () => listener(await this.selection()));
  }

  /** @param {import("../pane/types.js").Source} source */
  async select(source) {
    await this.#open(source.workbook_id, source.sheet, boxOf(source.range.split(",")[0]));
    if (this.#bookId !== source.workbook_id) throw new Error(`${source.workbook} is no longer open; add it again.`);
    this.element.classList.add("in-front"); // matters only where the window is too narrow for both
    this.#scrollToSelection();
  }

  /** @param {string} id */
  #added(id) {
    [this.#bookId, this.#sheet, this.#box] = [id, "", null];
    this.#pane?.dataChanged();
  }

  /** @param {string} bookId @param {string} sheet @param {import("../address.js").Box | null} box */
  #open(bookId, sheet, box) {
    [this.#bookId, this.#sheet] = [bookId, sheet];
    return this.#load(box);
  }

  /**
   * Show the page that holds a cell: by default, the selection's first.
   * @param {import("../address.js").Box | null} box
   */
  async #load(box, row = box?.top ?? 0, column = box?.left ?? 0) {
    const load = ++this.#latestLoad;
    this.#box = box;
    /** @type {Workbook[]} */
    const books = await request("GET", "/api/pane/workbooks");
    const book = books.find(({ id }) => id === this.#bookId) ?? books[0];
    const sheet = book?.sheets.find((name) => name === this.#sheet) ?? book?.sheets[0];
    const query = new URLSearchParams({ workbook_id: book?.id, sheet, row: String(row), column: String(column) });
    const page = sheet && (await request("GET", `/api/pane/cells?${query}`));
    if (load !== this.#latestLoad) return;

    const isSameSheet = book?.id === this.#bookId && sheet === this.#sheet;
    [this.#books, this.#bookId, this.#sheet] = [books, book?.id ?? "", sheet ?? ""];
    fill(
      this.#picker,
      books.map(({ id, name }) => h("option", { value: id, selected: id === book.id }, name)),
    );
    this.#picker.hidden = !books.length;
    fill(this.#download, book?.edited && downloadCopyButton(book.id));
    /** @param {string} name */
    const tab = (name) =>
      button(name, () => this.#open(book.id, name, null), { class: "quiet", "aria-pressed": String(name === sheet) });
    fill(this.#tabs, book?.sheets.map(tab));
    if (!page) return fill(this.#grid.element, h("p", { class: "muted empty" }, "Drop a workbook or a CSV file here."));
    this.#grid.draw(page);
    this.#drawPager(page);
    this.#choose(isSameSheet ? box : null);
    this.#scrollToSelection();
  }

  #scrollToSelection() {
    this.#grid.element.scrollTo(0, 0);
    this.#grid.element.querySelector(".chosen")?.scrollIntoView({ block: "center", inline: "nearest" });
  }

  /** @param {import("./grid.js").Page} page */
  #drawPager({ top, left, height, width, page: [rows, columns] }) {
    /** @param {string} label @param {number} row @param {number} column */
    const go = (label, row, column) => button(label, () => this.#load(this.#box, row, column), { class: "quiet" });
    fill(
      this.#pager,
      left > 0 && go("Earlier columns", top, left - columns),
      left + columns < width && go("More columns", top, left + columns),
      top > 0 && go("Earlier rows", top - rows, left),
      top + rows < height && go("More rows", top + rows, left),
      h("span", { class: "muted" }, `${height.toLocaleString("en")} rows`),
    );
  }

  /** @param {import("../address.js").Box | null} box */
  #choose(box) {
    this.#box = box;
    this.#grid.highlight(box);
    this.#address.value = box ? addressOf(box) : "";
    fill(this.#content, box && this.#grid.content(box.top, box.left));
    this.#selections.dispatchEvent(new Event("change"));
  }
}
