"""The check that every plan passes: its names exist, its types fit, and its filters' values occur."""

from collections.abc import Container, Iterator, Mapping
from typing import Any

from pydantic import BaseModel, ValidationError

from geda import limits
from geda.plans.library import Function
from geda.plans.plan import PREVIOUS, Call, Plan
from geda.plans.surroundings import Surroundings
from geda_functions import Filter, Group, Measure, Unanswerable
from geda_functions.dataset import Dataset
from geda_functions.engine import expressions, wording


class InvalidPlan(Unanswerable):
    """The message is for a model to mend its plan by, and reads well enough for a user."""


class WrongArgument(InvalidPlan):
    """Its message holds only what the call itself said, and no cell."""


def check(plan: Plan, around: Surroundings) -> None:
    """A query is checked as it runs."""
    if not 0 < len(plan.steps) <= limits.PLAN_STEPS:
        raise InvalidPlan(f"A plan has 1 to {limits.PLAN_STEPS} steps.")
    done: set[str] = set()
    for step in plan.steps:
        if isinstance(step, Call):
            check_call(step, around, done)
        done |= {step.name, PREVIOUS}


def check_call(call: Call, around: Surroundings, results: Container[str]) -> None:
    if call.function not in around.library:
        raise InvalidPlan(f"There is no function {call.function}.")
    function = around.library[call.function]
    arguments = validated(function, call.arguments)
    names = [name for role in function.data_arguments if (name := call.arguments.get(role))]
    entries = around.catalog.entries if names else {}
    for name in names:
        if (
            name not in results
            and name not in entries
            and not around.open_data.identify(name.partition("?")[0])
        ):
            raise InvalidPlan(
                f"There is no table '{name}'; there is {wording.listing(around.catalog.entries)}."
            )
    if names and all(name in entries for name in names):
        _check_columns(arguments, [around.catalog.entries[name].dataset for name in names])


def validated(function: Function, arguments: Mapping[str, Any]) -> BaseModel:
    try:
        return function.arguments.model_validate(arguments)
    except ValidationError as error:
        problem = error.errors()[0]
        raise WrongArgument(
            f"{function.name}: {'.'.join(map(str, problem['loc']))}: {problem['msg']}."
        ) from None


def parts_of(value: object) -> Iterator[object]:
    """Every value in a call's arguments, at any depth."""
    yield value
    if isinstance(value, BaseModel):
        for name in type(value).model_fields:
            yield from parts_of(getattr(value, name))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from parts_of(item)


def _check_columns(arguments: BaseModel, datasets: list[Dataset]) -> None:
    fields = {name: field for dataset in reversed(datasets) for name, field in dataset.fields.items()}
    for part in parts_of(arguments):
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
