/** The options of a question back or of an offer, and the ways on where none fits. */

import { attempt, button } from "../controls.js";
import { h } from "../dom.js";
import { browseFunctions } from "../form/browse.js";
import { changeButton } from "../form/form.js";

/** @typedef {import("../types.js").Pane} Pane */

/** @param {Pane} pane @param {import("../types.js").Shown} shown @param {boolean} isNew */
export function choices(pane, { answer }, isNew) {
  const { options, offers = [] } = answer;
  const chips = options.map((option) => button(option, () => pane.chat.composer.submit(option), { class: "chip" }));
  const list = offers.length
    ? h("div", { class: "stack offers", role: "group", "aria-label": "Choices" }, options.map((words, at) => offer(pane, words, offers[at])))
    : chips.length > 0 && h("div", { class: "row", role: "group", "aria-label": "Choices" }, chips);
  if (!answer.model_could_help) return list;
  const browse = button("Browse functions", () => browseFunctions(pane, answer.functions), { class: "link" });
  const model = button("Set up a model", () => pane.show("Settings"), { class: "link" });
  const lead = offers.length ? "Something else? " : "";
  const why = h("span", { class: "muted" }, `${lead}A language model reads freer wording.`);
  return h("div", { class: "stack" }, list, h("div", { class: "row ways" }, why, model, browse));
}

/**
 * The newest offer is picked by its words, so that GEDA learns what they settle. An older one is run as it is.
 * @param {Pane} pane @param {string} words @param {any} plan
 */
function offer(pane, words, plan) {
  const slot = h("div");
  const run = button(words, () => {
    if (run.closest(".turn")?.matches(":last-child")) pane.chat.composer.submit(words);
    else attempt(() => pane.chat.ask(words, plan));
  }, { class: "offer" });
  return h("div", {}, h("div", { class: "row" }, run, changeButton(pane, slot, `Change: ${words}`, () => plan)), slot);
}
