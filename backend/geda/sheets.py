"""Immutable cell grids and their addresses. Rows and columns count from 0, except in A1 text."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Literal, NamedTuple

from geda import limits
from geda.errors import GedaError


@dataclass(frozen=True)
class CellError:
    """An error value such as #DIV/0!, or `UNCALCULATED`."""

    code: str


UNCALCULATED = CellError("no stored value")  # a formula that was saved without its result

# An empty cell is "" or None. Hosts have already turned date serials into dates.
Cell = str | float | int | bool | date | datetime | time | timedelta | CellError | None
Position = tuple[int, int]

OUTPUT_MARK = "_GEDA_output"  # a hidden name, local to each sheet that GEDA adds

_CORNER = re.compile(r"\$?([A-Z]{1,3})?\$?([1-9][0-9]{0,6})?")


def column_letters(column: int) -> str:
    quotient, remainder = divmod(column, 26)
    return (column_letters(quotient - 1) if quotient else "") + chr(ord("A") + remainder)


def column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**power for power, letter in enumerate(letters[::-1])) - 1


def cell_address(row: int, column: int) -> str:
    return f"{column_letters(column)}{row + 1}"


class Box(NamedTuple):
    """A rectangle of cells, both ends included."""

    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def parse(cls, address: str) -> "Box":
        """From B2, B2:D9, B:D or 2:9."""
        corners = [_CORNER.fullmatch(part) for part in address.strip().upper().split(":", 1)]
        first, last = corners[0], corners[-1]
        if not (first and last and any(first.groups()) and any(last.groups())):
            raise GedaError(f"'{address}' is not a cell range; write it like B2:D9.")
        top, bottom = sorted((int(first[2] or 1) - 1, int(last[2] or limits.SHEET_ROWS) - 1))
        left, right = sorted((column_number(first[1] or "A"), column_number(last[1] or "XFD")))
        return cls(top, left, bottom, right)

    @property
    def address(self) -> str:
        first, last = cell_address(self.top, self.left), cell_address(self.bottom, self.right)
        return first if first == last else f"{first}:{last}"

    @property
    def height(self) -> int:
        return self.bottom - self.top + 1

    @property
    def width(self) -> int:
        return self.right - self.left + 1

    def holds(self, row: int, column: int) -> bool:
        return self.top <= row <= self.bottom and self.left <= column <= self.right

    def overlaps(self, other: "Box") -> bool:
        rows = self.top <= other.bottom and other.top <= self.bottom
        return rows and self.left <= other.right and other.left <= self.right


@dataclass(frozen=True)
class Region:
    """A range that someone marked out: an Excel Table, a named range, or the user's own correction."""

    kind: Literal["table", "name", "chosen"]
    name: str
    box: Box
    header_rows: int | None = None  # None leaves it to the reader
    totals_rows: int = 0


@dataclass(frozen=True, eq=False)
class Sheet:
    """Compared by identity: a host hands out the same object until a cell changes, and caches rely on it."""

    name: str
    rows: Sequence[Sequence[Cell]]  # from A1, all of one length
    formulas: Mapping[Position, str] = field(default_factory=dict)  # in English, with the leading =
    merged: Sequence[Box] = ()
    regions: Sequence[Region] = ()
    ignored: Sequence[Box] = ()  # not data: what =GEDA() returned, and pivot tables
    hidden_rows: frozenset[int] = frozenset()
    indents: Mapping[Position, int] = field(default_factory=dict)
    formats: Mapping[Position, str] = field(default_factory=dict)  # number formats; a sample will do
    date1904: bool = False  # how to read a serial that has no date format
    hidden: bool = False
    output: bool = False  # GEDA wrote it, as its `OUTPUT_MARK` says
    decimal_comma: bool = False  # saved where 1,5 is usual, as a CSV file with semicolons is
    # The cell of an array or spilling formula, which alone has its text → all the cells that it fills.
    arrays: Mapping[Position, Box] = field(default_factory=dict)
    struck_rows: frozenset[int] = frozenset()  # with a filled cell that is struck through

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.rows[0]) if self.rows else 0

    def cell(self, row: int, column: int) -> Cell:
        inside = row < len(self.rows) and column < len(self.rows[row])
        return self.rows[row][column] if inside else None


@dataclass(frozen=True)
class Workbook:
    id: str  # tells namesakes apart
    name: str
    sheets: Sequence[Sheet]
    notes: Sequence[str] = ()  # what could not be read
    # Defined names and what each refers to, with the leading =. One that is local is Sheet!Name.
    names: Mapping[str, str] = field(default_factory=dict)
    path: Path | None = None  # of a file that holds just these cells
    host: object | None = field(default=None, compare=False, repr=False)  # what serves it, and can tell more
