"""Workbook, its sheets and Tables, and the services of the shared runtime."""

import re
from datetime import date

from .api_drawings import Charts, Collection, Shapes
from .api_range import Object, Plain, Range
from .document import EVENTS
from .syntax import Box, ExcelError, to_excel


class Listening(Object):
    prefix = ""

    def __getattr__(self, name):
        match = re.fullmatch(r"_Register(\w+)Event", name)
        if not match or self.prefix + match[1] not in EVENTS:
            raise AttributeError(f"{type(self).__name__}.{name}")
        return lambda: self.instance.listens.add(EVENTS[self.prefix + match[1]])


def _names(native):
    return Collection(
        [
            Plain(Name=name.Name, Formula="=" + to_excel(name.Content), Visible=True)
            for name in native.NamedRanges
        ]
    )


class Workbook(Object):
    def __init__(self, instance):
        self.instance, self.document = instance, instance.document

    Name = property(lambda self: self.document.name)
    Worksheets = property(lambda self: Worksheets(self.instance))
    Tables = property(lambda self: AllTables(self.instance))
    Names = property(lambda self: _names(self.document.native))
    Protection = property(lambda self: Plain(Protected=self.document.native.isProtected()))
    Settings = property(lambda self: Settings(self.document.settings))
    Functions = property(lambda self: Functions(self.document))
    Application = property(lambda self: Application(self.document))

    def GetSelectedRange(self):
        self.document.check_focus("InvalidSelection")
        if self.document.also_selected:
            raise ExcelError("InvalidSelection")
        return Range(self.document.active, self.document.selected)

    def GetActiveCell(self):
        return self.GetSelectedRange().GetCell(0, 0)

    def _GetObjectByReferenceId(self, reference):
        return self.instance.references[reference]

    def _RemoveReference(self, reference):
        self.instance.references.pop(reference, None)


class Application(Object):
    def __init__(self, document):
        self.document = document

    CalculationMode = property(lambda self: "Manual" if self.document.is_manual else "Automatic")

    def Calculate(self, kind):
        assert kind == "Recalculate", kind  # what is dirty is calculated when the batch ends


class Functions(Object):
    def __init__(self, document):
        self.document = document

    def Date(self, year, month, day):
        return Plain(Value=(date(year, month, day) - self.document.day_zero).days)

    def CountA(self, ranges):
        return Plain(Value=sum(cells.sheet.count(cells.box) for cells in ranges))

    def Subtotal(self, number, ranges):
        assert number == 103, number  # COUNTA of the rows that are shown
        return Plain(Value=sum(cells.sheet.count(cells.box, only_shown=True) for cells in ranges))

    def SumIf(self, cells, criterion, _other=None):
        assert criterion == "<1E+307", criterion  # every number
        return Plain(Value=cells.sheet.sum(cells.box))


class Settings(Object):
    def __init__(self, values):
        self.values = values

    def Add(self, key, value):
        self.values[key] = value
        return self.GetItemOrNullObject(key)

    def GetItemOrNullObject(self, key):
        return Plain(Key=key, Value=self.values[key]) if key in self.values else None


class AllTables(Listening):
    prefix = "Table"

    def __init__(self, instance):
        self.instance = instance

    def GetItem(self, key):
        sheets = Worksheets(self.instance).items
        return Collection([table for sheet in sheets for table in sheet.Tables.items]).GetItem(key)


class Worksheets(Listening):
    def __init__(self, instance):
        self.instance, self.document = instance, instance.document

    items = property(lambda self: [Worksheet(sheet) for sheet in self.document.sheets])

    def GetItem(self, key):
        return Worksheet(self.document.sheet(key))

    def GetActiveWorksheet(self):
        return Worksheet(self.document.active)

    def Add(self, name):
        self.document.check_focus()
        return Worksheet(self.document.add_sheet(name))


class Worksheet(Object):
    def __init__(self, sheet):
        self.sheet, self.document = sheet, sheet.document

    Id = property(lambda self: self.sheet.id)
    Name = property(lambda self: self.sheet.name)
    Visibility = property(lambda self: "Visible" if self.sheet.native.IsVisible else "Hidden")
    Names = property(lambda self: _names(self.sheet.native))
    Protection = property(lambda self: Plain(Protected=self.sheet.native.isProtected()))
    Tables = property(
        lambda self: Collection([Table(self.sheet, t) for t in self.document.tables(self.sheet)])
    )
    PivotTables = property(
        lambda self: Collection([Pivot(self.sheet, p) for p in self.sheet.native.DataPilotTables])
    )
    Shapes = property(lambda self: Shapes(self.sheet))
    Charts = property(lambda self: Charts(self.sheet))

    def identity(self):
        return {"Id": self.Id}

    def GetRange(self, address):
        return Range(self.sheet, Box.parse(address))

    def GetRanges(self, address):
        def select():
            self.document.check_focus()
            self.document.select(self.sheet, *map(Box.parse, address.split(",")))

        return Plain(Select=select)

    def GetRangeByIndexes(self, top, left, height, width):
        return Range(self.sheet, Box(top, left, top + height - 1, left + width - 1))

    def GetCell(self, row, column):
        return self.GetRangeByIndexes(row, column, 1, 1)

    def GetUsedRangeOrNullObject(self, values_only):
        assert values_only
        return (box := self.sheet.used()) and Range(self.sheet, box)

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


class Table(Object):
    def __init__(self, sheet, table):
        self.sheet, self.native = sheet, table.native

    Name = property(lambda self: self.native.Name)
    ShowHeaders = property(lambda self: self.native.ContainsHeader)
    ShowTotals = property(lambda self: self.native.TotalsRow)

    def identity(self):
        return {"Id": self.Name}

    def GetRange(self):
        return Range(self.sheet, Box.of(self.native.DataArea))

    def Resize(self, cells):
        self.sheet.check_unprotected()
        old, new = Box.of(self.native.DataArea), cells.box
        if new.top != old.top or not new.shared(old):
            raise ExcelError("InvalidArgument")
        self.native.DataArea = self.sheet.at(new).RangeAddress
        for column in range(old.right + 1, new.right + 1):  # Excel leaves no header empty
            header = Box(new.top, column, new.top, column)
            if self.sheet.read(header)[0] == [[""]]:
                self.sheet.enter(header, [[f"Column{column - old.right}"]])


class Pivot(Object):
    def __init__(self, sheet, native):
        self.Name = native.Name
        self.Layout = Plain(GetRange=lambda: Range(sheet, Box.of(native.OutputRange)))

    def identity(self):
        return {"Id": self.Name}


class Runtime(Object):
    """Stands for each service that office.js creates by name."""

    def __init__(self, instance):
        self.instance, self.document = instance, instance.document

    def SetAppRuntimeState(self, state):
        self.document.pane_is_shown = state == "Visible"

    def SetAppRuntimeStartState(self, state):
        self.document.settings["startup"] = state

    def GetAppRuntimeStartState(self):
        return self.document.settings.get("startup", "Inactive")

    def NotifyActionHandlerReady(self):
        pass

    def _GetEnabledFeatures(self):
        return 0

    def _SetOsfControlContainerReadyForCustomFunctions(self):
        self.instance.runs_functions = True

    def SetInvocationArrayResults(self, results):
        self.document.functions.receive(results)
