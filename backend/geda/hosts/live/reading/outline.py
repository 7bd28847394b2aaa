"""What a workbook holds apart from its cells: sheets, Excel Tables, names and pivot tables."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from geda.hosts.live.excel.driver import Driver, box_of
from geda.sheets import Box, Region

if TYPE_CHECKING:
    import xlwings as xw

_ONE_RANGE = re.compile(r"=(?:'((?:[^']|'')+)'|([^'!]+))!(\$[A-Z]+\$\d+:\$[A-Z]+\$\d+)")
_BUILT_IN = re.compile(r"_|Print_(Area|Titles)$")


@dataclass(frozen=True)
class Outline:
    key: str
    name: str
    used: Box
    regions: tuple[Region, ...]
    pivots: tuple[Box, ...]


def outlines(driver: Driver, book: xw.Book) -> Iterator[tuple[xw.Sheet, Outline]]:
    named = list(_named_ranges(book))
    for sheet in book.sheets:
        if driver.is_very_hidden(sheet):
            continue
        tables = [
            Region("table", table.name, box_of(table.range), int(table.show_headers), int(table.show_totals))
            for table in sheet.tables
        ]
        regions = (*tables, *(region for home, region in named if home == sheet.name))
        pivots = tuple(box_of(pivot.range) for pivot in sheet.pivot_tables)
        yield sheet, Outline(driver.key(sheet), sheet.name, box_of(sheet.used_range), regions, pivots)


def _named_ranges(book: xw.Book) -> Iterator[tuple[str, Region]]:
    for name in book.names:
        label = name.name.rpartition("!")[2]
        if (target := _ONE_RANGE.fullmatch(name.refers_to)) and not _BUILT_IN.match(label):
            sheet = target[2] or target[1].replace("''", "'")
            yield sheet, Region("name", label, Box.parse(target[3]))
