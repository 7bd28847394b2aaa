"""Plain questions: rows to look up, figures to sum up, things with no match, amounts to convert."""

from dataclasses import replace

from geda.catalog.catalog import Entry
from geda.planning.builtin import defaults
from geda.planning.builtin.forms.shaping import Shape, is_unique, row_label, shape, split_thresholds
from geda.planning.builtin.parse import NotUnderstood
from geda.planning.builtin.request import Figure, Request
from geda.planning.plan import PREVIOUS, Call, call
from geda_functions import Ambiguous, Filter, Group, Measure, Unanswerable
from geda_functions.engine import wording
from geda_functions.engine.expressions import bracketed


def conversion(entry: Entry, request: Request) -> list[Call] | None:
    if request.amount is None:
        return None
    request.spend("rate", "convert")
    period = next((item.values[0] for item in request.filters if item.op == "during"), None)
    amount, source = request.amount
    return [
        call(
            "convert_currency",
            entry.name,
            amount=amount,
            source=source,
            target=request.currency,
            period=period,
        )
    ]


def unmatched(entry: Entry, request: Request) -> list[Call] | None:
    counted = next((figure.of for figure in request.figures if figure.stat == "distinct"), None)
    subject = counted or (request.subjects[0].column if request.subjects else None)
    positive = {item.column for item in request.filters if not item.negate}
    contrary = [
        item
        for item in request.filters
        if item.negate and item.column in positive and item.op in ("=", "during")
    ]
    if subject is None or not (request.absent or (contrary and not is_unique(entry, subject))):
        return None
    common = {"other": entry.name, "count": counted is not None}
    if contrary:  # in one country but not in another
        kept = [item for item in request.filters if item not in contrary]
        flipped = [item.model_copy(update={"negate": False}) for item in contrary]
        there = [*(item for item in kept if item.column not in {own.column for own in contrary}), *flipped]
        return [
            call(
                "find_unmatched",
                entry.name,
                key=subject,
                other_key=subject,
                where=kept,
                other_where=there,
                **common,
            )
        ]
    conditions = [*request.filters, *(threshold.on_rows for threshold in request.thresholds)]
    join = next((join for join in entry.joins if subject in join.names.values()), None)
    if join is None:
        return [
            call(
                "find_unmatched", entry.name, key=subject, other_key=subject, other_where=conditions, **common
            )
        ]
    theirs = {name: own for own, name in join.names.items()}
    where = [
        item.model_copy(update={"column": theirs[item.column]})
        for item in conditions
        if item.column in theirs
    ]
    rest = [item for item in conditions if item.column not in theirs]
    return [
        call(
            "find_unmatched",
            join.other.name,
            key=join.other_key,
            other_key=join.key,
            show=theirs[subject],
            where=where,
            other_where=rest,
            **common,
        )
    ]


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
    if (
        request.thresholds
        and request.has("sum")
        and request.rows
        and not request.subjects
        and label
        and not is_unique(entry, label.column)
    ):
        request.subjects = [label]  # "everyone with more than 12 days in total"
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


def summary(entry: Entry, request: Request) -> list[Call] | None:
    counted = [f for f in request.figures if f.stat == "distinct" and f.of]
    if (
        len(counted) == 1
        and not request.subjects
        and not request.groups
        and split_thresholds(entry, request, [Group(column=counted[0].of or "")])[1]
    ):
        # "How many customers spent more than X" counts the groups that pass.
        request.subjects, request.figures = [Group(column=counted[0].of or "")], []
        return [
            *(summary(entry, request) or []),
            call("aggregate", PREVIOUS, measures=[Measure(stat="count")]),
        ]
    if request.spend("count_groups"):
        return [
            *(summary(entry, request) or []),
            call("aggregate", PREVIOUS, measures=[Measure(stat="count")]),
        ]
    if request.has("common") and not request.subjects and len(request.figures) > 1:
        request.subjects = [Group(column=request.figures.pop().of or "")]
    if not request.groups and not request.subjects:
        if (
            request.has("list_word")
            and not request.has("sum", "share")
            and len(entry.stack.parts) > 1
            and not any(f.stat for f in request.figures)
        ):
            found = defaults.peek(entry, request.filters)
            request.groups = [
                Group(column=name) for name in entry.stack.varying_facts if found[name].nunique() > 1
            ]
        elif (
            request.has("compare")
            and request.contrast is None
            and all(len(item.values) < 2 for item in request.filters)
        ):
            request.groups = [
                defaults.time_group(entry, request)
                if entry.dataset.time
                else row_label(entry) or Group(column="")
            ]
    own = shape(entry, request)
    if own.having and not own.groups:
        raise Unanswerable("Say what that condition is about, as in 'customers with more than 5 orders'.")
    request.spend(*(["compare", "versus", "breakdown", "distribution", "relation"] if own.groups else []))
    if (
        request.has("of_top")
        and own.limit
        and len(own.measures) <= 2
        and not any(m.show_as or m.per for m in own.measures)
    ):
        return _over_the_top(entry, request, own)
    if own.limit and not own.groups:
        raise NotUnderstood(f"Say of what you want {own.limit}, as in 'top {own.limit} products by sales'.")
    pivot = request.spend("pivot") and len(own.groups) > 1
    return [
        call(
            "aggregate",
            entry.name,
            measures=own.measures,
            where=own.where,
            groups=own.groups,
            having=own.having,
            sort=own.sort,
            limit=own.limit,
            skip=request.skip or None,
            per_group=own.per_group,
            pivot=pivot,
            currency=request.currency
            if any(m.of and m.stat not in ("count", "distinct") for m in own.measures)
            else None,
        )
    ]


def _over_the_top(entry: Entry, request: Request, own: Shape) -> list[Call]:
    """The total or average of the top few: they are ranked first, then summed up."""
    request.spend("of_top")
    each = [
        defaults.measure(entry, request, Figure(m.of, "count" if m.of is None else None))
        for m in own.measures
    ]
    ranking = call(
        "aggregate",
        entry.name,
        measures=each[::-1],
        where=own.where,
        groups=own.groups,
        sort=own.sort,
        limit=own.limit,
        currency=request.currency,
    )
    stat = own.measures[0].stat if own.measures[0].of else "sum"
    return [
        ranking,
        call("aggregate", PREVIOUS, measures=[Measure(stat=stat, of=wording.measure_name(each[0]))]),
    ]
