"""Turning GEDA's worksheet formulas into their values."""

from geda.answers import steps as s
from geda.answers.edits import OperationEdit
from geda.errors import GedaError
from geda.hosts.live.reading.blocks import read_blocks
from geda.hosts.live.reading.mirror import Mirror
from geda.hosts.live.reading.outputs import calls_geda, filled_areas
from geda.sheets import Box, CellError, Position
from geda_functions.engine.wording import counted


def frozen(mirror: Mirror) -> list[OperationEdit]:
    """An edit for each sheet. A formula that shows an error, or is still calculating, stays."""
    book, sheets, edits = mirror.workbook(), mirror.driver.open().sheets, []
    for copy in mirror.copies.values():
        name = copy.outline.name
        anchors = [at for at, formula in copy.sheet.formulas.items() if calls_geda(formula)]
        if not (areas := filled_areas(anchors, copy.spills)):
            continue
        tops, lefts, bottoms, rights = zip(*areas, strict=True)
        whole = Box(min(tops), min(lefts), max(bottoms), max(rights))
        shown = {  # from Excel, since the mirror leaves these results out
            (row, column): value
            for block in read_blocks(mirror.driver, sheets[name], whole)
            for row, line in enumerate(block.values, block.box.top)
            for column, value in enumerate(line, block.box.left)
        }
        done = [area for area in areas if not isinstance(shown[area[:2]], CellError)]
        values: dict[Position, s.Entry] = {
            (row, column): None
            if (value := shown[row, column]) == "" or isinstance(value, CellError)
            else value
            for area in done
            for row in range(area.top, area.bottom + 1)
            for column in range(area.left, area.right + 1)
        }
        left = len(areas) - len(done)
        rest = f", and leaves {left:,} without a result" * bool(left)
        if done:
            edits.append(
                OperationEdit(
                    workbook=book.name,
                    workbook_id=book.id,
                    sheet=name,
                    range=whole.address,
                    description=f"Turns {counted(len(done), 'GEDA formula')} on {name} into values{rest}.",
                    steps=[s.Write.of(name, values)],
                )
            )
    if not edits:
        raise GedaError(f"{book.name} has no GEDA formula with a result to freeze.")
    return edits
