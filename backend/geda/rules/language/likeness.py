"""How well a typed word stands for a word of a header."""

import re
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA

from geda.catalog.abbreviations import is_contraction, stands_for
from geda.catalog.index import Spelling
from geda.catalog.words import root
from geda.rules.language import vocabulary

_DOUBLED = re.compile(r"(.)\1")
HINT = 0.5


class Sense(NamedTuple):
    """One word of a prompt, apart from its place."""

    stem: str
    meanings: frozenset[str]
    hints: frozenset[str]
    plain: bool


def is_slip(typed: str, meant: str) -> bool:
    if (
        typed in vocabulary.KNOWN
        or len(typed) < 4
        or len(meant) < 4
        or typed[0] != meant[0]
        or not typed.isalpha()
    ):
        return False
    if max(len(typed), len(meant)) < 6 and len(typed) == len(meant) and sorted(typed) != sorted(meant):
        return False  # among short words, another letter is usually another word
    if _DOUBLED.sub(r"\1", typed) == _DOUBLED.sub(r"\1", meant):
        return True
    return OSA.distance(typed, meant) <= (2 if len(meant) >= 9 and typed[-1] == meant[-1] else 1)


@lru_cache(maxsize=65_536)
def weights_of(sense: Sense, spelling: Spelling) -> tuple[float, ...]:
    """How well a word of the prompt stands for each word of a name."""
    if _is_another_unit(sense.stem, spelling):
        return (0,) * len(spelling.words)
    return tuple(_weight(sense, spelling, n) for n in range(len(spelling.words)))


def _weight(sense: Sense, spelling: Spelling, n: int) -> float:
    typed, word, shared = sense.stem, spelling.words[n], sense.meanings & spelling.meanings[n]
    if typed == word:
        return 1
    grammar = typed in vocabulary.STOP or word in vocabulary.STOP
    if grammar and not shared & {"sales", "cost", "like channel"}:
        return 0.8 if {typed, word} == {"no", "number"} else 0
    if stands_for(typed, word):
        return 0.95
    if shared:
        return 0.8
    if is_slip(typed, word):
        return 0.78
    if typed != word and root(typed) == root(word) and sense.hints:
        return 0.7  # sell and Sold
    named = not sense.plain or "add" in vocabulary.CUES.get((typed,), ())  # export, generate
    if named and typed != "rate" and len(word) > 3 and root(typed) == root(word):
        return 0.7
    if word[0] == typed[0] and not sense.plain and _is_short_for(typed, word, spelling):
        return 0.7
    return HINT if sense.hints & spelling.meanings[n] else 0


def _is_another_unit(typed: str, spelling: Spelling) -> bool:
    """Hours are a length, but not the column Length (wks)."""
    own = vocabulary.SIZES.get(spelling.unit[0]) if spelling.unit else None
    return (
        own is not None
        and typed in vocabulary.SIZES
        and vocabulary.SIZES[typed] != own
        and typed not in spelling.words
    )


def _is_short_for(typed: str, word: str, spelling: Spelling) -> bool:
    """Whether a header's word is the typed one cut short (Lact, Meds) or with letters left out (Cntr)."""
    if word in vocabulary.KNOWN or not word.isalpha():
        return False
    cut = 3 <= len(word) <= len(typed) - 2 and typed.startswith(word)
    alone = len(spelling.words) == 1 and not (len(word) == 3 and spelling.text.endswith("s"))
    return (cut and not alone) or is_contraction(word, typed, word in spelling.dotted)


def is_unit(word: str, spelling: Spelling) -> bool:
    if not spelling.unit or word in vocabulary.STOP or word in ("per", "y", "n") or not word[0].isalpha():
        return False
    return word in spelling.unit or any(
        word in group and not group.isdisjoint(spelling.unit) for group in vocabulary.UNITS
    )
