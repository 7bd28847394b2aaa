/** Building elements. Strings always become text nodes: nothing in the pane parses HTML. */

/** @typedef {Node | string | number | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | null | undefined>} [attributes]
 * @param {...(Child | Child[])} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value != null) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * Replace what an element holds.
 * @param {Element} element
 * @param {...(Child | Child[])} children
 */
export function fill(element, ...children) {
  const present = children.flat().filter((child) => child !== false && child != null && child !== "");
  element.replaceChildren(...present.map((child) => (child instanceof Node ? child : String(child))));
}

/** @param {string} name of a symbol in icons.svg */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(namespace, "use")).setAttribute("href", `/addin/icons.svg#${name}`);
  return svg;
}

let labelled = 0;

/**
 * A form control under its label.
 * @param {string} label
 * @param {HTMLElement} control
 * @param {HTMLElement} [hint]
 */
export function field(label, control, hint) {
  control.id = `field-${++labelled}`;
  if (hint) control.setAttribute("aria-describedby", (hint.id = `${control.id}-hint`));
  return h("div", { class: "field" }, h("label", { for: control.id }, label), control, hint);
}

/** @param {string} text */
export function codeBlock(text) {
  return h("pre", {}, h("code", {}, text));
}

/** @param {number} count @param {string} noun */
export function plural(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
