from typing import Literal

from geda.answers import steps as s
from geda.edits import cells
from geda.edits.bench import Bench
from geda.edits.drafting.cells import tiled
from geda.edits.ranges import named, used_part
from geda.scene import Scene
from geda_functions import Result, Unanswerable


def fill_cells(scene: Scene, range: str, direction: Literal["down", "right"] = "down") -> Result:
    """Copy a range's first row down through it, or its first column to the right, as Excel's Fill does.

    Args:
        range: Starting with the cells to copy, like Sheet1!B2:B90.
        direction: Which way.

    Examples:
        Fill the rest of the column with the formula in B2
        Extend the formulas across to the other months
    """
    bench = Bench(scene)
    at = used_part(bench.cells(range))
    box, name, is_down = at.box, at.sheet.name, direction == "down"
    source = box._replace(bottom=box.top) if is_down else box._replace(right=box.left)
    target = box._replace(top=box.top + 1) if is_down else box._replace(left=box.left + 1)
    if source == box or not any(cells.filled(at.sheet, source)):
        raise Unanswerable(
            f"Give a range that starts with the cells to copy and goes on past them; {named(at)} does not."
        )
    entries = {own: cells.copied(at.sheet, tiled(own, target, source), own) for own in cells.limited(target)}
    steps: list[s.Step] = [
        s.CopyLook(sheet=name, range=target.address, source_sheet=name, source=source.address),
        s.Write.of(name, entries),
    ]
    return bench.propose(at, f"Fills {source.address} {direction} through {named(at)}.", steps, [at])
