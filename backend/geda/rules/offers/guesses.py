"""What a word may stand for in a table, by closeness of meaning. A guess only ever orders offers."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from geda.catalog.abbreviations import written_out
from geda.catalog.catalog import Entry
from geda.catalog.words import name_words, phrase
from geda.models.embeddings import Embedder
from geda.rules.language.columns import named_fields
from geda.rules.language.meanings import option_name
from geda.rules.language.mentions import Option

_MOST_VALUES = 25  # a column with more holds names, which no other word stands for
_MOST_LABELS = 250
_NO = ("no", "n", "false")
_YES = ("yes", "y", "true")


class Guesser:
    """`embedder` loads a model, so it is called only when there is something to guess."""

    def __init__(self, embedder: Callable[[], Embedder]) -> None:
        self._embedder = embedder

    def meanings(self, words: str, entry: Entry) -> list[tuple[Option, float]]:
        """Columns and values with their closeness, the closest first."""
        labels = _labels(entry)
        closeness = self.closeness(words, [text for _, text in labels])
        found = [
            (option, near + 0.3 * _abbreviates(option.value or option.field, words))
            for (option, _), near in zip(labels, closeness, strict=True)
        ]
        return sorted(found, key=lambda pair: (-pair[1], option_name(pair[0])))

    def closeness(self, words: str, texts: Sequence[str]) -> list[float]:
        if not texts:
            return []
        embed = self._embedder().embed
        return [float(near) for near in _vectors(embed, tuple(texts)) @ _vectors(embed, (words,))[0]]


def spoken(name: str) -> str:
    return " ".join(written_out(name)[0]) or name


@lru_cache(maxsize=256)
def _vectors(embed: Callable[[Sequence[str]], np.ndarray], texts: tuple[str, ...]) -> np.ndarray:
    return embed(texts)


def _labels(entry: Entry) -> list[tuple[Option, str]]:
    names = [name for name, _, _ in named_fields(entry)]
    labels = [(Option(name, 1), spoken(name)) for name in names]
    for name in names:
        field = entry.dataset.fields[name]
        few = name not in entry.stack.columns or entry.stack.sample(name).nunique() <= _MOST_VALUES
        if field.kind == "text" and few and len(values := field.load().cat.categories) <= _MOST_VALUES:
            for value in (value for value in values if value.casefold() not in _YES):
                text = f"not {spoken(name)}" if value.casefold() in _NO else value[:60]
                labels.append((Option(name, 1, value), text))
    return labels[:_MOST_LABELS]


def _abbreviates(header: str, words: str) -> bool:
    """Comm. for commission, or PI for principal investigator."""
    typed = phrase(words)
    initials = "".join(word[0] for word in typed)
    return any(
        (len(typed) > 1 and own == initials)
        or any(2 < len(own) < len(word) and _is_within(own, word) for word in typed)
        for own in name_words(header)
    )


def _is_within(short: str, word: str) -> bool:
    letters = iter(word)
    return short[0] == word[0] and all(letter in letters for letter in short)
