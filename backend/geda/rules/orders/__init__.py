"""Orders to change the workbook, in plain words."""

import re

from geda.plans.plan import Plan
from geda.plans.surroundings import Surroundings
from geda.rules.orders import words
from geda.rules.proposal import Proposal

_COURTESY = re.compile(
    r"(?i)^(?:(?:please|pls|now|and|then|also|ok|okay|kindly|hi|hey|just(?! show)|go ahead and"
    r"|(?:can|could|would|will) (?:you|we)"
    r"|i(?: want| need| would like|'d like)(?: you)? to|let'?s|help me(?: to)?"
    r"|(?P<how>how (?:do|can|would) i|how to))\b[\s,]*)*"
)
_QUESTION = re.compile(
    r"(?i)(?:what|which|who|why|how|when (?:is|was|did)|where (?:is|are|do)|is|are|was|were|does|did"
    r"|do (?:we|i|any|all)|has|have (?:we|any)|tell|explain|compare)\b"
)
_LONGEST = 300


def read(prompt: str, around: Surroundings, last: Plan | None) -> list[Proposal]:
    text = re.sub(r"(?<=\w)’(?=\w)", "'", " ".join(prompt.split()))
    opening = _COURTESY.match(text)
    assert opening is not None
    text = re.sub(r"(?i)(?:[,.]? (?:please|thanks|thank you))?[.!? ]*$", "", text[opening.end() :])
    if len(text) > _LONGEST or _QUESTION.match(text) or not re.search(words.TELLS, text, re.IGNORECASE):
        return []
    from geda.rules.orders.choosing import proposals  # a question does not wait for the readers to load

    return proposals(text, bool(opening["how"]), around, last)
