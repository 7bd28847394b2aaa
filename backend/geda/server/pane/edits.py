"""Previewing, applying and undoing edits, for workbooks in Excel and in files alike."""

from collections.abc import Sequence

from fastapi import APIRouter
from pydantic import BaseModel

from geda.answers import Edit, SheetEdit
from geda.assistant import Context
from geda.errors import GedaError
from geda.hosts.live import Preview
from geda.server.backend import Backend, TheBackend
from geda.server.pane.kept import as_table

router = APIRouter()


class Target(BaseModel):
    workbook_id: str | None = None  # the workbook that the user is looking at


class Consent(BaseModel):
    overwrite: bool = False


@router.post("/answers/{key}/edits")
def preview_edits(key: str, backend: TheBackend) -> Preview:
    if not (edits := backend.answers.get(key).edits):
        raise GedaError("This answer proposes no edit.")
    return preview(backend, edits)


@router.post("/answers/{key}/sheet")
def preview_answer_as_sheet(key: str, target: Target, backend: TheBackend) -> Preview:
    table = as_table(backend.answers.get(key))
    edit = SheetEdit(workbook="", sheet="GEDA result", **dict(table))
    return preview_sheet(backend, edit, target)


@router.post("/previews/{key}")
def commit(key: str, consent: Consent, backend: TheBackend) -> list[str]:
    if backend.file_edits.holds(key):
        return backend.file_edits.commit(key, consent.overwrite)
    return backend.live.commit(key, consent.overwrite)


@router.post("/undo")
def undo(target: Target, backend: TheBackend) -> list[str]:
    if target.workbook_id and backend.live.holds(target.workbook_id):
        return backend.live.undo(target.workbook_id)
    return [backend.files.undo()]


def preview(backend: Backend, edits: Sequence[Edit]) -> Preview:
    in_excel = {backend.live.holds(edit.workbook_id) for edit in edits}
    if len(in_excel) > 1:
        raise GedaError(
            "This edit spans workbooks in Excel and files on disk; ask for one workbook at a time."
        )
    return backend.live.preview(edits) if in_excel == {True} else backend.file_edits.preview(edits)


def preview_sheet(backend: Backend, edit: SheetEdit, target: Target) -> Preview:
    books = [book for book in backend.assistant.workbooks(Context()) if book.id == target.workbook_id]
    if not books:
        raise GedaError("No workbook is open to take the sheet; open one first.")
    return preview(backend, [edit.model_copy(update={"workbook": books[0].name, "workbook_id": books[0].id})])
