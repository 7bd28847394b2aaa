"""Runs of whole months, which is all that a close compares. A month is its year × 12 + its number from 0."""

import re
from datetime import date
from typing import NamedTuple

from geda.tables.dates import month_number, year_number
from geda.tables.text import fold
from geda_functions import Unanswerable
from geda_functions.dataset import NO_YEAR
from geda_functions.engine import periods

_COUNTS = {"three": 3, "six": 6, "nine": 9, "twelve": 12}
_NO_MONTHS = ("ago", "gen", "set")  # in English


def month_of(day: date) -> int:
    return day.year * 12 + day.month - 1


def first_day(month: int) -> date:
    return date(month // 12, month % 12 + 1, 1)


def month_name(month: int, short: bool = False) -> str:
    name = periods.MONTHS[month % 12][: 3 if short else None]
    return name if month // 12 <= NO_YEAR + 1 else f"{name} {month // 12}"


class Span(NamedTuple):
    first: int
    last: int

    @classmethod
    def of(cls, year: int, month: int, length: int) -> "Span":
        return cls(year * 12 + month - 1, year * 12 + month + length - 2)

    @property
    def length(self) -> int:
        return self.last - self.first + 1

    @property
    def months(self) -> range:
        return range(self.first, self.last + 1)

    def shifted(self, months: int) -> "Span":
        return Span(self.first + months, self.last + months)

    def within(self, other: "Span") -> "Span | None":
        first, last = max(self.first, other.first), min(self.last, other.last)
        return Span(first, last) if first <= last else None

    def __str__(self) -> str:
        first, last = month_name(self.first), month_name(self.last)
        if self.length == 12 and self.first % 12 == 0:
            return last.partition(" ")[2] or "the year"
        same_year = self.first // 12 == self.last // 12
        return last if self.length == 1 else f"{first.split()[0] if same_year else first} to {last}"


def block_of(month: int, length: int, year_start: int) -> Span:
    """The quarter or year that holds the month, in a year that starts with this month of the calendar."""
    first = month - (month - year_start + 1) % length
    return Span(first, first + length - 1)


def named_span(text: str, latest: int, year_start: int) -> Span:
    """A period as filters write it. Without a year it is the one in the year of the `latest` month."""
    period = periods.parse(text, year_start)
    if period.grain == "day":
        raise Unanswerable("Actuals and budgets are compared by whole months; name a month or a quarter.")
    span = Span(month_of(period.first), month_of(period.last))
    if not period.yearless:
        return span
    year = block_of(latest, 12, year_start)
    first = year.first + (span.first - year.first) % 12
    return Span(first, first + (span.last - span.first) % 12)


def span_in(text: str, year_start: int = 1) -> Span | None:
    """The period that a heading or a title names. Without a year it lies in `NO_YEAR`."""
    text = fold(text).replace("_", " ")
    if iso := re.search(r"(?<!\d)((?:19|20)\d\d)[-/](0[1-9]|1[0-2])(?!\d)", text):
        return Span.of(int(iso[1]), int(iso[2]), 1)
    words = re.findall(r"fy ?\d{2,4}(?!\d)|[qh][1-4](?!\d)|[^\W\d_]+|\d+", text)
    years = [year for word in words if (year := year_number(word))]
    months = [
        (at, number)
        for at, word in enumerate(words)
        if word not in _NO_MONTHS and (number := month_number(word))
    ]
    if months:
        at, last = months[-1]
        short = words[at + 1] if words[at + 1 :] else ""
        year = years[-1] if years else 2000 + int(short) if re.fullmatch(r"\d\d", short) else NO_YEAR
        end = year * 12 + last - 1
        if counted := re.search(r"\b(\d\d?|three|six|nine|twelve)[ -]months?\b", text):
            return Span(end - (_COUNTS.get(counted[1]) or max(1, int(counted[1]))) + 1, end)
        if ended := re.search(r"\b(half[ -]year|year|quarter) (?:end(?:ed|ing)|to(?! date))\b", text):
            return Span(end - {"year": 12, "quarter": 3}.get(ended[1], 6) + 1, end)
        if len(months) > 1:
            return Span(end - (last - months[0][1]) % 12, end)
        is_to_date = re.search(r"\bytd\b|year[ -]to[ -]date", text) and not re.search(r"\bmonth\b", text)
        return Span(block_of(end, 12, year_start).first if is_to_date else end, end)
    is_fiscal = year_start > 1 and any(word.startswith("fy") for word in words)
    start = year_start - 12 if is_fiscal else 1
    if part := next((word for word in words if re.fullmatch(r"q[1-4]|h[12]", word)), None):
        length = 3 if part[0] == "q" else 6
        return Span.of(years[-1] if years else NO_YEAR, start + (int(part[1]) - 1) * length, length)
    return Span.of(years[-1], start, 12) if years else None
