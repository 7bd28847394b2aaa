"""How a follow-up changes the filters, periods and thresholds of the request before it."""

from dataclasses import replace

from geda.rules.passes.periods import shifted
from geda.rules.request import Request, Threshold
from geda_functions import Filter
from geda_functions.engine import periods


def merge_filters(request: Request, last: Request, new: Request) -> None:
    _step_the_period(last, new)
    dated = next((item.column for item in request.filters if item.op == "during"), None)
    for condition in new.filters:
        if dated and condition.op == "during" and not new.has("names_a_date"):
            condition = condition.model_copy(update={"column": dated})
        _merge_filter(request, new, condition)
    new.thresholds = [_on_the_last_figure(threshold, request) for threshold in new.thresholds]
    replaced = {threshold.figure.of for threshold in new.thresholds}
    request.thresholds = [*(t for t in request.thresholds if t.figure.of not in replaced), *new.thresholds]
    request.contrast = new.contrast or request.contrast
    if not any(len(item.values) > 1 for item in request.filters if item.column == request.contrast):
        request.contrast = None
    if new.has("all_time"):
        _drop_the_years(request)


def _year(condition: Filter) -> str:
    text = str(condition.values[0])
    return text[:4] if text[:4].isdigit() else ""


def _step_the_period(last: Request, new: Request) -> None:
    """ "And the year before?" gets the last period, moved."""
    unit = next((u for u in ("year", "quarter", "month") if new.has(f"{u}_before", f"{u}_after")), None)
    if unit is None:
        return
    steps = 1 if new.spend(f"{unit}_after") else -1
    new.spend(f"{unit}_before")
    if dated := [item for item in last.filters if item.op == "during" and (unit != "year" or _year(item))]:
        values = [shifted(str(value), unit, steps) for value in dated[0].values]
        new.filters = [item for item in new.filters if item.op != "during"]
        new.filters.append(dated[0].model_copy(update={"values": values}))


def _drop_the_years(request: Request) -> None:
    request.filters = [item for item in request.filters if item.op != "during" or not _year(item)]
    if yearless := [item for item in request.filters if item.op == "during"]:
        request.filters.append(Filter(column=yearless[0].column, op="during", values=["1900.."]))


def _merge_filter(request: Request, new: Request, condition: Filter) -> None:
    """A filter replaces those on its column, or joins them after a word such as "also"."""
    in_part = any(item.column == condition.column for item in request.part)
    pool = request.part if in_part else request.filters
    same = [
        item for item in pool if item.column == condition.column and not (item.negate or condition.negate)
    ]
    both_periods = same and condition.op == same[0].op == "during"
    if both_periods and str(condition.values[0]) not in periods.WEEKDAYS:
        condition, same = _period_after(condition, same)
    adding = new.has("also", "compare", "versus", "difference", "growth", "change") and not new.has("only")
    if adding and same and len(condition.values) == 1:
        values = list(dict.fromkeys([*same[0].values, *condition.values]))
        condition = condition.model_copy(update={"values": values})
        request.contrast = condition.column
    pool[:] = [*(item for item in pool if item not in same), condition]


def _on_the_last_figure(threshold: Threshold, request: Request) -> Threshold:
    """ "And above 500?" names no figure of its own."""
    if threshold.figure.label != "as before":
        return threshold
    if request.thresholds:
        return replace(request.thresholds[-1], op=threshold.op, value=threshold.value)
    return replace(threshold, figure=request.figures[0]) if request.figures else threshold


def _period_after(new: Filter, old: list[Filter]) -> tuple[Filter, list[Filter]]:
    """After Q1 2023, "and Q2?" keeps the year and "and 2022?" keeps the quarter.

    Returns what it replaces too.
    """
    dated = next((item for item in old if _year(item)), None)
    if _year(new):
        if len(str(new.values[0])) != 4:
            return new, old
        return (_same_part_of(new, dated), [dated]) if dated else (new, [])
    if dated is None:
        return new, old
    year = _year(dated)
    values = ["..".join(_in_year(year, part) for part in str(value).split("..")) for value in new.values]
    return new.model_copy(update={"values": values}), old


def _same_part_of(year: Filter, dated: Filter) -> Filter:
    """The last period in another year, if it lay within one."""
    within_one = all(_year(dated) == part[:4] for value in dated.values for part in str(value).split(".."))
    if len(year.values) > 1 or not within_one:
        return year
    values = [str(value).replace(_year(dated), str(year.values[0])) for value in dated.values]
    return year.model_copy(update={"values": values})


def _in_year(year: str, part: str) -> str:
    return f"{year}-{periods.MONTHS.index(part) + 1:02}" if part in periods.MONTHS else f"{year}-{part}"
