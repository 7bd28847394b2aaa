"""The check that every plan passes: its names exist, its types fit, and it leaves out nothing that was
asked.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pydantic import BaseModel, ValidationError

from geda.catalog.catalog import Catalog
from geda.catalog.words import phrase
from geda.language.mentions import Mention, Reading
from geda.planning.library import Function
from geda.planning.plan import PREVIOUS, Plan
from geda_functions import Filter, Group, Measure, Unanswerable
from geda_functions.dataset import Dataset
from geda_functions.engine import expressions, periods, wording

MOST_CALLS = 6


class InvalidPlan(Unanswerable):
    """The message is for a model to mend its plan by, and reads well enough for a user."""


def check(plan: Plan, functions: Sequence[Function], catalog: Catalog, reading: Reading | None) -> None:
    """`reading` is the prompt that the plan must do justice to, if there is one."""
    offered = {function.name: function for function in functions}
    if not 0 < len(plan.calls) <= MOST_CALLS:
        raise InvalidPlan(f"A plan has 1 to {MOST_CALLS} calls.")
    arguments = []
    for number, call in enumerate(plan.calls):
        if call.function not in offered:
            raise InvalidPlan(f"{call.function} is not one of the functions on offer: {', '.join(offered)}.")
        function = offered[call.function]
        arguments.append(validated(function, call.arguments))
        names = [call.arguments.get(name) for name in function.data_arguments]
        for name in filter(None, names):
            if name not in catalog.entries and not (name == PREVIOUS and number):
                raise InvalidPlan(f"There is no table '{name}'; there is {wording.listing(catalog.entries)}.")
        if names and PREVIOUS not in names:
            _check_columns(arguments[-1], [catalog.entries[name].dataset for name in names if name])
    if reading:
        _check_nothing_dropped(plan, arguments, reading)


def validated(function: Function, arguments: Mapping[str, Any]) -> BaseModel:
    try:
        return function.arguments.model_validate(arguments)
    except ValidationError as error:
        problem = error.errors()[0]
        raise InvalidPlan(
            f"{function.name}: {'.'.join(map(str, problem['loc']))}: {problem['msg']}."
        ) from None


def _parts(value: object) -> Iterator[object]:
    """Every value in a call's arguments, at any depth."""
    yield value
    if isinstance(value, BaseModel):
        for name in type(value).model_fields:
            yield from _parts(getattr(value, name))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _parts(item)


def _check_columns(arguments: BaseModel, datasets: list[Dataset]) -> None:
    fields = {name: field for dataset in reversed(datasets) for name, field in dataset.fields.items()}
    for part in _parts(arguments):
        named = (
            [part.column]
            if isinstance(part, Filter | Group)
            else [part.of, part.per]
            if isinstance(part, Measure)
            else []
        )
        for name in (
            name for text in named if text for name in expressions.names(expressions.parse(text, fields))
        ):
            if name not in fields:
                raise InvalidPlan(
                    f"{datasets[0].name} has no column '{name}'; it has {wording.listing(fields, most=15)}."
                )
        if (
            isinstance(part, Filter)
            and part.op in ("=", "!=")
            and part.column in fields
            and fields[part.column].kind == "text"
        ):
            known = fields[part.column].load().cat.categories
            for value in map(str, map(wording.plain, part.values)):
                if (
                    "[" not in value
                    and value not in known
                    and not any(value.casefold() == own.casefold() for own in known)
                ):
                    raise InvalidPlan(
                        f"{part.column} has no value '{value}'; it has {wording.listing(known[:50])}."
                    )
        if (
            isinstance(part, Group)
            and part.step
            and part.column in fields
            and fields[part.column].kind != "date"
        ):
            raise InvalidPlan(f"{part.column} holds no dates, so it takes no step.")


def _check_nothing_dropped(plan: Plan, arguments: list[BaseModel], reading: Reading) -> None:
    parts = [part for one in arguments for part in _parts(one)]
    texts = [part.casefold() for part in parts if isinstance(part, str)]
    numbers = [float(part) for part in parts if isinstance(part, int | float) and not isinstance(part, bool)]
    everything = json.dumps([call.arguments for call in plan.calls], ensure_ascii=False).casefold()

    def is_used(mention: Mention) -> bool:
        if mention.kind == "value":
            values = [(option.value or "").casefold() for option in mention.options]
            return any(value in text for value in (*values, mention.word) for text in texts)
        if mention.kind == "period":
            ways = [mention.period or "", *(option.field for option in mention.options)]
            return (
                mention.has("earlier")
                or mention.word in everything
                or any(_same_period(way, texts, numbers) for way in ways)
            )
        if mention.kind == "number" and mention.number is not None and not mention.ordinal:
            n = abs(mention.number)
            ways_of = [n, -n, n / 100, -n / 100, 1 + n / 100, 1 - n / 100]
            return any(
                any(abs(way - own) < 1e-9 for own in numbers) or f"{way:.15g}" in everything
                for way in ways_of
            )
        if mention.kind == "column" and not mention.optional and not mention.cues:
            # A figure that was named must be in the plan. The name of a file may look like one.
            fields = [reading.entry.dataset.fields.get(option.field) for option in mention.options]
            named = [
                field.linked_name or field.name
                for field in fields
                if field and field.kind == "number" and not field.identifier
            ]
            in_a_name = not reading.entry.index.name_words.isdisjoint(phrase(mention.text))
            return (
                len(named) < len(fields)
                or in_a_name
                or (mention.loose and mention.plural and '"stat": "count"' in everything)
                or any(name.casefold() in everything for name in (*named, mention.word))
            )
        if mention.kind == "currency":
            stated = {field.currency for field in reading.entry.dataset.fields.values()}
            return (
                f'"{mention.currency}"'.casefold() in everything
                or mention.currency in stated
                or len(mention.text) == 1
            )
        name = mention.kind == "unknown" and (
            mention.has("country") or (mention.start > 0 and mention.text.istitle())
        )
        return not name or mention.word in everything

    for mention in reading.mentions:
        if not is_used(mention):
            lacking = mention.kind == "unknown"
            raise InvalidPlan(
                f"'{mention.text}' is not in the data."
                if lacking
                else f"The plan leaves out '{mention.text}'."
            )


def _same_period(period: str, texts: list[str], numbers: list[float]) -> bool:
    """Whether a value of the plan is this period, or starts or ends with it."""
    if any(period.casefold() in text for text in texts) or (period.isdigit() and float(period) in numbers):
        return True
    wanted = periods.parse(period)
    size = 5 if wanted.yearless else 0
    for text in texts:
        try:
            own = periods.parse(text)
        except Unanswerable:
            continue
        if (
            str(own.first)[size:] == str(wanted.first)[size:]
            or str(own.last)[size:] == str(wanted.last)[size:]
        ):
            return True
    return False
