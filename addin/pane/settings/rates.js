/** The company's own exchange rates, which GEDA uses before the ECB's. */

import { request } from "../../backend.js";
import { form, iconButton } from "../controls.js";
import { field, fill, h } from "../dom.js";

/** @typedef {{source: string, target: string, rate: number, year: number | null}} Rate */

/** @param {HTMLElement} into */
export async function showRates(into) {
  /** @type {Rate[]} */
  const rates = await request("GET", "/api/pane/rates");

  /**
   * One rate at a time, since another tab may have changed the list that this one shows.
   * @param {string} path @param {Rate} changed
   */
  async function save(path, changed) {
    await request("POST", path, changed);
    await showRates(into);
    into.querySelector("input")?.focus();
  }

  /** @param {string} placeholder */
  const currency = (placeholder) =>
    h("input", { required: true, pattern: "[A-Za-z]{3}", maxlength: 3, title: "Three letters", placeholder });
  const [source, target] = [currency("USD"), currency("EUR")];
  const rate = h("input", { type: "number", required: true, min: 0, step: "any", placeholder: "0.92" });
  const year = h("input", { type: "number", min: 1900, max: 2200, placeholder: "Any" });

  function add() {
    const added = {
      source: source.value.toUpperCase(),
      target: target.value.toUpperCase(),
      rate: rate.valueAsNumber,
      year: year.value ? year.valueAsNumber : null,
    };
    return save("/api/pane/rates", added);
  }

  const entries = rates.map((each) => {
    const text = `1 ${each.source} = ${each.rate} ${each.target}${each.year ? ` in ${each.year}` : ""}`;
    const remove = () => save("/api/pane/rates/remove", each);
    return h("li", { class: "row spread" }, text, iconButton("remove", `Remove: ${text}`, remove));
  });
  const fields = [field("From", source), field("To", target), field("Rate", rate), field("Year", year)];
  fill(
    into,
    h("p", { class: "muted" }, "Used in place of the European Central Bank's rates."),
    entries.length > 0 && h("ul", {}, entries),
    form(add, h("div", { class: "pair" }, fields), h("button", { type: "submit" }, "Add rate")),
  );
}
