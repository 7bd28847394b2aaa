"""What the agent remembers of one conversation. It is stored as JSON."""

from dataclasses import dataclass, field

from geda.plans.plan import Plan


@dataclass(frozen=True)
class Exchange:
    prompt: str
    reply: str
    plan: Plan | None = None
    options: tuple[str, ...] = ()
    planner: str = "builtin"
    has_edits: bool = False
    shows_chart: bool = False
    clicked: bool = False  # the prompt is not the user's own words, so it may hold a cell's


@dataclass(frozen=True)
class Doubt:
    """Cells that read in two ways, about which the user was asked."""

    prompt: str
    name: str


@dataclass
class Talk:
    offered: dict[str, Plan] = field(default_factory=dict)  # by the words of each option
    doubt: Doubt | None = None
    readings: dict[str, str] = field(default_factory=dict)
    to_define: tuple[str, str] | None = None  # a phrase and its meaning, until the user confirms them
    definitions: dict[str, str] = field(default_factory=dict)  # where nothing is kept for longer
