"""A workbook in memory that answers the add-in's operations. Tests set the results of formulas."""

import copy
import json
from dataclasses import dataclass, field
from datetime import date
from itertools import count, groupby

from tests.harness.calc.syntax import Box, ExcelError, qualified, typed

_ids = count(1)
REPLY_CHARACTERS = 5_000_000


@dataclass
class FakeSheet:
    name: str
    values: dict = field(default_factory=dict)  # like the next three, by (row, column)
    formulas: dict = field(default_factory=dict)
    formats: dict = field(default_factory=dict)
    looks: dict = field(default_factory=dict)
    widths: dict = field(default_factory=dict)
    tables: dict = field(default_factory=dict)  # name → Box
    spills: list = field(default_factory=list)
    merged: list = field(default_factory=list)
    hidden: set = field(default_factory=set)
    protected: bool = False
    visibility: str = "Visible"
    id: str = field(default_factory=lambda: f"sheet-{next(_ids)}")


def _set(cells, at, value, default):
    if value == default and type(value) is type(default):
        cells.pop(at, None)
    else:
        cells[at] = value


class FakeWorkbook:
    def __init__(self, name, sheets, from_1904=False):
        """`sheets` gives each sheet's rows, which are read as if typed."""
        self.name, self.from_1904 = name, from_1904
        self.id = f"workbook-{next(_ids)}"
        self.sheets = [FakeSheet(sheet) for sheet in sheets]
        self.names, self.url = {}, ""
        self.protected = self.is_editing = False
        self.listeners = []
        self.jobs, self.touched = {}, {}  # by job: the sheets before it, and its way back
        self.calls = []  # (operation, its address if any)
        for sheet, rows in zip(self.sheets, sheets.values(), strict=True):
            self._enter(sheet, (0, 0), rows)

    def sheet(self, name=None):
        for sheet in self.sheets:
            if name in (None, sheet.name):
                return sheet
        raise ExcelError("ItemNotFound")

    def snapshot(self):
        return copy.deepcopy(self.sheets)

    # The user

    def type(self, address, entry, sheet=None):
        rows = entry if isinstance(entry, list) else [[entry]]
        top, left = Box.parse(address)[:2]
        self._enter(self.sheet(sheet), (top, left), rows)
        self.tell("edited", sheet, Box(top, left, top + len(rows) - 1, left + len(rows[0]) - 1).address)

    def calculate(self, address, result, sheet=None):
        """The formula there has a new result: one value, or rows that spill."""
        home, corner = self.sheet(sheet), Box.parse(address)[:2]
        for spill in [spill for spill in home.spills if spill[:2] == corner]:
            home.spills.remove(spill)
            home.values = {at: value for at, value in home.values.items() if not spill.holds(*at)}
        rows = result if isinstance(result, list) else [[result]]
        box = Box(*corner, corner[0] + len(rows) - 1, corner[1] + len(rows[0]) - 1)
        home.values.update(zip(box.positions(), (value for row in rows for value in row), strict=True))
        home.spills += [box] if isinstance(result, list) else []
        self.tell("calculated", sheet, address)

    def tell(self, kind, sheet=None, address=""):
        for listener in self.listeners:
            listener({"kind": kind, "sheet": self.sheet(sheet).id, "address": address})

    def entries(self, address, sheet=None):
        home, box = self.sheet(sheet), Box.parse(address)
        return _grid(box, lambda at: home.formulas.get(at, home.values.get(at, "")))

    # The add-in

    def perform(self, operation, arguments):
        self.calls.append((operation, arguments.get("address")))
        if self.is_editing:
            raise ExcelError("InvalidOperationInCellEditMode")
        if "sheet" in arguments:
            arguments = arguments | {"sheet": self.sheet(arguments["sheet"])}
        if "address" in arguments:
            arguments["box"] = Box.parse(arguments.pop("address"))
        return getattr(self, f"_{operation}")(**arguments)

    def _outline(self):
        return {
            "name": self.name,
            "from1904": self.from_1904,
            "protected": self.protected,
            "names": [{"name": name, "formula": formula} for name, formula in self.names.items()],
            "sheets": [_sheet_outline(sheet) for sheet in self.sheets],
        }

    def _read(self, sheet, box):
        values = _grid(box, lambda at: sheet.values.get(at, ""))
        if sum(len(value) for row in values for value in row if isinstance(value, str)) > REPLY_CHARACTERS:
            raise ExcelError("ResponsePayloadSizeLimitExceeded")
        inside = [(at, at[0] - box.top, at[1] - box.left) for at in sheet.formulas if box.holds(*at)]
        formats = zip(*_grid(box, lambda at: sheet.formats.get(at, "General")), strict=True)
        return {
            "values": values,
            "errors": [[row, column] for _, row, column in inside if str(values[row][column])[:1] == "#"],
            "formulas": [[row, column, sheet.formulas[at]] for at, row, column in inside],
            "formats": [[[len(list(run)), code] for code, run in groupby(column)] for column in formats],
            "spills": [qualified(sheet.name, spill) for spill in sheet.spills if box.holds(*spill[:2])],
        }

    def _layout(self, sheet, box, labels):
        merged = [qualified(sheet.name, area) for area in sheet.merged]
        return {"merged": merged, "hidden": [[row, row] for row in sheet.hidden], "indents": [], "struck": []}

    def _features(self, sheet):
        parts = ("widths", "filters", "rules", "validations", "charts", "pictures", "pivots", "comments")
        return {name: [] for name in parts}

    def _looks(self, sheet, box):
        return []

    def _carryOut(self, job, steps, show):
        """Only cells, number formats and new sheets. No events come, as if Excel's were late."""
        before = self.jobs[job] = self.snapshot()
        self.touched[job] = [{"step": "restore", "sheet": step["sheet"], "job": job} for step in steps]
        try:
            for step in steps:
                self._take(**step)
        except ExcelError:
            self.sheets = before
            raise

    def _take(self, step, sheet, blocks=(), dates=(), range=None, look=None, output=False, **_):
        if step == "add_sheet":
            self.sheets.append(FakeSheet(sheet))
            self.names |= {f"{sheet}!_GEDA_output": "=TRUE"} if output else {}
        for block in blocks:
            self._enter(self.sheet(sheet), Box(**block["box"])[:2], block["entries"])
        self.sheet(sheet).formats |= {(row, column): code for row, column, code in dates}
        if step == "set_look" and "number_format" in look:
            self.sheet(sheet).formats |= dict.fromkeys(Box.parse(range).positions(), look["number_format"])

    def _wayBack(self, job, start):
        return {"text": json.dumps(self.touched[job]), "next": None} if job in self.jobs else None

    def _takeBack(self, actions):
        self.sheets = self.jobs[actions[0]["job"]]

    def _enter(self, sheet, corner, rows):
        day_zero = date(1904, 1, 1) if self.from_1904 else date(1899, 12, 30)
        for row, line in enumerate(rows, corner[0]):
            for column, entry in enumerate(line, corner[1]):
                at = row, column
                cell = typed(entry, sheet.formats.get(at) == "@", day_zero)
                if cell.formula.count("(") != cell.formula.count(")"):
                    raise ExcelError("InvalidArgument")
                is_truth = cell.formula in ("=TRUE()", "=FALSE()")
                value = cell.formula == "=TRUE()" if is_truth else 0.0 if cell.formula else cell.value
                _set(sheet.values, at, value, "")
                _set(sheet.formulas, at, "" if is_truth else cell.formula, "")
                sheet.spills = [spill for spill in sheet.spills if spill[:2] != at]
                if cell.format:
                    sheet.formats.setdefault(at, cell.format)


def _grid(box, value_at):
    columns = range(box.left, box.right + 1)
    return [[value_at((row, column)) for column in columns] for row in range(box.top, box.bottom + 1)]


def _sheet_outline(sheet):
    used = None
    if sheet.values:
        rows, columns = zip(*sheet.values, strict=True)
        used = qualified(sheet.name, Box(min(rows), min(columns), max(rows), max(columns)))
    tables = [
        {"name": name, "address": qualified(sheet.name, box), "headers": True, "totals": False}
        for name, box in sheet.tables.items()
    ]
    known = {name: getattr(sheet, name) for name in ("id", "name", "visibility", "protected")}
    return known | {"tally": [0, 0, 0], "used": used, "tables": tables, "pivots": []}
