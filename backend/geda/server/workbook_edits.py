"""Preview, apply and undo for workbooks that are open in Excel. addin/excel/edits.js calls these."""

import re
from contextlib import suppress
from datetime import date, datetime

from fastapi import APIRouter
from pydantic import BaseModel

from geda.answers import Answer, CellsEdit, ColumnEdit, Edit, Source, Value
from geda.hosts.live import LiveHost, Preview

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d(\.\d+)?)?")


class Edits(BaseModel):
    edits: list[Edit]


class Values(BaseModel):
    at: Source
    answer: Answer


class Formula(BaseModel):
    at: Source
    formula: str
    number_format: str | None = None


class InWorkbook(BaseModel):
    workbook_id: str


class Picture(InWorkbook):
    sheet: str
    name: str


class Consent(BaseModel):
    preview: str
    overwrite: bool = False


def router(host: LiveHost) -> APIRouter:
    """Serves /api/workbook/…, behind the application's guard and its handler for GedaError."""
    routes = APIRouter(prefix="/api/workbook")

    @routes.post("/preview/edits")
    def preview_edits(request: Edits) -> Preview:
        for edit in request.edits:
            _restore_dates(edit)
        return host.preview(request.edits)

    @routes.post("/preview/values")
    def preview_values(request: Values) -> Preview:
        answer = request.answer
        answer.value = _dated(answer.value)
        if answer.table:
            answer.table.rows = [[_dated(value) for value in row] for row in answer.table.rows]
        return host.preview_values(request.at, answer)

    @routes.post("/preview/formula")
    def preview_formula(request: Formula) -> Preview:
        return host.preview_formula(request.at, request.formula, request.number_format)

    @routes.post("/preview/freeze")
    def preview_freeze(request: InWorkbook) -> Preview:
        return host.preview_freeze(request.workbook_id)

    @routes.post("/apply")
    def apply(request: Consent) -> list[str]:
        return host.commit(request.preview, request.overwrite)

    @routes.post("/picture")
    def remember_picture(request: Picture) -> None:
        host.remember_picture(request.workbook_id, request.sheet, request.name)

    @routes.post("/undo")
    def undo(request: InWorkbook) -> list[str]:
        return host.undo(request.workbook_id)

    @routes.post("/select")
    def select(source: Source) -> None:
        host.select(source)

    return routes


def _restore_dates(edit: Edit) -> None:
    if isinstance(edit, ColumnEdit):
        edit.values = [_dated(value) for value in edit.values]
    elif isinstance(edit, CellsEdit):
        for change in edit.changes:
            change.old, change.new = _dated(change.old), _dated(change.new)
    else:
        edit.rows = [[_dated(value) for value in row] for row in edit.rows]


def _dated(value: Value) -> Value:
    """An answer's dates went to the pane as ISO text, since JSON has no others."""
    if isinstance(value, str) and (match := _ISO_DATE.fullmatch(value)):
        with suppress(ValueError):
            return datetime.fromisoformat(value) if match[1] else date.fromisoformat(value)
    return value
