"""The driver for a workbook that runs the add-in."""

from __future__ import annotations

import json
from collections.abc import Sequence
from itertools import product
from textwrap import shorten
from typing import TYPE_CHECKING, Any

from geda.answers.looks import Look
from geda.answers.steps import Step
from geda.errors import GedaError
from geda.hosts.live.editing.actions import Action
from geda.hosts.live.excel.driver import (
    INDENTED_COLUMNS,
    INDENTED_ROWS,
    FormatRuns,
    Layout,
    Tally,
    box_of,
    parse_areas,
)
from geda.hosts.live.excel.link import Link, LinkLost
from geda.sheets import Box, Position

if TYPE_CHECKING:
    import xlwings as xw


class AddinDriver:
    def __init__(self) -> None:
        self.links: tuple[Link, ...] = ()  # Excel may start the add-in twice in one workbook

    @property
    def _link(self) -> Link:
        if not (links := self.links):
            raise LinkLost("That workbook is no longer connected; open the GEDA pane in it and try again.")
        return links[-1]  # after a reload, the older one may be dead without knowing it

    def open(self) -> xw.Book:
        from geda.hosts.live.excel.engine import open_book  # xlwings is slow to import

        link = self._link
        book = open_book(link)
        link.name = book.name
        return book

    def from_1904(self, book: xw.Book) -> bool:
        return bool(book.api.outline["from1904"])

    def key(self, sheet: xw.Sheet) -> str:
        return str(sheet.api.outline["id"])

    def visibility(self, sheet: xw.Sheet) -> str:
        return str(sheet.api.outline["visibility"])

    def layout(self, cells: xw.Range) -> Layout:
        box = box_of(cells)
        labels = box._replace(right=min(box.right, box.left + INDENTED_COLUMNS - 1))
        reply = cells.api.ask("layout", labels=labels.address if box.height <= INDENTED_ROWS else None)
        return Layout(
            merged=sorted(area for address in reply["merged"] for area in parse_areas(address)),
            hidden_rows=frozenset(row for first, last in reply["hidden"] for row in range(first, last + 1)),
            struck=[Box(**area) for area in reply["struck"]],
            indents={(box.top + row, box.left + column): level for row, column, level in reply["indents"]},
        )

    def plain(self, cells: xw.Range, values: list[list[Any]]) -> list[list[Any]]:
        return [[float(value) if type(value) is int else value for value in row] for row in values]

    def select(self, sheet: xw.Sheet, areas: Sequence[Box]) -> None:
        addresses = [area.address for area in areas]
        selected = self._link.call("select", sheet=sheet.name, areas=addresses)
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

    def features(self, sheet: xw.Sheet) -> dict[str, Any]:
        found: dict[str, Any] = self._link.call("features", sheet=sheet.name)
        for kind in ("filters", "rules", "validations", "charts", "pictures", "pivots"):
            found[kind] = [step | {"sheet": sheet.name} for step in found[kind]]
        return found | {
            "protected": sheet.api.outline["protected"],
            "structure_protected": sheet.book.api.outline["protected"],
            "widths": {at: width for first, last, width in found["widths"] for at in range(first, last + 1)},
            "comments": {(row, column): text for row, column, text in found["comments"]},
        }

    def looks(self, sheet: str, box: Box) -> dict[Position, Look]:
        cells: dict[Position, dict[str, Any]] = {}
        for patch in self._link.call("looks", sheet=sheet, address=box.address):
            for area in (Box(**own) for own in patch["boxes"] if patch["look"]):
                for at in product(range(area.top, area.bottom + 1), range(area.left, area.right + 1)):
                    cells[at] = cells.get(at, {}) | patch["look"]
        return {at: Look(**look) for at, look in cells.items()}

    def check(self, steps: Sequence[Step]) -> list[str]:
        return []

    def carry_out(self, job: str, actions: Sequence[Action]) -> list[Action]:
        """The add-in gets everything before it starts, so losing the connection cannot stop it halfway."""
        added = [action["sheet"] for action in actions if action["step"] == "add_sheet"]
        self._link.call("carryOut", job=job, steps=actions, show=added[0] if added else None)
        if (way_back := self.way_back(job)) is None:
            raise LinkLost("The pane was reloaded.")
        return way_back

    def way_back(self, job: str) -> list[Action] | None:
        for link in reversed(self.links):
            pieces, start = [], 0
            while piece := link.call("wayBack", job=job, start=start):
                pieces.append(piece["text"])
                if (start := piece["next"]) is None:
                    return list(json.loads("".join(pieces)))
        return None

    def take_back(self, actions: Sequence[Action]) -> None:
        self._link.call("takeBack", actions=actions)
