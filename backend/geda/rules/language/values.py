"""The stretches of a prompt that may name a value in a text column."""

from collections.abc import Iterator
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from geda.catalog import concepts, places
from geda.catalog.catalog import Entry
from geda.catalog.index import Hit, Index
from geda.catalog.words import Phrase, phrase, root, spans
from geda.rules.language import vocabulary
from geda.rules.language.columns import JOINED, Match, Words
from geda.rules.language.likeness import is_slip
from geda.rules.language.mentions import Option
from geda.rules.language.tokens import Token

_SAME_THING = {
    "female": ("female", "f", "woman"),
    "male": ("male", "m", "man"),
    "actual": ("actual",),
    "buying": ("buy", "bought", "purchase"),
    "selling": ("sell", "sold", "sale"),
    "budget": ("budget", "plan", "target"),
}


def _indexes(entry: Entry) -> Iterator[tuple[Index, dict[str, str], float]]:
    yield entry.index, {name: name for name in entry.stack.fields}, 0.0
    for join in entry.joins:
        yield (
            join.other.index,
            {theirs: name for theirs, name in join.names.items() if name != join.key},
            JOINED,
        )


def find_countries(words: Words) -> Iterator[tuple[int, int, str]]:
    tokens = words.tokens
    stems = [token.stem for token in tokens]
    for start, end, code in spans(stems, places.country_names()):
        if end - start > 1 or stems[start] not in vocabulary.KNOWN:
            yield start, end, code
    for at, token in enumerate(tokens):
        pronoun = (
            token.word == "us"
            and at > 0
            and stems[at - 1] not in ("the", "total", "in", "of", "and", "v", "monthly")
        )
        if (token.text.isupper() and len(token.text) > 1) or (token.word == "us" and not pronoun):
            if code := places.country_codes().get(token.text.upper(), ""):
                yield at, at + 1, code
        elif (
            len(token.stem) > 4
            and token.stem not in vocabulary.KNOWN
            and (token.stem,) not in places.country_names()
            and (token.stem,) not in places.CURRENCIES
        ):
            near = _long_countries(token.stem[0])
            yield from ((at, at + 1, code) for name, code in near if is_slip(token.stem, name))


@lru_cache(maxsize=128)
def _long_countries(initial: str) -> list[tuple[str, str]]:
    single = ((name[0], code) for name, code in places.country_names().items() if len(name) == 1)
    return [(name, code) for name, code in single if name[0] == initial and len(name) > 5]


def find_values(words: Words, countries: list[tuple[int, int, str]], entry: Entry) -> Iterator[Match]:
    """Whole values, by their own words or by another name for the same thing."""
    # Signs inside a value, as in "Moscow, Russia", are not among its words.
    places_of = [at for at, token in enumerate(words.tokens) if phrase(token.text)]
    stems = [words.tokens[at].stem for at in places_of]
    for index, names, penalty in _indexes(entry):

        def matches(
            start: int, end: int, hits: list[Hit], score: float, names: dict[str, str] = names
        ) -> Iterator[Match]:
            for field, value in hits:
                if field in names:
                    yield Match(start, end, Option(names[field], score, value), True, score > 0.9, False)

        for start, end, hits in spans(stems, index.values, 16):
            yield from matches(places_of[start], places_of[end - 1] + 1, hits, 1 - penalty)
        for start, end, code in countries:
            yield from matches(start, end, index.countries.get(code, []), 0.99 - penalty)
        for at, meanings in enumerate(words.meanings):
            sides = {side for side in ("buying", "selling") if words.tokens[at].stem in _SAME_THING[side]}
            for concept in (meanings | sides) & _SAME_THING.keys():
                for word in _SAME_THING[concept]:
                    hits = [
                        hit
                        for hit in index.values.get((word,), [])
                        if (len(word) > 1 or "gender" in concepts.header_concepts(hit[0]))
                        and (concept not in sides or _has_both_sides(index, hit[0]))
                    ]
                    yield from matches(at, at + 1, hits, 0.95 - penalty)


def _has_both_sides(index: Index, field: str) -> bool:
    return all(
        any(own == field for word in _SAME_THING[side] for own, _ in index.values.get((word,), ()))
        for side in ("buying", "selling")
    )


def find_loose_values(prompt: str, words: Words, start: int, end: int, entry: Entry) -> list[Option]:
    """For words that mean nothing else: part of a value, a slip, or a value in a column too large to
    index.
    """
    tokens = words.tokens[start:end]
    typed = tuple(token.stem for token in tokens)
    if vocabulary.TITLES.issuperset(typed):
        return []
    options: list[Option] = []
    for index, names, penalty in _indexes(entry):
        found = [(hit, 1.0) for hit in index.whole_values(prompt[tokens[0].start : tokens[-1].end])]
        spelled = [_respelled(token, index) for token in tokens]
        if all(spelled):
            for value in index.containing[spelled[0]]:
                whole = list(value) == spelled
                named = tokens[0].text[0].isupper() and start > 0
                longest = (8 if named or len(typed) > 1 else 3) if tuple(spelled) == typed else len(typed) + 1
                # A verb that only resembles one word of a longer value is about something else.
                stretched = len(typed) == 1 and typed[0].endswith("ed") and tuple(spelled) != typed
                stretched = stretched or (len(typed) == 1 and len(typed[0]) < 3 and not named)
                if whole or (_holds(value, spelled) and len(value) <= longest and not stretched):
                    score = (0.85 if whole else 0.6) - 0.1 * (tuple(spelled) != typed)
                    found += [(hit, score) for hit in index.values[value]]
        if len(typed) > 1:
            found += [(hit, 0.85) for hit in index.values.get(("".join(typed),), [])]
        options += [
            Option(names[field], score - penalty, value) for (field, value), score in found if field in names
        ]
    return options


def _respelled(token: Token, index: Index) -> str:
    """The word among the values that this one is, is a form of, or is a slip for."""
    word = token.stem
    if word in index.containing:
        return word
    if len(word) < 3 or not word.isalpha():
        return ""
    near = process.extract(word, index.containing.keys(), scorer=OSA.distance, score_cutoff=4, limit=30)
    fits = [
        other
        for other, _, _ in near
        if is_slip(word, other)
        or (
            root(other) == root(word)
            and (len(root(word)) > 3 or root(word) in (other, word, word[:-1]) or word == f"{other}ed")
            and not word.endswith(("ee", "er", "or"))  # a trustee is no trust
            and other != f"{word}e"
            and ((word,) not in concepts.SYNONYMS or word in vocabulary.MARKING)
        )
    ]
    return fits[0] if fits else ""


def _holds(value: Phrase, words: list[str]) -> bool:
    rest = iter(value)
    return all(word in rest for word in words)
