"""What GEDA sees: workbooks, their tables and their cells."""

from datetime import time, timedelta
from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from geda.assistant import Context
from geda.catalog.librarian import check_range
from geda.errors import GedaError
from geda.server.backend import Backend, TheBackend
from geda.sheets import Cell, CellError, Sheet
from geda.sources.rates import CompanyRate

router = APIRouter()

PAGE_ROWS, PAGE_COLUMNS = 200, 26


class Correction(BaseModel):
    workbook_id: str
    sheet: str
    range: str | None  # None goes back to GEDA's own guess
    replacing: str | None = None  # the range of the table that is corrected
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
    if correction.range is not None:
        check_range(
            _sheet(backend, correction.workbook_id, correction.sheet),
            correction.range,
            correction.header_rows,
        )
    backend.assistant.librarian.choose_range(
        correction.workbook_id,
        correction.sheet,
        correction.range,
        correction.header_rows,
        correction.replacing,
    )


@router.post("/rates")
def add_company_rate(rate: CompanyRate, backend: TheBackend) -> None:
    backend.assistant.rates.change_company_rate(rate, keep=True)


@router.post("/rates/remove")
def remove_company_rate(rate: CompanyRate, backend: TheBackend) -> None:
    backend.assistant.rates.change_company_rate(rate, keep=False)


@router.get("/cells")
def cells(
    backend: TheBackend,
    workbook_id: str,
    sheet: str,
    row: Annotated[int, Query(ge=0)] = 0,
    column: Annotated[int, Query(ge=0)] = 0,
) -> dict[str, Any]:
    """The page of the sheet that holds one cell."""
    found = _sheet(backend, workbook_id, sheet)
    height, width = found.height, found.width
    top, left = row - row % PAGE_ROWS, column - column % PAGE_COLUMNS
    rows, columns = range(top, min(height, top + PAGE_ROWS)), range(left, min(width, left + PAGE_COLUMNS))
    return {
        "top": top,
        "left": left,
        "height": height,
        "width": width,
        "page": [PAGE_ROWS, PAGE_COLUMNS],
        "values": [[_plain(found.cell(r, c)) for c in columns] for r in rows],
        "formulas": [[found.formulas.get((r, c)) for c in columns] for r in rows],
        "formats": _formats(found, rows, columns),
    }


def _sheet(backend: Backend, workbook_id: str, name: str) -> Sheet:
    books = [book for book in backend.assistant.workbooks(Context()) if book.id == workbook_id]
    found = next((each for book in books for each in book.sheets if each.name == name), None)
    if found is None:
        raise GedaError(f"The sheet '{name}' is no longer open; open its workbook again.")
    return found


def _plain(cell: Cell) -> Any:
    if isinstance(cell, CellError):
        return cell.code
    return str(cell) if isinstance(cell, time | timedelta) else cell


def _formats(sheet: Sheet, rows: range, columns: range) -> list[list[str | None]]:
    """A sheet holds the formats of its first rows only; the last of those stand for the rest."""
    last = max((row for row, _ in sheet.formats), default=0)
    return [[sheet.formats.get((min(row, last), column)) for column in columns] for row in rows]
