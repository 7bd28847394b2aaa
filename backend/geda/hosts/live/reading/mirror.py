"""A workbook as it was last read. Events mark what is stale, and only that is read again."""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

from geda import limits
from geda.errors import GedaError
from geda.hosts.live.excel.driver import Driver, parse_areas
from geda.hosts.live.reading.outline import defined_names, outlines, users_own
from geda.hosts.live.reading.sheet_copy import SheetCopy, Source, Stale, update
from geda.progress import SILENT, Progress
from geda.sheets import Box, Workbook

# moved: cells were inserted, deleted or sorted. outline: sheets, Tables or names may have changed.
EventKind = Literal["edited", "calculated", "formatted", "moved", "hidden", "outline"]

_REMEMBERED_BOXES = 5_000  # events pile up while nobody asks
_WHOLE_SHEET = Box(0, 0, limits.SHEET_ROWS - 1, limits.SHEET_COLUMNS - 1)


class Mirror:
    def __init__(self, workbook_id: str, driver: Driver, host: object) -> None:
        self.driver = driver
        self.notices = 0  # how often something may have changed
        self.from_1904 = False
        self.copies: dict[str, SheetCopy] = {}  # by the sheet's key
        self._workbook = Workbook(workbook_id, "", (), host=host)
        self._stale: defaultdict[str, Stale] = defaultdict(Stale)
        self._is_current = False
        self._marking = threading.Lock()  # held only for a moment: events arrive on the server's event loop
        self._reading = threading.Lock()

    def notice(self, kind: EventKind, sheet: str = "", address: str = "") -> None:
        """Without an address that can be read, the worst is assumed."""
        boxes = _areas_or_none(address)
        with self._marking:
            self._is_current = False
            self.notices += 1
            if kind == "outline":
                return
            stale = self._stale[sheet]
            stale.layout |= kind in ("formatted", "hidden")
            if kind == "moved":
                stale.everything = True
                for other in self.copies:  # Excel rewrites the formulas that refer to moved cells
                    self._stale[other].formulas = True
            elif kind == "calculated" and not boxes:
                stale.formulas = True
            elif kind != "hidden":
                stale.boxes.update(boxes or [_WHOLE_SHEET])
            if len(stale.boxes) > _REMEMBERED_BOXES:
                self._stale[sheet] = Stale(everything=True)

    def expect(self, changes: Iterable[tuple[str, Box | None]]) -> None:
        """GEDA itself has changed these cells, or whole sheets, by the sheet's name."""
        keys = {copy.outline.name: key for key, copy in self.copies.items()}
        self.notice("outline")
        for key in keys.values():
            self.notice("calculated", key)
        for name, box in changes:
            if name in keys:
                self.notice("formatted" if box else "moved", keys[name], box.address if box else "")

    def distrust(self) -> None:
        """Events may have been missed, so the next read takes in every cell."""
        with self._marking:
            self._is_current = False
            self.notices += 1
            for key in self.copies:
                self._stale[key].everything = True

    def workbook(self, progress: Progress = SILENT) -> Workbook:
        while not self._reading.acquire(timeout=0.1):  # whoever waits for another's read can still stop
            progress.check()
        try:
            if not self._is_current:
                self._catch_up(progress)
            return self._workbook
        finally:
            self._reading.release()

    def _catch_up(self, progress: Progress) -> None:
        with self._marking:  # first, so that whatever happens during the read counts for the next one
            stale, self._stale = self._stale, defaultdict(Stale)
            self._is_current = True
        try:
            self._read(stale, progress)
        except BaseException:
            with self._marking:
                self._is_current = False
                for key, missed in stale.items():
                    self._stale[key].add(missed)
            raise

    def _read(self, stale: defaultdict[str, Stale], progress: Progress) -> None:
        book = self.driver.open()
        from_1904 = self.driver.from_1904(book)
        defined = defined_names(book)
        sheets = list(outlines(self.driver, book, defined))
        with self._marking:  # what has been heard meanwhile explains an outline that differs
            for key, heard in self._stale.items():
                stale[key].add(heard)
        names = {outline.key: outline.name for _, outline in sheets}
        # Renaming or deleting a sheet rewrites the formulas that refer to it.
        renamed = any(names.get(key) != copy.outline.name for key, copy in self.copies.items())
        copies, notes = {}, []
        for sheet, outline in sheets:
            if (outline.used.bottom + 1) * (outline.used.right + 1) > limits.LIVE_SHEET_CELLS:
                notes.append(
                    f"Sheet {outline.name} of {book.name} was not read: it spans {outline.used.address}, "
                    f"which is more than {limits.LIVE_SHEET_CELLS:,} cells."
                )
                continue
            stale[outline.key].add(Stale(everything=from_1904 != self.from_1904, formulas=renamed))
            source = Source(self.driver, sheet, outline, from_1904, progress)
            copies[outline.key] = update(source, self.copies.get(outline.key), stale[outline.key])
        read = tuple(copy.sheet for copy in copies.values())
        workbook = replace(self._workbook, name=book.name, sheets=read, notes=notes, names=users_own(defined))
        self.copies, self.from_1904 = copies, from_1904
        if workbook != self._workbook:
            self._workbook = workbook


def _areas_or_none(address: str) -> list[Box] | None:
    try:
        return parse_areas(address) or None
    except GedaError:
        return None
