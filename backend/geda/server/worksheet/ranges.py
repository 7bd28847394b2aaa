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
    placed: dict[Sheet, dict[Position, Cell]] = {}
    for number, passed in enumerate(ranges, 1):
        sheet, box = _place(passed, workbook) or (Sheet(f"Range {number}", []), Box(0, 0, 0, 0))
        placed.setdefault(sheet, {}).update(_cells(passed, sheet, box[:2], from_1904))
    return Workbook(workbook.id, workbook.name, [_cut_out(sheet, cells) for sheet, cells in placed.items()])


def with_blanks(passed: PassedRange, workbook: Workbook) -> PassedRange:
    """Desktop Excel before 2024 passes a blank cell as 0. The sheet tells which zeros are real."""
    if not (place := _place(passed, workbook)) or not passed.values:
        return passed
    sheet, box = place

    def is_blank(row: int, column: int) -> bool:
        return sheet.cell(row, column) in ("", None) and not any(
            output.holds(row, column) for output in sheet.ignored
        )

    rows = list(passed.values)
    if box.height == limits.SHEET_ROWS:  # the add-in has left out the zeros that whole columns end in
        rows += [[0.0] * box.width] * (len(sheet.rows) - len(rows))
    values = [
        [
            None if value == 0 and is_blank(row, column) else value
            for column, value in enumerate(line, box.left)
        ]
        if 0 in line
        else line
        for row, line in enumerate(rows, box.top)
    ]
    while len(values) > 1 and all(value in ("", None) for value in values[-1]):
        values.pop()
    return PassedRange.model_construct(address=passed.address, values=values)


def _place(passed: PassedRange, workbook: Workbook) -> tuple[Sheet, Box] | None:
    quoted, _, address = passed.address.rpartition("!")
    name = quoted.removeprefix("'").removesuffix("'").replace("''", "'")
    return next(((sheet, Box.parse(address)) for sheet in workbook.sheets if sheet.name == name), None)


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
