"""Plain questions: figures to sum up, things with no match, amounts to convert."""

from geda.catalog.catalog import Entry
from geda.planning.builtin import defaults
from geda.planning.builtin.forms.shaping import Shape, is_unique, row_label, shape, split_thresholds
from geda.planning.builtin.parse import NotUnderstood
from geda.planning.builtin.request import Figure, Request
from geda.planning.plan import PREVIOUS, Call, call
from geda_functions import Group, Measure, Unanswerable
from geda_functions.engine import wording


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
    counting = own.limit and own.groups and all(m.of is None for m in own.measures)
    if counting and is_unique(entry, own.groups[0].column) and entry.users:
        raise NotUnderstood(f"{entry.name} has one row for each {own.groups[0].column}; name the figure.")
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
