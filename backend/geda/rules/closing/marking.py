"""Marks a sentence against one set of books: their labels and headers, and the words of a close."""

from typing import Any
from weakref import WeakKeyDictionary

from rapidfuzz.distance import OSA

from geda.catalog.words import Phrase, listed, phrase
from geda.closing.books import BLANK, Books
from geda.closing.terms import BUDGET, FORECAST
from geda.closing.timing import YEAR
from geda.rules.closing.periods import PERIOD, RECENT, mark_periods
from geda.rules.closing.sentence import (
    DIMENSION,
    FILLER,
    LABEL,
    ROLE,
    UNKNOWN,
    Sentence,
    cue_table,
    phrases,
    stems,
    vocabulary,
)

_MOST_LABELS = 5_000
_Table = dict[Phrase, tuple[str, Any]]
_tables: WeakKeyDictionary[Books, tuple[_Table, _Table]] = WeakKeyDictionary()


def marked(prompt: str, books: Books) -> Sentence:
    """A LABEL's value is its possible (column, label) pairs, and a DIMENSION's is the column."""
    if books not in _tables:
        _tables[books] = _labels(books), _headers(books)
    (labels, headers), sentence = _tables[books], Sentence(prompt)
    cues, filler = cue_table("cues"), cue_table(FILLER)
    # IT is a department only in capitals, and a label such as Budget or May is first of all the word.
    written = {stems(word) for word in sentence.words if word.isupper()}
    labels = {
        words: own
        for words, own in labels.items()
        if words[0] in sentence.stems and (words in written or (words not in filler and words not in cues))
    }
    sentence.mark_phrases({words: own for words, own in labels.items() if len(words) > 1})
    spanning = {
        words: own
        for words, own in cues.items()
        if len(words) > 1 and {"year", "month", "quarter"} & set(words)
    }
    sentence.mark_phrases(spanning)
    mark_periods(sentence)
    roles = {words: (ROLE, role) for words, role in phrases("roles").items()}
    names = {stems(side.table): (FILLER, None) for side in books.sides if len(stems(side.table)) > 1}
    sentence.mark_phrases(labels, headers, cues, roles, filler, names)
    sentence.mark_numbers()
    sentence.mark_the_rest()
    _mark_near(sentence, _tables[books][0], headers | cues)
    for mark in sentence.of("over"):  # "over the year" is during it
        after = sentence.beside(mark, 1)
        is_during = after and after.kind in (PERIOD, RECENT) and sentence.said(mark).casefold() == "over"
        last = after and sentence.beside(after, 1, ())
        mark.kind = FILLER if is_during and not (last and last.kind in ("budget", "forecast")) else mark.kind
    for mark in sentence.of("line"):  # "as lines" is a kind of chart
        mark.kind = UNKNOWN if sentence.word(mark.start - 1) == "as" else mark.kind
    if not books.side(FORECAST) and any(own.value in (YEAR, "this year") for own in sentence.of(PERIOD)):
        for mark in sentence.of("forecast") if books.side(BUDGET) else ():
            mark.kind = "projection"  # with no forecast in the books, it is one to be made
    return sentence


def _labels(books: Books) -> _Table:
    found: dict[Phrase, list[tuple[str, str]]] = {}
    for name, labels in (*books.labels.items(), (books.line, list(books.totals))):
        is_section = books.is_statement and name != books.line
        for label in labels if len(labels) <= _MOST_LABELS and not is_section else ():
            words = stems(label)
            is_own = (books.is_statement and label in books.layout) or label not in books.totals
            spellings = [words] * is_own + [words[1:]] * (is_own and words[:1] == ("total",))
            for own in spellings if label != BLANK else ():
                if own and not (len(own) == 1 and own[0][0].isdigit() and len(own[0]) < 3):
                    found.setdefault(own, []).append((name, label))
    for words, pairs in found.items():  # a remark that repeats an account's name is no other meaning
        shared = [pair for pair in dict.fromkeys(pairs) if pair[0] in books.dimensions]
        found[words] = [pair for pair in shared if stems(pair[1]) == words] or shared or pairs
    return {words: (LABEL, pairs) for words, pairs in found.items()}


def _headers(books: Books) -> _Table:
    names = {stems(alias): name for alias, name in books.aliases.items()}
    names |= {stems(name): name for name in books.labels}
    for name in books.labels:  # Account Name is the account, unless there is a column called that
        if (words := stems(name))[-1:] in (("name",), ("description",)):
            names.setdefault(words[:-1], name)
    for alike in vocabulary()["dimensions"]["alike"]:
        own = [phrase(text) for text in listed(alike)]
        if len(found := {names[words] for words in own if words in names}) == 1:
            names = dict.fromkeys(own, found.pop()) | names
    cues = phrases("cues")
    return {
        words: (DIMENSION, name)
        for words, name in names.items()
        if words and cues.get(words) not in ("transactions", "month", "quarter")
    }


def _mark_near(sentence: Sentence, labels: _Table, others: _Table) -> None:
    """Unknown words that are part of a label, or one slip away from a known word."""
    for mark in sentence.of(UNKNOWN):
        word = sentence.stems[mark.start]
        if mark not in sentence.marks or len(word) < 3:
            continue
        holding = [words for words in labels if word in words]
        if not holding and len(word) > 4:
            slips = [
                words
                for words in (*labels, *(others if len(word) > 6 else ()))
                if len(words) == 1 and words[0][0] == word[0] and OSA.distance(words[0], word) == 1
            ]
            if len(slips) == 1:
                mark.kind, mark.value = labels.get(slips[0]) or others[slips[0]]
        # "consulting revenue" is part of "Consulting services revenue"
        for way in (1, -1) if holding else ():
            while (other := sentence.beside(mark, way, ())) and other.kind in (UNKNOWN, ROLE, LABEL):
                fitting = [own for own in holding if set(sentence.stems[other.start : other.end]) <= set(own)]
                if not fitting:
                    break
                holding, mark.start, mark.end = (
                    fitting,
                    min(mark.start, other.start),
                    max(mark.end, other.end),
                )
                sentence.marks.remove(other)
        pairs = list(dict.fromkeys(pair for words in holding for pair in labels[words][1]))
        if 0 < len(pairs) <= 3:
            mark.kind, mark.value, sentence.has_loose_marks = LABEL, pairs, True
