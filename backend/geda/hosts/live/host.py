"""The host for workbooks that are open in Excel."""

from __future__ import annotations

import threading
from collections import OrderedDict
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING

from geda import limits
from geda.answers import Answer, CellsEdit, Edit, Source
from geda.errors import GedaError
from geda.hosts.live.connections import Connections
from geda.hosts.live.editing.change import Change
from geda.hosts.live.editing.history import History
from geda.hosts.live.editing.preview import Preview, count, describe
from geda.hosts.live.editing.proposals import Formula, Proposal, Proposer, Wanted, table_rows
from geda.hosts.live.editing.writing import rectangles
from geda.hosts.live.excel.desktop import DesktopDriver
from geda.hosts.live.excel.driver import parse_areas
from geda.hosts.live.paneless import HAS_DESKTOP_EXCEL, Paneless, book_id
from geda.hosts.live.reading.outputs import calls_geda
from geda.hosts.live.session import Session
from geda.progress import SILENT, Progress
from geda.sheets import Box, Workbook

if TYPE_CHECKING:
    import xlwings as xw

Propose = Callable[[Proposer], list[Proposal]]


class LiveHost:
    """A `Host`. Every method may be called from any thread but the event loop's, and raises GedaError."""

    def __init__(self, desktop: bool = False) -> None:
        """With `desktop`, workbooks without a pane are read too, on Windows and macOS."""
        self.connections = Connections()
        self.paneless = Paneless() if desktop and HAS_DESKTOP_EXCEL else None
        self._given: dict[str, Session] = {}
        self._previews: OrderedDict[str, tuple[Preview, dict[str, list[Proposal]]]] = OrderedDict()
        self._lock = threading.Lock()

    @classmethod
    def of_book(cls, book: xw.Book) -> LiveHost:
        """A host for one Book from xlwings' own engines. Use it on the thread that made the Book."""
        host, key = cls(), book_id(book)
        host._given[key] = Session(key, DesktopDriver(book), History(), has_events=False)
        return host

    def workbooks(self, progress: Progress = SILENT) -> Sequence[Workbook]:
        workbooks = [session.workbook(progress) for session in self._given.values()]
        workbooks += self.connections.workbooks(progress)
        return workbooks + self.paneless.workbooks(self.connections.places()) if self.paneless else workbooks

    def holds(self, workbook_id: str) -> bool:
        return workbook_id in self._sessions() or workbook_id.startswith("desktop")

    def workbook(self, workbook_id: str, progress: Progress = SILENT) -> Workbook:
        return self._session(workbook_id).workbook(progress)

    def select(self, source: Source) -> None:
        view = self._session(source.workbook_id).view()
        if view.copy(source.sheet).sheet.hidden:
            raise GedaError(f"Sheet {source.sheet} is hidden; unhide it to see these cells.")
        view.driver.select(view.book.sheets[source.sheet], parse_areas(source.range))

    def distrust(self) -> None:
        """Read every cell again next time, since some changes raise no event."""
        for session in self._sessions().values():
            session.mirror.distrust()

    def geda_cells(self, workbook_id: str) -> dict[str, list[Box]]:
        """The cells whose formulas call one of GEDA's functions, by sheet."""
        found = {
            sheet.name: rectangles(at for at, formula in sheet.formulas.items() if calls_geda(formula))
            for sheet in self.workbook(workbook_id).sheets
        }
        return {name: boxes for name, boxes in found.items() if boxes}

    def preview(self, edits: Sequence[Edit]) -> Preview:
        """Work out what the edits would change, and keep that for `commit`. Nothing is written."""
        if not edits:
            raise GedaError("This answer proposes no edit; ask for a column or a sheet first.")
        by_workbook: dict[str, list[Edit]] = {}
        for edit in edits:
            by_workbook.setdefault(edit.workbook_id or self._id_of(edit.workbook), []).append(edit)

        def proposing(edits: list[Edit]) -> Propose:
            return lambda proposer: [proposer.edit(edit) for edit in edits]

        return self._preview({key: proposing(edits) for key, edits in by_workbook.items()})

    def preview_values(self, at: Source, answer: Answer) -> Preview:
        """The answer's table, or else its value, from the top left cell of `at`."""
        if table := answer.table:
            return self._preview_block(at, table_rows(table.columns, table.rows, table.formats))
        value = answer.text if answer.value is None else answer.value
        return self._preview_block(at, [[(value, answer.number_format)]])

    def preview_formula(self, at: Source, formula: str, number_format: str | None = None) -> Preview:
        if not formula.startswith("="):
            raise GedaError("This answer has no formula; insert it as values.")
        return self._preview_block(at, [[(Formula(formula), number_format)]])

    def preview_freeze(self, workbook_id: str) -> Preview:
        return self._preview({workbook_id: Proposer.freeze})

    def commit(self, preview_id: str, overwrite: bool = False) -> list[str]:
        """Make a previewed edit, unless its cells have changed. `overwrite` is the user's consent."""
        with self._lock:
            if preview_id not in self._previews:
                raise GedaError("This edit was already made or its preview has expired; preview it again.")
            preview, proposals = self._previews[preview_id]
        if preview.overwrites and not overwrite:
            raise GedaError(
                f"This would replace what is in {count(preview.overwrites, 'cell')}; confirm that, or choose "
                "empty cells."
            )
        self._write({key: (self._session(key), proposals[key]) for key in sorted(proposals)})
        with self._lock:
            self._previews.pop(preview_id, None)
        done = [
            f"Added the sheet {area.sheet}." if area.new_sheet else f"Wrote {area.sheet}!{area.range}."
            for area in preview.areas
        ]
        return done + preview.notes

    def apply(self, edits: Sequence[Edit]) -> list[str]:
        """Only an edit that names the old values may replace anything."""
        consents = all(isinstance(edit, CellsEdit) for edit in edits)
        return self.commit(self.preview(edits).id, consents) if edits else []

    def remember_picture(self, workbook_id: str, sheet: str, name: str) -> None:
        """The add-in has inserted it, and Undo should take it out."""
        session = self._session(workbook_id)
        session.history.add(session.view(), [Change(sheet, adds_drawing=name)]).confirmed = True

    def undo(self, workbook_id: str) -> list[str]:
        """Take back the last edit in this workbook, sparing what the user typed afterwards."""
        return self._session(workbook_id).undo()

    def _preview_block(self, at: Source, rows: Sequence[Sequence[Wanted]]) -> Preview:
        corner = Box.parse(at.range)[:2]
        return self._preview({at.workbook_id: lambda proposer: [proposer.block(at.sheet, corner, rows)]})

    def _preview(self, wishes: Mapping[str, Propose]) -> Preview:
        proposals, shown, notes = {}, [], []
        for key, propose in wishes.items():
            view = self._session(key).view()
            proposer = Proposer(view)
            proposals[key] = propose(proposer)
            shown += [(view.workbook, proposal) for proposal in proposals[key]]
            notes += proposer.notes
        preview = describe(shown, notes)
        with self._lock:
            self._previews[preview.id] = preview, proposals
            if len(self._previews) > limits.PREVIEWS:
                self._previews.popitem(last=False)
        return preview

    def _write(self, work: Mapping[str, tuple[Session, list[Proposal]]]) -> None:
        with ExitStack() as locks:
            for session, _ in work.values():
                locks.enter_context(session.editing)
            views = [session.check(proposals) for session, proposals in work.values()]
            written: list[Session] = []
            try:
                for view, (session, proposals) in zip(views, work.values(), strict=True):
                    session.write(view, [proposal.change for proposal in proposals])
                    written.append(session)
            except GedaError:
                for session in written:
                    with suppress(GedaError):
                        session.undo()
                raise

    def _sessions(self) -> dict[str, Session]:
        return self._given | self.connections.sessions()

    def _session(self, workbook_id: str) -> Session:
        if session := self._sessions().get(workbook_id):
            return session
        raise GedaError("That workbook is not connected; open the GEDA pane in it and try again.")

    def _id_of(self, name: str) -> str:
        matches = [key for key, session in self._sessions().items() if session.workbook().name == name]
        if len(matches) > 1:
            raise GedaError(f"Several open workbooks are named {name}; ask again from the one you mean.")
        return matches[0] if matches else ""
