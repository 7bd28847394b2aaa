"""The cells under a header, as the passes that find sections and totals see them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

import numpy as np

from geda.tables.cells import STRING, Cells
from geda.tables.grid import EMPTY, FILLER, TEXT, Grid, Indexes, Mask, Sorts, usual_sorts
from geda.tables.text import fold, shown
from geda.tables.texts import Texts

_Made = TypeVar("_Made")


def texts_of(cells: Cells, sorts: Sorts) -> tuple[Indexes, Texts]:
    at = np.flatnonzero((cells.types == STRING) & (sorts != EMPTY))
    return at, Texts(cells if len(at) == len(cells) else cells[at])


@dataclass
class Body:
    """Rows count from the first under the header; columns are the sheet's."""

    grid: Grid
    rows: Indexes
    cells: dict[int, Cells]
    sorts: dict[int, Sorts]
    usual: dict[int, int]  # the sort that each column mostly holds
    inherited: dict[int, Mask] = field(default_factory=dict)  # labels that were filled in from another row

    @classmethod
    def of(cls, grid: Grid, rows: Indexes, columns: range) -> "Body":
        span = (
            slice(rows[0], rows[-1] + 1) if rows[-1] - rows[0] < len(rows) else rows
        )  # a view where it can be
        sorts = {column: grid.sorts[span, column].copy() for column in columns}
        usual = {column: int(usual_sorts(each[:, None])[0]) for column, each in sorts.items()}
        for column in (column for column in columns if usual[column] == TEXT):
            sorts[column][sorts[column] == FILLER] = TEXT  # among labels, "NA" is one too
        return cls(grid, rows, {column: grid.cells[span, column] for column in columns}, sorts, usual)

    def __len__(self) -> int:
        return len(self.rows)

    def once(self, column: int, given: Hashable, make: Callable[[], _Made]) -> _Made:
        """Like `Grid.once`, for what also depends on which rows the body has."""
        if column in self.inherited:
            return make()
        return self.grid.once(column, (self._place, self.sorts[column].tobytes(), given), make)

    @cached_property
    def _place(self) -> bytes:
        return self.rows.tobytes()

    def texts(self, column: int) -> tuple[Indexes, Texts]:
        """The rows that hold text, whatever it looks like, and those texts."""
        return self.once(column, "texts", lambda: texts_of(self.cells[column], self.sorts[column]))

    def columns(self, *sorts: int) -> list[int]:
        return [column for column, usual in self.usual.items() if usual in sorts]

    def text(self, row: int, column: int) -> str:
        return shown(self.cells[column][row]) if self.sorts[column][row] else ""

    def has_above(self, row: int, name: str) -> bool:
        """Whether a heading or group not far above has this folded name, as "Travel" over "Total Travel"."""
        above, labels = range(row - 1, max(-1, row - 60), -1), self.columns(TEXT)[:3]
        return any(fold(self.text(other, column)).rstrip(":") == name for column in labels for other in above)

    def written(self, column: int) -> Mask:
        """Where the row has a cell of its own."""
        filled: Mask = self.sorts[column] != EMPTY
        return filled & ~self.inherited[column] if column in self.inherited else filled

    def inherit(self, column: int, rows: Indexes | list[int], sources: Indexes | list[int]) -> None:
        if column not in self.inherited:
            self.cells[column] = self.cells[column].copy()
        self.cells[column][rows] = self.cells[column][sources]
        self.sorts[column][rows] = self.sorts[column][sources]
        self.inherited.setdefault(column, np.zeros(len(self), bool))[rows] = True
