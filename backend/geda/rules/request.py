"""What a prompt asks for, before it is put as function calls. A follow-up changes the one before."""

from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any

from geda_functions import Filter, Group
from geda_functions.arguments import Comparison, Sort, Stat


@dataclass(frozen=True)
class Figure:
    """A measure in which the prompt may have left the statistic, or the column, open."""

    of: str | None = None
    stat: Stat | None = None
    per: str | None = None
    over: Group | None = None
    n: float | None = None
    label: str | None = None
    phrase: str = ""  # the words that named it
    implied: bool = False  # only hinted at, as by "earn"


@dataclass(frozen=True)
class Threshold:
    """A comparison that may be meant of each row, of each group's total, or as a yes-or-no test."""

    figure: Figure
    op: Comparison
    value: float
    percent: bool = False
    of_rows: bool = False  # the words say so: "orders above 500"

    @property
    def on_rows(self) -> Filter:
        of = self.figure.of or ""
        column = f"{of} / {self.figure.per}" if self.figure.per else of
        return Filter(column=column, op=self.op, values=[self.value])


@dataclass
class Request:
    dataset: str
    cues: set[str] = field(default_factory=set)  # those that no pass has used up
    figures: list[Figure] = field(default_factory=list)
    filters: list[Filter] = field(default_factory=list)
    thresholds: list[Threshold] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)
    subjects: list[Group] = field(default_factory=list)  # what is asked for: "which customer"
    rows: bool = False  # the rows themselves are asked for: "which orders"

    sort: Sort | None = None
    limit: int | None = None
    skip: int = 0

    contrast: str | None = None  # the column whose filter values are set against each other
    base_first: bool = False  # "from A to B", where "A against B" has the base last
    part: list[Filter] = field(default_factory=list)  # of a share
    found: Filter | None = None  # the names that its answer gave, for "and what is their …"
    absent: bool = False  # "who never ordered"

    currency: str | None = None
    amount: tuple[float, str] | None = None  # to convert
    chart: str | None = None
    facet: Group | None = None
    numbers: dict[str, float] = field(default_factory=dict)  # by what they are for: bins, window
    name: str | None = None  # of a new column or sheet
    labels: list[str] = field(default_factory=list)  # of a conditional column: then, else
    notes: list[str] = field(default_factory=list)

    function: str | None = None  # the analysis, or the team's function, that the prompt asks for by name
    team: bool = False  # that function is a team's
    arguments: dict[str, Any] = field(default_factory=dict)  # what only that function understands

    def copy(self) -> "Request":
        """Its lists and sets are its own. What they hold never changes."""
        own: dict[str, Any] = {
            name: copy(value) for name, value in vars(self).items() if isinstance(value, list | set | dict)
        }
        return replace(self, **own)

    def has(self, *cues: str) -> bool:
        return not self.cues.isdisjoint(cues)

    def spend(self, *cues: str) -> bool:
        """Use up cues, and say whether any was there. One that matters and is never spent stops the plan."""
        found = self.has(*cues)
        self.cues -= set(cues)
        return found

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)
