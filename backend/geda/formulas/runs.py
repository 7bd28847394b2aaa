"""A sheet's formulas as runs: rectangles that were filled from one formula. Most work is done once a run."""

from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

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
    """A formula is parsed only if it is no copy of the one above it or to its left."""
    shapes: dict[object, Shape] = {}
    growing: dict[int, tuple[Shape, list[int]]] = {}  # by column: its shape, and its first and last row
    runs: list[tuple[int, Shape, list[int]]] = []
    arrays, shape = sheet.arrays, None
    large = {at for at, box in arrays.items() if box[:2] != box[2:]}
    for at, text in sorted(sheet.formulas.items()):
        row, column = at
        if not row % 4_096:
            progress.check()
        above, rows = growing.get(column) or (None, [])
        if above and _copies(above, at, text) and above.array == (at in arrays) and at not in large:
            shape = above
        elif not (shape and _copies(shape, at, text) and shape.array == (at in arrays)):
            progress.check()
            shape = _shape(text, at, at in arrays, shapes)
        if shape is above and rows[1] == row - 1 and at not in large:
            rows[1] = row
        else:
            growing[column] = shape, [row, row]
            runs.append((column, *growing[column]))
            if at in large:
                runs[-1] = column, Shape(shape.at(*at), *at, True, shape.fault), growing.pop(column)[1]
    return [Run(Box(top, column, bottom, column), shape) for column, shape, (top, bottom) in runs]


def _copies(shape: Shape, at: Position, text: str) -> bool:
    return shape.formula.template.at(at[0] - shape.row, at[1] - shape.column) == text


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
