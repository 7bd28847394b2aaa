"""Plain questions: figures to sum up, things with no match, amounts to convert."""

from geda.catalog.catalog import Entry
from geda.plans.plan import PREVIOUS, Call, call
from geda.rules import defaults
from geda.rules.forms.shaping import Shape, is_unique, row_label, shape, split_thresholds
from geda.rules.passes.parse import NotUnderstood
from geda.rules.request import Figure, Request
from geda_functions import Filter, Group, Measure, Unanswerable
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
    if contrary:
        data, arguments = entry.name, _here_but_not_there(request, subject, contrary)
    else:
        data, arguments = _never_there(entry, request, subject)
    return [call("find_unmatched", data, **arguments, other=entry.name, count=counted is not None)]


def _here_but_not_there(request: Request, subject: str, contrary: list[Filter]) -> dict[str, object]:
    """ "Products sold in Spain but not in Italy"."""
    kept = [item for item in request.filters if item not in contrary]
    flipped = [item.model_copy(update={"negate": False}) for item in contrary]
    there = [*(item for item in kept if item.column not in {own.column for own in contrary}), *flipped]
    return {"key": subject, "other_key": subject, "where": kept, "other_where": there}


def _never_there(entry: Entry, request: Request, subject: str) -> tuple[str, dict[str, object]]:
    """ "Customers who never ordered" are taken from the table that lists them, if there is one."""
    conditions = [*request.filters, *(threshold.on_rows for threshold in request.thresholds)]
    join = next((join for join in entry.joins if subject in join.names.values()), None)
    if join is None:
        return entry.name, {"key": subject, "other_key": subject, "other_where": conditions}
    theirs = {name: own for own, name in join.names.items()}
    return join.other.name, {
        "key": join.other_key,
        "other_key": join.key,
        "show": theirs[subject],
        "where": [
            c.model_copy(update={"column": theirs[c.column]}) for c in conditions if c.column in theirs
        ],
        "other_where": [c for c in conditions if c.column not in theirs],
    }


def summary(entry: Entry, request: Request) -> list[Call] | None:
    if counted := _counted_by_their_totals(entry, request):
        request.subjects, request.figures = [counted], []
        return count_of_groups(entry, request)
    if request.spend("count_groups"):
        return count_of_groups(entry, request)
    if request.has("common") and not request.subjects and len(request.figures) > 1:
        request.subjects = [Group(column=request.figures.pop().of or "")]
    if not request.groups and not request.subjects:
        request.groups = _implied_groups(entry, request)
    own = shape(entry, request)
    counting = own.limit and own.groups and all(m.of is None for m in own.measures)
    if counting and is_unique(entry, own.groups[0].column) and entry.users:
        raise NotUnderstood(f"{entry.name} has one row for each {own.groups[0].column}; name the figure.")
    if own.having and not own.groups:
        raise Unanswerable("Say what that condition is about, as in 'customers with more than 5 orders'.")
    if own.groups:
        request.spend("compare", "versus", "breakdown", "distribution", "relation")
    plain = len(own.measures) <= 2 and not any(m.show_as or m.per for m in own.measures)
    if request.has("of_top") and own.limit and plain:
        return _over_the_top(entry, request, own)
    if own.limit and not own.groups:
        raise NotUnderstood(f"Say of what you want {own.limit}, as in 'top {own.limit} products by sales'.")
    return [_aggregate(entry, request, own)]


def count_of_groups(entry: Entry, request: Request) -> list[Call]:
    return [*(summary(entry, request) or []), call("aggregate", PREVIOUS, measures=[Measure(stat="count")])]


def _counted_by_their_totals(entry: Entry, request: Request) -> Group | None:
    """ "How many customers spent more than X" counts the groups that pass."""
    counted = [Group(column=f.of) for f in request.figures if f.stat == "distinct" and f.of]
    if len(counted) != 1 or request.subjects or request.groups:
        return None
    _, having = split_thresholds(entry, request, counted)
    return counted[0] if having else None


def _implied_groups(entry: Entry, request: Request) -> list[Group]:
    """ "List the sales" goes by stacked table, and "compare the sales" by time or by row."""
    totalled = request.has("sum", "share") or any(f.stat for f in request.figures)
    if request.has("list_word") and not totalled and len(entry.stack.parts) > 1:
        found = defaults.peek(entry, request.filters)
        return [Group(column=name) for name in entry.stack.varying_facts if found[name].nunique() > 1]
    contrasted = request.contrast is not None or any(len(item.values) > 1 for item in request.filters)
    if not request.has("compare") or contrasted:
        return []
    return [
        defaults.time_group(entry, request) if entry.dataset.time else row_label(entry) or Group(column="")
    ]


def _aggregate(entry: Entry, request: Request, own: Shape) -> Call:
    pivot = request.spend("pivot") and len(own.groups) > 1
    amounts = any(m.of and m.stat not in ("count", "distinct") for m in own.measures)
    return call(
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
        currency=request.currency if amounts else None,
    )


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
