from dataclasses import replace
from typing import Literal

from geda.answers import steps as s
from geda.edits import cells
from geda.edits.bench import Bench
from geda.edits.drafting.cells import tiled
from geda.edits.host import features_of
from geda.edits.ranges import named, used_part
from geda.scene import Scene
from geda.sheets import UNCALCULATED, Box, Position, cell_address
from geda_functions import Result, Unanswerable


def copy_cells(
    scene: Scene,
    range: str,
    to: str,
    what: Literal["all", "values", "formats"] = "all",
    transpose: bool = False,
) -> Result:
    """Copy and paste cells. Pasting values over the same range turns its formulas into values.

    Args:
        range: Like Sheet1!A1:D9, or a sheet.
        to: The first cell, like Sheet2!A1. A sheet that is missing is added.
        what: What to paste.
        transpose: Turn rows into columns; this pastes values.

    Examples:
        Copy the first ten rows to another sheet
        Paste as values
        Transpose this table
        Give these cells the same format as those
    """
    bench = Bench(scene)
    source, at = used_part(bench.cells(range)), used_part(bench.cells(to, create=True))
    box, (top, left), name = source.box, at.box[:2], at.sheet.name
    height, width = (box.width, box.height) if transpose else (box.height, box.width)
    if transpose or at.box.height % height or at.box.width % width:
        at = replace(at, box=Box(top, left, top + height - 1, left + width - 1))
    is_near = at.workbook.id == source.workbook.id
    as_values = what == "values" or transpose or not is_near
    if what == "formats" and as_values:
        raise Unanswerable("Formats can be copied within one workbook only, and not transposed.")
    steps: list[s.Step] = []
    if not as_values:
        steps.append(
            s.CopyLook(sheet=name, range=at.box.address, source_sheet=source.sheet.name, source=box.address)
        )
    if what != "formats":
        spills = [
            area for area in source.sheet.arrays.values() if area.height * area.width > 1 and not as_values
        ]
        entries: dict[Position, s.Entry] = {}
        for own in cells.limited(at.box):
            origin = (
                (box.top + own[1] - left, box.left + own[0] - top) if transpose else tiled(own, at.box, box)
            )
            if as_values and source.sheet.cell(*origin) == UNCALCULATED:
                raise Unanswerable(
                    f"{source.sheet.name}!{cell_address(*origin)} could not be calculated, so it has "
                    "no value to paste."
                )
            spilled = any(
                area.holds(*origin) and area[:2] != origin and box.holds(*area[:2]) for area in spills
            )
            value = cells.entry_of(source.sheet.cell(*origin))
            entries[own] = (
                None if spilled else value if as_values else cells.copied(source.sheet, origin, own)
            )
        steps.append(s.Write.of(name, entries))
    if not at.sheet.rows and not as_values:
        for column, size in features_of(source.workbook, source.sheet.name).widths.items():
            if size and box.left <= column <= box.right:
                steps.append(
                    s.Size(sheet=name, axis="columns", spans=[(column - box.left + left,) * 2], size=size)
                )
    subject = f"the {'values' if as_values else 'formats'} of " * (as_values or what == "formats")
    return bench.propose(at, f"Copies {subject}{named(source)} to {named(at)}.", steps, [source], output=True)
