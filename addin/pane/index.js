/** The pane's frame: its tabs, and the panel that each one shows. */

import { Chat } from "./chat/chat.js";
import { banner, watchConnection } from "./connection.js";
import { attempt, button, notice } from "./controls.js";
import { dataPanel } from "./data.js";
import { h, icon } from "./dom.js";
import { openDataPanel } from "./open-data.js";
import { watchProposals } from "./proposals.js";
import { savedPanel } from "./saved.js";
import { settingsPanel } from "./settings/index.js";

/** @typedef {import("./types.js").Pane} Pane */

/**
 * A new tab is one more line here.
 * @type {{name: string, icon: string, create: (pane: Pane) => import("./types.js").Panel}[]}
 */
const PANELS = [
  { name: "Chat", icon: "chat", create: (pane) => pane.chat },
  { name: "Data", icon: "table", create: dataPanel },
  { name: "Open data", icon: "openData", create: openDataPanel },
  { name: "Saved", icon: "saved", create: savedPanel },
  { name: "Settings", icon: "settings", create: settingsPanel },
];

/**
 * @param {import("./types.js").Place} place
 * @returns {Pane}
 */
export function startPane(place) {
  const changes = new EventTarget();
  const pane = /** @type {Pane} */ ({
    place,
    show,
    dataChanged: () => void changes.dispatchEvent(new Event("change")),
    onDataChanged: (listener) => changes.addEventListener("change", listener),
  });
  pane.chat = new Chat(pane);

  const tabs = PANELS.map(({ name, icon: symbol, create }, index) => {
    const [tabId, panelId] = [`tab-${index}`, `panel-${index}`];
    const label = [icon(symbol), h("span", {}, name)];
    const tab = button(label, () => show(name), { role: "tab", id: tabId, "aria-controls": panelId });
    const panel = create(pane);
    const frame = h("div", { role: "tabpanel", id: panelId, "aria-labelledby": tabId }, panel.element);
    return { name, tab, panel, frame };
  });

  /** @param {string} name */
  function show(name) {
    for (const { name: own, tab, frame, panel } of tabs) {
      tab.setAttribute("aria-selected", String(own === name));
      tab.tabIndex = own === name ? 0 : -1;
      frame.hidden = own !== name;
      if (own === name) attempt(() => panel.open());
    }
  }

  const tabList = h("div", { role: "tablist", "aria-label": "Panels" }, ...tabs.map(({ tab }) => tab));
  tabList.addEventListener("keydown", (event) => {
    const at = tabs.findIndex(({ tab }) => tab === event.target);
    const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    const next = to === undefined ? undefined : tabs.at(to);
    if (!next) return;
    show(next.name);
    next.tab.focus();
  });

  const title = h("h1", { class: "unseen" }, "GEDA");
  const frames = tabs.map(({ frame }) => frame);
  document.body.append(h("main", { class: "pane" }, title, tabList, banner, notice, frames));
  show("Chat");
  watchConnection(place.inExcel, pane.dataChanged);
  watchProposals(pane);
  return pane;
}
