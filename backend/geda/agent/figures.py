"""Letting a model put results into words without letting it bring figures or addresses of its own."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from datetime import date

from geda.catalog.places import CURRENCY_CODES
from geda_functions import Result

_SCALES = {
    "thousand": 1e3,
    "k": 1e3,
    "million": 1e6,
    "m": 1e6,
    "mio": 1e6,
    "billion": 1e9,
    "bn": 1e9,
    "b": 1e9,
}
_PERCENT = ("%", "percent", "per cent", "prozent", "procent")
_FIGURE = re.compile(
    r"(?P<minus>(?<![\w%])[-−][€$£]?)?"
    r"(?P<digits>\d{1,3}(?:[ \u00a0\u202f'’]\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<![\w.])\.\d+)"
    rf"(?:\s?(?P<unit>%|(?:{'|'.join([*_SCALES, *_PERCENT[1:]])})\b))?",
    re.IGNORECASE,
)
# Figures in letters cannot be checked, so they count as made up.
_SPELLED = re.compile(
    r"\b(zero|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(twen|thir|for|fif|six|seven"
    r"|eigh|nine)ty|(dozen|hundred|thousand|[mb]illion)s?|halved|twice|(doub|trip)l(ed|ing)|\w+fold"
    r"|(a|one)[ -](third|fifth|tenth)|half(?! of (the year|\d{4})))\b",
    re.IGNORECASE,
)
# Digits that are no figure: a formula, a cell's address or a code, a row's number, and a list's numbering.
_NO_FIGURE = re.compile(
    r"=[A-Z][A-Z.]+\(.*\)|\$?\b(?P<letters>[A-Z]{1,3})\$?\d{1,7}\b(?![.,]\d)"
    r"|\b[Rr]ows? \d+(?:(?: to |[-–:])\d+)?|^\d{1,2}[.)] "
)
_ADDRESS = re.compile(
    r"(?i)!?\[[^\]]*\]\([^)]*\)|<[a-z]+\b[^>]*=[^>]*>|(?:\b[a-z][a-z0-9+.-]*:)?//\S+|\bwww\.\S+"
)
_SENTENCE = re.compile(r"(?:\d{1,2}[.)] )?.+?(?:(?<=[.!?])[ \t]+|\n+|$)")
_MOST_VALUES = 200_000


class Figures:
    """The numbers that were computed, also those inside texts and dates."""

    def __init__(self, values: Iterable[object]) -> None:
        numbers: set[float] = set()
        for value in values:
            if isinstance(value, date):
                numbers |= {value.year, value.month, value.day}
            elif isinstance(value, str):
                numbers |= {found[0][0] for match in _FIGURE.finditer(value) if (found := _readings(match))}
            elif isinstance(value, int | float) and not isinstance(value, bool):
                numbers.add(value)
        numbers = {number for number in numbers if number == number}  # NaN would spoil the order
        self._signed, self._bare = sorted(numbers), sorted(map(abs, numbers))

    def back(self, sentence: str) -> bool:
        """Whether each figure is a computed one, rounded to the digits shown. Words may carry its sign."""
        sentence = _NO_FIGURE.sub(lambda m: m[0] if m["letters"] in CURRENCY_CODES else " ", sentence)
        return not _SPELLED.search(_FIGURE.sub("", sentence)) and all(
            any(
                _holds(self._signed if match["minus"] else self._bare, *reading)
                for reading in _readings(match)
            )
            for match in _FIGURE.finditer(sentence)
        )

    def kept(self, text: str) -> str:
        """Less each link, and each sentence with a figure that was not computed."""
        sentences = _SENTENCE.findall(_ADDRESS.sub("", text[:10_000]))
        return "".join(filter(self.back, sentences)).strip()


def values_of(result: Result) -> Iterator[object]:
    yield result.value
    if result.table is not None:
        yield from (len(result.table), *map(str, result.table))
        yield from (
            result.table.iloc[: _MOST_VALUES // (result.table.shape[1] or 1)].astype(object).to_numpy().flat
        )


def _holds(numbers: list[float], figure: float, slack: float) -> bool:
    at = bisect_left(numbers, figure - slack)
    return at < len(numbers) and numbers[at] <= figure + slack


def _readings(match: re.Match[str]) -> list[tuple[float, float]]:
    """What a written figure can stand for, in English first, each with how far rounding may have moved it."""
    digits, unit = re.sub(r"[^\d.,]", "", match["digits"]), (match["unit"] or "").lower()
    found = []
    for point, group in (".,", ",."):
        if re.fullmatch(rf"(?:\d{{1,3}}(?:\{group}\d{{3}})+|\d*)(?:\{point}\d+)?", digits):
            whole, _, decimals = digits.replace(group, "").partition(point)
            if len(decimals) == 3 and point == "," and whole.strip("0"):
                continue  # 1,234 is never a little over one
            number = float(f"{whole or 0}.{decimals or 0}") * (-1 if match["minus"] else 1)
            scales = [0.01, 1] if unit in _PERCENT else [_SCALES.get(unit, 1)]
            found += [(number * scale, 0.500001 * 10.0 ** -len(decimals) * scale) for scale in scales]
    return found
