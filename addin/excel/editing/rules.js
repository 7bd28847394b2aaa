/** Conditional formats and data validation. */

import { addressOf, around, boxesOf, boxOf, overlap, within } from "../../address.js";
import { cutter, forEach, plain, rangeAt, uniformParts } from "./ranges.js";

/**
 * @import { Box } from "../../address.js"
 * @import { Action, Handler } from "./job.js"
 * @typedef {{type: string, range: string, stopIfTrue?: boolean, details: any}} Rule
 */

const FORMAT = "format/font/color,format/font/bold,format/font/italic,format/font/strikethrough,format/fill/color";
/** For each type of rule: the property that holds its details, and those. @type {Record<string, [string, string]>} */
const DETAILS = {
  Custom: ["custom", `rule/formula,${FORMAT}`],
  CellValue: ["cellValue", `rule,${FORMAT}`],
  ContainsText: ["textComparison", `rule,${FORMAT}`],
  PresetCriteria: ["preset", `rule,${FORMAT}`],
  TopBottom: ["topBottom", `rule,${FORMAT}`],
  ColorScale: ["colorScale", "criteria"],
  DataBar: [
    "dataBar",
    "lowerBoundRule,upperBoundRule,showDataBarOnly,positiveFormat/fillColor,positiveFormat/gradientFill",
  ],
  IconSet: ["iconSet", "style,criteria,reverseIconOrder,showIconOnly"],
};

/** @param {Excel.ConditionalFormat} native @param {string} type @returns {any} */
function detailsOf(native, type) {
  return /** @type {any} */ (native)[DETAILS[type][0]];
}

/**
 * The rules that touch a box, first in priority first.
 * @param {Excel.Worksheet} sheet @param {Box} box
 * @returns {Promise<{native: Excel.ConditionalFormat, priority: number, rule: Rule}[]>}
 */
export async function readRules(sheet, box) {
  const { items } = await loaded(
    rangeAt(sheet, box).conditionalFormats.load("items/type,items/priority,items/stopIfTrue"),
  );
  const known = items.filter(({ type }) => type in DETAILS).sort((one, other) => one.priority - other.priority);
  const ranges = known.map((native) => native.getRanges().load("address"));
  const details = known.map((native) => detailsOf(native, native.type).load(DETAILS[native.type][1]));
  await sheet.context.sync();
  return known.map((native, place) => {
    const { type, stopIfTrue, priority } = native;
    const range = boxesOf(ranges[place].address).map(addressOf).join();
    return { native, priority, rule: plain({ type, range, stopIfTrue: stopIfTrue || null, details: details[place] }) };
  });
}

/** @template {OfficeExtension.ClientObject} T @param {T} object */
async function loaded(object) {
  await object.context.sync();
  return object;
}

/** @param {Excel.Worksheet} sheet @param {Rule} rule */
function add(sheet, { type, range, stopIfTrue, details }) {
  const native = sheet.getRanges(range).conditionalFormats.add(/** @type {any} */ (type));
  // Excel gives "" for a colour that a rule leaves alone, and does not take it back.
  detailsOf(native, type).set(
    JSON.parse(JSON.stringify(details), (key, value) => (/color$/i.test(key) && !value ? undefined : value)),
  );
  if (stopIfTrue) native.stopIfTrue = true;
  return native;
}

/** @param {Excel.Worksheet} sheet @param {Box[]} boxes @returns {Promise<Action[]>} */
export async function rulesBack(sheet, boxes) {
  const touches = (/** @type {Box} */ area) => boxes.some((box) => overlap(box, area));
  const areas = (await readRules(sheet, around(boxes))).flatMap(({ rule }) => boxesOf(rule.range)).filter(touches);
  if (!areas.length) return [];
  const box = around([...areas, ...boxes.slice(0, 1)]);
  return [
    {
      step: "restore_rules",
      box,
      rules: (await readRules(sheet, box)).map(({ rule, priority }) => ({ rule, priority })),
    },
  ];
}

/** @type {Handler} Rules that are still the same are left alone, since not all of a rule can be read. */
export async function restoreRules(sheet, step) {
  /** @type {{rule: Rule, priority: number}[]} */
  const missing = [...step.rules];
  for (const { native, rule } of (await readRules(sheet, step.box)).reverse()) {
    const place = missing.findIndex((own) => JSON.stringify(own.rule) === JSON.stringify(rule));
    if (place < 0) native.delete();
    else missing.splice(place, 1);
  }
  for (const { rule, priority } of missing) add(sheet, rule).priority = priority;
}

/**
 * @param {Excel.Worksheet} sheet @param {{native: Excel.ConditionalFormat, priority: number}} old @param {Rule} rule
 */
export function replaceRule(sheet, { native, priority }, rule) {
  native.delete();
  add(sheet, rule).priority = priority;
}

/** @type {Handler} */
export async function addRule(sheet, step, keep) {
  const { color, fill, bold, italic, strike } = step.look;
  const format = plain({ font: { color, bold, italic, strikethrough: strike }, fill: { color: fill } });
  const [low, ...higher] = step.colors;
  const criteria = {
    minimum: { type: "LowestValue", color: low },
    ...(higher.length > 1 && { midpoint: { type: "Percentile", formula: "50", color: higher[0] } }),
    maximum: { type: "HighestValue", color: higher.at(-1) },
  };
  /** @type {Record<string, [string, object]>} */
  const kinds = {
    formula: ["Custom", { rule: { formula: step.formula }, format }],
    duplicates: ["PresetCriteria", { rule: { criterion: "DuplicateValues" }, format }],
    scale: ["ColorScale", { criteria }],
    bar: ["DataBar", { positiveFormat: { fillColor: low } }],
    icons: ["IconSet", { style: "ThreeTrafficLights1" }],
  };
  const [type, details] = kinds[step.kind];
  const box = boxOf(step.range);
  const count = (await readRules(sheet, box)).length;
  await keep(() => [{ step: "drop_rule", type, range: addressOf(box), count }]);
  add(sheet, { type, range: step.range, details }).priority = 0;
}

/** @type {Handler} Its id does not last, but the newest rule of its kind and range comes first. */
export async function dropRule(sheet, { type, range, count }) {
  const rules = await readRules(sheet, boxOf(range));
  if (rules.length > count) rules.find(({ rule }) => rule.type === type && rule.range === range)?.native.delete();
}

/** @type {Handler} */
export async function clearRules(sheet, step, keep) {
  const box = boxOf(step.range);
  await keep(() => rulesBack(sheet, [box]));
  await forEach(sheet, (await cutter(sheet))(box), (part) => rangeAt(sheet, part).conditionalFormats.clearAll());
}

/** @param {Rule} rule as the steps that would make it */
export function ruleSteps({ type, range, details }) {
  const { font = {}, fill = {} } = details.format ?? {};
  const { minimum, midpoint, maximum } = type === "ColorScale" ? details.criteria : /** @type {any} */ ({});
  const isDuplicates = details.rule?.criterion === "DuplicateValues";
  return range.split(",").map((area) => ({
    range: area,
    kind:
      { Custom: "formula", ColorScale: "scale", DataBar: "bar", IconSet: "icons" }[type] ??
      (isDuplicates ? "duplicates" : "other"),
    formula: details.rule?.formula,
    look: {
      color: font.color || undefined,
      fill: fill.color || undefined,
      bold: font.bold,
      italic: font.italic,
      strike: font.strikethrough,
    },
    colors: [minimum?.color, midpoint?.color, maximum?.color, details.positiveFormat?.fillColor].filter(Boolean),
  }));
}

/** The property of a validation's rule for each of the backend's kinds. */
const KINDS = {
  list: "list",
  whole: "wholeNumber",
  decimal: "decimal",
  date: "date",
  length: "textLength",
  formula: "custom",
};

/**
 * @param {Excel.Worksheet} sheet @param {Box[]} boxes
 * @returns {Promise<Box[]>} the areas with a validation that touch them
 */
async function validated(sheet, boxes) {
  const cells = await loaded(sheet.getRange().getSpecialCellsOrNullObject("DataValidations").load("address"));
  return cells.isNullObject ? [] : boxesOf(cells.address).filter((area) => boxes.some((box) => overlap(box, area)));
}

/**
 * @param {Excel.Worksheet} sheet @param {Box[]} boxes
 * @returns {Promise<{box: Box, value: any}[]>} whole, so that one which is put back stays in one piece
 */
export async function readValidations(sheet, boxes) {
  const areas = await validated(sheet, boxes);
  const isMixed = (/** @type {string} */ type) => ["Inconsistent", "MixedCriteria"].includes(type);
  const parts = await uniformParts(sheet, areas, (range) => {
    const own = range.dataValidation.load("type,rule,errorAlert,prompt,ignoreBlanks");
    return () => {
      const { type, rule, errorAlert, prompt, ignoreBlanks } = own;
      return isMixed(type) ? null : plain({ rule: type === "None" ? null : rule, errorAlert, prompt, ignoreBlanks });
    };
  });
  return parts.filter(({ value }) => value);
}

/** @param {Excel.Worksheet} sheet @param {Box[]} boxes @returns {Promise<Action[]>} */
export async function validationsBack(sheet, boxes) {
  const parts = await readValidations(sheet, boxes);
  return [{ step: "restore_validations", boxes: [...boxes, ...parts.map(({ box }) => box)], parts }];
}

/** @type {Handler} */
export async function restoreValidations(sheet, step) {
  const cut = await cutter(sheet);
  const present = (await validated(sheet, step.boxes)).flatMap((area) => within(step.boxes, area));
  await forEach(sheet, present.flatMap(cut), (box) => rangeAt(sheet, box).dataValidation.clear());
  for (const { box, value } of step.parts) {
    // A formula is written for the first cell of its range, so that range stays whole.
    const parts = JSON.stringify(value.rule ?? "").includes('"=') ? [box] : cut(box);
    await forEach(sheet, parts, (part) => Object.assign(rangeAt(sheet, part).dataValidation, value));
  }
}

/** @type {Handler} The ends of a date's range come as ISO text. */
export async function validate(sheet, step, keep) {
  const { kind, low, high, message } = step;
  const box = boxOf(step.range);
  await keep(() => validationsBack(sheet, [box]));
  const [hasLow, hasHigh] = [low !== undefined, high !== undefined];
  const limits =
    hasLow && hasHigh
      ? { operator: "Between", formula1: low, formula2: high }
      : { operator: hasHigh ? "LessThanOrEqualTo" : "GreaterThanOrEqualTo", formula1: high ?? low ?? -1e307 };
  const list = { inCellDropDown: true, source: step.formula ?? step.choices.join() };
  const rule = {
    [KINDS[/** @type {keyof typeof KINDS} */ (kind)]]:
      kind === "list" ? list : kind === "formula" ? { formula: step.formula } : limits,
  };
  const value = { rule, errorAlert: { showAlert: true, style: "Stop", title: "", message: message ?? "" } };
  await restoreValidations(sheet, { step: "", boxes: [box], parts: kind === "any" ? [] : [{ box, value }] }, keep);
}

/** @param {{box: Box, value: any}} validation as the step that would set it */
export function validationStep({ box, value: { rule = {}, errorAlert } }) {
  const [kind, property] = Object.entries(KINDS).find(([, name]) => rule[name]) ?? ["any", ""];
  const { source, formula, operator, formula1, formula2 } = rule[property] ?? {};
  const isTyped = source !== undefined && !source.startsWith("=");
  /** @param {any} end */
  const number = (end) => {
    const serial = Date.parse(/^\d{4}-/.test(end) ? end : `${end} UTC`) / 86_400_000 + 25_569;
    const found = kind === "date" && Number.isNaN(Number(end)) ? serial : Number(String(end).replace(/^=/, ""));
    return Math.abs(found) < 1e307 ? found : undefined;
  };
  const [low, high] =
    { Between: [formula1, formula2], GreaterThanOrEqualTo: [formula1], LessThanOrEqualTo: [undefined, formula1] }[
      /** @type {string} */ (operator)
    ] ?? [];
  const choices = isTyped ? source.split(",") : [];
  const message = errorAlert?.message || undefined;
  return {
    range: addressOf(box),
    kind,
    choices,
    formula: isTyped ? undefined : (source ?? formula),
    low: number(low),
    high: number(high),
    message,
  };
}
