"""Forms for the typed functions, made from their signatures."""

import inspect
from collections.abc import Mapping, Sequence
from datetime import date
from enum import Enum
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from fastapi import APIRouter
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from geda.assistant import Context
from geda.catalog import places
from geda.errors import GedaError
from geda.plans.check import check
from geda.plans.library import Function
from geda.plans.plan import Plan
from geda.plans.reading import words_of
from geda.server.backend import TheBackend
from geda_functions import Data, Unanswerable
from geda_functions.arguments import Role
from geda_functions.dataset import Field

router = APIRouter()

_MOST_VALUES = 200  # of a column, to suggest in a filter
_DEEPEST = 6  # a type that holds itself is typed as JSON from there on
_GROUPS = {
    "geda_functions": "Questions on a table",
    "geda.formulas": "Formulas and models",
    "geda.closing": "Month end",
    "geda.edits": "Changes to the workbook",
}
_LABELS = {
    "data": "Table", "where": "Filters", "groups": "Group by", "having": "Keep groups", "stat": "Statistic",
    "of": "Column", "per": "Divided by", "over": "First total by", "op": "Test", "negate": "Not",
    "or_previous": "Or the filter before", "n": "Percentile or window",
}  # fmt: skip


class Input(BaseModel):
    """One control, or several that belong together."""

    type: Literal[
        "table", "column", "expression", "currency", "choice", "text", "number", "integer", "date", "boolean",
        "value", "list", "object", "json",
    ]  # fmt: skip
    name: str = ""
    label: str = ""
    help: str = ""
    required: bool = False
    default: Any = None
    choices: list[Any] = []
    inputs: list["Input"] = []  # of an object, or the one kind of item of a list


class Entry(BaseModel):
    name: str
    title: str
    group: str
    summary: str
    examples: list[str]


class Form(Entry):
    inputs: list[Input]


class Column(BaseModel):
    name: str
    kind: str
    values: list[str]


@router.get("/functions")
def functions(backend: TheBackend) -> list[Entry]:
    order = [*_GROUPS.values()]
    entries = map(_entry, backend.assistant.library.values())
    return sorted(entries, key=lambda entry: order.index(entry.group) if entry.group in order else -1)


@router.get("/functions/{name}")
def form(name: str, backend: TheBackend) -> Form:
    if (function := backend.assistant.library.get(name)) is None:
        raise GedaError(f"The function {name} is no longer installed.")
    return Form(**dict(_entry(function)), inputs=inputs_of(function))


@router.get("/form-tables")
def table_names(backend: TheBackend, workbook_id: str | None = None) -> list[str]:
    """Those of the asking workbook first."""
    entries = backend.assistant.surroundings(Context(workbook_id)).catalog.entries.values()
    ranked = sorted(
        entries, key=lambda e: (e.stack.is_aside, all(p.workbook_id != workbook_id for p in e.stack.parts))
    )
    return [entry.name for entry in ranked]


@router.get("/form-columns")
def columns(table: str, backend: TheBackend) -> list[Column]:
    entry = backend.assistant.surroundings().catalog.entries.get(table)
    if entry is None:
        return []
    few = [name for name in entry.stack.columns if entry.stack.sample(name).nunique() <= _MOST_VALUES]
    return [
        Column(
            name=name,
            kind=field.kind,
            values=_values(field) if name in few or name not in entry.stack.columns else [],
        )
        for name, field in entry.dataset.fields.items()
        if name not in entry.stack.hidden
    ]


@router.post("/plan-words")
def plan_words(plan: Plan, backend: TheBackend) -> str:
    """Checks a filled form, and gives the title that its turn gets."""
    around = backend.assistant.surroundings()
    try:
        check(plan, around)
    except Unanswerable as fault:
        raise GedaError(str(fault)) from None
    return words_of(plan, around.library)


def _values(field: Field) -> list[str]:
    return sorted(field.load().cat.categories[:_MOST_VALUES]) if field.kind == "text" else []


def _entry(function: Function) -> Entry:
    module = function.run.__module__
    group = next(
        (name for start, name in _GROUPS.items() if function.own and module.startswith(start)), "Your team's"
    )
    return Entry(
        name=function.name,
        title=_label(function.name),
        group=group,
        summary=function.summary,
        examples=function.examples,
    )


def _label(name: str) -> str:
    return name.replace("_", " ").capitalize()


def inputs_of(function: Function) -> list[Input]:
    return [
        _named(name, function.hints[name], own.default, function.argument_docs.get(name, ""), 0)
        for name, own in function.parameters.items()
    ]


def _named(name: str, hint: Any, default: Any, about: str, depth: int) -> Input:
    required = default is inspect.Parameter.empty
    return _input(hint, depth).model_copy(
        update={
            "name": name,
            "label": _LABELS.get(name) or _label(name),
            "help": about,
            "required": required,
            "default": None if required else to_jsonable_python(default, fallback=str),
        }
    )


def _input(hint: Any, depth: int) -> Input:
    origin, parts = get_origin(hint), [part for part in get_args(hint) if part is not NoneType]
    if depth > _DEEPEST:
        return Input(type="json")
    if origin is Annotated:
        role = next((mark.name for mark in parts[1:] if isinstance(mark, Role)), None)
        choices = sorted(places.CURRENCY_CODES) if role == "currency" else []
        return Input(type=role, choices=choices) if role else _input(parts[0], depth)
    if origin in (Union, UnionType):
        return _either([_input(part, depth) for part in parts])
    if origin is Literal:
        return Input(type="choice", choices=parts)
    if (
        isinstance(origin, type)
        and issubclass(origin, Sequence | set | frozenset)
        and parts[1:] in ([], [...])
    ):
        return Input(type="list", inputs=[_input(parts[0], depth + 1)])
    return _of_class(hint, depth) if isinstance(hint, type) and origin is None else Input(type="json")


def _either(inputs: list[Input]) -> Input:
    types = {one.type for one in inputs}
    if len(inputs) == 1 or types == {"choice"}:
        return inputs[0].model_copy(update={"choices": [choice for one in inputs for choice in one.choices]})
    if types <= {"number", "integer"}:
        return Input(type="number")
    return Input(type="json" if types & {"list", "object", "json"} else "value")


def _of_class(hint: type, depth: int) -> Input:
    if issubclass(hint, BaseModel):
        hints = get_type_hints(hint, include_extras=True)
        inputs = [
            _named(
                name,
                hints[name],
                inspect.Parameter.empty if own.is_required() else own.get_default(call_default_factory=True),
                own.description or "",
                depth + 1,
            )
            for name, own in hint.model_fields.items()
        ]
        return Input(type="object", inputs=inputs)
    if issubclass(hint, Enum):
        return Input(type="choice", choices=[member.value for member in hint])
    plain: Mapping[type, Any] = {
        Data: "table",
        bool: "boolean",
        int: "integer",
        float: "number",
        date: "date",
        str: "text",
    }
    return Input(type=plain.get(hint, "json"))
