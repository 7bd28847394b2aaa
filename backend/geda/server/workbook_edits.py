"""Putting an answer into a workbook, and freezing GEDA's formulas. Each gives a preview, like any job."""

from typing import Literal, assert_never

from fastapi import APIRouter
from pydantic import BaseModel

from geda.answers import Answer, Source
from geda.answers import steps as s
from geda.answers.edits import OperationEdit
from geda.answers.looks import Look
from geda.assistant import Context
from geda.edits import cells
from geda.edits.host import features_of
from geda.edits.kinds import free_sheet_name, table_steps, unused_name
from geda.edits.preview import Preview
from geda.errors import GedaError
from geda.hosts.live import LiveHost
from geda.server.backend import TheBackend
from geda.server.viewer import routes as viewer
from geda.sheets import Box, Workbook


class Insertion(BaseModel):
    answer_id: str
    how: Literal["values", "formula", "chart", "image"]
    at: Source  # the selection
    png: str = ""  # base64, as the pane has drawn the chart


class InWorkbook(BaseModel):
    workbook_id: str


def router(host: LiveHost) -> APIRouter:
    """Serves /api/workbook/…, behind the application's guard and its handler for GedaError."""
    routes = APIRouter(prefix="/api/workbook")
    routes.include_router(viewer.router)

    @routes.post("/insert")
    def insert(request: Insertion, backend: TheBackend) -> Preview:
        answer, key = backend.answers.get(request.answer_id), request.at.workbook_id
        book = (host if host.holds(key) else backend.files).workbook(key)
        return backend.desk.preview([_inserting(request, answer, book)])

    @routes.post("/freeze")
    def freeze(request: InWorkbook, backend: TheBackend) -> Preview:
        return backend.desk.preview(host.frozen(request.workbook_id))

    @routes.post("/read-ahead")
    def read_ahead(request: InWorkbook, backend: TheBackend) -> None:
        """While the user is still typing the first question."""
        backend.assistant.tables(Context(request.workbook_id))

    @routes.post("/select")
    def select(source: Source) -> None:
        host.select(source)

    return routes


def _inserting(request: Insertion, answer: Answer, book: Workbook) -> OperationEdit:
    from geda.edits.charting import chart_box, chart_steps  # it needs numpy

    sheet, (top, left) = request.at.sheet, Box.parse(request.at.range.split(",")[0])[:2]
    box = Box(top, left, top, left)
    steps: list[s.Step]
    match request.how:
        case "values":
            table, value = answer.table, answer.text if answer.value is None else answer.value
            rows, formats = (table.rows, table.formats) if table else ([[value]], [answer.number_format])
            steps = table_steps(
                sheet, (top, left), table.columns if table else None, rows, formats, dressed=False
            )
            box = box._replace(bottom=top + len(rows), right=left + len(table.columns) - 1) if table else box
            what = "the answer's values"
        case "formula":
            if not answer.formula:
                raise GedaError("This answer has no formula; insert it as values.")
            steps, what = (
                [s.Write.of(sheet, {(top, left): s.Formula(answer.formula)})],
                "the answer's formula",
            )
            if code := answer.number_format:
                steps.append(s.SetLook(sheet=sheet, range=box.address, look=Look(number_format=code)))
        case "chart":
            sheet = free_sheet_name("GEDA chart", (own.name for own in book.sheets))
            drawing, box = chart_steps(answer.chart, sheet, 0, 0) if answer.chart else ([], box)
            if not drawing:
                raise GedaError("This chart has no figures that Excel could draw; insert it as an image.")
            steps, what = [s.AddSheet(sheet=sheet, output=True), *drawing], "a chart and its figures"
        case "image":
            used = next((cells.used(own) for own in book.sheets if own.name == sheet), box)
            box = chart_box(top, used.right + 2)
            name = unused_name("GEDA picture", (own.name for own in features_of(book, sheet).pictures))
            steps = [
                s.AddPicture(
                    sheet=sheet, range=box.address, name=name, png=request.png, description=answer.text
                )
            ]
            what = "a picture of the chart"
        case _:
            assert_never(request.how)
    return OperationEdit(
        workbook=book.name,
        workbook_id=book.id,
        sheet=sheet,
        range=box.address,
        description=f"Puts {what} in {sheet}!{box.address}.",
        steps=steps,
    )
