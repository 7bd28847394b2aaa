/** The shapes that the pane's modules share. Those from the backend mirror geda/answers.py. */

/**
 * @typedef {string | number | boolean | null} Value
 * @typedef {{workbook: string, workbook_id: string, sheet: string, range: string}} Source
 * @typedef {{columns: string[], rows: Value[][], formats: (string | null)[]}} Table
 * @typedef {{label: string, source: Source | null, branches: Branch[]}} Branch
 * @typedef {{data: any[], layout: any}} Figure
 * @typedef {{id: string, name: string, sheets: string[], notes: string[], live: boolean, edited: boolean}} Workbook
 */

/**
 * @typedef {object} Answer
 * @property {"answered" | "clarify" | "unanswerable" | "chat" | "error"} status
 * @property {string} text
 * @property {Value} value
 * @property {Table | null} table
 * @property {Source[]} sources
 * @property {string | null} formula
 * @property {string[]} notes
 * @property {string[]} options
 * @property {string} reading
 * @property {"text" | "table" | "chart"} show
 * @property {string | null} number_format
 * @property {{words: string, code: {language: string, text: string} | null}[]} [steps]
 * @property {{calls: number, prompt_tokens: number, reply_tokens: number} | null} [usage]
 * @property {boolean} [model_could_help]
 * @property {string[]} [functions]
 * @property {Branch[]} [tree]
 * @property {any[]} [offers] where the options are complete readings, the plan of each
 */

/**
 * An answer as the pane gets it. The backend keeps the whole of it under `id`.
 * @typedef {object} Shown
 * @property {string} id
 * @property {Answer} answer
 * @property {number} row_count
 * @property {Figure | null} figure
 * @property {boolean} has_edits
 * @property {boolean} can_save
 */

/**
 * Where the cells are: Excel, or the sheet viewer in a browser.
 * @typedef {object} Place
 * @property {boolean} inExcel
 * @property {string} historyKey under which this place's conversation is kept
 * @property {() => string | null} workbookId
 * @property {() => Promise<unknown>} settled resolves once the backend has heard of every change
 * @property {() => Promise<Source | null>} selection
 * @property {(listener: (source: Source | null) => void) => unknown} onSelection
 * @property {(source: Source) => Promise<unknown>} select
 */

/**
 * What panels and ribbon commands work with.
 * @typedef {object} Pane
 * @property {Place} place
 * @property {import("./chat/chat.js").Chat} chat
 * @property {(panel: string) => void} show
 * @property {() => void} dataChanged tells the listeners that workbooks came, went or were edited
 * @property {(listener: () => void) => void} onDataChanged
 */

/**
 * A tab of the pane. `open` runs each time it comes into view.
 * @typedef {{element: HTMLElement, open: () => unknown}} Panel
 */

export {};
