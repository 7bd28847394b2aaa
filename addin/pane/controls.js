/** Buttons and forms whose work may take time or fail, and the notice that says how it went. */

import { fill, h, icon } from "./dom.js";

export const notice = h("div", { class: "notice", role: "status" });
let noticeTimer = 0;

/**
 * A success fades by itself; a failure stays until it is dismissed.
 * @param {string} text
 * @param {"success" | "failure"} [kind]
 */
export function tell(text, kind = "success") {
  const dismiss = iconButton("close", "Dismiss", () => fill(notice));
  fill(notice, h("div", { class: kind }, h("span", {}, text), dismiss));
  clearTimeout(noticeTimer);
  if (kind === "success") noticeTimer = setTimeout(() => fill(notice), 3000 + 50 * text.length);
}

/** @param {unknown} error */
export function reason(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Do the work, and show its failure if it has one.
 * @param {() => unknown} work
 */
export async function attempt(work) {
  try {
    await work();
  } catch (error) {
    tell(reason(error), "failure");
  }
}

/**
 * A second click does nothing while the first is at work. `disabled` would lose the keyboard's focus.
 * @param {HTMLElement} control
 * @param {() => unknown} work
 */
async function once(control, work) {
  if (control.hasAttribute("data-busy")) return;
  control.setAttribute("data-busy", "");
  await attempt(work);
  control.removeAttribute("data-busy");
}

/**
 * @param {import("./dom.js").Child | import("./dom.js").Child[]} content
 * @param {() => unknown} work
 * @param {Parameters<typeof h>[1]} [attributes]
 */
export function button(content, work, attributes = {}) {
  const element = h("button", { type: "button", ...attributes }, content);
  element.addEventListener("click", () => once(element, work));
  return element;
}

/** @param {string} name @param {string} label @param {() => unknown} work */
export function iconButton(name, label, work) {
  return button(icon(name), work, { class: "quiet square", "aria-label": label, title: label });
}

/**
 * @param {() => unknown} submit
 * @param {...import("./dom.js").Child} children
 */
export function form(submit, ...children) {
  const element = h("form", { class: "stack" }, ...children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    once(element, submit);
  });
  return element;
}

/** @param {string} label */
export function submitButton(label) {
  return h("button", { type: "submit", class: "primary" }, label);
}
