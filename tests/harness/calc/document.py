"""One open workbook, the copies of the add-in that run in it, and the events that they hear."""

import json
from datetime import date
from pathlib import Path
from typing import NamedTuple

import uno

from .functions import Functions
from .sheet import Sheet
from .syntax import COLUMNS, Box, ExcelError

EVENT_CATEGORY = 65536
EVENTS = {  # by the name in office.js's _Register…Event calls
    "DataChanged": 10, "Activated": 11, "Added": 13, "SelectionChanged": 14, "Deleted": 15, "Calculated": 16,
    "FormatChanged": 18, "RowSorted": 19, "ColumnSorted": 20, "RowHiddenChanged": 22,
    "TableAdded": 102, "TableDeleted": 103,
}  # fmt: skip


def option(name, value):
    return uno.createUnoStruct("com.sun.star.beans.PropertyValue", Name=name, Value=value)


class Table(NamedTuple):
    native: object
    box: Box


class Instance:
    """One page that has loaded office.js."""

    def __init__(self, document):
        self.document = document
        self.reset()

    def reset(self):
        self.events, self.listens, self.references = [], set(), {}
        self.runs_functions = False


class Document:
    def __init__(self, desktop, path, name, url, functions):
        source = Path(path).as_uri() if path else "private:factory/scalc"
        self.native = desktop.loadComponentFromURL(
            source, "_blank", 0, (option("Hidden", True), option("AsTemplate", True))
        )
        self.native.calculateAll()
        self.name, self.url = name, url
        zero = self.native.NullDate
        self.day_zero = date(zero.Year, zero.Month, zero.Day)
        self.sheets = [Sheet(self, sheet) for sheet in self.native.Sheets]
        self.active, self.selected = self.sheets[0], Box(0, 0, 0, 0)
        self.character = self.active.native.Columns.getByIndex(COLUMNS - 1).Width / (
            8.43 + 5 / 7
        )  # its width
        self.functions = Functions(self, functions)
        self.instances, self.settings, self.hidden_names = [], {}, set()
        self.is_editing = self.is_manual = self.pane_is_shown = False
        self.edits_after = None  # so many more writes, and the user starts typing in a cell
        self.is_silent = False  # changes raise no event, as with Text to Columns or an advanced filter
        self.blank_is_zero = False  # in a custom function's arguments, as on the desktop before 2024
        self.misplaces_once = False  # the next array's first row lands in every row
        self.has_focus = True
        self.also_selected = []
        self.cells_read = 0
        self._codes = {}
        self._changed = []

    def sheet(self, key):
        for sheet in self.sheets:
            if key == sheet.id or key.casefold() == sheet.name.casefold():
                return sheet
        raise ExcelError("ItemNotFound")

    def add_sheet(self, name):
        self._check_name(name)
        self.native.Sheets.insertNewByName(name, len(self.sheets))
        self.sheets.append(Sheet(self, self.native.Sheets.getByName(name)))
        self.tell("Added", self.sheets[-1])
        return self.sheets[-1]

    def rename(self, sheet, name):
        """Before ExcelApi 1.17, this raises no event."""
        self._check_name(name, sheet)
        sheet.name = sheet.native.Name = name

    def put_at(self, sheet, place):
        self._check_structure()
        self.native.Sheets.moveByName(sheet.name, place + (place > self.sheets.index(sheet)))
        self.sheets.remove(sheet)
        self.sheets.insert(place, sheet)
        for own in self.sheets:  # LibreOffice's objects keep their place, not their sheet
            own.native = self.native.Sheets.getByName(own.name)

    def respell(self, old, new):
        """Formulas follow a Table's column when it is renamed."""
        for sheet in self.sheets if old != new else ():
            sheet.respell(old, new)

    def renamed(self):
        """A defined name means something else."""
        self.native.calculateAll()
        self._changed.append(None)

    def _check_name(self, name, own=None):
        self._check_structure()
        if not 0 < len(name) <= 31 or set(name) & set("[]:*?/\\") or "'" in (name[0], name[-1]):
            raise ExcelError("InvalidArgument")
        if any(sheet.name.casefold() == name.casefold() and sheet is not own for sheet in self.sheets):
            raise ExcelError("ItemAlreadyExists")

    def delete_sheet(self, sheet):
        self._check_structure()
        if len(self.sheets) == 1:
            raise ExcelError("InvalidOperation")
        self.native.Sheets.removeByName(sheet.name)
        self.sheets.remove(sheet)
        if self.active is sheet:
            self.active = self.sheets[0]
        self.tell("Deleted", sheet)
        self._changed.append(None)

    def select(self, sheet, box, *also):
        self.active, self.selected, self.also_selected = sheet, box, also
        self.tell("SelectionChanged", sheet, box)

    def tables(self, sheet):
        index = sheet.native.RangeAddress.Sheet
        return [
            Table(table, Box.of(table.DataArea))
            for table in self.native.DatabaseRanges
            if table.DataArea.Sheet == index
        ]

    def format_code(self, key):
        if key not in self._codes:
            self._codes[key] = self.native.NumberFormats.getByKey(key).FormatString
        return self._codes[key]

    def format_key(self, code):
        formats = self.native.NumberFormats
        english = uno.createUnoStruct("com.sun.star.lang.Locale", Language="en", Country="US")
        key = formats.addNewConverted(code, english, english) if code != "General" else 0
        self._codes.setdefault(key, code)  # as it was given, since LibreOffice respells it
        return key

    def tell(self, event, sheet, box=None, **details):
        message = {"worksheetId": sheet.id, "source": "Local", "address": box and box.address, **details}
        for instance in self.instances:
            if EVENTS[event] in instance.listens and not self.is_silent:
                instance.events.append([EVENT_CATEGORY, EVENTS[event], "Workbook", json.dumps(message)])

    def changed(self, sheet, box, change="RangeEdited"):
        self.tell("DataChanged", sheet, box, changeType=change)
        self._changed.append((sheet, box))

    def calculated(self, sheet, box):
        self.tell("Calculated", sheet, box)
        self._changed.append((sheet, box))

    def finish(self):
        """What Excel does after each batch or user action: calculate, and say what has a new result."""
        for pivot in (own for sheet in self.sheets for own in sheet.pivots):
            pivot.draw()
        if self._changed:
            changed, self._changed = [change for change in self._changed if change], []
            for sheet in self.sheets:
                if boxes := sheet.recalculated():
                    self.tell("Calculated", sheet, address=",".join(box.address for box in boxes))
                    changed += [(sheet, box) for box in boxes]
            self.functions.follow(changed)
        self.functions.dispatch()

    def check_focus(self, code="GeneralException"):
        """For the calls in Microsoft's "API limitations when the active workbook switches"."""
        if not self.has_focus:
            raise ExcelError(code)

    def _check_structure(self):
        if self.native.isProtected():
            raise ExcelError("AccessDenied")
