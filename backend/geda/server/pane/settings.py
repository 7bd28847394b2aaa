"""The Settings panel: the model, company exchange rates, what GEDA learned, and what was sent."""

from typing import Any, Literal

from fastapi import APIRouter
from pydantic import BaseModel, SecretStr

from geda.models import sent
from geda.models.clients import list_models, try_model
from geda.preferences import Choices
from geda.server.backend import TheBackend
from geda.sources.rates import CompanyRate

router = APIRouter()


class Form(BaseModel):
    choices: Choices
    key: SecretStr | None = None  # goes in only: no route returns it


@router.get("/settings")
def current(backend: TheBackend) -> dict[str, Any]:
    settings = backend.assistant.settings
    return {
        "choices": settings.model_dump(include=set(Choices.model_fields)),
        "has_key": settings.api_key is not None,
        "fixed": sorted(backend.preferences.fixed),
    }


@router.put("/settings")
def save(form: Form, backend: TheBackend) -> None:
    backend.preferences.save(form.choices, form.key)
    backend.assistant.reconfigure(backend.preferences.settings())


@router.delete("/settings/key")
def forget_key(backend: TheBackend) -> None:
    backend.preferences.forget_key()
    backend.assistant.reconfigure(backend.preferences.settings())


@router.post("/settings/test")
def test(form: Form, backend: TheBackend) -> str:
    return try_model(backend.preferences.settings(form.choices, form.key))


@router.post("/settings/models/{provider}")
def models(provider: Literal["ollama", "openai"], form: Form, backend: TheBackend) -> list[str]:
    return list_models(backend.preferences.settings(form.choices, form.key), provider)


@router.get("/sent")
def what_was_sent() -> list[sent.Sent]:
    return sent.recent()


@router.get("/rates")
def company_rates(backend: TheBackend) -> list[CompanyRate]:
    return backend.assistant.rates.company_rates()


@router.put("/rates")
def set_company_rates(rates: list[CompanyRate], backend: TheBackend) -> None:
    backend.assistant.rates.set_company_rates(rates)


@router.get("/learned")
def learned(backend: TheBackend) -> dict[str, str]:
    return backend.assistant.memory.items()


@router.delete("/learned")
def forget(phrase: str, backend: TheBackend) -> None:
    backend.assistant.memory.forget(phrase)
