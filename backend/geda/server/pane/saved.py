"""Saved questions, and running them all again on today's data."""

import hashlib
import json
from datetime import date

from fastapi import APIRouter
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field

from geda import limits
from geda.assistant import Context
from geda.edits.preview import Preview
from geda.errors import GedaError
from geda.server.backend import Backend, TheBackend
from geda.server.pane.edits import Target
from geda.server.pane.files import download_report
from geda.server.pane.kept import Shown
from geda.server.pane.replay import Saved
from geda.server.pane.reports import Answered, report_sheet

router = APIRouter(prefix="/saved")

_KIND = "saved question 1"  # with the record's version


class Saving(BaseModel):
    answer_id: str
    prompt: str = Field(min_length=1, max_length=limits.PROMPT_CHARACTERS)


@router.get("")
def saved_questions(backend: TheBackend) -> list[dict[str, str]]:
    return [{"id": key, "prompt": it.prompt, "reading": it.reading} for key, it in _all(backend).items()]


@router.post("")
def save(saving: Saving, backend: TheBackend) -> None:
    answer = backend.answers.get(saving.answer_id)
    if answer.plan is None:
        raise GedaError("This answer computed nothing that could be run again; save another.")
    key = hashlib.sha256(json.dumps(answer.plan, sort_keys=True).encode()).hexdigest()[:16]
    saved = Saved.of(backend.assistant, saving.prompt, answer)
    backend.assistant.store.put(_KIND, key, saved.model_dump(mode="json"))


@router.delete("/{key}")
def delete(key: str, backend: TheBackend) -> None:
    backend.assistant.store.delete(_KIND, key)


@router.post("/{key}/run")
def run(key: str, target: Target, backend: TheBackend) -> Shown:
    if (saved := _all(backend).get(key)) is None:
        raise GedaError("That question is no longer saved; ask it in the chat.")
    return backend.answers.show(saved.replay(backend.assistant, Context(target.workbook_id)))


@router.post("/workbook")
def report_workbook(target: Target, backend: TheBackend) -> FileResponse:
    return download_report(backend, _run_all(backend, target), f"GEDA report {date.today()}.xlsx")


@router.post("/sheet")
def preview_report_sheet(target: Target, backend: TheBackend) -> Preview:
    return backend.desk.preview(
        report_sheet(backend.assistant, _run_all(backend, target), Context(target.workbook_id))
    )


def _all(backend: Backend) -> dict[str, Saved]:
    return {key: Saved.model_validate(record) for key, record in backend.assistant.store.items(_KIND).items()}


def _run_all(backend: Backend, target: Target) -> Answered:
    """A question that fails stays in the report, with the reason."""
    if not (questions := _all(backend).values()):
        raise GedaError("No question is saved yet; choose Save under an answer.")
    context = Context(target.workbook_id)
    return [(saved.prompt, saved.replay(backend.assistant, context)) for saved in questions]
