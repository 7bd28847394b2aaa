"""Inserting, deleting, moving and sorting. LibreOffice moves the cells, and what is only recorded follows."""

import re

import uno

from .syntax import COLUMNS, ROWS, Box, ExcelError

_OWN_CELL = r'"[^"]*"|(?<![\w!$])(\$?)([A-Z]{1,3})(\$?)\d+(?![\w(!])'


def _check(sheet, box=None):
    sheet.check_unprotected()
    assert not sheet.functions, "the harness cannot move custom functions"
    assert not (box and sheet.hidden_rows(box)), "Excel would leave the hidden rows out"


def _follow(sheet, moved):
    """`moved` gives a box's new place on the sheet, or None."""
    sheet.sizes = {}

    def respelled(match):
        if not match[2]:
            return match[0]
        box = moved(Box.parse(match[0]))
        return re.sub(r"(\D+)(\d+)", rf"{match[1]}\1{match[3]}\2", box.address) if box else "#REF!"

    for cells in (sheet.links, sheet.comments):
        places = {moved(Box(*at, *at)): own for at, own in cells.items()}
        cells.clear()
        cells.update({box[:2]: own for box, own in places.items() if box})
    for records in (sheet.rules, sheet.validations, sheet.pivots):
        for record in list(records):
            record.boxes = [box for box in map(moved, record.boxes) if box]
            if custom := getattr(record, "Custom", None):
                custom.Rule.Formula = re.sub(_OWN_CELL, respelled, custom.Rule.Formula)
            if not record.boxes:
                records.remove(record)
    if sheet.filter.box:
        sheet.filter.box = moved(sheet.filter.box)
    for source in (own for other in sheet.document.sheets for own in other.sources()):
        if source.sheet is sheet and source.box:
            source.box = moved(source.box)


def _lines(sheet, box, axis):
    assert box.width == COLUMNS if axis == "rows" else box.height == ROWS, "only whole rows and columns"
    names = ("top", "bottom") if axis == "rows" else ("left", "right")
    return (
        (sheet.native.Rows if axis == "rows" else sheet.native.Columns),
        names,
        *(getattr(box, n) for n in names),
    )


def insert(sheet, box, axis):
    _check(sheet)
    lines, names, first, last = _lines(sheet, box, axis)
    count, end = last - first + 1, (ROWS if axis == "rows" else COLUMNS) - 1
    lines.insertByIndex(first, count)
    sheet.sized += count
    sheet.note_format(sheet.formatted._replace(**{names[1]: getattr(sheet.formatted, names[1]) + count}))
    _follow(
        sheet,
        lambda own: own._replace(
            **{n: min(end, at + count) for n in names if (at := getattr(own, n)) >= first}
        ),
    )
    sheet.fill_headers()
    sheet.document.changed(sheet, box, "RowInserted" if axis == "rows" else "ColumnInserted")


def delete(sheet, box, axis):
    _check(sheet)
    lines, (start, end), first, last = _lines(sheet, box, axis)
    for pivot in sheet.pivots:
        if pivot.boxes[0].shared(box) not in (None, pivot.boxes[0]):
            raise ExcelError("InvalidOperation")
    for table in sheet.document.tables(sheet):
        if table.box.shared(box) == table.box:
            sheet.document.native.DatabaseRanges.removeByName(table.native.Name)
    lines.removeByIndex(first, last - first + 1)

    def moved(own):
        low, high = getattr(own, start), getattr(own, end)
        low -= max(0, min(low, last + 1) - first)
        high -= max(0, min(high, last) + 1 - first)
        return own._replace(**{start: low, end: high}) if low <= high else None

    _follow(sheet, moved)
    sheet.document.changed(sheet, box, "RowDeleted" if axis == "rows" else "ColumnDeleted")


def move(sheet, box, home, target):
    _check(sheet, box)
    _check(home, target)
    down, across = target.top - box.top, target.left - box.left
    for name in ("links", "comments"):
        here, there = getattr(sheet, name), getattr(home, name)
        taken = {(at[0] + down, at[1] + across): here.pop(at) for at in list(here) if box.holds(*at)}
        for at in [at for at in there if target.holds(*at)]:
            del there[at]
        there.update(taken)
    home.note_format(target)
    corner = home.native.getCellByPosition(target.left, target.top).CellAddress
    sheet.native.moveRange(corner, sheet.at(box).RangeAddress)
    sheet.document.changed(sheet, box)
    sheet.document.changed(home, target)
    for other in sheet.document.sheets:  # their formulas follow
        sheet.document.tell("Calculated", other)


def sort(sheet, box, fields, _match_case, has_headers, orientation, _method=None):
    _check(sheet, box)
    (field,) = fields
    assert (has_headers, orientation, field["ascending"]) == (False, "Rows", True)
    column = box._replace(left=box.left + field["key"], right=box.left + field["key"])
    keys = sheet.read(column)[0]
    places = {
        box.top + old: box.top + new
        for new, old in enumerate(sorted(range(box.height), key=keys.__getitem__))
    }
    for cells in (sheet.links, sheet.comments):
        cells.update({(places[at[0]], at[1]): cells.pop(at) for at in list(cells) if box.holds(*at)})
    key = uno.createUnoStruct("com.sun.star.table.TableSortField", Field=field["key"], IsAscending=True)
    how = {
        "SortFields": uno.Any("[]com.sun.star.table.TableSortField", (key,)),
        "ContainsHeader": False,
        "BindFormatsToContent": True,
    }
    options = tuple(
        uno.createUnoStruct("com.sun.star.beans.PropertyValue", Name=n, Value=v) for n, v in how.items()
    )
    sheet.at(box).sort(options)
    sheet.document.changed(sheet, box, "RangeEdited")
    sheet.document.tell("RowSorted", sheet, box)
