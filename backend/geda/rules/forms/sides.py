"""What a comparison sets against what."""

import re

from geda.catalog.catalog import Entry
from geda.catalog.words import name_words
from geda.rules import defaults
from geda.rules.forms.shaping import is_a_choice
from geda.rules.request import Figure, Request
from geda_functions import Filter, Measure
from geda_functions.engine import periods

BUDGET = ("over_budget", "under_budget")
# The measures, base first; the filters for all; and the base's dataset, if it is another.
Sides = tuple[list[Measure], list[Filter], str | None]


def find_sides(entry: Entry, request: Request) -> Sides | None:
    scenario = defaults.scenario_values(entry)
    if scenario and "Actual" in scenario[1]:
        budgeted = _budget_rows(entry, request, *scenario)
    else:
        budgeted = _budget_column(entry, request)
    return budgeted or _named_sides(entry, request) or _earlier_period(entry, request)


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
    several = list(filter(is_a_choice, request.filters))
    if not several:
        return _two_figures(entry, request)
    either = request.has("either") and not request.has("more", "less", "which", "who")
    if len(request.figures) > 1 or (either and not request.contrast):
        return None
    condition = min(several, key=lambda item: (item.column != request.contrast, item.op != "during"))
    measure, values = _one_measure(entry, request), list(condition.values)
    directed = request.has("more", "less", "gt", "lt", "signed", "ratio")
    choosing = request.has("which", "who") and not request.subjects
    if condition.op == "during" and not directed and not set(values) & set(periods.WEEKDAYS):
        values.sort(key=lambda value: periods.parse(str(value)).first)
        request.cues.add("chronological")
    elif (directed or request.has("growth", "percent")) and not request.base_first and not choosing:
        values.reverse()
    sides = [_side(measure, condition, value) for value in values]
    return sides, [item for item in request.filters if item is not condition], None


def _two_figures(entry: Entry, request: Request) -> Sides | None:
    """ "Sales against costs", unless they are only to stand side by side for each group."""
    counts = {figure.stat in ("count", "distinct") for figure in request.figures}
    if len(request.figures) != 2 or len(counts) != 1:
        return None
    side_by_side = request.has("compare", "versus")
    if not (side_by_side or request.has("difference", "more", "less", "gt", "lt", "ratio")):
        return None
    if side_by_side and (request.groups or request.subjects) and not request.has("difference"):
        return None
    sides = [defaults.measure(entry, request, figure) for figure in request.figures]
    return sides if side_by_side else sides[::-1], list(request.filters), None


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


def _budget_rows(entry: Entry, request: Request, column: str, values: dict[str, str]) -> Sides | None:
    """Budget against actual, where a column says which of them each row is."""
    actual = values["Actual"]
    named = [value for item in request.filters if item.column == column for value in item.values]
    named_plans = [value for value in named if value != actual]
    plans = named_plans or [value for scenario, value in values.items() if scenario != "Actual"][:1]
    other_contrast = len(named) < 2 and any(
        len(item.values) > 1 and item.column != column for item in request.filters
    )
    if len(plans) != 1 or (other_contrast and not request.has(*BUDGET)):
        return None
    against = named and named != [actual] and request.has("versus", "compare", "gt", "lt", "used_up", "more")
    if not (len(named) == 2 or request.has(*BUDGET, "difference", "remaining") or against):
        return None
    request.cues |= {"budget", "remainder"} if request.spend("remaining") else {"budget"}
    measure, condition = _one_measure(entry, request), Filter(column=column)
    order = named[::-1] if request.has("signed") and len(named) == 2 else [plans[0], actual]
    sides = [_side(measure, condition, value) for value in order]
    return sides, [item for item in request.filters if item.column != column], None


def _budget_column(entry: Entry, request: Request) -> Sides | None:
    """Budget against actual, where each has a column."""
    fields = entry.dataset.fields
    budgets = [
        name
        for name, f in fields.items()
        if f.kind == "number" and f.additive and _is_allowance(entry, name, request)
    ]
    asked = [figure.of for figure in request.figures if figure.of and figure.of in fields]
    budget = next((name for name in asked if name in budgets), budgets[0] if len(budgets) == 1 else None)
    if budget is None or not _is_against_budget(request, budget, asked):
        return None
    actual = _actual_column(entry, budget, asked)
    if actual is None or (_counts_rows(request) and not request.has("count_groups")):
        return None
    request.cues.add("budget")
    if request.spend("remaining"):
        request.cues.add("remainder")
    link = fields[budget].link
    sides = [Measure(of=fields[budget].linked_name or budget), Measure(of=actual)]
    where, year = list(request.filters), re.search(r"\b20[0-9]{2}\b", budget)
    if link and year and (time := entry.dataset.time):  # a budget for one year, in a table without dates
        own = Filter(column=time, op="during", values=[year[0]])
        sides[1] = sides[1].model_copy(update={"where": [own]})
        where = [item for item in where if item != own]
    return sides, where, link.dataset if link else None


def _is_allowance(entry: Entry, name: str, request: Request) -> bool:
    limit = "limit" in name_words(name) and any(figure.of == name for figure in request.figures)
    return limit or "budget" in defaults.meanings(entry, name)


def _is_against_budget(request: Request, budget: str, asked: list[str]) -> bool:
    """Whether the words compare with the budget, and not two figures or two values with each other."""
    several = [item.column for item in request.filters if len(item.values) > 1]
    if request.contrast in several:
        return False
    if request.has(*BUDGET):
        return True
    comparing = request.has("difference", "versus", "compare", "gt", "lt", "remaining")
    if budget in asked:
        return comparing or request.has("used_up") or (request.has("more") and asked == [budget])
    return comparing and not asked and not several


def _actual_column(entry: Entry, budget: str, asked: list[str]) -> str | None:
    """The one column to set against a budget, and money only if that is."""
    fields, main = entry.dataset.fields, entry.index.main_amount
    actuals = [name for name in asked if name != budget] or [
        name
        for name in defaults.number_fields(entry)
        if name != budget
        and fields[name].additive
        and defaults.meanings(entry, name) & {"actual", "sales", "cost", "amount"}
    ]
    if entry.users and not asked[1:] and not any("actual" in defaults.meanings(entry, n) for n in actuals):
        return None  # what was spent is in the table that looks this one up
    actuals = [name for name in actuals if fields[name].additive] or [main or ""]
    if len(actuals) != 1 and main in actuals:
        actuals = [main]
    if len(actuals) != 1 or actuals[0] not in fields or actuals[0] == budget:
        return None
    return actuals[0] if bool(fields[actuals[0]].currency) == bool(fields[budget].currency) else None


def _counts_rows(request: Request) -> bool:
    """ "How many are over budget", or a limit that each row is held to."""
    limited = bool(request.thresholds) and not any(t.figure.label for t in request.thresholds)
    return limited or any(figure.stat == "count" for figure in request.figures)
