"""Sentences of the month-end close."""

from dataclasses import replace

from geda.plans.plan import Plan
from geda.plans.surroundings import Surroundings
from geda.rules.closing import books, deferring, following, lists
from geda.rules.closing.sentence import Sentence, cue_table
from geda.rules.closing.suggesting import suggestions as suggestions
from geda.rules.proposal import Proposal

_LONGEST = 60  # words


def read(prompt: str, around: Surroundings, last: Plan | None) -> list[Proposal]:
    if plan := following.shown_otherwise(prompt, last):
        return [Proposal(prompt, plan, proven=True)]
    sentence = Sentence(prompt)
    if not 0 < len(sentence.words) <= _LONGEST or prompt.lstrip().startswith("="):
        return []
    sentence.mark_phrases(cue_table("foreign"))
    found = lists.read(prompt, around) or ([] if sentence.marks else books.read(prompt, around, last))
    if found and any(deferring.is_anothers(prompt, step, last) for step in found[0].plan.calls):
        return [replace(own, proven=False, claims=False) for own in found]
    return found
