"""What becomes of references, and of a whole workbook, when rows, columns, cells or sheets move."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import accumulate
from typing import Literal, TypeVar, assert_never

from geda.formulas.by_shape import ByShape, Fate
from geda.formulas.parsing import BadFormula, Piece, parse
from geda.formulas.references import LAST_COLUMN, LAST_ROW, Name, Reference, TablePart, prefix
from geda.sheets import Box, Cell, Position, Sheet, Workbook

Axis = Literal["rows", "columns"]
T = TypeVar("T")


@dataclass(frozen=True)
class Inserted:
    sheet: str
    axis: Axis
    at: int  # the first new one
    count: int = 1


@dataclass(frozen=True)
class Deleted:
    sheet: str
    axis: Axis
    spans: Sequence[tuple[int, int]]  # the first and last of each stretch, in any order

    @cached_property
    def stretches(self) -> tuple[list[int], list[int], list[int]]:
        """Joined and in order: their starts, their ends, and how many go before each."""
        starts: list[int] = []
        ends: list[int] = []
        for first, last in sorted(self.spans):
            if ends and first <= ends[-1]:
                ends[-1] = max(ends[-1], last + 1)
            else:
                starts.append(first)
                ends.append(last + 1)
        return starts, ends, [0, *accumulate(end - start for start, end in zip(starts, ends, strict=True))]

    def left_before(self, at: int) -> int:
        starts, ends, gone = self.stretches
        passed = bisect_left(starts, at)
        return at - gone[passed] + (max(0, ends[passed - 1] - at) if passed else 0)

    def remaining(self, items: Sequence[T]) -> list[T]:
        starts, ends, _ = self.stretches
        return [item for a, b in zip([0, *ends], [*starts, len(items)], strict=True) for item in items[a:b]]


@dataclass(frozen=True)
class Moved:
    """Cut and pasted over whatever was there."""

    sheet: str
    box: Box
    to_sheet: str
    top: int
    left: int

    @property
    def target(self) -> Box:
        return Box(self.top, self.left, self.top + self.box.height - 1, self.left + self.box.width - 1)


@dataclass(frozen=True)
class Renamed:
    sheet: str
    to: str


@dataclass(frozen=True)
class SheetDeleted:
    sheet: str
    order: Sequence[str] = ()  # the sheets before it went; with them, Jan:Dec!A1 can lose an end and live


@dataclass(frozen=True)
class ColumnRenamed:
    """Of an Excel Table. No cell moves."""

    sheet: str
    table: str
    old: str
    new: str | None  # None where the column is deleted


Change = Inserted | Deleted | Moved | Renamed | SheetDeleted | ColumnRenamed


def moved_box(sheet: str, box: Box, change: Change) -> tuple[str, Box] | None:
    """Where these cells are afterwards, by Excel's rules. None where they are gone."""
    own = _same(sheet, change.sheet)
    match change:
        case Renamed():
            return change.to if own else sheet, box
        case ColumnRenamed():
            return sheet, box
        case SheetDeleted():
            return None if own else (sheet, box)
        case Moved():
            if own and _within(box, change.box):
                down, right = change.top - change.box.top, change.left - change.box.left
                return change.to_sheet, Box(
                    box.top + down, box.left + right, box.bottom + down, box.right + right
                )
            if _same(sheet, change.to_sheet) and _within(box, change.target):
                return None
            return sheet, _stretched(box, change) if own and _same(sheet, change.to_sheet) else box
        case Inserted() | Deleted():
            if not own:
                return sheet, box
            if change.axis == "rows":
                span = _span(box.top, box.bottom, LAST_ROW, change)
                return span and (sheet, Box(span[0], box.left, span[1], box.right))
            span = _span(box.left, box.right, LAST_COLUMN, change)
            return span and (sheet, Box(box.top, span[0], box.bottom, span[1]))
    assert_never(change)


def rewritten(formula: str, sheet: str, change: Change, new_sheet: str | None = None) -> str:
    """`sheet` is where the formula stands, or "" for a name or a chart's series, and `new_sheet` is where it
    goes if it moves to another. A formula that the change does not concern, or that cannot be read, is kept.
    """
    concerned = [change.sheet, change.to_sheet] if isinstance(change, Moved) else [change.sheet]
    concerned += [change.table] if isinstance(change, ColumnRenamed) else []
    folded = formula.casefold().replace("''", "'")
    if not any(_same(sheet, name) or name.casefold() in folded for name in concerned):
        return formula
    try:
        pieces = parse(formula).pieces
    except BadFormula:
        return formula
    home = new_sheet or (change.to if isinstance(change, Renamed) and _same(sheet, change.sheet) else sheet)
    after = tuple(_piece(piece, sheet, home, change) for piece in pieces)
    return formula if after == pieces else "=" * formula.startswith("=") + "".join(map(str, after))


def fate_of_rows(change: Change) -> Fate:
    def fate(number: int) -> tuple[int, object] | None:
        row = new = number - 1
        marks: tuple[bool, ...] = ()
        if isinstance(change, Moved):
            marks = tuple(box.top <= row <= box.bottom for box in (change.box, change.target))
            new += (change.top - change.box.top) * marks[0]
            if change.top != change.box.top and any(marks):
                return None  # a range may stretch, or turn round
        elif isinstance(change, Inserted | Deleted) and change.axis == "rows":
            if (span := _span(row, row, LAST_ROW, change)) is None:
                return None
            new = span[0]
        return (new + 1, (new == row, row == 0, *marks)) if max(row, new) < LAST_ROW else None

    return fate


def restructured(book: Workbook, change: Change) -> Workbook:
    """With its cells, formulas, names and marked ranges moved. Values are not calculated again."""
    if isinstance(change, SheetDeleted):
        change = replace(change, order=[sheet.name for sheet in book.sheets])
    kept = [s for s in book.sheets if not (isinstance(change, SheetDeleted) and _same(s.name, change.sheet))]
    source = next((sheet for sheet in book.sheets if _same(sheet.name, change.sheet)), None)
    names = {}
    for name, formula in book.names.items():
        owner, _, bare = name.rpartition("!")
        if _same(re.sub(r"^'(.*)'$", r"\1", owner).replace("''", "'"), change.sheet):
            if isinstance(change, SheetDeleted):
                continue
            name = f"{change.to}!{bare}" if isinstance(change, Renamed) else name
        names[name] = rewritten(formula, "", change)
    return replace(
        book, sheets=[_sheet(sheet, source or sheet, change) for sheet in kept], names=names, path=None
    )


def _piece(piece: Piece, sheet: str, home: str, change: Change) -> Piece:
    if isinstance(change, ColumnRenamed):
        return _table_part(piece, sheet, change) if isinstance(piece, TablePart) else piece
    if not isinstance(piece, Reference | Name) or not (
        piece.sheet or (sheet and isinstance(piece, Reference))
    ):
        return piece
    own = piece.sheet or sheet
    if ":" in own:
        return _across_sheets(piece, own.split(":", 1), change)
    if isinstance(piece, Name):
        if isinstance(change, Renamed) and _same(own, change.sheet):
            return piece._replace(sheet=change.to)
        return "#REF!" if isinstance(change, SheetDeleted) and _same(own, change.sheet) else piece
    found = moved_box(own, piece.box, change)
    if found is None:
        return "#REF!" if isinstance(change, SheetDeleted) else prefix(piece.sheet) + "#REF!"
    return piece._replace(sheet=None if not piece.sheet and _same(found[0], home) else found[0], box=found[1])


def _table_part(part: TablePart, sheet: str, change: ColumnRenamed) -> Piece:
    areas, columns = part.items
    own = _same(part.table, change.table) if part.table else _same(sheet, change.sheet)
    if part.sheet or not own or not any(_same(column, change.old) for column in columns):
        return part
    if change.new is None:
        return "#REF!"
    names = [re.sub(r"([\[\]#'@])", r"'\1", change.new if _same(c, change.old) else c) for c in columns]
    span = ":".join(f"[{name}]" for name in names)
    if part.part.startswith("[@"):
        return part._replace(part=f"[@{span}]")
    whole = ",".join([*(f"[{area.title()}]" for area in areas), span])
    return part._replace(part=f"[{whole}]" if areas or len(names) > 1 else whole)


def _across_sheets(piece: Reference | Name, ends: list[str], change: Change) -> Piece:
    """Rows that move on one sheet of Jan:Dec!A1 leave it as it is, as in Excel."""
    for side, end in enumerate(ends):
        if _same(end, change.sheet) and isinstance(change, Renamed):
            ends[side] = change.to
        elif _same(end, change.sheet) and isinstance(change, SheetDeleted):
            order = [name.casefold() for name in change.order]
            if ends[0] == ends[1] or not {end.casefold() for end in ends} <= set(order):
                return "#REF!"
            here, other = order.index(end.casefold()), order.index(ends[1 - side].casefold())
            ends[side] = change.order[here + (1 if other > here else -1)]
    return piece._replace(sheet=":".join(dict.fromkeys(ends)))


def _span(first: int, last: int, end: int, change: Inserted | Deleted) -> tuple[int, int] | None:
    if (first, last) == (0, end):
        return first, last
    if isinstance(change, Inserted):
        at, count = change.at, change.count
        first, last = first + count * (first >= at), min(end, last + count * (last >= at))
    else:
        first, last = change.left_before(first), last if last == end else change.left_before(last + 1) - 1
    return (first, last) if first <= last else None


def _stretched(box: Box, change: Moved) -> Box:
    """A range follows its whole first or last row or column, when that is moved along the range."""
    down, right = change.top - change.box.top, change.left - change.box.left
    top, left, bottom, end = box
    if not right and box.height <= LAST_ROW:
        top += down * _within(box._replace(bottom=top), change.box)
        bottom += down * _within(box._replace(top=bottom), change.box)
    elif not down and box.width <= LAST_COLUMN:
        left += right * _within(box._replace(right=left), change.box)
        end += right * _within(box._replace(left=end), change.box)
    return Box(top, left, bottom, end) if top <= bottom and left <= end else box


def _sheet(sheet: Sheet, source: Sheet, change: Change) -> Sheet:
    """The same object if nothing in it changes."""
    receives = isinstance(change, Moved) and _same(sheet.name, change.to_sheet)
    if isinstance(change, ColumnRenamed) or not (receives or _same(sheet.name, change.sheet)):
        old = dict(sheet.formulas.items())
        texts = dict(zip(old, map(_follower(sheet, change), old.values()), strict=True))
        return sheet if texts == old else replace(sheet, formulas=texts)
    name = change.to if isinstance(change, Renamed) else sheet.name
    origins = [sheet, source] if source is not sheet and receives else [sheet]

    def box_of(origin: Sheet, box: Box) -> Box | None:
        found = moved_box(origin.name, box, change)
        return found[1] if found and _same(found[0], name) else None

    side = int(getattr(change, "axis", None) == "columns")

    @cache
    def line(number: int) -> int | None:
        box = box_of(sheet, Box(0, number, 0, number) if side else Box(number, 0, number, 0))
        return box and box[side]

    def placed(origin: Sheet, by_cell: Mapping[Position, T]) -> Iterable[tuple[Position, T]]:
        for at, value in by_cell.items():
            if isinstance(change, Inserted | Deleted):
                if (new := line(at[side])) is not None:
                    yield ((at[0], new) if side else (new, at[1])), value
            elif box := box_of(origin, Box(*at, *at)):
                yield box[:2], value

    def rows_of(numbers: frozenset[int]) -> frozenset[int]:
        if not (isinstance(change, Inserted | Deleted) and change.axis == "rows"):
            return numbers
        return frozenset(span[0] for row in numbers if (span := _span(row, row, LAST_ROW, change)))

    follow = {own: _follower(own, change, name if isinstance(change, Moved) else None) for own in origins}
    return replace(
        sheet,
        name=name,
        rows=_rows(sheet, source, change),
        formulas={at: follow[o](text) for o in origins for at, text in placed(o, o.formulas)},
        arrays={at: box_of(o, box) or box for o in origins for at, box in placed(o, o.arrays)},
        merged=[new for o in origins for box in o.merged if (new := box_of(o, box))],
        ignored=[new for o in origins for box in o.ignored if (new := box_of(o, box))],
        regions=[replace(r, box=new) for o in origins for r in o.regions if (new := box_of(o, r.box))],
        hidden_rows=rows_of(sheet.hidden_rows),
        struck_rows=rows_of(sheet.struck_rows),
        indents=dict(pair for o in origins for pair in placed(o, o.indents)),
        formats=dict(pair for o in origins for pair in placed(o, o.formats)),
    )


def _follower(sheet: Sheet, change: Change, new_sheet: str | None = None) -> ByShape:
    return ByShape(lambda text: rewritten(text, sheet.name, change, new_sheet), fate_of_rows(change))


def _rows(sheet: Sheet, source: Sheet, change: Change) -> Sequence[Sequence[Cell]]:
    if isinstance(change, Renamed | SheetDeleted | ColumnRenamed):
        return sheet.rows
    rows = list(sheet.rows)
    width = len(rows[0]) if rows else 0
    if isinstance(change, Deleted):
        return change.remaining(rows) if change.axis == "rows" else [change.remaining(row) for row in rows]
    if isinstance(change, Inserted):
        at, new = change.at, change.count
        if change.axis == "rows":
            return [*rows[:at], *([""] * width for _ in range(new if at < len(rows) else 0)), *rows[at:]]
        return [[*row[:at], *[""] * new, *row[at:]] for row in rows] if at < width else rows
    box, target = change.box, change.target
    cut = [row[box.left : box.right + 1] for row in source.rows[box.top : box.bottom + 1]]
    receives = _same(sheet.name, change.to_sheet)
    if receives and cut and cut[0]:
        wider = max(width, target.left + len(cut[0]))
        rows = [[*row, *[""] * (wider - width)] for row in rows] if wider > width else rows
        rows += [[""] * wider for _ in range(target.top + len(cut) - len(rows))]
    for area in [box] * (sheet is source) + [target] * receives:
        for number in range(area.top, min(area.bottom + 1, len(rows))):
            row = rows[number]
            rows[number] = [
                *row[: area.left],
                *[""] * len(row[area.left : area.right + 1]),
                *row[area.right + 1 :],
            ]
    for number, cells in enumerate(cut if receives and cut and cut[0] else (), target.top):
        rows[number] = [*rows[number][: target.left], *cells, *rows[number][target.left + len(cells) :]]
    return rows


def _within(inner: Box, outer: Box) -> bool:
    return outer.holds(inner.top, inner.left) and outer.holds(inner.bottom, inner.right)


def _same(one: str, other: str) -> bool:
    return one == other or one.casefold() == other.casefold()
