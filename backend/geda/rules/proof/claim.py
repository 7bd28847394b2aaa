"""A prompt's mentions beside what a plan does."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeVar

from geda.plans.check import parts_of, validated
from geda.plans.library import Library
from geda.plans.plan import Plan
from geda.rules import defaults
from geda.rules.language.mentions import Mention, Option, Reading
from geda.rules.language.reading import lists_people
from geda_functions import Filter, Group, Measure
from geda_functions.dataset import Field
from geda_functions.engine import expressions

_Part = TypeVar("_Part")
_NOWHERE = Mention("word", -1, -1, "")
_ARTICLES = ("the", "a", "an", "our", "my", "their", "its", "s")


@dataclass(frozen=True)
class Doubt:
    """Why a plan is not proven.

    A `word` has no role, a `link` may name something else, a `figure` was never asked for, the `shape`
    is another question's, a `sum` means nothing, the `sentence` is no table's, or the `thread` is unclear.
    """

    kind: Literal["word", "link", "figure", "shape", "sum", "sentence", "thread"]
    why: str  # a sentence for the user
    mention: Mention | None = None
    column: str | None = None
    slight: bool = False  # nothing speaks against the plan, so it keeps its place among the offers


class Claim:
    """That `plan` is what `reading` says. What `inherited` has was settled by an earlier prompt."""

    def __init__(self, reading: Reading, plan: Plan, library: Library, inherited: Plan | None = None) -> None:
        self.reading, self.plan, self.entry = reading, plan, reading.entry
        self.fields = reading.entry.dataset.fields
        self.mentions = [m for m in reading.mentions if not m.has("background")]
        self.functions = [call.function for call in plan.calls]
        self.team = next((library[name] for name in self.functions if not library[name].own), None)
        self.earlier = Claim(reading, inherited, library) if inherited else None
        self._calls = [validated(library[call.function], call.arguments) for call in plan.calls]
        self._parts = [part for arguments in self._calls for part in parts_of(arguments)]
        self.first_measures = [part for part in parts_of(self._calls[0]) if isinstance(part, Measure)]
        self.measures, self.filters, self.groups = self.parts(Measure), self.parts(Filter), self.parts(Group)

    def parts(self, kind: type[_Part]) -> list[_Part]:
        return [part for part in self._parts if isinstance(part, kind)]

    def argument(self, *names: str) -> object:
        """The first of them that some call gives."""
        return next(filter(None, (getattr(own, name, None) for own in self._calls for name in names)), None)

    def listed(self, name: str) -> list[Any]:
        given = self.argument(name)
        return list(given) if isinstance(given, list | tuple) else []

    def is_a(self, *functions: str) -> bool:
        return not set(functions).isdisjoint(self.functions)

    @property
    def edits(self) -> bool:
        return self.is_a("add_column", "add_sheet", "clean_copy")

    def names_in(self, text: str | None) -> list[str]:
        if not text or text in self.fields or "[" not in text:
            return [text] if text in self.fields and text else []
        return [name for name in self.fields if f"[{name}]" in text]

    @cached_property
    def shown(self) -> list[str]:
        """The columns that a look-up gives."""
        return self.listed("columns") if self.is_a("look_up") else []

    @cached_property
    def columns(self) -> set[str]:
        """All that the plan reads, by their names in the prompt's table."""
        labels = [
            *map(self.argument, ("header", "name", "data")),
            *(measure.label for measure in self.measures),
        ]
        named = Counter(self.parts(str)) - Counter(str(label) for label in labels if label)
        linked = {name for name, field in self.fields.items() if field.linked_name in named}
        other = any(
            call.arguments.get("data") not in (self.entry.name, "previous") for call in self.plan.calls
        )
        return {name for text in named for name in self.names_in(text)} | (linked if other else set())

    @cached_property
    def formulas(self) -> list[str]:
        ratios = [
            f"{expressions.bracketed(m.of or '')} / {expressions.bracketed(m.per)}"
            for m in self.measures
            if m.per
        ]
        return [text for text in self.parts(str) if "[" in text] + ratios

    @cached_property
    def figures(self) -> set[str]:
        """The number columns that it computes with, ranks by, shows or tests."""
        return {name for name in self.columns if self.fields[name].kind == "number"}

    def field(self, option: Option) -> Field | None:
        return self.fields.get(option.field)

    def used(self, mention: Mention) -> Option | None:
        """The meaning of a mention that the plan has."""
        for option in mention.options:
            names = self.names_in(option.field) + self.names_in(option.per)
            if option.value is not None:
                if any(option.value == text or f'"{option.value}"' in text for text in self.parts(str)):
                    return option
            elif names and self.columns.issuperset(names):
                return option
        return None

    def says(self, *cues: str) -> bool:
        return any(self.cued(*cues))

    def cued(self, *cues: str) -> Iterator[Mention]:
        """A column that shares its name with a cue counts as the column."""
        for m in self.mentions:
            if m.has(*cues) and (m.kind != "column" or m.optional or not self.used(m)):
                yield m

    def has_word(self, *words: str) -> bool:
        return any(m.word in words for m in self.mentions)

    def before(self, mention: Mention, *skip: str) -> Mention:
        earlier = (m for m in reversed(self.mentions) if m.start < mention.start)
        return next((m for m in earlier if m.word not in (*_ARTICLES, *skip)), _NOWHERE)

    def after(self, mention: Mention, *skip: str) -> Mention:
        later = (m for m in self.mentions if m.start > mention.start)
        return next((m for m in later if m.word not in (*_ARTICLES, *skip)), _NOWHERE)

    def is_a_verb(self, mention: Mention) -> bool:
        """By its ending, or by following "we" or the subject of "did"."""
        subject = self.before(mention)
        asking = any(m.word in ("do", "does", "did") for m in self.mentions if m.start < subject.start)
        named = asking and subject.kind in ("value", "column", "table")
        return mention.word.endswith("ed") or named or subject.word in ("we", "they", "i", "he", "she")

    @cached_property
    def is_of_people(self) -> bool:
        """Each row is one person."""
        label = self.entry.dataset.label or ""
        if label and not self.is_unique(label):
            return False
        return lists_people(self.entry) or (label in defaults.parties(self.entry))

    def is_unique(self, name: str) -> bool:
        return name in self.entry.stack.fields and self.entry.stack.is_unique(name)

    @property
    def of_one_row(self) -> bool:
        named = (f for f in self.filters if f.op == "=" and len(f.values) == 1 and not f.negate)
        return any(self.is_unique(item.column) for item in named)
