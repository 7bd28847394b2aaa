"""Between what a cell holds and what a step writes."""

import math
import re
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta

from geda import limits
from geda.answers.steps import Axis, Entry, Formula, Moment, Span
from geda.errors import GedaError
from geda.formulas.parsing import shifted
from geda.formulas.references import LAST_COLUMN, LAST_ROW
from geda.sheets import UNCALCULATED, Box, Cell, CellError, Position, Sheet
from geda.tables.cells import part_of

DATE_FORMAT = "yyyy-mm-dd"
_NO_SUM = re.compile(
    r"(?i)[%#]|\b(per|price|rate|ratio|average|mean|share|rank|year|month|day|week|running|balance|id"
    r"|no|code)\b"
)
_BLOCK_CELLS = 5_000
_DAY = timedelta(days=1)
_LITERAL = re.compile(r'"[^"]*"|\\.|_.|\*.|\[(?![hms]+\])[^\]]*\]|general', re.IGNORECASE)


def is_blank(cell: Cell) -> bool:
    return cell is None or cell == ""


def is_number(cell: object) -> bool:
    return isinstance(cell, int | float) and not isinstance(cell, bool)


def is_filled(sheet: Sheet, at: Position) -> bool:
    return not is_blank(sheet.cell(*at)) or at in sheet.formulas


def entry_of(cell: Cell) -> Entry:
    """What writes this value."""
    if isinstance(cell, date):
        moment = as_moment(cell)
        return Moment(moment) if moment.year >= 1900 else cell.isoformat()  # before the calendar begins
    if isinstance(cell, time | timedelta):
        return serial(cell)
    if isinstance(cell, CellError):
        return None if cell == UNCALCULATED else Formula(f"={cell.code}")
    return None if cell == "" or (isinstance(cell, float) and not math.isfinite(cell)) else cell


def content(sheet: Sheet, at: Position) -> Entry:
    """What was typed there."""
    return Formula(sheet.formulas[at]) if at in sheet.formulas else entry_of(sheet.cell(*at))


def cell_of(entry: Entry) -> Cell:
    """What the cell holds once written, before any calculation."""
    if isinstance(entry, Moment):
        return entry.moment if entry.moment.time() != time.min else entry.moment.date()
    return UNCALCULATED if isinstance(entry, Formula) else "" if entry is None else entry


def as_moment(day: date) -> datetime:
    return day.replace(tzinfo=None) if isinstance(day, datetime) else datetime(day.year, day.month, day.day)


def serial(value: date | time | timedelta, date1904: bool = False) -> float:
    if isinstance(value, timedelta):
        return value / _DAY
    if isinstance(value, time):
        return (datetime.combine(date.min, value.replace(tzinfo=None)) - datetime.min) / _DAY
    days = (as_moment(value) - _epoch(date1904)) / _DAY
    return days - 1 if days < 61 and not date1904 else days  # Excel counts a 29 February 1900


def from_serial(number: float, date1904: bool = False) -> date:
    seconds = round((number + (number < 60 and not date1904)) * 86_400)
    moment = _epoch(date1904) + timedelta(seconds=seconds)
    return moment if seconds % 86_400 else moment.date()


def _epoch(date1904: bool) -> datetime:
    return datetime(1904, 1, 1) if date1904 else datetime(1899, 12, 30)


def date_format(moment: datetime) -> str:
    return DATE_FORMAT if moment.time() == time.min else f"{DATE_FORMAT} hh:mm"


def shows_date(code: str | None) -> bool:
    """Whether a number format shows the day, month or year."""
    letters = _LITERAL.sub("", code or "").lower()
    return "y" in letters or "d" in letters or ("m" in letters and not re.search("[hs]", letters))


def shows_time(code: str | None) -> bool:
    return bool(re.search("[hs]", _LITERAL.sub("", code or "").lower()))


def used(sheet: Sheet) -> Box:
    """From A1 to the last row and column that were read."""
    return Box(0, 0, max(sheet.height, 1) - 1, max(sheet.width, 1) - 1)


def common(one: Box, other: Box) -> Box | None:
    box = Box(*map(max, one[:2], other[:2]), *map(min, one[2:], other[2:]))
    return box if box.height > 0 and box.width > 0 else None


def within(inner: Box, outer: Box) -> bool:
    return common(inner, outer) == inner


def outside_of(box: Box, hole: Box) -> list[Box]:
    """What is left of a box around a hole."""
    if (cut := common(box, hole)) is None:
        return [box]
    sides = [
        box._replace(bottom=cut.top - 1),
        box._replace(top=cut.bottom + 1),
        cut._replace(left=box.left, right=cut.left - 1),
        cut._replace(left=cut.right + 1, right=box.right),
    ]
    return [side for side in sides if side.height > 0 and side.width > 0]


def around(boxes: Iterable[Box]) -> Box:
    tops, lefts, bottoms, rights = zip(*boxes, strict=True)
    return Box(min(tops), min(lefts), max(bottoms), max(rights))


def positions(box: Box | None) -> Iterator[Position]:
    for row in range(box.top, box.bottom + 1) if box else ():
        assert box is not None
        for column in range(box.left, box.right + 1):
            yield row, column


def filled(sheet: Sheet, box: Box) -> Iterator[Position]:
    return (at for at, _ in filled_cells(sheet, box))


def filled_cells(sheet: Sheet, box: Box) -> Iterator[tuple[Position, Cell]]:
    """Row by row, and a block at a time, since many callers need only the first."""
    area, formulas = common(box, used(sheet)), sheet.formulas
    step = max(1, _BLOCK_CELLS // area.width) if area else 1
    for top in range(area.top, area.bottom + 1, step) if area else ():
        assert area is not None
        block = area._replace(top=top, bottom=min(top + step - 1, area.bottom))
        for row, line in enumerate(part_of(sheet.rows, block), top):
            for column, cell in enumerate(line, area.left):
                if not is_blank(cell) or (row, column) in formulas:
                    yield (row, column), cell


def band(axis: Axis, span: Span) -> Box:
    """Whole rows or columns."""
    return Box(span[0], 0, span[1], LAST_COLUMN) if axis == "rows" else Box(0, span[0], LAST_ROW, span[1])


def spans_of(numbers: Iterable[int]) -> list[Span]:
    spans: list[Span] = []
    for number in sorted(set(numbers)):
        if spans and spans[-1][1] == number - 1:
            spans[-1] = spans[-1][0], number
        else:
            spans.append((number, number))
    return spans


def numbers_in(spans: Iterable[Span]) -> Iterator[int]:
    return (number for first, last in spans for number in range(first, last + 1))


def limited(box: Box) -> Iterator[Position]:
    """The cells of a box that is about to be filled."""
    if box.height * box.width > limits.EDIT_CELLS:
        raise GedaError(f"One edit may write {limits.EDIT_CELLS:,} cells; give a smaller range.")
    return positions(box)


def copied(sheet: Sheet, origin: Position, to: Position) -> Entry:
    """What pasting one cell into another writes."""
    entry = content(sheet, origin)
    return (
        Formula(shifted(entry.formula, to[0] - origin[0], to[1] - origin[1]))
        if isinstance(entry, Formula)
        else entry
    )


def adds_up(header: str, number_format: str | None) -> bool:
    """Whether a column of numbers has a total that means something. Shares, prices and dates have none."""
    return not (_NO_SUM.search(header) or "%" in (number_format or "") or shows_date(number_format))
