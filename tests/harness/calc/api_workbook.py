"""Workbook, its collections, and the services of the shared runtime."""

import re
from datetime import date

from .api_range import Range
from .api_sheet import Names, Worksheet
from .document import EVENTS
from .objects import Collection, Object, Plain
from .syntax import ExcelError


class Listening(Object):
    prefix = ""

    def __getattr__(self, name):
        match = re.fullmatch(r"_Register(\w+)Event", name)
        if not match or self.prefix + match[1] not in EVENTS:
            raise AttributeError(f"{type(self).__name__}.{name}")
        return lambda: self.instance.listens.add(EVENTS[self.prefix + match[1]])


class Workbook(Object):
    def __init__(self, instance):
        self.instance, self.document = instance, instance.document

    Name = property(lambda self: self.document.name)
    Worksheets = property(lambda self: Worksheets(self.instance))
    Tables = property(lambda self: AllTables(self.instance))
    Names = property(lambda self: Names(self.document))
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

    def GetFirst(self, _visible_only=None):
        return self.items[0]

    def GetActiveWorksheet(self):
        return Worksheet(self.document.active)

    def Add(self, name):
        self.document.check_focus()
        return Worksheet(self.document.add_sheet(name))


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
