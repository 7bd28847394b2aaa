/** The Saved panel: recipes and questions to run again on next month's data. */

import { request } from "../backend.js";
import { editCard } from "./chat/edit.js";
import { button, iconButton } from "./controls.js";
import { fill, h } from "./dom.js";
import { recipesPart } from "./recipes.js";
import { download } from "./transfer.js";

/** @typedef {{id: string, prompt: string, reading: string}} Saved */

/**
 * @param {import("./types.js").Pane} pane
 * @returns {import("./types.js").Panel}
 */
export function savedPanel(pane) {
  const content = h("div", { class: "stack" });

  async function target() {
    await pane.place.settled();
    return { workbook_id: pane.place.workbookId() };
  }

  async function reportSheet() {
    const card = editCard(pane, await request("POST", "/api/pane/saved/sheet", await target()));
    pane.chat.add("Report of the saved questions", card);
  }

  async function reportWorkbook() {
    await download("POST", "/api/pane/saved/workbook", await target());
  }

  /** @param {Saved} saved */
  function entry({ id, prompt, reading }) {
    const run = async () =>
      pane.chat.addAnswer(prompt, await request("POST", `/api/pane/saved/${id}/run`, await target()));
    const remove = () => request("DELETE", `/api/pane/saved/${id}`).then(open);
    return h(
      "li",
      { class: "card row spread" },
      h("div", { class: "grow" }, h("strong", {}, prompt), h("p", { class: "muted" }, reading)),
      button("Run", run, { "aria-label": `Run: ${prompt}` }),
      iconButton("remove", `Delete: ${prompt}`, remove),
    );
  }

  async function open() {
    /** @type {Saved[]} */
    const questions = await request("GET", "/api/pane/saved");
    if (!questions.length) {
      const hint = "Choose Save under an answer. Next month, run them all on the new data in one click.";
      return fill(content, h("p", { class: "muted" }, hint));
    }
    fill(
      content,
      h("ul", { class: "stack" }, questions.map(entry)),
      h("h3", {}, "Run them all on today's data"),
      h(
        "div",
        { class: "row" },
        button("Into a report sheet", reportSheet, { class: "primary" }),
        button("Into a new workbook", reportWorkbook),
      ),
    );
  }

  const recipes = recipesPart(pane, target);
  const parts = [h("h2", {}, "Recipes"), recipes.element, h("h2", {}, "Saved questions"), content];
  return {
    element: h("div", { class: "page stack" }, parts),
    open: async () => void (await Promise.all([recipes.open(), open()])),
  };
}
