"""The user's corrections of where a table is. Each follows its table as rows and columns come and go."""

from dataclasses import replace
from typing import Any

import numpy as np

from geda.errors import GedaError
from geda.sheets import Box, Position, Region, Sheet
from geda.store import Store
from geda.tables import find_tables
from geda.tables.cells import BLANK, STRING, Cells, cells_of

_KIND = "chosen range"
VERSION = 2  # records without one have only the range and its header rows

Record = dict[str, Any]


class ChosenRanges:
    def __init__(self, store: Store) -> None:
        self._store = store

    def choose(self, workbook_id: str, sheet: Sheet, address: str, header_rows: int = 1) -> None:
        """It takes the place of those that it overlaps. Raises unless it holds a table."""
        box = Box.parse(address)
        tables = find_tables(replace(sheet, regions=[Region("chosen", "", box, header_rows)]))
        if not any(table.box.overlaps(box) and len(table.frame) for table in tables):
            under = " under its header" if header_rows else ""
            raise GedaError(
                f"{sheet.name}!{box.address} has no filled cells{under}; choose the table's own range."
            )
        self.reset(workbook_id, sheet, address)
        record = {"version": VERSION, "workbook_id": workbook_id, "sheet": sheet.name, "range": box.address}
        record |= {"header_rows": header_rows, **_landmarks(cells_of(sheet.rows), box, header_rows)}
        self._store.put(_KIND, f"{workbook_id}!{sheet.name}!{box.address}", record)

    def reset(self, workbook_id: str, sheet: Sheet, address: str | None = None) -> None:
        """Drops those that overlap the range, or all on the sheet."""
        for key, record in self._store.items(_KIND).items():
            is_ours = (record["workbook_id"], record["sheet"]) == (workbook_id, sheet.name)
            if is_ours and (not address or region_of(record, sheet).box.overlaps(Box.parse(address))):
                self._store.delete(_KIND, key)

    def forget(self, workbook_id: str) -> None:
        for key, record in self._store.items(_KIND).items():
            if record["workbook_id"] == workbook_id:
                self._store.delete(_KIND, key)

    def by_sheet(self) -> dict[tuple[str, str], list[Record]]:
        found: dict[tuple[str, str], list[Record]] = {}
        for record in self._store.items(_KIND).values():
            found.setdefault((record["workbook_id"], record["sheet"]), []).append(record)
        return found


def region_of(record: Record, sheet: Sheet) -> Region:
    """Where its table is now. An edge whose landmark is gone stays where it was."""
    box = Box.parse(record["range"])
    cells = cells_of(sheet.rows) if "corner" in record else None
    if cells is None or not (corner := _nearest(cells, record["corner"], (box.top, box.left))):
        return Region("chosen", "", box, record["header_rows"])
    top, left = corner
    bottom, right = box.bottom + top - box.top, box.right + left - box.left
    names_row = top + max(0, record["header_rows"] - 1)
    if record.get("beside") == "":
        right = _last_filled(cells.types[names_row : names_row + 1, left:].T) + left
    elif found := _nearest(
        cells[names_row : names_row + 1, left + 1 :], record.get("beside"), (0, right - left)
    ):
        right = left + found[1]
    if record.get("under") == "":
        bottom = _last_filled(cells.types[top:, left : right + 1]) + top
    elif found := _nearest(cells[top + 1 :, left : right + 1], record.get("under"), (bottom - top, 0)):
        bottom = top + found[0]
    return Region("chosen", "", Box(top, left, max(top, bottom), max(left, right)), record["header_rows"])


def _landmarks(cells: Cells, box: Box, header_rows: int) -> Record:
    """The text in its corner, and those just past its edges; "" for an edge where the cells end."""
    corner = _text(cells[box.top : box.top + 1, box.left : box.left + 1])
    if not corner or not header_rows:
        return {}
    found, names_row = {"corner": corner}, box.top + header_rows - 1
    names = cells[names_row : names_row + 1, box.left :]
    rows = cells[box.top :, box.left : box.right + 1]
    if _last_filled(names.types.T) == box.width - 1:
        found["beside"] = ""
    elif beside := _text(names[:, box.width : box.width + 1]):
        found["beside"] = beside
    if _last_filled(rows.types) == box.height - 1:
        found["under"] = ""
    elif (under := _text(rows[box.height : box.height + 1])) and len(_places(rows, under)) == 1:
        found["under"] = under
    return found


def _text(cells: Cells) -> str | None:
    return next(iter(cells[cells.types == STRING].tolist()), None)


def _last_filled(types: np.ndarray) -> int:
    """Before the first empty row."""
    return int(np.argmin(np.r_[(types != BLANK).any(axis=1), False])) - 1


def _places(cells: Cells, text: str) -> np.ndarray:
    return np.argwhere((cells.types == STRING) & np.isin(cells.values, np.flatnonzero(cells.pool == text)))


def _nearest(cells: Cells, text: str | None, near: Position) -> Position | None:
    if not text or not len(places := _places(cells, text)):
        return None
    row, column = places[np.argmin(np.abs(places - near).sum(axis=1))].tolist()
    return row, column
