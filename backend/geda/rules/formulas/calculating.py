"""The readings of a question that takes a recalculation to answer."""

import re
from itertools import islice

from geda.rules.formulas.following import followed
from geda.rules.formulas.ranging import drivers, lists_values, sensitivity
from geda.rules.formulas.sentence import READINGS, Sentence
from geda.rules.formulas.trying import trials
from geda.rules.proposal import Proposal

_MOST_UNKNOWN = 3  # words without a role, past which a reading is not even offered
_NEGATED = re.compile(r"(?i)n't\b|\b(?:not|never|unless|except)\b")


def proposals(said: Sentence) -> list[Proposal]:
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
