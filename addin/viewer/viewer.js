/** The sheets, shown beside the pane in a browser, so that sources and edits can be seen without Excel. */

import { request } from "../backend.js";
import { attempt, button, form } from "../pane/controls.js";
import { fill, h, icon } from "../pane/dom.js";
import { downloadCopyButton, upload, uploadButton } from "../pane/transfer.js";
import { addressOf, boxesOf } from "../address.js";
import { Grid } from "./grid.js";

/**
 * @typedef {import("../address.js").Box} Box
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
  /** @type {Box[]} the selection */
  #boxes = [];
  /** @type {{job: string, skip: number[]} | null} the job whose result is shown in place of the workbook */
  #draft = null;
  #latestLoad = 0;
  #selections = new EventTarget();

  #grid = new Grid((box) => this.#choose([box]));
  #picker = h("select", { "aria-label": "Workbook" });
  #download = h("span");
  #address = h("input", { "aria-label": "Selected range", placeholder: "A1", spellcheck: "false" });
  #content = h("span", { class: "content grow" });
  #tabs = h("div", { class: "sheets grow", role: "group", "aria-label": "Sheets" });
  #banner = h(
    "div",
    { class: "row spread caution draft", hidden: true },
    "This is how it would look. Nothing has been changed yet.",
    button("Show it as it is now", () => this.endDraft(this.#draft?.job)),
  );
  #pager = h("div", { class: "row" });

  constructor() {
    const back = button("Back to chat", () => this.element.classList.remove("in-front"), {
      class: "primary narrow-only",
    });
    const brand = h("strong", { class: "brand" }, icon("logo"), "GEDA");
    const goTo = () => this.#load(boxesOf(this.#address.value));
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
      this.#banner,
      this.#grid.element,
      h("div", { class: "row spread footer" }, this.#tabs, this.#pager),
    );
    this.#picker.addEventListener("change", () => attempt(() => this.#open(this.#picker.value, "", [])));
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
    pane.onDataChanged(() => attempt(() => this.#load(this.#boxes)));
  }

  workbookId() {
    return this.#bookId || null;
  }

  async settled() {}

  async selection() {
    const book = this.#books.find(({ id }) => id === this.#bookId);
    if (!book || this.#boxes.length !== 1 || this.#draft) return null;
    return { workbook: book.name, workbook_id: book.id, sheet: this.#sheet, range: addressOf(this.#boxes[0]) };
  }

  /** @param {(source: import("../pane/types.js").Source | null) => void} listener */
  onSelection(listener) {
    this.#selections.addEventListener("change", async () => listener(await this.selection()));
  }

  /** @param {import("../pane/types.js").Source} source */
  select(source) {
    this.#draft = null;
    return this.#show(source);
  }

  /**
   * Show a place as a job would leave it.
   * @param {import("../pane/types.js").Source} source @param {string} job @param {number[]} skip
   */
  showDraft(source, job, skip) {
    this.#draft = { job, skip };
    return this.#show(source);
  }

  /** @param {string} job @param {number[]} skip the changes that are now left out */
  redraft(job, skip) {
    if (this.#draft?.job !== job) return;
    this.#draft = { job, skip };
    attempt(() => this.#load(this.#boxes));
  }

  /** @param {string} [job] */
  endDraft(job) {
    if (!job || this.#draft?.job !== job) return;
    this.#draft = null;
    attempt(() => this.#load(this.#boxes));
  }

  /** @param {import("../pane/types.js").Source} source */
  async #show(source) {
    await this.#open(source.workbook_id, source.sheet, boxesOf(source.range));
    if (this.#bookId !== source.workbook_id) throw new Error(`${source.workbook} is no longer open; add it again.`);
    this.element.classList.add("in-front"); // matters only where the window is too narrow for both
    this.#scrollToSelection();
  }

  /** @param {string} id */
  #added(id) {
    [this.#bookId, this.#sheet, this.#boxes] = [id, "", []];
    this.#pane?.dataChanged();
  }

  /** @param {string} bookId @param {string} sheet @param {Box[]} boxes */
  #open(bookId, sheet, boxes) {
    [this.#bookId, this.#sheet] = [bookId, sheet];
    return this.#load(boxes);
  }

  /**
   * Show the page that holds a cell: by default, the selection's first.
   * @param {Box[]} boxes
   */
  async #load(boxes, row = boxes[0]?.top ?? 0, column = boxes[0]?.left ?? 0) {
    const load = ++this.#latestLoad;
    this.#boxes = boxes;
    /** @type {Workbook[]} */
    const books = await request("GET", "/api/pane/workbooks");
    const book = books.find(({ id }) => id === this.#bookId) ?? books[0];
    const wanted = { workbook_id: book?.id, sheet: this.#sheet, row, column };
    const fetchPage = (/** @type {object | null} */ draft) =>
      request("POST", "/api/workbook/page", { ...wanted, ...draft });
    // A job that is stale or has nothing ticked has no draft, and its card says why.
    const drafted = book && this.#draft && (await fetchPage(this.#draft).catch(() => null));
    /** @type {import("./grid.js").Page | null} */
    const page = drafted ?? (book?.sheets.length ? await fetchPage(null) : null);
    if (load !== this.#latestLoad) return;

    const isSameSheet = book?.id === this.#bookId && page?.sheet === this.#sheet;
    [this.#books, this.#bookId, this.#sheet] = [books, book?.id ?? "", page?.sheet ?? ""];
    fill(
      this.#picker,
      books.map(({ id, name }) => h("option", { value: id, selected: id === book.id }, name)),
    );
    this.#picker.hidden = !books.length;
    this.#banner.hidden = !drafted;
    fill(this.#download, book?.edited && downloadCopyButton(book.id));
    /** @param {{name: string, hidden: boolean}} sheet */
    const tab = ({ name, hidden }) => {
      const label = [name, hidden && h("span", { class: "muted" }, "hidden")];
      return button(label, () => this.#open(book.id, name, []), {
        class: "quiet",
        "aria-pressed": String(name === page?.sheet),
      });
    };
    fill(this.#tabs, page?.sheets.map(tab));
    if (!page) {
      fill(this.#pager);
      return fill(this.#grid.element, h("p", { class: "muted empty" }, "Drop a workbook or a CSV file here."));
    }
    this.#grid.draw(page);
    this.#drawPager(page);
    this.#choose(isSameSheet ? boxes : []);
    this.#scrollToSelection();
  }

  #scrollToSelection() {
    const grid = this.#grid.element;
    grid.scrollTo(0, 0);
    const chosen = [...grid.querySelectorAll(".chosen")];
    chosen.at(-1)?.scrollIntoView({ block: "nearest", inline: "nearest" });
    chosen[0]?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** @param {import("./grid.js").Page} page */
  #drawPager({ box: { top, left }, whole, height, page: [rows, columns] }) {
    /** @param {string} label @param {number} row @param {number} column */
    const go = (label, row, column) => button(label, () => this.#load(this.#boxes, row, column), { class: "quiet" });
    fill(
      this.#pager,
      left > 0 && go("Earlier columns", top, left - columns),
      left + columns <= whole.right && go("More columns", top, left + columns),
      top > 0 && go("Earlier rows", top - rows, left),
      top + rows <= whole.bottom && go("More rows", top + rows, left),
      h("span", { class: "muted" }, `${height.toLocaleString("en")} rows`),
    );
  }

  /** @param {Box[]} boxes */
  #choose(boxes) {
    this.#boxes = boxes;
    this.#grid.highlight(boxes);
    this.#address.value = boxes.map(addressOf).join();
    fill(this.#content, boxes[0] && this.#grid.content(boxes[0].top, boxes[0].left));
    this.#selections.dispatchEvent(new Event("change"));
  }
}
