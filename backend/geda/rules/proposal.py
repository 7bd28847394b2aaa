"""One complete reading of a sentence."""

from dataclasses import dataclass

from geda.plans.plan import Plan


@dataclass(frozen=True)
class Proposal:
    words: str  # the reading in plain words, as an offer shows it
    plan: Plan
    proven: bool = False  # every word has a role and every link is literal, so it runs unasked
