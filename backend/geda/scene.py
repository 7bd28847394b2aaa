"""What a function on cells sees: the workbooks, their cells by address or text, and their names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePath

import numpy as np

from geda.answers import Branch, Edit, Source, Value
from geda.catalog.catalog import Catalog, Entry
from geda.catalog.librarian import Librarian
from geda.catalog.parts import Part
from geda.context import Context
from geda.settings import Settings
from geda.sheets import Box, Cell, CellError, Sheet, Workbook
from geda.sources.opendata.library import OpenData
from geda.store import Store
from geda.tables.text import fold, shown
from geda_functions import Ambiguous, Unanswerable
from geda_functions.engine import wording

ADDRESS = (
    r"(?:(?:'(?P<quoted>[^!]+)'|(?P<sheet>[\w.]+))!)?\$?(?P<letters>[a-z]{1,3})\$?(?P<row>[1-9][0-9]{0,6})\b"
)
SELECTED = r"(?:this|that|the selected|the current|the active|the highlighted|selected)"


@dataclass(frozen=True)
class Place:
    workbook: Workbook
    sheet: Sheet
    box: Box

    @property
    def cell(self) -> Cell:
        return self.sheet.cell(self.box.top, self.box.left)

    @property
    def value(self) -> Value:
        cell = self.cell
        return cell.code if isinstance(cell, CellError) else None if cell == "" else wording.plain(cell)

    @property
    def formula(self) -> str | None:
        return self.sheet.formulas.get(self.box[:2])

    @property
    def source(self) -> Source:
        book = self.workbook
        return Source(workbook=book.name, workbook_id=book.id, sheet=self.sheet.name, range=self.box.address)

    def __str__(self) -> str:
        return f"{self.sheet.name}!{self.box.address}"


@dataclass(eq=False)
class Scene:
    """The workbooks as one call of a function sees them. A function gets it by asking for one in its
    signature, and what it records here becomes part of the answer.
    """

    workbooks: Sequence[Workbook]
    context: Context
    settings: Settings
    store: Store
    librarian: Librarian
    open_data: OpenData
    earlier: Sequence[Edit] = ()  # proposed by the steps before; `workbooks` do not show them

    sources: list[Source] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    options: list[str] = field(default_factory=list)  # prompts that would follow on
    tree: list[Branch] = field(default_factory=list)

    @cached_property
    def catalog(self) -> Catalog:
        return self.librarian.catalog(self.workbooks, self.context.progress)

    def sheets(self) -> list[tuple[Workbook, Sheet]]:
        return [(book, sheet) for book in self.workbooks for sheet in book.sheets]

    def selected(self) -> Place | None:
        chosen = self.context.selection
        for book, sheet in self.sheets():
            if chosen and book.id == chosen.workbook_id and sheet.name == chosen.sheet:
                return Place(book, sheet, Box.parse(chosen.range.split(",")[0]))
        return None

    def within(self, words: str) -> list[tuple[Workbook, Sheet]]:
        """The sheets that "the Budget sheet", "Orders.xlsx" or "this workbook" stand for."""
        here, text = self.selected(), fold(words).strip("'\"")
        if re.fullmatch(r"(?:this|the current|the active) (?:sheet|tab|worksheet)", text):
            return [(here.workbook, here.sheet)] if here else self.sheets() * (len(self.sheets()) == 1)
        if re.fullmatch(r"(?:this|the|the current|the whole|the entire) (?:workbook|file)", text):
            asking = self.context.workbook_id or (here and here.workbook.id)
            return [own for own in self.sheets() if own[0].id == asking or len(self.workbooks) == 1]
        bare = re.sub(r"^(?:the )?(?:(?:sheet|tab|file|workbook) )?| (?:sheet|tab|file|workbook)$", "", text)
        names = {text, bare.strip("'\"")}
        by_sheet = [(book, sheet) for book, sheet in self.sheets() if fold(sheet.name) in names]
        return by_sheet or [
            o for o in self.sheets() if names & {fold(o[0].name), fold(PurePath(o[0].name).stem)}
        ]

    def at(self, match: re.Match[str], scope: str | None) -> Place:
        """The cell of an `ADDRESS`. Without a sheet it is on the selected one."""
        box, here = Box.parse(match["letters"] + match["row"]), self.selected()
        name = (match["quoted"] or match["sheet"] or "").replace("''", "'")
        found = self.within(scope) if scope else self.sheets()
        found = [own for own in found if not name or fold(own[1].name) == fold(name)]
        if not found:
            names = wording.listing(dict.fromkeys(sheet.name for _, sheet in self.sheets()))
            raise Unanswerable(f"There is no sheet '{name or scope}'; there is {names}.")
        asking = self.context.workbook_id or (here and here.workbook.id)
        found = [own for own in found if own[0].id == asking] or found
        found = [own for own in found if here and own[1] is here.sheet] or found
        if len(found) > 1:
            book, sheet = found[0]
            raise Ambiguous(
                f"{box.address} of which sheet? Ask again with its name, "
                f"like '{sheet.name}'!{box.address} in {book.name}."
            )
        return Place(*found[0], box)

    def table_at(self, place: Place) -> tuple[Entry, Part] | None:
        for entry in self.catalog.entries.values():
            for part in entry.stack.parts:
                if part.sheet is place.sheet and part.table.box.overlaps(place.box):
                    return entry, part
        return None

    def name_of(self, place: Place) -> str:
        """Its column's header and, for one cell, its row's label; outside a table, the label to its left."""
        box, sheet, found = place.box, place.sheet, self.table_at(place)
        left = [sheet.cell(box.top, column) for column in range(min(box.left, 200))]
        labels = [shown(cell) for cell in left if isinstance(cell, str) and cell.strip()]
        if found is None or not found[1].table.header_rows:
            beside = found is None and self.table_at(replace(place, box=box._replace(left=0)))
            return labels[-1].rstrip(": ") if labels and box.height == 1 and not beside else ""
        entry, part = found
        table = part.table
        row = table.box.top + table.header_rows - 1
        ends = dict.fromkeys([max(box.left, table.box.left), min(box.right, table.box.right)])
        header = " to ".join(filter(None, (shown(sheet.cell(row, column)) for column in ends)))
        if box.height > 1 or box.top <= row:
            return header
        columns = entry.stack.columns.get(entry.dataset.label or "")
        column = columns[entry.stack.parts.index(part)] if columns else None
        at = column.at if column else None
        label = (
            shown(sheet.cell(box.top, at)) if isinstance(at, int) and not box.left <= at <= box.right else ""
        )
        label = label or (labels[0] if labels and at != box.left else "")
        return f"{header} of {label}" if header and label else header or label

    def holding(self, text: str, among: Sequence[tuple[Workbook, Sheet]]) -> Iterator[Place]:
        """The cells whose whole text is this, whatever their case."""
        wanted = fold(text)
        for book, sheet in among:
            self.context.progress.check()
            texts = {cell for row in sheet.rows for cell in row if type(cell) is str}
            alike = {cell for cell in texts if fold(cell) == wanted}
            for number, row in enumerate(sheet.rows if alike else ()):
                if not alike.isdisjoint(row):
                    for column in np.flatnonzero([cell in alike for cell in row]).tolist():
                        yield Place(book, sheet, Box(number, column, number, column))


def unquoted(text: str) -> tuple[str, bool]:
    quoted = len(text) > 1 and text[0] in "\"'“‘" and text[-1] in "\"'”’"
    return (text[1:-1], True) if quoted else (text, False)
