/** How the prompt was read, and the form in which to change that. */

import { request } from "../../backend.js";
import { h } from "../dom.js";
import { changeButton } from "../form/form.js";

/** @param {import("../types.js").Pane} pane @param {string} prompt @param {import("../types.js").Shown} shown */
export function readingLine(pane, prompt, { id, answer: { reading }, can_save: canSave, has_edits: hasEdits }) {
  const slot = h("div");
  async function plan() {
    const whole = await request("GET", `/api/pane/answers/${id}`);
    if (!whole.plan) throw new Error("This answer has no steps to change; ask in other words.");
    return whole.plan;
  }
  const change = (canSave || hasEdits) && changeButton(pane, slot, "Change this reading", plan);
  return reading && h("div", {}, h("p", { class: "muted reading" }, h("strong", {}, "Read as "), reading, " ", change), slot);
}
