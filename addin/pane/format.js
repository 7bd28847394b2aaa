/** Values as text. It follows the parts of an Excel number format that matter for reading. */

/**
 * @param {import("./types.js").Value} value
 * @param {string | null} [format]
 */
export function formatValue(value, format) {
  if (value === null) return "";
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  if (typeof value === "string") return value.replace(/^(\d{4}-\d\d-\d\d)T(?:00:00:00$|(?=\d\d:))/, "$1 ").trimEnd();
  const plain = (format ?? "")
    .split(";")[0]
    .replace(/\[\$([^-\]]*)[^\]]*\]/g, '"$1"') // a currency with its locale
    .replace(/\[[^\]]*\]|[_*].|\\/g, ""); // colours, padding and escapes
  const parts = /^((?:"[^"]*"|[^#0"])*)([#0,]*[#0])(?:\.([#0]+))?((?:"[^"]*"|[^#0",])*)$/.exec(plain);
  if (!parts) return general(value);
  const [, before, whole, decimals = "", after] = parts;
  const isPercent = (before + after).replace(/"[^"]*"/g, "").includes("%");
  const digits = Math.abs(isPercent ? value * 100 : value).toLocaleString("en", {
    useGrouping: whole.includes(","),
    minimumFractionDigits: Math.min(20, decimals.replaceAll("#", "").length),
    maximumFractionDigits: Math.min(20, decimals.length),
  });
  return (value < 0 ? "-" : "") + (before + digits + after).replaceAll('"', "");
}

/**
 * A whole number may be a year or a code, so it gets no separators.
 * @param {number} value
 */
function general(value) {
  if (Number.isInteger(value)) return String(value);
  return value.toLocaleString(
    "en",
    Math.abs(value) < 100 ? { maximumSignificantDigits: 5 } : { maximumFractionDigits: 2 },
  );
}

/** @param {import("./types.js").Source} source */
export function sourceLabel(source) {
  return `${source.workbook} · ${source.sheet}!${source.range}`;
}
