"""The values of a workbook's cells, from calamine."""

from collections.abc import Callable, Iterator
from io import BytesIO
from itertools import islice
from typing import Any, NamedTuple

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from geda.hosts.files.contents import check_cells
from geda.progress import Progress
from geda.sheets import Box
from geda.tables.cells import Cells

_BATCH_CELLS = 20_000


class Values(NamedTuple):
    """Of one worksheet, from A1. An error is an empty cell here."""

    name: str
    hidden: bool
    merged: list[Box]
    cells: Cells


Through = Callable[[Callable[[], list[Values]]], list[Values]]  # loads them, unless a cache has them


def load_values(name: str, data: bytes, progress: Progress) -> list[Values]:
    """A very hidden sheet is an add-in's own storage, and is left out."""
    loaded, count = [], 0
    with CalamineWorkbook.from_filelike(BytesIO(data)) as book:
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.VeryHidden or about.typ != SheetTypeEnum.WorkSheet:
                continue
            sheet = book.get_sheet_by_name(about.name)
            height, width = (sheet.end[0] + 1, sheet.end[1] + 1) if sheet.end else (0, 0)
            check_cells(name, count := count + height * width)
            cells = Cells.of_rows(_batches(sheet, width, progress), height, width)
            merged = [Box(*first, *last) for first, last in sheet.merged_cell_ranges or ()]
            loaded.append(Values(about.name, about.visible == SheetVisibleEnum.Hidden, merged, cells))
    return loaded


def _batches(sheet: Any, width: int, progress: Progress) -> Iterator[list[list[Any]]]:
    """Calamine's rows start at the first filled column."""
    if not width:
        return
    rows, margin = sheet.iter_rows(), [""] * sheet.start[1]
    while batch := list(islice(rows, 1 + _BATCH_CELLS // width)):
        progress.check()
        yield [margin + row for row in batch] if margin else batch
