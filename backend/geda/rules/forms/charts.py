"""Charts, asked for by name or by the kind of question: a distribution, a relation."""

import math

from geda.catalog.catalog import Entry
from geda.plans.plan import PREVIOUS, Call, call
from geda.rules import defaults
from geda.rules.forms.comparisons import comparison
from geda.rules.forms.questions import summary
from geda.rules.forms.rows import rows
from geda.rules.forms.shaping import is_unique, row_label, shape, split_thresholds
from geda.rules.request import Figure, Request
from geda_functions import Ambiguous, Group, Measure

_RELATING = ("relation", "correlation", "versus")
_DERIVED = ("difference", "over_budget", "under_budget", "rise", "fall")


def chart(entry: Entry, request: Request) -> list[Call] | None:
    plain = [figure for figure in request.figures if figure.of and figure.stat is None and not figure.per]
    dated = any(entry.dataset.fields[group.column].kind == "date" for group in request.groups)
    two_alone = len(request.figures) == 2 and not _is_split(request)
    if two_alone and request.chart != "scatter" and request.has("chart", *_RELATING, "compare"):
        _category_among_figures(entry, request)
        plain = [figure for figure in plain if figure in request.figures]
    kind = request.chart or _implied_kind(entry, request, plain, dated)
    if not request.has("chart") and (kind is None or request.has("tabular")):
        return None
    request.spend(*_RELATING, "distribution", "breakdown", "pivot")
    if kind == "histogram" and not plain and _is_split(request):
        kind = "bar"  # of a category's counts
        request.figures = request.figures or [Figure(stat="count")]
    looks: dict[str, object] = {
        "kind": kind,
        "stacked": request.has("stacked"),
        "horizontal": request.has("horizontal"),
    }
    if kind in ("histogram", "box") or (kind == "scatter" and (len(plain) > 1 or not request.figures)):
        return [_raw(entry, request, kind, looks)]
    if request.has(*_DERIVED) and (calls := comparison(entry, request)):
        return [*calls, call("plot", PREVIOUS, **looks)]
    if _picks_before_drawing(request):
        return [*(rows(entry, request) or summary(entry, request) or []), call("plot", PREVIOUS, **looks)]
    return [_summarised(entry, request, kind, looks)]


def _is_split(request: Request) -> bool:
    return bool(request.groups or request.subjects)


def _implied_kind(entry: Entry, request: Request, plain: list[Figure], dated: bool) -> str | None:
    """A relation is drawn as a scatter plot, and a distribution as a histogram or as boxes."""
    if len(plain) == 2 and not dated and _relates(entry, request, plain):
        return "scatter"
    if not (request.has("distribution") and len(plain) == len(request.figures) == 1):
        return None
    if not _is_split(request):
        return "histogram"
    return None if defaults.adds_up(entry, plain[0].of) and entry.stack.kind != "staff" else "box"


def _relates(entry: Entry, request: Request, pair: list[Figure]) -> bool:
    """ "Price against weight", but not "actual against budget"."""
    budgeted = any("budget" in defaults.meanings(entry, figure.of or "") for figure in pair)
    if budgeted or request.has("superlative", "over_time", "yes_no"):
        return False
    no_other_axis = request.has("chart") and not _is_split(request) and entry.dataset.time is None
    return no_other_axis or request.has(*_RELATING, "figure_by_figure", "distribution")


def _picks_before_drawing(request: Request) -> bool:
    """ "Customers above 500" and "the 10 largest orders" take a call of their own."""
    top_rows = request.limit and request.rows and not request.subjects
    return bool((request.thresholds and request.subjects) or request.skip or top_rows)


def _summarised(entry: Entry, request: Request, kind: str | None, looks: dict[str, object]) -> Call:
    if not (request.figures or _is_split(request) or request.filters or request.rows):
        raise Ambiguous("What should the chart show?", _ideas(entry))
    if kind == "pie":
        request.spend("share", "percent")
    contrasted = any(len(item.values) > 1 and not item.negate for item in request.filters)
    if not _is_split(request) and not (contrasted and kind in ("bar", "pie")):
        request.groups = [_default_axis(entry, request, kind)]
    request.facet = request.facet if _is_split(request) else None
    own = shape(entry, request, drawn=True)
    request.spend("compare")
    groups = [group for group in own.groups if group != request.facet] or own.groups
    return call(
        "plot",
        entry.name,
        measures=own.measures,
        where=own.where,
        groups=groups,
        facet=request.facet if request.facet not in groups else None,
        sort=own.sort,
        limit=own.limit,
        currency=request.currency,
        **looks,
    )


def _category_among_figures(entry: Entry, request: Request) -> None:
    """In "cylinders against average power" the plain number is the axis."""
    bare = [f for f in request.figures if f.stat is None and f.of in entry.dataset.fields]
    few = [
        f
        for f in bare
        if entry.dataset.fields[f.of or ""].load().iloc[:5000].nunique() <= 15 < entry.dataset.size
    ]
    axis = bare if len(bare) == 1 else few if request.chart in ("bar", "line") else []
    if len(axis) == 1:
        request.figures.remove(axis[0])
        request.groups = [Group(column=axis[0].of or "")]


def _raw(entry: Entry, request: Request, kind: str, looks: dict[str, object]) -> Call:
    columns = [figure.of for figure in request.figures if figure.of] or (
        [defaults.main_figure(entry, request)] if kind != "scatter" else []
    )
    if kind == "scatter" and len(columns) != 2:
        raise Ambiguous("Which two columns of numbers should the scatter plot show?", _ideas(entry)[-1:])
    if kind == "scatter" and request.has("y_first"):
        columns.reverse()
    groups = [
        group
        for group in [*request.subjects, *request.groups]
        if group != request.facet and not _too_many(entry, group)
    ]
    where = [*request.filters, *split_thresholds(entry, request, [])[0]]
    where += defaults.implied_filters(entry, request, [], groups)
    bins = request.numbers.get("bins")
    if width := request.numbers.get("bin width"):
        values = defaults.peek(entry, where).evaluate(columns[0])
        bins = math.ceil((values.max() - values.min()) / width)
        request.note(f"Bins of about {width:g}.")
    request.spend("compare", "each_row")
    measures = [Measure(of=column, label=f"Bins of {width:g}" if width else None) for column in columns]
    return call(
        "plot",
        entry.name,
        measures=measures,
        where=where,
        groups=groups,
        facet=request.facet,
        bins=bins and int(bins),
        currency=request.currency,
        **looks,
    )


def _too_many(entry: Entry, group: Group) -> bool:
    """Points "for each product" are the rows themselves, and no colours."""
    return group.step is None and (
        is_unique(entry, group.column) or entry.dataset.fields[group.column].load().nunique() > 60
    )


def _default_axis(entry: Entry, request: Request, kind: str | None) -> Group:
    time, label = entry.dataset.time, row_label(entry)
    if request.has("over_time") or (kind == "line" and time is None and "Year" in entry.dataset.fields):
        return defaults.time_group(entry, request)
    if (
        time
        and kind != "pie"
        and (kind == "line" or entry.stack.kind != "staff")
        and defaults.peek(entry, request.filters)[time].nunique() > 1
    ):
        return defaults.time_group(entry, request)
    if label and entry.dataset.fields[label.column].load().nunique() <= 60:
        return label
    raise Ambiguous("By what should I draw it?", [f"By {name}" for name in _categories(entry)[:6]])


def _categories(entry: Entry) -> list[str]:
    return [
        name
        for name in entry.stack.columns
        if entry.stack.fields[name].kind == "text" and entry.stack.sample(name).nunique() <= 30
    ]


def _ideas(entry: Entry) -> list[str]:
    numbers = defaults.number_fields(entry)
    return [
        *(f"{numbers[0]} by {name}" for name in _categories(entry)[:3] if numbers),
        *([f"{numbers[0]} against {numbers[1]}"] if len(numbers) > 1 else []),
    ]
