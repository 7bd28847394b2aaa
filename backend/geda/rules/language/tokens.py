"""A prompt as words and signs that remember their place."""

import re
from dataclasses import dataclass

from geda.catalog.words import WORD, stem
from geda.tables.text import fold

# A hyphen or slash inside a word only joins it; with space around it, it is arithmetic.
_TOKEN = re.compile(
    rf"{WORD.pattern}|(?<=\s)-|^-|[<>=!+*×÷(),?;:]|(?<![0-9])/|/(?![0-9])|(?<!\b[A-Z])(?<!\b[A-Z][a-z])(?<!\bMrs|\bInc|\bLtd|\bavg)(?<!\bvs|\bno)\.(?=\s|$)"
)
_NEGATED = re.compile(r"(?i)\b(did|does|do|is|are|was|were|has|have|had|could|would)n['’]?t\b")

_SPELLINGS = [
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in {
        r"(,|\(|\bwhether) ?\w+ or not\b\)?": "",  # "all fees, paid or not"
        r"\b(falls?|falling|fell) due\b": "due",
        r", (most|highest|biggest|largest) (?!common|recent)\w+ first\b": ", descending",
        r"\b((?:chart|graph|plot)\b.{1,100}) (?:through|throughout|over|across) the year\b": r"\1 by month",
        r"\bfrom ((?:\S+ ){1,3}?)onwards?\b": r"since \1",
        r"\beverywhere (?=except|but|apart|other than)": "all ",
        r"\b(?:differs?|var(?:y|ies)) (?:by|across)\b": "by",
        r"\bthe following (year|quarter|month)\b": r"the \1 after",
        r"\b(cubic met(re|er)s?|m3)\b": "m³",
        r"\b(square met(re|er)s?|m2)\b": "m²",
    }.items()
]


@dataclass(frozen=True)
class Token:
    text: str
    word: str  # without case or accents
    stem: str
    start: int
    end: int


def spelled_out(prompt: str) -> str:
    for pattern, plain in _SPELLINGS:
        prompt = pattern.sub(plain, prompt)
    return (
        _NEGATED.sub(r"\1 not", prompt)
        .replace("v/s", "vs")
        .replace("i.e.", "meaning")
        .replace(" ie ", " meaning ")
        .replace("yes/no", "values")
        .replace("out of stock", "zero stock")
        .replace("w/o", "without")
        .replace(" w/ ", " with ")
        .replace("≥", ">=")
        .replace("≤", "<=")
        .replace("−", "-")
    )


def tokenize(prompt: str) -> list[Token]:
    return [Token(m[0], fold(m[0]), stem(m[0]), m.start(), m.end()) for m in _TOKEN.finditer(prompt)]
