/** Asks once whether a hosted model may be sent cell values. */

import { request } from "../../backend.js";
import { checkConnection, status } from "../connection.js";
import { button } from "../controls.js";
import { h } from "../dom.js";

export const WHAT_IS_SENT =
  "The model is sent your question, the names of sheets and columns, sample values, and the cells and results that it " +
  "reads: up to 5,000 cells for one question.";

/**
 * Resolves once the user has chosen, at once if they did before.
 * @param {HTMLElement} into
 */
export async function consent(into) {
  if (!status.must_ask) return;
  await new Promise((resolve) => {
    /** @param {boolean} share */
    const choose = (share) => async () => {
      await request("PUT", "/api/pane/settings/sharing", { share_values: share });
      await checkConnection();
      card.remove();
      resolve(null);
    };
    const card = h(
      "div",
      { class: "card stack" },
      h("strong", { role: "alert" }, `May ${status.model} see cell values?`),
      h("p", {}, `It runs outside this computer. ${WHAT_IS_SENT} Without values it answers less often.`),
      h("div", { class: "row" }, button("Send values", choose(true)), button("Never send values", choose(false))),
    );
    into.append(card);
    card.scrollIntoView();
  });
}
