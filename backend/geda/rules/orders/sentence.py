"""An order's words, before any table is looked at."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from geda.catalog.words import name_words, stem
from geda.edits.bench import Bench
from geda.edits.blocks import Block
from geda.rules.language import vocabulary
from geda.rules.language.prompt import Prompt
from geda.rules.orders import words
from geda.tables.text import fold

FILLER, ROWS = frozenset(words.FILLER.split()), frozenset(words.ROWS.split())


class Phrase(NamedTuple):
    folded: str
    stems: tuple[str, ...]  # empty if it has other signs than letters and digits
    may_be_part: bool  # of a header, as "price" is of Unit Price
    may_be_slip: bool


@dataclass(frozen=True, eq=False)
class Sentence:
    text: str
    bench: Bench
    blocks: list[Block]  # every table
    prompt: Prompt

    @cached_property
    def phrases(self) -> list[Phrase]:
        """Every run of up to eight words."""
        found, tokens = [], list(re.finditer(r"[^\W_]+|[%#)]", self.text))
        for at, first in enumerate(tokens):
            # "Supplier name" is no Product Name.
            is_qualified = any(stem(own[0]) in ROWS for own in tokens[max(at - 1, 0) : at])
            for last in tokens[at : at + 8]:
                text = self.text[first.start() : last.end()]
                folded, stems = fold(text), name_words(text) if re.fullmatch(r"[\w' -]+", text) else ()
                names_rows = bool(stems) and stems[-1] in ROWS and stems[-1] != folded
                is_known = all(own in vocabulary.KNOWN or own in FILLER for own in stems)
                is_part = not (is_qualified or names_rows or folded in FILLER)
                found.append(Phrase(folded, stems, is_part, len(folded) > 4 and not is_known))
        return found

    @cached_property
    def numbers(self) -> dict[str, float]:
        return {
            fold(own.text): own.number / (100 if own.percent else 1)
            for own in self.prompt.literals
            if own.kind == "number"
            and own.number is not None
            and not re.search(
                "(?i)twice|double|half|triple|thrice|times|st$|nd$|rd$|th$", own.text.replace("thousand", "")
            )
        } | {"zero": 0, "nil": 0, "one": 1}

    @cached_property
    def periods(self) -> dict[str, str]:
        return {
            fold(own.text): own.period
            for own in self.prompt.literals
            if own.kind == "period" and own.period and not own.options
        }
