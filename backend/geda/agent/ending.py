"""The tools that end a turn, and the answer that each gives."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Literal

from pydantic import Field

from geda.agent.figures import Figures, values_of
from geda.answers import Answer
from geda.plans.answer import answer_of
from geda.plans.outcome import joined
from geda.plans.plan import Call, Plan, Query, Step
from geda.plans.run import Run, settled
from geda.tools.workbench import Arguments
from geda_functions.chart import ChartType
from geda_functions.engine import wording
from geda_functions.result import Heading

_YEARS = range(1900, 2101)
_DROPPED = "A sentence of the model's was left out, as it held a figure that was not computed."


class Finish(Arguments):
    """Give the answer: an earlier `result`, or that of `sql`, or of `function` with `arguments`. After
    operations, `text` is enough.
    """

    result: str | None = None
    text: str = ""
    sql: str | None = None
    about: str = Field("", description="What the sql computes, with its filters, in a few plain words.")
    function: str | None = None
    arguments: dict[str, Any] = Field({})
    value: str | None = Field(None, description="In a result of one row, the column that was asked for.")
    chart: ChartType | None = Field(None, description="Draw the result's figures by its first column.")
    status: Literal["answered", "unanswerable", "chat"] = "answered"


class AskUser(Arguments):
    """Ask the user one question."""

    question: str
    options: list[str] = Field([], description="Up to three complete replies.")


class Define(Arguments):
    """Remember what the user says that a phrase means. An empty meaning forgets it."""

    phrase: str = Field(min_length=1, max_length=80)
    meaning: str = Field("", max_length=500)


class TakeBack(Arguments):
    """Take a step, and all after it, off the draft."""

    step: str


def answered(run: Run, name: str, finish: Finish, readings: dict[str, str]) -> Answer:
    """The plan is the steps that the result, the edits and the text's figures rest on."""
    names = run.behind(name, *(own for own, outcome in run.outcomes.items() if outcome.edits))
    text = finish.text.strip()
    for other in reversed(run.steps):
        if _figures(run, names).kept(text) == text:
            break
        more = run.behind(*names, other)
        names = more if len(_figures(run, more).kept(text)) > len(_figures(run, names).kept(text)) else names
    plan = Plan(steps=[run.steps[own] for own in names], readings=readings, result=name, value=finish.value)
    outcome = replace(joined([run.outcomes[own] for own in names]), result=run.outcomes[name].result)
    doubts = {doubt.name: doubt for doubt in outcome.doubts}
    answer = answer_of(plan, settled(plan, run.around, outcome, doubts), run.around)
    worded = _figures(run, names).kept(text)
    answer.notes += [_DROPPED] * (
        len(worded) < len(Figures(re.split(r"\s", text)).kept(text)) or bool(text and not worded)
    )
    if "{value}" in worded and answer.value is None:
        worded = ""
    heading = outcome.result.headings.get(finish.value or "", outcome.result.heading)
    figure = wording.figure(answer.value, heading or Heading())
    is_unsaid = answer.value is not None and "{value}" not in worded and not _says(worded, answer.value)
    worded = worded.replace("{value}", figure)
    answer.text = f"{answer.text} {worded}".strip() if is_unsaid or not worded else worded
    return answer


def said(run: Run, text: str, known: Sequence[str]) -> str:
    """Words without a result. They may repeat the user's own numbers, and name years."""
    values = (value for outcome in run.outcomes.values() for value in values_of(outcome.result))
    return Figures([*values, *known, *_YEARS]).kept(text)


def title(about: str, code: str) -> str:
    """A step's own words become its reading, so their figures must stand in its code."""
    figures = Figures([code.replace(",", " , "), *_hundredths(code)])
    return figures.kept(about[:300]) if figures.back(about) else ""


def _figures(run: Run, names: Sequence[str]) -> Figures:
    def values() -> Iterator[object]:
        for name in names:
            step, outcome = run.steps[name], run.outcomes[name]
            yield from values_of(outcome.result)
            yield from (outcome.result.text, *outcome.notes, *_conditions(step))

    return Figures(values())


def _conditions(step: Step) -> Iterator[object]:
    """The numbers that say what was asked, such as a year or a top five."""
    if isinstance(step, Call):
        yield json.dumps(step.arguments, separators=(" , ", " : "))
    elif isinstance(step, Query):
        yield from re.findall(r"(?is)\b(?:where|having|limit|qualify)\b.*", step.sql.replace(",", " , "))


def _hundredths(code: str) -> list[float]:
    """1.1 in the code may be 10% in words."""
    return [abs(float(number) - 1) for number in re.findall(r"\b[01]\.\d+", code)]


def _says(text: str, value: object) -> bool:
    if isinstance(value, bool):
        return False  # written before the result was known, a yes or no would be a guess
    if isinstance(value, int | float):
        return any(
            Figures([value]).back(word) for word in re.findall(r"[-−]?\d[\d.,'’]*\d?(?: ?%| ?[a-z]+)?", text)
        )
    return str(value).casefold() in text.casefold()
