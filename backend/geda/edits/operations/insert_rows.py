from collections.abc import Sequence
from dataclasses import replace

from geda.answers import steps as s
from geda.edits.bench import Bench
from geda.edits.wording import lines
from geda.scene import Scene
from geda_functions import Result, Unanswerable
from geda_functions.engine.wording import counted


def insert_rows(scene: Scene, sheet: str, before: Sequence[int], count: int = 1) -> Result:
    """Insert empty rows. References follow.

    Args:
        sheet: The sheet's name.
        before: The numbers of the rows to insert above, as they are now.
        count: How many at each.

    Examples:
        Insert a row above row 5
        Add two blank rows at the top
        Insert an empty row between the groups
    """
    bench = Bench(scene)
    at, rows = bench.sheet(sheet), sorted({row - 1 for row in before}, reverse=True)
    if not 0 < len(rows) <= 500:
        raise Unanswerable("Give 1 to 500 row numbers to insert above.")
    steps = [s.Insert(sheet=at.sheet.name, axis="rows", at=row, count=count) for row in rows]
    description = (
        f"Inserts {counted(count, 'row')} above {lines('rows', [(row, row) for row in rows[::-1]])} of "
        f"{at.sheet.name}."
    )
    first = max(rows[-1], 0)
    return bench.propose(
        replace(at, box=at.box._replace(top=first, bottom=first + max(count, 1) - 1)), description, steps
    )
