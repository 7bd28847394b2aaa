/**
 * Carrying out a job that the backend has sent whole: all of its steps, or none.
 *
 * Before a step changes anything it records the actions that take it back. Those make up the way back, which the
 * backend stores, so their names and fields are a stored format. They run through the same handlers as steps.
 */

import { mayLackFocus, whenFocused } from "../focus.js";
import { runWhenFree } from "../run.js";
import * as cells from "./cells.js";
import * as drawings from "./drawings.js";
import * as grid from "./grid.js";
import * as looks from "./looks.js";
import * as notes from "./notes.js";
import * as pivots from "./pivots.js";
import * as references from "./references.js";
import * as rules from "./rules.js";
import * as sheets from "./sheets.js";
import * as tables from "./tables.js";

/**
 * @typedef {{step: string, [field: string]: any}} Action a step of geda/answers/steps.py, or a part of a way back
 * @typedef {(read: () => Action[] | Promise<Action[]>) => Promise<void>} Keep calls `read` only if a way back is wanted
 * @typedef {(sheet: Excel.Worksheet, step: Action, keep: Keep) => Promise<void>} Handler
 */

/** @type {Record<string, Handler>} */
const HANDLERS = {
  write: cells.write,
  reorder: cells.reorder,
  restore_cells: cells.restoreCells,
  set_look: looks.setLook,
  clear_look: looks.clearLook,
  copy_look: looks.copyLook,
  restore_looks: looks.restoreLooks,
  merge: grid.merge,
  move: grid.move,
  insert: grid.insert,
  delete: grid.remove,
  size: grid.size,
  restore_merges: grid.restoreMerges,
  restore_sizes: grid.restoreSizes,
  add_sheet: sheets.addSheet,
  delete_sheet: sheets.deleteSheet,
  set_sheet: sheets.setSheet,
  set_page: sheets.setPage,
  set_name: sheets.setName,
  filter: tables.filter,
  set_table: tables.setTable,
  restore_filter: tables.restoreFilter,
  unlist_table: tables.unlistTable,
  add_rule: rules.addRule,
  clear_rules: rules.clearRules,
  validate: rules.validate,
  drop_rule: rules.dropRule,
  restore_rules: rules.restoreRules,
  restore_validations: rules.restoreValidations,
  set_comment: notes.setComment,
  set_link: notes.setLink,
  restore_comment: notes.restoreComment,
  restore_links: notes.restoreLinks,
  mend_references: references.mendReferences,
  add_chart: drawings.addChart,
  change_chart: drawings.changeChart,
  add_picture: drawings.addPicture,
  delete_drawing: drawings.deleteDrawing,
  add_pivot: pivots.addPivot,
  delete_pivot: pivots.deletePivot,
};

const NEED_FOCUS = ["add_sheet", "delete_sheet", "set_sheet"];
const FOCUS_MILLISECONDS = 300_000;
const HELD_JOBS = 3;
const PIECE_CHARACTERS = 2_000_000;

/**
 * The last jobs' ways back, as JSON. The backend fetches one in pieces, and later if the connection broke.
 * @type {Map<string, Promise<string>>}
 */
const held = new Map();

/** @param {Action} step @param {Keep} keep */
function perform(step, keep) {
  return runWhenFree(async (context) => {
    const all = context.workbook.worksheets;
    const hasSheet = step.step !== "add_sheet" && (step.step !== "set_name" || step.local);
    if (step.breaks_references) await keep(() => references.referencesBack(context));
    await HANDLERS[step.step](hasSheet ? all.getItem(step.sheet) : all.getFirst(), step, keep);
    await context.sync();
  });
}

/** A cell that is being edited refuses the start. Once begun, the work waits for the user and finishes. */
function begin() {
  return Excel.run((context) => context.workbook.load("name").context.sync());
}

/** @param {Action[]} actions */
async function goBack(actions) {
  for (const action of actions) {
    const patience = NEED_FOCUS.includes(action.step) ? FOCUS_MILLISECONDS : 0;
    await whenFocused(() => perform(action, async () => {}), patience).catch((error) => {
      throw Object.assign(new Error(error.message), { code: "NotTakenBack" });
    });
  }
}

/** @param {Action[]} steps @returns {Promise<Action[]>} the way back */
async function performAll(steps) {
  await begin();
  /** @type {Action[][]} */
  const ways = [];
  for (const step of steps) {
    try {
      // Deleting a sheet that the job added takes back whatever else was done on it.
      await perform(step, async (read) => {
        if (!step.on_new_sheet)
          ways.unshift((await read()).map((action) => Object.assign(action, { sheet: action.sheet ?? step.sheet })));
      });
    } catch (error) {
      await goBack(ways.flat());
      const lacksFocus = NEED_FOCUS.includes(step.step) && mayLackFocus(error);
      throw lacksFocus ? Object.assign(new Error(), { code: "InactiveWorkbook" }) : error;
    }
  }
  return ways.flat();
}

/**
 * @param {{job: string, steps: Action[], show: string | null}} work `show` is a sheet to bring into view
 * @returns {Promise<void>}
 */
export async function carryOut({ job, steps, show }) {
  const done = performAll(steps);
  held.set(
    job,
    done.then(JSON.stringify, () => "[]"),
  );
  for (const old of [...held.keys()].slice(0, -HELD_JOBS)) held.delete(old);
  await done;
  if (show) await Excel.run(async (context) => context.workbook.worksheets.getItem(show).activate()).catch(() => {});
}

/**
 * @param {{job: string, start: number}} wanted
 * @returns {Promise<{text: string, next: number | null} | null>} null if this page knows no such job
 */
export async function wayBack({ job, start }) {
  const text = await held.get(job);
  if (text === undefined) return null;
  let end = start + PIECE_CHARACTERS;
  if (/[\ud800-\udbff]/.test(text[end - 1] ?? "")) end++;
  return { text: text.slice(start, end), next: end < text.length ? end : null };
}

/** @param {{actions: Action[]}} work */
export async function takeBack({ actions }) {
  await begin();
  await goBack(actions);
}
