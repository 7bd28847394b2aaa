"""What headers and words mean, from concepts.toml."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import OSA

from geda.catalog.abbreviations import written_out
from geda.catalog.places import without_currency
from geda.catalog.words import Phrase, listed, name_words, phrase, read_vocabulary, spans

_FILE = read_vocabulary(Path(__file__).with_name("concepts.toml"))


_FILE["concepts"] |= {f"like {listed(group)[0]}": {"words": group} for group in _FILE["synonyms"]["groups"]}


def _by_phrase(*keys: str) -> dict[Phrase, tuple[str, ...]]:
    table: dict[Phrase, dict[str, None]] = defaultdict(dict)
    for concept, entry in _FILE["concepts"].items():
        for text in (text for key in keys for text in listed(entry.get(key, ""))):
            table[phrase(text)][concept] = None
    return {words: tuple(concepts) for words, concepts in table.items()}


def _flagged(flag: str) -> frozenset[str]:
    return frozenset(concept for concept, entry in _FILE["concepts"].items() if entry.get(flag))


def _words(text: str) -> frozenset[str]:
    return frozenset(word for entry in listed(text) for word in phrase(entry))


SYNONYMS = _by_phrase("names", "words")
HINTS = _by_phrase("hints")
ADJECTIVES = {degree: _by_phrase(degree) for degree in ("high", "low", "more", "less")}
MONEY, LEVELS, SNAPSHOTS = _flagged("money"), _flagged("level"), _flagged("snapshot")
KINDS = {kind: _words(text) for kind, text in _FILE["kinds"].items()}
HEADER_WORDS = {name: _words(text) for name, text in _FILE["headers"].items()}
SCENARIOS = {phrase(name)[0]: name for name in listed(_FILE["headers"]["scenarios"])}
TERMS: list[dict[str, str]] = _FILE["terms"]
_STANDARD = {
    " ".join(words): listed(_FILE["concepts"][concepts[0]]["names"])[0]
    for words, concepts in _by_phrase("names").items()
}


def concepts_of(words: Sequence[str]) -> list[frozenset[str]]:
    """For each word, the concepts of the longest phrase that it is part of."""
    found: list[frozenset[str]] = [frozenset()] * len(words)
    for start, end, concepts in sorted(spans(words, SYNONYMS), key=lambda span: span[1] - span[0]):
        found[start:end] = [frozenset(concepts)] * (end - start)
    return found


def bare_name(header: str) -> str:
    """Without its currency, and without the brackets that expressions use."""
    return " ".join(without_currency(header).replace("[", "(").replace("]", ")").split()) or header


def without_unit(header: str) -> str:
    return re.sub(r"\s*\([^()]*\)\s*$", "", header) or header


@lru_cache(maxsize=4096)
def standard_name(header: str) -> str:
    """The name that this header has in any language, even with a slip of the finger.

    Else the header itself.
    """
    name = bare_name(header)
    key = " ".join(name_words(without_unit(name)))
    if key not in _STANDARD and len(key) >= 5:
        slips = 1 if len(key) < 12 else 2
        near = process.extractOne(key, _STANDARD.keys(), scorer=OSA.distance, score_cutoff=slips)
        if near and near[0][0] == key[0] and (len(key) >= 7 or sorted(near[0]) == sorted(key)):
            key = near[0]
    unit = name.removeprefix(without_unit(name))
    return _STANDARD[key] + unit if key in _STANDARD else name


@lru_cache(maxsize=4_096)
def header_concepts(header: str) -> frozenset[str]:
    name = without_unit(standard_name(header))
    return frozenset().union(*concepts_of(name_words(name)), *concepts_of(written_out(name)[0]))
