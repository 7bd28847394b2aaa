"""Values as they stand in the sheet: a look-up, a list, or the top rows."""

from dataclasses import replace

from geda.catalog.catalog import Entry
from geda.planning.builtin import defaults
from geda.planning.builtin.forms.shaping import is_unique, row_label, split_thresholds
from geda.planning.builtin.parse import NotUnderstood
from geda.planning.builtin.request import Figure, Request
from geda.planning.plan import Call, call
from geda_functions import Ambiguous, Filter, Group
from geda_functions.engine import wording
from geda_functions.engine.expressions import bracketed


def _expression(figure: Figure) -> str:
    return f"{bracketed(figure.of or '')} / {bracketed(figure.per)}" if figure.per else figure.of or ""


def rows(entry: Entry, request: Request) -> list[Call] | None:
    """Values as they stand in the sheet, with nothing added up."""
    if request.groups or request.has(
        "share",
        "growth",
        "change",
        "running",
        "moving",
        "year_to_date",
        "over_time",
        "common",
        "pivot",
        "distribution",
        "of_top",
    ):
        return None
    label = row_label(entry)
    if request.thresholds and request.has("sum") and request.rows and not request.subjects:
        # "everyone with more than 12 days in total"
        persons = [Group(column=name) for name in defaults.person_columns(entry)[:1] if request.has("people")]
        request.subjects = [label] if label and not is_unique(entry, label.column) else persons
    if request.has("sum") and not request.figures and not request.thresholds and request.has("money"):
        return None
    ranked = request.has("superlative") or request.sort is not None
    summed = any(
        f.stat not in (None, "sum") or f.over or (f.stat == "sum" and not request.has("by_date"))
        for f in request.figures
    )
    where, having = split_thresholds(
        entry, request, request.subjects if not request.has("rows_first") else []
    )
    if summed or having or any(subject.step for subject in request.subjects):
        return None
    where = [*request.filters, *where]
    return _ranked_rows(entry, request, where) if ranked else _listed_rows(entry, request, where)


def _ranked_rows(entry: Entry, request: Request, where: list[Filter]) -> list[Call] | None:
    subjects, label = [subject.column for subject in request.subjects], entry.dataset.label
    rows_asked = (request.rows or request.has("which_one")) and (
        not subjects or request.has("row_ranked", "rows_first")
    )
    each_row = (
        rows_asked or request.has("single", "by_date") or any(is_unique(entry, name) for name in subjects)
    )
    by_name = defaults.is_unpivoted(entry) and not request.has("whole_rows", "by_date", "single")
    listed_figures = (
        not subjects and (request.limit or request.skip or not request.has("superlative")) and request.figures
    )
    if not (each_row or listed_figures) or by_name:
        return None
    if request.has("sheet_order") or (not request.figures and request.spend("alphabetical")):
        by = None if request.has("sheet_order") else next(iter(subjects), label)
        columns = [*subjects, *map(_expression, request.figures)] or (
            [] if request.has("whole_rows") or not label else [label]
        )
    else:
        figures = request.figures or [Figure()]
        figures = [
            figure if figure.of else replace(figure, of=defaults.main_figure(entry, request))
            for figure in figures
        ]
        by, others = (
            _expression(figures[0]),
            [_expression(figure) for figure in figures[1:] if not figure.implied],
        )
        if len(figures) == 2 and request.has("last_ranks") and not request.has("by_date"):
            by, others = others[0], [by]  # "the age of the one with the highest pay"
            subjects = [] if request.has("figure_first") else subjects
        named = subjects or (
            []
            if others and (request.has("by_date") or {"last_ranks", "figure_first"} <= request.cues)
            else [label]
            if label and (rows_asked or (request.has("by_date") and figures[0].implied))
            else []
        )
        named = subjects if request.has("much") and not request.has("which", "who", "plural") else named
        named = (
            [] if request.has("figure_first") and len(figures) == 1 and not request.has("plural") else named
        )
        named = subjects if request.has("by_date") and not figures[0].implied else named
        first = [label] if label and request.has("rows_first") else []
        columns = list(dict.fromkeys([*first, *named, *others, by])) if named or others else [by]
        if request.has("whole_rows") and not subjects:
            columns = []
        elif columns == [label, by] and _may_mean_the_figure(entry, request):
            columns.reverse()
    limit = request.limit or (
        (5 if request.has("plural") and not request.skip else 1) if request.has("superlative") else None
    )
    request.spend("superlative", "most")
    where += defaults.implied_filters(entry, request, [], []) if by and not request.has("by_date") else []
    distinct = request.has("distinct") and len(columns) == 1
    return [
        call(
            "look_up",
            entry.name,
            columns=columns or None,
            where=where,
            distinct=distinct,
            sort_by=by,
            sort=request.sort,
            limit=limit,
            skip=request.skip or None,
            currency=request.currency,
        )
    ]


def _may_mean_the_figure(entry: Entry, request: Request) -> bool:
    """ "The largest payment" is more its amount than its number, so both are given."""
    label = entry.dataset.label or ""
    coded = entry.dataset.fields[label].identifier or (request.has("single") and not is_unique(entry, label))
    picking = request.has("which_first", "who", "plural", "by_date") or request.subjects or request.limit
    return coded and not picking and request.has("superlative")


def _listed_rows(entry: Entry, request: Request, where: list[Filter]) -> list[Call] | None:
    subjects, label = [subject.column for subject in request.subjects], entry.dataset.label
    figures = [
        figure
        for figure in request.figures
        if not (figure.implied and (subjects or (request.rows and not request.has("much"))))
    ]
    if subjects and request.has("distinct"):  # the age in "over 60 years of age" is not asked for
        figures = [figure for figure in figures if figure.of not in {item.column for item in where}]
    each = request.spend("each_row")
    listing = (
        request.rows and request.has("list", "which", "who", "plural") and not request.has("much")
    ) or each
    if any(figure.of is None for figure in figures):
        figures = [
            replace(figure, of=figure.of or defaults.main_figure(entry, request)) for figure in figures
        ]
    if figures and not request.has("distinct"):
        wanted_rows = (
            each or request.has("rows_first") or (listing and request.has("list") and request.has("plural"))
        )
        if not wanted_rows and not _is_look_up(entry, request, figures, where):
            return None
        first = [label] if wanted_rows and label and not subjects else []
        columns = [*first, *subjects, *map(_expression, figures)]
    elif subjects or figures:
        first = [label] if label and (request.has("rows_first") or each) else []
        columns = [*first, *subjects, *map(_expression, figures)]
    elif listing and label and not request.has("whole_rows") and is_unique(entry, label):
        columns = [label]
    elif defaults.is_unpivoted(entry) and not request.has("whole_rows"):
        return None
    elif (
        listing
        or request.has("list")
        or (
            where
            and not request.has("who", "when", "where", "which_one")
            and (request.rows or any(is_unique(entry, item.column) for item in where))
        )
    ):
        columns = []
    else:
        raise Ambiguous(
            f"What would you like to know about {entry.name}?",
            [f"Total {name}" for name in defaults.number_fields(entry)[:4]],
        )
    if columns and all(
        any(
            item.column == name and item.op == "=" and not item.negate and len(item.values) == 1
            for item in where
        )
        for name in columns
    ):
        raise NotUnderstood(
            f"I could not tell what you want to know about {wording.scope(where)}; name the column."
        )
    if (
        request.has("just_one")
        and subjects
        and not where
        and not request.has("plural", "distinct", "list_word")
        and entry.dataset.fields[subjects[0]].load().nunique() > 1
    ):
        raise Ambiguous(f"{subjects[0]} of what? Name it and ask again.")
    distinct = bool(columns) and (not figures or request.has("distinct")) and not request.has("rows_first")
    where += [item for item in defaults.implied_filters(entry, request, [], []) if item.op == "=" and figures]
    return [
        call(
            "look_up",
            entry.name,
            columns=list(dict.fromkeys(columns)) or None,
            where=where,
            distinct=distinct,
            limit=request.limit,
            currency=request.currency,
        )
    ]


def _is_look_up(entry: Entry, request: Request, figures: list[Figure], where: list[Filter]) -> bool:
    """Whether a figure without a statistic means the value in the sheet, and not a total or an average."""
    if request.subjects:
        return any(is_unique(entry, subject.column) for subject in request.subjects) or not any(
            defaults.adds_up(entry, f.of) for f in figures
        )
    if any(
        item.op == "=" and not item.negate and is_unique(entry, item.column) for item in where
    ) and not request.has("sum"):
        return all(len(item.values) == 1 for item in where) or not request.has("compare", "versus")
    if any(figure.per or defaults.adds_up(entry, figure.of) for figure in figures):
        return False
    time = entry.dataset.time
    versioned = time is not None and entry.dataset.fields[time].until is not None
    found = defaults.peek(entry, where)
    return (
        versioned
        or (request.has("list") and not request.has("which"))
        or all(found.evaluate(_expression(f)).nunique() <= 1 for f in figures)
    )
