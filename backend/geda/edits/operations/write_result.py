from collections.abc import Sequence
from dataclasses import replace

from geda.edits.bench import Bench
from geda.edits.kinds import table_steps
from geda.edits.number_formats import number_format_of
from geda.edits.ranges import named
from geda.formulas.references import EVERYWHERE
from geda.scene import Place, Scene
from geda.sheets import Box, Cell
from geda_functions import Data, Result, Unanswerable
from geda_functions.engine.statistics import own_fields
from geda_functions.engine.wording import counted, plain


def write_result(scene: Scene, data: Data, to: str, header: bool = True, transpose: bool = False) -> Result:
    """Write an earlier result, such as a query's, into cells as values.

    Args:
        data: The result's name.
        to: The first cell, like Sheet1!A1. A sheet that is missing is added.
        header: Write the column names above it.
        transpose: Turn its rows into columns.

    Examples:
        Put that table in the sheet, starting at this cell
        Paste the result into this range
        Rearrange the data into the output sheet
    """
    bench, earlier = Bench(scene), data.previous
    at = bench.cells(to, create=True)
    if earlier is None:
        selected = data.select(as_they_stand=True)
        columns = {field.name: selected[field.name].tolist() for field in own_fields(selected)}
    elif earlier.table is None:
        columns, header = {"Result": [earlier.value]}, False
    else:
        columns = {str(name): earlier.table[name].tolist() for name in earlier.table}
    rows: list[Sequence[Cell]] = list(
        zip(*([plain(value) for value in own] for own in columns.values()), strict=True)
    )
    names = list(columns) if header else None
    if transpose:
        rows, names = list(zip(*([names] if names else []), *rows, strict=True)), None
    if not (rows or names):
        raise Unanswerable("That result is empty, so there is nothing to write.")
    top, left = at.box[:2]
    at = replace(at, box=Box(top, left, top + len(rows) + bool(names) - 1, left + len(names or rows[0]) - 1))
    headings = list(earlier.headings.values()) if earlier and not (at.sheet.rows or transpose) else []
    formats = [
        number_format_of("percent" if own.percent else "currency", None, own.currency)
        if own.percent or own.currency
        else None
        for own in headings
    ]
    steps = table_steps(at.sheet.name, (top, left), names, rows, formats, dressed=not at.sheet.rows)
    reads = [Place(at.workbook, sheet, EVERYWHERE) for sheet in at.workbook.sheets]
    description = f"Writes {counted(len(rows), 'row')} of results in {named(at)}."
    return replace(
        bench.propose(at, description, steps, reads, output=True, cited=False),
        table=earlier and earlier.table,
    )
