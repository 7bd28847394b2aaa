"""An outcome as the answer that users see."""

import pandas as pd

from geda import limits
from geda.answers import Answer, AnswerTable
from geda.plans.edits import edits_of
from geda.plans.formats import number_format
from geda.plans.plan import Plan
from geda.plans.proving import with_formula
from geda.plans.reading import reading_of
from geda.plans.run import Outcome
from geda.plans.sources import coverage_notes, sources_of
from geda.plans.surroundings import Surroundings
from geda_functions import Result
from geda_functions.engine import wording
from geda_functions.result import NewSheet


def answer_of(plan: Plan, outcome: Outcome, around: Surroundings) -> Answer:
    workbooks, asking = around.workbooks, around.context.workbook_id
    result = outcome.result
    sources = [*sources_of(outcome), *(source for scene in outcome.scenes for source in scene.sources)]
    whole = any(isinstance(edit, NewSheet) for edit in result.edits)
    table = _table(result, None if whole else limits.ANSWER_ROWS)
    notes = [*plan.notes, *outcome.notes, *coverage_notes(outcome)]
    edits = edits_of(
        outcome, table, around.catalog, {workbook.id: workbook for workbook in workbooks}, asking
    )
    if table and result.table is not None and len(result.table) > limits.ANSWER_ROWS:
        table = table.model_copy(update={"rows": table.rows[: limits.ANSWER_ROWS]})
        notes.append(
            f"The first {limits.ANSWER_ROWS:,} of {len(result.table):,} rows are shown; a new sheet gets "
            "them all."
        )
    answer = Answer(
        status="answered",
        text=result.text,
        value=result.value,
        number_format=number_format(result.heading, pd.Series([result.value])),
        table=table,
        chart=result.chart,
        edits=[*(edit for scene in outcome.scenes for edit in scene.edits), *edits],
        options=[option for scene in outcome.scenes[-1:] for option in scene.options],
        tree=[branch for scene in outcome.scenes for branch in scene.tree],
        sources=sources,
        notes=list(dict.fromkeys(notes)),
        reading=reading_of(plan, around.library, sources),
        show=result.show or ("table" if table and table.rows and result.value is None else "text"),
        plan=plan.model_dump(mode="json"),
    )
    return with_formula(answer, plan, outcome, around.library, asking)


def _table(result: Result, most: int | None) -> AnswerTable | None:
    if result.table is None:
        return None
    frame = result.table.iloc[:most]
    columns = [[wording.plain(value) for value in frame[name].tolist()] for name in frame]
    return AnswerTable.model_construct(
        columns=[str(name) for name in frame],
        rows=[list(row) for row in zip(*columns, strict=True)],
        formats=[number_format(result.headings[name], frame[name]) for name in frame],
    )
