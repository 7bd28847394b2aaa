"""Two periods, two categories, two columns, or budget against actual."""

from geda.catalog.catalog import Entry
from geda.catalog.words import listed
from geda.plans.plan import PREVIOUS, Call, call
from geda.rules import defaults
from geda.rules.forms.shaping import is_a_choice, split_thresholds, spread, things
from geda.rules.forms.sides import BUDGET, Sides, find_sides
from geda.rules.passes.periods import CHANGES
from geda.rules.request import Request
from geda_functions import Filter, Group, Measure

_CUES = (
    *CHANGES,
    *BUDGET,
    *listed("compare, versus, ratio, more, less, gt, lt, used_up, period_on_period, remaining"),
)


def comparison(entry: Entry, request: Request) -> list[Call] | None:
    if not (request.has(*_CUES) or request.contrast):
        return None
    found = find_sides(entry, request)
    if found is None or request.has("remaining") or {"remainder", "percent"} <= request.cues:
        return None
    sides, where, other = found
    if request.has("period_on_period") and request.has("chronological"):  # the periods are named
        request.groups = [group for group in request.groups if not group.step]
    compared = {item.column for side in sides for item in side.where if item.op == "="}
    request.subjects = [subject for subject in request.subjects if subject.column not in compared]
    subjects = things(entry, request)
    if len(sides) > 2 and not request.has("compare", "versus", "more", "less"):
        return None
    groups = _with_other_contrasts(request, [*request.groups, *subjects], where)
    compare = _compare(entry, request, (sides, where, other), groups, bool(subjects))
    if request.spend("count_groups"):
        return [compare, call("aggregate", PREVIOUS, measures=[Measure(stat="count")])]
    return [compare]


def _compare(entry: Entry, request: Request, found: Sides, groups: list[Group], picking: bool) -> Call:
    sides, where, other = found
    threshold = next((t for t in request.thresholds if t.figure.label == "change"), None)
    ranked, down = request.spend("superlative"), _is_downward(request)
    outcome = _outcome(request, bool(groups), threshold is not None and threshold.percent)
    keep, limit, sort = None, request.limit, request.sort
    if not groups:
        if outcome == "values" and request.has("which", "who") and request.has("more", "less"):
            outcome = "smaller" if down else "larger"
        elif down and outcome == "difference" and _asks_how_much_less(request) and not other:
            sides = sides[::-1]
    elif ranked:
        limit = limit or (5 if request.has("plural") else 1)
        sort = "ascending" if down == (request.sort == "descending") else "descending"
    elif threshold or (picking and request.has("rise", "fall", *BUDGET, "more", "less", "gt", "lt", "grew")):
        op = threshold.op if threshold else ">"
        keep = op.translate(str.maketrans("<>", "><")) if down else op
    where += split_thresholds(entry, request, [])[0]
    where += defaults.implied_filters(entry, request, sides, groups) if other is None else []
    request.spend(*_CUES, "percent", "share", "rate", "threshold", "most")
    if other:  # a budget in a related table has none of the columns that pick the actual rows
        own = [
            item
            for item in where
            if item.column in entry.stack.columns
            and item.op == "="
            and not any(item.column in join.names.values() for join in entry.joins)
        ]
        sides = [*sides[:-1], sides[-1].model_copy(update={"where": [*sides[-1].where, *own]})]
        where = [item for item in where if item not in own]
    return call(
        "compare",
        other or entry.name,
        sides=sides,
        outcome=outcome,
        where=where,
        groups=groups,
        keep=keep,
        threshold=(-threshold.value if down else threshold.value) if threshold and keep else None,
        sort=sort if groups else None,
        limit=limit,
        currency=request.currency,
        other=other and entry.name,
    )


def _with_other_contrasts(request: Request, groups: list[Group], where: list[Filter]) -> list[Group]:
    """ "Spain against Italy in 2023 and 2024" has a row for each value that is not a side."""
    if request.has("sum"):
        return groups
    for condition in filter(is_a_choice, where):
        if (group := spread(request, condition)) and group not in groups:
            groups = [*groups, group]
    return groups


def _is_downward(request: Request) -> bool:
    return request.has("fall", "under_budget") or (
        request.has("less", "lt") and not request.has("more", "gt")
    )


def _asks_how_much_less(request: Request) -> bool:
    """The shortfall is then given as a positive figure."""
    return request.has("much") and request.has("less", "under_budget")


def _outcome(request: Request, grouped: bool, percent_threshold: bool) -> str:
    relative = request.has("percent", "share", "rate") or percent_threshold
    if request.has("remainder") and not relative:
        return "remainder"
    if request.has("ratio") or (request.has("used_up") and (relative or request.has("much"))):
        return "ratio"
    if (request.has("growth") and not request.currency) or relative or request.has("period_on_period"):
        return "growth"
    if request.has("difference") and not request.has("signed", "budget", "chronological") and not grouped:
        return "gap"
    asks_size = request.has("much", "yes_no", "how_many_more") or (
        any(f.stat == "count" for f in request.figures) and not request.has("which")
    )
    if request.has(*CHANGES, *BUDGET) or (request.has("more", "less", "gt", "lt") and (asks_size or grouped)):
        return "difference"
    return "values"
