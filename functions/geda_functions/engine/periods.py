"""Periods as filters write them, and dates cut into steps."""

import re
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from geda_functions.arguments import Step
from geda_functions.dataset import NO_YEAR, Grain
from geda_functions.errors import Unanswerable

# Spelled out because the calendar module's names follow the system's locale.
MONTHS = (
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October",
    "November", "December",
)  # fmt: skip
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS_IN: dict[str, int] = {"day": 0, "month": 1, "quarter": 3, "year": 12}

_PART = re.compile(r"(?:(FY)?([0-9]{4}))?-?(?:([QH])([1-4])|([0-9]{2})(?:-([0-9]{2}))?)?")


class Period(NamedTuple):
    first: date
    last: date
    yearless: bool = False  # those days of any year

    @property
    def grain(self) -> Grain:
        """The coarsest grain that data may have and still tell this period from the rest."""
        after = self.last + timedelta(days=1) if self.last != date.max else date.min
        if self.first.day != 1 or after.day != 1:
            return "day"
        months = {self.first.month, after.month}
        return "year" if months == {1} else "quarter" if months <= {1, 4, 7, 10} else "month"


def month_span(year: int, month: int, count: int) -> tuple[date, date]:
    """The first and last day of `count` months. `month` may run past either end of the year."""
    first, after = (divmod(year * 12 + month - 1 + n, 12) for n in (0, count))
    return date(first[0], first[1] + 1, 1), date(after[0], after[1] + 1, 1) - timedelta(days=1)


def parse(text: str, fiscal_start: int = 1) -> Period:
    start, dots, end = text.partition("..")
    if not dots:
        return _parse_one(text, fiscal_start)
    ends = [_parse_one(part, fiscal_start) if part else None for part in (start, end)]
    yearless = any(part and part.yearless for part in ends)
    lowest, highest = month_span(NO_YEAR, 1, 12) if yearless else (date.min, date.max)
    return Period(ends[0].first if ends[0] else lowest, ends[1].last if ends[1] else highest, yearless)


def _parse_one(text: str, fiscal_start: int) -> Period:
    if text.title() in MONTHS:
        return Period(*month_span(NO_YEAR, MONTHS.index(text.title()) + 1, 1), True)
    match = _PART.fullmatch(text.upper())
    try:
        if not (match and text):
            raise ValueError(text)
        fiscal, digits, part, number, month, day = match.groups()
        year = int(digits or NO_YEAR)
        # A fiscal year is named after the year in which it ends.
        first = fiscal_start - 12 if fiscal and fiscal_start > 1 else 1
        if month:
            start = date(year, int(month), int(day or 1))
            return Period(*((start, start) if day else month_span(year, start.month, 1)), not digits)
        length = {"Q": 3, "H": 6}.get(part, 12)
        return Period(*month_span(year, first + (int(number or 1) - 1) * length, length), not digits)
    except ValueError:
        raise Unanswerable(f"'{text}' is not a period; write it like 2024, 2024-Q1 or 2024-03-15.") from None


def spoken(text: str) -> str:
    """2023-03..2023-05 → March 2023 to May 2023."""
    start, dots, end = text.partition("..")
    if dots and start and end:
        return f"{spoken(start)} to {spoken(end)}"
    if dots:
        return f"{spoken(start)} or later" if start else f"{spoken(end)} or earlier"
    match = _PART.fullmatch(text)
    if not match or not (match[3] or (match[5] and 1 <= int(match[5]) <= 12)):
        return text
    part = match[3] + match[4] if match[3] else MONTHS[int(match[5]) - 1]
    return " ".join(filter(None, [(match[6] or "").lstrip("0"), part, (match[1] or "") + (match[2] or "")]))


def days_of(dates: pd.Series) -> NDArray[np.datetime64]:
    return np.asarray(dates.to_numpy().astype("datetime64[D]"))


def ordinals(dates: pd.Series, step: Step, fiscal_start: int) -> NDArray[np.float64]:
    """Numbers that rise by one with each step, and NaN for a missing date."""
    days = days_of(dates)
    missing = np.isnat(days)
    numbers = days.view("int64")
    if missing.all():
        return np.full(len(days), np.nan)
    # Calendar arithmetic is slow, so it is done once for each day of the range and then looked up.
    lowest, highest = numbers[~missing].min(), numbers.max()
    calendar = np.arange(lowest, highest + 1)
    months = calendar.astype("datetime64[D]").astype("datetime64[M]").view("int64")
    steps = {
        "day": calendar,
        "week": (calendar + 3) // 7,  # 1 January 1970 was a Thursday
        "weekday": (calendar + 3) % 7,
        "month": months,
        "quarter": months // 3,
        "year": months // 12,
        "fiscal year": (months + (13 - fiscal_start) % 12) // 12,
    }[step]
    result: NDArray[np.float64] = steps.astype(float)[np.where(missing, lowest, numbers) - lowest]
    result[missing] = np.nan
    return result


def year_of(ordinal: int, step: Step) -> int:
    if step in ("day", "week"):
        return (date(1970, 1, 1) + timedelta(days=ordinal * 7 - 3 if step == "week" else ordinal)).year
    return 1970 + ordinal // {"month": 12, "quarter": 4}.get(step, 1)


def labels(numbers: list[int], step: Step) -> list[str | int | date]:
    """Months and quarters go without their year where all share one."""
    one_year = len({year_of(number, step) for number in numbers}) == 1

    def label(number: int) -> str | int | date:
        year = year_of(number, step)
        if step in ("month", "quarter"):
            name = MONTHS[number % 12] if step == "month" else f"Q{number % 4 + 1}"
            return name if one_year else f"{name} {year}"
        if step in ("day", "week"):
            return date(1970, 1, 1) + timedelta(days=number * 7 - 3 if step == "week" else number)
        return WEEKDAYS[number] if step == "weekday" else year if step == "year" else f"FY{year}"

    return [label(number) for number in numbers]


def extent(first: pd.Timestamp, last: pd.Timestamp, grain: Grain) -> str:
    """What a column of dates covers, in words."""
    size = {"year": 4, "day": 10}.get(grain, 7)
    skip = 5 if first.year == NO_YEAR else 0
    start, end = (moment.date().isoformat()[skip:size] for moment in (first, last))
    return spoken(start if start == end else f"{start}..{end}")
