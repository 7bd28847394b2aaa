/** The Settings panel. */

import { request } from "../../backend.js";
import { iconButton } from "../controls.js";
import { codeBlock, fill, h, plural } from "../dom.js";
import { showModel } from "./model.js";
import { showRates } from "./rates.js";
import { showStartup } from "./startup.js";

const SECTIONS = [
  { title: "Language model", show: showModel },
  { title: "Company exchange rates", show: showRates },
  { title: "This workbook", show: showStartup, needsExcel: true },
  { title: "What GEDA learned", show: showLearned },
  { title: "What was sent to a model", show: showSent },
];

/**
 * @param {import("../types.js").Pane} pane
 * @returns {import("../types.js").Panel}
 */
export function settingsPanel(pane) {
  const available = SECTIONS.filter(({ needsExcel }) => pane.place.inExcel || !needsExcel);
  const sections = available.map((section) => ({ ...section, body: h("div", { class: "stack" }) }));
  const cards = sections.map(({ title, body }) => h("section", { class: "card stack" }, h("h2", {}, title), body));
  return {
    element: h("div", { class: "page stack" }, cards),
    open: () => Promise.all(sections.map(({ show, body }) => show(body))),
  };
}

/** @param {HTMLElement} into */
async function showLearned(into) {
  /** @type {Record<string, string>} */
  const learned = await request("GET", "/api/pane/learned");
  const entries = Object.entries(learned).map(([phrase, meaning]) => {
    const forget = async () => {
      await request("DELETE", `/api/pane/learned?${new URLSearchParams({ phrase })}`);
      await showLearned(into);
    };
    const line = h("span", { class: "grow" }, h("strong", {}, phrase), ` means ${meaning}`);
    return h("li", { class: "row spread" }, line, iconButton("remove", `Forget: ${phrase}`, forget));
  });
  const none = "Nothing yet. GEDA remembers what you tell it a word means.";
  fill(into, entries.length ? h("ul", {}, entries) : h("p", { class: "muted" }, none));
}

/**
 * @typedef {object} Sent
 * @property {string} time
 * @property {string} model
 * @property {string} address
 * @property {string} purpose
 * @property {{role: string, text: string, image_bytes: number | null}[]} messages
 * @property {object | null} reply_schema
 * @property {string | null} reply
 */

/** @param {HTMLElement} into */
async function showSent(into) {
  /** @type {Sent[]} */
  const requests = await request("GET", "/api/pane/sent");
  /** @param {string} title @param {string} text */
  const part = (title, text) => [h("strong", {}, title), codeBlock(text)];
  const entries = requests.map((sent) =>
    h(
      "details",
      {},
      h("summary", {}, `${new Date(sent.time).toLocaleTimeString()} · ${sent.purpose}`),
      h("p", { class: "muted" }, `To ${sent.model} at ${sent.address}`),
      sent.messages.flatMap(({ role, text, image_bytes }) =>
        part(image_bytes ? `${role}, with an image of ${plural(image_bytes, "byte")}` : role, text),
      ),
      sent.reply_schema ? part("tools, or the form of the reply", JSON.stringify(sent.reply_schema)) : null,
      sent.reply ? part("reply", sent.reply) : null,
    ),
  );
  fill(into, entries.length ? entries : h("p", { class: "muted" }, "Nothing has been sent since GEDA started."));
}
