"""A question from the pane, answered as lines of JSON: steps, a model's words, then the answer."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Any

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from pydantic import Base64Bytes, BaseModel
from pydantic_core import to_json
from starlette.exceptions import HTTPException

from geda.answers import Answer, Source
from geda.assistant import Context
from geda.errors import GedaError
from geda.progress import Progress
from geda.server.backend import Backend, TheBackend
from geda.server.conversations import Question

router = APIRouter()

_approvals: dict[str, Future[bool]] = {}  # code that waits for the user's yes or no, by a random key
_working: set[asyncio.Task[None]] = set()  # the event loop itself holds tasks only weakly


class PaneQuestion(Question):
    workbook_id: str | None = None
    selection: Source | None = None
    chart_image: Base64Bytes | None = None


class Decision(BaseModel):
    run: bool


class _Reporter:
    """Carries what the answering thread has to say over to the event loop."""

    def __init__(self) -> None:
        self.events: asyncio.Queue[dict[str, Any] | None] = asyncio.Queue()
        self._loop = asyncio.get_running_loop()
        self.progress = Progress(
            on_step=lambda step, done: self._report(step=step, done=done),
            on_text=lambda text: self._report(text=text),
            approve=self._approve,
        )

    def _report(self, **event: Any) -> None:
        with suppress(RuntimeError):  # the backend is shutting down
            self._loop.call_soon_threadsafe(self.events.put_nowait, event)

    def _approve(self, code: str) -> bool:
        key, decision = secrets.token_hex(12), Future[bool]()
        _approvals[key] = decision
        self._report(approve={"id": key, "code": code})
        while not (decision.done() or self.progress.stop.is_set()):
            wait([decision], timeout=0.1)
        _approvals.pop(key, None)
        return not self.progress.stop.is_set() and decision.result()


@router.post("/ask")
async def ask(question: PaneQuestion, backend: TheBackend) -> StreamingResponse:
    async def lines() -> AsyncIterator[bytes]:
        reporter = _Reporter()
        work = asyncio.create_task(_answer(backend, question, reporter))
        _working.add(work)
        work.add_done_callback(_working.discard)
        try:
            while event := await reporter.events.get():
                yield to_json(event, inf_nan_mode="null") + b"\n"
        finally:
            reporter.progress.stop.set()  # Stop in the pane closes the connection

    return StreamingResponse(lines(), media_type="application/x-ndjson")


async def _answer(backend: Backend, question: PaneQuestion, reporter: _Reporter) -> None:
    context = Context(
        question.workbook_id, question.selection, progress=reporter.progress, chart_image=question.chart_image
    )
    try:
        answer = await backend.conversations.ask(question, context)
        reporter.events.put_nowait({"shown": await run_in_threadpool(backend.answers.show, answer)})
    except HTTPException as refusal:
        reporter.events.put_nowait({"error": refusal.detail})
    finally:
        reporter.events.put_nowait(None)


@router.post("/approvals/{key}")
async def decide(key: str, decision: Decision) -> None:
    if (waiting := _approvals.pop(key, None)) is None:
        raise GedaError("That code no longer waits to be run; ask again.")
    waiting.set_result(decision.run)


@router.get("/answers/{key}")
def whole_answer(key: str, backend: TheBackend) -> Answer:
    return backend.answers.get(key)


@router.get("/status")
async def status(backend: TheBackend) -> dict[str, Any]:
    settings = backend.assistant.settings
    model = settings.model if settings.uses_model else None
    return {"model": model, "sees_charts": settings.vision_model is not None}
