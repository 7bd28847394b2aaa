/** A control for each kind of input that a function's signature can have. */

import { button, iconButton } from "../controls.js";
import { field, h, icon } from "../dom.js";

/**
 * @typedef {object} Input mirrors geda/server/pane/forms.py
 * @property {string} type
 * @property {string} name
 * @property {string} label
 * @property {string} help
 * @property {boolean} required
 * @property {any} default
 * @property {any[]} choices
 * @property {Input[]} inputs
 *
 * @typedef {{name: string, kind: string, values: string[]}} Column
 * @typedef {{tables: string[], columns: () => Column[], column?: () => Column | undefined}} Data
 * @typedef {{element: HTMLElement, read: () => any}} Control `read` gives undefined where nothing is entered
 */

const SHOWN_AT_FIRST = { step: 4, part: 2 };
const WORDS = new Map(
  Object.entries({
    "=": "is", "!=": "is not", ">": "is above", ">=": "is at least", "<": "is below", "<=": "is at most",
    blank: "is blank", during: "is in the period", starts: "starts with", ends: "ends with",
    mean: "average", min: "lowest", max: "highest", distinct: "count different", std: "standard deviation",
  }),
);
const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)$/;
let lists = 0;

/**
 * The inputs of one call, or of one part such as a filter. Those seldom needed wait under "More".
 * @param {Input[]} inputs
 * @param {Record<string, any>} given
 * @param {Data} data
 * @param {keyof typeof SHOWN_AT_FIRST} level
 * @returns {Control}
 */
export function controls(inputs, given, data, level) {
  /** @type {Map<string, Control>} */
  const own = new Map();
  const within = { ...data, column: () => data.columns().find(({ name }) => name === own.get("column")?.read()) };
  /** @type {HTMLElement[][]} */
  const [shown, more] = [[], []];
  inputs.forEach((input, place) => {
    const value = given[input.name];
    const control = labelled(input, value ?? input.default, within, level);
    own.set(input.name, control);
    const isSet = value != null && !same(value, input.default);
    const isUsual = input.required || place < SHOWN_AT_FIRST[level] || input.name === "values";
    (isSet || isUsual ? shown : more).push(control.element);
  });
  const rest = more.length > 0 && h("details", {}, h("summary", {}, "More"), h("div", { class: "inputs" }, more));
  return {
    element: h("div", { class: "inputs" }, shown, rest),
    read() {
      const values = inputs.map((input) => /** @type {const} */ ([input, own.get(input.name)?.read()]));
      const said = values.filter(([input, value]) => value !== undefined && !same(value, input.default));
      return Object.fromEntries(said.map(([input, value]) => [input.name, value]));
    },
  };
}

/** @param {any} a @param {any} b */
function same(a, b) {
  return JSON.stringify(a) === JSON.stringify(b);
}

/** @param {Input} input @param {any} value @param {Data} data @param {string} level @returns {Control} */
function labelled(input, value, data, level) {
  const hint = level === "step" && input.help ? h("small", { class: "muted" }, input.help) : undefined;
  if (input.type === "list" || input.type === "object") {
    const isList = input.type === "list";
    const items = isList ? (value ?? []) : value ? [value] : [];
    const least = input.required || input.name === "values" ? 1 : 0;
    const list = listOf(isList ? input.inputs[0] : input, items, data, input.label, least, isList ? Infinity : 1);
    const element = h("fieldset", {}, h("legend", {}, input.label), hint, list.element);
    return { element, read: () => (isList ? list.read() : list.read()[0]) };
  }
  const { element, read } = single(input, value, data);
  if (input.type === "boolean") return { element: h("label", { class: "check", title: input.help }, element, input.label), read };
  element.toggleAttribute("required", input.required);
  return { element: withSuggestions(field(input.label, element, hint), element, input, data), read };
}

/**
 * @param {Input} item @param {any[]} values @param {Data} data @param {string} label
 * @param {number} least how many it starts with @param {number} most
 * @returns {Control}
 */
function listOf(item, values, data, label, least, most) {
  /** @type {Set<Control>} */
  const items = new Set();
  const rows = h("div", { class: "stack" });
  const more = button([icon("plus"), "Add"], () => add().querySelector("input, select")?.focus(), {
    class: "link",
    "aria-label": `Add to ${label}`,
  });

  /** @param {any} [value] @returns {any} */
  function add(value) {
    const control = itemOf(item, value, data, label);
    const remove = iconButton("close", `Remove from ${label}`, () => {
      items.delete(control);
      row.remove();
      more.hidden = false;
      more.focus();
    });
    const row = h("div", { class: item.type === "object" ? "item part" : "item" }, control.element, remove);
    more.hidden = items.add(control).size >= most;
    return rows.appendChild(row);
  }

  for (const value of values.length || !least ? values : [undefined]) add(value);
  const read = () => [...items].map((control) => control.read()).filter((value) => value !== undefined);
  return { element: h("div", { class: "list" }, rows, more), read };
}

/** @param {Input} item @param {any} value @param {Data} data @param {string} label @returns {Control} */
function itemOf(item, value, data, label) {
  if (item.type === "object") return controls(item.inputs, value ?? {}, data, "part");
  if (item.type === "list") return listOf(item.inputs[0], value ?? [], data, label, 1, Infinity);
  const { element, read } = single(item, value, data);
  element.setAttribute("aria-label", label);
  return { element: withSuggestions(h("div", {}, element), element, item, data), read };
}

/** @param {Input} input @param {any} value @param {Data} data @returns {Control} */
function single(input, value, data) {
  if (input.type === "boolean") {
    const box = h("input", { type: "checkbox", checked: Boolean(value) });
    return { element: box, read: () => (box.checked || input.default !== null || input.required ? box.checked : undefined) };
  }
  if (["choice", "table", "currency"].includes(input.type)) {
    const choices = [...new Set([...(input.type === "table" ? data.tables : input.choices), ...(value == null ? [] : [value])])];
    const optional = !input.required && input.default === null;
    const words = (/** @type {any} */ choice) => (input.type === "choice" && WORDS.get(choice)) || String(choice);
    const options = choices.map((choice, at) => h("option", { value: at, selected: choice === value }, words(choice)));
    const select = h("select", { "data-table": input.type === "table" }, optional && h("option", { value: "" }), options);
    return { element: select, read: () => (select.value === "" ? undefined : choices[Number(select.value)]) };
  }
  const isNumber = input.type === "number" || input.type === "integer";
  const text = value == null ? "" : input.type === "json" ? JSON.stringify(value) : String(value);
  const box = h("input", {
    type: isNumber ? "number" : input.type === "date" ? "date" : "text",
    step: input.type === "number" && "any",
    autocomplete: "off",
    value: text,
  });
  /** What was not touched keeps its type, so that the text "007" stays text. */
  const read = () => (box.value.trim() === "" ? undefined : box.value === text ? value : typed(input, box.value, data));
  return { element: box, read };
}

/** @param {Input} input @param {string} text @param {Data} data */
function typed(input, text, data) {
  if (input.type === "number" || input.type === "integer") return Number(text);
  if (input.type === "json") {
    try {
      return JSON.parse(text);
    } catch {
      return text;
    }
  }
  if (input.type !== "value" || ["text", "date"].includes(data.column?.()?.kind ?? "")) return text;
  if (NUMBER.test(text.trim())) return Number(text);
  return /^(true|false)$/i.test(text) ? text.toLowerCase() === "true" : text;
}

/**
 * A column's name, or one of its values, can be picked as well as typed.
 * @param {HTMLElement} frame @param {HTMLElement} box @param {Input} input @param {Data} data
 */
function withSuggestions(frame, box, input, data) {
  if (!["column", "expression", "value"].includes(input.type)) return frame;
  const list = frame.appendChild(h("datalist", { id: `suggestions-${++lists}` }));
  box.setAttribute("list", list.id);
  box.addEventListener("focus", () => {
    const names = input.type === "value" ? (data.column?.()?.values ?? []) : data.columns().map(({ name }) => name);
    list.replaceChildren(...names.map((name) => h("option", { value: name })));
  });
  return frame;
}
