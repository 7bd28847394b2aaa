from collections.abc import Sequence
from typing import Literal

from geda.edits import cells
from geda.edits.bench import Bench
from geda.edits.errors import NothingToDo
from geda.edits.reshaping import without_rows
from geda.scene import Scene
from geda.sheets import UNCALCULATED
from geda.tables.text import shown
from geda_functions import Result, Unanswerable
from geda_functions.engine.wording import counted, listing


def remove_duplicates(
    scene: Scene, table: str, by: Sequence[str] = (), keep: Literal["first", "last"] = "first"
) -> Result:
    """Delete the rows that repeat another. As in Excel, case does not matter.

    Args:
        table: A sheet, Table or range with headers.
        by: The columns that make two rows the same; by default all.
        keep: Which one stays.

    Examples:
        Remove the duplicate rows
        Dedupe the list by email address
    """
    bench = Bench(scene)
    block = bench.table(table)
    columns = [block.column(name) for name in by] or list(block.headers)
    seen, repeats = set(), []
    for row in block.rows if keep == "first" else reversed(block.rows):
        values = [block.sheet.cell(row, column) for column in columns]
        if UNCALCULATED in values:
            raise Unanswerable(
                f"Row {row + 1} has a formula that could not be calculated, so I cannot compare it."
            )
        key = tuple(shown(cell).casefold() if isinstance(cell, str) else (cell,) for cell in values)
        if key in seen and not all(map(cells.is_blank, values)):  # rows that lack the key are not the same
            repeats.append(row)
        seen.add(key)
    same = (
        f" the same {listing(block.headers[column] for column in columns)} as" if by else " the same cells as"
    )
    if not repeats:
        raise NothingToDo(f"No row of {block} has{same} another, so nothing is deleted.")
    other = "an earlier" if keep == "first" else "a later"
    description = f"Deletes {counted(len(repeats), 'row')} of {block} with{same} {other} one."
    return bench.propose(block.place, description, without_rows(block, repeats), [block.place])
