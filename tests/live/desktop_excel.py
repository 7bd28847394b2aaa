"""An xw.Book that behaves like xlwings' Windows engine: direct writes, and COM's names and value types."""

from datetime import datetime, timedelta
from decimal import Decimal
from types import SimpleNamespace

import xlwings as xw

from geda.hosts.live.excel import engine
from geda.sheets import Box


def _one(values):
    """COM gives None where the cells differ."""
    values = set(values)
    return values.pop() if len(values) == 1 else None


class Range(engine.Range):
    home = property(lambda self: self.sheet.book.fake.sheet(self.sheet.name))
    color = font = SimpleNamespace(bold=False, name="Calibri", size=11)
    column_width = property(
        lambda self: self.home.widths.get(self.box.left, 48), engine.Range.column_width.fset
    )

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
        return SimpleNamespace(
            MergeCells=_one(merged), RowHeight=_one(heights), IndentLevel=0, write=self.write
        )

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

    formula = formula.setter(engine.Range.formula.fset)
    number_format = property(
        lambda self: _one(self.home.formats.get(at, "General") for at in self._positions()),
        engine.Range.number_format.fset,
    )

    def copy(self, _destination):
        self.sheet.book.clipboard = self.box.address

    def paste(self, paste, **_options):
        assert paste == "formats"
        self.write("copyLook", source=self.sheet.book.clipboard)


class Sheet(engine.Sheet):
    shapes = ()

    @property
    def api(self):
        return SimpleNamespace(Visible=-1, ProtectContents=self.outline["protected"])

    def range(self, first, last):
        return Range(self, super().range(first, last).box)

    def at(self, address):
        return Range(self, super().at(address).box)

    def write(self, action, **details):
        self.book.fake.carry_out(action, self.name, **details)


class Sheets(engine.Sheets):
    def __iter__(self):
        return (Sheet(self._book, outline) for outline in self._book.outline["sheets"])

    def add(self, before, after, name):
        self._book.fake.carry_out("addSheet", name)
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
