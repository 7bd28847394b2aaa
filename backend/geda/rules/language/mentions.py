"""What a stretch of the prompt stands for. Ties are kept, for the planner to settle or ask about."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from geda.catalog.catalog import Entry

MentionKind = Literal[
    "column", "value", "table", "period", "number", "currency", "text", "cue", "word", "unknown"
]  # fmt: skip


@dataclass(frozen=True)
class Option:
    """A column, a value in one, or a figure worked out from several."""

    field: str  # for a worked-out figure, its expression
    score: float
    value: str | None = None
    per: str | None = None
    label: str | None = None
    likeness: float = 1  # of the typed words to the name's: 1 is literal, 0.8 a synonym and 0.5 a hint
    unsaid: tuple[str, ...] = ()  # the words of the name that were not typed
    headless: bool = False  # among them is the last, which says what the thing is


@dataclass(frozen=True, eq=False)
class Mention:
    kind: MentionKind
    start: int  # in tokens
    end: int
    text: str
    options: tuple[Option, ...] = ()  # best first
    cues: frozenset[str] = frozenset()  # a column's name may be a cue as well
    optional: bool = False  # an everyday word that may, but need not, mean the column
    loose: bool = False  # a synonym, a slip or part of a name: worth a note
    number: float | None = None
    ordinal: bool = False
    percent: bool = False
    currency: str | None = None
    period: str | None = None  # as a Filter takes it
    was: Option | None = None  # the column that an absorbed word names outright
    rank: float = field(default=0, repr=False)  # which of two mentions of the same words wins

    @property
    def word(self) -> str:
        return self.text.casefold()

    @property
    def plural(self) -> bool:
        return self.word.endswith("s") and not self.word.endswith(("ss", "us", "'s", "’s"))

    def has(self, *cues: str) -> bool:
        return not self.cues.isdisjoint(cues)

    def absorbed(self) -> "Mention":
        """As a mere word, since another mention says it all."""
        was = self.options[0] if self.kind == "column" and not self.loose else None
        return replace(self, kind="word", options=(), cues=frozenset({"absorbed"}), was=was)

    def left_out(self) -> "Mention":
        """As a mere word, for a reading that does without it."""
        cues = frozenset({"left_out"} if self.kind == "unknown" or self.optional else {"left_out", "weighty"})
        return Mention("word", self.start, self.end, self.text, cues=cues, rank=1)


@dataclass(frozen=True, eq=False)
class Reading:
    """The whole prompt as mentions of one dataset."""

    prompt: str
    entry: Entry
    mentions: tuple[Mention, ...]
    score: float

    def without(self, mentions: Sequence[Mention]) -> "Reading":
        starts = {mention.start for mention in mentions}
        return replace(self, mentions=tuple(m.left_out() if m.start in starts else m for m in self.mentions))

    @property
    def unknown(self) -> list[Mention]:
        return [mention for mention in self.mentions if mention.kind == "unknown"]

    @property
    def cues(self) -> frozenset[str]:
        return frozenset().union(*(mention.cues for mention in self.mentions))
