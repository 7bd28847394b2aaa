/** Charts and pictures. */

import { addressOf, boxOf, heightOf, LAST_COLUMN, LAST_ROW, spanning } from "../../address.js";
import { forEach, sheetCalled } from "./ranges.js";

/** @import { Action, Handler } from "./job.js" */

const TRENDS = ["Linear", "Exponential", "Logarithmic", "Polynomial", "Power", "MovingAverage"];

/** Only newer versions tell which cells a chart or pivot table reads. */
export function tellsSources() {
  return Office.context.requirements.isSetSupported("ExcelApi", "1.15");
}

/** @param {Excel.Worksheet} sheet @param {string} reference like 'My sheet'!$B$2:$B$9 */
export function cellsAt(sheet, reference) {
  const [, quoted, bare, address] = /^=?(?:'(.*)'!|(.*)!)?(.*)$/.exec(reference) ?? [];
  const name = quoted?.replaceAll("''", "'") ?? bare;
  return (name ? sheetCalled(sheet, name) : sheet).getRange(address.replaceAll("$", ""));
}

/** @param {any} look @returns {Excel.ChartType} */
function excelType({ type, stacking, markers, line }) {
  const stacked = { stacked: "Stacked", percent: "Stacked100" }[/** @type {string} */ (stacking)] ?? "";
  const joined = { straight: "Lines", smooth: "Smooth" }[/** @type {string} */ (line)];
  /** @type {Record<string, string>} */
  const types = {
    column: `Column${stacked || "Clustered"}`,
    bar: `Bar${stacked || "Clustered"}`,
    line: `Line${markers ? "Markers" : ""}${stacked}`,
    area: `Area${stacked}`,
    pie: "Pie",
    doughnut: "Doughnut",
    scatter: `XYScatter${joined ? joined + (markers === false ? "NoMarkers" : "") : ""}`,
    radar: markers ? "RadarMarkers" : "Radar",
  };
  return /** @type {Excel.ChartType} */ (types[type ?? "column"]);
}

/** @param {string} name Excel's. A type that the backend has no word for has none here */
function typeInWords(name) {
  const type = /Column|Bar|Line(?!s)|Area|Pie|Doughnut|Scatter|Radar/.exec(name)?.[0].toLowerCase();
  const stacking = name.endsWith("100") ? "percent" : name.includes("Stacked") ? "stacked" : undefined;
  if (type !== "scatter") return { type, stacking, markers: name.includes("Markers") || undefined };
  const line = name.includes("Smooth") ? "smooth" : name.includes("Lines") ? "straight" : undefined;
  return { type, line, markers: name.includes("NoMarkers") ? false : undefined };
}

/** @param {Excel.Chart} chart @param {string} path @returns {any} */
function partOf(chart, path) {
  const second = () => chart.axes.getItem("Value", "Secondary");
  return path.split("/").reduce((/** @type {any} */ part, name) => (name === "second" ? second() : part[name]), chart);
}

/**
 * What a look asks of a chart's parts.
 * @param {any} look @param {boolean} hasAxes
 * @returns {[string, Record<string, unknown>][]}
 */
function settingsOf(look, hasAxes) {
  const { legend, labels, number_format: numberFormat } = look;
  const title = (/** @type {string | undefined} */ text) =>
    text ? { visible: true, text } : text === "" && { visible: false };
  /** @type {Record<string, any>} */
  const settings = {
    title: title(look.title),
    legend: legend && {
      visible: legend !== "none",
      position: legend === "none" ? undefined : legend[0].toUpperCase() + legend.slice(1),
    },
    dataLabels: labels && {
      showValue: labels === "value",
      showPercentage: hasAxes ? undefined : labels === "percent",
      numberFormat: labels === "value" ? numberFormat : undefined,
    },
    "axes/categoryAxis/title": hasAxes && title(look.x_title),
    "axes/valueAxis/title": hasAxes && title(look.y_title),
    "second/title": hasAxes && title(look.y2_title),
    "axes/valueAxis": hasAxes && { numberFormat, minimum: look.y_min, maximum: look.y_max },
  };
  return Object.entries(JSON.parse(JSON.stringify(settings))).filter(
    ([, values]) => values && Object.keys(values).length,
  );
}

/** @param {Excel.Chart} chart @param {[string, Record<string, unknown>][]} settings as they are now */
async function readSettings(chart, settings) {
  /** @type {[string, Record<string, unknown>][]} */
  const found = [];
  for (const [path, values] of settings) {
    const part = partOf(chart, path);
    // Excel may refuse the text or position of what is not shown.
    if ("visible" in values) await part.load("visible").context.sync();
    if ("visible" in values && !part.visible) {
      found.push([path, { visible: false }]);
      continue;
    }
    const keys = [...new Set([...Object.keys(values), ...(path.endsWith("title") ? ["text"] : [])])];
    await part.load(keys).context.sync();
    const own = Object.fromEntries(keys.filter((key) => part[key] !== null).map((key) => [key, part[key]]));
    // An automatic end of an axis reads as a number too. It is the one that making it automatic leaves as it is.
    for (const end of ["minimum", "maximum"].filter((key) => key in own)) {
      part[end] = "";
      await part.load(end).context.sync();
      if (part[end] === own[end]) own[end] = "";
    }
    found.push([path, own]);
  }
  return found;
}

/** @param {Excel.Chart} chart */
async function allSeries(chart) {
  const series = chart.series.load("items/name,items/chartType,items/axisGroup");
  await chart.context.sync();
  return series.items;
}

/** @param {Excel.Chart} chart @returns {Promise<any[]>} in the backend's words; none where Excel does not tell */
export async function readSeries(chart) {
  if (!tellsSources()) return [];
  const series = await allSeries(chart.load("chartType"));
  const dimensions = /** @type {Excel.ChartSeriesDimension[]} */ (
    chart.chartType.startsWith("XY") ? ["YValues", "XValues"] : ["Values", "Categories"]
  );
  const sources = series.map((one) => dimensions.map((dimension) => one.getDimensionDataSourceString(dimension)));
  await chart.context.sync();
  const found = series.map(({ name, chartType, axisGroup }, place) => {
    const [values, categories] = sources[place].map(({ value }) => value?.replace(/^=/, "") || undefined);
    const { type } = typeInWords(chartType);
    return {
      name,
      values,
      categories,
      secondary: axisGroup === "Secondary",
      type: type === typeInWords(chart.chartType).type ? undefined : type,
    };
  });
  const isOneRange = (/** @type {string} */ source) => /^[^([{]*![$A-Z\d:]+$|^'[^[]*'![$A-Z\d:]+$/.test(source);
  return found.every(({ values, categories }) => isOneRange(values ?? "") && (!categories || isOneRange(categories)))
    ? found
    : [];
}

/** @param {Excel.Worksheet} sheet @param {Excel.Chart} chart @param {any[]} wanted @param {any} look */
async function setSeries(sheet, chart, wanted, look) {
  const old = await allSeries(chart);
  // Added before the old ones go, since a chart without any forgets its axes.
  for (const { name, values, categories, type, secondary, color, invisible } of wanted) {
    const series = chart.series.add(name);
    series.setValues(cellsAt(sheet, values));
    if (categories) series.setXAxisValues(cellsAt(sheet, categories));
    if (type) series.chartType = excelType({ type, markers: look.markers });
    if (secondary) series.axisGroup = "Secondary";
    const isLine = ["line", "scatter", "radar"].includes(type ?? look.type);
    if (color && isLine) series.format.line.color = color;
    else if (color) series.format.fill.setSolidColor(color);
    if (invisible) series.format.fill.clear();
  }
  for (let place = old.length - 1; place >= 0; place--) chart.series.getItemAt(place).delete();
}

/** @param {Excel.Chart} chart @returns {Promise<string[][]>} the types of each series' trend lines */
async function readTrends(chart) {
  const lines = (await allSeries(chart)).map((series) => series.trendlines.load("items/type"));
  await chart.context.sync();
  return lines.map(({ items }) => items.map(({ type }) => type));
}

/** @type {Handler} Also the way back, which has Excel's own values under `raw`. */
export async function changeChart(sheet, step, keep) {
  const { look = {}, series, range, raw = {} } = step;
  const chart = sheet.charts.getItemOrNullObject(step.name).load("chartType,left,top,width,height");
  await sheet.context.sync();
  if (chart.isNullObject && step.raw) return;
  const kind = { ...typeInWords(chart.chartType), ...look };
  const changesType = ["type", "stacking", "markers", "line"].some((key) => key in look);
  const hasAxes = (/** @type {any} */ { type }) => !["pie", "doughnut"].includes(type);
  const settings = raw.settings ?? settingsOf(look, hasAxes(kind));
  await keep(async () => {
    const { chartType, left, top, width, height } = chart;
    const sources = series ? await readSeries(chart) : [];
    const hasSecond = (await allSeries(chart)).some(({ axisGroup }) => axisGroup === "Secondary");
    const present = settingsOf(
      { ...look, y2_title: hasSecond ? look.y2_title : undefined },
      hasAxes(typeInWords(chartType)),
    );
    const before = {
      own: { ...(changesType && { chartType }), ...(range && { left, top, width, height }) },
      settings: await readSettings(chart, present),
      trends: look.trend || series ? await readTrends(chart) : undefined,
    };
    return [{ step: "change_chart", name: step.name, raw: before, series: sources.length ? sources : undefined }];
  });

  if (changesType && excelType(kind) !== chart.chartType) chart.chartType = excelType(kind);
  Object.assign(chart, raw.own);
  if (series) await setSeries(sheet, chart, series, kind);
  if (range) chart.setPosition(...cornersOf(sheet, range));
  await sheet.context.sync();
  for (const [path, values] of settings) Object.assign(partOf(chart, path), values);

  const all = await allSeries(chart);
  const trend = TRENDS.filter((name) => name.toLowerCase() === look.trend?.replace("_", ""));
  const trends = raw.trends ?? (look.trend && all.map(() => trend));
  const old = trends ? await readTrends(chart) : [];
  all.forEach((one, place) => {
    if (trends && String(old[place]) !== String(trends[place] ?? [])) {
      for (let line = old[place].length - 1; line >= 0; line--) one.trendlines.getItem(line).delete();
      for (const type of trends[place] ?? []) one.trendlines.add(type);
    }
    if (kind.type === "line" && look.line === "none") one.format.line.lineStyle = "None";
    else if (kind.type === "line" && look.line) one.smooth = look.line === "smooth";
    if (!series?.[place]?.invisible) return;
    one.hasDataLabels = false;
    if (look.legend && look.legend !== "none") chart.legend.legendEntries.getItemAt(place).visible = false;
  });
}

/** @param {Excel.Worksheet} sheet @param {string} range @returns {[Excel.Range, Excel.Range]} */
function cornersOf(sheet, range) {
  const { top, left, bottom, right } = boxOf(range);
  return [sheet.getCell(top, left), sheet.getCell(bottom, right)];
}

/** @type {Handler} Given a block of cells Excel would guess the series, and take years for one. So it is told each. */
export async function addChart(sheet, step, keep) {
  const { values } = step.series[0];
  const isRow = heightOf(boxOf(values.slice(values.lastIndexOf("!") + 1))) === 1;
  const chart = sheet.charts.add(excelType(step.look), cellsAt(sheet, values), isRow ? "Rows" : "Columns").load("name");
  await sheet.context.sync();
  const added = { step: "delete_drawing", name: chart.name };
  await keep(() => [added]);
  chart.name = step.name;
  await sheet.context.sync();
  added.name = step.name;
  const legend = step.series.length > 1 || ["pie", "doughnut"].includes(step.look.type) ? "bottom" : "none";
  await changeChart(sheet, { ...step, look: { title: "", legend, ...step.look } }, async () => {});
}

/** @type {Handler} */
export async function addPicture(sheet, step, keep) {
  const cells = sheet.getRange(step.range).load("left,top,width,height");
  const picture = sheet.shapes.addImage(step.png);
  picture.name = step.name;
  await keep(() => [{ step: "delete_drawing", name: step.name }]);
  await sheet.context.sync();
  const { left, top, width, height } = step.place ?? cells;
  const size = step.place ? { lockAspectRatio: false, width, height } : { lockAspectRatio: true, width };
  Object.assign(picture, { altTextDescription: step.description || step.name, left, top, ...size });
}

/** @type {Handler} */
export async function deleteDrawing(sheet, { name }, keep) {
  const charts = sheet.charts.load("items/name");
  const shapes = sheet.shapes.load("items/name,items/left,items/top,items/width,items/height");
  await sheet.context.sync();
  const [chart, shape] = [charts.items.find((one) => one.name === name), shapes.items.find((one) => one.name === name)];
  /** @type {Action[]} */
  let way = [];
  await keep(async () => {
    if (chart) way = (await readCharts(sheet)).filter((own) => own.name === name && own.series.length && own.look.type);
    else if (shape) {
      const image = shape.getAsImage("PNG");
      await sheet.context.sync();
      const { left, top, width, height } = shape;
      way = [{ step: "add_picture", name, range: "A1", png: image.value, place: { left, top, width, height } }];
    }
    return [];
  });
  (chart ?? shape)?.delete();
  await sheet.context.sync();
  await keep(() => way);
}

/**
 * The cells that drawings cover. Excel tells only points, so rows and columns are searched for them.
 * @param {Excel.Worksheet} sheet @param {{left: number, top: number, width: number, height: number}[]} drawings
 */
async function covered(sheet, drawings) {
  const searches = drawings.flatMap(({ left, top, width, height }) =>
    [top + 1, left + 1, top + height - 1, left + width - 1].map((points, side) => {
      return { points, isRow: side % 2 === 0, first: 0, last: side % 2 ? LAST_COLUMN : LAST_ROW };
    }),
  );
  for (let open = searches; open.length; open = open.filter(({ first, last }) => first < last)) {
    /** @type {(() => void)[]} */
    const narrowings = [];
    await forEach(
      sheet,
      open,
      (search) => {
        const { first, last, isRow, points } = search;
        // Most lie near the top left, so the first steps double.
        const steps =
          last - first > 1024
            ? (/** @type {number} */ n) => 2 ** (n + 4)
            : (/** @type {number} */ n) => (n + 1) * Math.ceil((last - first) / 16);
        for (const at of Array.from({ length: 16 }, (_, n) => first + steps(n)).filter((line) => line <= last)) {
          const cell = sheet.getCell(isRow ? at : 0, isRow ? 0 : at).load(isRow ? "top" : "left");
          narrowings.push(() => {
            if ((isRow ? cell.top : cell.left) <= points) search.first = Math.max(search.first, at);
            else search.last = Math.min(search.last, at - 1);
          });
        }
      },
      20,
    );
    for (const narrow of narrowings) narrow();
  }
  return drawings.map((_, place) => {
    const [top, left, bottom, right] = searches.slice(place * 4).map(({ first }) => first);
    return addressOf(spanning([top, left], [bottom, right]));
  });
}

/** @param {Excel.Worksheet} sheet @returns {Promise<Action[]>} the steps that would make its charts */
export async function readCharts(sheet) {
  const charts = sheet.charts.load("items/name,items/chartType,items/left,items/top,items/width,items/height");
  await sheet.context.sync();
  const ranges = await covered(sheet, charts.items);
  const steps = [];
  for (const [place, chart] of charts.items.entries()) {
    const kind = typeInWords(chart.chartType);
    const hasAxes = kind.type !== undefined && !["pie", "doughnut"].includes(kind.type);
    const asked = settingsOf({ title: "?", x_title: "?", y_title: "?", legend: "top", labels: "value" }, hasAxes);
    const found = Object.fromEntries(await readSettings(chart, asked).catch(() => [])); // the newest types refuse some
    const { legend, dataLabels: labels } = /** @type {any} */ (found);
    const side = ["top", "bottom", "left", "right"].find((word) => word === legend?.position?.toLowerCase());
    const look = {
      ...kind,
      title: found.title?.text,
      x_title: found["axes/categoryAxis/title"]?.text,
      y_title: found["axes/valueAxis/title"]?.text,
      legend: legend?.visible === false ? "none" : side,
      labels: labels?.showValue ? "value" : labels?.showPercentage ? "percent" : undefined,
    };
    const series = await readSeries(chart).catch(() => []);
    steps.push(JSON.parse(JSON.stringify({ step: "add_chart", name: chart.name, range: ranges[place], look, series })));
  }
  return steps;
}

/** @param {Excel.Worksheet} sheet */
export async function readPictures(sheet) {
  const shapes = sheet.shapes.load("items/name,items/type,items/left,items/top,items/width,items/height");
  await sheet.context.sync();
  const pictures = shapes.items.filter(({ type }) => type === "Image");
  const ranges = await covered(sheet, pictures);
  return pictures.map(({ name }, place) => ({ name, range: ranges[place], png: "" }));
}
