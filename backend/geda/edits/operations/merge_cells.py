from geda.answers import steps as s
from geda.answers.looks import Look
from geda.edits import cells
from geda.edits.bench import Bench
from geda.edits.errors import NothingToDo
from geda.edits.ranges import named
from geda.scene import Scene
from geda_functions import Result


def merge_cells(scene: Scene, range: str, merged: bool = True, center: bool = True) -> Result:
    """Merge cells into one, or unmerge them.

    Args:
        range: Like Sheet1!A1:D1; several with commas.
        merged: False unmerges.
        center: Centre the text.

    Examples:
        Merge and centre the title across the columns
        Unmerge all cells
    """
    bench = Bench(scene)
    areas, steps = bench.areas(range), list[s.Step]()
    for at in areas:
        name, address = at.sheet.name, at.box.address
        filled = list(cells.filled(at.sheet, at.box))
        if not merged and not any(map(at.box.overlaps, at.sheet.merged)):
            raise NothingToDo(f"{named(at)} has no merged cells.")
        if merged and filled not in ([], [at.box[:2]]):  # as in Excel, only the first value stays
            steps.append(
                s.Write.of(name, {**dict.fromkeys(filled), at.box[:2]: cells.content(at.sheet, filled[0])})
            )
        steps.append(s.Merge(sheet=name, range=address, merged=merged))
        steps += [s.SetLook(sheet=name, range=address, look=Look(horizontal="center"))] * (merged and center)
    return bench.propose(areas[0], f"{'Merges' if merged else 'Unmerges'} {named(*areas)}.", steps)
