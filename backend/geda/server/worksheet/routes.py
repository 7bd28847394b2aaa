"""A batch comes in; each result goes out as a line of JSON soon after it is known."""

import asyncio
import json
import logging
import threading
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import suppress

from fastapi import APIRouter
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from geda.assistant import Assistant
from geda.errors import GedaError
from geda.hosts.live import CellBeingEdited, LiveHost
from geda.hosts.live.excel.link import LinkLost
from geda.progress import Progress
from geda.server.worksheet.calls import Batch, Call, Result, not_available
from geda.server.worksheet.exchange import exchange
from geda.server.worksheet.instructions import follow
from geda.server.worksheet.open_data import open_data
from geda.server.worksheet.pace import Pace
from geda.server.worksheet.questions import Questions
from geda.server.worksheet.ranges import with_blanks

log = logging.getLogger(__name__)
_GATHER_SECONDS = 0.25  # Excel takes results in faster together than one by one


class Recalculation(BaseModel):
    workbook_id: str
    afresh: bool = False  # the user pressed Refresh


def router(assistant: Assistant, host: LiveHost) -> APIRouter:
    """Serves /api/worksheet, behind the application's guard and its handler for GedaError."""
    routes = APIRouter(prefix="/api/worksheet")
    pace = Pace()
    questions = Questions(assistant, pace)

    def evaluate(batch: Batch, calls: list[Call], progress: Progress) -> Iterator[tuple[Call, Result]]:
        yield from (
            (call, exchange(assistant, call, batch.from_1904)) for call in calls if call.function == "FX"
        )
        yield from (
            (call, open_data(assistant, call, progress)) for call in calls if call.function == "OPENDATA"
        )
        if any(passed.address for passed in batch.ranges) and host.holds(batch.workbook_id):
            workbook = host.workbook(batch.workbook_id, progress)
            batch.ranges = [with_blanks(passed, workbook) for passed in batch.ranges]
        if prompts := [call for call in calls if call.function not in ("FX", "ASK", "OPENDATA")]:
            yield from questions.answer(batch, prompts, progress)
        yield from follow(
            assistant, pace, batch, [call for call in calls if call.function == "ASK"], progress
        )

    def lines(batch: Batch, progress: Progress) -> Iterator[str]:
        places: dict[Call, list[int]] = {}
        for place, call in enumerate(batch.calls):
            places.setdefault(call, []).append(place)
        try:
            for call, result in evaluate(batch, list(places), progress):
                yield _line(places.pop(call), result)
            return
        except (CellBeingEdited, LinkLost):
            rest: Result = {"later": True}
        except GedaError as error:
            rest = not_available(str(error))
        except Exception:
            log.exception("A worksheet function failed")
            rest = not_available("GEDA failed on this; its window says why.")
        yield _line([place for waiting in places.values() for place in waiting], rest)

    @routes.post("")
    async def calculate(batch: Batch) -> StreamingResponse:
        return StreamingResponse(
            _in_thread(lambda progress: lines(batch, progress)), media_type="application/x-ndjson"
        )

    @routes.post("/cells")
    def cells_to_recalculate(request: Recalculation) -> dict[str, list[str]]:
        if request.afresh:
            host.distrust()
            questions.start_afresh(request.workbook_id)
        found = host.geda_cells(request.workbook_id)
        return {sheet: [box.address for box in boxes] for sheet, boxes in found.items()}

    return routes


def _line(places: list[int], result: Result) -> str:
    return json.dumps({"calls": places, "result": result}) + "\n"


async def _in_thread(produce: Callable[[Progress], Iterator[str]]) -> AsyncIterator[str]:
    """A thread of its own, so that a slow model holds up nothing else. It stops when the add-in hangs up."""
    loop, progress = asyncio.get_running_loop(), Progress()
    ready: deque[str] = deque()
    finished = asyncio.Event()

    def work() -> None:
        for line in produce(progress):
            ready.append(line)
        with suppress(RuntimeError):  # the server has stopped
            loop.call_soon_threadsafe(finished.set)

    threading.Thread(target=work, name="worksheet functions", daemon=True).start()
    try:
        while ready or not finished.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(finished.wait(), _GATHER_SECONDS)
            if ready:
                yield "".join(ready.popleft() for _ in range(len(ready)))
    finally:
        progress.stop.set()
