"""Analyses: describing, correlating, outliers, forecasts, what drove a change and what stands out."""

from dataclasses import replace

import pandas as pd

from geda.catalog.catalog import Entry
from geda.plans.plan import PREVIOUS, Call, call
from geda.rules import defaults
from geda.rules.forms.charts import chart
from geda.rules.forms.comparisons import comparison
from geda.rules.forms.leftovers import conditions, finished, named_columns
from geda.rules.forms.questions import summary
from geda.rules.forms.rows import rows
from geda.rules.forms.shaping import is_unique
from geda.rules.passes.periods import CHANGES
from geda.rules.request import Figure, Request
from geda_functions import Ambiguous, Filter, Measure, Unanswerable
from geda_functions.dataset import NO_YEAR
from geda_functions.engine import periods

_DAYS = {"day": 1, "week": 7, "month": 30, "quarter": 91, "year": 365}


def description(entry: Entry, request: Request) -> list[Call] | None:
    """With a breakdown or a statistic, "summarize" only opens a plain question."""
    if request.function != "describe":
        return None
    stated = any(figure.stat or figure.per for figure in request.figures)
    if (
        request.groups
        or stated
        or request.has("chart", "superlative", "distribution", "over_time", "compare", *CHANGES)
    ):
        return None
    if request.has("sheet") and request.figures and request.subjects:
        return None
    columns = named_columns(request)
    where = _one_version(entry, request, conditions(entry, request))
    currency = _one_currency(entry, request, where, columns)
    return finished(request, call("describe", entry.name, columns=columns, where=where, currency=currency))


def correlation(entry: Entry, request: Request) -> list[Call] | None:
    if request.function != "correlate" or request.has("chart"):
        return None
    columns = [figure.of for figure in request.figures if figure.of]
    if (
        request.subjects
        or any(figure.stat or figure.per for figure in request.figures)
        or len(request.groups) > 1
    ):
        return None
    if request.groups and (len(columns) != 2 or is_unique(entry, request.groups[0].column)):
        return None
    columns = columns[::-1] if request.has("y_first") and len(columns) == 2 else columns
    group, request.groups = next(iter(request.groups), None), []
    weakest = len(columns) != 2 and request.sort == "ascending" and request.has("superlative")
    if len(columns) != 2:
        request.spend("superlative", "pivot", "most")
        request.sort = request.limit = None
    request.spend("correlation", "relation", "versus", "column", "yes_no", "much")
    where = _one_version(entry, request, conditions(entry, request))
    currency = _one_currency(entry, request, where, columns)
    arguments = {"columns": columns, "where": where, "group": group, "weakest": weakest, "currency": currency}
    return finished(request, call("correlate", entry.name, **arguments))


def outliers(entry: Entry, request: Request) -> list[Call] | None:
    if request.function != "find_outliers":
        return None
    asked = [group for group in request.subjects if not is_unique(entry, group.column)]
    groups = [*asked, *(group for group in request.groups if group.step or asked or request.has("of_result"))]
    groups += [figure.over for figure in request.figures if figure.over]
    within = [group for group in request.groups if group not in groups]
    if groups:
        groups, within = [*groups, *within], []
        figures = [replace(figure, over=None) for figure in request.figures] or [Figure()]
        measures = [defaults.measure(entry, request, figure) for figure in figures]
    else:
        request.subjects = []
        measures = [Measure(of=column) for column in named_columns(request)]
    request.groups, request.subjects = [], []
    request.spend("chart", "over_time")
    where = _one_version(entry, request, conditions(entry, request))
    currency = _one_currency(entry, request, where, [measure.of for measure in measures if measure.of])
    arguments = {
        "measures": measures,
        "where": where,
        "groups": groups,
        "within": within,
        "currency": currency,
    }
    counted = request.has("counted", "yes_no")
    return finished(request, call("find_outliers", entry.name, count=counted, **arguments))


def forecast(entry: Entry, request: Request) -> list[Call] | None:
    if request.function != "forecast":
        return None
    time = entry.dataset.time
    if time is None:
        raise Unanswerable(f"{entry.name} has no dates, so it has no trend to follow.")
    steps = [group.step for group in [*request.groups, *request.subjects] if group.step]
    request.groups = [group for group in request.groups if not group.step]
    request.subjects = [group for group in request.subjects if not group.step]
    if len(request.figures) > 1:
        raise Unanswerable("I forecast one figure at a time; name one.")
    counted = request.rows or not defaults.number_fields(entry) or entry.stack.kind == "staff"
    figure = request.figures[0] if request.figures else Figure(stat="count" if counted else None)
    steps += [figure.over.step] if figure.over and figure.over.step else []
    measure = defaults.measure(entry, request, replace(figure, over=None))
    where, period = _target(entry, request, conditions(entry, request))
    where = _one_version(entry, request, where)
    step, ahead = next(iter(steps), None), request.arguments.get("ahead", 0 if request.has("trend") else 3)
    if (unit := request.arguments.get("unit")) in _DAYS:
        grain = entry.dataset.fields[time].grain
        step = step or (
            unit if grain == "day" and unit in ("day", "week") else "month" if grain == "day" else grain
        )
        if step not in _DAYS or _DAYS[unit] < _DAYS[step]:
            raise Unanswerable(f"The figures go by {step}, so I cannot forecast {unit}s.")
        ahead = round(ahead * _DAYS[unit] / _DAYS[step]) if unit != "year" or step != "month" else ahead * 12
    request.spend(
        "chart", "over_time", "yes_no", "rise", "fall", "growth", "much", "week", "month", "quarter"
    )
    currency = _one_currency(entry, request, where, [measure.of] if measure.of else [])
    arguments = {"measure": measure, "where": where, "step": step, "period": period, "currency": currency}
    return finished(request, call("forecast", entry.name, ahead=None if period else ahead, **arguments))


def _target(entry: Entry, request: Request, where: list[Filter]) -> tuple[list[Filter], str | None]:
    """A period that the data has not reached is what to forecast. Any other is what to learn from."""
    time = entry.dataset.time or ""
    dated = [item for item in where if item.column == time and item.op == "during" and not item.negate]
    last = defaults.peek(entry, [item for item in where if item not in dated])[time].max()
    for item in () if pd.isna(last) else dated:
        text = str(item.values[0])
        if request.has("trend") or text in periods.WEEKDAYS:
            continue
        asked = periods.parse(text)
        learning = request.arguments.get("ahead") or (
            len(dated) > 1 and item is not max(dated, key=lambda d: str(d.values))
        )
        if asked.yearless and text in periods.MONTHS:
            text = f"{last.year + (asked.first.month <= last.month)}-{asked.first.month:02}"
        elif learning and asked.last <= last.date().replace(month=12, day=31):
            continue
        if len(item.values) > 1:
            raise Unanswerable("I forecast one period at a time, or a run such as 'the next 6 months'.")
        return [other for other in where if other is not item], text
    return where, None


def drivers(entry: Entry, request: Request) -> list[Call] | None:
    if request.function != "explain_change":
        return None
    groups = [*request.groups, *request.subjects]
    request.groups, request.subjects, request.sort, request.limit, request.rows = [], [], None, None, False
    request.spend(
        "superlative", "percent", "share", "growth", "more", "less", "which", "most", "chart", "each_row"
    )
    request.cues |= {"change"}
    request.filters = [_with_year(entry, item) for item in request.filters]
    found = comparison(entry, request)
    sides = found[0].arguments.get("sides", []) if found and len(found) == 1 else []
    if not found or len(sides) != 2 or found[0].arguments.get("groups"):
        raise Ambiguous("Between which two periods? For example: what drove the change from 2023 to 2024?")
    kept = {name: found[0].arguments.get(name) for name in ("sides", "where", "currency", "other")}
    return finished(request, call("explain_change", found[0].arguments["data"], groups=groups, **kept))


def _with_year(entry: Entry, condition: Filter) -> Filter:
    """A lone month or quarter needs its year, to be set against the one before."""
    text = str(condition.values[0]) if condition.op == "during" and len(condition.values) == 1 else ""
    if text not in (*periods.MONTHS, "Q1", "Q2", "Q3", "Q4"):
        return condition
    years = entry.dataset.fields[condition.column].load().dt.year.dropna().unique()
    if len(years) > 1:
        raise Ambiguous(f"{text} of which year?", [f"{text} {year:.0f}" for year in sorted(years)[-8:]])
    part = text if text[0] == "Q" else f"{periods.MONTHS.index(text) + 1:02}"
    dated = len(years) and years[0] != NO_YEAR
    return condition.model_copy(update={"values": [f"{years[0]:.0f}-{part}"]}) if dated else condition


def highlights(entry: Entry, request: Request) -> list[Call] | None:
    if request.function != "find_highlights":
        return None
    if request.groups or request.has("of_result", "over_time", "chart"):
        calls = next(calls for form in (chart, comparison, rows, summary) if (calls := form(entry, request)))
        return [*calls, call("find_highlights", PREVIOUS)]
    try:
        figure = request.figures[0] if request.figures else Figure(defaults.main_figure(entry, request))
    except Ambiguous as doubt:
        figure = Figure(
            next((name for name in doubt.options[::-1] if defaults.adds_up(entry, name)), doubt.options[-1])
        )
        request.note(f"Looked mainly at {figure.of}; name another column to look at that.")
    except Unanswerable:
        figure = Figure(stat="count")
    if entry.stack.kind == "staff" and figure.stat is None:
        figure = replace(figure, stat="mean")
    request.subjects = []
    measure = defaults.measure(entry, request, figure)
    where = _one_version(entry, request, conditions(entry, request))
    request.spend("superlative", "most")
    request.sort = request.limit = None
    currency = _one_currency(entry, request, where, [])
    return finished(
        request, call("find_highlights", entry.name, measure=measure, where=where, currency=currency)
    )


def _one_version(entry: Entry, request: Request, where: list[Filter]) -> list[Filter]:
    scenario = defaults.scenario_values(entry)
    if scenario and "Actual" in scenario[1] and all(item.column != scenario[0] for item in where):
        request.note(f"Used the {scenario[1]['Actual']} figures.")
        return [*where, Filter(column=scenario[0], values=[scenario[1]["Actual"]])]
    return where


def _one_currency(entry: Entry, request: Request, where: list[Filter], columns: list[str]) -> str | None:
    """Amounts in several currencies are analysed in the commonest, unless the prompt names one."""
    names = columns or defaults.number_fields(entry)
    mixed = [
        name
        for name in names
        if name not in entry.dataset.fields or callable(entry.dataset.fields[name].currency)
    ]
    if request.currency or not mixed:
        return request.currency
    found = defaults.peek(entry, where)
    for each in map(found.currencies, mixed):
        if each is not None and not isinstance(each, str):
            request.note(
                f"The amounts are in several currencies, so I used {each.mode()[0]}; "
                "name another to change that."
            )
            return str(each.mode()[0])
    return None
