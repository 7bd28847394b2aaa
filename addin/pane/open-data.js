/** The Open data panel: search public statistics, look at a table, then import or question it. */

import { stream } from "../backend.js";
import { editCard } from "./chat/edit.js";
import { Working } from "./chat/working.js";
import { button, form, reason, submitButton } from "./controls.js";
import { field, fill, h, plural } from "./dom.js";

/**
 * @typedef {{table: string, title: string, summary: string, rows: number | null, periods: string}} Hit
 * @typedef {{name: string, kind: string, unit: string, count: number | null, values: string[]}} Column
 * @typedef {Hit & {source: string, licence: string, modified: string, columns: Column[],
 *   questions: string[], notes: string[]}} Description
 */

/**
 * @param {import("./types.js").Pane} pane
 * @returns {import("./types.js").Panel}
 */
export function openDataPanel(pane) {
  const words = h("input", { type: "search", required: true, placeholder: "house prices by region" });
  const hint = h("p", { class: "muted" }, "Searches Statistics Netherlands (CBS) by meaning, in English or Dutch.");
  const status = h("div", { class: "stack" });
  const results = h("div", { class: "stack" });
  const details = h("div", { class: "stack" });
  let running = new AbortController();

  /**
   * One piece of work at a time, with its steps and a way to stop it.
   * @param {string} action @param {object} body @param {(result: any) => void} done
   */
  async function work(action, body, done) {
    running.abort();
    const own = (running = new AbortController());
    const working = new Working();
    fill(status, working.element, h("div", { class: "row" }, button("Stop", () => own.abort())));
    status.scrollIntoView({ block: "nearest" });
    try {
      for await (const event of stream(`/api/pane/open-data/${action}`, body, own.signal)) {
        if (event.error) throw new Error(event.error);
        if (event.step) working.show(event);
        else done(event.result);
      }
      fill(status);
    } catch (error) {
      if (own === running) fill(status, !own.signal.aborted && h("p", { class: "wrong", role: "alert" }, reason(error)));
    }
  }

  /** @param {{tables: Hit[], notes: string[]}} found */
  function showHits({ tables, notes }) {
    const cards = tables.map((hit) => {
      const open = button(hit.title, () => work("describe", { text: hit.table }, showTable), { class: "link" });
      return h("li", { class: "card entry" }, open, muted(facts(hit)));
    });
    const list = cards.length ? h("ul", { class: "stack", "aria-label": "Tables" }, cards) : null;
    fill(results, notes.map(muted), list ?? muted("No table is about that. Try other words."));
    backToHits();
  }

  function backToHits() {
    fill(details);
    results.hidden = false;
  }

  /** @param {Description} about */
  function showTable(about) {
    const filters = about.columns.filter((column) => (column.count ?? 0) > 1).map(filterField);
    const figures = about.columns.filter((column) => column.count === null);
    const names = figures.map(({ name }) => name);
    if (names.length > 1) filters.push(filterField({ name: "Columns", kind: "", unit: "", count: names.length, values: names }));

    async function bringIn() {
      await pane.place.settled();
      const wanted = filters.filter(({ input }) => input.value.trim()).map(({ name, input }) => `${name}=${input.value}`);
      const body = { table: about.table, filters: wanted, workbook_id: pane.place.workbookId() };
      await work("import", body, (preview) => pane.chat.add(`Import ${about.title}`, editCard(pane, preview)));
    }

    /** @param {string} question */
    const ask = (question) => pane.chat.composer.submit(`${question.replace(/\?$/, "")} (${about.table})`);
    const question = h("input", { required: true });
    const title = h("h3", { tabindex: -1 }, about.title);
    const units = figures.map(({ name, unit }) => h("li", {}, name, !name.includes(`(${unit})`) && unit && h("span", { class: "muted" }, ` · ${unit}`)));
    fill(
      details,
      h("div", { class: "row" }, button("Back to the results", backToHits)),
      title,
      [about.summary, facts(about), `${about.source} · ${about.licence} · ${about.modified}`, ...about.notes].map(muted),
      h("ul", { class: "stack", "aria-label": "Figures" }, units),
      h("div", { class: "card" }, form(bringIn, ...filters.map(({ element }) => element), submitButton("Import as a sheet"))),
      form(() => ask(question.value), field("Or ask it a question", question)),
      h("div", { class: "stack suggestions" }, about.questions.map((text) => button(text, () => ask(text)))),
    );
    results.hidden = true;
    title.focus();
  }

  const search = form(() => work("search", { text: words.value }, showHits), field("Subject", words, hint), submitButton("Search"));
  const element = h("div", { class: "page stack" }, h("h2", {}, "Open data"), search, status, results, details);
  return { element, open: () => {} };
}

/** @param {Column} column @param {number} [place] */
function filterField({ name, kind, count, values }, place = -1) {
  const choices = h("datalist", { id: `open-data-values-${place}` }, values.map((value) => h("option", { value })));
  const several = kind === "period" ? "or a span such as 2015..2018" : "or several, with | between";
  const input = h("input", { list: choices.id, placeholder: `All ${count}; pick one, ${several}`, autocomplete: "off" });
  return { name, input, element: h("div", {}, field(name, input), choices) };
}

/** @param {Hit} hit */
function facts({ table, periods, rows }) {
  return [table, periods, rows && plural(rows, "row")].filter(Boolean).join(" · ");
}

/** @param {string} text */
function muted(text) {
  return h("p", { class: "muted" }, text);
}
