from collections.abc import Sequence
from dataclasses import replace

from geda.edits import cells
from geda.edits.bench import Bench
from geda.edits.kinds import format_at, table_steps
from geda.edits.ranges import named
from geda.scene import Scene
from geda.sheets import Box
from geda.tables.text import fold
from geda_functions import Result, Unanswerable
from geda_functions.engine.wording import counted


def unpivot(
    scene: Scene, table: str, keep: Sequence[str], to: str = "", name: str = "Attribute", value: str = "Value"
) -> Result:
    """Turn a wide table into a long one: a row for each filled cell of the columns that are not kept.

    Args:
        table: A sheet, Table or range with headers.
        keep: The columns that are repeated on every row.
        to: The first cell; by default a new sheet.
        name: The header over the old headers.
        value: The header over their values.

    Examples:
        Unpivot the month columns into rows
        Reshape this from wide to long format
    """
    bench = Bench(scene)
    block = bench.table(table)
    at, sheet = bench.target(to, block.book, "Unpivoted"), block.sheet
    kept = [block.column(own) for own in keep]
    others = [
        column
        for column, header in block.headers.items()
        if column not in kept and "total" not in fold(header).split()
    ]
    if len(kept) + len(others) < len(block.headers):
        scene.notes.append("Left out the total column, which would count everything twice.")
    rows = [
        [*(sheet.cell(row, own) for own in kept), sheet.cell(block.box.top, column), sheet.cell(row, column)]
        for row in block.rows
        for column in others
        if not cells.is_blank(sheet.cell(row, column))
    ]
    if not rows:
        raise Unanswerable(f"{block} has no other columns with values.")
    places = [*((block.rows[0], own) for own in kept), (block.box.top, others[0]), (block.rows[0], others[0])]
    formats = [format_at(block.book, sheet, own) for own in places]
    headers, (top, left) = [*(block.headers[own] for own in kept), name, value], at.box[:2]
    at = replace(at, box=Box(top, left, top + len(rows), left + len(headers) - 1))
    steps = table_steps(at.sheet.name, (top, left), headers, rows, formats)
    return bench.propose(
        at,
        f"Unpivots {block} into {counted(len(rows), 'row')} in {named(at)}.",
        steps,
        [block.place],
        output=True,
    )
