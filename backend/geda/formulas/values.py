"""Cells as the engines see them, where a date is a number, and back."""

import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta

import numpy as np

from geda.sheets import Box, Cell, CellError, Sheet
from geda.tables.cells import CellRows

_EPOCH = datetime(1899, 12, 30)
_DAY = timedelta(days=1)
_RELATIVE, _ABSOLUTE = 1e-8, 5e-7  # Excel's own IRR and RATE stop at about this precision


def cells_of(sheet: Sheet, box: Box) -> list[Cell]:
    """Row by row, and empty past the sheet's end."""
    top, left, bottom, right = box
    if isinstance(sheet.rows, CellRows) and right < sheet.width:
        packed: list[Cell] = sheet.rows.cells[top : bottom + 1, left : right + 1].objects().ravel().tolist()
        return packed + [""] * (box.height * box.width - len(packed))
    rows = sheet.rows[top : bottom + 1]
    inside = max(0, min(right + 1, len(rows[0])) - left) if rows else 0
    if inside == box.width == 1:
        found = [row[left] for row in rows]
    else:
        padding = [""] * (box.width - inside)
        found = [cell for row in rows for cell in (*row[left : right + 1], *padding)]
    return found + [""] * (box.height * box.width - len(found))


def number_of(cell: Cell) -> float | None:
    """Of a number or a date. TRUE and "12" are none."""
    if isinstance(cell, float | int):
        return None if isinstance(cell, bool) else float(cell)
    if isinstance(cell, date):
        moment = cell if isinstance(cell, datetime) else datetime.combine(cell, time())
        days = (moment.replace(tzinfo=None) - _EPOCH) / _DAY
        return days - 1 if days < 61 else days  # Excel counts a 29 February 1900
    if isinstance(cell, time):
        return (datetime.combine(_EPOCH, cell.replace(tzinfo=None)) - _EPOCH) / _DAY
    return cell / _DAY if isinstance(cell, timedelta) else None


def like(model: Cell, value: Cell) -> Cell:
    """A calculated number as a date or time, if `model` is one."""
    if type(value) is not float or not isinstance(model, date | time | timedelta) or abs(value) > 2_958_465:
        return value
    span = timedelta(milliseconds=round(value * 86_400_000))
    if isinstance(model, timedelta) or (isinstance(model, time) and value >= 1):
        return span
    if value < 0:
        return value
    moment = _EPOCH + span + _DAY * (value < 60)
    return moment.time() if value < 1 else moment if moment.time() != time() else moment.date()


def is_date_format(code: str) -> bool:
    return bool(re.search(r"(?i)[dy]|mmm", re.sub(r'"[^"]*"|\[[^\]]*\]|\\.|General', "", code)))


def alike(one: Cell, other: Cell) -> bool:
    a, b = number_of(one), number_of(other)
    if a is not None and b is not None:
        return abs(a - b) <= max(_ABSOLUTE, _RELATIVE * abs(a))
    if isinstance(one, str) and isinstance(other, str):
        return one == other or one.replace("\r\n", "\n") == other.replace("\r\n", "\n")
    if one is None or other is None:
        return one in (None, "") and other in (None, "")
    return type(one) is type(other) and one == other


def unlike(these: Sequence[Cell], those: Sequence[Cell]) -> list[int]:
    """Where two lists of cells differ by more than rounding."""
    if {*map(type, these), *map(type, those)} == {float}:
        a, b = np.array(these), np.array(those)
        far: list[int] = np.flatnonzero(~(abs(a - b) <= np.maximum(_ABSOLUTE, _RELATIVE * abs(a)))).tolist()
        return far
    return [
        index
        for index, (one, other) in enumerate(zip(these, those, strict=True))
        if (one != other or type(one) is not type(other)) and not alike(one, other)
    ]


def is_error(cell: Cell) -> bool:
    """One of Excel's, as opposed to a formula that was not calculated."""
    return isinstance(cell, CellError) and cell.code.startswith("#")
