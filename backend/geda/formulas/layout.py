"""What a sheet calls its cells: the label to their left, and the header above."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import pairwise
from weakref import WeakKeyDictionary

from geda.formulas.values import number_of
from geda.sheets import Cell, CellError, Position, Sheet
from geda.tables.numbers import parse_number
from geda.tables.text import shown

# Labels are looked for in the first and last rows of a sheet. One without formulas is data, past its title.
_FIRST_ROWS, _FIRST_ROWS_OF_DATA, _LAST_ROWS, _COLUMNS = 3_000, 300, 30, 700
_LONGEST = 80  # characters; a longer text is a remark
_REPEATS = 6  # a label that occurs more often is a value of a table

_UNIT = re.compile(
    r"(?i)[^\w]*(?:(?:in )?(?:[a-z]{3}|[$€£¥₹]) ?(?:'?000s?|k|m|mn|bn)|usd|eur|gbp|chf|jpy|cad|aud|inr"
    r"|x|k|m|pcs|kg"
    r"|'?000s?|p\.?a\.?|per \w+|\w{0,3}/\w+|\w|[0-9.]+)?[^\w]*"
)
_STEP = re.compile(r"(?i)(?:forecast |model |project )?(year|month|quarter|period|week|day)s?(?: no\.?| #)?")
_NO_MEANING = re.compile(
    r"(?i)(?:value|amount|input|figure|result|assumption|number|output|live|selected|active|in use)s?"
    r"(?: case)?(?: \(.*\))?"
)


@dataclass(frozen=True)
class Line:
    """A labelled row or column of figures. Most inputs and results are lines of one cell."""

    label: str
    cells: dict[Position, str]  # each with its period, or whatever else tells it from the others
    around: str = ""  # the heading of its section
    unit: str = ""  # the other texts in its row
    down: bool = False
    text: bool = False  # it holds a word, such as the name of a scenario


@dataclass
class Layout:
    lines: list[Line] = field(default_factory=list)
    headers: dict[int, dict[int, str]] = field(default_factory=dict)  # by row, then by column

    alone: set[Position] = field(
        default_factory=set
    )  # the only figure of a row, under a header meant for more

    def header_of(self, row: int, column: int) -> str:
        rows = list(self.headers)
        above = (self.headers[own] for own in reversed(rows[: bisect_left(rows, row)]))
        found = next((own for own in above if min(own) <= column + 1 and column <= max(own) + 1), {})
        return "" if _NO_MEANING.fullmatch(text := found.get(column, "")) else text


_known: WeakKeyDictionary[Sheet, Layout] = WeakKeyDictionary()


def layout_of(sheet: Sheet) -> Layout:
    if sheet not in _known:
        _known[sheet] = _read(sheet)
    return _known[sheet]


def names_of(sheet: Sheet, row: int, column: int) -> tuple[str, str]:
    """What a cell is, and for when or whom. Either may be empty."""
    header = layout_of(sheet).header_of(row, column)
    cells = list(sheet.rows[row][: min(column, _COLUMNS)]) if row < len(sheet.rows) else []
    label = next((own for own, *_ in reversed(_groups([*cells, 0.0]))), "")
    if label and header and not _is_period(header) and (row, column) in layout_of(sheet).alone:
        return label, ""
    if label and (not header or _is_period(header)):
        return label, header
    if header:
        return header, _row_key(sheet, row, column) or label
    over = sheet.cell(row - 1, column) if row else None
    return _label(over) if _is_text(over) else "", ""


def joined(label: str, key: str) -> str:
    if not (label and key):
        return label or key
    if key.casefold() == "total":
        return f"{label} in all" if "total" in label.casefold() else f"Total {label}"
    return f"{label} {'in' if _is_period(key) else 'of'} {key}"


def _read(sheet: Sheet) -> Layout:
    count, first = len(sheet.rows), _FIRST_ROWS if sheet.formulas else _FIRST_ROWS_OF_DATA
    first = first if count <= first + _LAST_ROWS else _FIRST_ROWS_OF_DATA
    numbers = [*range(min(count, first)), *range(max(first, count - _LAST_ROWS), count)]
    rows = {number: list(sheet.rows[number][:_COLUMNS]) for number in numbers}
    layout, section = Layout(), ""
    columns: dict[tuple[int, int], dict[Position, str]] = {}
    header_row = -1
    for number, cells in rows.items():
        filled = [column for column, cell in enumerate(cells) if cell is not None and cell != ""]
        if header := _header(cells, filled, rows.get(number - 1), rows.get(number + 1)):
            layout.headers[number], header_row = header, number
            if len(filled) == 2 and _is_text(cells[filled[1]]):  # unless a formula reads it, it is a header
                layout.lines.append(Line(header[filled[0]], {(number, filled[1]): ""}, section, text=True))
            continue
        if len(filled) == 1 and _is_text(cells[filled[0]]):
            section = _label(cells[filled[0]])
        groups = _groups(cells)
        for label, unit, places in groups:
            keys = {(number, column): layout.header_of(number, column) for column in places}
            if len(places) == 1 and len(filled) + 1 < len(layout.headers.get(header_row, ())):
                layout.alone.add((number, places[0]))
            unnamed = [at for at, key in keys.items() if not key]
            if len(unnamed) == 1 < len(keys) and not any(map(_is_period, keys.values())):
                # The value in use, beside those of each scenario.
                layout.lines.append(Line(label, {unnamed[0]: keys.pop(unnamed[0])}, section, unit))
            layout.lines.append(Line(label, keys, section, unit))
        if len(filled) == 2 and all(_is_text(cells[column]) for column in filled):
            layout.lines.append(Line(_label(cells[filled[0]]), {(number, filled[1]): ""}, section, text=True))
        key = groups[0][0] if groups else None
        for column in filled if header_row >= 0 and count <= first + _LAST_ROWS else ():
            if _is_figure(cells[column]) and column in layout.headers[header_row]:
                key = key or _key(layout.headers[header_row].get(filled[0], ""), cells[filled[0]])
                columns.setdefault((header_row, column), {})[number, column] = key
        for column in (
            filled if not groups and number - 1 in rows and number - 1 not in layout.headers else ()
        ):
            if _is_figure(cells[column]) and _is_text(over := rows[number - 1][column]):
                layout.lines.append(Line(_label(over), {(number, column): ""}))
    times = Counter(line.label for line in layout.lines)
    layout.lines = [line for line in layout.lines if times[line.label] <= _REPEATS]
    for (row, column), own in columns.items():
        label = layout.headers[row][column]
        if not (_is_period(label) or _NO_MEANING.fullmatch(label) or label.casefold() == "total"):
            layout.lines.append(Line(label, own, down=True))
    return layout


def _header(
    cells: list[Cell],
    filled: list[int],
    above: list[Cell] | None,
    below: list[Cell] | None,
) -> dict[int, str]:
    """The row's headers by column, if it is a row of headers."""
    if len(filled) < 2:
        return {}
    figures = [cells[column] for column in filled if _is_figure(cells[column])]
    steps = {b - a for a, b in pairwise(number_of(cell) or 0 for cell in figures)}
    first = cells[filled[0]]
    if not figures:
        # Texts amid other rows, such as "Scenario | Base" in a list of inputs, head only figures of their
        # own.
        amid = above is not None and sum(above[column] not in ("", None) for column in filled) > 1
        over_figures = sum(_is_figure(below[column]) for column in filled) if below else 0
        after_figures = above is not None and any(_is_figure(above[column]) for column in filled)
        found = (not amid or over_figures > after_figures) and (len(filled) > 2 or filled[1] - filled[0] == 1)
    elif all(isinstance(cell, date) for cell in figures):
        found = len(figures) > 2 and min(steps) > 0
    elif len(figures) < 2 or steps != {1}:
        found = False
    elif all(isinstance(cell, float | int) and 1900 <= cell <= 2200 for cell in figures):
        found = True
    elif (step := _STEP.fullmatch(_label(first))) and not (above and _is_text(above[filled[1]])):
        return {
            c: f"{step[1].title()} {shown(cells[c])}" if _is_figure(cells[c]) else _label(cells[c])
            for c in filled
        }
    else:
        found = False
    monthly = bool(steps) and min(steps) > 27 and all(isinstance(cell, date) for cell in figures)
    return {c: _label(cells[c], monthly) for c in filled} if found else {}


def _groups(cells: Sequence[Cell]) -> list[tuple[str, str, list[int]]]:
    """Each label of a row, with the texts that go with it and the columns of its figures."""
    groups: list[tuple[list[str], list[int]]] = []
    for column, cell in enumerate(cells):
        if _is_figure(cell):
            if groups:
                groups[-1][1].append(column)
        elif _is_text(cell):
            after_gap = column and cells[column - 1] in ("", None) and groups and groups[-1][0]
            if not groups or groups[-1][1] or (after_gap and len(groups) > 1):
                groups.append(([], []))
            groups[-1][0].append(_label(cell))
    found = []
    for (texts, places), (after, more) in zip(groups, [*groups[1:], ([], [])], strict=False):
        label = next((text for text in texts if not _UNIT.fullmatch(text)), texts[0])
        if places and len(label) < _LONGEST:
            found.append(
                (label, " ".join(t for t in [*texts, *(() if more else after)] if t != label), places)
            )
    return found


def _row_key(sheet: Sheet, row: int, column: int) -> str:
    """From the first column of its table, which starts after an empty cell."""
    layout, first = layout_of(sheet), min(column, _COLUMNS)
    while first and sheet.cell(row, first - 1) not in ("", None):
        first -= 1
    cell = sheet.cell(row, first)
    return (
        ""
        if first == column
        else _label(cell)
        if isinstance(cell, str)
        else _key(layout.header_of(row, first), cell)
    )


def _key(header: str, cell: Cell) -> str:
    """Of a row that has a number or date in place of a label."""
    whole = isinstance(cell, float | int) and cell == int(cell)
    if isinstance(cell, date) or (whole and _is_period(shown(cell))):
        return shown(cell)
    return f"{header} {shown(cell)}" if whole and header else ""


def _is_period(text: str) -> bool:
    return text.casefold() == "total" or bool(
        re.search(
            r"(?i)(?<![0-9])(?:19|20|21)[0-9]{2}(?![0-9])|\b(?:year|yr|month|quarter|period|week|no\.?"
            r"|fy|[qhym]) ?-?[0-9]"
            r"|^(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[a-z]{0,4}ry|ch|il|[ey]|ust"
            r"|[a-z]*ber)?\b",
            text,
        )
    )


def _is_figure(cell: Cell) -> bool:
    if isinstance(cell, str):
        return (
            cell[:1] in "0123456789"
            and cell != ""
            and (found := parse_number(cell)) is not None
            and not found.unit
            and not _is_period(cell)
        )
    return isinstance(cell, CellError) or number_of(cell) is not None


def _is_text(cell: Cell) -> bool:
    return isinstance(cell, str) and bool(cell.strip()) and not _is_figure(cell)


def _label(cell: Cell, monthly: bool = False) -> str:
    return f"{cell:%b %Y}" if monthly and isinstance(cell, date) else shown(cell).rstrip(": =")[:_LONGEST]
