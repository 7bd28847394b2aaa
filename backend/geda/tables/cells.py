"""Cells as arrays, so that a million of them cost no more Python than their different texts do."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta
from itertools import chain, count
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from geda.sheets import Box, Cell, CellError

# The types from STRING on are kept in the pool.
BLANK, FLOAT, INT, BOOL, DAY, MOMENT, STRING, TIME, DURATION, ERROR, UNKNOWN = range(11)

_TYPES: dict[type, int] = defaultdict(
    lambda: UNKNOWN,
    {
        type(None): BLANK, float: FLOAT, int: INT, bool: BOOL, date: DAY, datetime: MOMENT, str: STRING,
        time: TIME, timedelta: DURATION, CellError: ERROR,
    },
)  # fmt: skip
_EXACT = 2**53  # a larger whole number is a code, whose last digits a float would lose
_EPOCH, _MICROSECOND = datetime(1970, 1, 1), timedelta(microseconds=1)
_BLOCK_CELLS, _KEPT_CELLS = 20_000, 3_000_000

Objects = NDArray[np.object_]


class Cells:
    """A column or a grid, indexed as a NumPy array is. An empty cell reads as "".

    `values` holds a number or truth value as itself, a date as microseconds since 1970, and anything else as
    its place in `pool`, where no column's text stands twice.
    """

    def __init__(self, types: NDArray[np.uint8], values: NDArray[np.float64], pool: Objects) -> None:
        self.types, self.values, self.pool = types, values, pool
        self._placed: dict[Cell, int] = {}

    @classmethod
    def of(cls, cells: Objects) -> "Cells":
        """From one column of Python objects."""
        places = _Places()
        types, values = _encoded(cells, places)
        return cls(types, values, places.pool())

    @classmethod
    def of_rows(cls, batches: Iterator[Sequence[Sequence[Cell]]], height: int, width: int) -> "Cells":
        """Each batch of rows can be let go before the next is made."""
        types, values = np.zeros((height, width), np.uint8, "F"), np.zeros((height, width), order="F")
        places, top = _Places(), 0
        for rows in batches:
            if min(map(len, rows), default=width) < width:
                rows = [[*row, *[None] * (width - len(row))] for row in rows]
            flat = np.fromiter(chain.from_iterable(rows), object, len(rows) * width)
            own = slice(top, top + len(rows))
            types[own], values[own] = (made.reshape(len(rows), width) for made in _encoded(flat, places))
            top += len(rows)
        return cls(types, values, places.pool())

    def __len__(self) -> int:
        return len(self.types)

    @overload
    def __getitem__(self, at: int | tuple[int, int]) -> Cell: ...
    @overload
    def __getitem__(self, at: Any) -> "Cells": ...
    def __getitem__(self, at: Any) -> Any:
        types, values = self.types[at], self.values[at]
        if isinstance(types, np.ndarray):
            return Cells(types, values, self.pool)
        if types >= STRING:
            return self.pool[int(values)]
        return float(values) if types == FLOAT else _decoded(int(types), np.array([values])).item()

    def __setitem__(self, at: Any, new: "Cells | Cell") -> None:
        """With other cells of the same grid, or with any one cell. Only for a `copy`."""
        if isinstance(new, Cells):
            self.types[at], self.values[at] = new.types, new.values
            return
        one = Cells.of(np.array([new], object))
        if one.types[0] >= STRING:
            one.values[0] = self._place(one.pool[one.values.astype(int)[0]])
        self.types[at], self.values[at] = one.types[0], one.values[0]

    def _place(self, cell: Cell) -> int:
        if cell not in self._placed:
            found = np.flatnonzero(self.pool == np.array(cell, object))
            if not len(found):
                self.pool = np.append(self.pool, np.array([cell], object))
            self._placed[cell] = int(found[0]) if len(found) else len(self.pool) - 1
        return self._placed[cell]

    def copy(self) -> "Cells":
        return Cells(self.types.copy("F"), self.values.copy("F"), self.pool)

    def padded(self, height: int, width: int) -> "Cells":
        """A grid with empty cells added up to this size."""
        more = [(0, wanted - size) for wanted, size in zip((height, width), self.types.shape, strict=True)]
        return Cells(
            np.asfortranarray(np.pad(self.types, more)),
            np.asfortranarray(np.pad(self.values, more)),
            self.pool,
        )

    def objects(self) -> Objects:
        made = np.full(self.types.shape, "", object)
        for kind in np.flatnonzero(np.bincount(self.types.ravel("K"))).tolist():
            at = self.types == kind
            made[at] = (
                self.pool[self.values[at].astype(np.intp)]
                if kind >= STRING
                else _decoded(kind, self.values[at])
            )
        return made

    def tolist(self) -> list[Any]:
        listed: list[Any] = self.objects().tolist()
        return listed

    def is_same(self, other: "Cells") -> bool:
        """As two readings of the same cells are. Others with the same content may differ in their pools."""
        pairs = (self.types, other.types), (self.values, other.values), (self.pool, other.pool)
        return all(np.array_equal(ours, theirs) for ours, theirs in pairs)

    def holds(self, error: CellError) -> bool:
        return error in self.pool[self.values[self.types == ERROR].astype(np.intp)].tolist()

    def moments(self) -> NDArray[np.datetime64]:
        """Of cells that all hold dates."""
        return self.values.astype(np.int64).view("datetime64[us]")

    def equal(self, at: int) -> NDArray[np.bool_]:
        """Which cells of a column hold what one of them does."""
        same: NDArray[np.bool_] = (self.values == self.values[at]) & (self.types == self.types[at])
        return same


class CellRows(Sequence[Sequence[Cell]]):
    """A grid as `Sheet.rows`. Rows become Python objects only when asked for, a block at a time."""

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self._height, width = cells.types.shape
        self._step = max(1, _BLOCK_CELLS // max(1, width))
        self._blocks: dict[int, list[list[Cell]]] = {}

    def __len__(self) -> int:
        return int(self._height)

    @overload
    def __getitem__(self, at: int) -> Sequence[Cell]: ...
    @overload
    def __getitem__(self, at: slice) -> Sequence[Sequence[Cell]]: ...
    def __getitem__(self, at: int | slice) -> Any:
        if isinstance(at, slice):
            return self.cells[at].tolist()
        if not -self._height <= at < self._height:
            raise IndexError(at)
        number, row = divmod(at % self._height, self._step)
        return (self._blocks.get(number) or self._block(number))[row]

    def __iter__(self) -> Iterator[Sequence[Cell]]:
        for top in range(0, self._height, self._step):
            yield from self._blocks.get(top // self._step) or self[top : top + self._step]

    def __eq__(self, other: object) -> bool:
        return other is self or (
            isinstance(other, Sequence)
            and len(other) == len(self)
            and all(ours == list(theirs) for ours, theirs in zip(self, other, strict=True))
        )

    def _block(self, number: int) -> list[list[Cell]]:
        if len(self._blocks) * _BLOCK_CELLS >= _KEPT_CELLS:
            self._blocks = {}
        block = self._blocks[number] = self.cells[number * self._step : (number + 1) * self._step].tolist()
        return block


def part_of(rows: Sequence[Sequence[Cell]], box: Box) -> list[Sequence[Cell]]:
    """The rows of a range, as far as the sheet has them. No cell outside it becomes a Python object."""
    down, across = slice(box.top, box.bottom + 1), slice(box.left, box.right + 1)
    if isinstance(rows, CellRows):
        return rows.cells[down, across].tolist()
    return [row[across] for row in rows[down]]


def column_of(rows: Sequence[Sequence[Cell]], column: int, numbers: Sequence[int]) -> list[Cell]:
    """The cells of some rows. One that lies outside is None."""
    height = len(rows)
    if not height or column >= len(rows[0]):
        return [None] * len(numbers)
    if isinstance(rows, CellRows) and max(numbers, default=height) < height:
        return rows.cells[np.asarray(numbers), column].tolist()
    return [rows[number][column] if number < height else None for number in numbers]


def cells_of(rows: Sequence[Sequence[Cell]]) -> Cells:
    """A file's sheet has them already."""
    if isinstance(rows, CellRows):
        return rows.cells
    width = max(map(len, rows), default=0)
    step = max(1, _BLOCK_CELLS // max(1, width))
    return Cells.of_rows((rows[top : top + step] for top in range(0, len(rows), step)), len(rows), width)


class _Places(defaultdict[Cell, int]):
    """Numbers each new cell as it is looked up. The empty text is 0."""

    def __init__(self) -> None:
        super().__init__(count(1).__next__, {"": 0})

    def pool(self) -> Objects:
        return np.fromiter(self, object, len(self))


def _encoded(cells: Objects, places: _Places) -> tuple[NDArray[np.uint8], NDArray[np.float64]]:
    types = np.frombuffer(bytearray(map(_TYPES.__getitem__, map(type, cells.tolist()))), np.uint8)
    values = np.zeros(len(cells))
    for kind in np.flatnonzero(np.bincount(types))[::-1].tolist():  # a cell may change to a type that is done
        at = np.flatnonzero(types == kind)
        own = cells[at]
        if kind >= STRING:
            values[at] = found = np.fromiter(map(places.__getitem__, own.tolist()), np.intp, len(at))
            types[at[found == 0]] = BLANK
        elif kind == MOMENT:
            values[at] = np.fromiter(map(_microseconds, own.tolist()), float, len(at))
        elif kind == DAY:
            days = np.fromiter(map(date.toordinal, own.tolist()), float, len(at))
            values[at] = (days - _EPOCH.toordinal()) * 86_400e6
        elif kind == INT:
            long = np.abs(own) > _EXACT
            values[at[~long]] = own[~long]
            types[at[long]], values[at[long]] = STRING, [places[str(number)] for number in own[long]]
        elif kind != BLANK:
            values[at] = own
    return types, values


def _microseconds(moment: datetime) -> int:
    plain = moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    return (plain - _EPOCH) // _MICROSECOND


def _decoded(kind: int, values: NDArray[np.float64]) -> NDArray[Any]:
    if kind == BLANK:
        return np.full(len(values), "", object)
    if kind >= DAY:
        moments = values.astype(np.int64).view("datetime64[us]")
        return (moments.astype("datetime64[D]") if kind == DAY else moments).astype(object)
    return values.astype({FLOAT: float, INT: np.int64, BOOL: bool}[kind]).astype(object)
