"""The periods in a sentence, as the functions of the close write them."""

import re
from itertools import pairwise

from geda.closing.timing import LATEST, LATEST_QUARTER, YEAR, YTD
from geda.rules.closing.sentence import Mark, Sentence
from geda_functions.engine.periods import MONTHS

PERIOD, LAST_MONTH, RECENT = "period", "last month", "recent"
_NAMES = {name[:length].lower(): n for n, name in enumerate(MONTHS, 1) for length in (3, 9)} | {"sept": 9}
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "1 st": 1, "2 nd": 2, "3 rd": 3, "4 th": 4}
_COUNTS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10}
_MONTH, _YEAR = (
    f"(?P<month>{'|'.join(_NAMES)})",
    r"(?: (?:of )?(?P<fiscal>fy )?(?P<year>20\d\d|(?<=fy )\d\d))?",
)
_COUNT = rf"(?P<count>\d\d?|{'|'.join(_COUNTS)})"
_UNTIL = "through|thru|up to|until|as of|as at"
_PLAIN = {
    r"(?:(?:this|the|current) )?(?:(?:fiscal|financial) )?(?:year to date|ytd)|so far(?: this year"
    r"| in the year)?"
    r"|(?:this year )?(?:so far|to date)|cumulative(?:ly)?": YTD,
    r"(?:full|whole|entire|total) year|annual|yearly|fy(?! \d)": YEAR,
    (
        r"(?<!of )(?<!end )(?<!finish )(?:this|the|current) (?:fiscal |financial )?year(?! (?:before"
        r"|end))"
    ): "this year",
    (
        r"(?:this|current|latest|most recent) month|(?<=for |.in )the month(?! (?:of|before|end))|mtd"
        r"|month to date"
    ): LATEST,
    (
        r"(?:this|current|latest|most recent) quarter|(?<=for |.in )the quarter(?! before)|qtd"
        r"|quarter to date"
    ): LATEST_QUARTER,
}


def mark_periods(sentence: Sentence) -> None:
    text = " ".join(sentence.stems)

    def each(pattern: str) -> list[tuple[re.Match[str], int, int]]:
        found = re.finditer(rf"(?<![^ ])(?:{pattern})(?![^ ])", text)
        placed = [(m, text.count(" ", 0, m.start()), text.count(" ", 0, m.end()) + 1) for m in found]
        return [own for own in placed if sentence.is_free(*own[1:])]

    def year_of(match: re.Match[str]) -> str:
        return f"{'FY' * bool(match['fiscal'])}20{match['year'][-2:]}-" if match["year"] else ""

    for match, start, end in each(r"(?P<year>20\d\d) (?P<month>0[1-9]|1[0-2])"):
        sentence.mark(start, end, PERIOD, f"{match['year']}-{match['month']}")
    for match, start, end in each(rf"(?:month of )?{_MONTH}(?: (?P<year>20\d\d|[2-3]\d(?! %)))?"):
        is_a_verb = match[0] == "may" and (not start or sentence.word(end) in ("be", "i", "we", "have"))
        number = _NAMES[match["month"]]
        if not is_a_verb:
            sentence.mark(
                start,
                end,
                PERIOD,
                f"20{match['year'][-2:]}-{number:02}" if match["year"] else MONTHS[number - 1],
            )
    for match, start, end in each(
        rf"(?:(?P<part>[qh]|quarter) (?P<n>[1-4])|(?P<nth>{'|'.join(_ORDINALS)}) (?P<unit>quarter"
        rf"|half)(?: of the year| year)?){_YEAR}"
    ):
        part = (match["part"] or match["unit"])[0].upper()
        sentence.mark(start, end, PERIOD, f"{year_of(match)}{part}{match['n'] or _ORDINALS[match['nth']]}")
    for match, start, end in each(rf"(?P<end>first|last|past|latest) {_COUNT} month(?: of the year)?"):
        count = _COUNTS.get(match["count"]) or int(match["count"])
        sentence.mark(start, end, RECENT, count if match["end"] == "first" else -count)
    for match, start, end in each(r"(?P<fiscal>fy )?(?P<year>20\d\d|(?<=fy )\d\d)"):
        if sentence.word(start - 1) not in ("than", "least", "$", "€", "£", "by"):
            sentence.mark(start, end, PERIOD, year_of(match)[:-1])
    for pattern, period in _PLAIN.items():
        for _, start, end in each(pattern):
            sentence.mark(start, end, PERIOD, period)
    for match, start, end in each(r"(?<!same )last (month|quarter)"):
        sentence.mark(start, end, LAST_MONTH, match[1])
    _join(sentence)


def is_named(period: str) -> bool:
    return not period.startswith((YTD, YEAR, LATEST, "this year"))


def _join(sentence: Sentence) -> None:
    """ "July to September" is one period, and so is "through August"."""
    is_change = bool(
        {"change", "changed", "grow", "grew", "increase", "rise", "fall", "drop", "why", "drove", "bridge"}
        & set(sentence.stems)
    )
    named = [mark for mark in sentence.of(PERIOD) if is_named(mark.value)]
    for first, last in pairwise(named):
        between = sentence.stems[first.end : last.start]
        is_run = between in ((), ("to",), ("through",), ("thru",), ("until",)) or (
            between == ("and",)
            and (sentence.word(first.start - 1) == "between" or _follows(first.value, last.value))
            and not {"compare", "difference"} & set(sentence.stems)
        )
        if is_run and not is_change and first in sentence.marks and (run := _run(first.value, last.value)):
            sentence.marks.remove(first)
            last.start, last.value = first.start - (sentence.word(first.start - 1) == "between"), run
    for mark in (mark for mark in sentence.of(PERIOD) if is_named(mark.value) and ".." not in mark.value):
        before = " ".join(sentence.stems[max(0, mark.start - 5) : mark.start])
        reach = re.search(
            rf"\b(?:(?:{_UNTIL}|by|at|to)(?: the)? end(?: of)?|{_UNTIL})$",
            before,
        )
        to_date = next((own for own in sentence.of(PERIOD) if own.value == YTD), None)
        if reach or to_date:
            start = mark.start - (len(reach[0].split()) if reach else 0)
            mark.start = start if sentence.is_free(start, mark.start) else mark.start
            mark.value = f"{YTD} {mark.value}"
            _drop(sentence, to_date)


def _drop(sentence: Sentence, mark: Mark | None) -> None:
    if mark:
        mark.kind = "filler"


def _follows(first: str, last: str) -> bool:
    number = (
        MONTHS.index(last) + 1
        if last in MONTHS
        else int(last[-2:])
        if re.fullmatch(r"\d{4}-\d\d", last)
        else 0
    )
    return first.rpartition("..")[2] in MONTHS and MONTHS.index(first.rpartition("..")[2]) + 2 == number


def _run(first: str, last: str) -> str | None:
    """A year at the end holds for the start too."""
    first = first.partition("..")[0]
    if first in MONTHS and re.fullmatch(r"\d{4}-\d\d", last):
        number = MONTHS.index(first) + 1
        return f"{int(last[:4]) - (number > int(last[5:]))}-{number:02}..{last}"
    return f"{first}..{last}" if first[0].isdigit() == last[0].isdigit() else None
