from dataclasses import replace

from geda.answers import steps as s
from geda.edits.bench import Bench
from geda.edits.wording import lines
from geda.formulas.references import EVERYWHERE
from geda.scene import Scene
from geda.sheets import Box
from geda_functions import Result, Unanswerable
from geda_functions.engine.wording import listing


def freeze_panes(scene: Scene, sheet: str, rows: int = 0, columns: int = 0) -> Result:
    """Keep the first rows or columns in view while scrolling. With neither, nothing is frozen.

    Args:
        sheet: The sheet's name.
        rows: How many, from row 1.
        columns: How many, from column A.

    Examples:
        Freeze the header row
        Lock the first column so that it stays visible
        Unfreeze the panes
    """
    bench = Bench(scene)
    at = bench.sheet(sheet)
    if not (0 <= rows < EVERYWHERE.bottom and 0 <= columns < EVERYWHERE.right):
        raise Unanswerable("Give how many rows and columns to freeze, from 0 up.")
    counts: dict[s.Axis, int] = {"rows": rows, "columns": columns}
    what = listing(lines(axis, [(0, count - 1)]) for axis, count in counts.items() if count)
    description = (
        f"Freezes {what} of {at.sheet.name}." if what else f"Unfreezes the panes of {at.sheet.name}."
    )
    return bench.propose(
        replace(at, box=Box(0, 0, rows, columns)),
        description,
        [s.SetSheet(sheet=at.sheet.name, frozen=(rows, columns))],
    )
