"""Answers stay here whole, for the pane's buttons to act on. The pane gets what it can show."""

import secrets
from typing import Any

from pydantic import BaseModel

from geda.answers import Answer, AnswerTable, CellsEdit, ColumnEdit, Edit
from geda.answers.edits import OperationEdit
from geda.errors import GedaError
from geda.plans.figures import figure
from geda.server.recent import Recent

SHOWN_ROWS = 200
_KEPT_VALUES = 2_000_000
_OVERHEAD = 5_000  # so that at most 400 small answers are kept


class Shown(BaseModel):
    id: str
    answer: Answer  # its table cut short, and without its chart, edits and plan
    row_count: int
    figure: dict[str, Any] | None
    has_edits: bool
    can_save: bool


class KeptAnswers:
    def __init__(self) -> None:
        self._answers = Recent[Answer](_KEPT_VALUES)

    def show(self, answer: Answer) -> Shown:
        key = secrets.token_hex(12)
        self._answers.keep(key, answer, _size(answer))
        table = answer.table and answer.table.model_copy(update={"rows": answer.table.rows[:SHOWN_ROWS]})
        return Shown(
            id=key,
            answer=answer.model_copy(update={"table": table, "chart": None, "edits": [], "plan": None}),
            row_count=len(answer.table.rows) if answer.table else 0,
            figure=figure(answer.chart) if answer.chart else None,
            has_edits=bool(answer.edits),
            can_save=answer.status == "answered" and answer.plan is not None and not answer.edits,
        )

    def get(self, key: str) -> Answer:
        if (answer := self._answers.get(key)) is None:
            raise GedaError("GEDA no longer holds this answer, as it is old or GEDA restarted; ask again.")
        return answer


def as_table(answer: Answer) -> AnswerTable:
    if answer.table:
        return answer.table
    value = answer.text if answer.value is None else answer.value
    return AnswerTable(columns=[answer.reading or "Answer"], rows=[[value]], formats=[answer.number_format])


def _size(answer: Answer) -> int:
    table = len(answer.table.rows) * len(answer.table.columns) if answer.table else 0
    chart = sum(len(series.values) for series in answer.chart.series) if answer.chart else 0
    return _OVERHEAD + table + chart + sum(map(_cells, answer.edits))


def _cells(edit: Edit) -> int:
    if isinstance(edit, ColumnEdit):
        return 3 * len(edit.values)
    if isinstance(edit, OperationEdit):
        return sum(len(run.entries) for step in edit.steps for run in getattr(step, "runs", ()))
    return 3 * len(edit.changes) if isinstance(edit, CellsEdit) else len(edit.rows) * len(edit.columns)
