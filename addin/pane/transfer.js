/** Moving things in and out: the clipboard, downloads and uploads. */

import { request, send } from "../backend.js";
import { attempt, button, tell } from "./controls.js";
import { h, icon } from "./dom.js";

/**
 * Rows that paste as cells. Excel takes the HTML, whose style keeps text as text.
 * @param {import("./types.js").Value[][]} rows
 */
export function copyRows(rows) {
  /** @param {import("./types.js").Value} value */
  const cell = (value) => {
    const isText = typeof value === "string" && !/^\d{4}-\d\d-\d\d$/.test(value);
    return h("td", { style: isText && 'mso-number-format:"\\@"' }, forPasting(value));
  };
  /** @param {import("./types.js").Value} value */
  const plain = (value) => {
    const text = forPasting(value).replace(/[\t\r\n]+/g, " ");
    return typeof value === "string" && /^\s*"?[=+\-@]/.test(text) ? `'${text}` : text;
  };
  const table = h("table");
  for (const row of rows) table.append(h("tr", {}, row.map(cell)));
  copy({ "text/plain": rows.map((row) => row.map(plain).join("\t")).join("\n"), "text/html": table.outerHTML });
}

/**
 * Numbers are pasted as if typed, so they need this computer's decimal sign.
 * @param {import("./types.js").Value} value
 */
function forPasting(value) {
  if (typeof value !== "number") return String(value ?? "");
  return value.toLocaleString(undefined, { useGrouping: false, maximumSignificantDigits: 15 });
}

/** @param {string} text */
export function copyText(text) {
  copy({ "text/plain": text });
}

/**
 * Excel on the web denies its add-ins `navigator.clipboard`; the older command works everywhere.
 * @param {Record<string, string>} forms by media type
 */
function copy(forms) {
  /** @param {ClipboardEvent} event */
  const supply = (event) => {
    for (const [type, content] of Object.entries(forms)) event.clipboardData?.setData(type, content);
    event.preventDefault();
  };
  document.addEventListener("copy", supply);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", supply);
  if (!copied) throw new Error("The browser refused to copy; select the text and copy it yourself.");
  tell("Copied.");
}

/** @param {string} url @param {string} name */
export async function saveAs(url, name) {
  if (!("Office" in window) || Office.context?.platform !== Office.PlatformType.Mac) {
    return h("a", { href: url, download: name }).click();
  }
  // Excel for Mac ignores downloads, but the backend is on the same computer.
  const file = await (await fetch(url)).blob();
  const saved = await request("POST", `/api/workbook/download?${new URLSearchParams({ name })}`, file);
  tell(`Saved ${saved.name} in ${saved.folder}.`);
}

/** @param {string} method @param {string} path @param {unknown} [body] */
export async function download(method, path, body) {
  const response = await send(method, path, body);
  const [, quoted, encoded] =
    /filename(?:="(.*)"|\*=utf-8''(.*))/.exec(response.headers.get("Content-Disposition") ?? "") ?? [];
  const url = URL.createObjectURL(await response.blob());
  await saveAs(url, quoted ?? decodeURIComponent(encoded));
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** @param {string} id */
export function downloadCopyButton(id) {
  const path = `/api/pane/copy?${new URLSearchParams({ workbook_id: id })}`;
  return button([icon("insert"), "Download edited copy"], () => download("GET", path));
}

/**
 * One bad file does not keep the others out.
 * @param {File[]} files
 * @param {(id: string) => void} onAdded
 */
export async function upload(files, onAdded) {
  const failures = [];
  for (const file of files) {
    try {
      const { id, message } = await request("POST", `/api/pane/files?${new URLSearchParams({ name: file.name })}`, file);
      tell(message ?? `Added ${file.name}.`);
      onAdded(id);
    } catch (error) {
      failures.push(/** @type {Error} */ (error).message);
    }
  }
  if (failures.length) throw new Error(failures.join(" "));
}

/** @param {(id: string) => void} onAdded */
export function uploadButton(onAdded) {
  const picker = h("input", { type: "file", multiple: true, accept: ".xlsx,.xlsm,.xlsb,.xls,.ods,.csv,.tsv" });
  picker.addEventListener("change", async () => {
    await attempt(() => upload([...(picker.files ?? [])], onAdded));
    picker.value = ""; // so that the same file can be picked again
  });
  return button([icon("upload"), "Add files"], () => picker.click());
}
