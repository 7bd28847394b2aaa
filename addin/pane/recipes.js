/** Recipes in the Saved panel: a finished job, to be run on the next files. */

import { request } from "../backend.js";
import { button, form, iconButton, submitButton, tell } from "./controls.js";
import { fill, h } from "./dom.js";

/** @typedef {{name: string, steps: string[]}} Recipe */

/**
 * @param {import("./types.js").Pane} pane
 * @param {() => Promise<object>} target the workbook that the user is in
 */
export function recipesPart(pane, target) {
  const element = h("div", { class: "stack" });

  /** @param {Recipe} recipe */
  function entry({ name, steps }) {
    const run = async () =>
      pane.chat.addAnswer(name, await request("POST", "/api/pane/recipes/run", { name, ...(await target()) }));
    const remove = () => request("DELETE", `/api/pane/recipes?${new URLSearchParams({ name })}`).then(open);
    return h(
      "li",
      { class: "card row spread" },
      h("div", { class: "grow" }, h("strong", {}, name), h("p", { class: "muted" }, steps.join(" → "))),
      button("Run", run, { "aria-label": `Run: ${name}` }),
      iconButton("remove", `Delete: ${name}`, remove),
    );
  }

  /** The chat's answers, with a tick for each change that was applied. */
  async function recorder() {
    const turns = pane.chat.history.turns.filter(
      ({ shown }) => shown.answer.status === "answered" && !shown.answer.reading.startsWith("The recipe"),
    );
    if (!turns.length) {
      return h("p", { class: "muted" }, "Clean up and build your report in the chat, then save those steps here.");
    }
    /** @type {(string | undefined)[]} */
    const previews = turns.map(({ shown }) => /** @type {any} */ (shown).preview?.id);
    const states = await request("POST", "/api/pane/edit-states", { ids: previews.filter(Boolean) });
    const applied = previews.map((id) => states[id ?? ""] === "applied");
    const ticks = turns.map(({ shown }, at) =>
      h("input", { type: "checkbox", checked: applied.includes(true) ? applied[at] : !shown.has_edits }),
    );
    const name = h("input", { id: "recipe-name", required: true, maxlength: "100", placeholder: "Monthly close" });
    async function save() {
      const ticked = turns.filter((_, at) => ticks[at].checked);
      await request("POST", "/api/pane/recipes", {
        name: name.value,
        turns: ticked.map(({ prompt, shown }) => ({ prompt, answer_id: shown.id })),
        ...(await target()),
      });
      tell(`Saved the recipe ${name.value}.`);
      await open();
    }
    return h(
      "details",
      { class: "card" },
      h("summary", {}, "Save this chat as a recipe"),
      form(
        save,
        ...turns.map(({ prompt }, at) => h("label", { class: "check" }, ticks[at], prompt)),
        h("div", { class: "field" }, h("label", { for: "recipe-name" }, "Name"), name),
        h("div", { class: "row" }, submitButton("Save recipe")),
      ),
    );
  }

  async function open() {
    /** @type {Recipe[]} */
    const recipes = await request("GET", "/api/pane/recipes");
    fill(element, recipes.length > 0 && h("ul", { class: "stack" }, recipes.map(entry)), await recorder());
  }

  return { element, open };
}
