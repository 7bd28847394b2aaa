"""A workbook at the moment of an edit: the Book to write to, and its sheets as just read."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from geda.errors import GedaError
from geda.hosts.live.editing.change import Change, Found, read_contents
from geda.hosts.live.reading.mirror import Mirror
from geda.hosts.live.reading.sheet_copy import SheetCopy
from geda.sheets import Position

if TYPE_CHECKING:
    import xlwings as xw


class View:
    def __init__(self, mirror: Mirror) -> None:
        mirror.notice("outline")
        self.workbook = mirror.workbook()
        self.driver, self.from_1904, self.copies = mirror.driver, mirror.from_1904, mirror.copies
        self.keys = {copy.outline.name: key for key, copy in self.copies.items()}
        self.book: xw.Book = mirror.driver.open()

    def has_sheet(self, name: str) -> bool:
        return any(sheet.name.casefold() == name.casefold() for sheet in self.book.sheets)

    def copy(self, name: str) -> SheetCopy:
        for copy in self.copies.values():
            if copy.outline.name == name:
                return copy
        raise GedaError(f"{self.workbook.name} has no sheet named {name} any more; ask again.")

    def read(self, name: str, positions: Iterable[Position]) -> Found:
        spills = list(self.copy(name).spills.values())
        return read_contents(self.driver, self.book.sheets[name], positions, spills)

    def check_unprotected(self, change: Change) -> None:
        if change.adds_sheet or change.deletes_sheet:
            if self.driver.protected(self.book):
                raise GedaError(
                    f"The structure of {self.workbook.name} is protected; lift that under Review > "
                    "Protect Workbook and try again."
                )
        elif self.driver.protected(self.book.sheets[change.sheet]):
            raise GedaError(
                f"Sheet {change.sheet} is protected; choose Review > Unprotect Sheet and try again."
            )
