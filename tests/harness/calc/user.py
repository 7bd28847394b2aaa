"""What the person at the keyboard does and sees. excel.py has the same names, with their meanings."""

from .api_range import Range
from .api_workbook import Worksheet
from .syntax import Box, qualified


class User:
    def __init__(self, document, sheet):
        self.document = document
        self.sheet = document.sheet(sheet) if sheet else document.active

    def type(self, address, rows):
        top, left = Box.parse(address)[:2]
        self.sheet.enter(Box(top, left, top + len(rows) - 1, left + len(rows[0]) - 1), rows)

    def read(self, address):
        box = Box.parse(address) if address else self.sheet.used() or Box(0, 0, 0, 0)
        values, formulas = self.sheet.read(box)
        return {"values": values, "formulas": formulas, "formats": self.sheet.formats(box)}

    def look(self, address):
        look = Range(self.sheet, Box.parse(address)).Format
        return {"bold": look.Font.Bold, "fill": look.Fill.Color, "width": round(look.ColumnWidth)}

    def set_number_format(self, address, code):
        Range(self.sheet, Box.parse(address)).NumberFormat = code

    def message(self, address):
        return self.sheet.functions[Box.parse(address)[:2]].message

    def select(self, address):
        self.document.select(self.sheet, Box.parse(address))

    def selection(self):
        boxes = [self.document.selected, *self.document.also_selected]
        return ",".join(qualified(self.document.active.name, box) for box in boxes)

    def protect(self, on, structure):
        target = self.document.native if structure else self.sheet.native
        (target.protect if on else target.unprotect)("")

    def insert_rows(self, address):
        assert not self.sheet.functions, "the harness cannot move custom functions"
        box = Box.parse(address)
        self.sheet.native.Rows.insertByIndex(box.top, box.height)
        self.document.changed(self.sheet, box, "RowInserted")

    def hide_rows(self, address):
        self.sheet.at(Box.parse(address)).Rows.IsVisible = False
        self.document.tell("RowHiddenChanged", self.sheet, Box.parse(address), changeType="Hidden")

    def add_sheet(self, name):
        self.document.add_sheet(name)

    def rename_sheet(self, name):
        self.sheet.name = self.sheet.native.Name = name  # before ExcelApi 1.17, this raises no event

    def recalculate(self):
        self.document.functions.recalculate(self.sheet, Box.parse("A:XFD"))

    def sheets(self):
        return [sheet.name for sheet in self.document.sheets]

    def tables(self):
        return {table.Name: table.GetRange().box.address for table in Worksheet(self.sheet).Tables.items}

    def shapes(self):
        return [shape.described() for shape in self.sheet.shapes]

    def charts(self):
        return [chart.described() for chart in self.sheet.charts]

    def set(self, **switches):
        for name, value in switches.items():
            holder = self.document.functions if name == "cancels_late" else self.document
            assert hasattr(holder, name), name
            setattr(holder, name, value)

    def status(self):
        document = self.document
        return {
            "busy": document.functions.is_busy(),
            "invocations": document.functions.invocations,
            "cells_read": document.cells_read,
            "pane_is_shown": document.pane_is_shown,
            "is_editing": document.is_editing,
        }
