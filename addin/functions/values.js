/** Between what Excel passes to and takes from a function, and what the backend does. */

/**
 * @typedef {string | number | boolean | null | {error: string}} Scalar
 * @typedef {{address: string, values: unknown[][]}} PassedRange
 * @typedef {{function: string, arguments: Scalar[], ranges: PassedRange[]}} Call
 * @typedef {string | number | boolean | {serial: number, format: string}} Cell
 * @typedef {object} Result one of: values, an error, or a request to call again later
 * @property {Cell[][]} [values]
 * @property {"#N/A" | "#VALUE!"} [error]
 * @property {string} [message]
 * @property {boolean} [later]
 * @property {boolean} [unchanged]
 * @property {boolean} [offline]
 */

/**
 * @param {any} value errors, formatted numbers and linked data types come as objects
 * @returns {Scalar}
 */
export function toScalar(value) {
  if (!(value instanceof Object)) return value ?? null;
  const isError = value instanceof CustomFunctions.Error || value.type === "Error";
  return isError ? { error: String(value.code ?? value.basicValue) } : (value.text ?? value.basicValue ?? null);
}

/** @param {unknown[][]} values @param {string | null} [address] */
export function toPassedRange(values, address) {
  return { address: address ?? "", values };
}

/**
 * As it is sent: without the empty rows that a whole column, such as A:D, ends in. Where those arrive as
 * zeros they go too, and the backend takes the real zeros from the sheet.
 * @param {PassedRange} range
 */
export function packed({ address, values }) {
  let height = values.length;
  const blanks = /^[^[]*![$A-Z]+:[$A-Z]+$/.test(address) ? ["", null, 0] : ["", null];
  while (height > 1 && values[height - 1].every((value) => blanks.includes(/** @type {any} */ (value)))) height--;
  return { address, values: values.slice(0, height).map((line) => line.map(toScalar)) };
}

/** @param {Result} result */
export function toCells({ values, error, message }) {
  if (!values) {
    const { notAvailable, invalidValue } = CustomFunctions.ErrorCode;
    throw new CustomFunctions.Error(error === "#N/A" ? notAvailable : invalidValue, message);
  }
  const hasFormats = Office.context.requirements.isSetSupported("CustomFunctionsRuntime", "1.4");
  /** @param {{serial: number, format: string}} date */
  const toDate = ({ serial, format }) =>
    hasFormats ? { type: "FormattedNumber", basicValue: serial, numberFormat: format } : serial;
  return values.map((line) => line.map((cell) => (cell instanceof Object ? toDate(cell) : cell)));
}
