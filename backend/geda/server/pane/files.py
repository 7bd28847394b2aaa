"""Uploading workbooks, and downloading edited copies and reports."""

import re
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from geda import limits
from geda.errors import GedaError
from geda.hosts.files import read_workbook
from geda.server.backend import Backend, TheBackend
from geda.server.pane.reports import Answered, write_report

router = APIRouter()

_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)\s*(\.|$)", re.IGNORECASE)


@router.post("/files")
async def upload(name: str, request: Request, backend: TheBackend) -> dict[str, str]:
    """The body is the file. One of the same name is replaced, if the new one can be read."""
    folder = backend.scratch / "uploads"
    path = folder / safe_name(name)
    try:
        folder.mkdir(exist_ok=True)
        if not path.exists() and len(list(folder.iterdir())) >= limits.UPLOADED_FILES:
            raise GedaError(f"GEDA holds {limits.UPLOADED_FILES} uploads at most; restart it to clear them.")
        with TemporaryDirectory(dir=backend.scratch) as waiting:
            arriving = Path(waiting, path.name)
            with arriving.open("wb") as stream:
                async for chunk in request.stream():
                    stream.write(chunk)
            return {"id": await run_in_threadpool(_admit, backend, arriving, path)}
    except OSError as error:
        raise GedaError(
            f"{path.name} could not be stored ({error.strerror}); free some disk space."
        ) from error


def _admit(backend: Backend, arriving: Path, path: Path) -> str:
    read_workbook(arriving)  # raises if it is no workbook
    arriving.replace(path)
    return backend.files.add(path).id


def safe_name(name: str) -> str:
    """The last part of `name`, as a file name that every system takes for a plain file."""
    plain = re.sub(r'[\x00-\x1f<>:"|?*]', "_", PureWindowsPath(name).name).strip(". ")
    if not plain or len(plain.encode()) > 200:
        raise GedaError("That file's name is empty or too long; rename it and upload it again.")
    return f"_{plain}" if _DEVICES.match(plain) else plain


@router.get("/copy")
def edited_copy(workbook_id: str, backend: TheBackend) -> FileResponse:
    if (path := backend.files.copies().get(workbook_id)) is None:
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
