import pandas as pd

from geda import limits
from geda.edits.draft import drafted
from geda.edits.inspecting import described
from geda.scene import Place, Scene
from geda.sheets import Box, Sheet, Workbook, column_letters
from geda.tables.text import fold
from geda_functions import Result, Unanswerable
from geda_functions.engine import wording
from geda_functions.result import Heading


def read_range(scene: Scene, range: str, workbook: str | None = None) -> Result:
    """Read cells as they stand: values, formulas and formats, and the sheet's charts, pivots and rules.

    Args:
        range: Like Sheet1!A1:F20, or a sheet's name for its first cells.
        workbook: Its file name, where several have that sheet.

    Examples:
        Show what is in these cells
        What does that range hold?
    """
    place = located(scene, range, workbook)
    box, sheet = place.box, place.sheet
    scene.sources.append(place.source)
    if box.height * box.width > limits.SHOWN_CELLS - box.width and box.bottom < len(sheet.rows) - 1:
        scene.notes.append(
            f"At most {limits.SHOWN_CELLS} cells are read at once, of rows 1 to {len(sheet.rows)}."
        )
    scene.notes += described(place.workbook, sheet, box)
    if box.height == box.width == 1:
        return Result(text=f"{place} holds {wording.figure(place.value)}.", value=place.value)
    columns = {
        column_letters(column): [
            Place(place.workbook, sheet, Box(row, column, row, column)).value
            for row in _span(box.top, box.bottom)
        ]
        for column in _span(box.left, box.right)
    }
    table = pd.DataFrame({"Row": _span(box.top + 1, box.bottom + 1), **columns}, dtype=object)
    return Result(text=f"The cells {place}.", table=table, headings={"Row": Heading(key=True)})


def located(scene: Scene, address: str, workbook: str | None) -> Place:
    """On the draft, and cut to the sheet's last used cell and to what can be shown at once."""
    progress = scene.context.progress
    books = drafted(scene.workbooks, scene.earlier, progress).workbooks if scene.earlier else scene.workbooks
    sheets = [
        (book, sheet)
        for book in books
        for sheet in book.sheets
        if fold(workbook or book.name) == fold(book.name)
    ]
    name, _, cells = address.rpartition("!")
    if any(fold(sheet.name) == fold(_bare(address)) for _, sheet in sheets):
        name, cells = address, "A:XFD"
    book, sheet = _sheet(scene, sheets, _bare(name))
    box, height, width = Box.parse(cells), len(sheet.rows), len(sheet.rows[0]) if sheet.rows else 0
    box = box._replace(right=max(box.left, min(box.right, width - 1, box.left + limits.SHOWN_CELLS // 4)))
    last = box.top + limits.SHOWN_CELLS // box.width - 1
    return Place(book, sheet, box._replace(bottom=max(box.top, min(box.bottom, height - 1, last))))


def _sheet(scene: Scene, sheets: list[tuple[Workbook, Sheet]], name: str) -> tuple[Workbook, Sheet]:
    here = scene.selected()
    name = name or (here.sheet.name if here else "")
    found = [own for own in sheets if not name or fold(own[1].name) == fold(name)]
    found = [own for own in found if own[0].id == scene.context.workbook_id] or found
    if len(found) != 1:
        there = wording.listing((f"{sheet.name} in {book.name}" for book, sheet in found or sheets), most=20)
        raise Unanswerable(f"Name one sheet and its workbook; there is {there or 'none'}.")
    return found[0]


def _bare(name: str) -> str:
    return name[1:-1].replace("''", "'") if name[:1] == name[-1:] == "'" else name


def _span(first: int, last: int) -> list[int]:
    return list(range(first, last + 1))
