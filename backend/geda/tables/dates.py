"""Dates, months, quarters and years that were written as text."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from geda.tables.locales import locale_data
from geda.tables.text import fold

Grain = Literal["day", "month", "quarter"]

_LANGUAGES = ("en", "de", "fr", "es", "it", "nl")
_TIME = re.compile(
    r"(?:t|,? (?:at |um )?)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?([ap]m)?"
    r"(?: ?(?:z|utc|gmt|uhr|[+-]\d\d:?\d\d))?$"
)
_WEEKDAY = re.compile(r"^(?:[^\W\d_]{2,10}\.?,|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*) (?=.*\d.*[ ./-].*\d)")
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.年] ?)(\d{1,2})(?:[-/.月] ?)(\d{1,2})日?")
_YEAR_LAST = re.compile(r"(\d{1,2})([-/.]) ?(\d{1,2})\2 ?(\d{4}|\d\d)")
_NAME = r"([^\W\d_]{3,10})\.?"
_DAY = r"(\d{1,2})(?:st|nd|rd|th|er|\.)?"
_DAY_NAME = re.compile(rf"{_DAY}(?: de | of |[-/ ])?{_NAME}(?: de |, |[-/ ])?(\d{{4}}|\d\d)")
_NAME_DAY = re.compile(rf"{_NAME}[-/ ]{_DAY}(?:, ?|[-/ ])(\d{{4}}|\d\d)")
_YEAR = r"(?:fy ?)?((?:19|20)\d\d)"
_SHORT_YEAR = r"(?:fy ?|')?((?:19|20)\d\d|\d\d)"
_QUARTER = (
    r"(?:(?:q|qtr\.?|quarter|quartal|kwartaal|trimestre) ?([1-4])"
    r"|([1-4])(?:st|nd|rd|th|\.)? ?(?:q|qtr|quarter|quartal))"
)
_NAME_YEAR = re.compile(rf"{_NAME}(?: de |, |[-/ ])?{_SHORT_YEAR}")
_YEAR_NAME = re.compile(rf"{_YEAR}[-/ ]{_NAME}")
_YEAR_MONTH = re.compile(rf"{_YEAR}(?:[-/]|[- ]?m|年)(\d\d?)月?")
_MONTH_YEAR = re.compile(rf"(\d\d?(?=[-/])|\d\d(?=\.))[-/.]{_YEAR}")
_QUARTER_YEAR = re.compile(rf"{_QUARTER}[-/ ]?{_SHORT_YEAR}")
_YEAR_QUARTER = re.compile(rf"(?:fy ?)?((?:19|20)\d\d|(?<=fy)\d\d)[-/ ]?{_QUARTER}")
_QUARTER_ALONE = re.compile(_QUARTER)
_YEAR_ALONE = re.compile(r"(?:fy|cy) ?'?((?:19|20)?\d\d)|((?:19|20)\d\d)(?:[aefbp年]|\.0)?")


class TextDate(NamedTuple):
    """The date if the day comes first, and if the month does; None where that cannot be."""

    day_first: datetime | None
    month_first: datetime | None
    grain: Grain = "day"


@cache
def _months() -> dict[str, int]:
    names = {
        fold(name).rstrip("."): number
        for language in _LANGUAGES
        for width in ("wide", "abbreviated")
        for number, name in locale_data(language)["months"]["format"][width].items()
    }
    # Excel and people shorten these otherwise than the locale data does.
    return names | {"mrz": 3, "maerz": 3, "janner": 1, "fev": 2, "aou": 8, "sept": 9, "setiembre": 9}


def month_number(text: str) -> int | None:
    """1 to 12 for a month's full or short name in English, German, French, Spanish, Italian or Dutch."""
    return _months().get(fold(text).rstrip("."))


def quarter_number(text: str) -> int | None:
    match = _QUARTER_ALONE.fullmatch(fold(text))
    return int(match[1] or match[2]) if match else None


def year_number(text: str) -> int | None:
    """From 2024, FY24, or 2024E for an estimate."""
    match = _YEAR_ALONE.fullmatch(fold(text))
    return _full_year(match[1] or match[2]) if match else None


def parse_date(text: str) -> TextDate | None:
    if not 4 <= len(text) <= 60:
        return None
    text = fold(text).lstrip("'")
    if not (match := _TIME.search(text, max(0, text.find(":") - 8)) if ":" in text else None):
        return _parse_day(text)
    hour = int(match[1]) % 12 + 12 * (match[4] == "pm") if match[4] else int(match[1])
    minute, second, day = int(match[2]), int(match[3] or 0), _parse_day(text[: match.start()])
    if day is None or hour > 23 or minute > 59 or second > 59:
        return None
    clock = timedelta(0, hour * 3600 + minute * 60 + second)
    return TextDate(day[0] and day[0] + clock, day[1] and day[1] + clock, day.grain)


@lru_cache(maxsize=8192)  # a million time stamps fall on few days
def _parse_day(text: str) -> TextDate | None:
    text = _WEEKDAY.sub(_unless_month, text)
    if match := _YEAR_LAST.fullmatch(text):
        first, second, year = int(match[1]), int(match[3]), match[4]
        if match[2] == "." and len(year) == 2 and len(match[3]) == 1:
            return None  # 1.2.10 is a version or a clause
        day_first, month_first = _moment(year, second, first), _moment(year, first, second)
        if match[2] == "." and day_first:
            month_first = day_first  # no country puts the month first with points
        return TextDate(day_first, month_first) if day_first or month_first else None
    grain: Grain = "day"
    if match := _YEAR_FIRST.fullmatch(text):
        moment = _moment(match[1], int(match[2]), int(match[3]))
    elif match := _DAY_NAME.fullmatch(text):
        moment = _moment(match[3], month_number(match[2]), int(match[1]))
    elif match := _NAME_DAY.fullmatch(text):
        moment = _moment(match[3], month_number(match[1]), int(match[2]))
    else:
        moment, grain = _month_or_quarter(text)
    return TextDate(moment, moment, grain) if moment else None


def _unless_month(match: re.Match[str]) -> str:
    return match[0] if month_number(match[0].strip(", ")) else ""


def _month_or_quarter(text: str) -> tuple[datetime | None, Grain]:
    if match := _QUARTER_YEAR.fullmatch(text):
        return _moment(match[3], 3 * int(match[1] or match[2]) - 2), "quarter"
    if match := _YEAR_QUARTER.fullmatch(text):
        return _moment(match[1], 3 * int(match[2] or match[3]) - 2), "quarter"
    if match := _NAME_YEAR.fullmatch(text):
        return _moment(match[2], month_number(match[1])), "month"
    if match := _YEAR_NAME.fullmatch(text):
        return _moment(match[1], month_number(match[2])), "month"
    if match := _YEAR_MONTH.fullmatch(text):
        return _moment(match[1], int(match[2])), "month"
    if match := _MONTH_YEAR.fullmatch(text):
        return _moment(match[2], int(match[1])), "month"
    return None, "day"


def only_look_like_months(texts: list[str]) -> bool:
    """Seasons such as 2010-11 and 2011-12, or days without a year such as Mar 14 and Mar 15."""
    seasons = [re.fullmatch(r"\s*(\d{4})[-/](\d\d)\s*", text) for text in texts]
    if any(seasons) and all((int(match[1]) + 1) % 100 == int(match[2]) for match in seasons if match):
        return True
    days = [re.fullmatch(rf"\s*{_NAME}([- ])(\d\d?)\s*", text) for text in texts]
    found = [match for match in days if match]
    if len(found) * 2 <= len(texts) or any(int(match[3]) > 31 for match in found):
        return False
    numbers, months = {match[3] for match in found}, {match[1] for match in found}
    return any(len(number) == 1 for number in numbers) or len(numbers) >= max(2, len(months))


def _full_year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) > 2 else year + (2000 if year < 50 else 1900)


def _moment(year: str, month: int | None, day: int = 1) -> datetime | None:
    with suppress(ValueError):
        if _full_year(year) >= 1000:
            return datetime(_full_year(year), month or 0, day)
    return None
