"""Recalculating formulas in LibreOffice, with all the workbooks that they read copied into one."""

import math
import re
from datetime import date, datetime

import xlsxwriter
from python_calamine import CalamineWorkbook

from geda.sheets import CellError
from tests.files.books import converted

_REFERENCE = re.compile(r""""(?:[^"]|"")*"|(?:'(?:\[([^\]]+)\])?((?:[^']|'')+)'|(\w+))!""")


class Spreadsheet:
    def __init__(self, folder):
        self.folder = folder
        options = {"default_date_format": "yyyy-mm-dd", "use_future_functions": True}
        options |= {"strings_to_formulas": False, "strings_to_urls": False}
        self.book = xlsxwriter.Workbook(folder / "all.xlsx", options)
        self.figures = self.book.add_worksheet("Figures")
        self.pages, self.checks = {}, []

    def add(self, label, answer, workbooks):
        """Checks the answer's formula, and those of its new columns, against its values."""
        books = {book.name: book for book in workbooks}
        if answer.formula:
            formula = self._local(answer.formula, books, answer.sources[0].workbook)
            self._write(
                self.figures, len(self.checks), 0, formula, answer.value, f"{label}: {answer.formula}"
            )
        for edit in answer.edits:
            if getattr(edit, "formulas", None):
                page = self._page(books[edit.workbook], edit.sheet)
                page.spare += 1
                for row, formula, value in zip(edit.rows, edit.formulas, edit.values, strict=True):
                    if formula:
                        own = self._local(formula, books, edit.workbook)
                        self._write(page, row - 1, page.spare, own, value, f"{label}: {formula}")

    def differences(self):
        self.book.close()
        (path,) = converted([self.folder / "all.xlsx"], "ods", self.folder)
        book = CalamineWorkbook.from_path(path)
        grids = {
            name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names
        }
        found = []
        for sheet, row, column, expected, label in self.checks:
            cells = grids[sheet][row] if row < len(grids[sheet]) else []
            got = cells[column] if column < len(cells) else ""
            if not _same(got, expected):
                found.append(f"{label} gives {got!r}, not {expected!r}")
        return found

    def _write(self, page, row, column, formula, expected, label):
        page.write_formula(row, column, f'=IFERROR({formula[1:]},"error")', None, "")
        self.checks.append((page.name, row, column, expected, label))

    def _local(self, formula, books, home):
        def rename(match):
            if match[0].startswith('"'):
                return match[0]
            book = books[(match[1] or home).replace("''", "'")]
            return self._page(book, (match[2] or match[3]).replace("''", "'")).name + "!"

        return _REFERENCE.sub(rename, formula)

    def _page(self, book, name):
        if (book.id, name) not in self.pages:
            page = self.pages[book.id, name] = self.book.add_worksheet(f"Copy_{len(self.pages)}")
            sheet = next(sheet for sheet in book.sheets if sheet.name == name)
            page.spare = len(sheet.rows[0])
            for r, row in enumerate(sheet.rows):
                for c, cell in enumerate(row):
                    if isinstance(cell, CellError):
                        page.write_formula(r, c, "=NA()", None, "")
                    elif cell not in (None, ""):
                        page.write(r, c, cell)
        return self.pages[book.id, name]


def _same(got, expected):
    got, expected = (_serial(value) for value in (got, expected))
    if isinstance(got, int | float) and isinstance(expected, int | float):
        return math.isclose(got, expected, rel_tol=1e-9, abs_tol=1e-9)
    return got == ("" if expected is None else expected)


def _serial(value):
    if isinstance(value, datetime):
        return (value - datetime(1899, 12, 30)).total_seconds() / 86_400
    return (value - date(1899, 12, 30)).days if isinstance(value, date) else value
