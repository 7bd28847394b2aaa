"""The request behind a plan that a model or a form made, so that a fragment can build on it."""

from geda.plans.check import validated
from geda.plans.library import Library
from geda.plans.plan import Plan
from geda.rules.request import Figure, Request
from geda_functions import Measure, Unanswerable

_KEPT = {"data", "measures", "where", "groups", "sort", "limit", "currency", "kind"}


def request_of(plan: Plan, library: Library) -> Request | None:
    """None unless a request can hold all of it."""
    if len(plan.steps) != 1 or not plan.calls or plan.calls[0].function not in ("aggregate", "plot"):
        return None
    function = library[plan.calls[0].function]
    try:
        given = validated(function, plan.calls[0].arguments)
    except Unanswerable:
        return None
    own = dict(given)
    measures: list[Measure] = list(own["measures"])
    if set(given.model_dump(exclude_defaults=True)) - _KEPT or any(m.where or m.show_as for m in measures):
        return None
    request = Request(
        own["data"],
        cues={"chart"} if function.name == "plot" else set(),
        figures=[Figure(m.of, m.stat if m.of else "count", m.per, m.over, m.n, m.label) for m in measures],
        filters=list(own["where"]),
        groups=list(own["groups"]),
        sort=own["sort"],
        limit=own["limit"],
        currency=own["currency"],
        chart=own.get("kind"),
    )
    if request.limit and len(request.groups) == 1:
        request.subjects, request.groups = request.groups, []
        request.cues.add("superlative")
    return request if not request.limit or request.subjects else None
