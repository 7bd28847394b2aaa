/** What shows while GEDA works: the steps done, the one under way, and code that waits for approval. */

import { request } from "../../backend.js";
import { button } from "../controls.js";
import { codeBlock, fill, h } from "../dom.js";

export class Working {
  #step = h("p", { class: "muted", role: "status" }, "Working…");
  #bar = h("progress", { max: 1, "aria-label": "Progress" });
  #done = h("ol", { class: "steps muted", "aria-label": "Steps so far" });
  element = h("div", { class: "working stack" }, this.#done, this.#step, this.#bar);

  /** @param {{step?: string, done?: number | null, action?: string, approve?: {id: string, code: string}}} event */
  show({ step, done, action, approve }) {
    if (action) this.#done.append(h("li", {}, action));
    if (approve) this.#askToRun(approve.id, approve.code);
    if (!step) return;
    fill(this.#step, step);
    if (done == null) this.#bar.removeAttribute("value");
    else this.#bar.value = done;
  }

  /** @param {string} id @param {string} code */
  #askToRun(id, code) {
    /** @param {boolean} run @returns {Promise<void>} */
    const decide = (run) => request("POST", `/api/pane/approvals/${id}`, { run }).then(() => card.remove());
    const card = h(
      "div",
      { class: "card stack" },
      h("strong", { role: "alert" }, "Run this Python?"),
      h("p", {}, "A model wrote it. It runs on this computer and can do whatever you can, so read it first."),
      codeBlock(code),
      h(
        "div",
        { class: "row" },
        button("Run", () => decide(true)),
        button("Don't run", () => decide(false)),
      ),
    );
    this.element.append(card);
    card.scrollIntoView();
  }
}
