from typing import Literal

from geda.answers import steps as s
from geda.edits import cells
from geda.edits.bench import Bench
from geda.edits.errors import NothingToDo
from geda.edits.host import features_of
from geda.edits.ranges import named
from geda.formulas.references import EVERYWHERE
from geda.scene import Scene
from geda.sheets import cell_address
from geda_functions import Result


def clear_cells(
    scene: Scene,
    range: str,
    what: Literal["contents", "formats", "highlights", "validation", "comments", "all"] = "contents",
) -> Result:
    """Empty cells, or remove their formats, conditional formats, validation or comments. Nothing moves.

    Args:
        range: Like Sheet1!B2:D9, Sheet1[Header] or a sheet.
        what: What to remove.

    Examples:
        Clear the contents of these cells
        Remove all formatting from the sheet
        Remove the conditional formatting
    """
    bench = Bench(scene)
    areas, steps = bench.areas(range), list[s.Step]()
    for at in areas:
        name, box = at.sheet.name, at.box
        wide = EVERYWHERE if box == cells.used(at.sheet) else box  # rules reach past the filled cells
        if what in ("contents", "all"):
            steps.append(s.Write.of(name, dict.fromkeys(cells.filled(at.sheet, box))))
        if what in ("formats", "all"):
            steps.append(s.ClearLook(sheet=name, range=box.address))
            steps += [s.Merge(sheet=name, range=box.address, merged=False)] * any(
                map(box.overlaps, at.sheet.merged)
            )
        if what in ("highlights", "formats", "all"):
            steps.append(s.ClearRules(sheet=name, range=wide.address))
        if what in ("validation", "all"):
            steps.append(s.Validate(sheet=name, range=wide.address, kind="any"))
        for own in features_of(at.workbook, name).comments if what in ("comments", "all") else ():
            steps += [s.SetComment(sheet=name, range=cell_address(*own), text=None)] * wide.holds(*own)
    if not steps:
        raise NothingToDo(f"{named(*areas)} has no {what}.")
    return bench.propose(
        areas[0], f"Clears {'everything in' if what == 'all' else f'the {what} of'} {named(*areas)}.", steps
    )
