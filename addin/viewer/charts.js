/** A sheet's own chart, drawn about as Excel would. */

import { chartView } from "../pane/chat/chart.js";
import { h } from "../pane/dom.js";

/**
 * @typedef {object} Series
 * @property {string} name
 * @property {(string | number)[]} x
 * @property {(number | null)[]} y
 * @property {string | null} type
 * @property {boolean} secondary
 * @property {string | null} color
 * @property {boolean} invisible
 * @typedef {{name: string, range: string, look: Record<string, any>, series: Series[]}} Chart
 */

const COLOURS = ["#4472c4", "#ed7d31", "#a5a5a5", "#ffc000", "#5b9bd5", "#70ad47", "#264478", "#9e480e"];
const TITLE_HEIGHT = 28;

/** @param {Chart} chart @param {number} height in pixels */
export function chartBox({ name, look, series }, height) {
  const trend =
    look.trend && !["none", "linear"].includes(look.trend) && `with a ${look.trend.replace("_", " ")} trend line`;
  const title = h("strong", {}, look.title, trend && h("span", { class: "muted" }, ` ${trend}`));
  if (!look.type || !series.length) return h("div", { class: "drawing picture muted" }, `Chart: ${look.title || name}`);
  const data = series.flatMap((one, place) => traces(one, look, one.color ?? COLOURS[place % COLOURS.length]));
  const figure = { data, layout: { ...layoutOf(look, series), height: height - TITLE_HEIGHT - 10 } };
  return h("div", { class: "drawing" }, title, chartView(figure, look.title || name));
}

/** @param {string} text from a cell, in which plotly would read tags */
function asText(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}

/** @param {(string | number)[]} labels Plotly would join equal ones, where Excel gives each its own place. */
function apart(labels) {
  const seen = new Map();
  return labels.map((label) => {
    seen.set(label, (seen.get(label) ?? -1) + 1);
    return asText(String(label)) + "\u200b".repeat(seen.get(label));
  });
}

/** @param {Series} series @param {Record<string, any>} look @param {string} color @returns {object[]} */
function traces(series, look, color) {
  const [type, name, { y, invisible }] = [series.type ?? look.type, asText(series.name), series];
  const x = series.x.length
    ? type === "scatter"
      ? series.x.map((at) => (typeof at === "string" ? asText(at) : at))
      : apart(series.x)
    : y.map((_, place) => place + 1);
  if (type === "pie" || type === "doughnut") {
    const textinfo = look.labels === "value" || look.labels === "percent" ? look.labels : "none";
    return [
      {
        type: "pie",
        labels: x,
        values: y,
        hole: type === "pie" ? 0 : 0.55,
        sort: false,
        direction: "clockwise",
        textinfo,
        marker: { colors: COLOURS },
      },
    ];
  }
  if (type === "radar")
    return [{ type: "scatterpolar", name, theta: [...x, x[0]].map(String), r: [...y, y[0]], line: { color } }];
  const isFlat = look.type === "bar";
  const text =
    look.labels === "value" && !invisible
      ? y.map((value) => value?.toLocaleString("en", { maximumFractionDigits: 2 }))
      : undefined;
  const common = {
    name,
    text,
    x: isFlat ? y : x,
    y: isFlat ? x : y,
    yaxis: series.secondary ? "y2" : "y",
    showlegend: !invisible,
  };
  const hasLine = type === "scatter" ? ["straight", "smooth"].includes(look.line) : look.line !== "none";
  const mode = [hasLine && "lines", (look.markers ?? type === "scatter") && "markers", text && "text"]
    .filter(Boolean)
    .join("+");
  const isStacked = ["stacked", "percent"].includes(look.stacking) && !series.type;
  const main = ["column", "bar"].includes(type)
    ? { type: "bar", orientation: isFlat ? "h" : "v", marker: { color: invisible ? "rgba(0,0,0,0)" : color } }
    : {
        type: "scatter",
        mode,
        textposition: "top center",
        line: { color, shape: look.line === "smooth" ? "spline" : "linear" },
        marker: { color },
        ...(type === "area" && !isStacked && { fill: "tozeroy" }),
        ...(isStacked && {
          stackgroup: "all",
          groupnorm: look.stacking === "percent" ? "percent" : "",
          fill: type === "area" ? "tonexty" : "none",
        }),
      };
  if (look.trend !== "linear" || isFlat) return [{ ...common, ...main }];
  const line = fitted(type === "scatter" ? x.map(Number) : x.map((_, place) => place), y);
  return [
    { ...common, ...main },
    { ...common, text: undefined, y: line, mode: "lines", showlegend: false, line: { color, dash: "dot" } },
  ];
}

/** The least-squares line at each x. @param {number[]} x @param {(number | null)[]} y */
function fitted(x, y) {
  const points = x.flatMap((at, place) => (y[place] == null ? [] : [[at, Number(y[place])]]));
  const mean = (/** @type {(point: number[]) => number} */ of) =>
    points.reduce((sum, point) => sum + of(point), 0) / points.length;
  const [across, up] = [mean(([at]) => at), mean(([, value]) => value)];
  const slope = mean(([at, value]) => (at - across) * (value - up)) / mean(([at]) => (at - across) ** 2);
  return x.map((at) => up + slope * (at - across));
}

/** @param {Record<string, any>} look @param {Series[]} series */
function layoutOf(look, series) {
  const axis = (/** @type {string | null} */ title) => ({
    title: { text: asText(title ?? "") },
    automargin: true,
    zeroline: false,
  });
  const labels = { ...axis(look.x_title), showgrid: false, type: look.type === "scatter" ? "-" : "category" };
  const values = {
    ...axis(look.y_title),
    gridcolor: "rgba(128,128,128,0.25)",
    rangemode: "tozero",
    tickformat: look.number_format?.includes("%") ? ".0%" : ",",
    ...((look.y_min !== null || look.y_max !== null) && { range: [look.y_min, look.y_max] }),
  };
  const side = look.legend ?? (series.length > 1 || ["pie", "doughnut"].includes(look.type) ? "bottom" : "none");
  /** @type {Record<string, object>} */
  const legends = {
    top: { orientation: "h", y: 1, yanchor: "bottom", x: 0.5, xanchor: "center" },
    bottom: { orientation: "h", yref: "container", y: 0, yanchor: "bottom", x: 0.5, xanchor: "center" },
    left: { xref: "container", x: 0, y: 0.5 },
    right: { xref: "container", x: 1, xanchor: "right", y: 0.5 },
  };
  return {
    annotations: [],
    font: { size: 11 },
    xaxis: look.type === "bar" ? values : labels,
    yaxis: look.type === "bar" ? labels : values,
    yaxis2: {
      ...axis(look.y2_title),
      overlaying: "y",
      side: "right",
      tickmode: "auto",
      showgrid: false,
      rangemode: "tozero",
    },
    barmode: ["stacked", "percent"].includes(look.stacking) ? "relative" : "group",
    barnorm: look.stacking === "percent" ? "percent" : "",
    showlegend: side !== "none",
    legend: legends[side],
    dragmode: false,
  };
}
