"""A follow-up changes the request before it and keeps the rest."""

from dataclasses import replace

from geda.catalog.catalog import Entry
from geda.planning.builtin import analysis_follow_up, defaults
from geda.planning.builtin.follow_up import asks_about_the_last_row
from geda.planning.builtin.parse import NotUnderstood
from geda.planning.builtin.passes.periods import shifted
from geda.planning.builtin.request import Figure, Request
from geda_functions import Filter, Group
from geda_functions.arguments import Stat
from geda_functions.engine import periods

_ONE_OFF = {
    "their",
    "sheet",
    "formula",
    "yes_no",
    "again",
    "correct",
    "only",
    "also",
    "that",
    "added_group",
    "anaphor",
    "each_row",
    "all_time",
}


def counting_units(entry: Entry, last: Request, new: Request) -> Request:
    """After a total of hours, "how many of those" are hours too."""
    before = last.figures[0] if len(last.figures) == 1 else Figure()
    field = entry.dataset.fields.get(before.of or "")
    summed = field is not None and field.additive and not field.currency and before.stat in (None, "sum")
    counting = [figure.stat for figure in new.figures] == ["count"] and not new.rows
    if field and not field.currency and new.has("money") and new.figures == [Figure()]:
        return replace(new, figures=[Figure(defaults.main_figure(entry, new))])  # "how much money is that?"
    return replace(new, figures=[before]) if summed and counting and new.has("that") else new


def merged(last: Request, new: Request, instead: bool) -> Request:
    if new.has("not") and not (new.filters or new.thresholds) and last.filters and new.spend("not"):
        new.filters = [last.filters[-1].model_copy(update={"negate": not last.filters[-1].negate})]
        last = replace(last, filters=last.filters[:-1])  # "and how many were not?"
    if (
        last.found
        and (new.has("their") or asks_about_the_last_row(new, last))
        and (new.figures or new.subjects)
        and not new.has("superlative", "chart", "sheet")
    ):
        # "And what is their quota?" is about those that the last answer named.
        named = {item.column for item in new.filters}
        kept = [item for item in last.filters if item.op == "during" and item.column not in named]
        subjects = [subject for subject in new.subjects if subject.column != last.found.column]
        return replace(
            new, filters=[*kept, last.found, *new.filters], subjects=subjects, cues=new.cues - {"anaphor"}
        )
    stats = [
        figure.stat for figure in new.figures if figure.of is None and figure.stat not in (None, "count")
    ]
    if (
        stats
        and new.has("that")
        and len(last.groups) == len(last.figures) == 1
        and last.figures[0].stat in (None, "sum")
        and not new.groups
    ):
        # "The average of those" is taken over the last table's rows.
        if last.limit:
            raise NotUnderstood(
                "Ask that as a whole question, such as 'average sales of the top 5 products'."
            )
        figure = replace(last.figures[0], stat=stats[0], over=last.groups[0] if stats[0] != "sum" else None)
        return replace(
            last.copy(),
            figures=[figure],
            groups=[],
            chart=None,
            notes=[],
            cues=set(),
            sort=None,
            limit=None,
        )
    if (
        (instead or not last.groups)
        and new.has("superlative")
        and not (last.subjects or new.filters or new.has("which", "who"))
        and [f.stat for f in last.figures] == ["mean"]
        and not (new.figures or new.subjects or new.limit)
    ):
        stat: Stat = "max" if new.sort == "descending" else "min"  # "the max instead"
        return replace(last.copy(), figures=[replace(last.figures[0], stat=stat)], notes=[])
    part = [item for item in last.filters if item.op != "during"][-1:]
    if (
        new.has("share")
        and new.has("that")
        and part
        and not (new.part or last.part or last.groups or new.groups)
    ):
        kept = [item for item in last.filters if item not in part]  # "what is that as a share of all?"
        return replace(last.copy(), filters=kept, part=part, cues={"share"}, notes=[])
    request = last.copy()
    request.dataset, request.notes = new.dataset, list(new.notes)
    request.cues = (request.cues - _ONE_OFF) | (new.cues - {"anaphor"})
    unit = next((u for u in ("year", "quarter", "month") if new.has(f"{u}_before", f"{u}_after")), None)
    steps = 1 if new.spend(f"{unit}_after") else -1
    new.spend(f"{unit}_before")
    dated = [item for item in last.filters if item.op == "during" and (unit != "year" or _year(item))]
    if unit and dated:
        new.filters = [item for item in new.filters if item.op != "during"]
        new.filters.append(
            dated[0].model_copy(
                update={"values": [shifted(str(value), unit, steps) for value in dated[0].values]}
            )
        )
    _merge_filters(request, new)
    if new.has("all_time"):
        request.filters = [item for item in request.filters if item.op != "during" or not _year(item)]
        request.filters += [
            Filter(column=item.column, op="during", values=["1900.."])
            for item in request.filters
            if item.op == "during"
        ][:1]
    if new.has("superlative", "who") and new.spend("guessed_subject") and last.groups:
        new.subjects = []  # "who is top?" of the last table
    if (
        new.has("superlative")
        and (last.groups or last.subjects)
        and not new.groups
        and all(s.column in {g.column for g in [*last.groups, *last.subjects]} for s in new.subjects)
    ):
        # A question about the last table: "when was the peak?"
        asked = [g for g in last.groups if g.column in {s.column for s in new.subjects}] or last.groups
        request.subjects, request.groups = last.subjects or asked, [] if not last.subjects else last.groups
        request.cues -= {"chart", "plural", "pivot", "over_time"} - new.cues
        request.chart, request.limit = None, None if not new.has("again") else request.limit
    elif (
        not new.figures
        and not new.subjects
        and new.has("which", "who", "list")
        and new.has("that", "which_one")
        and last.figures
        and last.figures[0].stat in ("count", "distinct")
    ):
        # "Which ones?" after a count.
        request.subjects = [Group(column=last.figures[0].of)] if last.figures[0].of else []
        request.figures, request.rows = [], not request.subjects
        request.cues |= {"plural", "list"}
    elif (
        (new.has("only") or all(item.negate for item in new.filters))
        and new.filters
        and not new.has("which", "who", "list")
        and last.figures
    ):
        pass  # the clients in "just for council clients" are not asked for
    elif new.subjects or (new.rows and not new.figures and new.has("which", "who", "list")):
        if last.has("chart"):
            request.groups = [*request.groups, *new.subjects] if not instead else new.subjects
        else:
            request.subjects, request.rows = new.subjects, new.rows or (last.rows and last.has("superlative"))
            if not new.figures and not new.has("superlative") and not last.has("superlative"):
                request.figures, request.groups = [], []
    if new.groups:
        adding = (
            new.has("added_group", "also", "breakdown", "splitting") or not last.figures
        ) and not instead
        if last.has("superlative") and last.subjects and instead:
            request.subjects = new.groups
        else:
            request.groups = list(dict.fromkeys([*request.groups, *new.groups])) if adding else new.groups
    redrawn = (
        last.has("chart", "compare")
        and not instead
        and all(f.stat is None and f.of in {g.column for g in last.groups} for f in new.figures)
    )
    redrawn = redrawn or (
        new.has("only")
        and all(f.stat in (None, "count") for f in new.figures)
        and bool(new.filters or new.thresholds)
        and bool(last.figures)
    )
    if (
        new.figures
        and not redrawn
        and not (new.has("superlative") and not any(f.of for f in new.figures) and last.figures)
    ):
        _merge_figures(request, last, new)
    for name in (
        "sort",
        "limit",
        "skip",
        "currency",
        "chart",
        "facet",
        "name",
        "part",
        "labels",
        "amount",
        "absent",
    ):
        if getattr(new, name):
            setattr(request, name, getattr(new, name))
    request.numbers |= new.numbers
    analysis_follow_up.carry_over(request, last, new)
    return request


def _year(condition: Filter) -> str:
    text = str(condition.values[0])
    return text[:4] if text[:4].isdigit() else ""


def _merge_filters(request: Request, new: Request) -> None:
    adding = new.has("also", "compare", "versus", "difference", "growth", "change") and not new.has("only")
    dated = next((item.column for item in request.filters if item.op == "during"), None)
    for condition in new.filters:
        if dated and condition.op == "during" and not new.has("names_a_date"):
            condition = condition.model_copy(update={"column": dated})
        in_part = any(item.column == condition.column for item in request.part)
        pool = request.part if in_part else request.filters
        same = [
            item
            for item in pool
            if item.column == condition.column and item.negate == condition.negate and not condition.negate
        ]
        if (
            condition.op == "during"
            and same
            and same[0].op == "during"
            and str(condition.values[0]) not in periods.WEEKDAYS
        ):
            condition, same = _period_after(condition, same)
        if adding and same and len(condition.values) == 1:
            condition = condition.model_copy(
                update={"values": list(dict.fromkeys([*same[0].values, *condition.values]))}
            )
            request.contrast = condition.column
        pool[:] = [*(item for item in pool if item not in same), condition]
    new.thresholds = [
        replace(request.thresholds[-1], op=one.op, value=one.value)
        if one.figure.label == "as before" and request.thresholds
        else replace(one, figure=request.figures[0])
        if one.figure.label == "as before" and request.figures
        else one
        for one in new.thresholds
    ]
    replaced = {threshold.figure.of for threshold in new.thresholds}
    request.thresholds = [*(t for t in request.thresholds if t.figure.of not in replaced), *new.thresholds]
    request.contrast = new.contrast or request.contrast
    if not any(len(item.values) > 1 for item in request.filters if item.column == request.contrast):
        request.contrast = None


def _period_after(new: Filter, old: list[Filter]) -> tuple[Filter, list[Filter]]:
    """After Q1 2023, "and Q2?" keeps the year and "and 2022?" keeps the quarter.

    Returns what it replaces too.
    """
    dated = next((item for item in old if _year(item)), None)
    text = str(new.values[0])
    if _year(new):
        if dated and len(text) == 4 and len(new.values) == 1 and len({str(v)[:4] for v in dated.values}) == 1:
            values = [str(value).replace(_year(dated), text) for value in dated.values]
            whole = all(_year(dated) == part[:4] for value in dated.values for part in str(value).split(".."))
            return new.model_copy(update={"values": values}) if whole else new, [dated]
        return new, [dated] if dated and len(text) == 4 else [] if len(text) == 4 else old
    if dated is None:
        return new, old

    def with_year(part: str) -> str:
        return (
            f"{_year(dated)}-{periods.MONTHS.index(part) + 1:02}"
            if part in periods.MONTHS
            else f"{_year(dated)}-{part}"
        )

    return new.model_copy(
        update={"values": ["..".join(map(with_year, str(value).split(".."))) for value in new.values]}
    ), old


def _merge_figures(request: Request, last: Request, new: Request) -> None:
    before = last.figures[0] if last.figures else Figure()
    counting = before.stat in ("count", "distinct")

    def inherit(figure: Figure) -> Figure:
        if figure.of is None and figure.stat != "count":
            return replace(before, stat=figure.stat or before.stat) if not counting else figure
        if figure.stat == "count" and before.stat == "distinct" and not new.rows and new.has("that"):
            return before
        keeps = (
            not counting
            and not new.has("superlative")
            and figure.of != before.of
            and (before.stat != "sum" or new.has("sum"))
        )
        return replace(
            figure,
            stat=figure.stat or (before.stat if keeps else None),
            over=figure.over or (before.over if keeps else None),
        )

    figures = list(map(inherit, new.figures))
    drawn_twice = last.has("chart") and last.chart == "scatter" and len(last.figures) < 2
    request.figures = [*last.figures, *figures] if new.has("also") or drawn_twice else figures
    if (
        not new.subjects
        and not last.has("superlative")
        and not last.figures
        and not last.has("chart", "column")
    ):
        counted = figures[0].stat == "count" and last.subjects
        request.figures = [Figure(last.subjects[0].column, "distinct")] if counted else request.figures
        request.subjects, request.rows = [], False
        request.cues -= {"plural", "list", "list_word", "who"} - new.cues
