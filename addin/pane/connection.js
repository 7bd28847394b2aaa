/** Watches the backend, and says what to do while it is away. */

import { Refused, rememberToken, request } from "../backend.js";
import { form, submitButton } from "./controls.js";
import { codeBlock, field, fill, h } from "./dom.js";

export const banner = h("div", { class: "banner", role: "alert" });

/** What the backend last said of itself. */
export const status = { model: /** @type {string | null} */ (null), sees_charts: false, must_ask: false };

/** @type {"up" | "down" | "refused" | undefined} */
let state;
let timer = 0;
/** @type {{inExcel: boolean, onUp: () => void} | undefined} */
let watcher;

/** @param {boolean} inExcel @param {() => void} onUp runs at the start, and each time the backend is back */
export function watchConnection(inExcel, onUp) {
  watcher = { inExcel, onUp };
  checkConnection();
}

export async function checkConnection() {
  /** @type {typeof state} */
  let found = "up";
  try {
    Object.assign(status, await request("GET", "/api/pane/status"));
  } catch (error) {
    if (!(error instanceof Refused)) found = "down";
    else if (error.status === 401) found = "refused";
  }
  clearTimeout(timer);
  timer = setTimeout(checkConnection, found === "down" ? 1000 : 5000);
  if (found === state) return;
  state = found;
  fill(banner, state === "down" && howToStart(), state === "refused" && howToGetIn());
  if (state === "up") watcher?.onUp();
}

function howToStart() {
  return [
    h("strong", {}, "GEDA is not running"),
    h("p", {}, "Start it in a terminal. This pane reconnects by itself."),
    codeBlock("geda serve"),
  ];
}

function howToGetIn() {
  if (watcher?.inExcel) {
    return [
      h("strong", {}, "This add-in's access token is out of date"),
      h("p", {}, "Run this in a terminal, then restart Excel."),
      codeBlock("geda install"),
    ];
  }
  const token = h("input", { type: "password", required: true, autocomplete: "off" });
  const enter = () => {
    rememberToken(token.value.trim());
    location.replace(location.pathname);
  };
  return [
    h("strong", {}, "GEDA needs its access token"),
    h("p", {}, "Open the link that geda serve printed, or paste the token from the file that it named."),
    form(enter, field("Access token", token), submitButton("Connect")),
  ];
}
