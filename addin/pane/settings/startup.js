/** Loading GEDA with the workbook. It is a choice, because Excel stores it in the file, which others may open. */

import { attempt, tell } from "../controls.js";
import { fill, h } from "../dom.js";

/** @param {HTMLElement} into */
export async function showStartup(into) {
  const { load, none } = Office.StartupBehavior;
  const box = h("input", { type: "checkbox", checked: (await Office.addin.getStartupBehavior()) === load });
  box.addEventListener("change", () =>
    attempt(async () => {
      await Office.addin.setStartupBehavior(box.checked ? load : none);
      tell("Save the workbook to keep this.");
    }),
  );
  fill(
    into,
    h("label", { class: "check" }, box, "Connect whenever it is opened"),
    h("p", { class: "muted" }, "GEDA can then read it without its pane being opened first."),
  );
}
