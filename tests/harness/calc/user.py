"""What the person at the keyboard does and sees. excel.py has the same names, with their meanings."""

from .api_format import cell_looks
from .api_range import Range
from .api_sheet import Names, Worksheet
from .syntax import Box, qualified

_EVERY_LOOK = dict.fromkeys(
    ("horizontalAlignment", "verticalAlignment", "wrapText", "indentLevel", "borders"), True
) | {
    "font": dict.fromkeys(("bold", "italic", "underline", "strikethrough", "name", "size", "color")),
    "fill": dict.fromkeys(("color", "pattern")),
}


class User:
    def __init__(self, document, sheet):
        self.document = document
        self.sheet = document.sheet(sheet) if sheet else document.active

    def furnish(self, charts, rules, lists):
        own = Worksheet(self.sheet)

        def cells(reference):
            name, _, address = reference.rpartition("!")
            return Range(self.document.sheet(name.strip("'").replace("''", "'")), Box.parse(address))

        for kind, (top, left), series in charts:
            chart = own.Charts.Add(kind, cells(series[0][0]), "Columns")
            chart.SetPosition(own.GetCell(top, left), own.GetCell(top + 14, left + 7))
            chart.Series.items.clear()
            chart.Title.Visible = False
            for number, (values, labels) in enumerate(series, 1):
                added = chart.Series.Add(f"Series{number}")
                added.SetValues(cells(values))
                added.SetXAxisValues(cells(labels)) if labels else None
        for address, formula in rules:
            own.GetRanges(address.replace(" ", ",")).ConditionalFormats.Add(
                "Custom"
            ).Custom.Rule.Formula = formula
        for address, source in ((area, source) for areas, source in lists for area in areas.split()):
            own.GetRange(address).DataValidation.Rule = {"list": {"inCellDropDown": True, "source": source}}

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
        Range(self.sheet, Box.parse(address)).Insert("Down")

    def hide_rows(self, address):
        self.sheet.hide(Box.parse(address), True)

    def filter(self, address, column, values):
        self.sheet.filter.Apply(
            Range(self.sheet, Box.parse(address)), column, {"filterOn": "Values", "values": values}
        )

    def add_sheet(self, name):
        self.document.add_sheet(name)

    def rename_sheet(self, name):
        self.document.rename(self.sheet, name)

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

    def state(self, address):
        sheet, box, own = self.sheet, Box.parse(address), Worksheet(self.sheet)
        cells, size = Range(sheet, box), Range(sheet, box).Format.sizes
        looks = cell_looks(sheet, box, _EVERY_LOOK)
        rows = zip(*sheet.read(box), sheet.formats(box), strict=True)
        each = zip(box.positions(), (cell for row in rows for cell in zip(*row, strict=True)), strict=True)

        def placed(records):
            return [one.described() | {"range": ",".join(b.address for b in one.boxes)} for one in records]

        def by_cell(found):
            return {Box(*at, *at).address: value for at, value in found}

        return {
            "cells": by_cell((at, cell) for at, cell in each if cell != ("", "", "General")),
            "looks": by_cell(looks.items()),
            "sizes": {
                axis: [(round(line["points"]), line["hidden"]) for line in size(axis)]
                for axis in ("rows", "columns")
            },
            "merged": [area.address for area in sheet.merged(cells.box)],
            "names": {
                name.Name: name.Formula
                for scope in (None, sheet)
                for name in Names(self.document, scope).items
            },
            "tables": {
                t.Name: [t.box.address, t.ShowTotals, t.Style, t.AutoFilter.described()]
                for t in own.Tables.items
            },
            "filter": sheet.filter.described(),
            "rules": placed(sheet.rules),
            "validations": by_cell(
                (at, v.described())
                for v in sheet.validations
                for b in v.boxes
                for at in box.positions()
                if b.holds(*at)
            ),
            "pivots": placed(sheet.pivots),
            "charts": self.charts(),
            "shapes": self.shapes(),
            "comments": by_cell((at, one.described()) for at, one in sheet.comments.items()),
            "links": by_cell(sheet.links.items()),
            "page": sheet.page.described() | sheet.page.printing,
            "tab": [
                own.Position,
                own.Visibility,
                sheet.tab_color,
                sheet.gridlines,
                sheet.frozen and sheet.frozen.address,
            ],
        }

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
