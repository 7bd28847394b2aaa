/** How an answer came about: its steps, to unfold, and what the model used. */

import { iconButton } from "../controls.js";
import { codeBlock, h, plural } from "../dom.js";
import { copyText } from "../transfer.js";

/** @param {import("../types.js").Answer} answer */
export function stepsView({ steps = [], usage }) {
  if (!usage && steps.length < 2 && !steps[0]?.code) return false;
  const tokens = usage ? usage.prompt_tokens + usage.reply_tokens : 0;
  const parts = [
    steps.length > 0 && plural(steps.length, "step"),
    usage && plural(usage.calls, "model call"),
    tokens > 0 && plural(tokens, "token"),
  ];
  const summary = parts.filter(Boolean).join(" · ");
  if (!steps.length) return h("p", { class: "muted" }, summary);
  const items = steps.map(({ words, code }) =>
    h("li", {}, words, code && copyable(code.language === "sql" ? "SQL" : "Python", code.text)),
  );
  return h("details", {}, h("summary", {}, summary), h("ol", { class: "steps" }, items));
}

/** @param {string} title @param {string} text */
export function copyable(title, text) {
  const copy = iconButton("copy", `Copy the ${title}`, () => copyText(text));
  return h("div", { class: "code" }, codeBlock(text), copy);
}
