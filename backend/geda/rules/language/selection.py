"""Spelling out "this column" and "the selection"."""

import re
from dataclasses import replace

import numpy as np

from geda.answers import Source
from geda.catalog.catalog import Catalog, Entry
from geda.sheets import Box, Region, Sheet, Workbook
from geda_functions import Ambiguous
from geda_functions.engine import wording

_SELECTION = re.compile(
    r"(?i)\b(?:(?:the |my )?(?:selected|highlighted) (?:cells?|range|columns?|rows|data|values|numbers|table)"
    r"|(?:the|my|this) selection|(?:this|these) (?:columns?|range|cells|rows|numbers|values))\b"
)
_DRAWING = re.compile(r"(?i)\b(?:chart|plot|graph|draw|visuali[sz]e)\b")
_MOST_DRAWN = 5


def mentions_selection(prompt: str) -> bool:
    return _SELECTION.search(prompt) is not None


def focus(
    prompt: str, selection: Source | None, catalog: Catalog, workbooks: list[Workbook]
) -> tuple[str, list[Workbook]]:
    """The prompt with the selected columns named, and workbooks in which only the selected rows are data."""
    workbook = next((book for book in workbooks if selection and book.id == selection.workbook_id), None)
    sheet = (
        next((sheet for sheet in workbook.sheets if selection and sheet.name == selection.sheet), None)
        if workbook
        else None
    )
    if not (selection and workbook and sheet):
        raise Ambiguous("Nothing is selected. Select some cells, or name the column.")
    box = Box.parse(selection.range.split(",")[0])
    found = _table_at(catalog, workbook, sheet, box)
    if found is None:
        return _SELECTION.sub("the data", prompt), [_only(workbook, sheet, box, None)]
    entry, number = found
    table = entry.stack.parts[number].table
    names = [
        name
        for name, columns in entry.stack.columns.items()
        if (column := columns[number])
        and column.at is not None
        and _touches(column.at, box)
        and name not in entry.stack.hidden
    ]
    words = _SELECTION.search(prompt)
    by_column = bool(words and "column" in words[0].casefold())
    whole = box.height == box.width == 1 or (
        box.left <= table.box.left and box.right >= table.box.right and table.box.width > 1
    )
    # A chart of a narrow table is of all its columns; of a wide one, GEDA asks what to draw.
    every = [
        name for name, own in entry.stack.columns.items() if own[number] and name not in entry.stack.hidden
    ]
    drawn = whole and not by_column and len(every) <= _MOST_DRAWN and _DRAWING.search(prompt) is not None
    names = every if drawn else names
    prompt = _SELECTION.sub(
        ("the data" if whole and not (by_column or drawn) else wording.listing(names, most=99)).replace(
            "\\", ""
        ),
        prompt,
    )
    rows = table.box if by_column or box.height == 1 else box
    columns = box if table.unpivoted and not whole else table.box
    body = Box(rows.top, columns.left, rows.bottom, columns.right)
    return prompt, [_only(workbook, sheet, table.box, table.header_rows, body, table.unpivoted)]


def _touches(at: int | np.ndarray, box: Box) -> bool:
    return bool(np.any((box.left <= at) & (at <= box.right)))


def _table_at(catalog: Catalog, workbook: Workbook, sheet: Sheet, box: Box) -> tuple[Entry, int] | None:
    return next(
        (
            (entry, number)
            for entry in catalog.entries.values()
            for number, part in enumerate(entry.stack.parts)
            if part.workbook_id == workbook.id and part.sheet is sheet and part.table.box.overlaps(box)
        ),
        None,
    )


def _only(
    workbook: Workbook,
    sheet: Sheet,
    table: Box,
    header_rows: int | None,
    body: Box | None = None,
    periods_across: bool = False,
) -> Workbook:
    """The sheet with every data cell outside the selection emptied, so that addresses stay as they are."""
    body, first = body or table, table.top + (header_rows or 0)

    def kept(row: int, column: int, cell: object) -> bool:
        if row < first:
            return header_rows is not None and (row < table.top or table.holds(row, column))
        label = periods_across and isinstance(cell, str) and body.top <= row <= body.bottom
        return table.holds(row, column) and (label or body.holds(row, column))

    last = min(table.bottom, body.bottom, len(sheet.rows) - 1)
    rows = [
        [cell if kept(r, c, cell) else "" for c, cell in enumerate(row)]
        for r, row in enumerate(sheet.rows[: last + 1])
    ]
    region = Region(
        "chosen",
        "",
        table._replace(bottom=last, right=min(table.right, len(rows[0]) - 1 if rows else 0)),
        header_rows,
    )
    return replace(workbook, sheets=[replace(sheet, rows=rows, regions=[region])])
