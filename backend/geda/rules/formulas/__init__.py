"""Sentences about a workbook's formulas: explain, audit, what-if, compare."""

from geda.plans.plan import Plan
from geda.plans.surroundings import Surroundings
from geda.rules.proposal import Proposal


def read(prompt: str, around: Surroundings, last: Plan | None) -> list[Proposal]:
    return []
