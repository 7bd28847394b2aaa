"""Cutting names and prompts into words, the same way for both so that they can be matched."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from geda.tables.text import fold

Phrase = tuple[str, ...]
_Meaning = TypeVar("_Meaning")

_IDEOGRAPH = "\u3040-\u30ff\u3400-\u9fff"  # written without spaces, so each counts as a word
WORD = re.compile(
    rf"[{_IDEOGRAPH}]|[0-9]+(?:,[0-9]{{3}}(?![0-9]))*(?:\.[0-9]+)?|[^\W0-9_{_IDEOGRAPH}]+|[$€£¥₹%#]"
)
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_AMERICAN = {
    "centre": "center",
    "metre": "meter",
    "litre": "liter",
    "labour": "labor",
    "colour": "color",
    "licence": "license",
    "programme": "program",
    "cancell": "cancel",
    "isation": "ization",
}
_BRITISH = re.compile("|".join(_AMERICAN))
_IRREGULAR = {
    "won": "win",
    "lost": "lose",
    "loss": "lose",
    "sent": "send",
    "spent": "spend",
    "held": "hold",
    "met": "meet",
    "drove": "drive",
    "flew": "fly",
    "wrote": "write",
    "taught": "teach",
    "paid": "pay",
    "sold": "sell",
    "bought": "buy",
    "withdrew": "withdrawn",
    "broke": "broken",
    "stole": "stolen",
}
_ENDINGS = (
    "ations",
    "ation",
    "ments",
    "ment",
    "ings",
    "ing",
    "ions",
    "ion",
    "ity",
    "ness",
    "ied",
    "ier",
    "ed",
    "er",
    "or",
    "ee",
    "al",
    "y",
    "e",
)


@lru_cache(maxsize=65_536)
def stem(word: str) -> str:
    """Without case, accents or a plural ending."""
    word = fold(word[:-1] if len(word) > 2 and word[-1] == "s" and word[:-1].isupper() else word)  # KPIs
    word = _BRITISH.sub(lambda match: _AMERICAN[match[0]], word)
    if len(word) > 4 and word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("sses", "xes", "ches", "shes", "tuses", "nuses", "puses", "buses")):
        return word[:-2]
    if len(word) > 3 and word.endswith("ie"):
        return word[:-2] + "y"
    plural = len(word) > 2 and word.endswith("s") and not word.endswith(("ss", "us", "is"))
    return (
        word[:-1]
        if (plural and word not in ("has", "was", "its", "does", "yes")) or word in ("skus", "kpis")
        else word
    )


@lru_cache(maxsize=65_536)
def root(word: str) -> str:
    """What a stem shares with its relatives: ship, shipped, shipping and shipment."""
    word = _IRREGULAR.get(word, word)
    for ending in _ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            word = word.removesuffix(ending)
            break
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word


@lru_cache(maxsize=4_096)
def phrase(text: str) -> Phrase:
    return tuple(stem(word) for word in WORD.findall(text))


@lru_cache(maxsize=4_096)
def name_words(name: str) -> Phrase:
    """The words of a header or file name, which may be run together as in UnitPrice."""
    return phrase(_HUMP.sub(" ", name))


def spans(
    words: Sequence[str], table: Mapping[Phrase, _Meaning], longest: int = 6
) -> Iterator[tuple[int, int, _Meaning]]:
    """Every run of the words that the table holds: its start, its end and its meaning."""
    for start in range(len(words)):
        for end in range(start + 1, min(start + longest, len(words)) + 1):
            if (meaning := table.get(tuple(words[start:end]))) is not None:
                yield start, end, meaning


def listed(text: str) -> list[str]:
    """The entries of a list in a vocabulary file."""
    return [entry.strip() for entry in text.split(",") if entry.strip()]


def read_vocabulary(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))
