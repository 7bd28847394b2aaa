"""An xw.Book that behaves like xlwings' Windows engine: direct writes, and COM's names and value types."""

from datetime import datetime, timedelta
from decimal import Decimal
from types import SimpleNamespace

import xlwings as xw

from geda.hosts.live.excel import engine
from geda.sheets import Box
from tests.harness.fake_workbook import FakeSheet


def _one(values):
    """COM gives None where the cells differ."""
    values = set(values)
    return values.pop() if len(values) == 1 else None


def _look(name, plain):
    def get(self):
        cells = getattr(self, "cells", self)
        return _one(cells.home.looks.get((at, name), plain) for at in cells._positions())

    def put(self, value):
        cells = getattr(self, "cells", self)
        for at in cells._reached():
            cells.home.looks[at, name] = value
            if value == plain:
                del cells.home.looks[at, name]

    return property(get, put)


class Font:
    def __init__(self, cells):
        self.cells = cells

    bold, italic, color = _look("bold", False), _look("italic", False), _look("ink", (0, 0, 0))
    name, size = _look("font", "Calibri"), _look("size", 11)


class Range(engine.Range):
    home = property(lambda self: self.sheet.book.fake.sheet(self.sheet.name))
    font, color, wrap_text = property(Font), _look("fill", None), _look("wrap", False)
    row_height = property(lambda self: self.api.RowHeight)

    @property
    def column_width(self):
        return self.home.widths.get(self.box.left, 8.43)

    @column_width.setter
    def column_width(self, width):
        self.home.widths = {
            at: own for at, own in (self.home.widths | {self.box.left: width}).items() if own != 8.43
        }

    def _reached(self):
        """As under a filter: of a range that is partly hidden, only the cells that show."""
        shown = [at for at in self._positions() if at[0] not in self.home.hidden]
        return shown or self._positions()

    def _positions(self):
        return [
            (r, c)
            for r in range(self.box.top, self.box.bottom + 1)
            for c in range(self.box.left, self.box.right + 1)
        ]

    def __call__(self, row, column):
        return Range(self.sheet, super().__call__(row, column).box)

    @property
    def api(self):
        merged = (any(area.holds(*at) for area in self.home.merged) for at in self._positions())
        heights = (0 if row in self.home.hidden else 15 for row, _ in self._positions())
        return SimpleNamespace(MergeCells=_one(merged), RowHeight=_one(heights), IndentLevel=0)

    @property
    def merge_area(self):
        return Range(
            self.sheet, next((Box(*a) for a in self.home.merged if a.holds(*self.box[:2])), self.box)
        )

    @property
    def raw_value(self):
        def as_com(at):
            value, code = self.home.values.get(at, ""), self.home.formats.get(at, "")
            if isinstance(value, float) and "y" in code:
                return datetime(1899, 12, 30) + timedelta(days=value)
            return Decimal(str(value)) if isinstance(value, float) and "$" in code else value

        flat = [as_com(at) for at in self._positions()]
        return [flat[start : start + self.box.width] for start in range(0, len(flat), self.box.width)]

    @property
    def formula(self):
        rows = self.sheet.book.fake.entries(self.box.address, self.sheet.name)
        return str(rows[0][0]) if len(self) == 1 else tuple(tuple(map(str, row)) for row in rows)

    @formula.setter
    def formula2(self, entries):
        for row in {row for row, _ in self._reached()}:  # over hidden rows, each takes the array's first row
            line = entries[row - self.box.top if self.row_height is not None else 0]
            self.sheet.book.fake.type(
                Box(row, self.box.left, row, self.box.left).address, [line], self.sheet.name
            )

    @property
    def number_format(self):
        return _one(self.home.formats.get(at, "General") for at in self._positions())

    @number_format.setter
    def number_format(self, code):
        formats = self.home.formats | dict.fromkeys(self._reached(), code)
        self.home.formats = {at: own for at, own in formats.items() if own != "General"}


class Sheet(engine.Sheet):
    @property
    def api(self):
        return SimpleNamespace(Visible=-1, ProtectContents=self.outline["protected"])

    def range(self, first, last):
        return Range(self, super().range(first, last).box)

    def at(self, address):
        return Range(self, super().at(address).box)

    def delete(self):
        fake = self.book.fake
        fake.sheets.remove(fake.sheet(self.name))
        fake.names = {name: own for name, own in fake.names.items() if not name.startswith(f"{self.name}!")}

    @property
    def names(self):
        def add(name, formula):
            self.book.fake.names[f"{self.name}!{name}"] = formula
            return SimpleNamespace(api=SimpleNamespace())

        return SimpleNamespace(add=add)


class Sheets(engine.Sheets):
    def __iter__(self):
        return (Sheet(self._book, outline) for outline in self._book.outline["sheets"])

    def add(self, before, after, name):
        self._book.fake.sheets.append(FakeSheet(name))
        return self(name)


class Book(engine.Book):
    app = SimpleNamespace(pid=1, engine=engine.Engine())
    outline = property(lambda self: self.fake.perform("outline", {}))
    sheets = property(Sheets)
    name = property(lambda self: self.fake.name)

    @property
    def api(self):
        return SimpleNamespace(Date1904=False, ProtectStructure=False, Saved=self.saved, FullName=self.path)

    @property
    def fullname(self):
        """xlwings looks for the local copy of a file in the cloud, and raises if there is none."""
        if "://" not in self.path:
            return self.path
        if "sharepoint" in self.path:
            raise xw.XlwingsError("Couldn't find your SharePoint file locally")
        return rf"C:\Users\me\OneDrive\{self.name}"

    def __init__(self, fake, path):
        self.fake, self.path, self.saved = fake, path, False


def desktop_book(fake, path=None):
    return xw.Book(impl=Book(fake, str(path or fake.name)))
