"""A function's edits, placed on the sheets."""

import re
from collections.abc import Iterator, Mapping

import numpy as np

from geda.answers import AnswerTable, CellChange, CellsEdit, ColumnEdit, Edit, SheetEdit
from geda.catalog.catalog import Catalog, Entry
from geda.catalog.parts import Part
from geda.plans.formats import number_format
from geda.plans.outcome import Outcome
from geda.plans.proving.columns import column_formulas
from geda.plans.sources import by_part
from geda.sheets import Workbook, cell_address, column_letters
from geda_functions import Unanswerable
from geda_functions.engine import wording
from geda_functions.result import NewColumn, NewSheet, NewValues


def edits_of(
    outcome: Outcome,
    table: AnswerTable | None,
    catalog: Catalog,
    workbooks: Mapping[str, Workbook],
    asking: str | None,
) -> list[Edit]:
    edits: list[Edit] = []
    for edit in outcome.result.edits:
        if isinstance(edit, NewColumn):
            edits += _columns(outcome.reads[-1][0], edit, outcome)
        elif isinstance(edit, NewValues):
            edits += _cells(catalog.entries[edit.dataset], edit)
        elif table is not None:
            edits.append(_sheet(outcome, edit, table, workbooks, asking))
    return edits


def _columns(entry: Entry, edit: NewColumn, outcome: Outcome) -> Iterator[ColumnEdit]:
    for number, _ in by_part(entry, edit.rows):
        part = entry.stack.parts[number]
        table = part.table
        if table.unpivoted:
            raise Unanswerable(
                f"{entry.name} has its periods across the columns, so one new column cannot hold that; "
                "ask for a new sheet."
            )
        computed = dict(zip(edit.rows.tolist(), edit.values.tolist(), strict=True))
        details = np.flatnonzero(~table.is_total)
        header = edit.header
        while header.casefold() in {column.name.casefold() for column in table.columns}:
            header += " (new)"
        yield ColumnEdit(
            workbook=part.workbook,
            workbook_id=part.workbook_id,
            sheet=table.sheet,
            header=header,
            values=[
                wording.plain(computed.get(row)) for row in (details + entry.stack.starts[number]).tolist()
            ],
            formulas=column_formulas(entry, outcome.reads[-1][1], edit, number),
            column=column_letters(_free_column(part)),
            header_row=_header_row(part) + 1,
            rows=(table.rows[details] + 1).tolist(),
            number_format=number_format(edit.heading, edit.values),
        )


def _header_row(part: Part) -> int:
    return max(part.table.box.top + part.table.header_rows - 1, 0)


def _free_column(part: Part) -> int:
    """The first column to the table's right with nothing in the table's rows."""
    box, sheet = part.table.box, part.sheet
    column = box.right + 1
    while any(
        sheet.cell(row, column) not in (None, "") or (row, column) in sheet.formulas
        for row in range(box.top, box.bottom + 1 if column < sheet.width else 0)
    ) or any(merged.overlaps(box._replace(left=column, right=column)) for merged in sheet.merged):
        column += 1
    return column


def _cells(entry: Entry, edit: NewValues) -> Iterator[CellsEdit]:
    new = dict(zip(edit.rows.tolist(), edit.values, strict=True))
    for number, local in by_part(entry, edit.rows):
        part = entry.stack.parts[number]
        column = entry.stack.columns[edit.column][number] if edit.column in entry.stack.columns else None
        if column is None or column.at is None:
            raise Unanswerable(
                f"{edit.column} stands in no cell of its own in {part.workbook}, so I cannot change it."
            )
        changes = []
        for row in local.tolist():
            place = (
                int(part.table.rows[row]),
                int(column.at if isinstance(column.at, int) else column.at[row]),
            )
            old = part.sheet.cell(*place)
            changes.append(
                CellChange(
                    cell=cell_address(*place),
                    old=None if old == "" else wording.plain(old),
                    new=new[row + int(entry.stack.starts[number])],
                )
            )
        yield CellsEdit(
            workbook=part.workbook, workbook_id=part.workbook_id, sheet=part.table.sheet, changes=changes
        )


def _sheet(
    outcome: Outcome,
    edit: NewSheet,
    table: AnswerTable,
    workbooks: Mapping[str, Workbook],
    asking: str | None,
) -> SheetEdit:
    """It goes to the one workbook that was read, or else to the one that asked."""
    read = list(
        dict.fromkeys(
            entry.stack.parts[number].workbook_id
            for entry, data in outcome.reads
            for rows in data.reads
            for number, _ in by_part(entry, rows.index)
        )
    )
    workbook = workbooks[
        asking if asking in workbooks and asking and len(read) != 1 else (read or list(workbooks))[0]
    ]
    base = re.sub(r"[\[\]:*?/\\]", " ", edit.name).strip(" '")[:27] or "Summary"
    taken = {sheet.name.casefold() for sheet in workbook.sheets}
    name = next(
        name for name in (base, *(f"{base} {n}" for n in range(2, 1000))) if name.casefold() not in taken
    )
    return SheetEdit(
        workbook=workbook.name,
        workbook_id=workbook.id,
        sheet=name,
        columns=table.columns,
        rows=table.rows,
        formats=table.formats,
    )
