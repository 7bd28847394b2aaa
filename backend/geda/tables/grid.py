"""A sheet as arrays, with a rough sort of every cell, so that layout rules need not loop over rows."""

import re
from collections.abc import Callable, Hashable, Iterable
from itertools import compress, count
from operator import is_not
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from geda.sheets import Box, Position, Sheet
from geda.tables import words
from geda.tables.cells import BLANK, DAY, FLOAT, INT, MOMENT, STRING, UNKNOWN, CellRows, Cells, cells_of
from geda.tables.numbers import parse_number
from geda.tables.text import shown
from geda.tables.texts import Texts

Sorts = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Indexes = NDArray[np.int64]
Floats = NDArray[np.float64]
_Made = TypeVar("_Made")

# From YEAR on, a cell is a value. A year or date may also head a column.
EMPTY, TEXT, FILLER, YEAR, DATE, NUMBER, OTHER = range(7)

_BY_TYPE = np.full(UNKNOWN + 1, OTHER, np.uint8)
_BY_TYPE[[BLANK, STRING, FLOAT, INT, DAY, MOMENT]] = EMPTY, TEXT, NUMBER, NUMBER, DATE, DATE
# Close enough for layout. Columns are parsed properly once they are known.
_LOOKS = re.compile(
    rf"""[\s\u200b\ufeff]*+(?:
    (?P<empty>|[-=_]{{4,}})
    |(?P<year>(?:19|20)\d\d\ ?\**)
    |(?P<date>\d{{1,4}}[-/.]\d\d?[-/.](?:\d{{4}}|\d\d?)(?:[ T]\d\d?:.{{2,22}})?
        |(?:19|20)\d\d[-/]\d\d|\d\d?/\d{{4}}
        |\d\d?\.?[- ][^\W\d]{{3,9}}\.?[- ]\d{{2,4}}|[^\W\d]{{3,9}}\.?\ \d\d?,\ \d{{4}})
    |(?P<number>[-+−–(']?(?:[A-Z]{{0,2}}[$€£¥₹]\ ?|(?:CHF|EUR|USD|GBP)\ ?)?
        [-(]?[.,]?\d[\d.,．，'’\s]{{0,30}}+(?:[eE][-+]?\d+)?
        [-)]?\ ?(?:[%$€£¥]|CHF|EUR|USD|GBP|CR|DR|k?g|k?m)?\)?[*†]*)
    |(?P<filler>(?i:{"|".join(map(re.escape, sorted(words.FILLERS)))}))
    |(?P<other>(?i:true|false)|\#[A-Z/0]{{3,6}}[!?]?)
    )\s*""",
    re.VERBOSE,
)
_MAY_BE_MONEY = re.compile(r"\d[ .,]\d|^\S{1,4} \d|\d ?\w?[^\W\d]{2}\.?$|[^\x00-\x7f]")
_DIGITS = str.maketrans("123456789", "0" * 9)
_EDGE = 500
_SORTS = {"empty": EMPTY, "year": YEAR, "date": DATE, "number": NUMBER, "filler": FILLER, "other": OTHER}


class Grid:
    cells: Cells
    sorts: Sorts

    def __init__(self, sheet: Sheet, earlier: "Grid | None" = None) -> None:
        """From the grid of an earlier version of the sheet, it takes over the columns that are the same."""
        self.sheet = sheet
        self._made: dict[tuple[int, Hashable], Any] = {}
        self._inherited: dict[tuple[int, Hashable], Any] = {}
        if not (earlier and self._patch(earlier)):
            self._read()
        for box in sheet.ignored:
            self.sorts[area(box)] = EMPTY
        self.covered_columns = self._uncover()
        self.last_formatted_row = max(sheet.formats, default=(-1, 0))[0]
        self.merges: dict[Position, Box] = {(box.top, box.left): box for box in sheet.merged}

    def _uncover(self) -> set[int]:
        """A merged cell shows its first value only, though some programs keep the others under it."""
        columns = set[int]()
        for box in self.sheet.merged:
            part = self.sorts[area(box)]
            if part.size and np.count_nonzero(part) > bool(first := part[0, 0]):
                part[:], part[0, 0] = EMPTY, first
                columns.update(range(box.left, box.right + 1))
        return columns

    def once(self, column: int, given: Hashable, make: Callable[[], _Made]) -> _Made:
        """`make` may depend on nothing but this column's cells and what is `given`."""
        key = column, given
        if key not in self._made:
            self._made[key] = self._inherited[key] if key in self._inherited else make()
        made: _Made = self._made[key]
        return made

    def _patch(self, earlier: "Grid") -> bool:
        """A host shares the rows that did not change between two versions of a sheet."""
        rows, old = self.sheet.rows, earlier.sheet.rows
        if isinstance(rows, CellRows) or len(rows) != len(old) or self.sheet.ignored != earlier.sheet.ignored:
            return False
        if earlier.covered_columns:
            return False
        changed = list(compress(count(), map(is_not, rows, old)))
        if len(changed) > 1 + len(rows) // 10 or any(len(rows[at]) != len(old[at]) for at in changed):
            return False
        self.cells, self.sorts = earlier.cells.copy(), earlier.sorts.copy(order="F")
        columns = set()
        for row in changed:
            for column, (new, was) in enumerate(zip(rows[row], old[row], strict=True)):
                if type(new) is not type(was) or new != was:  # True equals 1
                    self.cells[row, column] = new
                    columns.add(column)
        for column in columns:
            self.sorts[:, column] = _sorts(self.cells[:, column])
        self._inherited = {key: made for key, made in earlier._made.items() if key[0] not in columns}
        return True

    def _read(self) -> None:
        self.cells = cells_of(self.sheet.rows)
        height, width = self.cells.types.shape
        self.sorts = np.empty((height, width), np.uint8, order="F")
        for column in range(width):
            self.sorts[:, column] = _sorts(self.cells[:, column])

    def text(self, row: int, column: int) -> str:
        return shown(self.cells[row, column]) if self.sorts[row, column] else ""

    def line(self, row: int, columns: Iterable[int]) -> str:
        return " ".join(text for column in columns if (text := self.text(row, column)))

    def indent(self, row: int, column: int) -> int:
        """In spaces, whether it was typed or set as a format."""
        cell = self.cells[row, column]
        typed = len(cell) - len(cell.lstrip()) if isinstance(cell, str) else 0
        return typed + 3 * self.sheet.indents.get((row, column), 0)

    def merged_width(self, row: int, column: int) -> int:
        box = self.merges.get((row, column))
        return box.width if box else 1


def area(box: Box) -> tuple[slice, slice]:
    return slice(box.top, box.bottom + 1), slice(box.left, box.right + 1)


def filled(sorts: Sorts | Mask, axis: int) -> Mask:
    """Which columns (axis 0) or rows (axis 1) hold anything."""
    return np.asarray(sorts.any(axis=axis))


def runs(mask: Mask) -> list[tuple[int, int]]:
    """The first and last index of each stretch of True."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return list(zip(edges[::2].tolist(), (edges[1::2] - 1).tolist(), strict=True))


def trimmed(sorts: Sorts, box: Box) -> Box | None:
    """Without its empty margins."""
    part = sorts[area(box)]
    rows, columns = np.flatnonzero(part.any(axis=1)), np.flatnonzero(part.any(axis=0))
    if not len(rows):
        return None
    top, left = box.top, box.left
    return Box(top + int(rows[0]), left + int(columns[0]), top + int(rows[-1]), left + int(columns[-1]))


def usual_sorts(sorts: Sorts) -> Sorts:
    """What each column mostly holds: EMPTY, TEXT or one sort of value."""
    counts = {sort: _count(sorts == sort) for sort in (TEXT, YEAR, DATE, NUMBER, OTHER)}
    values = counts[YEAR] + counts[DATE] + counts[NUMBER] + counts[OTHER]
    usual = np.select(
        [
            values + counts[TEXT] == 0,
            counts[TEXT] > values,
            counts[YEAR] > 0.8 * values,
            counts[DATE] > values / 2,
        ],
        [EMPTY, TEXT, YEAR, DATE],
        NUMBER,
    )
    return usual.astype(np.uint8)


def _count(mask: Mask) -> Indexes:
    """In each column. NumPy counts a whole array far quicker than along an axis."""
    return np.array([np.count_nonzero(mask)]) if mask.shape[1] == 1 else np.asarray(mask.sum(axis=0))


def _sorts(cells: Cells) -> Sorts:
    sorts, numbers = _BY_TYPE.take(cells.types), cells.values
    if (is_number := sorts == NUMBER).any():
        at = np.flatnonzero((numbers >= 1900) & (numbers <= 2100) & is_number)
        sorts[at[numbers[at] == np.floor(numbers[at])]] = YEAR
    is_text = cells.types == STRING
    if is_text.all():
        return _text_sorts(cells)
    if is_text.any():
        sorts[is_text] = _text_sorts(cells[is_text])
    return sorts


def _text_sorts(cells: Cells) -> Sorts:
    sample = cells[:: len(cells) // _EDGE].tolist() if len(cells) > 10 * _EDGE else []
    if len(set(sample)) > 0.8 * _EDGE and all(_look(text) <= TEXT for text in sample):
        # Names or ids all the way down. Only near its ends can such a column hold another table's figures.
        sorts = TEXT - np.frombuffer(
            bytearray(map(str.isspace, cells.pool[cells.values.astype(np.int32)])), np.uint8
        )
        sorts[:_EDGE], sorts[-_EDGE:] = _text_sorts(cells[:_EDGE]), _text_sorts(cells[-_EDGE:])
        return sorts
    texts = Texts(cells)
    # Only in a short text, which may be a year, does it matter which digits it has.
    shapes = [
        text if len(text) < 8 else shape
        for text, shape in zip(texts.distinct, texts.joined.translate(_DIGITS).split("\0"), strict=True)
    ]
    looks = {shape: _look(text) for shape, text in dict(zip(shapes, texts.distinct, strict=True)).items()}
    return np.frombuffer(bytearray(map(looks.__getitem__, shapes)), np.uint8).take(texts.codes)


def _look(text: str) -> int:
    match = _LOOKS.fullmatch(text)
    if match:
        return _SORTS[match.lastgroup or ""]
    number = _MAY_BE_MONEY.search(text) and parse_number(text) if len(text) < 30 else None
    return NUMBER if number and (number.currency or number.side) else TEXT
