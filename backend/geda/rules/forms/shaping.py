"""From a request to the measures, filters and groups that the summarising functions share."""

from dataclasses import dataclass, field, replace

from geda.catalog import concepts
from geda.catalog.catalog import Entry
from geda.catalog.words import name_words
from geda.rules import defaults
from geda.rules.passes.parse import DATES
from geda.rules.request import Figure, Request
from geda_functions import Filter, Group, Measure
from geda_functions.arguments import Display, Having, Sort, Stat
from geda_functions.engine import periods


@dataclass
class Shape:
    measures: list[Measure]
    where: list[Filter]
    groups: list[Group]
    having: list[Having] = field(default_factory=list)
    sort: Sort | None = None
    limit: int | None = None
    per_group: bool = False


def is_unique(entry: Entry, name: str) -> bool:
    return name in entry.stack.fields and entry.stack.is_unique(name)


def is_a_choice(condition: Filter) -> bool:
    """Whether a filter names several values or periods, which may be set against each other."""
    return len(condition.values) > 1 and not condition.negate and condition.op in ("=", "during")


def row_label(entry: Entry) -> Group | None:
    return Group(column=entry.dataset.label) if entry.dataset.label else None


def things(entry: Entry, request: Request) -> list[Group]:
    """What the answer has one row for, beside the breakdowns."""
    label = row_label(entry)
    by_row = (request.spend("each_row") and not request.groups) or (
        (request.rows or request.has("which_one"))
        and request.has("superlative", "sort")
        and not request.subjects
    )
    return request.subjects or ([label] if by_row and label else [])


def split_thresholds(
    entry: Entry, request: Request, groups: list[Group]
) -> tuple[list[Filter], list[Having]]:
    """A threshold on a sum is meant of each named thing's total, unless the words put it on the rows."""
    where, having = [], []
    grouped = bool(groups) and not all(is_unique(entry, group.column) for group in groups)
    for threshold in request.thresholds:
        figure = threshold.figure
        if figure.label == "change":
            request.cues.add("threshold")  # for a comparison to spend
            continue
        total = (
            grouped
            and not threshold.of_rows
            and threshold.op != "="
            and not request.has("single")
            and (figure.per or defaults.adds_up(entry, figure.of))
        )
        if (figure.stat and groups) or figure.stat in ("count", "distinct") or total:
            having.append(
                Having(
                    measure=defaults.measure(entry, request, figure), op=threshold.op, value=threshold.value
                )
            )
        else:
            where.append(threshold.on_rows)
    return where, having


def finest_step(values: list[str | float | bool]) -> str:
    grains = [
        periods.parse(str(value)).grain if value not in periods.WEEKDAYS else "weekday" for value in values
    ]
    return min(grains, key=("weekday", "day", "month", "quarter", "year").index)


def spread(request: Request, condition: Filter) -> Group | None:
    """One row for each of a filter's values, where they are single things or whole periods."""
    if condition.op != "during":
        return Group(column=condition.column)
    if any(mark in str(value) for value in condition.values for mark in ("..", "H")):
        return None
    step = "fiscal year" if str(condition.values[0]).startswith("FY") else finest_step(condition.values)
    return Group(column=condition.column, step=step)


def usual_limit(request: Request) -> int:
    """ "The best customers" are five, and "the best customer" is one."""
    return 5 if request.has("plural") and not request.skip else 1


def shape(entry: Entry, request: Request, *, drawn: bool = False) -> Shape:
    subjects = things(entry, request)
    extra, having = split_thresholds(
        entry, request, subjects or (request.groups if any(t.figure.stat for t in request.thresholds) else [])
    )
    figures = request.figures or [_default_figure(entry, request, having)]
    groups = [*request.groups, *subjects]
    if ranked := request.spend("superlative"):
        figures, groups, subjects = _for_ranking(request, figures, groups, subjects)
    if having and not request.figures:
        measures = [having[0].measure]
    else:
        measures = [defaults.measure(entry, request, figure) for figure in figures]
    groups = _with_contrasts(entry, request, groups, measures, drawn)
    display = _display(request)
    groups = _with_time(entry, request, groups, display)
    if display:
        measures = _shown_as(display, request, measures, figures)
    where = [*request.filters, *extra]
    where += defaults.implied_filters(entry, request, measures, groups)
    sort = request.sort if groups and (subjects or not ranked) and not request.spend("alphabetical") else None
    limit = request.limit or (usual_limit(request) if ranked and subjects else None)
    per_group = (
        limit is not None and bool(request.groups) and subjects != request.groups[-1:] and len(groups) > 1
    )
    return Shape(measures, where, groups, having, sort or ("descending" if limit else None), limit, per_group)


def _for_ranking(
    request: Request, figures: list[Figure], groups: list[Group], subjects: list[Group]
) -> tuple[list[Figure], list[Group], list[Group]]:
    """A superlative either ranks the subjects or, with none, takes a figure's extreme."""
    if not subjects and request.groups and (request.limit or request.spend("common")):
        subjects = request.groups[-1:]
    sized = request.has("much") and not request.has("which", "who", "plural") and not request.limit
    if sized and len(subjects) == 1 and not request.groups and figures[0].stat in (None, "sum"):
        # "How much did we take in our best month?" asks for the figure.
        figures, groups, subjects = [replace(figures[0], over=subjects[0])], [], []
    extreme: Stat = "max" if request.sort == "descending" else "min"
    if not subjects:  # "the highest salary", overall or for each group
        figures = [
            replace(f, stat=extreme)
            if f.stat in (None, "sum") or (f.stat == "mean" and not groups and not f.over and not f.per)
            else f
            for f in figures
        ]
    elif request.has("single") or figures[0].over:
        figures = [replace(f, stat=f.stat or extreme) for f in figures]
    return figures, groups, subjects


def _with_time(entry: Entry, request: Request, groups: list[Group], display: Display | None) -> list[Group]:
    """Growth and the like need a period to go by, and a date with a step replaces the same date without."""
    timed = display not in (None, "share") or request.spend("over_time")
    if timed and not any(_is_time(entry, group) for group in groups):
        groups = [defaults.time_group(entry, request), *groups]
    stepped = {group.column for group in groups if group.step}
    groups = [group for group in groups if group.step or group.column not in stepped]
    return [_stepped(entry, request, group) for group in dict.fromkeys(groups)]


def _shown_as(
    display: Display, request: Request, measures: list[Measure], figures: list[Figure]
) -> list[Measure]:
    n = request.numbers.get("window")
    if display in ("share", "running total", "year to date") and not any(figure.stat for figure in figures):
        measures = [m.model_copy(update={"stat": "sum"}) if m.stat == "mean" else m for m in measures]
        request.notes = [note for note in request.notes if defaults.AVERAGED not in note]
    if display == "moving average" and not n:
        request.note("The moving average is over 3 periods.")
    return [m.model_copy(update={"show_as": display, "where": request.part, "n": n or m.n}) for m in measures]


def _default_figure(entry: Entry, request: Request, having: list[Having]) -> Figure:
    """With no figure named: people, and rows asked for in the plural, are counted; money is added up."""
    sized = (
        (defaults.is_roster(entry) and not request.has("money"))
        or not defaults.number_fields(entry)
        or request.spend("by_count", "common")
    )
    counted = (request.rows and not request.has("superlative")) or (
        request.has("distribution", "most") and entry.stack.kind not in ("sales", "cost")
    )
    counted = counted and not request.has("money")
    counted = counted and concepts.HEADER_WORDS["money_rows"].isdisjoint(name_words(entry.name))
    return (
        Figure(stat="count")
        if (sized or counted or having) and not (defaults.counter(entry) or defaults.is_unpivoted(entry))
        else Figure()
    )


def _with_contrasts(
    entry: Entry, request: Request, groups: list[Group], measures: list[Measure], drawn: bool
) -> list[Group]:
    """Asking for "sales in Spain and Italy" gets a row for each, and "combined" or "how many" one figure."""
    together = (
        request.has("sum")
        or all(m.stat in ("count", "distinct") for m in measures)
        or any(f.stat == "sum" for f in request.figures)
    )
    versions = [name for name, field in entry.dataset.fields.items() if field.exclusive]
    for condition in filter(is_a_choice, request.filters):
        apart = (
            condition.column in (request.contrast, *versions)
            or request.has("compare", "versus", "each")
            or (drawn and not request.has("sum"))
        )
        if (apart or not (together or groups or request.has("either", "share"))) and (
            group := spread(request, condition)
        ):
            if not any(own.column == group.column for own in groups):
                request.cues |= {"pivot"} if groups and not drawn else set()
                groups = [*groups, group]
            request.spend("compare", "versus")
    return groups


def _display(request: Request) -> Display | None:
    if request.spend("share"):
        return "share"
    for cue, display in (
        ("year_to_date", "year to date"),
        ("running", "running total"),
        ("moving", "moving average"),
    ):
        if request.spend(cue):
            return display  # type: ignore[return-value]
    if request.has("growth", "period_on_period") or (
        request.has("change", "difference") and not request.has("chart", "over_time")
    ):
        relative = request.has("growth", "percent") or not request.has("change", "difference")
        request.spend("growth", "period_on_period", "change", "difference", "percent", "rate", "rise")
        return "growth" if relative else "change"
    request.spend(*(["change"] if request.has("chart", "over_time") else []))
    return None


def _is_time(entry: Entry, group: Group) -> bool:
    return entry.dataset.fields[group.column].kind in DATES or group.column.casefold() in ("year", "week")


def _stepped(entry: Entry, request: Request, group: Group) -> Group:
    """A chart by a date column goes by month where days would be too many."""
    many = group.step is None and group.column == entry.dataset.time and request.has("chart")
    return defaults.time_group(entry, request) if many else group
