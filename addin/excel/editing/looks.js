/** How cells look: setting it, copying it, and reading it for the way back. */

import { addressOf, around, boxOf, covers, heightOf, overlap, sizeOf, widthOf, within } from "../../address.js";
import { cutter, forEach, rangeAt, readAll, sheetCalled, uniformParts, usedBox } from "./ranges.js";

/**
 * @import { Box } from "../../address.js"
 * @import { Action, Handler } from "./job.js"
 * @typedef {Record<string, any>} Look by the keys in EVERYTHING. A fill of "" is none
 * @typedef {{look: Look, boxes: Box[]}} Patch
 */

export const EVERYTHING = [
  ..."bold italic underline strikethrough name size color".split(" ").map((name) => `font/${name}`),
  ..."horizontalAlignment verticalAlignment wrapText indentLevel textOrientation shrinkToFit".split(" "),
  ..."protection/locked fill borders numberFormat".split(" "),
];
const SIDES = { top: "EdgeTop", bottom: "EdgeBottom", left: "EdgeLeft", right: "EdgeRight" };
const EDGES = { ...SIDES, inside_horizontal: "InsideHorizontal", inside_vertical: "InsideVertical" };
export const LINES = {
  none: { style: "None" },
  thin: { style: "Continuous", weight: "Thin" },
  medium: { style: "Continuous", weight: "Medium" },
  thick: { style: "Continuous", weight: "Thick" },
  dashed: { style: "Dash", weight: "Thin" },
  dotted: { style: "Dot", weight: "Thin" },
  double: { style: "Double", weight: "Thick" },
};
const FEW_CELLS = 300; // are asked about one by one
const PROPERTIES_AT_ONCE = 2_500; // cells, of about 1 kB each
const AREAS_AT_ONCE = 25;

/** @param {any} holder @param {string} key */
function valueAt(holder, key) {
  return key.split("/").reduce((part, name) => part[name], holder);
}

/** @param {string[]} keys */
function pathsOf(keys) {
  return keys.flatMap((key) => (key === "fill" ? ["fill/color", "fill/pattern"] : key === "borders" ? [] : [key]));
}

/**
 * @param {Excel.Range} range @param {Box} box @param {string[]} keys
 * @returns {() => true | null} whether all its cells look alike
 */
function askIfUniform(range, box, keys) {
  const paths = pathsOf(keys);
  const format = paths.length ? range.format.load(paths) : null;
  const inner = [heightOf(box) > 1 && "InsideHorizontal", widthOf(box) > 1 && "InsideVertical"];
  const edges = keys.includes("borders") ? [...Object.values(SIDES), ...inner].filter(Boolean) : [];
  const lines = edges.map((edge) => range.format.borders.getItem(/** @type {any} */ (edge)).load("style,weight,color"));
  return () => {
    const kinds = new Set(
      lines.map(({ style, weight, color }) => (style === "None" ? style : [style, weight, color].join())),
    );
    const values = [...paths.map((path) => valueAt(format, path)), ...[...kinds].flatMap((kind) => kind.split(","))];
    return kinds.size > 1 || values.some((value) => value === null || value === "") ? null : true;
  };
}

/** @param {Excel.Range} range @param {string[]} keys @returns {() => Look[][]} */
function askEachCell(range, keys) {
  /** @type {any} */
  const format = keys.includes("borders") ? { borders: { style: true, weight: true, color: true } } : {};
  for (const [name, inner] of pathsOf(keys).map((path) => path.split("/"))) {
    format[name] = inner ? { ...format[name], [inner]: true } : true;
  }
  const cells = range.getCellProperties({ format });
  /** @param {any} found @param {string} key */
  const simplified = (found, key) => {
    if (key === "fill") return (found.fill.pattern ?? "None") === "None" ? "" : [found.fill.color, found.fill.pattern];
    if (key !== "borders") return valueAt(found, key);
    const line = (/** @type {any} */ { style, weight, color }) =>
      style === "None" ? { style } : { style, weight, color };
    const { top, bottom, left, right } = found.borders;
    const [lower, later] = [line(bottom), line(right)];
    const outer = { EdgeTop: line(top), EdgeBottom: lower, EdgeLeft: line(left), EdgeRight: later };
    return { InsideHorizontal: lower, InsideVertical: later, ...outer };
  };
  return () =>
    cells.value.map((line) =>
      line.map((cell) => Object.fromEntries(keys.map((key) => [key, simplified(cell.format, key)]))),
    );
}

/** Collects cells by their look, and joins neighbours into few boxes. */
class Patches {
  /** @type {Map<string, Box[]>} */
  #boxes = new Map();

  /** @param {Look} look @param {Box} box */
  add(look, box) {
    const key = JSON.stringify(look);
    (this.#boxes.get(key) ?? this.#boxes.set(key, []).get(key))?.push(box);
  }

  /** @template T @param {T[][]} grid @param {Box} box @param {(cell: T) => Look} lookOf */
  addGrid(grid, box, lookOf) {
    for (let column = 0; column < grid[0].length; column++) {
      const [left, keys] = [box.left + column, grid.map((line) => JSON.stringify(line[column]))];
      for (let start = 0, end = 1; start < keys.length; start = end++) {
        while (keys[end] === keys[start]) end++;
        this.add(lookOf(grid[start][column]), { top: box.top + start, left, bottom: box.top + end - 1, right: left });
      }
    }
  }

  /** @returns {Patch[]} */
  all() {
    return [...this.#boxes].map(([key, boxes]) => ({
      look: JSON.parse(key),
      boxes: joined(joined(boxes, "top", "bottom", "left", "right"), "left", "right", "top", "bottom"),
    }));
  }
}

/** @param {Box[]} boxes @param {...(keyof Box)} sides the two along which to join, then the two that must agree */
function joined(boxes, ...[first, last, one, other]) {
  /** @type {Box[]} */
  const found = [];
  for (const box of boxes.sort((a, b) => a[one] - b[one] || a[other] - b[other] || a[first] - b[first])) {
    const before = found.at(-1);
    if (before?.[one] === box[one] && before[other] === box[other] && before[last] + 1 === box[first])
      before[last] = box[last];
    else found.push({ ...box });
  }
  return found;
}

/**
 * @param {Excel.Worksheet} sheet @param {Box[]} boxes @param {string[]} keys
 * @returns {Promise<Patch[]>}
 */
export async function readLooks(sheet, boxes, keys) {
  // Past the used cells only whole rows and columns have a look, so one more of each stands for the rest.
  const used = await usedBox(sheet);
  const sampled = boxes.map((box) => ({
    ...box,
    bottom: Math.min(box.bottom, Math.max(box.top, used.bottom + 1)),
    right: Math.min(box.right, Math.max(box.left, used.right + 1)),
  }));
  const patches = new Patches();
  if (keys.includes("numberFormat")) {
    await readAll(sheet, sampled, 40_000, (range, box) => {
      range.load("numberFormat");
      return () => patches.addGrid(range.numberFormat, box, (numberFormat) => ({ numberFormat }));
    });
  }
  const others = keys.filter((key) => key !== "numberFormat");
  if (others.length) {
    const large = sampled.filter((box) => sizeOf(box) > FEW_CELLS);
    const parts = await uniformParts(sheet, large, (range, box) => askIfUniform(range, box, others), FEW_CELLS);
    const uniform = parts.filter(({ value }) => value).map(({ box }) => box);
    const corners = uniform.map((box) => ({ ...box, bottom: box.top, right: box.left }));
    const looks = await readAll(sheet, corners, PROPERTIES_AT_ONCE, (range) => askEachCell(range, others));
    uniform.forEach((box, place) => patches.add(looks[place][0][0], box));
    const mixed = [
      ...sampled.filter((box) => sizeOf(box) <= FEW_CELLS),
      ...parts.flatMap(({ box, value }) => (value ? [] : [box])),
    ];
    await readAll(sheet, mixed, PROPERTIES_AT_ONCE, (range, box) => {
      const take = askEachCell(range, others);
      return () => patches.addGrid(take(), box, (look) => look);
    });
  }
  const whole = around(boxes);
  /** @param {Box} box */
  const stretched = (box) => ({
    ...box,
    bottom: box.bottom > used.bottom ? whole.bottom : box.bottom,
    right: box.right > used.right ? whole.right : box.right,
  });
  return patches.all().map(({ look, boxes: found }) => ({ look, boxes: found.map(stretched) }));
}

/**
 * @param {Excel.Worksheet} sheet @param {Box} box
 * @returns {Promise<Action[]>}
 */
export async function looksBack(sheet, box, keys = EVERYTHING) {
  return [{ step: "restore_looks", patches: await readLooks(sheet, [box], keys) }];
}

/**
 * For rows or columns that will be inserted again. Where they look like both neighbours, Excel sees to it.
 * @param {Excel.Worksheet} sheet @param {Box[]} bands @param {"rows" | "columns"} axis
 * @returns {Promise<Action[]>}
 */
export async function bandLooksBack(sheet, bands, axis) {
  const [first, last] = /** @type {(keyof Box)[]} */ (axis === "rows" ? ["top", "bottom"] : ["left", "right"]);
  const grown = (/** @type {Box} */ box) => ({ ...box, [first]: box[first] - 1, [last]: box[last] + 1 });
  const wanted = bands.length > FEW_CELLS ? [around(bands)] : bands;
  const patches = await readLooks(sheet, within(wanted.map(grown), boxOf("A:XFD")), EVERYTHING);
  /** @param {Box} box */
  const differing = (box) =>
    within(
      bands.filter((band) => overlap(band, box)),
      box,
    ).filter((part) => !covers(box, grown(part)));
  return [
    { step: "restore_looks", patches: patches.map(({ look, boxes }) => ({ look, boxes: boxes.flatMap(differing) })) },
  ];
}

/** @param {Excel.RangeFormat} format @param {Look} look */
function dress(format, { numberFormat: _, fill, borders, ...rest }) {
  for (const [key, value] of Object.entries(rest)) {
    const [name, inner] = key.split("/");
    if (value !== null) Object.assign(inner ? valueAt(format, name) : format, { [inner ?? name]: value });
  }
  if (fill === "") format.fill.clear();
  if (fill) format.fill.color = fill[0];
  if (fill && fill[1] !== "Solid") format.fill.pattern = fill[1];
  for (const [edge, line] of Object.entries(borders ?? {}))
    Object.assign(format.borders.getItem(/** @type {any} */ (edge)), line);
}

/** @type {Handler} */
export async function restoreLooks(sheet, step) {
  const cut = await cutter(sheet);
  for (const { look, boxes } of /** @type {Patch[]} */ (step.patches)) {
    const parts = boxes.flatMap(cut);
    // One value serves for all cells.
    if (look.numberFormat) await forEach(sheet, parts, (box) => (rangeAt(sheet, box).numberFormat = look.numberFormat));
    if (Object.keys(look).every((key) => key === "numberFormat")) continue;
    const groups = Array.from({ length: Math.ceil(parts.length / AREAS_AT_ONCE) }, (_, number) =>
      parts.slice(number * AREAS_AT_ONCE, (number + 1) * AREAS_AT_ONCE).map(addressOf),
    );
    await forEach(sheet, groups, (group) => dress(sheet.getRanges(group.join()).format, look), 40);
  }
}

/** @param {string | undefined} word */
function capitalised(word) {
  return word && word[0].toUpperCase() + word.slice(1);
}

/** @type {Handler} */
export async function setLook(sheet, step, keep) {
  const [box, wish] = [boxOf(step.range), step.look];
  const all = {
    numberFormat: wish.number_format,
    "font/bold": wish.bold,
    "font/italic": wish.italic,
    "font/underline": wish.underline === undefined ? undefined : wish.underline ? "Single" : "None",
    "font/strikethrough": wish.strike,
    "font/name": wish.font,
    "font/size": wish.size,
    "font/color": wish.color,
    fill: wish.fill && [wish.fill, "Solid"],
    horizontalAlignment: capitalised(wish.horizontal),
    verticalAlignment: capitalised(wish.vertical),
    wrapText: wish.wrap,
    indentLevel: wish.indent,
  };
  const look = Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
  const keys = new Set([...Object.keys(look), ...(wish.borders.length ? ["borders"] : [])]);
  if ("indentLevel" in look) keys.add("horizontalAlignment"); // an indent makes it left
  await keep(() =>
    looksBack(
      sheet,
      box,
      EVERYTHING.filter((key) => keys.has(key)),
    ),
  );

  const patches = [{ look, boxes: [box] }];
  for (const {
    edge,
    line,
    color,
  } of /** @type {{edge: keyof typeof EDGES, line: keyof typeof LINES, color: string}[]} */ (wish.borders)) {
    const drawn = line === "none" ? LINES.none : { ...LINES[line], color };
    // As lines of cells, so that they fall right however hidden rows part the range.
    const [strip, borders] = {
      top: [{ bottom: box.top }, [EDGES.top]],
      bottom: [{ top: box.bottom }, [EDGES.bottom]],
      left: [{ right: box.left }, [EDGES.left]],
      right: [{ left: box.right }, [EDGES.right]],
      inside_horizontal: [{ bottom: box.bottom - 1 }, [EDGES.inside_horizontal, EDGES.bottom]],
      inside_vertical: [{ right: box.right - 1 }, [EDGES.inside_vertical, EDGES.right]],
    }[edge];
    const part = { ...box, ...strip };
    const lines = Object.fromEntries(/** @type {string[]} */ (borders).map((name) => [name, drawn]));
    if (heightOf(part) && widthOf(part)) patches.push({ look: { borders: lines }, boxes: [part] });
  }
  await restoreLooks(sheet, { step: "", patches }, keep);
}

/** @type {Handler} Excel's own "clear formats" would take merges and conditional formats too. */
export async function clearLook(sheet, step, keep) {
  const box = boxOf(step.range);
  await keep(() => looksBack(sheet, box));
  await forEach(sheet, (await cutter(sheet))(box), (part) => (rangeAt(sheet, part).style = "Normal"));
}

/** @type {Handler} Excel's own copy would bring merges and conditional formats along. */
export async function copyLook(sheet, step, keep) {
  const [from, to] = [boxOf(step.source), boxOf(step.range)];
  const found = await readLooks(sheetCalled(sheet, step.source_sheet), [from], EVERYTHING);
  await keep(() => looksBack(sheet, to));
  /** Where the source's lines from `first` to `last` come to lie. @param {keyof Box} first @param {keyof Box} last */
  const repeats = (/** @type {Box} */ box, first, last) => {
    const length = from[last] - from[first] + 1;
    if (box[last] - box[first] + 1 === length) return [[to[first], to[last]]];
    return Array.from({ length: Math.ceil((to[last] - to[first] + 1) / length) }, (_, number) =>
      [box[first], box[last]].map((line) => line - from[first] + to[first] + number * length),
    );
  };
  /** @param {Box} box */
  const tiles = (box) =>
    repeats(box, "top", "bottom").flatMap(([top, bottom]) =>
      repeats(box, "left", "right").map(([left, right]) => ({ top, left, bottom, right })),
    );
  const patches = found.map(({ look, boxes }) => ({ look, boxes: within(boxes.flatMap(tiles), to) }));
  await restoreLooks(sheet, { step: "", patches }, keep);
}

/**
 * A look in the backend's words, with only what differs from `usual`.
 * @param {Look} look @param {Look} usual
 */
export function inWords(look, usual) {
  const own = (/** @type {string} */ key) => (look[key] === usual[key] ? undefined : look[key]);
  /** @param {string} key @param {string[]} allowed */
  const among = (key, ...allowed) => allowed.find((word) => word === own(key)?.toLowerCase());
  const borders = Object.entries(SIDES).flatMap(([edge, name]) => {
    const { style = "None", weight, color } = look.borders?.[name] ?? {};
    const like = Object.entries(LINES).filter(([, line]) => line.style === style);
    const line = (like.find(([, line]) => "weight" in line && line.weight === weight) ?? like[0] ?? ["dashed"])[0];
    return line === "none" ? [] : [{ edge, line, color }];
  });
  return {
    number_format: own("numberFormat"),
    bold: own("font/bold"),
    italic: own("font/italic"),
    underline: own("font/underline") && true,
    strike: own("font/strikethrough"),
    font: own("font/name"),
    size: own("font/size"),
    color: own("font/color"),
    fill: look.fill?.[0],
    horizontal: among("horizontalAlignment", "left", "center", "right"),
    vertical: among("verticalAlignment", "top", "center"),
    wrap: own("wrapText"),
    indent: own("indentLevel"),
    borders: borders.length ? borders : undefined,
  };
}
