"""The driver for a workbook that runs the add-in."""

from __future__ import annotations

import json
from collections.abc import Sequence
from textwrap import shorten
from typing import TYPE_CHECKING, Any

from geda.errors import GedaError
from geda.hosts.live.excel.driver import (
    INDENTED_COLUMNS,
    INDENTED_ROWS,
    FormatRuns,
    Layout,
    Step,
    Tally,
    box_of,
    parse_areas,
)
from geda.hosts.live.excel.link import Link, LinkLost
from geda.sheets import Box

if TYPE_CHECKING:
    import xlwings as xw

_BATCH_BYTES = 1_000_000  # Excel on the web takes 5 MB a request, and office.js adds its own wrapping
_WRITE_BYTES = 1_000  # that wrapping, for each write


class AddinDriver:
    def __init__(self) -> None:
        self.links: tuple[Link, ...] = ()  # Excel may start the add-in twice in one workbook

    def open(self) -> xw.Book:
        from geda.hosts.live.excel.engine import open_book  # xlwings is slow to import

        links = self.links
        if not links:
            raise LinkLost("That workbook is no longer connected; open the GEDA pane in it and try again.")
        book = open_book(links[-1])  # after a reload, the older one may be dead without knowing it
        links[-1].name = book.name
        return book

    def from_1904(self, book: xw.Book) -> bool:
        return bool(book.api.outline["from1904"])

    def key(self, sheet: xw.Sheet) -> str:
        return str(sheet.api.outline["id"])

    def visibility(self, sheet: xw.Sheet) -> str:
        return str(sheet.api.outline["visibility"])

    def protected(self, part: xw.Book | xw.Sheet) -> bool:
        return bool(part.api.outline["protected"])

    def drawings(self, sheet: xw.Sheet) -> Sequence[str]:
        return list(sheet.book.api.link.call("drawings", sheet=sheet.name))

    def layout(self, cells: xw.Range) -> Layout:
        box = box_of(cells)
        labels = box._replace(right=min(box.right, box.left + INDENTED_COLUMNS - 1))
        reply = cells.api.ask("layout", labels=labels.address if box.height <= INDENTED_ROWS else None)
        return Layout(
            merged=sorted(area for address in reply["merged"] for area in parse_areas(address)),
            hidden_rows=frozenset(box.top + row for row in reply["hidden"]),
            indents={(box.top + row, box.left + column): level for row, column, level in reply["indents"]},
        )

    def plain(self, cells: xw.Range, values: list[list[Any]]) -> list[list[Any]]:
        return [[float(value) if type(value) is int else value for value in row] for row in values]

    def select(self, sheet: xw.Sheet, areas: Sequence[Box]) -> None:
        addresses = [area.address for area in areas]
        selected = sheet.book.api.link.call("select", sheet=sheet.name, areas=addresses)
        if selected == "later":
            raise GedaError(f"Switch to {sheet.book.name}, and the cells will be selected there.")
        if selected == "first":
            raise GedaError(
                f"This Excel lets GEDA select only the first of {len(areas):,} ranges: "
                f"{shorten(', '.join(addresses), 200, placeholder=' …')}"
            )

    def tally(self, sheet: xw.Sheet) -> Tally:
        return Tally(*sheet.api.outline["tally"])

    def formats(self, cells: xw.Range) -> FormatRuns:
        return [[(count, code) for count, code in runs] for runs in cells.api.block["formats"]]

    def spills(self, cells: xw.Range) -> Sequence[Box]:
        return [area for address in cells.api.block["spills"] for area in parse_areas(address)]

    def look_alike(self, first: xw.Range, second: xw.Range) -> bool:
        look = first.api.ask("look")["style"]
        return None not in look and look == second.api.ask("look")["style"]

    def copy_look(self, source: xw.Range, target: xw.Range) -> None:
        target.api.write("copyLook", source=box_of(source).address)

    def delete_drawing(self, sheet: xw.Sheet, name: str) -> None:
        sheet.api.write("deleteDrawing", name=name)

    def transact(self, book: xw.Book, steps: Sequence[Step], rollback: Sequence[Step]) -> None:
        """The add-in gets everything before it starts, so losing the connection cannot stop it halfway."""
        batches, undoing = _collect(book, steps), _collect(book, rollback)
        book.api.link.call("write", batches=batches, rollback=undoing)


def _collect(book: xw.Book, steps: Sequence[Step]) -> list[list[dict[str, Any]]]:
    """The writes that the steps make, in batches that Excel accepts. No batch spans two steps."""
    batches: list[list[dict[str, Any]]] = []
    for step in steps:
        step()
        room = 0
        for write in book.api.writes:
            size = len(json.dumps(write)) + _WRITE_BYTES
            if size > room:
                batches.append([])
                room = _BATCH_BYTES
            batches[-1].append(write)
            room -= size
        book.api.writes.clear()
    return batches
