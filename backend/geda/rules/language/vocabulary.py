"""The words of questions, from vocabulary.toml."""

from collections import defaultdict
from pathlib import Path

from geda.catalog import concepts
from geda.catalog.words import Phrase, listed, read_vocabulary
from geda.rules.language.tokens import tokenize

_FILE = read_vocabulary(Path(__file__).with_name("vocabulary.toml"))


def _stems(text: str) -> Phrase:
    return tuple(token.stem for token in tokenize(text))


def _cues() -> dict[Phrase, frozenset[str]]:
    table: dict[Phrase, set[str]] = defaultdict(set)
    for cue, text in _FILE["cues"].items():
        for entry in listed(text):
            table[_stems(entry)].add(cue)
    for degree, adjectives in concepts.ADJECTIVES.items():
        for words in adjectives:
            table[words].add(degree)
            if degree in ("more", "less"):
                table[*words, "than"].add("gt" if degree == "more" else "lt")
    return {words: frozenset(cues) for words, cues in table.items()}


def _forms(verb: str) -> list[str]:
    base = verb[:-1] if verb[-1] == "e" else verb
    doubled = [verb + verb[-1] + ending for ending in ("ed", "ing")]
    return [verb, f"{base}ed", f"{base}ing", f"{verb[:-1]}ied", *doubled]


CUES = _cues()
PLAIN_DEGREES = {
    _stems(entry)
    for cue in ("high", "low", "earliest", "more", "less", "gt", "lt")
    for entry in listed(_FILE["cues"][cue])
}
FOREIGN, ORDERS, TITLES = (
    frozenset(listed(_FILE["words"][name])) for name in ("foreign", "orders", "titles")
)
STOP = frozenset(_stems(word)[0] for word in listed(_FILE["words"]["stop"])) | FOREIGN
GENERIC_NOUNS = {_stems(noun) for noun in listed(_FILE["words"]["generic"])}
LIGHT_VERBS = {_stems(form) for verb in listed(_FILE["words"]["light"]) for form in _forms(verb)}
# The words that need no role in a plan.
LIGHT = dict.fromkeys([*map(_stems, listed(_FILE["words"]["courtesy"])), *LIGHT_VERBS, *GENERIC_NOUNS], True)
CARDINALS = {word: n for n, word in enumerate(listed(_FILE["numbers"]["cardinals"]), 1)} | _FILE["numbers"][
    "others"
]
ORDINALS = {word: n for n, word in enumerate(listed(_FILE["numbers"]["ordinals"]), 1)}
SCALES: dict[str, float] = _FILE["numbers"]["scales"]
UNITS = [frozenset(listed(group)) for group in _FILE["units"]["same"]]
MARKING = {form for verb in listed(_FILE["words"]["marking"]) for form in _forms(verb)}
SIZES: dict[str, tuple[str, float]] = {  # a unit → what it measures, and how much of it
    unit: (measured, size)
    for measured, units in _FILE["sizes"].items()
    for spellings, size in units.items()
    for unit in listed(spellings)
}
OPPOSITES = {_stems(word)[0]: listed(text) for word, text in _FILE["opposites"].items()}
KNOWN = (
    STOP
    | set(CARDINALS)
    | set(ORDINALS)
    | {
        word
        for table in (CUES, LIGHT, concepts.SYNONYMS, concepts.HINTS)
        for words in table
        for word in words
    }
)


def adjective_concepts(words: Phrase) -> tuple[str, ...]:
    """What a word such as oldest or cheaper is about."""
    words = words[:-1] if words[-1] == "than" else words
    return tuple(concept for table in concepts.ADJECTIVES.values() for concept in table.get(words, ()))


# How a verb of arithmetic begins, and its sign.
OPERATING = {"multipl": "*", "product": "*", "divid": "/", "subtract": "-", "deduct": "-"}
ROUNDING = ("rounded", "decimal", "decimals", "place", "places", "dp")
