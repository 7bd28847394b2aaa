/** Choosing and testing a language model. */

import { request } from "../../backend.js";
import { checkConnection } from "../connection.js";
import { button, form, reason, submitButton, tell } from "../controls.js";
import { field, fill, h } from "../dom.js";

const PROVIDERS = { "": "None: the built-in planner", ollama: "Ollama", openai: "OpenAI or compatible" };
const PLANNERS = { model: "For every question", auto: "Only when GEDA is unsure", builtin: "Never" };

/** @param {Record<string, string>} labels @param {string} chosen */
function dropDown(labels, chosen) {
  const options = Object.entries(labels).map(([value, label]) =>
    h("option", { value, selected: value === chosen }, label),
  );
  return h("select", {}, options);
}

/** @param {HTMLElement} into */
export async function showModel(into) {
  /** @type {{choices: Record<string, any>, has_key: boolean, fixed: string[]}} */
  const { choices, has_key: hasKey, fixed } = await request("GET", "/api/pane/settings");
  const [chosenProvider, ...chosenName] = (choices.model ?? "").split(":");

  const provider = dropDown(PROVIDERS, chosenProvider);
  const address = h("input", { type: "url", value: choices.base_url });
  const key = h("input", { type: "password", autocomplete: "off", placeholder: hasKey && "A key is set" });
  const name = h("input", { value: chosenName.join(":"), spellcheck: "false" });
  const planner = dropDown(PLANNERS, choices.planner);
  const withhold = h("input", { type: "checkbox", checked: !choices.share_values });
  const offered = h("div", { class: "row" });
  const outcome = h("p", { role: "status" });

  const controls = {
    model: [provider, name],
    base_url: [address],
    api_key: [key],
    planner: [planner],
    share_values: [withhold],
  };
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
      key: (provider.value === "openai" && key.value.trim()) || null,
    };
  }

  /** @param {string} waiting @param {() => Promise<string>} work */
  async function report(waiting, work) {
    fill(outcome, waiting);
    outcome.className = "muted";
    try {
      fill(outcome, await work());
    } catch (error) {
      fill(outcome, reason(error));
      outcome.className = "wrong";
    }
  }

  async function listModels() {
    /** @type {string[]} */
    const models = await request("POST", `/api/pane/settings/models/${provider.value}`, entered("any"));
    const names = models.map((model) => model.slice(model.indexOf(":") + 1));
    fill(
      offered,
      names.map((each) => button(each, () => (name.value = each), { class: "chip" })),
    );
    return names.length ? "" : "The server has no models yet; add one there first.";
  }

  /** @param {string} method @param {string} path @param {unknown} body @param {string} done */
  async function change(method, path, body, done) {
    await request(method, path, body);
    await Promise.all([showModel(into), checkConnection()]);
    tell(done);
  }

  const forgetKey = () => change("DELETE", "/api/pane/settings/key", undefined, "The key is out of the keyring.");
  const keyField = h(
    "div",
    { class: "stack" },
    field("API key", key, h("p", { class: "muted" }, "Kept in the system keyring, for this server only.")),
    hasKey && !key.disabled && button("Remove the key", forgetKey),
  );
  const details = h(
    "div",
    { class: "stack" },
    field("Server address", address),
    keyField,
    field("Model", name),
    offered,
    field("Use the model", planner),
  );
  const list = button("List models", () => report("Asking the server…", listModels));
  const test = button("Test", () => report("Testing…", () => request("POST", "/api/pane/settings/test", entered())));

  function adapt() {
    details.hidden = list.hidden = test.hidden = !provider.value;
    keyField.hidden = provider.value !== "openai";
    address.placeholder = provider.value === "ollama" ? "Empty: this computer" : "Empty: OpenAI";
  }
  provider.addEventListener("change", () => {
    name.value = "";
    if (!address.disabled) address.value = "";
    fill(offered);
    fill(outcome);
    adapt();
  });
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
      h("div", { class: "row" }, submitButton("Save"), test, list),
      outcome,
    ),
  );
}
