"""Edits for the tests, short of what does not matter to them."""

from geda.answers import CellChange, CellsEdit, ColumnEdit, SheetEdit


def column(workbook_id, values=(10, 5, 30), letters="D", header="Total", sheet="Sheet1", **more):
    rows = list(range(2, len(values) + 2))
    place = {"workbook": "", "workbook_id": workbook_id, "sheet": sheet, "column": letters}
    return ColumnEdit(**place, header=header, header_row=1, rows=rows, values=list(values), **more)


def new_sheet(workbook_id, rows=(("Bolt", 10),), name="Result", columns=("Item", "Total"), **more):
    return SheetEdit(workbook="", workbook_id=workbook_id, sheet=name, columns=columns, rows=rows, **more)


def cells(workbook_id, **changes):
    """Like B2=(old, new)."""
    changed = [CellChange(cell=cell, old=old, new=new) for cell, (old, new) in changes.items()]
    return CellsEdit(workbook="", workbook_id=workbook_id, sheet="Sheet1", changes=changed)
