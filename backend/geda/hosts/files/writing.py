"""New workbooks."""

import math
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, time, timedelta
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any

from geda.answers import SheetEdit
from geda.answers.steps import DeleteSheet, Step
from geda.edits import cells
from geda.edits.checks import NOT_IN_SHEET_NAME, SHEET_NAME_LENGTH
from geda.edits.draft import outcome
from geda.edits.kinds import free_sheet_name, sheet_steps
from geda.errors import GedaError
from geda.hosts.files.editing.carrying import edited
from geda.hosts.files.editing.document import Document
from geda.hosts.files.saving import save
from geda.hosts.files.xlsx.package import Package
from geda.sheets import CellError, Sheet, Workbook

_EMPTY = Workbook("new", "The new workbook", [Sheet("_", [])])


def write_steps(path: Path, steps: Sequence[Step]) -> None:
    """A workbook of the sheets that the steps add."""
    stage = outcome(replace(_EMPTY), [*steps, DeleteSheet(sheet="_")])
    save({path: edited(Document(Package(values_as_xlsx(_EMPTY))), stage)})


def write_sheets(path: Path, sheets: Sequence[SheetEdit]) -> None:
    steps, names = list[Step](), ["_"]
    for edit in sheets:
        names.append(free_sheet_name(edit.sheet, names))
        steps += sheet_steps(edit, names[-1])
    write_steps(path, steps)


def values_as_xlsx(book: Workbook) -> bytes:
    """By each value's type alone, so that text never turns into a formula, link or number."""
    import xlsxwriter

    stream = BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True, "remove_timezone": True}) as out:

        @cache
        def style(code: str | None) -> Any:
            return code and out.add_format({"num_format": code})

        for sheet in book.sheets:
            if NOT_IN_SHEET_NAME.search(sheet.name) or len(sheet.name) > SHEET_NAME_LENGTH:
                raise GedaError(f"An xlsx file cannot have a sheet called {sheet.name}; rename it first.")
            page = out.add_worksheet(sheet.name)
            if sheet.hidden:
                page.hide()
            elif all(other.hidden for other in book.sheets[: book.sheets.index(sheet)]):
                page.activate()
            for box in sheet.merged:
                if box.height * box.width > 1:
                    page.merge_range(*box, None)
            for row, line in enumerate(sheet.rows):
                for column, cell in enumerate(line):
                    if isinstance(cell, date) and cell.year >= 1900:
                        page.write_number(
                            row, column, cells.serial(cell), style(cells.date_format(cells.as_moment(cell)))
                        )
                    elif isinstance(cell, time | timedelta):
                        page.write_number(
                            row,
                            column,
                            cells.serial(cell),
                            style("h:mm:ss" if isinstance(cell, time) else "[h]:mm:ss"),
                        )
                    elif isinstance(cell, bool):
                        page.write_boolean(row, column, cell)
                    elif isinstance(cell, int | float):
                        if math.isfinite(cell):
                            page.write_number(row, column, cell)
                    elif cell:
                        page.write_string(
                            row, column, cell.code if isinstance(cell, CellError) else str(cell)
                        )
    return stream.getvalue()
