"""Answering with the built-in planner."""

import pandas as pd

from geda.answers import Answer
from geda.plans.run import Outcome, agree
from geda.rules.doubt import is_doubtful
from geda.rules.parse import Reworded
from geda.rules.planner import Candidate, plan
from geda.rules.request import Request
from geda.rules.thread import OpenQuestion
from geda.rules.turn import Turn
from geda_functions import Ambiguous, Filter, Unanswerable
from geda_functions.engine import wording


def candidates(turn: Turn) -> list[Candidate]:
    question = turn.thread.question
    last = question.request if question and question.request else turn.thread.request
    return plan(turn.readings, turn.functions, last, bool(question and question.request), turn.around.today)


def builtin_answer(turn: Turn, found: list[Candidate]) -> Answer:
    """Readings that tie are all run. If they agree there is nothing to ask."""
    names = [candidate.reading.entry.name for candidate in found]
    phrase = "which table: " + " / ".join(sorted(names))
    found = [
        candidate for candidate in found if candidate.reading.entry.name == turn.choices.get(phrase)
    ] or found
    outcomes = [_outcome(turn, candidate) for candidate in found]
    worked = [
        (candidate, outcome)
        for candidate, outcome in zip(found, outcomes, strict=True)
        if isinstance(outcome, Outcome)
    ]
    if not worked:
        failure = next((outcome for outcome in outcomes if isinstance(outcome, Ambiguous)), outcomes[0])
        assert isinstance(failure, Exception)
        return declined(turn, failure, found[outcomes.index(failure)].request)
    candidate, outcome = worked[0]
    if any(
        isinstance(other, Ambiguous) or (isinstance(other, Outcome) and not agree(outcome, other))
        for other in outcomes
        if other is not outcome
    ):
        return declined(
            turn, Ambiguous(f"Which table do you mean: {wording.listing(names, 'or')}?", names, phrase), None
        )
    assert candidate.plan
    answer = turn.answer(candidate.plan, outcome)
    reading = answer.reading.partition("; from ")[0]
    if is_doubtful(candidate, answer) and (phrase := f"reading: {reading}") not in turn.choices:
        question = f"I had to guess at some of that. Do you mean: {reading}? If not, name the columns."
        return declined(turn, Ambiguous(question, ["Yes"], phrase), None)
    if candidate.request:
        candidate.request.found = _names_given(candidate, outcome)
    turn.thread.request, turn.thread.question = candidate.request, None
    return answer


def _names_given(candidate: Candidate, outcome: Outcome) -> Filter | None:
    """The few things that a question of which or who picked out."""
    request, table = candidate.request, outcome.result.table
    fields, value = candidate.reading.entry.dataset.fields, outcome.result.value
    # After "which client sent order 17?", "their" is the client's. After a name, it is still that name's.
    coded = request and any(getattr(fields.get(item.column), "identifier", False) for item in request.filters)
    if request and coded and table is None and len(request.subjects) == 1 and isinstance(value, str):
        table = pd.DataFrame({request.subjects[0].column: [value]})
    if request is None or request.groups or table is None or not 0 < len(table) <= 50:
        return None
    field = fields.get(table.columns[0])
    picked = field is not None and field.kind == "text" and (request.subjects or request.rows)
    return (
        Filter(column=field.name, values=list(table[field.name].dropna().unique()))
        if field and picked
        else None
    )


def declined(turn: Turn, failure: Exception, request: Request | None) -> Answer:
    if not isinstance(failure, Ambiguous):
        turn.thread.question = None
        turn.thread.request = request or turn.thread.request
        return Answer(status="unanswerable", text=str(failure))
    reworded = failure.prompts if isinstance(failure, Reworded) else {}
    turn.thread.question = OpenQuestion(turn.prompt, failure.options, failure.phrase, reworded, request)
    return Answer(status="clarify", text=str(failure), options=failure.options)


def _outcome(turn: Turn, candidate: Candidate) -> Outcome | Ambiguous | Unanswerable:
    if candidate.plan is None:
        assert candidate.failure
        return candidate.failure
    try:
        return turn.run(candidate.plan, candidate.reading)
    except (Ambiguous, Unanswerable) as failure:
        return failure
