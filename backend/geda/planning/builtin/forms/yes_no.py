"""Questions to be answered yes or no: a figure is computed, then tested."""

from geda.catalog.catalog import Entry
from geda.planning.builtin import defaults
from geda.planning.builtin.forms.comparisons import comparison
from geda.planning.builtin.forms.questions import summary
from geda.planning.builtin.forms.rows import rows
from geda.planning.builtin.forms.shaping import is_unique
from geda.planning.builtin.request import Figure, Request
from geda.planning.plan import PREVIOUS, Call, call
from geda_functions import Group, Measure, Unanswerable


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


def _test(entry: Entry, request: Request) -> tuple[list[Call], str, float | str]:
    down = request.has("less", "lt", "fall", "under_budget")
    if request.has(
        "more", "less", "gt", "lt", "rise", "fall", "growth", "over_budget", "under_budget"
    ) and not request.has("any"):
        request.subjects = [
            s for s in request.subjects if s.column not in {item.column for item in request.filters}
        ]
        if not request.subjects and not request.groups and (calls := comparison(entry, request)):
            return calls, "<" if down else ">", 0
    if request.spend("same"):
        columns = [subject.column for subject in request.subjects] + [
            figure.of for figure in request.figures if figure.of
        ]
        if len(columns) == 1 and not request.groups:
            return (
                [
                    call(
                        "aggregate",
                        entry.name,
                        measures=[Measure(stat="distinct", of=columns[0])],
                        where=request.filters,
                    )
                ],
                "=",
                1,
            )
        raise Unanswerable("Name one column that should be the same throughout.")
    tested = request.thresholds[-1] if request.thresholds else None
    if request.has("superlative") and tested is None:
        return _is_the_top(entry, request)
    each_row = request.has("any", "all", "there", "single", "each_row") or (
        tested is not None and tested.of_rows
    )
    if (
        tested
        and not request.groups
        and (tested.figure.stat or request.has("superlative", "share") or not (each_row or request.subjects))
    ) and not (request.subjects and each_row):
        request.thresholds.pop()
        stat = tested.figure.stat or next((figure.stat for figure in request.figures), None)
        request.figures, request.rows = [Figure(tested.figure.of, stat, tested.figure.per)], False
        return summary(entry, request) or [], tested.op, tested.value
    if tested and request.subjects and tested.figure.stat:
        return (
            [*(summary(entry, request) or []), call("aggregate", PREVIOUS, measures=[Measure(stat="count")])],
            ">",
            0,
        )
    conditions = [*request.filters, *(threshold.on_rows for threshold in request.thresholds)]
    if (
        not conditions
        or request.groups
        or any(
            not f.implied and f.stat != "count" and f.of not in {item.column for item in conditions}
            for f in request.figures
        )
    ):
        raise Unanswerable("I could not find what to test; ask for the figure itself instead.")
    count = [Measure(stat="count")]
    if request.spend("all", "each_row"):
        last = conditions[-1].model_copy(update={"negate": not conditions[-1].negate})
        return [call("aggregate", entry.name, measures=count, where=[*conditions[:-1], last])], "=", 0
    return (
        [
            call(
                "aggregate",
                entry.name,
                measures=count,
                where=conditions + defaults.implied_filters(entry, request, [], []),
            )
        ],
        ">",
        0,
    )


def _is_the_top(entry: Entry, request: Request) -> tuple[list[Call], str, str]:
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
