from collections.abc import Sequence
from dataclasses import replace

from geda.answers import steps as s
from geda.edits import conditions, typed
from geda.edits.bench import Bench
from geda.edits.errors import NothingToDo
from geda.scene import Scene
from geda.tables.text import shown
from geda_functions import Filter, Result
from geda_functions.engine.wording import counted


def update_rows(
    scene: Scene, table: str, column: str, value: typed.Given, where: Sequence[Filter] = ()
) -> Result:
    """Write one value into a column of the sheet, in every row that meets conditions.

    Args:
        table: A sheet, Table or range with headers.
        column: The header of the column to change.
        value: The new value. Write a date like 2024-03-15.
        where: The rows to change; by default all.

    Examples:
        Mark the status as overdue wherever the balance is above zero
        Set the discount to zero for one region
    """
    bench = Bench(scene)
    block = bench.table(table)
    at, rows = block.cells_of(block.column(column)), conditions.passing(block, where)
    clause = f" where {conditions.words(where)}" if where else ""
    if not rows:
        raise NothingToDo(f"{block} has no row{clause}.")
    step = s.Write.of(
        block.sheet.name, dict.fromkeys(((row, at.box.left) for row in rows), typed.entry(value))
    )
    header = block.headers[at.box.left]
    does = f"Sets {header} to '{shown(value)}'" if shown(value) else f"Clears {header}"
    description = f"{does} in {counted(len(rows), 'row')} of {block}{clause}."
    return bench.propose(
        replace(at, box=at.box._replace(top=rows[0], bottom=rows[-1])), description, [step], [block.place]
    )
