"""Short forms of words, as headers have them: Pmt, Comm., O/S."""

import re
from functools import lru_cache
from itertools import islice, product
from pathlib import Path

from geda.catalog.words import Phrase, listed, name_words, phrase, read_vocabulary, spans

_LONG_FORMS = {
    phrase(short): [phrase(text) for text in listed(texts)]
    for short, texts in read_vocabulary(Path(__file__).with_name("abbreviations.toml")).items()
}
_MOST_WAYS = 6


@lru_cache(maxsize=4_096)
def written_out(header: str) -> list[Phrase]:
    """The header's words with its known short forms in full, the likeliest way first."""
    words = name_words(header)
    found = {start: (end, ways) for start, end, ways in spans(words, _LONG_FORMS, 2)}
    parts, at = [], 0
    while at < len(words):
        at, ways = found.get(at, (at + 1, [words[at : at + 1]]))
        parts.append(ways)
    return [sum(way, ()) for way in islice(product(*parts), _MOST_WAYS)]


def stands_for(short: str, word: str) -> bool:
    return (word,) in _LONG_FORMS.get((short,), ())


def dotted_words(header: str) -> frozenset[str]:
    return frozenset(phrase(" ".join(re.findall(r"([^\W\d]{2,})\.", header))))


def is_contraction(short: str, word: str, dotted: bool) -> bool:
    """Whether `short` is the word with letters left out: Cntr, Accts, Mgmt."""
    rest = iter(word)
    marked = dotted or (len(short) > 2 and not set(short[1:]) & set("aeiouy"))
    return marked and len(short) < len(word) and short[0] == word[0] and all(c in rest for c in short)
