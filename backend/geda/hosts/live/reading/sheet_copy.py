"""One sheet as it was last read, and how it is brought up to date."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from geda.hosts.live.excel.driver import CHART_SHEET, Driver, Layout, range_at
from geda.hosts.live.reading.blocks import Block, read_blocks
from geda.hosts.live.reading.outline import Outline
from geda.hosts.live.reading.outputs import filled_areas, reads_the_data
from geda.hosts.live.values import GENERAL
from geda.progress import Progress
from geda.sheets import Box, Cell, Position, Sheet

if TYPE_CHECKING:
    import xlwings as xw

_FORMATTED_ROWS = 1_000  # number formats are kept for these rows, and below them for every hundredth
_SEPARATE_READS = 30  # past this, reading the rectangle around the changes is quicker


@dataclass
class Stale:
    """What Excel has said about a sheet since it was read."""

    everything: bool = False
    boxes: set[Box] = field(default_factory=set)
    formulas: bool = False  # any of them may have changed
    layout: bool = False

    def add(self, other: Stale) -> None:
        self.everything |= other.everything
        self.boxes |= other.boxes
        self.formulas |= other.formulas
        self.layout |= other.layout


@dataclass(frozen=True)
class SheetCopy:
    outline: Outline
    sheet: Sheet
    spills: Mapping[Position, Box]  # by the cell that holds the formula
    outputs: frozenset[Position]  # the cells with =GEDA()
    layout: Layout


@dataclass(frozen=True)
class Source:
    driver: Driver
    sheet: xw.Sheet
    outline: Outline
    from_1904: bool
    progress: Progress


def update(source: Source, old: SheetCopy | None, stale: Stale) -> SheetCopy:
    """`old` is left as it was, and its Sheet is handed on if nothing in it differs."""
    outline = source.outline
    if old and old.outline == outline and stale == Stale():
        return old
    base = None if stale.everything or (old and _changed_unheard(old, outline, stale)) else old
    draft = _Draft(base, outline.used)
    boxes = _stale_boxes(base, stale) if base else [outline.used]
    draft.read(source, boxes)
    old_spills = set(base.spills.values()) if base else set()
    grown = [spill for spill in set(draft.spills.values()) - old_spills if not _covered(spill, boxes)]
    draft.read(source, grown)

    if base and not stale.layout and base.outline.tally.hidden == outline.tally.hidden:
        layout = base.layout
    else:
        layout = source.driver.layout(range_at(source.sheet, outline.used))
    sheet = draft.finish(outline, layout, source.from_1904)
    if old and _is_same(sheet, old.sheet):
        sheet = old.sheet
    return SheetCopy(outline, sheet, draft.spills, frozenset(draft.outputs), layout)


def _changed_unheard(old: SheetCopy, outline: Outline, stale: Stale) -> bool:
    """Text to Columns, for one, raises no event."""
    before, now = old.outline, outline
    if not (stale.boxes or stale.formulas):
        return (before.tally.filled, before.tally.total) != (now.tally.filled, now.tally.total)
    could_fill = sum(box.height * box.width for box in stale.boxes)
    may_spill = bool(old.sheet.formulas)
    return not may_spill and now.tally.filled - before.tally.filled > could_fill


def _is_same(new: Sheet, old: Sheet) -> bool:
    """The types count too, since True equals 1."""
    rows = (pair for pair in zip(new.rows, old.rows, strict=False) if pair[0] is not pair[1])
    return vars(new) == vars(old) and all([*map(type, one)] == [*map(type, other)] for one, other in rows)


def _stale_boxes(old: SheetCopy, stale: Stale) -> list[Box]:
    boxes = list(stale.boxes)
    if stale.formulas:
        rows: dict[int, list[int]] = {}
        for row, column in old.sheet.formulas:
            rows.setdefault(column, []).append(row)
        boxes += [Box(min(found), column, max(found), column) for column, found in rows.items()]
    boxes = _fewer(boxes)
    # A spill changes with its formula, and vanishes when something is typed into it.
    touched = [spill for spill in old.spills.values() if any(spill.overlaps(box) for box in boxes)]
    return _fewer(boxes + [spill for spill in touched if not _covered(spill, boxes)])


def _fewer(boxes: list[Box]) -> list[Box]:
    if len(boxes) <= _SEPARATE_READS:
        return boxes
    tops, lefts, bottoms, rights = zip(*boxes, strict=True)
    return [Box(min(tops), min(lefts), max(bottoms), max(rights))]


def _covered(inner: Box, boxes: Iterable[Box]) -> bool:
    return any(box.holds(inner.top, inner.left) and box.holds(inner.bottom, inner.right) for box in boxes)


def _clear(cells: dict[Position, Any], box: Box) -> None:
    if box.height * box.width < len(cells):
        for row in range(box.top, box.bottom + 1):
            for column in range(box.left, box.right + 1):
                cells.pop((row, column), None)
    else:
        for position in [position for position in cells if box.holds(*position)]:
            del cells[position]


class _Draft:
    """The next version of a sheet. It shares with the last one every row that it does not change."""

    def __init__(self, old: SheetCopy | None, used: Box) -> None:
        self.extent = Box(0, 0, used.bottom, used.right)
        self.rows = _resized(old.sheet.rows if old else [], self.extent)
        self.formulas: dict[Position, str] = dict(old.sheet.formulas) if old else {}
        self.formats: dict[Position, str] = dict(old.sheet.formats) if old else {}
        self.spills: dict[Position, Box] = dict(old.spills) if old else {}
        self.outputs: dict[Position, None] = dict.fromkeys(old.outputs) if old else {}

    def read(self, source: Source, boxes: Sequence[Box]) -> None:
        for box in boxes:
            for cells in (self.formulas, self.formats, self.spills, self.outputs):
                _clear(cells, box)
            if not box.overlaps(self.extent):
                continue
            inside = Box(
                box.top, box.left, min(box.bottom, self.extent.bottom), min(box.right, self.extent.right)
            )
            for block in read_blocks(source.driver, source.sheet, inside):
                self._take(block, source.from_1904)
                if block.box != inside:
                    done = (block.box.bottom - inside.top + 1) / inside.height
                    source.progress.step(f"Reading {source.outline.name}", done)

    def finish(self, outline: Outline, layout: Layout, from_1904: bool) -> Sheet:
        outputs = filled_areas(self.outputs, self.spills)
        for box in outputs:  # blanked, so that a new result does not make a new Sheet
            if box.overlaps(self.extent):
                width = min(box.right, self.extent.right) - box.left + 1
                self._put(box, [[""] * width] * (min(box.bottom, self.extent.bottom) - box.top + 1))
        struck = (
            row
            for box in layout.struck
            for row, line in enumerate(self.rows[box.top : box.bottom + 1], box.top)
            if any(cell != "" for cell in line[box.left : box.right + 1])
        )
        is_empty = len(self.rows) == 1 and list(self.rows[0]) == [""] and not self.formulas
        return Sheet(
            name=outline.name,
            rows=[] if is_empty else self.rows,
            formulas=self.formulas,
            merged=layout.merged,
            regions=outline.regions,
            ignored=(*outputs, *outline.pivots),
            hidden_rows=layout.hidden_rows,
            indents=layout.indents,
            formats=self.formats,
            date1904=from_1904,
            hidden=outline.hidden,
            output=outline.output or outline.name.startswith(CHART_SHEET),
            struck_rows=frozenset(struck),
            arrays=self.spills,
        )

    def _take(self, block: Block, from_1904: bool) -> None:
        box = block.box
        self._put(box, block.cells(from_1904))
        self.formulas.update(block.formulas)
        outputs = {position for position, formula in block.formulas.items() if reads_the_data(formula)}
        self.outputs.update(dict.fromkeys(outputs))
        self.spills.update({(spill.top, spill.left): spill for spill in block.spills})
        for row in range(box.top, box.bottom + 1):
            if row < _FORMATTED_ROWS or row % 100 == 0:
                for column in range(box.left, box.right + 1):
                    code = block.format_at(row, column)
                    if code != GENERAL and block.value_at(row, column) != "":
                        self.formats[row, column] = code

    def _put(self, box: Box, lines: Sequence[list[Cell]]) -> None:
        for row, line in enumerate(lines, box.top):
            if len(line) == self.extent.width:
                self.rows[row] = line
            else:
                old = self.rows[row]
                self.rows[row] = [*old[: box.left], *line, *old[box.left + len(line) :]]


def _resized(rows: Sequence[Sequence[Cell]], extent: Box) -> list[Sequence[Cell]]:
    blank: list[Cell] = [""] * extent.width
    kept = list(rows[: extent.height])
    if kept and len(kept[0]) != extent.width:
        kept = [[*row[: extent.width], *blank[len(row) :]] for row in kept]
    return kept + [blank] * (extent.height - len(kept))
