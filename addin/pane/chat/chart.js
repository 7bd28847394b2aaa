/** Charts, drawn by plotly.js, which loads when the first one comes into view. */

import { reason } from "../controls.js";
import { fill, h } from "../dom.js";

/** @typedef {import("../types.js").Figure} Figure */

/** @type {Promise<any> | undefined} */
let loading;

function plotly() {
  return (loading ??= new Promise((resolve, reject) => {
    const script = document.head.appendChild(h("script", { src: "/plotly.js" }));
    script.onload = () => resolve(/** @type {any} */ (window).Plotly);
    script.onerror = () => {
      loading = undefined;
      reject(new Error("Charts need the backend; start it with: geda serve"));
    };
  }));
}

/** @param {Figure} figure @param {string} description */
export function chartView(figure, description) {
  const element = h("div", { class: "chart", role: "img", "aria-label": `Chart. ${description}` });
  element.style.height = `${figure.layout.height}px`;
  let drawnAt = 0;

  async function draw() {
    const width = element.clientWidth;
    if (!width || width === drawnAt) return;
    drawnAt = width;
    const { data, layout } = structuredClone(figure); // plotly writes into what it is given
    const clear = "rgba(0,0,0,0)";
    Object.assign(layout, { width, paper_bgcolor: clear, plot_bgcolor: clear, title: undefined });
    layout.margin = { l: 4, r: 8, t: layout.annotations.length ? 24 : 8, b: 4 }; // the answer's sentence is its title
    try {
      await (await plotly()).newPlot(element, data, layout, { displayModeBar: false, showTips: false });
    } catch (error) {
      fill(element, reason(error));
    }
  }

  new ResizeObserver(draw).observe(element);
  return element;
}

/**
 * A PNG data URL, on white whatever the theme, since it goes onto a sheet.
 * @param {Figure} figure
 * @returns {Promise<string>}
 */
export async function chartImage(figure) {
  const size = { format: "png", width: 640, height: figure.layout.height + 70, scale: 2 };
  return (await plotly()).toImage(structuredClone(figure), size);
}
