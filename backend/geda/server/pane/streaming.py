"""Slow work as lines of JSON: its steps, then its outcome. Closing the connection stops it."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Any

from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from pydantic_core import to_json
from starlette.exceptions import HTTPException

from geda.errors import GedaError
from geda.progress import Progress

Event = dict[str, Any]
Work = Callable[[Progress], Awaitable[Event]]

approvals: dict[str, Future[bool]] = {}  # code that waits for the user's yes or no, by a random key
_working: set[asyncio.Task[None]] = set()  # the event loop itself holds tasks only weakly


def streamed(work: Work) -> StreamingResponse:
    async def lines() -> AsyncIterator[bytes]:
        reporter = _Reporter()
        task = asyncio.create_task(reporter.follow(work))
        _working.add(task)
        task.add_done_callback(_working.discard)
        try:
            while event := await reporter.events.get():
                yield to_json(event, inf_nan_mode="null") + b"\n"
        finally:
            reporter.progress.stop.set()

    return StreamingResponse(lines(), media_type="application/x-ndjson")


def threaded(work: Callable[[Progress], Event]) -> Work:
    return lambda progress: run_in_threadpool(work, progress)


class _Reporter:
    """Carries what the working thread has to say over to the event loop."""

    def __init__(self) -> None:
        self.events: asyncio.Queue[Event | None] = asyncio.Queue()
        self._loop = asyncio.get_running_loop()
        self.progress = Progress(
            on_step=lambda step, done: self._report(step=step, done=done),
            on_action=lambda words: self._report(action=words),
            approve=self._approve,
        )

    async def follow(self, work: Work) -> None:
        try:
            self.events.put_nowait(await work(self.progress))
        except HTTPException as refusal:
            self.events.put_nowait({"error": refusal.detail})
        except GedaError as error:
            self.events.put_nowait({"error": str(error)})
        finally:
            self.events.put_nowait(None)

    def _report(self, **event: Any) -> None:
        with suppress(RuntimeError):  # the backend is shutting down
            self._loop.call_soon_threadsafe(self.events.put_nowait, event)

    def _approve(self, code: str) -> bool:
        key, decision = secrets.token_hex(12), Future[bool]()
        approvals[key] = decision
        self._report(approve={"id": key, "code": code})
        while not (decision.done() or self.progress.stop.is_set()):
            wait([decision], timeout=0.1)
        approvals.pop(key, None)
        return not self.progress.stop.is_set() and decision.result()
