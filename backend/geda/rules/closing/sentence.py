"""A prompt as marked phrases. A reading takes the marks that it uses, and is proven only if none is left."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from geda.catalog.words import WORD, Phrase, listed, phrase, read_vocabulary, stem

FILLER, UNKNOWN, LABEL, DIMENSION, ROLE = "filler", "unknown", "label", "dimension", "role"
_LONGEST = 9
_CONTRACTIONS = {
    "n't": " not",
    "'s": "",
    "'re": " are",
    "'ve": " have",
    "'ll": " will",
    "'d": " would",
    "&": " and ",
}
_NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905


@cache
def vocabulary() -> dict[str, Any]:
    return read_vocabulary(Path(__file__).with_name("vocabulary.toml"))


@cache
def phrases(section: str) -> dict[Phrase, str]:
    """Of a table of the vocabulary, each with its key; of a plain list, each with the list's name."""
    own = vocabulary()[section]
    lists = own.items() if isinstance(own, dict) else [(section, own)]
    return {phrase(text): name for name, texts in lists for text in listed(texts)}


def words_of(text: str) -> list[str]:
    text = text.replace("’", "'")
    return list(WORD.findall(re.sub(r"n't\b|'(?:s|re|ve|ll|d)\b|&", lambda m: _CONTRACTIONS[m[0]], text)))


def stems(text: str) -> Phrase:
    return tuple(map(stem, words_of(text)))


@dataclass(eq=False)
class Mark:
    start: int
    end: int
    kind: str
    value: Any = None
    is_taken: bool = False


@dataclass
class Sentence:
    text: str
    marks: list[Mark] = field(default_factory=list)
    has_loose_marks: bool = False  # a word was taken for a label that it is only a part of

    def __post_init__(self) -> None:
        self.words = words_of(self.text)
        self.stems = tuple(map(stem, self.words))

    def is_free(self, start: int, end: int) -> bool:
        return end <= len(self.words) and not any(m.start < end and start < m.end for m in self.marks)

    def mark(self, start: int, end: int, kind: str, value: Any = None) -> Mark:
        self.marks.append(made := Mark(start, end, kind, value))
        self.marks.sort(key=lambda own: own.start)
        return made

    def mark_phrases(self, *tables: Mapping[Phrase, tuple[str, Any]]) -> None:
        """The longest first; of two as long, that of the earlier table."""
        for length in range(min(_LONGEST, len(self.stems)), 0, -1):
            for table in tables:
                for start in range(len(self.stems) - length + 1):
                    found = table.get(self.stems[start : start + length])
                    if found and self.is_free(start, start + length):
                        self.mark(start, start + length, *found)

    def mark_numbers(self) -> None:
        for at, word in enumerate(self.stems):
            if self.is_free(at, at + 1) and (word[0].isdigit() or word in _NUMBERS):
                number = _NUMBERS.index(word) + 1 if word in _NUMBERS else float(word.replace(",", ""))
                scale = {"k": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6}.get(self.word(at + 1), 1)
                self.mark(at, at + 1 + (scale > 1), "number", number * scale)

    def mark_the_rest(self) -> None:
        for at in range(len(self.words)):
            if self.is_free(at, at + 1):
                self.mark(at, at + 1, UNKNOWN)

    def word(self, at: int) -> str:
        return self.stems[at] if 0 <= at < len(self.stems) else ""

    def said(self, mark: Mark) -> str:
        return " ".join(self.words[mark.start : mark.end])

    def is_plural(self, mark: Mark) -> bool:
        word = self.words[mark.end - 1].casefold()
        return word.endswith("s") and word != self.stems[mark.end - 1]

    def of(self, *kinds: str) -> list[Mark]:
        """Those that are not taken yet."""
        return [mark for mark in self.marks if mark.kind in kinds and not mark.is_taken]

    def has(self, *kinds: str) -> bool:
        """Taken or not."""
        return any(mark.kind in kinds for mark in self.marks)

    def says(self, *words: str) -> bool:
        return any(stem(word) in self.stems for word in words)

    def take(self, *kinds: str) -> list[Mark]:
        return taken(self.of(*kinds))

    def beside(self, mark: Mark, way: int, skipping: Iterable[str] = (FILLER,)) -> Mark | None:
        """The next mark after it, or with -1 before it."""
        at = self.marks.index(mark)
        others = self.marks[at + 1 :] if way > 0 else self.marks[:at][::-1]
        return next((other for other in others if other.kind not in skipping), None)

    @property
    def left_over(self) -> list[str]:
        return [self.said(mark) for mark in self.marks if mark.kind != FILLER and not mark.is_taken]


def taken(marks: Iterable[Mark | None]) -> list[Mark]:
    found = [mark for mark in marks if mark]
    for mark in found:
        mark.is_taken = True
    return found


@cache
def cue_table(section: str) -> dict[Phrase, tuple[str, Any]]:
    return {words: (name, None) for words, name in phrases(section).items()}
