"""Orders to change the workbook, in plain words."""

import re

from geda.plans.plan import Plan
from geda.plans.surroundings import Surroundings
from geda.rules.orders import words
from geda.rules.orders.phrasing import bare
from geda.rules.proposal import Proposal

_QUESTION = re.compile(
    r"(?i)(?:what|which|who|why|how|when (?:is|was|did)|where (?:is|are|do)|is|are|was|were|does|did"
    r"|do (?:we|i|any|all)|has|have (?:we|any)|tell|explain|compare)\b"
)
_LONGEST = 300


def read(prompt: str, around: Surroundings, last: Plan | None) -> list[Proposal]:
    text, asks_how = bare(re.sub(r"(?<=\w)’(?=\w)", "'", " ".join(prompt.split())))
    if len(text) > _LONGEST or _QUESTION.match(text) or not re.search(words.TELLS, text, re.IGNORECASE):
        return []
    from geda.rules.orders.choosing import proposals  # a question does not wait for the readers to load

    return proposals(text, asks_how, around, last)
