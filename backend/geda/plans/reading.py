"""A plan in plain words: as an offer shows it, and as the line that says how a prompt was read."""

from collections.abc import Mapping, Sequence
from typing import Any

from geda.answers import Source
from geda.plans.check import validated
from geda.plans.library import Function, Library
from geda.plans.plan import Call, Plan, Query, Step
from geda_functions import Filter, Group, Measure
from geda_functions.engine import wording

_Arguments = Mapping[str, Any]
_RAW = ("scatter", "histogram", "box")
_CHARTS = {
    "scatter": "scatter plot",
    "histogram": "histogram",
    "box": "box plot",
    "heatmap": "heat map",
    None: "chart",
}
_OUTCOMES = {
    "difference": "{1} minus {0}", "gap": "the gap between {0} and {1}", "remainder": "{0} minus {1}",
    "growth": "percentage change from {0} to {1}", "ratio": "{1} divided by {0}",
    "larger": "the larger of {all}", "smaller": "the smaller of {all}",
}  # fmt: skip
_TESTS = {
    "=": "is",
    "!=": "is not",
    ">": "is above",
    ">=": "is at least",
    "<": "is below",
    "<=": "is at most",
}
_TOLD = ("data", "where", "groups", "having", "sort", "sort_by", "limit", "skip", "currency", "facet")


def reading_of(plan: Plan, library: Library, sources: Sequence[Source]) -> str:
    files = wording.listing(dict.fromkeys(source.workbook for source in sources), most=3)
    return words_of(plan, library) + (f"; from {files}" if files else "")


def words_of(plan: Plan, library: Library) -> str:
    line = ", then ".join(_step(step, library) for step in plan.steps)
    return line[:1].upper() + line[1:]


def _step(step: Step, library: Library) -> str:
    if not isinstance(step, Call):
        return "a query" if isinstance(step, Query) else "Python code"
    function = library[step.function]
    given = dict(validated(function, step.arguments))
    groups = _each(Group, given.get("groups")) + _each(Group, [given.get("facet")])
    words = [_subject(function, step, given)]
    words += [f"by {wording.listing(map(_group, groups))}"] if groups else []
    words += [f"where {wording.conditions(where)}"] if (where := _each(Filter, given.get("where"))) else []
    words += [f"keeping {_measure(h.measure)} {h.op} {h.value:,g}" for h in given.get("having") or ()]
    words += (
        [f"keeping those {given['keep']} {given.get('threshold') or 0:,g}"]
        if function.name == "compare" and given["keep"]
        else []
    )
    words += [_ranking(given)] if function.own and (given.get("limit") or given.get("sort")) else []
    words += [f"in {given['currency']}"] if given.get("currency") else []
    return " ".join(words)


def _each(kind: type[Any], value: object) -> list[Any]:
    return [item for item in value if isinstance(item, kind)] if isinstance(value, list | tuple) else []


def _subject(function: Function, step: Call, given: _Arguments) -> str:
    measures = _each(Measure, given.get("measures"))
    match function.name:
        case "aggregate":
            return wording.listing(map(_measure, measures))
        case "plot":
            kind = _CHARTS.get(given["kind"], f"{given['kind']} chart")
            drawn = [
                wording.unbracketed(m.of or "") if given["kind"] in _RAW else _measure(m) for m in measures
            ]
            return (
                ("stacked " if given["stacked"] else "")
                + kind
                + (f" of {wording.listing(drawn)}" if drawn else "")
            )
        case "look_up":
            return wording.listing(map(wording.unbracketed, given["columns"])) or "the rows"
        case "compare":
            return _comparison(given["sides"], given["outcome"])
        case "verify":
            return f"whether it {_TESTS[given['op']]} {wording.plain(given['value'])}"
        case "add_column":
            header = f" '{given['header']}'" if given["header"] else ""
            return f"add a column{header} = {wording.unbracketed(given['expression'])}"
        case "add_sheet":
            return "put it on a new sheet" + (f" '{given['name']}'" if given.get("name") else "")
    rest = {
        name: given[name]
        for name in step.arguments
        if name not in _TOLD and given[name] not in (None, [], (), False)
    }
    details = "; ".join(
        name.replace("_", " ") + ("" if value is True else f": {_value(value)}")
        for name, value in rest.items()
    )
    return function.name.replace("_", " ") + (f" ({details})" if details else "")


def _comparison(sides: Sequence[Measure], outcome: str) -> str:
    bare = {_measure(side.model_copy(update={"where": []})) for side in sides}
    names = [wording.scope(side.where) if len(bare) == 1 and side.where else _measure(side) for side in sides]
    told = _OUTCOMES.get(outcome, "{all} side by side") if len(names) > 1 else "{all}"
    return (f"{min(bare)}: " if len(bare) == 1 else "") + told.format(*names, all=wording.listing(names))


def _ranking(given: _Arguments) -> str:
    order = f" by {wording.unbracketed(by)}" if (by := given.get("sort_by")) else ""
    end = {"ascending": "lowest", "descending": "highest"}.get(given.get("sort") or "", "first")
    skipped = f" after the first {given['skip']}" if given.get("skip") else ""
    return f"({end} {given.get('limit') or 'first'}{order}{skipped})"


def _value(value: object) -> str:
    if filters := _each(Filter, value):
        return wording.conditions(filters)
    if isinstance(value, list | tuple):
        return wording.listing(map(_value, value), most=5)
    if isinstance(value, Measure):
        return _measure(value)
    return _group(value) if isinstance(value, Group) else str(wording.plain(value))[:80]


def _group(group: Group) -> str:
    name = wording.group_name(group)
    plain = group.step is None or name == group.column or group.column in ("Period", "Date")
    return name if plain else f"{name} of {group.column}"


def _measure(measure: Measure) -> str:
    name = wording.measure_name(measure.model_copy(update={"label": None}))
    if measure.of is None:
        return name.replace("Count", "count of rows", 1)
    return f"sum of {name}" if measure.stat == "sum" and not measure.show_as else name
