"""Questions to be answered yes or no: a figure is computed, then tested."""

from geda.catalog.catalog import Entry
from geda.plans.plan import PREVIOUS, Call, call
from geda.rules import defaults
from geda.rules.forms.comparisons import comparison
from geda.rules.forms.questions import count_of_groups, summary
from geda.rules.forms.rows import rows
from geda.rules.forms.shaping import is_unique
from geda.rules.request import Figure, Request, Threshold
from geda_functions import Group, Measure, Unanswerable

_UP = ("more", "gt", "rise", "growth", "over_budget")
_DOWN = ("less", "lt", "fall", "under_budget")
_Test = tuple[list[Call], str, float | str]  # the calls, and the comparison that their result must pass


def yes_or_no(entry: Entry, request: Request) -> list[Call] | None:
    if not request.has("yes_no"):
        return None
    if request.has("either") and request.has("more", "less"):  # "Did A or B sell more?" asks which
        request.cues = (request.cues - {"yes_no"}) | {"which"}
        return None
    negated = request.spend("none", "not")
    calls, op, value = _test(entry, request)
    if negated:
        op = {">": "<=", ">=": "<", "<": ">=", "<=": ">", "=": "!="}[op]
    return [*calls, call("verify", PREVIOUS, op=op, value=value)]


def _test(entry: Entry, request: Request) -> _Test:
    if request.has(*_UP, *_DOWN) and not request.has("any"):
        op = "<" if request.has(*_DOWN) else ">"
        filtered = {item.column for item in request.filters}
        request.subjects = [subject for subject in request.subjects if subject.column not in filtered]
        if not request.subjects and not request.groups and (calls := comparison(entry, request)):
            return calls, op, 0
    tested = request.thresholds[-1] if request.thresholds else None
    if request.has("superlative") and tested is None:
        return _is_the_top(entry, request)
    if tested and _is_of_one_figure(request, tested):
        request.thresholds.pop()
        stat = tested.figure.stat or next((figure.stat for figure in request.figures), None)
        request.figures, request.rows = [Figure(tested.figure.of, stat, tested.figure.per)], False
        return summary(entry, request) or [], tested.op, tested.value
    if tested and request.subjects and tested.figure.stat:
        return count_of_groups(entry, request), ">", 0
    return _are_there_rows(entry, request)


def _is_of_one_figure(request: Request, tested: Threshold) -> bool:
    """ "Are sales above 500?", as against "is any order above 500?"."""
    each_row = request.has("any", "all", "there", "single", "each_row") or tested.of_rows
    if request.groups or (request.subjects and each_row):
        return False
    return (
        bool(tested.figure.stat) or request.has("superlative", "share") or not (each_row or request.subjects)
    )


def _are_there_rows(entry: Entry, request: Request) -> _Test:
    """Does any row meet the conditions? With "all": does none fail the last of them?"""
    conditions = [*request.filters, *(threshold.on_rows for threshold in request.thresholds)]
    tested = {item.column for item in conditions}
    stray = any(not f.implied and f.stat != "count" and f.of not in tested for f in request.figures)
    if not conditions or request.groups or stray:
        raise Unanswerable("I could not find what to test; ask for the figure itself instead.")
    count = [Measure(stat="count")]
    if request.spend("all", "each_row"):
        last = conditions[-1].model_copy(update={"negate": not conditions[-1].negate})
        return [call("aggregate", entry.name, measures=count, where=[*conditions[:-1], last])], "=", 0
    where = conditions + defaults.implied_filters(entry, request, [], [])
    return [call("aggregate", entry.name, measures=count, where=where)], ">", 0


def _is_the_top(entry: Entry, request: Request) -> _Test:
    """Is Spain the country with the highest sales?"""
    named = [item for item in request.filters if item.op == "=" and len(item.values) == 1 and not item.negate]
    asked = {subject.column for subject in request.subjects}
    claim = next(
        (item for item in named if item.column in asked or is_unique(entry, item.column)),
        named[0] if named and not asked else None,
    )
    if claim is None:
        raise Unanswerable("I could not find what to test; ask which one it is instead.")
    request.filters.remove(claim)
    request.subjects = [Group(column=claim.column)]
    request.spend("plural")
    return rows(entry, request) or summary(entry, request) or [], "=", str(claim.values[0])
