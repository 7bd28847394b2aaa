"""A page of cells with their looks, and what lies on top of them."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from geda.answers.looks import Look
from geda.answers.steps import AddChart
from geda.assistant import Context
from geda.edits import cells
from geda.edits.display import displayed
from geda.edits.host import Features, features_of, looks_of
from geda.errors import GedaError
from geda.formulas.references import Call, Reference, targets
from geda.server.backend import TheBackend
from geda.server.viewer.highlights import highlights
from geda.sheets import Box, Cell, CellError, Position, Sheet, Workbook
from geda.tables.text import shown

PAGE_ROWS, PAGE_COLUMNS = 200, 26
_LEAST = Box(0, 0, 44, 15)  # so that a small table still looks like a sheet
_CHART_POINTS = 2_000

router = APIRouter()


class Wanted(BaseModel):
    workbook_id: str
    sheet: str = ""  # the first, if the workbook has none of this name
    row: int = Field(0, ge=0)
    column: int = Field(0, ge=0)
    job: str | None = None  # as this job would leave it
    skip: list[int] = []


@router.post("/page")
def page(wanted: Wanted, backend: TheBackend) -> dict[str, Any]:
    """The page that holds one cell."""
    drafts = backend.desk.drafted(wanted.job, wanted.skip) if wanted.job else []
    books = (*drafts, *backend.assistant.workbooks(Context()))
    book = next((book for book in books if book.id == wanted.workbook_id and book.sheets), None)
    if book is None:
        raise GedaError("That workbook is no longer open; add it again.")
    visible = [sheet for sheet in book.sheets if not sheet.hidden] or book.sheets
    sheet = next((sheet for sheet in book.sheets if sheet.name == wanted.sheet), visible[0])
    features = features_of(book, sheet.name)
    drawings = [*features.charts, *features.pictures]
    whole = cells.around([_LEAST, cells.used(sheet), *(own.box for own in drawings)])
    top, left = wanted.row - wanted.row % PAGE_ROWS, wanted.column - wanted.column % PAGE_COLUMNS
    bottom = min(top + PAGE_ROWS - 1, max(whole.bottom, wanted.row))
    box = Box(top, left, bottom, min(left + PAGE_COLUMNS - 1, max(whole.right, wanted.column)))
    return {
        "sheets": [{"name": own.name, "hidden": own.hidden} for own in book.sheets],
        "sheet": sheet.name,
        "box": box._asdict(),
        "whole": whole._asdict(),
        "height": sheet.height,
        "page": [PAGE_ROWS, PAGE_COLUMNS],
        "cells": _cells(book, sheet, features, box),
        "widths": [features.widths.get(column) for column in range(box.left, box.right + 1)],
        "hidden_rows": [row for row in range(box.top, box.bottom + 1) if row in sheet.hidden_rows],
        "merged": [area._asdict() for own in sheet.merged if (area := cells.common(own, box))],
        "frozen": features.frozen,
        "gridlines": features.gridlines,
        "charts": [_chart(book, chart) for chart in features.charts if box.holds(*chart.box[:2])],
        "pictures": [
            {"name": own.name, "range": own.range} for own in features.pictures if box.holds(*own.box[:2])
        ],
    }


def _cells(book: Workbook, sheet: Sheet, features: Features, box: Box) -> list[dict[str, Any]]:
    """Those that show anything."""
    looks, marks = looks_of(book, sheet.name, box), _marks(sheet, features, box)
    lit = highlights(book, sheet, features.rules, box)
    codes = _column_formats(sheet, box)
    found = []
    for at in cells.positions(box):
        value, look = sheet.cell(*at), looks.get(at)
        if cells.is_blank(value) and at not in sheet.formulas and not (look or at in marks or at in lit):
            continue
        code = (look and look.number_format) or sheet.formats.get(at) or (None if looks else codes.get(at[1]))
        cell = {
            "at": at,
            "text": displayed(value, code),
            "content": sheet.formulas.get(at) or shown(value),
            "kind": _kind(value),
            "look": (look or Look()).model_dump(exclude_defaults=True) | lit.get(at, {}),
            "marks": marks.get(at),
            "comment": features.comments.get(at),
        }
        found.append({key: own for key, own in cell.items() if own})
    return found


def _kind(value: Cell) -> str:
    if isinstance(value, bool | CellError):
        return "word"
    return "" if value is None or isinstance(value, str) else "number"


def _column_formats(sheet: Sheet, box: Box) -> dict[int, str]:
    """For a file that tells no looks. A sheet keeps its first rows' formats, which stand for the rest."""
    last = max((row for row, _ in sheet.formats), default=0)
    return {column: code for (row, column), code in sheet.formats.items() if row == last < box.top}


def _marks(sheet: Sheet, features: Features, box: Box) -> dict[Position, list[str]]:
    """Where Excel would show a button, or the style of a Table or pivot table."""
    areas: list[tuple[str, Box]] = [("choice", own.box) for own in features.validations if own.kind == "list"]
    for own in features.filters:
        areas.append(("filter", own.box._replace(bottom=own.box.top)))
        columns = (own.box.left + criterion.column for criterion in own.criteria)
        areas += [("filtered", Box(own.box.top, column, own.box.top, column)) for column in columns]
    for table in (region for region in sheet.regions if region.kind == "table"):
        areas += [
            ("banded", table.box),
            *[("heading", table.box._replace(bottom=table.box.top))] * bool(table.header_rows),
        ]
        areas += [("heading", table.box._replace(top=table.box.bottom))] * bool(table.totals_rows)
    for pivot in features.pivots:
        rows = pivot.layout.header_rows if pivot.layout else 1
        areas.append(("heading", pivot.box._replace(bottom=pivot.box.top + rows - 1)))
        areas.append(("heading", pivot.box._replace(top=pivot.box.bottom)))
    marks: dict[Position, list[str]] = {}
    for mark, area in areas:
        for at in cells.positions(cells.common(area, box)):
            marks.setdefault(at, []).append(mark)
    return marks


def _chart(book: Workbook, chart: AddChart) -> dict[str, Any]:
    series = [
        own.model_dump(include={"name", "type", "secondary", "color", "invisible"})
        | {
            "y": [
                value if cells.is_number(value) else None for value in _values(book, chart.sheet, own.values)
            ],
            "x": [
                value if cells.is_number(value) else shown(value)
                for value in _values(book, chart.sheet, own.categories)
            ],
        }
        for own in chart.series
    ]
    return {"name": chart.name, "range": chart.range, "look": chart.look, "series": series}


def _values(book: Workbook, home: str, reference: str | None) -> list[Cell]:
    """Like Excel, it leaves hidden rows out. Where labels span several columns, the last serves."""
    target = next((own for own in targets(reference or "", Call()) if isinstance(own, Reference)), None)
    sheet = next((own for own in book.sheets if target and own.name == (target.sheet or home)), None)
    if target is None or sheet is None or not (box := cells.common(target.box, cells.used(sheet))):
        return []
    line = box._replace(left=box.right) if box.height > 1 else box
    line = line._replace(bottom=min(line.bottom, line.top + _CHART_POINTS - 1))
    return [sheet.cell(*at) for at in cells.positions(line) if at[0] not in sheet.hidden_rows]
