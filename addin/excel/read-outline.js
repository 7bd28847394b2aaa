/** What the workbook holds apart from its cells. */

const COUNT_SHOWN = 103;
const NEW_YEAR_2000 = 36526; // where days count from 1900

/**
 * No API tells the date system, but DATE() shows it.
 * @param {Excel.RequestContext} context
 * @returns {() => boolean} to be called after the next sync
 */
export function countsFrom1904(context) {
  const serial = context.workbook.functions.date(2000, 1, 1).load("value");
  return () => serial.value !== NEW_YEAR_2000;
}

/** @param {Excel.NamedItemCollection} names @param {string} prefix */
function named(names, prefix) {
  return names.items.map(({ name, formula }) => ({ name: prefix + name, formula: String(formula) }));
}

/**
 * How many cells are filled, how many of those are hidden, and their sum.
 * @param {Excel.Range} used
 * @returns {() => number[]} to be called after the next sync
 */
function tally(used) {
  if (used.isNullObject) return () => [0, 0, 0];
  const { functions } = used.context.workbook;
  const results = [functions.countA(used), functions.subtotal(COUNT_SHOWN, used), functions.sumIf(used, "<1E+307")];
  const [filled, shown, total] = results.map((result) => result.load("value"));
  return () => [filled.value, filled.value - shown.value, total.value];
}

export function readOutline() {
  return Excel.run(async (context) => {
    const workbook = context.workbook.load("name");
    const from1904 = countsFrom1904(context);
    workbook.protection.load("protected");
    workbook.names.load("items/name,items/formula");
    workbook.worksheets.load("items/id,items/name,items/visibility");
    await context.sync();

    const sheets = workbook.worksheets.items;
    const used = sheets.map((sheet) => sheet.getUsedRangeOrNullObject(true).load("address"));
    for (const sheet of sheets) {
      sheet.protection.load("protected");
      sheet.names.load("items/name,items/formula");
      sheet.tables.load("items/name,items/showHeaders,items/showTotals");
      sheet.pivotTables.load("items/name");
    }
    await context.sync();

    const tables = sheets.map((sheet) => sheet.tables.items.map((table) => table.getRange().load("address")));
    const tallies = used.map(tally);
    const pivots = sheets.map((sheet) =>
      sheet.pivotTables.items.map(({ layout }) => layout.getRange().load("address")),
    );
    await context.sync();

    return {
      name: workbook.name,
      from1904: from1904(),
      protected: workbook.protection.protected,
      names: [...named(workbook.names, ""), ...sheets.flatMap((sheet) => named(sheet.names, `${sheet.name}!`))],
      sheets: sheets.map((sheet, place) => ({
        id: sheet.id,
        name: sheet.name,
        visibility: sheet.visibility,
        protected: sheet.protection.protected,
        used: used[place].isNullObject ? null : used[place].address,
        tally: tallies[place](),
        tables: sheet.tables.items.map((table, number) => ({
          name: table.name,
          address: tables[place][number].address,
          headers: table.showHeaders,
          totals: table.showTotals,
        })),
        pivots: pivots[place].map(({ address }) => address),
      })),
    };
  });
}
