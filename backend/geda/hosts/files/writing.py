"""New workbooks."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date, time, timedelta
from io import BytesIO
from pathlib import Path
from typing import Any

import xlsxwriter

from geda import limits
from geda.answers import Chart, SheetEdit
from geda.errors import GedaError
from geda.hosts.files.charts import chart_columns, insert_chart
from geda.hosts.files.delimited import sheet_title
from geda.hosts.files.saving import save
from geda.hosts.files.xlsx.cells import date_format
from geda.hosts.files.xlsx.editor import column_widths, header_row, unused_name
from geda.sheets import Cell, CellError, Workbook


def write_report(path: Path, sheets: Sequence[SheetEdit], charts: Mapping[str, Chart]) -> None:
    if any(header_row(edit) + len(edit.rows) >= limits.SHEET_ROWS for edit in sheets):
        raise GedaError("A result is larger than a sheet; ask for a part of it.")
    stream = BytesIO()
    with _writer(stream) as writer:
        pages = [writer.add_sheet(edit.sheet) for edit in sheets]
        data, first = None, 0
        for page, edit in zip(pages, sheets, strict=True):
            _write_table(writer, page, edit)
            if chart := charts.get(edit.sheet):
                # On a hidden sheet of its own, so that the figures are not there twice for a later question.
                if data is None:
                    data = writer.add_sheet("Chart data")
                    data.very_hidden()
                columns = chart_columns(chart)
                for at, cells in enumerate(columns, first):
                    for row, cell in enumerate(cells):
                        writer.put(data, row, at, cell)
                place = (header_row(edit), len(edit.columns) + 1)
                insert_chart(writer.book, page, place, chart, columns, (data.name, first))
                first += len(columns)
    save({path: stream.getvalue()})


def values_as_xlsx(book: Workbook) -> bytes:
    stream = BytesIO()
    with _writer(stream) as writer:
        for sheet in book.sheets:
            page = writer.add_sheet(sheet.name)
            for box in sheet.merged:
                if box.height * box.width > 1:
                    page.merge_range(*box, None)
            for row, cells in enumerate(sheet.rows):
                for column, cell in enumerate(cells):
                    writer.put(page, row, column, cell)
    return stream.getvalue()


class _Writer:
    def __init__(self, book: Any) -> None:
        self.book = book
        self._formats: dict[str, Any] = {}

    def add_sheet(self, name: str) -> Any:
        return self.book.add_worksheet(unused_name(sheet_title(name), list(self.book.sheetnames)))

    def put(self, page: Any, row: int, column: int, cell: Cell, number_format: str | None = None) -> None:
        """By the value's type alone, so that text never turns into a formula, link or number."""
        if isinstance(cell, CellError):
            cell = cell.code
        elif isinstance(cell, date) and cell.year < 1900:
            cell = cell.isoformat()
        if isinstance(cell, str):
            if cell:
                page.write_string(row, column, cell)
        elif isinstance(cell, bool):
            page.write_boolean(row, column, cell)
        elif isinstance(cell, date):
            page.write_datetime(row, column, cell, self._format(number_format or date_format(cell)))
        elif isinstance(cell, time | timedelta):
            page.write_datetime(
                row, column, cell, self._format("h:mm:ss" if isinstance(cell, time) else "[h]:mm:ss")
            )
        elif cell is not None and math.isfinite(cell):
            page.write_number(row, column, cell, self._format(number_format))

    def _format(self, code: str | None) -> Any:
        if code and code not in self._formats:
            self._formats[code] = self.book.add_format({"num_format": code})
        return self._formats.get(code or "")


@contextmanager
def _writer(stream: BytesIO) -> Iterator[_Writer]:
    with xlsxwriter.Workbook(stream, {"in_memory": True, "remove_timezone": True}) as book:
        yield _Writer(book)


def _write_table(writer: _Writer, page: Any, edit: SheetEdit) -> None:
    top, formats = header_row(edit), dict(enumerate(edit.formats))
    heading = writer.book.add_format({"bold": True, "bottom": 1})
    for row, line in enumerate(edit.preamble):
        page.write_string(row, 0, line, None if row else writer.book.add_format({"bold": True}))
    for column, (name, width) in enumerate(zip(edit.columns, column_widths(edit), strict=True)):
        page.write_string(top, column, name, heading)
        page.set_column(column, column, width)
    for row, values in enumerate(edit.rows, top + 1):
        for column, value in enumerate(values):
            writer.put(page, row, column, value, formats.get(column))
