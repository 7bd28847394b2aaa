"""An outcome as the answer that users see."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from geda import limits
from geda.answers import Answer, Code, Source, StepShown
from geda.plans.answer_table import table_of
from geda.plans.formats import number_format
from geda.plans.library import Library
from geda.plans.outcome import Outcome
from geda.plans.plan import Call, Plan, Query, Step
from geda.plans.reading import reading_of
from geda.plans.sources import coverage_notes, sources_of
from geda.plans.surroundings import Surroundings
from geda_functions import Result
from geda_functions.engine import wording


def answer_of(plan: Plan, outcome: Outcome, around: Surroundings) -> Answer:
    result = _with_value(outcome.result, plan.value)
    sources = list({repr(one): one for one in [*sources_of(outcome), *outcome.sources]}.values())
    table = table_of(result, limits.ANSWER_ROWS)
    notes = [*plan.notes, *outcome.notes, *coverage_notes(outcome)]
    if result.table is not None and len(result.table) > limits.ANSWER_ROWS:
        notes.append(
            f"The first {limits.ANSWER_ROWS:,} of {len(result.table):,} rows are shown; a new sheet gets "
            "them all."
        )
    steps = [step_shown(step, around.library) for step in plan.steps]
    answer = Answer(
        status="answered",
        text=result.text,
        value=result.value,
        number_format=number_format(result.heading, pd.Series([result.value])),
        table=table,
        chart=result.chart,
        options=[option for scene in outcome.scenes[-1:] for option in scene.options],
        tree=[branch for scene in outcome.scenes for branch in scene.tree],
        sources=sources,
        notes=list(dict.fromkeys(notes)),
        reading=_reading(plan, steps, around.library, sources),
        show=result.show or ("table" if table and table.rows and result.value is None else "text"),
        plan=plan.model_dump(mode="json"),
        steps=steps,
        code=[step.code for step in steps if step.code],
    )
    if outcome.edits:
        _add_edits(answer, outcome, around)
    if answer.code:
        return _with_query_formula(answer, plan, around)
    if answer.value is None and not plan.formula:  # only one figure has a formula
        return answer
    from geda.plans.proving.answers import with_formula

    return with_formula(answer, plan, outcome, around.library, around.context.workbook_id)


def step_shown(step: Step, library: Library) -> StepShown:
    if isinstance(step, Call):
        return StepShown(name=step.name, words=reading_of(Plan(steps=[step]), library, ()))
    code = (
        Code(language="sql", text=step.sql)
        if isinstance(step, Query)
        else Code(language="python", text=step.python)
    )
    return StepShown(
        name=step.name, words=step.about or f"The result of {_LANGUAGES[code.language]}", code=code
    )


_LANGUAGES = {"sql": "a query", "python": "Python code"}


def _add_edits(answer: Answer, outcome: Outcome, around: Surroundings) -> None:
    from geda.edits.staleness import stamped  # a question does not wait for the code that edits
    from geda.edits.wording import description

    edits = outcome.edits
    answer.edits = list(stamped(edits, answer.sources, around.workbooks))
    # Where several operations ran, the last one's sentence would tell only of itself.
    if sum(bool(scene.edits) for scene in outcome.scenes) > 1:
        rest = f" And {wording.counted(len(edits) - 3, 'more change')}." if edits[3:] else ""
        answer.text = " ".join(map(description, edits[:3])) + rest


def _with_value(result: Result, column: str | None) -> Result:
    table = result.table
    if table is None or column is None or len(table) != 1 or column not in table:
        return result
    return replace(result, value=wording.plain(table[column].iloc[0]), heading=result.headings[column])


def _reading(plan: Plan, steps: Sequence[StepShown], library: Library, sources: Sequence[Source]) -> str:
    if not any(step.code for step in steps):
        return reading_of(plan, library, sources)
    files = wording.listing(dict.fromkeys(source.workbook for source in sources), most=3)
    return ", then ".join(step.words.rstrip(".") for step in steps) + (f"; from {files}" if files else "")


def _with_query_formula(answer: Answer, plan: Plan, around: Surroundings) -> Answer:
    """A query that one function could have answered gets that function's formula, if both agree."""
    from geda.plans.sql.as_call import formula_of

    if len(plan.steps) == 1 and isinstance(plan.steps[0], Query) and answer.value is not None:
        answer.formula = formula_of(plan.steps[0].sql, answer, plan.readings, around)
    return answer
