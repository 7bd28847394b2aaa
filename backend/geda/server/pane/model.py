"""Setting up a language model in the pane, and what it may be sent."""

from collections.abc import Callable
from typing import Any

from fastapi import APIRouter
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, SecretStr

from geda.assistant.exam import examine
from geda.errors import GedaError
from geda.models import sent
from geda.models.chat import ChatModel
from geda.models.endpoint import Endpoint
from geda.preferences import Choices
from geda.progress import Progress
from geda.providers import PROVIDERS, parts_of
from geda.server.backend import Backend, TheBackend
from geda.server.pane.streaming import streamed, threaded
from geda.settings import Settings

router = APIRouter()


class Form(BaseModel):
    choices: Choices
    key: SecretStr | None = None  # goes in only: no route returns it


class Sharing(BaseModel):
    share_values: bool


@router.get("/settings")
def current(backend: TheBackend) -> dict[str, Any]:
    settings = backend.assistant.settings
    key = settings.model and PROVIDERS[parts_of(settings.model)[0]].key_setting
    return {
        "choices": settings.model_dump(include=set(Choices.model_fields)),
        "has_key": bool(key and getattr(settings, key)),
        "fixed": sorted(backend.preferences.fixed),
        "providers": PROVIDERS,
    }


@router.put("/settings")
def save(form: Form, backend: TheBackend) -> None:
    backend.preferences.save(form.choices, form.key)
    _take_effect(backend)


@router.put("/settings/sharing")
def share(sharing: Sharing, backend: TheBackend) -> None:
    backend.preferences.share(sharing.share_values)
    _take_effect(backend)


@router.delete("/settings/key")
def forget_key(backend: TheBackend) -> None:
    backend.preferences.forget_key()
    _take_effect(backend)


@router.post("/settings/test")
async def test(form: Form, backend: TheBackend) -> StreamingResponse:
    return _slowly(form, backend, lambda settings, progress: examine(settings, progress)[1])


@router.post("/settings/pull")
async def pull(form: Form, backend: TheBackend) -> StreamingResponse:
    def download(settings: Settings, progress: Progress) -> str:
        if not (settings.model or "").startswith("ollama:"):
            raise GedaError("Only Ollama can download a model.")
        _model(settings).pull(progress)
        return f"{settings.model} is ready."

    return _slowly(form, backend, download)


@router.post("/settings/models")
def models(form: Form, backend: TheBackend) -> list[str]:
    return _model(backend.preferences.settings(form.choices, form.key)).models()


@router.get("/sent")
def what_was_sent() -> list[sent.Sent]:
    return sent.recent()


def _take_effect(backend: Backend) -> None:
    backend.assistant.reconfigure(backend.preferences.settings())


def _model(settings: Settings) -> ChatModel:
    if settings.model is None:
        raise GedaError("No provider is chosen; pick one first.")
    return ChatModel(Endpoint.of(settings, settings.model, settings.base_url))


def _slowly(form: Form, backend: Backend, work: Callable[[Settings, Progress], str]) -> StreamingResponse:
    def outcome(progress: Progress) -> dict[str, Any]:
        return {"outcome": work(backend.preferences.settings(form.choices, form.key), progress)}

    return streamed(threaded(outcome))
