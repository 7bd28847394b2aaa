"""An xlwings engine that shows a connected add-in as an `xw.Book`. It builds on xlwings' BSD part only.

A Book is a view for one piece of work: it asks for the outline of the workbook once, and for each range's
cells once. It only reads: the add-in gets a whole edit in one message, from the driver.
"""

# xlwings ships no types for its base classes.
# mypy: allow-subclassing-any

from collections.abc import Iterator
from functools import cached_property
from types import SimpleNamespace
from typing import Any

import xlwings as xw
from xlwings import base_classes as base

from geda.hosts.live.excel.driver import parse_areas
from geda.hosts.live.excel.link import Link
from geda.sheets import Box, CellError


class Engine:
    name = "geda"
    type = "desktop"  # values go in and out as they are

    @staticmethod
    def clean_value_data(data: list[list[Any]], *_options: object) -> list[list[Any]]:
        return data

    @staticmethod
    def prepare_xl_data_element(entry: object, _options: object) -> object:
        return entry


class App(base.App):
    pid = 0
    engine = Engine()


class Items(list[Any]):
    """A collection as xlwings expects it: called with a name, or with a number from 1."""

    def __call__(self, key: str | int) -> Any:
        return self[key - 1] if isinstance(key, int) else {item.name: item for item in self}[key]

    def snapshot(self) -> list[tuple[str, Any]]:
        return [(item.name, item) for item in self]


class Book(base.Book):
    app = App()

    def __init__(self, link: Link) -> None:
        self.link = link
        self.outline: dict[str, Any] = link.call("outline")

    @property
    def api(self) -> "Book":
        return self

    @property
    def name(self) -> str:
        return str(self.outline["name"])

    @property
    def sheets(self) -> "Sheets":
        return Sheets(self)

    @property
    def names(self) -> Items:
        names = self.outline["names"]
        return Items(SimpleNamespace(name=name["name"], refers_to=name["formula"]) for name in names)


class Sheets(base.Sheets):
    def __init__(self, book: Book) -> None:
        self._book = book

    def __len__(self) -> int:
        return len(self._book.outline["sheets"])

    def __iter__(self) -> Iterator["Sheet"]:
        return (Sheet(self._book, outline) for outline in self._book.outline["sheets"])

    def __call__(self, key: str | int) -> Any:
        return Items(self)(key)


class Sheet(base.Sheet):
    def __init__(self, book: Book, outline: dict[str, Any]) -> None:
        self._book, self.outline = book, outline

    @property
    def api(self) -> "Sheet":
        return self

    @property
    def book(self) -> Book:
        return self._book

    @property
    def name(self) -> str:
        return str(self.outline["name"])

    @property
    def used_range(self) -> "Range":
        return self.at(self.outline["used"] or "A1")

    @property
    def tables(self) -> Items:
        return Items(Table(self, table) for table in self.outline["tables"])

    @property
    def pivot_tables(self) -> Items:
        return Items(SimpleNamespace(range=self.at(address)) for address in self.outline["pivots"])

    def range(self, first: "Range | tuple[int, int]", last: "Range | tuple[int, int]") -> "Range":
        top, left = (first.row, first.column) if isinstance(first, Range) else first
        bottom, right = (last.row, last.column) if isinstance(last, Range) else last
        return Range(self, Box(top - 1, left - 1, bottom - 1, right - 1))

    def at(self, address: str) -> "Range":
        return Range(self, parse_areas(address)[0])


class Table(base.Table):
    def __init__(self, sheet: Sheet, outline: dict[str, Any]) -> None:
        self._sheet, self._outline = sheet, outline

    name = property(lambda self: self._outline["name"])
    range = property(lambda self: self._sheet.at(self._outline["address"]))
    show_headers = property(lambda self: self._outline["headers"])
    show_totals = property(lambda self: self._outline["totals"])


class Range(base.Range):
    max_cells_per_read = max_cells_per_write = None  # the host cuts its own blocks

    def __init__(self, sheet: Sheet, box: Box) -> None:
        self._sheet, self.box = sheet, box

    api = property(lambda self: self)
    sheet = property(lambda self: self._sheet)
    row = property(lambda self: self.box.top + 1)
    column = property(lambda self: self.box.left + 1)
    shape = property(lambda self: (self.box.height, self.box.width))

    def __len__(self) -> int:
        return self.box.height * self.box.width

    def __call__(self, row: int, column: int) -> "Range":
        top, left = self.box.top + row - 1, self.box.left + column - 1
        return Range(self._sheet, Box(top, left, top, left))

    @cached_property
    def block(self) -> dict[str, Any]:
        """Values, formulas, formats and spills all come in one reply."""
        block: dict[str, Any] = self.ask("read")
        for row, column in block["errors"]:
            block["values"][row][column] = CellError(block["values"][row][column])
        return block

    @property
    def raw_value(self) -> Any:
        return self.block["values"]

    @property
    def formula(self) -> list[list[str]]:
        formulas = [[""] * self.box.width for _ in range(self.box.height)]
        for row, column, formula in self.block["formulas"]:
            formulas[row][column] = formula
        return formulas

    def ask(self, operation: str, **arguments: Any) -> Any:
        link = self._sheet.book.link
        return link.call(operation, sheet=self._sheet.name, address=self.box.address, **arguments)


def open_book(link: Link) -> xw.Book:
    return xw.Book(impl=Book(link))
