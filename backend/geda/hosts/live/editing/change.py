"""What one edit does to one sheet, in a form that can be turned around."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from geda.hosts.live.excel.driver import Driver
from geda.hosts.live.reading.blocks import BLOCK_CELLS, read_blocks
from geda.hosts.live.values import GENERAL, Entry, entry_for
from geda.sheets import Box, Position

if TYPE_CHECKING:
    import xlwings as xw


class Content(NamedTuple):
    entry: Entry
    format: str


EMPTY = Content("", GENERAL)
Contents = Mapping[Position, Content]


@dataclass(frozen=True)
class Restyle:
    """These rows of a column take the look of the column `like`. They had that of `was_like`."""

    column: int
    rows: Sequence[int]
    like: int
    was_like: int


@dataclass(frozen=True)
class Resize:
    table: str
    before: Box
    after: Box


@dataclass(frozen=True)
class Width:
    column: int
    before: float | None
    after: float | None  # None fits it to its contents


@dataclass(frozen=True)
class Change:
    sheet: str
    before: Contents = field(default_factory=dict)
    after: Contents = field(default_factory=dict)
    adds_sheet: bool = False
    deletes_sheet: bool = False
    header: Box | None = None  # of a new sheet
    restyle: Restyle | None = None
    resize: Resize | None = None
    width: Width | None = None
    deletes_drawing: str | None = None
    adds_drawing: str | None = None  # the add-in has drawn it; kept here for undo

    def reversed(self) -> Change:
        if self.adds_sheet:
            return Change(self.sheet, deletes_sheet=True)
        restyle, resize, width = self.restyle, self.resize, self.width
        return Change(
            self.sheet,
            before=self.after,
            after=self.before,
            restyle=restyle and replace(restyle, like=restyle.was_like, was_like=restyle.like),
            resize=resize and Resize(resize.table, resize.after, resize.before),
            width=width and Width(width.column, width.after, width.before),
            deletes_drawing=self.adds_drawing,
        )


def around(positions: Iterable[Position]) -> Box:
    rows, columns = zip(*positions, strict=True)
    return Box(min(rows), min(columns), max(rows), max(columns))


@dataclass(frozen=True)
class Found:
    contents: dict[Position, Content]
    spilled: dict[Position, Entry]  # cells that hold nothing but show part of a formula's result
    results: dict[Position, Entry]  # of the formulas


def read_contents(
    driver: Driver, sheet: xw.Sheet, positions: Iterable[Position], spills: Sequence[Box]
) -> Found:
    """Straight from Excel, since a write must not rest on an event that may be late."""
    found = Found({}, {}, {})
    for band in _bands(sorted(positions)):
        box = around(band)
        nearby = [spill for spill in spills if spill.overlaps(box)]
        for block in read_blocks(driver, sheet, box):
            for position in (position for position in band if block.box.holds(*position)):
                entry = shown = entry_for(
                    block.value_at(*position), from_1904=False
                )  # dates are serials here
                if position in block.formulas:
                    entry, found.results[position] = block.formulas[position], shown
                elif any(spill.holds(*position) for spill in nearby):
                    entry, found.spilled[position] = "", shown
                found.contents[position] = Content(entry, block.format_at(*position))
    return found


def _bands(positions: Sequence[Position]) -> list[list[Position]]:
    """Runs of rows that one block can cover, so that far-apart cells do not drag in all between them."""
    if not positions:
        return []
    rows = max(1, BLOCK_CELLS // around(positions).width)
    bands = [[positions[0]]]
    for position in positions[1:]:
        if position[0] - bands[-1][0][0] >= rows:
            bands.append([])
        bands[-1].append(position)
    return bands
