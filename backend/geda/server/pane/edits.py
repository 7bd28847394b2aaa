"""Previewing, applying and undoing edits, for workbooks in Excel and in files alike."""

from collections.abc import Sequence

from fastapi import APIRouter
from pydantic import BaseModel, Field

from geda.answers import Answer, Edit, SheetEdit
from geda.assistant import Context
from geda.edits.preview import Preview, State
from geda.errors import GedaError
from geda.server.backend import Backend, TheBackend
from geda.server.pane.kept import as_table

router = APIRouter()


class Target(BaseModel):
    workbook_id: str | None = None  # the workbook that the user is looking at


class Turn(Target):
    job: str | None = None  # a preview's id, for the buttons on its card


class Consent(BaseModel):
    overwrite: bool = False
    skip: list[int] = []  # the changes that were unticked


class Jobs(BaseModel):
    ids: list[str] = Field(max_length=1_000)


class Next(BaseModel):
    """What Undo and Redo would do in one workbook."""

    undo: str | None
    undo_job: str | None
    redo: str | None
    redo_job: str | None


@router.post("/answers/{key}/edits")
def preview_edits(key: str, backend: TheBackend) -> Preview:
    return preview_answer(backend, backend.answers.get(key))


@router.post("/answers/{key}/sheet")
def preview_answer_as_sheet(key: str, target: Target, backend: TheBackend) -> Preview:
    table = as_table(backend.answers.get(key))
    return preview_sheet(backend, SheetEdit(workbook="", sheet="GEDA result", **dict(table)), target)


@router.post("/previews/{key}")
def apply(key: str, consent: Consent, backend: TheBackend) -> list[str]:
    return backend.desk.apply(key, consent.skip, consent.overwrite)


@router.delete("/previews/{key}")
def discard(key: str, backend: TheBackend) -> None:
    backend.desk.discard(key)


@router.post("/previews/{key}/again")
def preview_again(key: str, backend: TheBackend) -> Preview:
    return backend.desk.again(key)


@router.post("/edit-states")
def states(jobs: Jobs, backend: TheBackend) -> dict[str, State]:
    return {key: backend.desk.state(key) for key in jobs.ids}


@router.post("/undo")
def undo(turn: Turn, backend: TheBackend) -> list[str]:
    return backend.desk.undo(turn.workbook_id or "", turn.job)


@router.post("/redo")
def redo(turn: Turn, backend: TheBackend) -> list[str]:
    return backend.desk.redo(turn.workbook_id or "", turn.job)


@router.get("/history")
def history(workbook_id: str, backend: TheBackend) -> Next:
    back, forth = (backend.desk.history.next_to(verb, workbook_id) for verb in ("undo", "redo"))
    return Next(
        undo=back.summary if back else None,
        undo_job=back.job if back else None,
        redo=forth.summary if forth else None,
        redo_job=forth.job if forth else None,
    )


def preview(backend: Backend, edits: Sequence[Edit]) -> Preview:
    return backend.desk.preview(edits)


def preview_answer(backend: Backend, answer: Answer) -> Preview:
    """If the cells have changed since the answer, its plan is run on them again."""
    plan, edits = answer.plan, answer.edits

    def again() -> Sequence[Edit]:
        fresh = backend.assistant.rerun(plan or {}, Context(workbook_id=edits[0].workbook_id))
        if not fresh.edits:
            raise GedaError(fresh.text)
        return fresh.edits

    return backend.desk.preview(edits, again if plan else None)


def preview_sheet(backend: Backend, edit: SheetEdit, target: Target) -> Preview:
    books = [book for book in backend.assistant.workbooks(Context()) if book.id == target.workbook_id]
    if not books:
        raise GedaError("No workbook is open to take the sheet; open one first.")
    return preview(backend, [edit.model_copy(update={"workbook": books[0].name, "workbook_id": books[0].id})])
