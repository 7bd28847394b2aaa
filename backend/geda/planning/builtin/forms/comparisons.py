"""Two periods, two categories, two columns, or budget against actual."""

import re

from geda.catalog.catalog import Entry
from geda.catalog.words import name_words
from geda.planning.builtin import defaults
from geda.planning.builtin.forms.shaping import split_thresholds, spread, things
from geda.planning.builtin.passes.periods import CHANGES
from geda.planning.builtin.request import Figure, Request
from geda.planning.plan import PREVIOUS, Call, call
from geda_functions import Filter, Measure
from geda_functions.engine import periods

_BUDGET = ("over_budget", "under_budget")
_CUES = (
    *CHANGES,
    *_BUDGET,
    "compare",
    "versus",
    "ratio",
    "more",
    "less",
    "gt",
    "lt",
    "used_up",
    "period_on_period",
    "remaining",
)
Sides = tuple[
    list[Measure], list[Filter], str | None
]  # base first; the filters for all; the last side's dataset


def comparison(entry: Entry, request: Request) -> list[Call] | None:
    if not (request.has(*_CUES) or request.contrast):
        return None
    found = _budget_sides(entry, request) or _named_sides(entry, request) or _earlier_period(entry, request)
    if found is None or request.has("remaining") or {"remainder", "percent"} <= request.cues:
        return None
    sides, where, other = found
    if request.has("period_on_period") and request.has("chronological"):  # the periods are named
        request.groups = [group for group in request.groups if not group.step]
    compared = {item.column for side in sides for item in side.where if item.op == "="}
    request.subjects = [subject for subject in request.subjects if subject.column not in compared]
    subjects = things(entry, request)
    groups = [*request.groups, *subjects]
    if len(sides) > 2 and not request.has("compare", "versus", "more", "less"):
        return None
    for condition in where:  # "Spain against Italy in 2023 and 2024"
        if (
            len(condition.values) > 1
            and not condition.negate
            and condition.op in ("=", "during")
            and not request.has("sum")
        ):
            groups += [group for group in [spread(request, condition)] if group and group not in groups]
    threshold = next((t for t in request.thresholds if t.figure.label == "change"), None)
    ranked = request.spend("superlative")
    down = request.has("fall", "under_budget") or (
        request.has("less", "lt") and not request.has("more", "gt")
    )
    outcome = _outcome(request, bool(groups), threshold is not None and threshold.percent)
    keep, limit, sort = None, request.limit, request.sort
    if groups and ranked:
        limit = limit or (5 if request.has("plural") else 1)
        sort = "ascending" if down == (request.sort == "descending") else "descending"
    elif groups and (
        threshold or (subjects and request.has("rise", "fall", *_BUDGET, "more", "less", "gt", "lt", "grew"))
    ):
        op = threshold.op if threshold else ">"
        keep = op.translate(str.maketrans("<>", "><")) if down else op
    elif outcome == "values" and not groups and request.has("which", "who") and request.has("more", "less"):
        outcome = "smaller" if down else "larger"
    elif (
        down
        and not groups
        and outcome == "difference"
        and request.has("much")
        and request.has("less", "under_budget")
    ):
        sides = sides if other else sides[::-1]
    where += split_thresholds(entry, request, [])[0]
    where += defaults.implied_filters(entry, request, sides, groups) if other is None else []
    request.spend(*_CUES, "percent", "share", "rate", "threshold", "most")
    amount = (-threshold.value if down else threshold.value) if threshold and keep else None
    counting = (
        [call("aggregate", PREVIOUS, measures=[Measure(stat="count")])]
        if request.spend("count_groups")
        else []
    )
    return [
        call(
            "compare",
            other or entry.name,
            sides=sides,
            outcome=outcome,
            where=where,
            groups=groups,
            keep=keep,
            threshold=amount,
            sort=sort if groups else None,
            limit=limit,
            currency=request.currency,
            other=other and entry.name,
        ),
        *counting,
    ]


def _outcome(request: Request, grouped: bool, percent_threshold: bool) -> str:
    relative = request.has("percent", "share", "rate") or percent_threshold
    if request.has("remainder") and not relative:
        return "remainder"
    if request.has("ratio") or (request.has("used_up") and (relative or request.has("much"))):
        return "ratio"
    if (request.has("growth") and not request.currency) or relative or request.has("period_on_period"):
        return "growth"
    if request.has("difference") and not request.has("signed", "budget", "chronological") and not grouped:
        return "gap"
    asks_size = request.has("much", "yes_no", "how_many_more") or (
        any(f.stat == "count" for f in request.figures) and not request.has("which")
    )
    if request.has(*CHANGES, *_BUDGET) or (
        request.has("more", "less", "gt", "lt") and (asks_size or grouped)
    ):
        return "difference"
    return "values"


def _one_measure(entry: Entry, request: Request) -> Measure:
    counted = (
        defaults.is_roster(entry) or request.rows or not defaults.number_fields(entry)
    ) and not defaults.is_unpivoted(entry)
    return defaults.measure(
        entry, request, request.figures[0] if request.figures else Figure(stat="count" if counted else None)
    )


def _side(measure: Measure, condition: Filter, value: str | float | bool) -> Measure:
    return measure.model_copy(
        update={"where": [condition.model_copy(update={"values": [value], "or_previous": False})]}
    )


def _named_sides(entry: Entry, request: Request) -> Sides | None:
    several = [
        item
        for item in request.filters
        if len(item.values) > 1 and not item.negate and item.op in ("=", "during")
    ]
    several.sort(key=lambda item: (item.column != request.contrast, item.op != "during"))
    if not several:
        counts = {figure.stat in ("count", "distinct") for figure in request.figures}
        pair = (
            len(request.figures) == 2
            and len(counts) == 1
            and request.has("difference", "more", "less", "gt", "lt", "ratio", "compare", "versus")
        )
        if not pair or (
            request.has("compare", "versus")
            and (request.groups or request.subjects)
            and not request.has("difference")
        ):
            return None
        sides = [defaults.measure(entry, request, figure) for figure in request.figures]
        return sides if request.has("compare", "versus") else sides[::-1], list(request.filters), None
    either = (
        request.has("either") and not request.has("more", "less", "which", "who") and not request.contrast
    )
    if len(request.figures) > 1 or either:
        return None
    condition, measure = several[0], _one_measure(entry, request)
    values = list(condition.values)
    directed = request.has("more", "less", "gt", "lt", "signed", "ratio")
    if condition.op == "during" and not directed and not set(values) & set(periods.WEEKDAYS):
        values.sort(key=lambda value: periods.parse(str(value)).first)
        request.cues.add("chronological")
    elif (
        not request.base_first
        and (directed or request.has("growth", "percent"))
        and not (request.has("which", "who") and not request.subjects)
    ):
        values.reverse()
    return (
        [_side(measure, condition, value) for value in values],
        [item for item in request.filters if item is not condition],
        None,
    )


def _earlier_period(entry: Entry, request: Request) -> Sides | None:
    """Growth in one period is growth on the period before it."""
    dated = [item for item in request.filters if item.op == "during" and len(item.values) == 1]
    stepped = [group for group in [*request.groups, *request.subjects] if group.step]
    yearly = request.has("period_on_period") and [group.step for group in stepped] == ["year"]
    if (
        len(dated) != 1
        or (stepped and not yearly)
        or not request.has("growth", "rise", "fall", "change", "period_on_period")
        or request.has("over_time")
    ):
        return None
    text = str(dated[0].values[0])
    if (
        ".." in text
        or text in periods.WEEKDAYS
        or (period := periods.parse(text)).yearless
        or period.grain == "day"
    ):
        return None
    months = (period.last.year - period.first.year) * 12 + period.last.month - period.first.month + 1
    start, _ = periods.month_span(period.first.year, period.first.month - (12 if yearly else months), months)
    earlier = {
        12: f"{text[:-4]}{start.year}",
        6: f"{start.year}-H{start.month // 6 + 1}",
        3: f"{start.year}-Q{start.month // 3 + 1}",
    }.get(months, str(start)[:7])
    request.groups = [group for group in request.groups if not group.step]
    request.cues.add("chronological")
    measure = _one_measure(entry, request)
    return (
        [_side(measure, dated[0], value) for value in (earlier, text)],
        [item for item in request.filters if item is not dated[0]],
        None,
    )


def _is_allowance(entry: Entry, name: str, request: Request) -> bool:
    limit = "limit" in name_words(name) and any(figure.of == name for figure in request.figures)
    return limit or "budget" in defaults.meanings(entry, name)


def _budget_sides(entry: Entry, request: Request) -> Sides | None:
    scenario = defaults.scenario_values(entry)
    if scenario and "Actual" in scenario[1]:
        column, values = scenario
        named = [value for item in request.filters if item.column == column for value in item.values]
        plans = [value for value in named if value != values["Actual"]] or [
            v for k, v in values.items() if k != "Actual"
        ][:1]
        other_contrast = (
            any(len(item.values) > 1 and item.column != column for item in request.filters) and len(named) < 2
        )
        implied = request.has(*_BUDGET, "difference") or (
            named
            and named != [values["Actual"]]
            and request.has("versus", "compare", "gt", "lt", "used_up", "more")
        )
        if (
            len(plans) != 1
            or (other_contrast and not request.has(*_BUDGET))
            or not (len(named) == 2 or implied)
        ):
            return None
        request.cues.add("budget")
        measure, condition = _one_measure(entry, request), Filter(column=column)
        order = named[::-1] if request.has("signed") and len(named) == 2 else [plans[0], values["Actual"]]
        return (
            [_side(measure, condition, value) for value in order],
            [item for item in request.filters if item.column != column],
            None,
        )
    fields = entry.dataset.fields
    budgets = [
        name
        for name, f in fields.items()
        if f.kind == "number" and f.additive and _is_allowance(entry, name, request)
    ]
    asked = [figure.of for figure in request.figures if figure.of in fields]
    budget = next((name for name in asked if name in budgets), budgets[0] if len(budgets) == 1 else None)
    if budget is None or not (
        request.has(*_BUDGET)
        or (request.has("used_up") and budget in asked)
        or (request.has("difference", "versus", "compare", "gt", "lt") and (budget in asked or not asked))
        or (request.has("more") and asked == [budget])
        or (request.has("remaining") and (budget in asked or not asked))
    ):
        return None
    several = [item.column for item in request.filters if len(item.values) > 1]
    if request.contrast in several or (several and budget not in asked and not request.has(*_BUDGET)):
        return None
    actuals = [name for name in asked if name and name != budget] or [
        name
        for name in defaults.number_fields(entry)
        if name != budget
        and fields[name].additive
        and defaults.meanings(entry, name) & {"actual", "sales", "cost", "amount"}
    ]
    if (
        entry.users
        and not asked[1:]
        and not any("actual" in defaults.meanings(entry, name) for name in actuals)
    ):
        return None  # what was spent is in the table that looks this one up
    actuals = [name for name in actuals if fields[name].additive] or [entry.index.main_amount or ""]
    if len(actuals) != 1 and entry.index.main_amount in actuals:
        actuals = [entry.index.main_amount]
    alike = (
        len(actuals) == 1
        and actuals[0] in fields.keys() - {budget}
        and bool(fields[actuals[0]].currency) == bool(fields[budget].currency)
    )
    counted = any(figure.stat == "count" for figure in request.figures) or bool(
        request.thresholds and not any(t.figure.label for t in request.thresholds)
    )
    if not alike or (counted and not request.has("count_groups")):
        return None
    request.cues.add("budget")
    if request.spend("remaining"):
        request.cues.add("remainder")
    link = fields[budget].link
    sides = [Measure(of=fields[budget].linked_name or budget), Measure(of=actuals[0])]
    where, year = list(request.filters), re.search(r"\b20[0-9]{2}\b", budget)
    if link and year and (time := entry.dataset.time):  # a budget for one year, in a table without dates
        own = Filter(column=time, op="during", values=[year[0]])
        sides[1], where = (
            sides[1].model_copy(update={"where": [own]}),
            [item for item in where if item != own],
        )
    return sides, where, link.dataset if link else None
