"""Reading a range in blocks that stay under Excel's size limits."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from geda.hosts.live.excel.driver import Driver, FormatRuns, range_at
from geda.hosts.live.excel.link import TooLarge
from geda.hosts.live.values import from_serial, moment_of
from geda.sheets import Box, Cell, Position

if TYPE_CHECKING:
    import xlwings as xw

BLOCK_CELLS = 40_000  # about 2 MB of values, formulas and formats; Excel on the web allows 5


@dataclass(frozen=True)
class Block:
    box: Box
    values: list[list[Any]]  # dates are still serials
    formulas: dict[Position, str]  # by their place on the sheet
    format_runs: FormatRuns
    spills: Sequence[Box]

    def cells(self, from_1904: bool) -> list[list[Cell]]:
        rows = [row.copy() for row in self.values]
        for column, runs in enumerate(self.format_runs):
            start = 0
            for count, code in runs:
                if moment := moment_of(code):
                    for row in rows[start : start + count]:
                        if type(row[column]) is float:
                            row[column] = from_serial(row[column], moment, from_1904)
                start += count
        return rows

    def value_at(self, row: int, column: int) -> Any:
        return self.values[row - self.box.top][column - self.box.left]

    def format_at(self, row: int, column: int) -> str:
        return self._formats[column - self.box.left][row - self.box.top]

    @cached_property
    def _formats(self) -> list[list[str]]:
        return [[code for count, code in runs for _ in range(count)] for runs in self.format_runs]


def cut(box: Box) -> Iterator[Box]:
    rows = max(1, BLOCK_CELLS // box.width)
    for top in range(box.top, box.bottom + 1, rows):
        yield box._replace(top=top, bottom=min(top + rows - 1, box.bottom))


def read_blocks(driver: Driver, sheet: xw.Sheet, box: Box) -> Iterator[Block]:
    pending = list(cut(box))
    while pending:
        part = pending.pop(0)
        try:
            block = _read(driver, sheet, part)
        except TooLarge:  # long texts
            if part.height * part.width == 1:
                raise
            pending[:0] = _halves(part)
        else:
            yield block


def _read(driver: Driver, sheet: xw.Sheet, box: Box) -> Block:
    cells = range_at(sheet, box)
    values = driver.plain(cells, cells.options(ndim=2, empty="", err_to_str=True).value)
    # Engines differ in how they shape a single row, column or cell.
    entries = np.array(cells.formula, dtype=object).reshape(box.height, box.width).tolist()
    formulas = {
        (box.top + row, box.left + column): entry
        for row, line in enumerate(entries)
        if any(line)
        for column, entry in enumerate(line)
        if isinstance(entry, str) and entry.startswith("=") and entry != values[row][column]  # not text
    }
    return Block(box, values, formulas, driver.formats(cells), driver.spills(cells))


def _halves(box: Box) -> list[Box]:
    if box.height > 1:
        middle = (box.top + box.bottom) // 2
        return [box._replace(bottom=middle), box._replace(top=middle + 1)]
    middle = (box.left + box.right) // 2
    return [box._replace(right=middle), box._replace(left=middle + 1)]
