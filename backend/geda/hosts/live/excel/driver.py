"""What the live host needs beside `xw.Book`, because xlwings lacks it or offers it only cell by cell."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from geda.sheets import Box, Position

if TYPE_CHECKING:
    import xlwings as xw

Step = Callable[[], object]
FormatRuns = Sequence[Sequence[tuple[int, str]]]  # for each column, top to bottom: so many rows, this format

INDENTED_ROWS = 2_000  # only a sheet this small can be a report whose indents mean something
INDENTED_COLUMNS = 4
CHART_SHEET = "GEDA chart"  # begins the name of a sheet that only feeds a chart, and of that chart


@dataclass(frozen=True)
class Layout:
    merged: Sequence[Box] = ()
    hidden_rows: frozenset[int] = frozenset()
    indents: dict[Position, int] = field(default_factory=dict)


class Tally(NamedTuple):
    """Figures over a whole sheet that Excel works out at once. They betray changes that raise no event."""

    filled: int = 0
    hidden: int = 0  # of the filled cells
    total: float = 0


class Driver(Protocol):
    def open(self) -> xw.Book:
        """The workbook as it is now."""

    def from_1904(self, book: xw.Book) -> bool: ...

    def key(self, sheet: xw.Sheet) -> str:
        """What events call the sheet by. It outlives a renaming where the engine allows."""

    def visibility(self, sheet: xw.Sheet) -> str:
        """Visible, Hidden or VeryHidden. The last is some add-in's own storage, which the user cannot show."""

    def protected(self, part: xw.Book | xw.Sheet) -> bool: ...

    def drawings(self, sheet: xw.Sheet) -> Sequence[str]:
        """The names of its pictures, shapes and charts."""

    def layout(self, cells: xw.Range) -> Layout: ...

    def plain(self, cells: xw.Range, values: list[list[Any]]) -> list[list[Any]]:
        """The engine's values as floats (dates too), text, truth values and CellErrors."""

    def select(self, sheet: xw.Sheet, areas: Sequence[Box]) -> None: ...

    def tally(self, sheet: xw.Sheet) -> Tally: ...

    def formats(self, cells: xw.Range) -> FormatRuns: ...

    def spills(self, cells: xw.Range) -> Sequence[Box]:
        """Where the formulas among these cells spill to."""

    def look_alike(self, first: xw.Range, second: xw.Range) -> bool:
        """Whether all of their cells have one fill, font and alignment."""

    def copy_look(self, source: xw.Range, target: xw.Range) -> None: ...

    def delete_drawing(self, sheet: xw.Sheet, name: str) -> None: ...

    def transact(self, book: xw.Book, steps: Sequence[Step], rollback: Sequence[Step]) -> None:
        """Take all of the steps. If one fails, take as many of `rollback` as will go, and raise GedaError."""


def range_at(sheet: xw.Sheet, box: Box) -> xw.Range:
    return sheet.range((box.top + 1, box.left + 1), (box.bottom + 1, box.right + 1))


def box_of(cells: xw.Range) -> Box:
    height, width = cells.shape
    return Box(cells.row - 1, cells.column - 1, cells.row + height - 2, cells.column + width - 2)


def parse_areas(address: str) -> list[Box]:
    """From Excel's 'Sheet 1'!A1:B2,'Sheet 1'!D4, whatever the sheet is called."""
    unquoted = "".join(address.split("'")[::2])
    return [Box.parse(area.rpartition("!")[2]) for area in unquoted.split(",") if area.strip()]
