"""Between what Excel holds (serial numbers, typed entries) and the values that GEDA works with."""

import math
import re
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import Literal

from geda.sheets import Cell, CellError

GENERAL = "General"
TEXT = "@"

# What one would type into a cell: a number, a truth value, "=formula", "'text", "#N/A" or "" for nothing.
Entry = str | float | bool
Moment = Literal["date", "duration"]

_DAY_ZERO = {False: datetime(1899, 12, 30), True: datetime(1904, 1, 1)}
_MARCH_1900 = 61  # Excel counts a 29 February 1900, so earlier serials are a day off
_MILLISECONDS = 86_400_000
_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[(?!h+\]|m+\]|s+\])[^\]]*\]', re.IGNORECASE)


@lru_cache(maxsize=1024)
def moment_of(number_format: str) -> Moment | None:
    """Whether a number format shows its number as a point in time or a length of time."""
    codes = _LITERALS.sub("", number_format).split(";")[0].lower()
    if "[" in codes:
        return "duration"
    return "date" if re.search("[dmyhs]", codes) else None


def from_serial(serial: float, moment: Moment, from_1904: bool) -> Cell:
    """A serial that no calendar date stands for stays a number."""
    try:
        length = timedelta(milliseconds=round(serial * _MILLISECONDS))
        if moment == "duration":
            return length
        if serial < 0:
            return serial
        point = _DAY_ZERO[from_1904] + length
    except OverflowError:
        return serial
    if serial < 1:
        return point.time()
    if serial < _MARCH_1900 - 1 and not from_1904:
        point += timedelta(days=1)
    return point.date() if point.time() == time.min else point


def to_serial(value: date, from_1904: bool) -> float | None:
    """None for a day before Excel's calendar begins."""
    point = value.replace(tzinfo=None) if isinstance(value, datetime) else datetime.combine(value, time.min)
    serial = (point - _DAY_ZERO[from_1904]) / timedelta(days=1)
    if serial < _MARCH_1900 and not from_1904:
        serial -= 1
    return serial if serial >= 1 else None


def date_format(value: date) -> str:
    return "yyyy-mm-dd hh:mm" if isinstance(value, datetime) and value.time() != time.min else "yyyy-mm-dd"


def entry_for(value: object, from_1904: bool) -> Entry:
    """The entry that leaves exactly this value in a cell."""
    if isinstance(value, bool):
        return value
    if isinstance(value, int | float):
        return float(value) if math.isfinite(value) else ""
    if isinstance(value, date):
        return to_serial(value, from_1904) or "'" + value.isoformat()
    if isinstance(value, CellError):
        return value.code
    text = "" if value is None else str(value)
    return text if _reads_as_text(text) else "'" + text


def _reads_as_text(text: str) -> bool:
    """Excel reads what is written as if it were typed: =1+1, 00123, 1/2, May 5 and TRUE would all change."""
    plain = text[:1].isalpha() and not any(letter.isdigit() for letter in text)
    return not text or (plain and text.strip().upper() not in ("TRUE", "FALSE"))
