"""What the forms of the analyses share: taking a request's parts, and refusing it if any is left."""

from geda.catalog.catalog import Entry
from geda.plans.plan import PREVIOUS, Call, call
from geda.rules.forms.shaping import split_thresholds
from geda.rules.passes.parse import NotUnderstood
from geda.rules.request import Request
from geda_functions import Filter
from geda_functions.engine.expressions import bracketed


def conditions(entry: Entry, request: Request) -> list[Filter]:
    where, having = split_thresholds(entry, request, [])
    if having:
        raise NotUnderstood("I cannot combine that with a condition on totals; ask one step at a time.")
    return [*request.filters, *where]


def named_columns(request: Request) -> list[str]:
    """Uses up the subjects."""
    if any(
        figure.stat not in (None, "sum", "count", "distinct") or figure.over for figure in request.figures
    ):
        raise NotUnderstood("That works on a column's own values; name the column alone.")
    figures = [f"{bracketed(f.of)} / {bracketed(f.per)}" if f.per else f.of for f in request.figures if f.of]
    subjects, request.subjects = request.subjects, []
    return list(dict.fromkeys([*(subject.column for subject in subjects), *figures]))


def finished(request: Request, last: Call) -> list[Call]:
    """With a new sheet or a yes-or-no test where one is asked for."""
    left = [*request.groups, *request.subjects]
    if left or request.part or request.limit or request.skip or request.absent or request.has("chart"):
        part = f"'{left[0].step or left[0].column}'" if left else "all of that"
        raise NotUnderstood(f"I could not work {part} into the calculation; ask one step at a time.")
    if request.spend("sheet"):
        return [last, call("add_sheet", PREVIOUS, name=request.name)]
    if request.has("yes_no") and last.arguments.get("count"):
        return [last, Call(function="verify", arguments={"data": PREVIOUS, "op": ">", "value": 0})]
    return [last]
