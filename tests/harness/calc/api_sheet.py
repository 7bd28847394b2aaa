"""Worksheet, with its Tables, names, frozen panes and page set-up."""

from .api_drawings import Charts, Shapes
from .api_pivots import Pivots
from .api_range import Areas, Range
from .api_rules import Comments, Filter
from .objects import Collection, Object, Plain, Settable
from .syntax import COLUMNS, ROWS, Box, ExcelError, to_excel, to_libreoffice

_WHOLE = Box(0, 0, ROWS - 1, COLUMNS - 1)


class Name(Object):
    def __init__(self, names, name):
        self.names, self.Name = names, name

    def identity(self):
        return {"_Id": self.Name}

    @property
    def Formula(self):
        return "=" + to_excel(self.names.native.getByName(self.Name).Content)

    @Formula.setter
    def Formula(self, formula):
        self.names.native.getByName(self.Name).Content = to_libreoffice(formula)[1:]
        self.names.document.renamed()

    @property
    def Visible(self):
        return self.Name not in self.names.document.hidden_names

    @Visible.setter
    def Visible(self, visible):
        (self.names.document.hidden_names.discard if visible else self.names.document.hidden_names.add)(
            self.Name
        )

    def Delete(self):
        self.names.native.removeByName(self.Name)
        self.names.document.renamed()


class Names(Collection):
    def __init__(self, document, sheet=None):
        self.document, self.sheet, self.native = document, sheet, (sheet or document).native.NamedRanges
        super().__init__([Name(self, name) for name in self.native.ElementNames])

    def GetItemOrNullObject(self, key):
        printing = self.sheet.page.printing if self.sheet else {}
        if key in printing:
            return Plain(
                Formula="=", Delete=lambda: printing.pop(key) and None, identity=lambda: {"_Id": key}
            )
        return super().GetItemOrNullObject(key)

    def Add(self, name, formula, _comment=None):
        if self.GetItemOrNullObject(name):
            raise ExcelError("ItemAlreadyExists")
        origin = (self.sheet or self.document.sheets[0]).native.getCellByPosition(0, 0).CellAddress
        self.native.addNewByName(name, to_libreoffice(formula)[1:], origin, 0)
        self.document.renamed()
        return Name(self, name)


class Page(Settable):
    def __init__(self, sheet):
        footers = Settable(DefaultForAllPages=Settable(CenterFooter=""))
        super().__init__(Orientation="Portrait", Zoom={"scale": 100}, HeadersFooters=footers)
        self.sheet, self.printing = sheet, {}

    def SetPrintArea(self, address):
        self.printing["Print_Area"] = [Box.parse(area) for area in address.split(",")]

    def SetPrintTitleRows(self, address):
        self.printing["Print_Titles"] = Box.parse(address)

    def GetPrintAreaOrNullObject(self):
        return (boxes := self.printing.get("Print_Area")) and Areas(self.sheet, boxes)

    def GetPrintTitleRowsOrNullObject(self):
        return (box := self.printing.get("Print_Titles")) and Range(self.sheet, box)


class Panes(Object):
    def __init__(self, sheet):
        sheet.document.check_focus()
        self.sheet = sheet

    def GetLocationOrNullObject(self):
        return self.sheet.frozen and Range(self.sheet, self.sheet.frozen)

    def Unfreeze(self):
        self.sheet.frozen = None

    def FreezeAt(self, cells):
        self.sheet.frozen = cells.box

    def FreezeRows(self, count):
        self.sheet.frozen = _WHOLE._replace(bottom=count - 1)

    def FreezeColumns(self, count):
        self.sheet.frozen = _WHOLE._replace(right=count - 1)


def _kept(name):
    return property(lambda self: getattr(self.own, name), lambda self, value: setattr(self.own, name, value))


class Table(Object):
    def __init__(self, sheet, name):
        self.sheet, self.name = sheet, name
        self.own = sheet.tables.setdefault(name, Settable(Style="TableStyleMedium2", ShowFilterButton=True))
        self.own.filter = getattr(self.own, "filter", None) or Filter(sheet)

    native = property(lambda self: self.sheet.document.native.DatabaseRanges.getByName(self.name))
    box = property(lambda self: Box.of(self.native.DataArea))
    ShowHeaders = property(lambda self: self.native.ContainsHeader)
    Style, ShowFilterButton = _kept("Style"), _kept("ShowFilterButton")

    def identity(self):
        return {"Id": self.own.Id}

    @property
    def Name(self):
        return self.name

    @Name.setter
    def Name(self, name):
        if name != self.name and self.sheet.document.native.DatabaseRanges.hasByName(name):
            raise ExcelError("InvalidArgument")
        self.native.Name = name
        self.sheet.tables[name], self.name = self.sheet.tables.pop(self.name), name

    @property
    def ShowTotals(self):
        return self.native.TotalsRow

    @ShowTotals.setter
    def ShowTotals(self, shown):
        """It comes as a further row, and leaves an empty one."""
        if shown != self.ShowTotals:
            box = self.box._replace(bottom=self.box.bottom + (1 if shown else -1))
            row = box._replace(top=box.bottom + (not shown), bottom=box.bottom + (not shown))
            assert not shown or not self.sheet.count(row), "Excel would push these cells down"
            self.native.DataArea, self.native.TotalsRow = self.sheet.at(box).RangeAddress, shown
            for sheet in self.sheet.document.sheets:  # LibreOffice would go on reading the old rows
                sheet.respell(f"{self.name}[", f"{self.name}[")
            self.sheet.enter(row, [["Total" * shown, *[""] * (row.width - 1)]])

    @property
    def AutoFilter(self):
        box = self.box._replace(bottom=self.box.bottom - self.ShowTotals)
        self.own.filter.box = box if self.ShowFilterButton else None
        return self.own.filter

    def GetRange(self):
        return Range(self.sheet, self.box)

    def Resize(self, cells):
        self.sheet.check_unprotected()
        if cells.box.top != self.box.top or not cells.box.shared(self.box):
            raise ExcelError("InvalidArgument")
        self.native.DataArea = self.sheet.at(cells.box).RangeAddress
        self.sheet.fill_headers()

    def ConvertToRange(self):
        """Its style stays on the cells."""
        cells = self.GetRange()
        cells.GetRow(0).Format.Fill.Color = "#4472C4"
        self.sheet.document.native.DatabaseRanges.removeByName(self.name)
        del self.sheet.tables[self.name]
        self.sheet.document.tell("TableDeleted", self.sheet)
        return cells


class Tables(Collection):
    def __init__(self, sheet):
        super().__init__([Table(sheet, table.native.Name) for table in sheet.document.tables(sheet)])
        self.sheet = sheet

    def Add(self, cells, has_headers):
        assert has_headers
        self.sheet.check_unprotected()
        if any(
            box and box.shared(cells.box) for box in (self.sheet.filter.box, *(t.box for t in self.items))
        ):
            raise ExcelError("InvalidOperation")
        everywhere = self.sheet.document.native.DatabaseRanges
        name = f"Table{everywhere.Count + 7}"
        everywhere.addNewByName(name, self.sheet.at(cells.box).RangeAddress)
        everywhere.getByName(name).ContainsHeader = True
        self.sheet.fill_headers()
        self.sheet.document.tell("TableAdded", self.sheet)
        return Table(self.sheet, name)


def _of_sheet(name):
    return property(
        lambda self: getattr(self.sheet, name), lambda self, value: setattr(self.sheet, name, value)
    )


class Worksheet(Object):
    def __init__(self, sheet):
        self.sheet, self.document = sheet, sheet.document

    Id = property(lambda self: self.sheet.id)
    Name = property(lambda self: self.sheet.name, lambda self, name: self.document.rename(self.sheet, name))
    Position = property(
        lambda s: s.document.sheets.index(s.sheet), lambda s, at: s.document.put_at(s.sheet, at)
    )
    TabColor = _of_sheet("tab_color")
    Gridlines = ShowGridlines = _of_sheet("gridlines")
    AutoFilter, PageLayout = property(lambda self: self.sheet.filter), property(lambda self: self.sheet.page)
    Names = property(lambda self: Names(self.document, self.sheet))
    Protection = property(lambda self: Plain(Protected=self.sheet.native.isProtected()))
    Tables, PivotTables, Shapes, Charts, Comments, FreezePanes = (
        property(lambda self, kind=kind: kind(self.sheet))
        for kind in (Tables, Pivots, Shapes, Charts, Comments, Panes)
    )

    @property
    def StandardWidth(self):
        return self.sheet.native.Columns.getByIndex(COLUMNS - 1).Width / self.document.character - 5 / 7

    @StandardWidth.setter
    def StandardWidth(self, characters):
        assert not self.sheet.used(), "the harness would set every column"
        self.sheet.native.Columns.Width = round((characters + 5 / 7) * self.document.character)
        self.sheet.sizes = {}

    @property
    def Visibility(self):
        return "Visible" if self.sheet.native.IsVisible else "Hidden"

    @Visibility.setter
    def Visibility(self, state):
        self.sheet.native.IsVisible = state == "Visible"

    def identity(self):
        return {"Id": self.Id}

    def GetRange(self, address=None):
        return Range(self.sheet, Box.parse(address) if address else _WHOLE)

    def GetRanges(self, address):
        return Areas(self.sheet, [Box.parse(area) for area in address.split(",")])

    def GetRangeByIndexes(self, top, left, height, width):
        return Range(self.sheet, Box(top, left, top + height - 1, left + width - 1))

    def GetCell(self, row, column):
        return self.GetRangeByIndexes(row, column, 1, 1)

    def GetUsedRangeOrNullObject(self, values_only):
        return (box := self.sheet.used(values_only)) and Range(self.sheet, box)

    def GetUsedRange(self, values_only):
        return self.GetUsedRangeOrNullObject(values_only) or self.GetRange("A1")

    def Activate(self):
        self.document.check_focus()
        if self.document.active is not self.sheet:
            self.document.active, self.document.selected = self.sheet, Box(0, 0, 0, 0)
            self.document.tell("Activated", self.sheet)

    def Delete(self):
        self.document.check_focus("InvalidSelection")
        self.document.delete_sheet(self.sheet)
