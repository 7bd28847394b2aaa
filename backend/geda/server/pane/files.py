"""Adding, closing and deleting files, and downloading edited copies and reports."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Any

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from pydantic import BaseModel
from starlette.background import BackgroundTask

from geda.errors import GedaError
from geda.hosts.files import read_workbook
from geda.server.backend import Backend, TheBackend
from geda.server.pane.reports import Answered, write_report

router = APIRouter()

_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)\s*(\.|$)", re.IGNORECASE)


class Added(BaseModel):
    id: str
    message: str


class Choice(BaseModel):
    open: bool


@router.get("/files")
def kept_files(backend: TheBackend) -> list[dict[str, Any]]:
    """Open and closed."""
    return [
        {
            "id": file.id,
            "name": file.original.name,
            "origin": file.origin,
            "open": file.is_open,
            "edited": file.copy is not None,
        }
        for file in backend.shelf.files()
    ]


@router.post("/files")
async def upload(name: str, request: Request, backend: TheBackend) -> Added:
    """The body is the file. One of the same name is replaced, if the new one can be read."""
    with _arriving(backend, safe_name(name)) as path:
        with path.open("wb") as stream:
            async for chunk in request.stream():
                stream.write(chunk)
        return await run_in_threadpool(_admit, backend, path)


@router.post("/files/blank")
def blank_workbook(backend: TheBackend) -> Added:
    import xlsxwriter

    with _arriving(backend, backend.shelf.unused_name("Workbook", ".xlsx")) as path:
        with xlsxwriter.Workbook(path, {"in_memory": True}) as book:
            book.add_worksheet()
        return _admit(backend, path)


@router.put("/files/{key}")
def open_or_close(key: str, choice: Choice, backend: TheBackend) -> None:
    backend.shelf.set_open(key, choice.open)


@router.delete("/files/{key}")
def delete(key: str, backend: TheBackend) -> None:
    backend.shelf.delete(key)
    backend.desk.history.forget([key])
    if all(file.id != key for file in backend.shelf.files()):
        backend.assistant.librarian.ranges.forget(key)


@contextmanager
def _arriving(backend: Backend, name: str) -> Iterator[Path]:
    try:
        with TemporaryDirectory(dir=backend.scratch) as waiting:
            yield Path(waiting, name)
    except OSError as error:
        raise GedaError(f"{name} could not be stored ({error.strerror}); free some disk space.") from error


def _admit(backend: Backend, arriving: Path) -> Added:
    read_workbook(arriving)  # raises if it is no workbook
    key, aside = backend.shelf.admit(arriving)
    backend.desk.history.forget([key])
    kept = f" Your edits to the earlier file are kept under Data, as {aside.name}." if aside else ""
    return Added(id=key, message=f"Added {arriving.name}.{kept}")


def safe_name(name: str) -> str:
    """The last part of `name`, as a file name that every system takes for a plain file."""
    plain = re.sub(r'[\x00-\x1f<>:"|?*]', "_", PureWindowsPath(name).name).strip(". ")
    if not plain or len(plain.encode()) > 200:
        raise GedaError("That file's name is empty or too long; rename it and upload it again.")
    return f"_{plain}" if _DEVICES.match(plain) else plain


@router.get("/copy")
def edited_copy(workbook_id: str, backend: TheBackend) -> FileResponse:
    """Or an added file as it is, which may be an edited copy that was set aside."""
    files = (file for file in backend.shelf.files() if file.id == workbook_id)
    path = next((file.copy or file.original for file in files if file.copy or file.origin == "added"), None)
    if path is None:
        raise GedaError("That workbook has no edited copy; apply an edit first.")
    return FileResponse(path, filename=path.name)


@router.get("/answers/{key}/workbook")
def answer_as_workbook(key: str, backend: TheBackend) -> FileResponse:
    answer = backend.answers.get(key)
    return download_report(backend, [(answer.reading or "Answer", answer)], "GEDA answer.xlsx")


def download_report(backend: Backend, answered: Answered, name: str) -> FileResponse:
    folder = TemporaryDirectory(dir=backend.scratch)
    path = Path(folder.name, name)
    write_report(path, answered)
    return FileResponse(path, filename=name, background=BackgroundTask(folder.cleanup))
