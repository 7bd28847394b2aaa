from collections.abc import Sequence
from dataclasses import replace

from geda.answers import steps as s
from geda.edits import cells, typed
from geda.edits.bench import Bench
from geda.edits.ranges import named, used_part
from geda.scene import Scene
from geda.sheets import Box
from geda.tables.text import shown
from geda_functions import Result, Unanswerable
from geda_functions.engine.wording import counted


def write_cells(
    scene: Scene, range: str, values: Sequence[Sequence[typed.Given]], as_text: bool = False
) -> Result:
    """Type values or labels into cells. Text stays text, even after an =; write_formula writes formulas.

    Args:
        range: The first cell, like Sheet1!A1; one value fills a whole range. A missing sheet is added.
        values: Rows of values. Write a date like 2024-03-15.
        as_text: Keep dates as text too.

    Examples:
        Set cell B7 to a number
        Put a title or headers in these cells
        Write the same text into every cell of a range
    """
    bench = Bench(scene)
    at = used_part(bench.cells(range, create=True))
    given = {
        (row, column): value if as_text and isinstance(value, str) else typed.entry(value)
        for row, line in enumerate(values, at.box.top)
        for column, value in enumerate(line, at.box.left)
    }
    if not given:
        raise Unanswerable("Say what to write.")
    what = counted(len(given), "value")
    if len(given) == 1:
        (entry,) = given.values()
        what, given = f"'{shown(cells.cell_of(entry))}'", dict.fromkeys(cells.limited(at.box), entry)
    if any(isinstance(entry, str) and entry.startswith("=") for entry in given.values()):
        scene.notes.append("Text that starts with = was written as text, not as a formula.")
    at = replace(at, box=Box(*at.box[:2], max(given)[0], max(column for _, column in given)))
    return bench.propose(at, f"Writes {what} in {named(at)}.", [s.Write.of(at.sheet.name, given)])
