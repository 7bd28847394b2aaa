"""One complete reading of a sentence."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from geda.plans.plan import Plan


@dataclass(frozen=True)
class Proposal:
    words: str  # the reading in plain words, as an offer shows it
    plan: Plan
    proven: bool = False  # every word has a role and every link is literal, so it runs unasked
    claims: bool = (
        False  # the sentence is surely of its reader's kind, so no table's reading stands beside it
    )
    question: str = ""  # said before the offers
    workbook: str = ""
    meanings: Mapping[str, str] = field(default_factory=dict)  # what taking it settles for that workbook
