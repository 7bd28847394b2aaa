"""Sentences about a workbook's formulas: explain, audit, what-if, compare."""

import re

from geda.plans.plan import Plan
from geda.plans.surroundings import Surroundings
from geda.rules.formulas import checking, explaining, modelling
from geda.rules.formulas.books import Books
from geda.rules.proposal import Proposal

_COURTESY = re.compile(
    r"(?i)^(?:(?:please|now|ok|okay|so|hi|hello|can you|could you|would you|will you|i want you to"
    r"|i'd like you to"
    r"|i would like you to|i need you to|just|quickly),? )+|(?:,? (?:please|for me|thanks|thank you))+$"
)


def read(prompt: str, around: Surroundings, last: Plan | None) -> list[Proposal]:
    text = _COURTESY.sub("", " ".join(prompt.replace("’", "'").split()).rstrip("?!. "))
    if not around.workbooks or around.context.table:
        return []
    books = Books(around)
    return (
        checking.read(text, books) or explaining.read(text, books, last) or modelling.read(text, books, last)
    )
