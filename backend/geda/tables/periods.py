"""Months, quarters or years across the columns, and how they become rows."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np

from geda.tables import words
from geda.tables.dates import month_number, only_look_like_months, parse_date, quarter_number, year_number
from geda.tables.table import Column, Kind
from geda.tables.text import fold

_WORD = re.compile(r"[^\s_()\[\],:]+")


class Period(NamedTuple):
    year: int | None = None
    quarter: int | None = None
    month: int | None = None
    day: int | None = None

    @property
    def fineness(self) -> int:
        return max(depth for depth, part in enumerate(self) if part)


class _Heading(NamedTuple):
    period: Period
    rest: str  # what is measured
    whole: bool  # one cell gave both the year and its part


@dataclass(frozen=True)
class Spread:
    """Which sheet columns hold which period."""

    periods: list[Period]
    measures: dict[str, dict[Period, int]]  # by what is left of the header, which may be nothing
    totals: list[int]  # columns that sum up the periods
    dropped: list[int]  # quarters among their own months
    whole: bool

    def columns(self) -> list[tuple[Column, Any]]:
        """The period columns, each with its value for every period."""
        first = self.periods[0]
        if self.whole and all(period.year for period in self.periods):
            starts = [
                datetime(p.year or 0, p.month or 3 * (p.quarter or 1) - 2, p.day or 1) for p in self.periods
            ]
            column = Column(
                "Date",
                "date",
                None,
                grain="day" if first.day else "month" if first.month else "quarter",
                verbatim=False,
            )
            return [(column, np.array(starts, "datetime64[us]"))]
        kinds: tuple[Kind, ...] = ("year", "quarter", "month")
        return [
            (Column(kind.title(), kind, None, verbatim=False), np.array([p[at] for p in self.periods], float))
            for at, kind in enumerate(kinds)
            if any(period[at] for period in self.periods)
        ]


def find_spread(headers: Mapping[int, Sequence[str]], values: Mapping[int, Any]) -> Spread | None:
    """From the header cells of the columns that can hold figures, and the figures of some rows."""
    texts = [part for parts in headers.values() for part in parts]
    if any(re.fullmatch(r"q[5-9]\b.*", fold(text)) for text in texts):
        return None  # the questions of a survey
    dated = [text for text in texts if parse_date(text)]
    if dated and only_look_like_months(dated):
        return None
    side = _day_or_month_first(dated)
    found = {at: heading for at, parts in headers.items() if (heading := _heading(parts, side))}
    found = {at: heading for at, heading in found.items() if not _names_no_measure(heading.rest)}
    found = found or _numbered_months(headers)
    if len(found) < 2 or _only_look_like_periods(found, values):
        return None
    if all(heading.period.day == 1 for heading in found.values() if heading.period.day):
        found = {at: h._replace(period=h.period._replace(day=None)) for at, h in found.items()}
    finest = max(heading.period.fineness for heading in found.values())
    fine = {at: heading for at, heading in found.items() if heading.period.fineness == finest}
    periods = list(dict.fromkeys(heading.period for heading in fine.values()))
    measures: dict[str, dict[Period, int]] = {}
    spelling: dict[str, str] = {}
    for at, heading in fine.items():
        name = spelling.setdefault(fold(heading.rest), heading.rest)
        if measures.setdefault(name, {}).setdefault(heading.period, at) != at:
            return None  # January twice, with no year to tell them apart
    if max(map(len, measures.values())) < 2:
        return None
    rest = [at for at in headers if at not in fine]
    dropped = [at for at in rest if at in found and _is_covered(found[at], measures)]
    totals = [
        at
        for at in rest
        if at not in dropped
        and (
            at in found
            or _sums_up(values[at], measures, values)
            or (at > min(fine) and _is_total(headers[at]))
        )
    ]
    # A list of records that has two dated fields among many others stays as it is.
    if "" not in measures and len(rest) - len(totals) - len(dropped) > max(map(len, measures.values())) * sum(
        len(places) > 1 for places in measures.values()
    ):
        return None
    return Spread(periods, measures, totals, dropped, any(heading.whole for heading in fine.values()))


def _names_no_measure(rest: str) -> bool:
    """As in "Model 2000" and "District code 2021"."""
    last = fold(rest).rpartition(" ")[2]
    return bool(words.NUMBERED.fullmatch(last)) or last in ("code", "id")


def _only_look_like_periods(found: Mapping[int, _Heading], values: Mapping[int, Any]) -> bool:
    """Jan and April may be people, and Q1 to Q4 questions that are answered on a scale."""
    periods = [heading.period for heading in found.values() if not heading.rest]
    if len(periods) < len(found) or any(period.year for period in periods):
        return False
    if all(period.month for period in periods):
        beside_others = len(values) > len(found) + 1
        return (
            beside_others
            and len(periods) == 2
            and abs((periods[0].month or 0) - (periods[1].month or 0)) not in (1, 11)
        )
    figures = np.concatenate([values[at] for at in found])
    figures = figures[~np.isnan(figures)]
    return len(figures) > 8 * len(found) and bool(np.isin(figures, range(1, 8)).all())


def _day_or_month_first(texts: list[str]) -> int:
    """Headers step by months more often than through the first days of January."""
    dates = [parsed for text in texts if (parsed := parse_date(text))]
    if any(not parsed.day_first for parsed in dates):
        return 1
    if any(not parsed.month_first for parsed in dates):
        return 0
    return int(all(parsed.month_first and parsed.month_first.day == 1 for parsed in dates))


def _heading(parts: Sequence[str], side: int) -> _Heading | None:
    fields: dict[str, int] = {}
    rests, whole = [], False
    for part in parts:
        period, rest = _split(part, side)
        given = {name: value for name, value in period._asdict().items() if value} if period else {}
        if any(fields.setdefault(name, value) != value for name, value in given.items()):
            return None
        whole |= len(given) > 1
        if rest and not (words.YEAR.fullmatch(fold(rest)) or fold(rest) in ("month", "quarter", "period")):
            rests.append(rest)
    return _Heading(Period(**fields), " ".join(rests), whole) if fields else None


def _split(text: str, side: int) -> tuple[Period | None, str]:
    """The one period in a header cell, and the words around it."""
    spans = [match.span() for match in _WORD.finditer(text)][:20]
    for length in (4, 3, 2, 1):
        for (start, _), (_, end) in zip(spans, spans[length - 1 :], strict=False):
            if period := _period(text[start:end].replace("_", " "), side):
                rest = re.sub(r"\(\s*\)|\[\s*\]", "", f"{text[:start]} {text[end:]}".replace("_", " "))
                rest = re.sub(r"^(?:in|for) | (?:in|for|of)$", "", " ".join(rest.split()).strip(" -–:,/"))
                if re.fullmatch(r"\([^()]*\)", rest):
                    rest = rest[1:-1]
                compares = any(_period(word, side) for word in _WORD.findall(rest))
                return (None, text) if compares else (period, rest)
    if match := re.fullmatch(r"([^\W\d_]{3,})-?((?:19|20)\d\d)", text):
        return Period(int(match[2])), match[1]
    return None, text


def _period(text: str, side: int) -> Period | None:
    if year := year_number(text):
        return Period(year)
    if quarter := quarter_number(text):
        return Period(quarter=quarter)
    if month := month_number(text):
        return Period(month=month)
    parsed = parse_date(text)
    moment = parsed and ((parsed.month_first if side else parsed.day_first) or parsed.day_first)
    if not parsed or not moment:
        return None
    if parsed.grain == "quarter":
        return Period(moment.year, quarter=(moment.month + 2) // 3)
    return Period(moment.year, month=moment.month, day=moment.day if parsed.grain == "day" else None)


def _numbered_months(headers: Mapping[int, Sequence[str]]) -> dict[int, _Heading]:
    numbered = {
        at: int(parts[-1]) for at, parts in headers.items() if parts and re.fullmatch(r"\d\d?", parts[-1])
    }
    if list(numbered.values()) != list(range(1, 13)):
        return {}
    return {at: _Heading(Period(month=month), "", False) for at, month in numbered.items()}


def _is_covered(heading: _Heading, measures: dict[str, dict[Period, int]]) -> bool:
    year, quarter = heading.period[:2]
    months = Counter((p.year, ((p.month or 0) + 2) // 3) for p in measures.get(heading.rest, ()))
    return bool(quarter) and months[year, quarter or 0] == 3


def _is_total(parts: Sequence[str]) -> bool:
    return words.TOTAL_COLUMN.search(fold(" ".join(parts))) is not None


def _sums_up(column: Any, measures: dict[str, dict[Period, int]], values: Mapping[int, Any]) -> bool:
    sums = (np.nansum([values[at] for at in places.values()], axis=0) for places in measures.values())
    known = ~np.isnan(column)
    return any(column[known].any() and np.allclose(column[known], total[known]) for total in sums)
