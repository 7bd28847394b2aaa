"""The Open data panel, and the edits that other assistants have proposed."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from threading import Thread

from fastapi import APIRouter
from fastapi.responses import StreamingResponse
from pydantic import BaseModel
from pydantic_core import to_json

from geda.edits.preview import Preview
from geda.errors import GedaError
from geda.progress import Progress
from geda.server.backend import TheBackend
from geda.server.pane.edits import Target, preview_sheet

router = APIRouter()
_log = logging.getLogger(__name__)


class Words(BaseModel):
    text: str


class Import(Target):
    table: str
    filters: tuple[str, ...] = ()


@router.post("/open-data/search")
async def search(query: Words, backend: TheBackend) -> StreamingResponse:
    return _reported(lambda progress: backend.assistant.open_data.search(query.text, progress=progress))


@router.post("/open-data/describe")
async def describe(table: Words, backend: TheBackend) -> StreamingResponse:
    return _reported(lambda progress: backend.assistant.open_data.describe(table.text, progress))


@router.post("/open-data/import")
async def preview_import(wanted: Import, backend: TheBackend) -> StreamingResponse:
    def work(progress: Progress) -> Preview:
        sheet, notes = backend.assistant.open_data.get(wanted.table, wanted.filters, progress)
        preview = preview_sheet(backend, sheet, wanted)
        return preview.model_copy(update={"notes": [*notes, *preview.notes]})

    return _reported(work)


@router.post("/proposals")
async def take_proposals(target: Target, backend: TheBackend) -> list[Preview]:
    return backend.proposals.take(target.workbook_id)


def _reported(work: Callable[[Progress], BaseModel]) -> StreamingResponse:
    """Lines of JSON: each step, then the result or the error. Closing the connection stops the work."""

    async def lines() -> AsyncIterator[bytes]:
        loop, events = asyncio.get_running_loop(), asyncio.Queue[dict[str, object]]()

        def report(**event: object) -> None:
            with suppress(RuntimeError):  # the backend is shutting down
                loop.call_soon_threadsafe(events.put_nowait, event)

        def run() -> None:
            try:
                report(result=work(progress))
            except GedaError as error:
                report(error=str(error))
            except Exception:
                _log.exception("Open data failed")
                report(error="GEDA failed on this; its window says why.")

        progress = Progress(on_step=lambda step, done: report(step=step, done=done))
        Thread(target=run, name="open data", daemon=True).start()
        try:
            while "step" in (event := await events.get()):
                yield to_json(event) + b"\n"
            yield to_json(event) + b"\n"
        finally:
            progress.stop.set()

    return StreamingResponse(lines(), media_type="application/x-ndjson")
