"""What can be told from a prompt's words alone, before any dataset is looked at."""

import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from itertools import pairwise

from geda.catalog.words import listed, spans
from geda.rules.language import vocabulary
from geda.rules.language.columns import Words
from geda.rules.language.mentions import Mention, MentionKind, Option
from geda.rules.language.names import find_name
from geda.rules.language.numbers import find_clock_times, find_numbers, find_quotes
from geda.rules.language.periods import find_periods
from geda.rules.language.tokens import Token, spelled_out, tokenize
from geda.rules.language.values import find_countries

_AUXILIARIES = {"is", "are", "was", "were", "do", "does", "did", "has", "have", "had", "will"}
_EVERY = re.compile(r"all|each|(?:every|any)(?:thing|one|body|where)?")
_AFTER_A_PLAIN_BUT = listed(
    "not, only, just, with, without, in, for, by, as, per, from, excluding, except, ignoring, leaving, "
    "chart, charts, graph, graphs, plot, it, to, on"
)


class Prompt:
    def __init__(self, text: str, today: date, fiscal_start: int = 1) -> None:
        self.text = spelled_out(text)
        self.tokens = _with_exceptions(_mended(tokenize(self.text)))
        self.words = Words.of(self.tokens)
        self.countries = list(find_countries(self.words))
        self.stems = [token.stem for token in self.tokens]
        self.cues = {(start, end): cues for start, end, cues in spans(self.stems, vocabulary.CUES)}
        for start, end in list(self.cues):  # "orders by region" is no "order by"
            if self.stems[start + 1 : end] == ["by"] and self.tokens[start].word != self.stems[start]:
                del self.cues[start, end]
        if not any(cues & {"histogram", "distribution"} for cues in self.cues.values()):
            self.cues = {span: cues for span, cues in self.cues.items() if "bins" not in cues}
        self.names = list(find_name(self.text, self.tokens))
        self.literals = [
            *find_periods(self.text, self.tokens, today, fiscal_start),
            *find_numbers(self.text, self.tokens),
            *find_clock_times(self.text, self.tokens),
            *find_quotes(self.text, self.tokens),
        ]

    def between(self, start: int, end: int) -> str:
        return self.text[self.tokens[start].start : self.tokens[end - 1].end]

    def mention(
        self, kind: MentionKind, start: int, end: int, rank: float, options: Iterable[Option] = ()
    ) -> Mention:
        best: dict[tuple[str, str | None], Option] = {}
        for option in sorted(options, key=lambda option: -option.score):
            best.setdefault((option.field, option.value), option)
        cues = self.cues.get((start, end), frozenset())
        return Mention(kind, start, end, self.between(start, end), tuple(best.values()), cues, rank=rank)

    @property
    def asks_yes_or_no(self) -> bool:
        first = [word for word in self.stems if word.isalnum()][:2]
        choosing = any(
            cues & {"which", "who", "much"} and start < 4 for (start, _), cues in self.cues.items()
        )
        return (
            bool(first)
            and first[0] in _AUXILIARIES
            and first[-1] not in ("you", "the" if first[0] == "do" and "same" in self.stems else "")
            and not choosing
        )


def _with_exceptions(tokens: list[Token]) -> list[Token]:
    """The "but" of "every region but North" is "except"; that of "all regions but only in May" is not."""
    found, is_of_all = list(tokens), False
    for at, (token, following) in enumerate(pairwise(tokens)):
        if (
            token.word in ("but", "bar", "save")
            and is_of_all
            and following.word.isalnum()
            and following.word not in _AFTER_A_PLAIN_BUT
        ):
            found[at] = replace(token, word="except", stem="except")
        is_of_all = bool(_EVERY.fullmatch(token.word)) or (is_of_all and token.word.isalnum())
    return found


def _mended(tokens: list[Token]) -> list[Token]:
    """Swapped letters in the words of the grammar: mnay, teh, avreage."""

    def mend(token: Token) -> Token:
        word = token.stem
        if (
            word in vocabulary.KNOWN
            or (len(word) < 4 and word not in ("teh", "adn"))
            or not token.text.islower()
        ):
            return token
        swaps = (word[:n] + word[n + 1] + word[n] + word[n + 2 :] for n in range(len(word) - 1))
        meant = next(
            (
                swap
                for swap in swaps
                if swap in vocabulary.STOP or (len(swap) > 3 and (swap,) in vocabulary.CUES)
            ),
            None,
        )
        return replace(token, stem=meant, word=meant) if meant else token

    return [mend(token) for token in tokens]
