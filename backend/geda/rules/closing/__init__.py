"""Sentences of the month-end close."""

from geda.plans.plan import Plan
from geda.plans.surroundings import Surroundings
from geda.rules.proposal import Proposal


def read(prompt: str, around: Surroundings, last: Plan | None) -> list[Proposal]:
    return []


def suggestions(around: Surroundings) -> list[str]:
    return []
