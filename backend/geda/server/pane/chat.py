"""A question from the pane, answered as lines of JSON: the steps, then the answer."""

from typing import Any

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from pydantic import Base64Bytes, BaseModel, Field

from geda.answers import Answer, Source
from geda.assistant import Context
from geda.errors import GedaError
from geda.progress import Progress
from geda.server.backend import TheBackend
from geda.server.conversations import Question
from geda.server.pane.streaming import Event, approvals, streamed

router = APIRouter()


class PaneQuestion(Question):
    """Each turn has a `conversation` of its own and names the one before, so two tabs never share one."""

    after: str | None = Field(default=None, max_length=200)
    plan: dict[str, Any] | None = None
    workbook_id: str | None = None
    selection: Source | None = None
    chart_image: Base64Bytes | None = None


class Decision(BaseModel):
    run: bool


@router.post("/ask")
async def ask(question: PaneQuestion, backend: TheBackend) -> StreamingResponse:
    async def answer(progress: Progress) -> Event:
        context = Context(
            question.workbook_id, question.selection, progress=progress, chart_image=question.chart_image
        )
        found = await backend.conversations.ask(question, context, question.after, question.plan)
        return {"shown": await run_in_threadpool(backend.answers.show, found)}

    return streamed(answer)


@router.post("/approvals/{key}")
async def decide(key: str, decision: Decision) -> None:
    if (waiting := approvals.pop(key, None)) is None:
        raise GedaError("That code no longer waits to be run; ask again.")
    waiting.set_result(decision.run)


@router.get("/answers/{key}")
def whole_answer(key: str, backend: TheBackend) -> Answer:
    return backend.answers.get(key)


@router.get("/status")
def status(backend: TheBackend) -> dict[str, Any]:
    settings, model = backend.assistant.settings, backend.assistant.model
    return {
        "model": model and model.name,
        "sees_charts": settings.vision_model is not None,
        "must_ask": bool(model and model.endpoint.is_hosted and backend.preferences.must_ask),
    }
