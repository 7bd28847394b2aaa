/**
 * The references of rules, validations and charts, on every sheet. Deleting cells shrinks or breaks them, and
 * inserting the cells again does not mend that. The backend does the same for formulas and names.
 */

import { boxOf } from "../../address.js";
import { cellsAt, readSeries } from "./drawings.js";
import { readRules, readValidations, replaceRule, restoreValidations } from "./rules.js";

/** @import { Action, Handler } from "./job.js" */

const WHOLE = boxOf("A:XFD");

/** @param {unknown} part */
function hasFormula(part) {
  return JSON.stringify(part ?? "").includes('"=');
}

/** @param {unknown} one @param {unknown} other */
function isSame(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** @param {Excel.Worksheet} sheet */
async function read(sheet) {
  const charts = sheet.charts.load("items/name");
  const rules = (await readRules(sheet, WHOLE)).filter(({ rule }) => hasFormula(rule));
  const validations = (await readValidations(sheet, [WHOLE])).filter(({ value }) => hasFormula(value.rule));
  const series = [];
  for (const chart of charts.items) series.push({ name: chart.name, series: await readSeries(chart).catch(() => []) });
  return { rules, validations, charts: series.filter((chart) => chart.series.length) };
}

/** @param {Excel.RequestContext} context @returns {Promise<Action[]>} */
export async function referencesBack(context) {
  const sheets = context.workbook.worksheets.load("items/name");
  await context.sync();
  const actions = [];
  for (const sheet of sheets.items) {
    const { rules, validations, charts } = await read(sheet);
    const found = { rules: rules.map(({ rule }) => rule), validations, charts };
    if (Object.values(found).some(({ length }) => length))
      actions.push({ step: "mend_references", sheet: sheet.name, ...found });
  }
  return actions;
}

/** @type {Handler} Only of what is still there, in its old place. */
export async function mendReferences(sheet, kept, keep) {
  const now = await read(sheet);
  const lost = kept.rules.filter((/** @type {any} */ old) => !now.rules.some(({ rule }) => isSame(rule, old)));
  for (const found of now.rules
    .filter(({ rule }) => !kept.rules.some((/** @type {any} */ old) => isSame(rule, old)))
    .reverse()) {
    const place = lost.findLastIndex(
      (/** @type {any} */ old) => old.type === found.rule.type && old.range === found.rule.range,
    );
    if (place >= 0) replaceRule(sheet, found, lost.splice(place, 1)[0]);
  }

  const parts = kept.validations.filter((/** @type {any} */ old) =>
    now.validations.some(({ box, value }) => isSame(box, old.box) && !isSame(value.rule, old.value.rule)),
  );
  const boxes = parts.map((/** @type {any} */ { box }) => box);
  if (parts.length) await restoreValidations(sheet, { step: "", boxes, parts }, keep);

  const charts = sheet.charts.load("items/name");
  await sheet.context.sync();
  for (const { name, series } of kept.charts) {
    const chart = charts.items.find((own) => own.name === name);
    const natives = chart?.series.load("items/name");
    await sheet.context.sync();
    if (natives?.items.length !== series.length) continue;
    const has = now.charts.find((own) => own.name === name)?.series ?? [];
    series.forEach((/** @type {any} */ { values, categories }, /** @type {number} */ place) => {
      if (values !== has[place]?.values) natives?.items[place].setValues(cellsAt(sheet, values));
      if (categories && categories !== has[place]?.categories)
        natives?.items[place].setXAxisValues(cellsAt(sheet, categories));
    });
  }
}
