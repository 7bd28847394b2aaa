from collections.abc import Sequence
from dataclasses import replace

from geda.answers import steps as s
from geda.edits import conditions
from geda.edits.bench import Bench
from geda.edits.kinds import format_at, table_steps
from geda.edits.ranges import named
from geda.scene import Scene
from geda.sheets import Box, cell_address
from geda_functions import Filter, Result, Unanswerable
from geda_functions.engine.wording import counted


def copy_rows(
    scene: Scene,
    table: str,
    to: str,
    where: Sequence[Filter] = (),
    columns: Sequence[str] = (),
    header: bool = True,
) -> Result:
    """Copy the rows of a table that meet conditions to another place, as values with their formats.

    Args:
        table: A sheet, Table or range with headers.
        to: The first cell, like Sheet2!A1. A sheet that is missing is added.
        where: The rows to copy; by default all.
        columns: The headers to copy, in order; by default all.
        header: Copy the header row too.

    Examples:
        Copy the rows with that status to a new sheet
        List only these two columns on another sheet
    """
    bench = Bench(scene)
    block, at = bench.table(table), bench.cells(to, create=True)
    rows = conditions.passing(block, where)
    if not rows:
        raise Unanswerable(f"{block} has no row where {conditions.words(where)}.")
    chosen = [block.column(name) for name in columns] or list(block.headers)
    (top, left), name, header = at.box[:2], at.sheet.name, header and block.has_header
    at = replace(at, box=Box(top, left, top + len(rows) + header - 1, left + len(chosen) - 1))
    steps = table_steps(
        name,
        (top, left),
        [block.headers[column] for column in chosen] if header else None,
        [[block.sheet.cell(row, column) for column in chosen] for row in rows],
        [format_at(block.book, block.sheet, (rows[0], column)) for column in chosen],
        dressed=not at.sheet.rows,
    )
    for number, column in enumerate(chosen if header and at.workbook.id == block.book.id else ()):
        source = cell_address(block.box.top, column)
        steps.append(
            s.CopyLook(
                sheet=name,
                range=cell_address(top, left + number),
                source_sheet=block.sheet.name,
                source=source,
            )
        )
    clause = f" where {conditions.words(where)}" if where else ""
    description = f"Copies {counted(len(rows), 'row')} of {block}{clause} to {named(at)}."
    return bench.propose(at, description, steps, [block.place], output=True)
