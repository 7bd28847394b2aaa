"""A workbook's bytes with edits made, after checking that they overwrite nothing."""

import math
import re
from collections.abc import Iterable, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from geda import limits
from geda.answers import CellsEdit, ColumnEdit, Edit, SheetEdit, Value
from geda.errors import GedaError
from geda.hosts.files.delimited import sheet_title
from geda.hosts.files.dependents import dependents
from geda.hosts.files.reading import TEXT_SUFFIXES, explained, open_package
from geda.hosts.files.writing import values_as_xlsx
from geda.hosts.files.xlsx.cells import NewCell
from geda.hosts.files.xlsx.editor import Editor, header_row, unused_name
from geda.hosts.files.xlsx.package import Package
from geda.sheets import Box, Cell, Position, Sheet, Workbook, cell_address, column_number
from geda.tables.text import shown


class Edited(NamedTuple):
    data: bytes
    suffix: str
    notes: list[str]


def edited(path: Path, book: Workbook, edits: Sequence[Edit]) -> Edited:
    """`book` is what `path` holds."""
    with explained(path):
        package = open_package(path.read_bytes())
    notes: list[str] = []
    suffix = ".xlsm" if package and path.suffix.lower() == ".xlsm" else ".xlsx"
    if package is None:
        package = Package(values_as_xlsx(book))
        is_text = path.suffix.lower() in TEXT_SUFFIXES
        lost = (
            ""
            if is_text
            else ": values and merged cells are kept, but not formulas, formats, charts, pivots or macros"
        )
        notes.append(f"The copy of {book.name} is an xlsx file{lost}.")
    written: dict[str, set[Position]] = {}
    with explained(path):
        editor = Editor(package)
        for edit in edits:
            if isinstance(edit, SheetEdit):
                notes += _add_sheet(editor, edit)
                continue
            sheet = next((sheet for sheet in book.sheets if sheet.name == edit.sheet), None)
            if sheet is None:
                raise GedaError(f"{book.name} has no sheet called {edit.sheet} any more; ask again.")
            change = _add_column if isinstance(edit, ColumnEdit) else _change_cells
            change(editor, sheet, edit, written.setdefault(sheet.name, set()))  # type: ignore[arg-type]
        changed = {e.sheet: written[e.sheet] for e in edits if isinstance(e, CellsEdit)}
        stale = dependents(book, changed) if changed else {}
        for name, formulas in stale.items():
            editor.forget_values(name, formulas)
        if count := sum(map(len, stale.values())):
            notes.append(
                f"{count:,} {'formula reads' if count == 1 else 'formulas read'} the changed cells; "
                "open and save the copy in Excel to work out the results again."
            )
        return Edited(package.packed(), suffix, notes)


def _add_sheet(editor: Editor, edit: SheetEdit) -> list[str]:
    if header_row(edit) + len(edit.rows) >= limits.SHEET_ROWS or len(edit.columns) > limits.SHEET_COLUMNS:
        raise GedaError("The result is larger than a sheet; ask for a part of it.")
    name = unused_name(sheet_title(edit.sheet), editor.sheet_names())
    editor.add_sheet(name, edit)
    return [] if name == edit.sheet else [f"The new sheet is called {name}."]


def _add_column(editor: Editor, sheet: Sheet, edit: ColumnEdit, written: set[Position]) -> None:
    column = column_number(edit.column.upper()) if re.fullmatch("[A-Za-z]{1,3}", edit.column) else -1
    rows = [row - 1 for row in [*edit.rows, *([edit.header_row] if edit.header_row else [])]]
    even = len(edit.rows) == len(edit.values) == len(edit.formulas or edit.values)
    if not (
        even
        and rows
        and 0 <= column < limits.SHEET_COLUMNS
        and 0 <= min(rows) <= max(rows) < limits.SHEET_ROWS
    ):
        raise GedaError(
            f"The column {edit.header} does not fit on {sheet.name}; ask for a new sheet instead."
        )
    if taken := _first_taken(sheet, column, rows, written):
        raise GedaError(
            f"{sheet.name}!{taken} is in use, so the column was not added; clear it or ask for a new sheet."
        )
    beside = [
        r.box
        for r in sheet.regions
        if r.kind == "table" and r.box.top == edit.header_row - 1 and r.box.right < column
    ]
    has_room = not any(_first_taken(sheet, column, range(box.top, box.bottom + 1), written) for box in beside)
    editor.add_column(edit, may_extend_table=has_room)
    written.update((row, column) for row in rows)


def _first_taken(sheet: Sheet, column: int, rows: Iterable[int], written: set[Position]) -> str | None:
    tables = [region.box for region in sheet.regions if region.kind == "table"]
    boxes = [box for box in (*sheet.merged, *sheet.ignored, *tables) if box.left <= column <= box.right]
    covered = {row for box in boxes for row in range(box.top, box.bottom + 1)}
    for row in sorted(rows):
        if (
            shown(sheet.cell(row, column))
            or row in covered
            or (row, column) in written
            or (row, column) in sheet.formulas
        ):
            return cell_address(row, column)
    return None


def _change_cells(editor: Editor, sheet: Sheet, edit: CellsEdit, written: set[Position]) -> None:
    cells: dict[Position, NewCell] = {}
    headers = [r.box._replace(bottom=r.box.top) for r in sheet.regions if r.kind == "table" and r.header_rows]
    for change in edit.changes:
        at, place = Box.parse(change.cell)[:2], f"{sheet.name}!{change.cell}"
        if at in written or not _is_same(sheet.cell(*at), change.old):
            raise GedaError(f"{place} has changed since the question, so nothing was edited; ask again.")
        if at in sheet.formulas or any(box.holds(*at) for box in headers):
            raise GedaError(
                f"{place} is a formula or a Table's header, so nothing was edited; change it in Excel."
            )
        cells[at] = NewCell(change.new)
        written.add(at)
    editor.set_cells(sheet.name, cells)


def _is_same(cell: Cell, expected: Value) -> bool:
    if isinstance(cell, bool) or isinstance(expected, bool):
        return cell is expected
    if isinstance(cell, int | float):
        return isinstance(expected, int | float) and math.isclose(cell, expected, rel_tol=1e-14)
    if isinstance(cell, date) and isinstance(expected, str):  # a date that has been through JSON
        return shown(cell) == expected.replace("T", " ").removesuffix(" 00:00:00")
    return cell == (expected or "") if isinstance(cell, str) else shown(cell) == shown(expected)
