import re

from geda.answers import steps as s
from geda.edits import cells
from geda.edits.bench import Bench
from geda.edits.host import features_of
from geda.scene import Place, Scene
from geda.sheets import Box, Sheet
from geda_functions import Result


def new_sheet(
    scene: Scene, name: str, position: int | None = None, copy_of: str | None = None, results: bool = False
) -> Result:
    """Add an empty sheet, or a copy of one.

    Args:
        name: Its name; [Book.xlsx] may stand before it.
        position: 1 is the first tab; by default the last.
        copy_of: The sheet whose cells, formats and widths it gets.
        results: It will hold summaries of other sheets, which later questions must not count as data.

    Examples:
        Create a new blank worksheet called Notes
        Duplicate this sheet
    """
    bench = Bench(scene)
    source = bench.sheet(copy_of) if copy_of else None
    given = re.fullmatch(r"(?s)(?:\[(.+?)\])?(.*)", name)
    assert given is not None
    book, name = source.workbook if source else bench.home(given[1] or ""), given[2]
    at = Place(book, Sheet(name, []), source.box if source else Box(0, 0, 0, 0))
    steps: list[s.Step] = [
        s.AddSheet(sheet=name, position=position and max(position - 1, 0), output=results or bool(source))
    ]
    if source is None:
        return bench.propose(at, f"Adds the empty sheet {name}.", steps)
    old, features, area = source.sheet, features_of(book, source.sheet.name), source.box.address
    spilled = {own for box in old.arrays.values() for own in cells.positions(box)} - set(old.arrays)
    steps += [
        s.CopyLook(sheet=name, range=area, source_sheet=old.name, source=area),
        s.Write.of(
            name,
            {own: cells.content(old, own) for own in cells.filled(old, source.box) if own not in spilled},
        ),
        *(s.Merge(sheet=name, range=box.address) for box in old.merged),
        *(
            s.Size(sheet=name, axis="columns", spans=[(c, c)], size=size or None, hidden=not size)
            for c, size in features.widths.items()
            if c <= source.box.right
        ),
        s.SetSheet(sheet=name, frozen=features.frozen, gridlines=features.gridlines),
    ]
    if features.charts or features.pivots or features.rules or features.validations or old.regions:
        scene.notes.append(
            "The copy has the cells, formats and widths; not the charts, Tables, rules or validation."
        )
    return bench.propose(at, f"Adds the sheet {name}, a copy of {old.name}.", steps, [source])
