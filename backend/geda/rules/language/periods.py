"""Dates and periods in a prompt."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from geda.rules.language import vocabulary
from geda.rules.language.likeness import is_slip
from geda.rules.language.mentions import Mention, Option
from geda.rules.language.tokens import Token
from geda.tables.dates import month_number
from geda_functions.engine import periods

_UNITS = {"day": 0, "week": 0, "month": 1, "quarter": 3, "year": 12}
_UNTIL = {"to", "through", "thru", "until", "till", "-", "bis", "a", "au", "tot"}
_DAYS = {day.casefold(): day for day in periods.WEEKDAYS}
_ISO = re.compile(r"([0-9]{4})[-/]([0-9]{2})(?:[-/]([0-9]{2}))?(?![0-9])")
_SLASHED = re.compile(r"([0-9]{1,2})([/.-])([0-9]{1,2})\2([0-9]{4})(?![0-9])")


@dataclass(frozen=True)
class _Point:
    start: int
    end: int
    year: str = ""  # 2024 or FY2024
    part: str = ""  # Q1, H2, 03 or 03-15; or else a whole period as a filter takes it
    other: str = ""  # the second reading of 03/04

    @property
    def text(self) -> str:
        if not self.year and len(self.part) == 2 and self.part.isdigit():
            return periods.MONTHS[int(self.part) - 1]
        return "-".join(filter(None, (self.year, self.part)))


class _Scanner:
    def __init__(self, prompt: str, tokens: Sequence[Token], today: date, fiscal_start: int) -> None:
        self.prompt, self.tokens, self.today, self.fiscal_start = prompt, tokens, today, fiscal_start

    def word(self, at: int) -> str:
        return self.tokens[at].word if 0 <= at < len(self.tokens) else ""

    def point(self, at: int) -> _Point | None:
        found = (
            self._numeric(at)
            or self._some_months(at)
            or self._relative(at)
            or self._part(at)
            or self._year(at)
        )
        if found and found.year and not found.part and (part := self._part(found.end)) and not part.year:
            return replace(found, end=part.end, part=part.part)  # 2023 Q1
        return found

    def _some_months(self, at: int) -> _Point | None:
        """The first or last few months of a year."""
        count = self.word(at + 1)
        months = int(count) if re.fullmatch("[0-9]{1,2}", count) else vocabulary.CARDINALS.get(count, 0)
        named = (
            self.word(at) in ("first", "last", "final")
            and self.word(at + 2) == "months"
            and self.word(at + 3) in ("of", "in")
        )
        if not (named and 0 < months <= 12 and (year := self._year(at + 4)) and year.year.isdigit()):
            return None
        first = 1 if self.word(at) == "first" else 13 - months
        return _Point(at, year.end, part=f"{year.year}-{first:02}..{year.year}-{first + months - 1:02}")

    def _year(self, at: int) -> _Point | None:
        prefix = (
            2
            if (self.word(at), self.word(at + 1)) in (("fiscal", "year"), ("financial", "year"))
            else int(self.word(at) in ("fy", "fiscal"))
        )
        digits = self.word(at + prefix)
        if prefix and re.fullmatch("[0-9]{2}", digits):
            digits = "20" + digits
        if not re.fullmatch("(18|19|20)[0-9]{2}", digits) or self.word(at + prefix + 1) in ("%", "k", "m"):
            return None
        return _Point(at, at + prefix + 1, "FY" * bool(prefix) + digits)

    def _part(self, at: int) -> _Point | None:
        word, after = self.word(at), self.word(at + 1)
        nth = {**vocabulary.ORDINALS, "last": 4 if after == "quarter" else 2, "final": 4}.get(word)
        suffixed = word in ("1", "2", "3", "4") and after in ("st", "nd", "rd", "th")
        unit = self.word(at + 2) if suffixed else after
        if (word in ("q", "quarter") and after in ("1", "2", "3", "4")) or (
            word == "h" and after in ("1", "2")
        ):
            part, end = word[0].upper() + after, at + 2
        elif (nth or suffixed) and (n := nth or int(word)) <= {"quarter": 4, "half": 2}.get(unit, 0):
            part, end = f"{unit[0].upper()}{n}", at + 2 + suffixed
        elif (day := self._day(at)) and (month := self._month(day[1] + (self.word(day[1]) == "of"))):
            part, end = f"{month:02}-{day[0]:02}", day[1] + 1 + (self.word(day[1]) == "of")
        elif (
            day
            and self.word(day[1]) in (*_UNTIL, "and")
            and (later := self._day(day[1] + 1))
            and (month := self._month(later[1]))
        ):
            return _Point(at, day[1], "", f"{month:02}-{day[0]:02}")  # the 1 of "1 to 15 May"
        elif month := self._month(at):
            day = self._day(at + 1)
            part, end = (f"{month:02}-{day[0]:02}", day[1]) if day else (f"{month:02}", at + 1)
        else:
            return None
        year = self._year(end + (self.word(end) in ("of", ",", "in"))) or self._whole_year(
            end + (self.word(end) == "of")
        )
        return _Point(at, year.end if year else end, year.year if year else "", part)

    def _whole_year(self, at: int) -> _Point | None:
        found = self._relative(at)
        return found if found and found.year else None

    def _day(self, at: int) -> tuple[int, int] | None:
        word = self.word(at)
        if not (re.fullmatch("[0-9]{1,2}", word) and 1 <= int(word) <= 31) or self.word(at - 1) in (
            "top",
            "bottom",
        ):
            return None
        return int(word), at + 1 + (self.word(at + 1) in ("st", "nd", "rd", "th"))

    def _month(self, at: int) -> int | None:
        word = self.word(at)
        month = month_number(word) if word.isalpha() and len(word) >= 3 else None
        if month is None and len(word) > 5:
            slips = (
                n
                for n, name in enumerate(periods.MONTHS, 1)
                if len(name) > 6 and is_slip(word, name.casefold())
            )
            return next(slips, None)
        if month and word == "may":
            return 5 if self.word(at + 1) not in ("i", "we", "be", "have") else None
        english = month and periods.MONTHS[month - 1].casefold().startswith(word)
        return (
            month
            if english
            or (
                word not in vocabulary.KNOWN
                and (len(word) > 3 or self.word(at + 1).isdigit() or word in ("mai", "mei"))
            )
            else None
        )

    def _numeric(self, at: int) -> _Point | None:
        place = self.tokens[at].start
        match = _ISO.match(self.prompt, place) or _SLASHED.match(self.prompt, place)
        if not match:
            return None
        end = sum(token.start < match.end() for token in self.tokens)
        if match.re is _ISO:
            return (
                _Point(at, end, match[1], "-".join(filter(None, match.groups()[1:])))
                if 1 <= int(match[2]) <= 12
                else None
            )
        a, b = int(match[1]), int(match[3])
        ways = [f"{month:02}-{day:02}" for day, month in dict.fromkeys([(a, b), (b, a)]) if 1 <= month <= 12]
        return (
            _Point(at, end, match[4], ways[0], ways[1] if len(ways) > 1 and match[2] != "." else "")
            if ways
            else None
        )

    def _relative(self, at: int) -> _Point | None:
        word, today = self.word(at), self.today
        if word in _DAYS or word.removesuffix("s") in _DAYS:
            return _Point(at, at + 1, part=_DAYS[word if word in _DAYS else word[:-1]])
        if word == "yesterday":
            return _Point(at, at + 1, part=str(today - timedelta(days=1)))
        shift = {"last": -1, "previous": -1, "prior": -1, "past": -1, "this": 0, "current": 0, "next": 1}.get(
            word
        )
        after = self.word(at + 1)
        if (
            word in ("year", "quarter", "month")
            and after in ("before", "earlier", "prior", "after")
            and self.word(at + 2) in ("", "?", "that", ".")
        ):
            return replace(self._last(at, word), end=at + 2)
        count = int(after) if re.fullmatch("[0-9]{1,3}", after) else vocabulary.CARDINALS.get(after)
        fiscal = after in ("fiscal", "financial")
        end = at + 2 + bool(count or fiscal)
        unit = self.word(end - 1).removesuffix("s")
        if shift is None or unit not in _UNITS or (self.word(end) in ("of", "in") and self._year(end + 1)):
            return None
        return self._counted(at, end, unit, shift, count, fiscal)

    def _last(self, at: int, unit: str) -> _Point:
        return self._counted(at, at + 1, unit, -1, None, False)

    def _counted(self, at: int, end: int, unit: str, shift: int, count: int | None, fiscal: bool) -> _Point:
        today = self.today
        if unit == "year" and not count:
            year = today.year + shift + (fiscal and 1 < self.fiscal_start <= today.month)
            return _Point(at, end, "FY" * fiscal + str(year))
        if months := _UNITS[unit]:  # whole calendar periods, up to the one that has just ended
            current = (today.month - 1) // months * months + 1
            first, last = periods.month_span(
                today.year, current + months * (-(count or 1) if shift < 0 else shift), months * (count or 1)
            )
        elif count:
            days = timedelta(days=count * (7 if unit == "week" else 1) - 1)
            first, last = (today - days, today) if shift < 0 else (today, today + days)
        else:
            first = today + timedelta(days=7 * shift - today.weekday() if unit == "week" else shift)
            last = first + timedelta(days=6 if unit == "week" else 0)
        ends = dict.fromkeys(str(day)[: 7 if months else 10] for day in (first, last))
        return _Point(at, end, part="..".join(ends))


def find_periods(prompt: str, tokens: Sequence[Token], today: date, fiscal_start: int) -> Iterator[Mention]:
    scanner, points, at = _Scanner(prompt, tokens, today, fiscal_start), [], 0
    while at < len(tokens):
        point = scanner.point(at)
        points += [point] if point else []
        at = point.end if point else at + 1
    for n in range(len(points) - 1, 0, -1):  # in "Q1 and Q2 2024" the year is for both
        earlier, later = points[n - 1], points[n]
        near = later.start - earlier.end <= 2 and scanner.word(earlier.end) not in ("in", "for", "of")
        if (
            not earlier.year
            and later.year
            and later.part
            and near
            and re.fullmatch(r"[QH0-9][0-9](-[0-9]{2})?", earlier.part)
        ):
            wraps = earlier.part > later.part and scanner.word(earlier.end) in _UNTIL and later.year.isdigit()
            points[n - 1] = replace(earlier, year=str(int(later.year) - 1) if wraps else later.year)
    for n, point in enumerate(points):
        text = prompt[tokens[point.start].start : tokens[point.end - 1].end]
        ways = [replace(point, part=part).text for part in (point.part, point.other)] if point.other else []
        options = tuple(Option(way, 1, label=periods.spoken(way)) for way in ways)
        dashed = n > 0 and prompt[tokens[points[n - 1].end - 1].end : tokens[point.start].start].strip() in (
            "-",
            "–",
        )
        joined = n > 0 and point.start - points[n - 1].end == 1 and _joins(scanner, points[n - 1])
        cues = frozenset({"range_end"} if dashed or joined else ())
        cues |= (
            {"earlier"}
            if re.fullmatch(
                r"(?i)(previous|prior) (year|quarter|month)|\w+ (before|earlier|prior|after)", text
            )
            else set()
        )
        yield Mention("period", point.start, point.end, text, options, cues, period=point.text, rank=7.2)


def _joins(scanner: _Scanner, first: _Point) -> bool:
    word = scanner.word(first.end)
    return word in _UNTIL or (word == "and" and scanner.word(first.start - 1) == "between")
