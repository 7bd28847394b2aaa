from dataclasses import replace

from geda.answers import steps as s
from geda.answers.looks import Look
from geda.edits import cells, typed
from geda.edits.bench import Bench
from geda.edits.drafting.cells import sheet_of
from geda.edits.kinds import format_at
from geda.edits.ranges import named, used_part
from geda.formulas.parsing import shifted
from geda.scene import Scene
from geda.sheets import UNCALCULATED, Box
from geda_functions import Result, Unanswerable


def write_formula(
    scene: Scene, range: str, formula: str, number_format: str | None = None, as_values: bool = False
) -> Result:
    """Put an Excel formula in a cell, or fill it down and across a range. Array formulas and spills work.

    Args:
        range: Like Sheet1!D2:D90. A sheet that is missing is added.
        formula: For the first cell, in English; references shift as in Excel. [Header] is that row's cell.
        number_format: An Excel format code.
        as_values: Write only its results.

    Examples:
        Fill this range with a formula
        Calculate the result in that cell with SUMIFS, INDEX and MATCH or IF
        I need a formula that returns a value in these cells
        How can I create formulas in this range to look up, count or extract something?
        Fix my formula so that it returns the right value
    """
    bench = Bench(scene)
    at = used_part(bench.cells(range, create=True))
    (top, left), name = at.box[:2], at.sheet.name
    book = replace(at.workbook, sheets=[*at.workbook.sheets, at.sheet])
    beside = replace(at, box=Box(top, max(left - 1, 0), top, left))
    first = typed.formula_of(formula, book, top, lambda: bench.table(f"[{book.id}]{named(beside)}"))
    entries = {own: s.Formula(shifted(first, own[0] - top, own[1] - left)) for own in cells.limited(at.box)}
    steps: list[s.Step] = [s.Write.of(name, entries)]
    if as_values:
        sheet = sheet_of(bench.tried(at, steps), name)
        at = replace(
            at, box=cells.around([at.box, *(sheet.arrays[own] for own in entries if own in sheet.arrays)])
        )
        if any(sheet.cell(*own) == UNCALCULATED for own in entries):
            raise Unanswerable(f"{first} cannot be calculated here, so it can only be written as a formula.")
        steps = [s.Write.of(name, {own: cells.entry_of(sheet.cell(*own)) for own in cells.positions(at.box)})]
    if not number_format and not (at.sheet.rows and format_at(at.workbook, at.sheet, (top, left))):
        number_format = typed.implied_format(first, at.workbook, name)
    if number_format:
        steps.append(s.SetLook(sheet=name, range=at.box.address, look=Look(number_format=number_format)))
    what = f"the results of {first}" if as_values else first
    return bench.propose(
        at, f"Writes {what} in {named(at)}.", steps, [bench.whole(at)] * as_values, output=True
    )
