"""A plan as a model writes it: flat calls, with the menu's labels for ready-made filters."""

from collections.abc import Sequence
from typing import Any, get_args

from pydantic import BaseModel

from geda.planning.check import InvalidPlan, validated
from geda.planning.model.menu import Menu
from geda.planning.plan import PREVIOUS, Call, Plan
from geda_functions import Filter, Measure
from geda_functions.engine import periods


def read_plan(reply: dict[str, Any], menu: Menu) -> Plan | None:
    """None where the model finds that nothing fits."""
    written = reply.get("calls")
    if not isinstance(written, list) or not all(isinstance(call, dict) for call in written):
        raise InvalidPlan('The reply must be {"calls": [...]}, with an object for each call.')
    functions = {function.name: function for function in menu.retrieved}
    calls: list[Call] = []
    for call in written:
        name = str(call.get("function"))
        if name not in functions:
            raise InvalidPlan(f"{name} is not one of the functions on offer: {', '.join(functions)}.")
        function = functions[name]
        arguments = _read(
            {key: value for key, value in call.items() if key != "function"}, function.arguments, menu
        )
        for data in function.data_arguments[:1]:
            arguments = {data: PREVIOUS if calls else menu.readings[0].entry.name, **arguments}
        calls.append(
            Call(
                function=name,
                arguments=validated(function, arguments).model_dump(mode="json", exclude_unset=True),
            )
        )
    return Plan(calls=calls, formula="formula" in menu.readings[0].cues) if calls else None


def write_plan(plan: Plan, menu: Menu) -> dict[str, Any]:
    """What `read_plan` would make this plan of."""
    labels = {condition.model_dump_json(): label for label, condition in menu.conditions.items()}

    def shortened(value: Any) -> Any:
        if isinstance(value, list):
            return [*map(shortened, value)]
        if not isinstance(value, dict):
            return value
        if "column" in value and value.keys() & {"op", "values"}:
            condition = Filter(**value)
            singles = [condition.model_copy(update={"values": [one]}) for one in condition.values]
            if label := labels.get(condition.model_dump_json()) or (
                len(singles) == 1 and labels.get(singles[0].model_dump_json())
            ):
                return label
        return {
            key: shortened(part)
            for key, part in value.items()
            if part is not None and part is not False and part != []
        }

    calls = []
    for number, call in enumerate(plan.calls):
        usual = PREVIOUS if number else menu.readings[0].entry.name
        arguments = {
            name: value for name, value in call.arguments.items() if (name, value) != ("data", usual)
        }
        calls.append({"function": call.function, **shortened(arguments)})
    return {"calls": calls}


def _read(value: Any, hint: Any, menu: Menu) -> Any:
    kinds = _classes(hint)
    if isinstance(value, list) and Filter in kinds:
        return _filters(value, menu)
    if isinstance(value, list):
        items = [_read(item, hint, menu) for item in value]
        return [item for n, item in enumerate(items) if not kinds or item not in items[:n]]
    if isinstance(value, dict) and kinds:
        fields = kinds[0].model_fields
        given = {name: part for name, part in value.items() if part is not None}  # strict mode's "left out"
        ratio = menu.ratios.get(str(given.get("of"))) if kinds[0] is Measure else None
        if ratio and given.get("stat", "sum") in ("sum", "mean"):  # a ratio over rows is a ratio of sums
            given |= {"stat": "sum", "of": ratio.field, "per": ratio.per}
        return {
            name: _read(part, name in fields and fields[name].annotation, menu)
            for name, part in given.items()
        }
    return _filters([value], menu)[0] if Filter in kinds else value


def _classes(hint: Any) -> list[type[BaseModel]]:
    if isinstance(hint, type) and issubclass(hint, BaseModel):
        return [hint]
    return [found for part in get_args(hint) for found in _classes(part)]


def _filters(items: Sequence[Any], menu: Menu) -> list[Any]:
    """Ready-made conditions on one column are alternatives: no row is in two regions, or in two years."""
    filters: list[Any] = []
    ready: dict[object, dict[str, Any]] = {}
    for item in items:
        if isinstance(item, dict):
            filters.append(
                {name: part for name, part in item.items() if part is not None} | _real_values(item, menu)
            )
            continue
        if not isinstance(item, str) or item not in menu.conditions:
            raise InvalidPlan(f"{item} is not one of the ready-made conditions.")
        condition = menu.conditions[item]
        joins = condition.op in ("=", "during") and not (condition.negate or condition.or_previous)
        yearless = condition.op == "during" and periods.parse(str(condition.values[0])).yearless
        key = (condition.column, condition.op, yearless) if joins else item
        if key not in ready:
            filters.append(ready.setdefault(key, condition.model_dump()))
        ready[key]["values"] = list(dict.fromkeys([*ready[key]["values"], *condition.values]))
    return filters


def _real_values(item: dict[str, Any], menu: Menu) -> dict[str, Any]:
    """The cell values for the prompt's own words, which are all that the model may have seen."""
    if not isinstance(item.get("values"), list) or item.get("op") not in (None, "=", "!="):
        return {}
    options = [(m.word, option) for m in menu.mentions if m.kind == "value" for option in m.options[::-1]]
    real = {word: option.value for word, option in options if option.field == item.get("column")}
    return {"values": [real.get(str(value).casefold(), value) for value in item["values"]]}
