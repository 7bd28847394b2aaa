/** Every function and operation, to search and choose from. */

import { request } from "../../backend.js";
import { button } from "../controls.js";
import { fill, h } from "../dom.js";

/** @typedef {{name: string, title: string, group: string, summary: string, examples: string[]}} Entry */

const MOST_LISTED = 200;

/**
 * @param {string[]} likely the names of those to list first
 * @param {(name: string) => unknown} choose
 */
export async function functionList(likely, choose) {
  /** @type {Entry[]} */
  const all = await request("GET", "/api/pane/functions");
  const first = likely.flatMap((name) => all.filter((entry) => entry.name === name));
  const entries = [...first.map((entry) => ({ ...entry, group: "Closest to your question" })), ...all.filter((entry) => !first.includes(entry))];
  const search = h("input", { type: "search", "aria-label": "Search functions", placeholder: "Search functions" });
  const list = h("div", { class: "functions" });

  function show() {
    const words = search.value.toLowerCase().split(/\s+/);
    const fits = (/** @type {Entry} */ { title, summary, examples }) => {
      const text = [title, summary, ...examples].join(" ").toLowerCase();
      return words.every((word) => text.includes(word));
    };
    const found = entries.filter(fits).slice(0, MOST_LISTED);
    const rows = found.flatMap(({ name, title, group, summary }, at) => [
      group !== found[at - 1]?.group && h("h3", {}, group),
      button([h("strong", {}, title), h("span", { class: "muted" }, summary)], () => choose(name), { class: "quiet" }),
    ]);
    fill(list, found.length ? rows : h("p", { class: "muted" }, "No function has those words."));
  }

  search.addEventListener("input", show);
  search.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault(); // inside a form, it would run that
    list.querySelector("button")?.click();
  });
  show();
  return h("div", { class: "stack" }, search, list);
}
