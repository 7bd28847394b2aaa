/** Choosing and testing a language model. */

import { request, stream } from "../../backend.js";
import { WHAT_IS_SENT } from "../chat/consent.js";
import { checkConnection } from "../connection.js";
import { attempt, button, form, reason, submitButton, tell } from "../controls.js";
import { field, fill, h } from "../dom.js";

const PLANNERS = { model: "For every question", auto: "Only where the rules have no proof", builtin: "Never" };
const LOCAL = /^(\w+:\/\/)?(localhost|127\.0\.0\.1|\[::1\]|0\.0\.0\.0)(:\d+)?(\/|$)/i;

/** @typedef {{title: string, key_setting: string | null, address: string, recommended: string[]}} Provider */

/** @param {Record<string, string>} labels @param {string} chosen */
function dropDown(labels, chosen) {
  const options = Object.entries(labels).map(([value, label]) =>
    h("option", { value, selected: value === chosen }, label),
  );
  return h("select", {}, options);
}

/** @param {HTMLElement} into */
export async function showModel(into) {
  /** @type {{choices: Record<string, any>, has_key: boolean, fixed: string[], providers: Record<string, Provider>}} */
  const { choices, has_key: hasKey, fixed, providers } = await request("GET", "/api/pane/settings");
  const [chosenProvider, ...chosenName] = (choices.model ?? "").split(":");
  const titles = Object.fromEntries(Object.entries(providers).map(([name, { title }]) => [name, title]));

  const provider = dropDown({ "": "None: the built-in rules", ...titles, openai: "OpenAI or compatible" }, chosenProvider);
  const address = h("input", { type: "url", value: choices.base_url });
  const key = h("input", { type: "password", autocomplete: "off" });
  const name = h("input", { value: chosenName.join(":"), spellcheck: "false" });
  const planner = dropDown(PLANNERS, choices.planner);
  const withhold = h("input", { type: "checkbox", checked: !choices.share_values });
  const offered = h("div", { class: "row" });
  const outcome = h("p", { role: "status" });
  const bar = h("progress", { max: 1, hidden: true, "aria-label": "Progress" });
  const leaves = h("p", { class: "muted" });
  /** @type {AbortController | undefined} */
  let working;

  const controls = { model: [provider, name], base_url: [address], planner: [planner], share_values: [withhold] };
  for (const [setting, elements] of Object.entries(controls)) {
    for (const element of elements) element.disabled = fixed.includes(setting);
  }

  /** @param {string} modelName */
  function entered(modelName = name.value.trim()) {
    if (provider.value && !modelName) throw new Error("No model is chosen; type or pick its name.");
    return {
      choices: {
        model: provider.value ? `${provider.value}:${modelName}` : null,
        base_url: (provider.value && address.value.trim()) || null,
        planner: planner.value,
        share_values: !withhold.checked,
      },
      key: (providers[provider.value]?.key_setting && key.value.trim()) || null,
    };
  }

  /** @param {string} waiting @param {() => Promise<string>} work */
  async function report(waiting, work) {
    fill(outcome, waiting);
    outcome.className = "muted";
    try {
      fill(outcome, await work());
    } catch (error) {
      const isStopped = error instanceof DOMException && error.name === "AbortError";
      fill(outcome, isStopped ? "Stopped." : reason(error));
      outcome.className = isStopped ? "muted" : "wrong";
    }
  }

  /** @param {string} route @param {string} [modelName] @returns {Promise<string>} */
  async function withProgress(route, modelName) {
    working?.abort();
    const { signal } = (working = new AbortController());
    bar.hidden = stop.hidden = false;
    bar.removeAttribute("value");
    try {
      for await (const event of stream(`/api/pane/settings/${route}`, entered(modelName), signal)) {
        if (event.error) throw new Error(event.error);
        if (event.outcome) return event.outcome;
        fill(outcome, event.step);
        if (event.done != null) bar.value = event.done;
      }
      throw new Error("The backend ended without an answer; its window says why.");
    } finally {
      bar.hidden = stop.hidden = true;
    }
  }

  /** @param {string} modelName */
  async function pull(modelName) {
    await withProgress("pull", modelName);
    name.value = modelName;
    await listModels();
    return `${modelName} is ready. Choose Save to use it.`;
  }

  /** @param {string[]} names @param {string[]} toPull */
  function offer(names, toPull = []) {
    fill(
      offered,
      names.map((each) => button(each, () => (name.value = each), { class: "chip" })),
      toPull.map((each) => button(`Download ${each}`, () => report("Starting…", () => pull(each)), { class: "chip" })),
    );
  }

  async function listModels() {
    const asked = provider.value;
    /** @type {string[]} */
    const names = await request("POST", "/api/pane/settings/models", entered("any"));
    if (asked !== provider.value) return "";
    const lacking = asked === "ollama" ? providers.ollama.recommended.filter((each) => !names.includes(each)) : [];
    offer(names, lacking);
    return names.length ? "" : "The server has no models yet.";
  }

  /** @param {string} method @param {string} path @param {unknown} body @param {string} done */
  async function change(method, path, body, done) {
    await request(method, path, body);
    await Promise.all([showModel(into), checkConnection()]);
    tell(done);
  }

  const forgetKey = () => change("DELETE", "/api/pane/settings/key", undefined, "The key is out of the keyring.");
  const forget = button("Remove the key", forgetKey);
  const hint = h("p", { class: "muted" }, "Kept in the system keyring, for this server only.");
  const keyField = h("div", { class: "stack" }, field("API key", key, hint), forget);
  const fields = [keyField, field("Model", name), offered, field("Server address", address)];
  const details = h("div", { class: "stack" }, fields, field("Use the model", planner), leaves);
  const list = button("List models", () => report("Asking the server…", listModels));
  const test = button("Test", () => report("Testing on the demo data…", () => withProgress("test")));
  const stop = button("Stop", () => working?.abort(), { hidden: true });

  function adapt() {
    const chosen = providers[provider.value];
    details.hidden = list.hidden = test.hidden = !chosen;
    if (!chosen) return;
    const hasOwnKey = hasKey && provider.value === chosenProvider;
    keyField.hidden = !chosen.key_setting;
    key.disabled = fixed.includes(chosen.key_setting ?? "");
    key.placeholder = hasOwnKey || key.disabled ? "A key is set" : "";
    forget.hidden = !hasOwnKey || key.disabled;
    address.placeholder = chosen.address || "The deployment's address, from the Azure portal";
    const isLocal = LOCAL.test(address.value.trim() || chosen.address) && !name.value.endsWith("cloud");
    const hosted = withhold.checked ? "Only your words and the names of files, sheets and columns leave." : WHAT_IS_SENT;
    fill(leaves, isLocal ? "Nothing leaves this computer." : `This model runs outside this computer. ${hosted}`);
  }
  provider.addEventListener("change", () => {
    const isOllama = provider.value === "ollama";
    const recommended = isOllama ? [] : (providers[provider.value]?.recommended ?? []);
    name.value = recommended[0] ?? "";
    key.value = "";
    if (!address.disabled) address.value = "";
    offer(recommended);
    fill(outcome);
    adapt();
    if (isOllama) report("Looking for Ollama…", listModels);
  });
  withhold.addEventListener("change", () =>
    attempt(async () => {
      const share = !withhold.checked;
      await request("PUT", "/api/pane/settings/sharing", { share_values: share }).catch((error) => {
        withhold.checked = share; // the tick shows only what the backend has
        throw error;
      });
      adapt();
      tell(share ? "A model may be sent cell values." : "No cell value is sent to a model from now on.");
    }),
  );
  for (const input of [address, name]) input.addEventListener("input", adapt);
  adapt();

  const save = () => change("PUT", "/api/pane/settings", entered(), "Settings saved.");
  fill(
    into,
    fixed.length > 0 && h("p", { class: "muted" }, "Greyed fields are set in the environment or .env, which win."),
    form(
      save,
      field("Provider", provider),
      details,
      h("label", { class: "check" }, withhold, "Never send cell values to a model"),
      h("div", { class: "row" }, submitButton("Save"), test, list, stop),
      bar,
      outcome,
    ),
  );
}
