"""All that a model may name in a plan for one prompt."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

from geda.catalog.words import listed, read_vocabulary
from geda.language import vocabulary
from geda.language.mentions import Mention, Option, Reading
from geda.planning.library import Function
from geda.planning.plan import Plan
from geda_functions import Filter
from geda_functions.dataset import Field
from geda_functions.engine import expressions, wording

_CUES = read_vocabulary(Path(__file__).with_name("cues.toml"))
_OFFERED = {word: frozenset(listed(text)) for word, text in _CUES["offered"].items()}
DEMANDED = {cue: frozenset(listed(text)) for cue, text in _CUES["demanded"].items()}
EDITING = frozenset(listed(_CUES["editing"]))
_STEPS = ("day", "week", "month", "quarter")
_MOST_COLUMNS = 60  # of one table, the mentioned ones first
_MOST_OPTIONS = 6  # of one mention
_CLOSE = 0.1  # options this near the best are on the menu too


@dataclass(frozen=True)
class Menu:
    """Narrow, it holds what the prompt's words give a reason for. Wide, every column and argument."""

    readings: Sequence[Reading]  # of the likely tables, the best first
    retrieved: Sequence[Function]
    last: Plan | None = None  # the plan that the prompt may change
    share_values: bool = True
    parsed: Sequence[Filter] = ()  # the prompt's conditions, where the grammar could read them all
    wide: bool = False

    @cached_property
    def mentions(self) -> list[Mention]:
        return [mention for reading in self.readings for mention in reading.mentions]

    @cached_property
    def fields(self) -> dict[str, Field]:
        return {n: f for reading in reversed(self.readings) for n, f in reading.entry.dataset.fields.items()}

    @cached_property
    def functions(self) -> list[Function]:
        def called_for(function: Function) -> bool:
            signals = vocabulary.SIGNALS.get(function.name) if function.own else None
            return (
                self.wide or not signals or bool(signals & self._cues) or function.name in self._earlier_words
            )

        return sorted(filter(called_for, self.retrieved), key=lambda f: (not f.general, f.name))

    def offers(self, word: str) -> bool:
        return (
            self.wide
            or word not in _OFFERED
            or bool(_OFFERED[word] & self._cues)
            or word in self._earlier_words
        )

    @cached_property
    def named(self) -> dict[str, list[str]]:
        """The prompt's words for columns, and the columns or arithmetic that they may mean."""
        found: dict[str, list[str]] = {}
        for mention in self.mentions:
            for option in likely(mention) if mention.kind in ("column", "table", "cue") else ():
                found[mention.text] = list(dict.fromkeys([*found.get(mention.text, []), _written(option)]))
        return found

    @cached_property
    def ratios(self) -> dict[str, Option]:
        return {_written(o): o for mention in self.mentions for o in mention.options if o.per}

    def columns_of(self, reading: Reading) -> list[str]:
        """In the table's own order, so that prompts on one table start alike and a server can cache them."""
        fields = reading.entry.dataset.fields
        kept = {*self._mentioned, *list(fields)[:_MOST_COLUMNS]}
        return [name for name in fields if name in kept]

    @cached_property
    def columns(self) -> list[str]:
        every = list(dict.fromkeys(name for reading in self.readings for name in self.columns_of(reading)))
        if self.wide:
            return every
        entries = [reading.entry for reading in self.readings]
        implied = {name for entry in entries for name in (entry.dataset.time, *entry.stack.varying_facts)}
        if self._cues & {"which", "who", "where", "list", "table", "none"}:
            implied |= {entry.dataset.label for entry in entries}
        if "no_figure" in self._cues:
            implied |= {
                name for entry in entries for name, f in entry.stack.fields.items() if f.kind == "number"
            }
        if self.offers("condition") or "several" in self._cues:
            implied |= {condition.column for condition in self.conditions.values()}
        if self._cues & {"none", "not"}:
            implied |= {join.key for entry in entries for join in entry.joins}
        return [name for name in every if name in {*implied, *self._mentioned, *self._earlier_words}]

    @cached_property
    def formulas(self) -> list[str]:
        """Arithmetic that the prompt's words stand for, such as a price per unit."""
        texts = [
            *(meant for options in self.named.values() for meant in options),
            *sorted(self._earlier_words),
        ]
        return list(dict.fromkeys(text for text in texts if "[" in text and text not in self.fields))

    @cached_property
    def conditions(self) -> dict[str, Filter]:
        """Ready-made filters, by a label that holds no cell value unless those may be shared."""
        found: dict[str, Filter] = {}
        for condition in [*self._asked, *filters_in(self.last)]:
            if condition not in found.values():
                found[_unused(self._label(condition), condition, found)] = condition
        return found

    @cached_property
    def required_conditions(self) -> int:
        """How many a call must have at least."""
        return 0 if self.offers("narrowing") or not self.parsed else len(self._asked)

    @cached_property
    def _asked(self) -> list[Filter]:
        if not self.parsed:
            return [
                c
                for reading in self.readings
                for m in reading.mentions
                for c in self._conditions_for(m, reading)
            ]
        return [single for condition in self.parsed for single in _split(condition)]

    def _label(self, condition: Filter) -> str:
        values = [str(wording.plain(value)) for value in condition.values]
        if not self.share_values and condition.op != "during":
            typed = {option.value: mention.text for mention in self.mentions for option in mention.options}
            values = [
                typed.get(value, value if value in self.readings[0].prompt else "as before")
                for value in values
            ]
        words = ["or" * condition.or_previous, "not" * condition.negate, condition.column, condition.op]
        return " ".join([*words, ", ".join(values)])

    @cached_property
    def currencies(self) -> list[str]:
        earlier = [call.arguments.get("currency") for call in self.last.calls] if self.last else []
        return [code for code in [*(mention.currency for mention in self.mentions), *earlier] if code]

    def _conditions_for(self, mention: Mention, reading: Reading) -> Iterator[Filter]:
        dataset = reading.entry.dataset
        if mention.kind == "value":
            yield from (
                Filter(column=option.field, values=[option.value or ""]) for option in likely(mention)
            )
        elif mention.kind == "period" and mention.period:
            dates = [
                name
                for name, field in dataset.fields.items()
                if field.kind == "date" and name in self._mentioned
            ]
            for name in dict.fromkeys(filter(None, [*dates, dataset.time])):
                yield Filter(column=name, op="during", values=[mention.period])

    @cached_property
    def _mentioned(self) -> set[str]:
        texts = [meant for options in self.named.values() for meant in options]
        return {name for text in texts for name in expressions.names(expressions.parse(text, self.fields))}

    @cached_property
    def _cues(self) -> frozenset[str]:
        mentions, best = self.mentions, self.readings[0].entry.dataset
        figures = [
            self.fields[n] for n in self._mentioned if n in self.fields and self.fields[n].kind == "number"
        ]
        kinds = [
            m.options[0].field if m.options else m.kind
            for m in self.readings[0].mentions
            if m.kind in ("value", "period")
        ]
        found = {
            "ordinal": any(mention.ordinal for mention in mentions),
            "unparsed": not self.parsed
            and any(m.kind in ("value", "period", "text") or m.has("blank", "filled") for m in mentions),
            "no_figure": not figures,
            "with_number": "column" in self.readings[0].cues and any(m.kind == "number" for m in mentions),
            "level": any(not field.additive for field in figures),
            "two_dates": sum(self.fields[n].kind == "date" for n in self._mentioned & self.fields.keys()) > 1,
            "several": len(set(kinds)) < len(kinds),
            "undated": "period" not in kinds
            or (best.time is not None and best.fields[best.time].grain == "year"),
        }
        cues = frozenset().union(*(reading.cues for reading in self.readings))
        return (
            cues
            | {m.kind for m in mentions if m.kind in ("number", "text", "table")}
            | {c for c in found if found[c]}
        )

    @cached_property
    def _earlier_words(self) -> set[str]:
        return words_in(self.last) if self.last else set()


def breakdowns(reading: Reading) -> list[Mention]:
    """The words that ask for a row each: "month" in "for each month", "region" in "by region"."""
    fields = reading.entry.dataset.fields

    def splits(mention: Mention) -> bool:
        field = fields.get(mention.options[0].field) if mention.kind == "column" else None
        return mention.has(*_STEPS) or (field is not None and field.kind != "number" and not mention.optional)

    pairs = pairwise(m for m in reading.mentions if m.word not in ("the", "each", "every") or m.has("by"))
    found = [after for before, after in pairs if before.has("by") and splits(after)]
    return found + [
        m for m in reading.mentions if m.has(*_STEPS) and m.word.endswith("ly") and m.kind == "cue"
    ]


def likely(mention: Mention) -> list[Option]:
    return [
        option
        for option in mention.options[:_MOST_OPTIONS]
        if option.score >= mention.options[0].score - _CLOSE
    ]


def _split(condition: Filter) -> list[Filter]:
    """One for each value, so that the sides of a comparison can each take theirs."""
    if condition.op not in ("=", "during") or condition.negate or condition.or_previous:
        return [condition]
    return [condition.model_copy(update={"values": [value]}) for value in condition.values]


def _written(option: Option) -> str:
    if option.per is None:
        return option.field
    return f"{expressions.bracketed(option.field)} / {expressions.bracketed(option.per)}"


def words_in(plan: Plan) -> set[str]:
    """The plan's functions, the arguments that say something, and their texts, but no filter's values."""
    words = {call.function for call in plan.calls}
    for part in _objects([call.arguments for call in plan.calls]):
        for name, value in part.items():
            if value and name != "values":
                texts = value if isinstance(value, list) else [value]
                words |= {name, *(text for text in texts if isinstance(text, str))}
    return words


def filters_in(plan: Plan | None) -> list[Filter]:
    parts = _objects([call.arguments for call in plan.calls] if plan else [])
    return [Filter(**part) for part in parts if "column" in part and part.keys() & {"op", "values"}]


def columns_in(plan: Plan) -> list[str]:
    """Those that the plan filters or groups by."""
    return [part["column"] for part in _objects([call.arguments for call in plan.calls]) if "column" in part]


def _objects(value: object) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _objects(part)


def _unused(label: str, condition: Filter, taken: dict[str, Filter]) -> str:
    label = " ".join(label.replace('"', "'").replace("\\", "/").split())[:120]
    while taken.get(label, condition) != condition:
        label += "'"
    return label
