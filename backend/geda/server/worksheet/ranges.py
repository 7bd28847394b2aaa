"""The ranges passed to =GEDA(), as a workbook that holds nothing else.

The values are those that Excel passed, which are newer than any event. The open workbook adds what they
lack: which numbers are dates, the number formats, and the header above the body of an Excel Table.
"""

from collections.abc import Sequence
from datetime import date, time, timedelta

from geda import limits
from geda.errors import GedaError
from geda.hosts.live.values import Moment, from_serial
from geda.server.worksheet.calls import Argument, ErrorValue, PassedRange
from geda.sheets import Box, Cell, CellError, Position, Sheet, Workbook


def only_these(ranges: Sequence[PassedRange], workbook: Workbook, from_1904: bool) -> Workbook:
    if sum(len(row) for passed in ranges for row in passed.values) > limits.FORMULA_RANGE_CELLS:
        raise GedaError(
            f"One formula takes ranges of up to {limits.FORMULA_RANGE_CELLS:,} cells; leave the range out, "
            "and GEDA reads the sheet itself."
        )
    open_sheets = {sheet.name: sheet for sheet in workbook.sheets}
    placed: dict[Sheet, dict[Position, Cell]] = {}
    for number, passed in enumerate(ranges, 1):
        name, _, address = passed.address.rpartition("!")
        sheet = open_sheets.get(name.removeprefix("'").removesuffix("'").replace("''", "'"))
        corner = Box.parse(address)[:2] if sheet else (0, 0)
        sheet = sheet or Sheet(f"Range {number}", [])
        placed.setdefault(sheet, {}).update(_cells(passed, sheet, corner, from_1904))
    return Workbook(workbook.id, workbook.name, [_cut_out(sheet, cells) for sheet, cells in placed.items()])


def _cells(passed: PassedRange, sheet: Sheet, corner: Position, from_1904: bool) -> dict[Position, Cell]:
    cells: dict[Position, Cell] = {}
    moments: dict[int, Moment | None] = {}
    for row, line in enumerate(passed.values, corner[0]):
        for column, value in enumerate(line, corner[1]):
            known = sheet.cell(row, column)
            if known not in ("", None):  # a cell that was filled a moment ago is like the one above it
                moments[column] = _moment(known)
            cells[row, column] = _cell(value, moments.get(column), from_1904)
    for table in sheet.regions:
        if (
            table.kind == "table"
            and table.header_rows
            and table.box.holds(*corner)
            and corner[0] > table.box.top
        ):
            columns = {column for _, column in cells if column <= table.box.right}
            cells |= {(corner[0] - 1, column): sheet.cell(table.box.top, column) for column in columns}
    return cells


def _moment(cell: Cell) -> Moment | None:
    return "duration" if isinstance(cell, timedelta) else "date" if isinstance(cell, date | time) else None


def _cell(value: Argument, moment: Moment | None, from_1904: bool) -> Cell:
    if isinstance(value, ErrorValue):
        return CellError(value.error)
    if moment and isinstance(value, float):
        return from_serial(value, moment, from_1904)
    return "" if value is None else value


def _cut_out(sheet: Sheet, cells: dict[Position, Cell]) -> Sheet:
    """The cells keep their places, so that the sources and formulas in an answer are true."""
    width = max((column for _, column in cells), default=-1) + 1
    filled: dict[int, list[Cell]] = {}
    blank: list[Cell] = [""] * width
    for (row, column), cell in cells.items():
        if row not in filled:
            filled[row] = blank.copy()
        filled[row][column] = cell
    return Sheet(
        sheet.name,
        rows=[filled.get(row, blank) for row in range(max(filled, default=-1) + 1)],
        formulas={at: formula for at, formula in sheet.formulas.items() if at in cells},
        merged=[area for area in sheet.merged if area[:2] in cells and area[2:] in cells],
        hidden_rows=sheet.hidden_rows & filled.keys(),
        indents={at: level for at, level in sheet.indents.items() if at in cells},
        formats={at: code for at, code in sheet.formats.items() if at in cells},
        date1904=sheet.date1904,
    )
