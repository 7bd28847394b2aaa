"""One open workbook: its mirror, and the edits that GEDA has made in it."""

import threading
from collections.abc import Sequence
from contextlib import suppress

from geda.errors import GedaError
from geda.hosts.live.editing.change import Change, around
from geda.hosts.live.editing.history import History
from geda.hosts.live.editing.preview import check_unchanged
from geda.hosts.live.editing.proposals import Proposal
from geda.hosts.live.editing.view import View
from geda.hosts.live.editing.writing import write
from geda.hosts.live.excel.driver import Driver
from geda.hosts.live.excel.link import LinkLost
from geda.hosts.live.reading.mirror import EventKind, Mirror, areas_or_none
from geda.progress import SILENT, Progress
from geda.sheets import Workbook


class Session:
    def __init__(self, workbook_id: str, driver: Driver, history: History, has_events: bool) -> None:
        self.mirror = Mirror(workbook_id, driver)
        self.history = history
        self.editing = threading.RLock()  # held from the check to the write
        self._has_events = has_events

    def workbook(self, progress: Progress = SILENT) -> Workbook:
        if not self._has_events:
            self.mirror.distrust()
        return self.mirror.workbook(progress)

    def view(self) -> View:
        if not self._has_events:
            self.mirror.distrust()
        return View(self.mirror)

    def notice(self, kind: EventKind, sheet: str, address: str) -> None:
        self.mirror.notice(kind, sheet, address)
        if kind == "moved":
            self.history.notice_move(sheet, areas_or_none(address))

    def check(self, proposals: Sequence[Proposal]) -> View:
        view = self.view()
        for proposal in proposals:
            check_unchanged(view, proposal)
            view.check_unprotected(proposal.change)
        return view

    def write(self, view: View, changes: Sequence[Change]) -> None:
        record = self.history.add(view, changes)  # first, so that an edit whose reply is lost can be undone
        try:
            self._write(view, changes)
        except LinkLost:
            raise GedaError(
                f"The connection to {view.workbook.name} was lost during the edit, which Excel made in "
                "full or not at all; look at the sheet, and use Undo or ask again."
            ) from None
        except GedaError:
            self.history.drop(record)
            raise
        with suppress(GedaError):  # the edit is made, even if the user has begun typing already
            self.history.confirm(record, self.view())

    def undo(self) -> list[str]:
        with self.editing:
            view = self.view()
            return self.history.undo(view, lambda changes: self._write(view, changes))

    def _write(self, view: View, changes: Sequence[Change]) -> None:
        try:
            write(view.driver, view.book, changes)
        finally:  # Excel's events about these writes may come later than the next question
            self.mirror.notice("outline")
            for change in changes:
                if change.after and change.sheet in view.keys:
                    self.mirror.notice("formatted", view.keys[change.sheet], around(change.after).address)
