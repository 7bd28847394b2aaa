from geda.answers import steps as s
from geda.edits import cells, typed
from geda.edits.bench import Bench
from geda.edits.errors import NothingToDo
from geda.edits.ranges import named, used_part
from geda.scene import Scene
from geda.sheets import Position
from geda.tables.text import shown
from geda_functions import Result
from geda_functions.engine.wording import counted


def fill_blanks(scene: Scene, range: str, value: typed.Given = None) -> Result:
    """Fill the empty cells of a range with a value, or each with the value above it.

    Args:
        range: Like Sheet1[Header] or Sheet1!B2:B90.
        value: What to write; by default the value above.

    Examples:
        Set the blanks in this column to zero
        Fill the empty cells down from the row above
    """
    bench = Bench(scene)
    areas = [used_part(own) for own in bench.areas(range)]
    sheet, entries = areas[0].sheet, dict[Position, s.Entry]()
    blocks = bench.blocks(areas[0].workbook, sheet)
    spared = {(row, column) for block in blocks for row in block.totals for column in block.headers}
    spared |= {own for box in sheet.merged for own in cells.positions(box) if own != box[:2]}
    for area in areas:
        above: dict[int, s.Entry] = {}
        for at in cells.limited(area.box):
            if at in sheet.formulas or shown(sheet.cell(*at)):
                above[at[1]] = cells.entry_of(sheet.cell(*at))
            elif (
                at not in spared
                and (entry := above.get(at[1]) if value is None else typed.entry(value)) is not None
            ):
                entries[at] = entry
    if not entries:
        raise NothingToDo(f"{named(*areas)} has no empty cell to fill.")
    what = "the value above" if value is None else f"'{shown(value)}'"
    description = f"Fills {counted(len(entries), 'empty cell')} of {named(*areas)} with {what}."
    return bench.propose(areas[0], description, [s.Write.of(sheet.name, entries)], areas)
