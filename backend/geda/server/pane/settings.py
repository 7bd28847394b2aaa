"""The Settings panel: company exchange rates, and what GEDA learned."""

from fastapi import APIRouter

from geda.server.backend import TheBackend
from geda.sources.rates import CompanyRate

router = APIRouter()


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
