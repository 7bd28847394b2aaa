"""Questions that name a model's labels: what-if, goal seek, sensitivity, drivers and look-ups."""

import re
from dataclasses import replace
from itertools import islice

from geda.plans.plan import Plan
from geda.rules.formulas import looking_up
from geda.rules.formulas.books import Books
from geda.rules.formulas.following import followed
from geda.rules.formulas.ranging import drivers, lists_values, sensitivity
from geda.rules.formulas.sentence import READINGS, Sentence
from geda.rules.formulas.trying import trials
from geda.rules.proposal import Proposal

_MOST_WORDS = 60
_MOST_UNKNOWN = 3  # words without a role, past which a reading is not even offered
_NEGATED = re.compile(r"(?i)n't\b|\b(?:not|never|unless|except)\b")
_FOLLOWED = ("what_if", "goal_seek", "look_up_label", "sensitivity_table", "rank_drivers")


def read(text: str, books: Books, last: Plan | None) -> list[Proposal]:
    text, named = books.without_name(text)
    if len(text.split()) > _MOST_WORDS:
        return []
    earlier = last.calls[-1] if last and last.calls and last.calls[-1].function in _FOLLOWED else None
    found: list[Proposal] = []
    for book in named or books.all:
        sentence = Sentence(text, books, book, earlier)
        own = _proposals(sentence) if book in books.with_formulas else []
        own = own or looking_up.proposals(sentence.found, books, book, earlier)
        if own and own[0].proven and book.id == books.asking:
            return own
        found += own
    return (
        found
        if len(found) == 1
        else [replace(own, proven=False) for own in sorted(found, key=lambda own: not own.proven)]
    )


def _proposals(said: Sentence) -> list[Proposal]:
    if sum(own.kind == "unknown" for own in said.found) > _MOST_UNKNOWN or _NEGATED.search(said.text):
        return []
    if "drivers" in said.cues:
        readings = drivers(said)
    elif "sensitivity" in said.cues or lists_values(said):
        readings = sensitivity(said)
    else:
        readings = iter(list(followed(said)) or trials(said))
    kept = list(
        {words: (function, arguments) for words, function, arguments in islice(readings, READINGS)}.items()
    )
    proven = said.sure and len(kept) == 1
    return [
        said.books.proposal(words, function, said.book, proven, **arguments)
        for words, (function, arguments) in kept
    ]
