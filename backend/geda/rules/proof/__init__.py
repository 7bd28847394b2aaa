"""Whether a plan is what its prompt says. It sees the two alone, and nothing of how the plan was made.

A plan with no doubt is proven, and runs unasked. Any other is at most an offer.
"""

from dataclasses import replace

from geda.rules.proof.attachment import misplaced
from geda.rules.proof.claim import Claim, Doubt
from geda.rules.proof.counts import unasked_counts
from geda.rules.proof.formulas import changed_formulas
from geda.rules.proof.links import unsure_links
from geda.rules.proof.outright import not_said_outright
from geda.rules.proof.sentence import other_sentences
from geda.rules.proof.shape import wrong_shapes
from geda.rules.proof.sums import senseless_sums
from geda.rules.proof.warrants import unwarranted
from geda.rules.proof.words import words_without_role

_CHECKS = (
    other_sentences,
    words_without_role,
    unsure_links,
    unwarranted,
    unasked_counts,
    misplaced,
    wrong_shapes,
    changed_formulas,
    senseless_sums,
)


def doubts(claim: Claim) -> list[Doubt]:
    """What is merely not said outright counts only where nothing else is in doubt."""
    found = [doubt for check in _CHECKS for doubt in check(claim)]
    return found or [replace(doubt, slight=True) for doubt in not_said_outright(claim)]
