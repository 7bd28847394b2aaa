/** A plan as a form: each call's arguments can be changed, and the whole is run as a new turn. */

import { request } from "../../backend.js";
import { attempt, button, form, iconButton, reason, submitButton } from "../controls.js";
import { codeBlock, fill, h, icon } from "../dom.js";
import { functionList } from "./functions.js";
import { controls } from "./inputs.js";

/** @typedef {{element: HTMLElement, read: () => any}} StepView */

const PREVIOUS = "previous";

/**
 * @param {import("../types.js").Pane} pane
 * @param {{steps: any[], [key: string]: any}} plan
 * @param {() => void} close
 */
export async function planForm(pane, plan, close) {
  const query = new URLSearchParams({ workbook_id: pane.place.workbookId() ?? "" });
  /** @type {string[]} */
  const tables = await request("GET", `/api/pane/form-tables?${query}`);
  /** @type {StepView[]} */
  const steps = await Promise.all(plan.steps.map((step, at) => stepView(step, at ? [PREVIOUS, ...tables] : tables)));
  const [list, adding] = [h("div", { class: "stack" }), h("div")];
  const fault = h("p", { class: "wrong", role: "alert" });

  function show() {
    const drop = () => (steps.pop(), show());
    const last = steps.length > 1 && iconButton("remove", "Remove the last step", drop);
    fill(list, steps.map(({ element }) => element), last);
  }

  /** @param {string} name */
  async function addStep(name) {
    steps.push(await stepView({ function: name, arguments: {} }, [PREVIOUS, ...tables]));
    fill(adding);
    show();
  }

  async function run() {
    // The notes said what the planner assumed, which the user has now seen and may have changed.
    const changed = { ...plan, notes: [], steps: steps.map((step) => step.read()) };
    const title = await request("POST", "/api/pane/plan-words", changed).catch((error) => fill(fault, reason(error)));
    if (!title) return;
    close();
    attempt(() => pane.chat.ask(title, changed));
  }

  show();
  const another = button([icon("plus"), "Add a step"], async () => fill(adding, await functionList([], addStep)), { class: "quiet" });
  const element = form(run, list, adding, fault, h("div", { class: "row" }, submitButton("Run"), button("Cancel", close), another));
  element.classList.add("card", "plan");
  element.addEventListener("keydown", (event) => event.key === "Escape" && close());
  return element;
}

/** @param {any} step @param {string[]} tables @returns {Promise<StepView>} */
async function stepView(step, tables) {
  if (!step.function) return { element: codeBlock(step.sql ?? step.python), read: () => step };
  const { title, summary, inputs } = await request("GET", `/api/pane/functions/${encodeURIComponent(step.function)}`);
  /** @type {import("./inputs.js").Column[]} */
  let columns = [];
  const own = controls(inputs, step.arguments, { tables, columns: () => columns }, "step");

  async function loadColumns() {
    const chosen = [...own.element.querySelectorAll("select[data-table] > :checked")].map(({ textContent }) => textContent);
    // An operation on cells names no table, and an earlier result's columns are mostly its table's.
    const named = tables.filter((table) => table !== PREVIOUS && chosen.includes(table));
    const likely = named.length ? named : tables.filter((table) => table !== PREVIOUS).slice(0, 1);
    const asked = likely.map((table) => request("GET", `/api/pane/form-columns?${new URLSearchParams({ table })}`));
    columns = (await Promise.all(asked)).flat();
  }

  own.element.addEventListener("change", ({ target }) => {
    if (/** @type {Element} */ (target).matches("[data-table]")) attempt(loadColumns);
  });
  await loadColumns();
  const element = h("section", { class: "stack" }, h("h3", { title: summary }, title), own.element);
  return { element, read: () => ({ ...step, arguments: own.read() }) };
}

/**
 * A button that shows a plan's form in `slot`, or hides it again.
 * @param {import("../types.js").Pane} pane
 * @param {HTMLElement} slot
 * @param {string} label
 * @param {() => any} plan
 */
export function changeButton(pane, slot, label, plan) {
  const control = button("Change", toggle, { class: "link", "aria-label": label, "aria-expanded": "false" });

  function close() {
    fill(slot);
    control.setAttribute("aria-expanded", "false");
    control.focus();
  }

  async function toggle() {
    if (slot.hasChildNodes()) return close();
    fill(slot, await planForm(pane, await plan(), close));
    control.setAttribute("aria-expanded", "true");
    slot.scrollIntoView({ block: "nearest" });
  }

  return control;
}
