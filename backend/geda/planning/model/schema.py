"""The schema of a reply, from the functions' typed signatures and the menu."""

from collections.abc import Sequence
from enum import Enum
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel

from geda.models import schemas
from geda.models.messages import Schema
from geda.models.schemas import NULL
from geda.planning.check import MOST_CALLS
from geda.planning.library import Function
from geda.planning.model.menu import Menu, breakdowns
from geda.planning.plan import PREVIOUS
from geda_functions import Filter, Group, Measure
from geda_functions.arguments import Role

_PLAIN = {str: schemas.TEXT, float: schemas.NUMBER, int: schemas.INTEGER, bool: schemas.BOOLEAN}
_MOST_ITEMS = 24


def reply_schema(menu: Menu) -> Schema:
    """No calls at all means that nothing on the menu fits. NULL stands for what cannot be written."""
    writer = _Writer(menu)
    calls = [call for function in menu.functions if (call := writer.call(function)) != NULL]
    most = MOST_CALLS if menu.wide else 1 + sum(map(takes_previous, menu.functions))
    root = schemas.record({"calls": schemas.array(schemas.either(*calls or [NULL]), 0, most if calls else 0)})
    return root | {"$defs": writer.shared} if writer.shared else root


def takes_previous(function: Function) -> bool:
    return PREVIOUS in function.summary


class _Writer:
    def __init__(self, menu: Menu) -> None:
        self._menu = menu
        self.shared: dict[str, Schema] = {}  # written once, as strict mode limits a schema's enum values

    def call(self, function: Function) -> Schema:
        menu = self._menu
        tables = [reading.entry.name for reading in menu.readings]
        related = [join.other.name for reading in menu.readings for join in reading.entry.joins]
        properties, optional = {"function": schemas.choice([function.name])}, set()
        for name, field in function.arguments.model_fields.items():
            needed = field.is_required()
            if name not in function.data_arguments:
                schema = self._of(function.hints[name], name) if needed or menu.offers(name) else NULL
            elif name != function.data_arguments[0]:
                schema = (
                    schemas.choice([*tables, *related]) if needed or menu.wide or len(tables) > 1 else NULL
                )
            else:  # left out, it is the best table, or after the first call the result before
                needed = False
                schema = schemas.choice(
                    [*tables, *related, PREVIOUS] if menu.wide else tables if len(tables) > 1 else []
                )
            if name == "where" and menu.required_conditions and schema.get("type") == "array":
                needed, most = True, len(menu.conditions) + 4 * menu.offers("condition")
                schema = schemas.array(
                    schema["items"], menu.required_conditions, max(most, menu.required_conditions)
                )
            spelled_out = name == "currency" and any(m.kind == "currency" for m in menu.mentions)
            named = name == "measures" or (name == "columns" and bool(menu.named))
            if name == "groups" and schema.get("type") == "array" and breakdowns(menu.readings[0]):
                named = True
                schema = schema if menu.wide or menu.offers("over") else schema | {"minItems": 1}
            if (named or spelled_out) and schema != NULL and not (menu.wide or menu.last):
                needed = True
            if schema != NULL:
                properties[name] = schema
                optional |= set() if needed else {name}
            elif needed:
                return NULL
        return schemas.record(properties, optional)

    def _of(self, hint: Any, name: str) -> Schema:
        origin, parts = get_origin(hint), get_args(hint)
        if origin is Annotated:
            role = next((mark for mark in parts[1:] if isinstance(mark, Role)), None)
            return self._of_role(role.name) if role else self._of(parts[0], name)
        if origin in (Union, UnionType):
            return _any_of([self._of(part, name) for part in parts if part is not NoneType])
        if origin in (list, Sequence, set, frozenset, tuple):
            item = self._of(parts[0], name)
            few = not self._menu.wide and name != "values"
            most = max(2, len(self._menu.named), len(self._menu.conditions)) if few else _MOST_ITEMS
            return (
                NULL
                if item == NULL
                else schemas.array(
                    item, int(name in ("measures", "sides") or (few and name == "columns")), most
                )
            )
        if origin is Literal or (isinstance(hint, type) and issubclass(hint, Enum)):
            values = parts or [member.value for member in hint]
            if all(isinstance(value, str) for value in values):
                return schemas.choice(filter(self._menu.offers, values))
            return _any_of([_PLAIN.get(type(value), NULL) for value in values])
        if isinstance(hint, type) and issubclass(hint, BaseModel):
            return self._of_model(hint)
        return _PLAIN.get(hint, schemas.TEXT)  # dates and the like are checked when they are read

    def _of_role(self, role: str) -> Schema:
        menu = self._menu
        if role == "currency":
            return schemas.TEXT if menu.wide else schemas.choice(menu.currencies)
        if menu.wide or (role == "expression" and menu.offers("arithmetic")):
            return schemas.TEXT  # a later call names the columns of an earlier one's result
        return self._share(
            role, schemas.choice(menu.columns + (menu.formulas if role == "expression" else []))
        )

    def _of_model(self, model: type[BaseModel]) -> Schema:
        menu = self._menu
        if model.__name__ in self.shared:
            return {"$ref": f"#/$defs/{model.__name__}"}
        self.shared[model.__name__] = NULL  # so that a model that holds itself ends
        hints, fields = get_type_hints(model, include_extras=True), model.model_fields
        required = {name for name, field in fields.items() if field.is_required()}
        properties = {
            name: self._of(hints[name], name) for name in fields if name in required or menu.offers(name)
        }
        if model is Measure:
            required |= {"stat"} if menu.offers("count") else {"stat", "of"}
            properties |= {} if menu.offers("narrowing") else {"where": NULL}
        properties = {name: schema for name, schema in properties.items() if schema != NULL}
        schema = (
            schemas.record(properties, fields.keys() - required) if required <= properties.keys() else NULL
        )
        if model is Filter:
            schema = _any_of([schemas.choice(menu.conditions), schema if menu.offers("condition") else NULL])
        elif model is Group and not menu.wide:
            schema = self._groups(properties.get("step", NULL))
        del self.shared[model.__name__]
        return self._share(model.__name__, schema)

    def _groups(self, step: Schema) -> Schema:
        """Only a date takes a step."""
        menu = self._menu
        dates = [name for name in menu.columns if menu.fields[name].kind == "date"]
        labels = [name for name in menu.columns if menu.fields[name].kind not in ("date", "number")]
        numbers = [
            name
            for name in menu.columns
            if menu.fields[name].kind == "number" and not menu.fields[name].additive
        ]
        plain = schemas.record({"column": schemas.choice(labels + numbers)}) if labels + numbers else NULL
        stepped = (
            schemas.record({"column": schemas.choice(dates), "step": step})
            if dates and step != NULL
            else NULL
        )
        return _any_of([plain, stepped])

    def _share(self, name: str, schema: Schema) -> Schema:
        if schema == NULL:
            return NULL
        self.shared[name] = schema
        return {"$ref": f"#/$defs/{name}"}


def _any_of(options: list[Schema]) -> Schema:
    return schemas.either(*[option for option in options if option != NULL] or [NULL])
