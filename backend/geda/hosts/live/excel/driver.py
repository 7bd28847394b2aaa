"""What the live host needs beside `xw.Book`, because xlwings lacks it or offers it only cell by cell."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from geda.answers.looks import Look
from geda.answers.steps import Step
from geda.hosts.live.editing.actions import Action
from geda.sheets import Box, Position

if TYPE_CHECKING:
    import xlwings as xw

FormatRuns = Sequence[Sequence[tuple[int, str]]]  # for each column, top to bottom: so many rows, this format

INDENTED_ROWS = 2_000  # only a sheet this small can be a report whose indents mean something
INDENTED_COLUMNS = 4
CHART_SHEET = "GEDA chart"  # begins a chart sheet's name; the oldest ones have no mark


@dataclass(frozen=True)
class Layout:
    merged: Sequence[Box] = ()
    hidden_rows: frozenset[int] = frozenset()
    indents: dict[Position, int] = field(default_factory=dict)
    struck: Sequence[Box] = ()  # struck through


class Tally(NamedTuple):
    """Figures over a whole sheet, which Excel works out at once. They betray unheard changes."""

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
        """Visible, Hidden or VeryHidden. The last is some add-in's storage, which users cannot show."""

    def layout(self, cells: xw.Range) -> Layout: ...

    def plain(self, cells: xw.Range, values: list[list[Any]]) -> list[list[Any]]:
        """The engine's values as floats (dates too), text, truth values and CellErrors."""

    def select(self, sheet: xw.Sheet, areas: Sequence[Box]) -> None: ...

    def tally(self, sheet: xw.Sheet) -> Tally: ...

    def formats(self, cells: xw.Range) -> FormatRuns: ...

    def spills(self, cells: xw.Range) -> Sequence[Box]:
        """Where the formulas among these cells spill to."""

    def features(self, sheet: xw.Sheet) -> dict[str, Any]:
        """The fields of `Features`, as far as it can tell them."""

    def looks(self, sheet: str, box: Box) -> dict[Position, Look]: ...

    def check(self, steps: Sequence[Step]) -> list[str]:
        """Raises if it cannot take one of them. Returns what the user should know."""

    def carry_out(self, job: str, actions: Sequence[Action]) -> list[Action]:
        """All of them or none. Returns the way back."""

    def way_back(self, job: str) -> list[Action] | None:
        """Of a job during which the connection broke."""

    def take_back(self, actions: Sequence[Action]) -> None: ...


def range_at(sheet: xw.Sheet, box: Box) -> xw.Range:
    return sheet.range((box.top + 1, box.left + 1), (box.bottom + 1, box.right + 1))


def box_of(cells: xw.Range) -> Box:
    height, width = cells.shape
    return Box(cells.row - 1, cells.column - 1, cells.row + height - 2, cells.column + width - 2)


def columns_of(box: Box) -> list[Box]:
    return [box._replace(left=column, right=column) for column in range(box.left, box.right + 1)]


def strips(sheet: xw.Sheet, box: Box, read: Callable[[xw.Range], Any]) -> Iterator[tuple[Box, Any]]:
    """Halve the rows until they agree on a property, since each call to Excel is slow."""
    value = read(range_at(sheet, box))
    if value is not None or box.height == 1:
        yield box, value
    else:
        middle = (box.top + box.bottom) // 2
        yield from strips(sheet, box._replace(bottom=middle), read)
        yield from strips(sheet, box._replace(top=middle + 1), read)


def parse_areas(address: str) -> list[Box]:
    """From Excel's 'Sheet 1'!A1:B2,'Sheet 1'!D4, whatever the sheet is called."""
    unquoted = "".join(address.split("'")[::2])
    return [Box.parse(area.rpartition("!")[2]) for area in unquoted.split(",") if area.strip()]
