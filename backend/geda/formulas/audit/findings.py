"""A fault that an audit reports."""

from dataclasses import dataclass, field
from typing import Literal

from geda.formulas.graph import Area, Spot

# The gravest first. Where two checks find the same cell, the earlier kind is reported.
Kind = Literal[
    "Circular reference",
    "Broken link",
    "Error value",
    "Number typed over a formula",
    "Range stops short",
    "Reference to an empty cell",
    "Formula unlike its neighbours",
    "Number stored as text",
    "Constant in a formula",
    "Link to another workbook",
]


@dataclass(eq=False)
class Finding:
    kind: Kind
    areas: list[Area]  # one cause may show in several
    reason: str  # a sentence
    fix: dict[Spot, str | float] = field(default_factory=dict)  # a text is a formula
    model: Spot | None = None  # a neighbour whose formula it should have
    effect: str = ""
    weight: float = 0  # how much the results would change, as a fraction of them
    reach: int = 0  # the formulas that depend on it
