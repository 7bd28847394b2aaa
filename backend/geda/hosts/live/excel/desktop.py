"""The driver for a Book from xlwings' own engines, on Windows (COM) and macOS (AppleScript)."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from geda.answers.looks import Look
from geda.answers.steps import Step
from geda.hosts.live.editing import desktop as editing
from geda.hosts.live.editing.actions import Action
from geda.hosts.live.excel.driver import (
    INDENTED_COLUMNS,
    INDENTED_ROWS,
    FormatRuns,
    Layout,
    Tally,
    box_of,
    columns_of,
    range_at,
    strips,
)
from geda.hosts.live.values import GENERAL, to_serial
from geda.sheets import Box, CellError, Position

if TYPE_CHECKING:
    import xlwings as xw

_ERRORS = frozenset({"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#SPILL!", "#CALC!"})
_UNSEEN = {0: "Hidden", 2: "VeryHidden", "sheet_hidden": "Hidden", "sheet_very_hidden": "VeryHidden"}
_MERGED_ROWS = 30  # merged areas can only be found cell by cell, so only where headers stand


def native(part: Any, windows: str, mac: str) -> Any:
    """A property that xlwings does not wrap, by its name on each system. None where cells differ."""
    value = getattr(part.api, mac).get() if sys.platform == "darwin" else getattr(part.api, windows)
    return value if isinstance(value, bool | int | float | str) else None


class DesktopDriver:
    def __init__(self, book: xw.Book) -> None:
        self.book = book

    def open(self) -> xw.Book:
        return self.book

    def from_1904(self, book: xw.Book) -> bool:
        return bool(native(book, "Date1904", "date_1904"))

    def key(self, sheet: xw.Sheet) -> str:
        return str(sheet.name)

    def visibility(self, sheet: xw.Sheet) -> str:
        state = sheet.api.visible.get().name if sys.platform == "darwin" else sheet.api.Visible
        return _UNSEEN.get(state, "Visible")

    def layout(self, cells: xw.Range) -> Layout:
        sheet, box = cells.sheet, box_of(cells)
        top = box._replace(bottom=min(box.bottom, box.top + _MERGED_ROWS - 1))
        merged = {
            box_of(range_at(sheet, Box(row, column, row, column)).merge_area)
            for row, is_merged in _by_row(sheet, top, lambda part: native(part, "MergeCells", "merge_cells"))
            if is_merged is not False
            for column in range(box.left, box.right + 1)
        }
        heights = _by_row(sheet, box, lambda part: native(part, "RowHeight", "row_height"))
        labels = columns_of(box)[:INDENTED_COLUMNS] if box.height <= INDENTED_ROWS else []
        indents = {
            (row, column.left): int(level)
            for column in labels
            for row, level in _by_row(sheet, column, lambda part: native(part, "IndentLevel", "indent_level"))
            if level
        }
        return Layout(
            merged=sorted(area for area in merged if area.height * area.width > 1),
            hidden_rows=frozenset(row for row, height in heights if height == 0),
            indents=indents,
        )

    def plain(self, cells: xw.Range, values: list[list[Any]]) -> list[list[Any]]:
        from_1904 = self.from_1904(self.book)
        return [[_plain(value, from_1904) for value in row] for row in values]

    def select(self, sheet: xw.Sheet, areas: Sequence[Box]) -> None:
        sheet.activate()
        sheet.range(",".join(area.address for area in areas)).select()

    def tally(self, sheet: xw.Sheet) -> Tally:
        return Tally()  # without events, everything is read again anyway

    def formats(self, cells: xw.Range) -> FormatRuns:
        return [
            [
                (strip.height, code or GENERAL)
                for strip, code in strips(cells.sheet, column, lambda part: part.number_format)
            ]
            for column in columns_of(box_of(cells))
        ]

    def spills(self, cells: xw.Range) -> Sequence[Box]:
        return ()  # they matter only for events and for =GEDA(), and both come with the add-in

    def features(self, sheet: xw.Sheet) -> dict[str, Any]:
        return {
            "protected": bool(native(sheet, "ProtectContents", "protect_contents")),
            "structure_protected": bool(native(self.book, "ProtectStructure", "protect_structure")),
        }

    def looks(self, sheet: str, box: Box) -> dict[Position, Look]:
        return {}  # cell by cell it would be too slow, and the Sheet has the number formats

    def check(self, steps: Sequence[Step]) -> list[str]:
        return editing.check(self.book, steps)

    def carry_out(self, job: str, actions: Sequence[Action]) -> list[Action]:
        return editing.carry_out(self, self.book, actions)

    def way_back(self, job: str) -> list[Action] | None:
        return None

    def take_back(self, actions: Sequence[Action]) -> None:
        editing.carry_out(self, self.book, actions)


def _by_row(sheet: xw.Sheet, box: Box, read: Callable[[xw.Range], Any]) -> Iterator[tuple[int, Any]]:
    for strip, value in strips(sheet, box, read):
        yield from ((row, value) for row in range(strip.top, strip.bottom + 1))


def _plain(value: Any, from_1904: bool) -> Any:
    if isinstance(value, datetime) and value.year < 1900:  # how COM gives a time of day
        return (value - datetime.combine(value, time.min)).total_seconds() / 86_400
    if isinstance(value, date):
        return to_serial(value, from_1904) or 0.0
    if isinstance(value, Decimal) or type(value) is int:
        return float(value)
    return CellError(value) if value in _ERRORS else value
