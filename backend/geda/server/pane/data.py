"""What GEDA sees: workbooks, their tables and their cells."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from geda.assistant import Context
from geda.errors import GedaError
from geda.server.backend import Backend, TheBackend
from geda.sheets import Sheet
from geda.sources.rates import CompanyRate

router = APIRouter()


class Correction(BaseModel):
    workbook_id: str
    sheet: str
    range: str | None  # None goes back to GEDA's own guess
    replacing: str | None = None  # with no range: the one table that goes back, where a sheet has several
    header_rows: int = Field(default=1, ge=0, le=10)


@router.get("/suggestions")
def suggestions(backend: TheBackend, workbook_id: str | None = None) -> list[str]:
    return backend.assistant.suggestions(Context(workbook_id))


@router.get("/workbooks")
def workbooks(backend: TheBackend) -> list[dict[str, Any]]:
    return [
        {
            "id": book.id,
            "name": book.name,
            "sheets": [sheet.name for sheet in book.sheets],
            "notes": book.notes,
            "live": backend.live.holds(book.id),
            "edited": book.id in backend.files.copies(),
        }
        for book in backend.assistant.workbooks(Context())
    ]


@router.get("/tables")
def tables(backend: TheBackend) -> list[dict[str, Any]]:
    return [table.model_dump() for table in backend.assistant.tables(Context())]


@router.put("/range")
def correct(correction: Correction, backend: TheBackend) -> None:
    sheet, ranges = (
        _sheet(backend, correction.workbook_id, correction.sheet),
        backend.assistant.librarian.ranges,
    )
    if correction.range is None:
        ranges.reset(correction.workbook_id, sheet, correction.replacing)
    else:
        ranges.choose(correction.workbook_id, sheet, correction.range, correction.header_rows)


@router.post("/rates")
def add_company_rate(rate: CompanyRate, backend: TheBackend) -> None:
    backend.assistant.rates.change_company_rate(rate, keep=True)


@router.post("/rates/remove")
def remove_company_rate(rate: CompanyRate, backend: TheBackend) -> None:
    backend.assistant.rates.change_company_rate(rate, keep=False)


def _sheet(backend: Backend, workbook_id: str, name: str) -> Sheet:
    books = [book for book in backend.assistant.workbooks(Context()) if book.id == workbook_id]
    found = next((each for book in books for each in book.sheets if each.name == name), None)
    if found is None:
        raise GedaError(f"The sheet '{name}' is no longer open; open its workbook again.")
    return found
