"""Sentences of the month-end close."""

from dataclasses import replace

from geda.plans.plan import Plan
from geda.plans.surroundings import Surroundings
from geda.rules.closing import cues, deferring, earlier
from geda.rules.closing.sentence import Sentence, cue_table
from geda.rules.closing.suggesting import suggestions as suggestions
from geda.rules.proposal import Proposal

_LONGEST = 60  # words


def read(prompt: str, around: Surroundings, last: Plan | None) -> list[Proposal]:
    if plan := earlier.shown_otherwise(prompt, last):
        return [Proposal(prompt, plan, proven=True)]
    sentence = Sentence(prompt)
    if not 0 < len(sentence.words) <= _LONGEST or prompt.lstrip().startswith("="):
        return []
    sentence.mark_phrases(cue_table("foreign"))
    found: list[Proposal] = []
    if any(kinds := cues.list_kinds(prompt)):
        from geda.rules.closing import lists

        found = lists.read(prompt, kinds, around)
    if not (found or sentence.marks) and (every := cues.likely_books(prompt, around, last)):
        from geda.rules.closing import books

        found = books.read(prompt, every, around, last)
    if found and any(deferring.is_anothers(prompt, step, last) for step in found[0].plan.calls):
        return [replace(own, proven=False, claims=False) for own in found]
    return found
