"""A sheet's formulas as runs: rectangles that were filled from one formula. Most work is done once a run."""

from dataclasses import dataclass
from itertools import chain, islice, pairwise
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from geda.formulas.parsing import BadFormula, Formula, parse
from geda.formulas.references import Reference
from geda.progress import SILENT, Progress
from geda.sheets import Box, Position, Sheet


@dataclass(frozen=True, eq=False)
class Shape:
    """What copies of a formula have in common. On one sheet, the same shape is the same object."""

    formula: Formula
    row: int  # where `formula` was written
    column: int
    array: bool = False
    fault: str | None = None  # why it could not be read

    def at(self, row: int, column: int) -> Formula:
        down, right = row - self.row, column - self.column
        if not (down or right):
            return self.formula
        pieces = self.formula.pieces
        return Formula(
            tuple(p.shifted(down, right) or "#REF!" if type(p) is Reference else p for p in pieces)
        )


class Run(NamedTuple):
    box: Box
    shape: Shape


_known: WeakKeyDictionary[Sheet, list[Run]] = WeakKeyDictionary()


def runs_of(sheet: Sheet, progress: Progress = SILENT) -> list[Run]:
    """In reading order. An array formula that fills several cells is a run of its first cell alone."""
    if not sheet.formulas:
        return []
    if sheet not in _known:
        twins = (
            runs
            for other, runs in list(_known.items())
            if other.formulas is sheet.formulas and other.arrays == sheet.arrays
        )
        _known[sheet] = next(twins, []) or _side_by_side(_downwards(sheet, progress))
    return _known[sheet]


def _downwards(sheet: Sheet, progress: Progress) -> list[Run]:
    """Column by column. A formula is parsed only if it is no copy of one above it or to its left."""
    places = np.fromiter(chain.from_iterable(sheet.formulas), np.int32).reshape(-1, 2)
    order = np.lexsort(places.T)
    texts: list[str] = np.fromiter(sheet.formulas.values(), object)[order].tolist()
    rows, columns = places[order].T
    # A run ends at a gap, and where array formulas begin or end. One that fills several cells stands alone.
    kinds = np.zeros(len(texts), np.int32)
    if arrays := sheet.arrays:
        boxes = [arrays.get((row, column)) for row, column in places[order].tolist()]
        kinds[:] = [0 if box is None else 1 if box[:2] == box[2:] else 2 + n for n, box in enumerate(boxes)]
    breaks = np.flatnonzero((np.diff(rows) != 1) | (np.diff(columns) != 0) | (np.diff(kinds) != 0)) + 1
    shapes: dict[object, Shape] = {}
    to_the_left: dict[int, Shape] = {}
    runs: list[Run] = []
    for start, end in pairwise([0, *breaks.tolist(), len(texts)]):
        row, column, kind = int(rows[start]), int(columns[start]), int(kinds[start])
        while start < end:
            progress.check()
            at, text = (row, column), texts[start]
            likely = (to_the_left.get(row), *(run.shape for run in runs[-2:]))
            shape = next(
                (own for own in likely if own and own.array == (kind > 0) and _is_copy(own, at, text)), None
            )
            shape = to_the_left[row] = shape or _shape(text, at, kind > 0, shapes)
            count = 1 + _copies(shape, (row + 1, column), texts, start + 1, end)
            alone = Shape(shape.at(*at), *at, True, shape.fault) if kind > 1 else shape
            runs.append(Run(Box(row, column, row + count - 1, column), alone))
            start, row = start + count, row + count
    return sorted(runs, key=lambda run: run.box)


def _is_copy(shape: Shape, at: Position, text: str) -> bool:
    return shape.formula.template.at(at[0] - shape.row, at[1] - shape.column) == text


def _copies(shape: Shape, at: Position, texts: list[str], start: int, end: int) -> int:
    """How many of these texts in a row are its copies, from that cell down."""
    if start == end or not _is_copy(shape, at, texts[start]):
        return 0
    spelled = shape.formula.template.downwards(at[0] - shape.row, at[1] - shape.column)
    count, size = 0, 8
    while start + count < end:
        actual = texts[start + count : min(end, start + count + size)]
        expected = list(islice(spelled, len(actual)))
        if actual != expected:
            return count + next((n for n, text in enumerate(expected) if text != actual[n]), len(expected))
        count, size = count + len(actual), min(4 * size, 16_384)
    return count


def _shape(text: str, at: Position, array: bool, shapes: dict[object, Shape]) -> Shape:
    try:
        formula = parse(text)
    except BadFormula:
        return Shape(Formula((text.removeprefix("="),)), *at, array, "its text cannot be read")
    key = [
        (p.sheet, p.form, p.fixed, *(side - (0 if p.fixed[i] else at[i % 2]) for i, side in enumerate(p.box)))
        if type(p) is Reference
        else str(p)
        for p in formula.pieces
        if not (type(p) is str and p.isspace())
    ]
    return shapes.setdefault((array, *key), Shape(formula, *at, array))


def _side_by_side(columns: list[Run]) -> list[Run]:
    joined: list[Run] = []
    for box, shape in columns:
        last = joined[-1] if joined else None
        if (
            last
            and last.shape is shape
            and (last.box.top, last.box.bottom, last.box.right + 1) == (box.top, box.bottom, box.left)
        ):
            joined[-1] = Run(last.box._replace(right=box.right), shape)
        else:
            joined.append(Run(box, shape))
    return joined
