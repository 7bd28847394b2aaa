"""Any edit as steps, for the workbook as the edits before it leave it."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from itertools import count
from typing import assert_never

from geda import limits
from geda.answers import Value
from geda.answers import steps as s
from geda.answers.edits import CellsEdit, ColumnEdit, Edit, OperationEdit, SheetEdit
from geda.answers.looks import Look
from geda.edits import cells
from geda.edits.checks import NOT_IN_SHEET_NAME, SHEET_NAME_LENGTH
from geda.edits.display import displayed
from geda.edits.host import features_of, looks_of
from geda.errors import GedaError
from geda.formulas.references import letters
from geda.sheets import UNCALCULATED, Box, Cell, Position, Sheet, Workbook, cell_address
from geda.tables.text import shown

_SAMPLE_ROWS = 200
_PLAIN_WIDTH = 8.43


def steps_of(edit: Edit, book: Workbook) -> list[s.Step]:
    if isinstance(edit, OperationEdit):
        return edit.steps
    if isinstance(edit, SheetEdit):
        return sheet_steps(edit, free_sheet_name(edit.sheet, (sheet.name for sheet in book.sheets)))
    sheet = next((sheet for sheet in book.sheets if sheet.name == edit.sheet), None)
    if sheet is None:
        raise GedaError(f"{book.name} has no sheet called {edit.sheet} any more; ask again.")
    if isinstance(edit, ColumnEdit):
        return _column(edit, book, sheet)
    if isinstance(edit, CellsEdit):
        return _cells(edit, sheet)
    assert_never(edit)


def unused_name(wanted: str, taken: Iterable[str], longest: int = SHEET_NAME_LENGTH, gap: str = " ") -> str:
    used = {name.casefold() for name in taken}
    names = (
        f"{wanted[: longest - len(f'{gap}{n}')]}{gap}{n}" if n > 1 else wanted[:longest] for n in count(1)
    )
    return next(name for name in names if name.casefold() not in used)


def free_sheet_name(wish: str, taken: Iterable[str]) -> str:
    stem = " ".join(NOT_IN_SHEET_NAME.sub(" ", wish).split())[:SHEET_NAME_LENGTH].strip("' ") or "GEDA"
    return unused_name(stem, [*taken, "History"])  # which Excel keeps for itself


def header_row(edit: SheetEdit) -> int:
    return len(edit.preamble) + bool(edit.preamble)


def width_for(values: Iterable[Cell], code: str | None = None) -> float:
    lengths = (len(line) for value in values for line in displayed(value, code).splitlines())
    return min(60, max(7, max(lengths, default=0)) + 3)


def table_steps(
    sheet: str,
    corner: Position,
    columns: Sequence[str] | None,
    rows: Sequence[Sequence[Cell]],
    formats: Sequence[str | None] = (),
    dressed: bool = True,
) -> list[s.Step]:
    """Values under a header. With `dressed`, the header is bold and the columns are as wide as they need."""
    top, left = corner
    lines = [*([columns] if columns else []), *rows]
    width, codes = max(map(len, lines), default=0), dict(enumerate(formats))
    if len(lines) * width > limits.EDIT_CELLS or top + len(lines) > limits.SHEET_ROWS:
        raise GedaError(
            f"One edit may write {limits.EDIT_CELLS:,} cells on one sheet; ask for a smaller table."
        )
    runs, looks = list[s.Run](), list[s.Step]()
    for at in range(width):
        values = [line[at] if at < len(line) else None for line in lines]
        runs.append(
            s.Run.model_construct(top=top, column=left + at, entries=list(map(cells.entry_of, values)))
        )
        if (code := codes.get(at)) and rows:
            body = runs[-1].box._replace(top=top + bool(columns))
            looks.append(s.SetLook(sheet=sheet, range=body.address, look=Look(number_format=code)))
        if dressed:
            size = width_for(values[:_SAMPLE_ROWS], code)
            looks.append(s.Size(sheet=sheet, axis="columns", spans=[(left + at, left + at)], size=size))
    if dressed and columns:
        header = Box(top, left, top, left + width - 1)
        looks.append(s.SetLook(sheet=sheet, range=header.address, look=Look(bold=True)))
    return [s.Write.model_construct(sheet=sheet, runs=runs), *looks]


def column_steps(
    book: Workbook,
    sheet: Sheet,
    header_at: Position,
    header: str,
    entries: Mapping[int, s.Entry],
    number_format: str | None,
    sample: Sequence[Cell] = (),
) -> list[s.Step]:
    """Fills empty cells beside a table, by row. The column joins the table's look, filter and totals."""
    (top, column), name = header_at, sheet.name
    written: dict[Position, s.Entry] = {(row, column): entry for row, entry in entries.items()}
    body = Box(min(entries, default=top + 1), column, max(entries, default=top + 1), column)
    totals = _totals(sheet, body, entries.keys())
    if totals and _adds_up(header, number_format, entries, sample):
        written |= totals
    if top >= 0:
        written[header_at] = unused_name(header, (shown(sheet.cell(top, at)) for at in range(column)), 255)
    box = cells.around([body, *(Box(*at, *at) for at in (*totals, (max(top, 0), column)))])
    beside = box._replace(left=column - 1, right=column - 1)
    steps: list[s.Step] = []
    if column and not any(area.overlaps(beside) for area in sheet.merged):
        steps.append(s.CopyLook(sheet=name, range=box.address, source_sheet=name, source=beside.address))
    steps += [s.Write.of(name, written), *_joined(book, sheet, box)]
    look = Look(number_format=number_format or "General")
    steps.append(s.SetLook(sheet=name, range=box._replace(top=body.top).address, look=look))
    width = max(width_for([header]), width_for(sample, number_format))
    if width > features_of(book, name).widths.get(column, _PLAIN_WIDTH):
        steps.append(s.Size(sheet=name, axis="columns", spans=[(column, column)], size=width, hidden=False))
    return steps


def format_at(book: Workbook, sheet: Sheet, at: Position) -> str | None:
    look = looks_of(book, sheet.name, Box(*at, *at)).get(at)
    code = (look and look.number_format) or sheet.formats.get(at)
    return None if code == "General" else code


def _joined(book: Workbook, sheet: Sheet, column: Box) -> list[s.Step]:
    """The Table or AutoFilter that ends just before the column takes it in."""
    for table in sheet.regions:
        box = table.box
        if table.kind == "table" and table.header_rows and (box.top, box.right + 1) == column[:2]:
            if any(cells.filled(sheet, box._replace(left=column.left, right=column.left))):
                return []  # those cells would be drawn into the Table too
            return [
                s.SetTable(sheet=sheet.name, name=table.name, range=box._replace(right=column.left).address)
            ]
    for own in features_of(book, sheet.name).filters:
        if (own.box.top, own.box.right + 1) == column[:2]:
            hides = cells.spans_of(row for row in sheet.hidden_rows if own.box.top < row <= own.box.bottom)
            wider = own.box._replace(right=column.left)
            if own.criteria or not hides:  # otherwise its conditions are of a kind that cannot be set again
                return [own.model_copy(update={"range": wider.address, "hides": hides})]
    return []


_TOTAL = re.compile(
    r"(?i)=(SUM\(|SUBTOTAL\(10?9,|SUBTOTAL\(9,)(?:\$?[A-Z]+\$?(\d+):\$?[A-Z]+\$?(\d+)|\w*\[.*\])\)"
)


def _totals(sheet: Sheet, body: Box, rows: Iterable[int]) -> dict[Position, s.Formula]:
    """A sum in each row, among or just below the new cells, in which the table has one."""
    found, own = {}, letters(body.left)
    for row in set(range(body.top, body.bottom + 3)).difference(rows) if sheet.formulas else ():
        sums = (_TOTAL.fullmatch(sheet.formulas.get((row, column), "")) for column in range(body.left))
        match = next(filter(None, sums), None)
        if match and not cells.is_filled(sheet, (row, body.left)):
            first, last = int(match[2] or body.top + 1), int(match[3] or body.bottom + 1)
            if body.top <= first <= last <= row:
                found[row, body.left] = s.Formula(f"={match[1]}{own}{first}:{own}{last})")
    return found


def _adds_up(
    header: str, number_format: str | None, entries: Mapping[int, s.Entry], sample: Sequence[Cell]
) -> bool:
    known = [cell for cell in sample if not cells.is_blank(cell) and cell != UNCALCULATED]
    numeric = all(map(cells.is_number, known)) if known else number_format
    divides = any(
        isinstance(e, s.Formula) and re.search(r"/\(?\$?[A-Z]+\d", e.formula) for e in [*entries.values()][:1]
    )
    return bool(numeric) and cells.adds_up(header, number_format) and not divides


def _column(edit: ColumnEdit, book: Workbook, sheet: Sheet) -> list[s.Step]:
    formulas = edit.formulas or [None] * len(edit.values)
    if not (edit.rows and len(edit.rows) == len(edit.values) == len(formulas) and edit.column.isalpha()):
        raise GedaError(f"The column {edit.header} does not have one value for each row; ask again.")
    column = Box.parse(edit.column).left
    if column <= cells.used(sheet).right:
        for row in [edit.header_row, *edit.rows]:
            if row and cells.is_filled(sheet, (row - 1, column)):
                raise GedaError(
                    f"{sheet.name}!{cell_address(row - 1, column)} is in use, so the column was not added; "
                    "clear it or ask for a new sheet."
                )
    entries = {
        row - 1: s.Formula(formula) if formula else cells.entry_of(value)
        for row, value, formula in zip(edit.rows, edit.values, formulas, strict=True)
    }
    sample = edit.values[:_SAMPLE_ROWS]
    code = edit.number_format or next((cells.DATE_FORMAT for v in sample if isinstance(v, date)), None)
    return column_steps(book, sheet, (edit.header_row - 1, column), edit.header, entries, code, sample)


def sheet_steps(edit: SheetEdit, name: str) -> list[s.Step]:
    if not edit.columns:
        raise GedaError("The new sheet would have no columns; ask for a table first.")
    above = s.Write.of(name, {(row, 0): line for row, line in enumerate(edit.preamble)})
    table = table_steps(name, (header_row(edit), 0), edit.columns, edit.rows, edit.formats)
    # What has a preamble was fetched from elsewhere: it is data to ask about, and no result.
    return [s.AddSheet(sheet=name, output=not edit.preamble), *[above] * bool(above.runs), *table]


def _cells(edit: CellsEdit, sheet: Sheet) -> list[s.Step]:
    entries = {}
    for change in edit.changes:
        at, place = Box.parse(change.cell)[:2], f"{sheet.name}!{change.cell}"
        if at in entries or not _is_same(sheet.cell(*at), change.old):
            raise GedaError(f"{place} has changed since the question, so nothing was edited; ask again.")
        entries[at] = cells.entry_of(change.new)
    return [s.Write.of(sheet.name, entries)]


def _is_same(cell: Cell, expected: Value) -> bool:
    if isinstance(cell, bool) or isinstance(expected, bool):
        return cell is expected
    if isinstance(cell, int | float):
        return isinstance(expected, int | float) and math.isclose(cell, expected, rel_tol=1e-14)
    if isinstance(cell, date) and isinstance(expected, str):  # a date that has been through JSON
        return shown(cell) == expected.replace("T", " ").removesuffix(" 00:00:00")
    return cell == (expected or "") if isinstance(cell, str) else shown(cell) == shown(expected)
