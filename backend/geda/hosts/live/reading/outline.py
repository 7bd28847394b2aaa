"""What a workbook holds apart from its cells: sheets, Excel Tables, names and pivot tables."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from geda.hosts.live.excel.driver import Driver, Tally, box_of
from geda.sheets import OUTPUT_MARK, Box, Region

if TYPE_CHECKING:
    import xlwings as xw

_ONE_RANGE = re.compile(r"=('(?:[^']|'')+'|[^'!]+)!(\$[A-Z]+\$\d+:\$[A-Z]+\$\d+)")
_BUILT_IN = re.compile(rf"_xl|(_FilterDatabase|{OUTPUT_MARK}|Print_Area|Print_Titles)$")


@dataclass(frozen=True)
class Outline:
    key: str
    name: str
    used: Box
    regions: tuple[Region, ...]
    pivots: tuple[Box, ...]
    hidden: bool
    output: bool
    tally: Tally


def defined_names(book: xw.Book) -> dict[str, str]:
    """All of them. One that is local is Sheet!Name, with no quotes."""
    parts = ((*name.name.rpartition("!"), name.refers_to) for name in book.names)
    return {_unquoted(sheet) + mark + label: formula for sheet, mark, label, formula in parts}


def users_own(names: Mapping[str, str]) -> dict[str, str]:
    return {name: formula for name, formula in names.items() if not _BUILT_IN.match(_label(name))}


def outlines(driver: Driver, book: xw.Book, names: Mapping[str, str]) -> Iterator[tuple[xw.Sheet, Outline]]:
    named = list(_named_ranges(users_own(names)))
    for sheet in book.sheets:
        if (visibility := driver.visibility(sheet)) == "VeryHidden":
            continue
        tables = [
            Region("table", table.name, box_of(table.range), int(table.show_headers), int(table.show_totals))
            for table in sheet.tables
        ]
        outline = Outline(
            key=driver.key(sheet),
            name=sheet.name,
            used=box_of(sheet.used_range),
            regions=(*tables, *(region for home, region in named if home == sheet.name)),
            pivots=tuple(box_of(pivot.range) for pivot in sheet.pivot_tables),
            hidden=visibility == "Hidden",
            output=f"{sheet.name}!{OUTPUT_MARK}" in names,
            tally=driver.tally(sheet),
        )
        yield sheet, outline


def _named_ranges(names: Mapping[str, str]) -> Iterator[tuple[str, Region]]:
    for name, formula in names.items():
        if (target := _ONE_RANGE.fullmatch(formula)) and not _label(name).startswith("_"):
            yield _unquoted(target[1]), Region("name", _label(name), Box.parse(target[2]))


def _label(name: str) -> str:
    return name.rpartition("!")[2]


def _unquoted(sheet: str) -> str:
    return sheet[1:-1].replace("''", "'") if sheet.startswith("'") else sheet
