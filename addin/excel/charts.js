/** An answer's chart as one of Excel's own. Its figures go on a new sheet, which Undo removes with it. */

import { workbookId } from "./connection.js";
import { apply, previewEdits, undo } from "./edits.js";
import { run } from "./run.js";

const SHEET = "GEDA chart"; // the backend does not take sheets named so for data
const MOST_SERIES = 255;

/**
 * @typedef {string | number | boolean | null} Value
 * @typedef {{name: string, values: Value[], x?: Value[] | null, axis?: string, facet?: string | null}} Series
 * @typedef {object} Chart
 * @property {string} type
 * @property {Value[]} x
 * @property {Series[]} series
 * @property {string} [title]
 * @property {string} [x_title]
 * @property {string} [y_title]
 * @property {boolean} [stacked]
 * @property {boolean} [horizontal]
 * @property {number | null} [bins]
 *
 * @typedef {{header: string, values: Value[]}} Column
 * @typedef {{name: string, x: number | null, y: number, length: number, right: boolean}} Plotted its columns
 */

/**
 * @param {Chart} chart
 * @returns {Promise<string>} the name of the new sheet
 */
export async function insertChart(chart) {
  const type = excelType(chart);
  if (!type) throw new Error("Excel has no chart of this kind; insert it as an image.");
  if (chart.series.length > MOST_SERIES) throw new Error("Excel draws 255 series at most; insert it as an image.");
  const { columns, plotted } = arrange(chart.type === "histogram" ? binned(chart) : chart);
  const height = Math.max(...columns.map(({ values }) => values.length));
  if (!height || !plotted.length) throw new Error("This chart has no figures to draw.");

  const rows = Array.from({ length: height }, (_, row) => columns.map(({ values }) => values[row] ?? null));
  const headers = columns.map(({ header }) => header);
  const preview = await previewEdits([
    { kind: "sheet", workbook: "", workbook_id: workbookId(), sheet: SHEET, columns: headers, rows },
  ]);
  await apply(preview);
  const { sheet } = preview.areas[0];
  try {
    await run((context) => draw(context.workbook.worksheets.getItem(sheet), chart, type, plotted, columns.length));
  } catch (error) {
    await undo().catch(() => {});
    throw error;
  }
  return sheet;
}

/** @param {Chart} chart */
function excelType({ type, stacked, horizontal }) {
  const kinds = Excel.ChartType;
  const columns = stacked ? kinds.columnStacked : kinds.columnClustered;
  const bars = stacked ? kinds.barStacked : kinds.barClustered;
  return {
    bar: horizontal ? bars : columns,
    histogram: columns,
    line: kinds.line,
    area: stacked ? kinds.areaStacked : kinds.area,
    scatter: kinds.xyscatter,
    pie: kinds.pie,
    box: kinds.boxwhisker,
  }[type];
}

/** @param {Chart} chart */
function arrange(chart) {
  /** @type {Column[]} */
  const columns = [];
  /** @param {string} header @param {Value[]} values */
  const add = (header, values) => columns.push({ header, values }) - 1;
  const xTitle = chart.x_title || "Label";
  const isPaired = chart.type === "scatter";
  // Excel's series share one list of categories, so each is lined up with it. Only scatter plots bring their own.
  const hasOwn = chart.series.some(({ x }) => x);
  const labels = hasOwn && !isPaired ? [...new Set([...chart.x, ...chart.series.flatMap(({ x }) => x ?? [])])] : chart.x;
  const needsShared = chart.type !== "box" && !(isPaired && chart.series.every(({ x }) => x));
  const shared = needsShared ? add(xTitle, labels) : null;

  const plotted = chart.series.map((series) => {
    const name = series.facet ? `${series.name} (${series.facet})` : series.name;
    const x = isPaired && series.x ? add(`${xTitle} (${name})`, series.x) : shared;
    const own = needsShared && !isPaired && series.x;
    const values = own ? labels.map((label) => series.values[own.indexOf(label)]) : series.values;
    return { name, x, y: add(name, values), length: values.length, right: series.axis === "right" };
  });
  return { columns, plotted };
}

/**
 * Counts as columns, so that the bins are there to be seen in the cells.
 * @param {Chart} chart
 * @returns {Chart}
 */
function binned(chart) {
  const numbers = chart.series.map(({ values }) => values.filter((value) => typeof value === "number"));
  const all = numbers.flat().sort((first, second) => first - second);
  if (!all.length) return { ...chart, x: [], series: [] };
  const [low, high] = [all[0], all[all.length - 1]];
  const bins = low === high ? 1 : chart.bins || Math.ceil(Math.log2(all.length) + 1);
  const step = (high - low) / bins;
  /** @param {number} bin */
  const edge = (bin) => Number((low + bin * step).toPrecision(5));
  const series = chart.series.map((each, place) => {
    const counts = new Array(bins).fill(0);
    for (const value of numbers[place]) counts[step ? Math.min(bins - 1, Math.floor((value - low) / step)) : 0]++;
    return { ...each, x: null, values: counts };
  });
  return { ...chart, series, x: Array.from({ length: bins }, (_, bin) => `${edge(bin)} to ${edge(bin + 1)}`) };
}

/**
 * @param {Excel.Worksheet} sheet
 * @param {Chart} chart
 * @param {Excel.ChartType} type
 * @param {Plotted[]} plotted
 * @param {number} width of the figures, in columns
 */
async function draw(sheet, chart, type, plotted, width) {
  // Given all the columns, Excel would guess which are series, and take years for one. So it gets the first
  // alone and is told the rest. Series cannot be added to a box plot, which has no categories to mistake.
  const isBox = chart.type === "box";
  const longest = Math.max(...plotted.map(({ length }) => length));
  const source = sheet.getRangeByIndexes(0, plotted[0].y, (isBox ? longest : plotted[0].length) + 1, isBox ? width : 1);
  const drawn = sheet.charts.add(type, source, "Columns");
  drawn.name = SHEET;
  drawn.setPosition(sheet.getCell(1, width + 1), sheet.getCell(21, width + 10));
  if (chart.title) drawn.title.text = chart.title;
  if (!isBox) {
    plotted.forEach(({ name, x, y, length, right }, place) => {
      const series = place ? drawn.series.add(name) : drawn.series.getItemAt(0);
      series.setValues(sheet.getRangeByIndexes(1, y, length, 1));
      if (x !== null) series.setXAxisValues(sheet.getRangeByIndexes(1, x, length, 1));
      if (right && chart.type === "bar") series.chartType = "Line"; // columns on two axes would hide each other
      if (right) series.axisGroup = "Secondary";
    });
    drawn.legend.visible = plotted.length > 1 || chart.type === "pie";
  }
  if (!isBox && chart.type !== "pie") {
    if (chart.x_title) drawn.axes.categoryAxis.title.text = chart.x_title;
    if (chart.y_title) drawn.axes.valueAxis.title.text = chart.y_title;
  }
  await sheet.context.sync();
}
