"""The host for workbooks that are open in Excel."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

from geda.answers import Source
from geda.answers.edits import OperationEdit
from geda.answers.looks import Look
from geda.answers.steps import Step
from geda.edits.host import Features
from geda.errors import GedaError
from geda.hosts.live.connections import Connections
from geda.hosts.live.editing.actions import rectangles
from geda.hosts.live.editing.freezing import frozen
from geda.hosts.live.excel.desktop import DesktopDriver
from geda.hosts.live.excel.driver import parse_areas
from geda.hosts.live.paneless import HAS_DESKTOP_EXCEL, Paneless, book_id
from geda.hosts.live.reading.outputs import calls_geda
from geda.hosts.live.session import Session
from geda.progress import SILENT, Progress
from geda.sheets import Box, Position, Workbook

if TYPE_CHECKING:
    import xlwings as xw

T = TypeVar("T")


class LiveHost:
    """A `Host` and an `EditHost`. Call it from any thread but the event loop's. Methods raise GedaError."""

    def __init__(self, desktop: bool = False) -> None:
        """With `desktop`, workbooks without a pane are served too, on Windows and macOS."""
        self.connections = Connections(self)
        self.paneless = Paneless(self) if desktop and HAS_DESKTOP_EXCEL else None
        self._given: dict[str, Session] = {}

    @classmethod
    def of_book(cls, book: xw.Book) -> LiveHost:
        """A host for one Book from xlwings' own engines. Use it on the thread that made the Book."""
        host, key = cls(), book_id(book)
        host._given[key] = Session(key, DesktopDriver(book), host, has_events=False)
        return host

    def workbooks(self, progress: Progress = SILENT) -> Sequence[Workbook]:
        workbooks = [session.workbook(progress) for session in self._given.values()]
        workbooks += self.connections.workbooks(progress)
        return workbooks + self.paneless.workbooks(self.connections.places()) if self.paneless else workbooks

    def holds(self, workbook_id: str) -> bool:
        return workbook_id in self._sessions() or workbook_id.startswith("desktop")

    def workbook(self, workbook_id: str, progress: Progress = SILENT) -> Workbook:
        return self._in(workbook_id, lambda session: session.workbook(progress))

    def distrust(self) -> None:
        """Read every cell again next time, since some changes raise no event."""
        for session in self._sessions().values():
            session.mirror.distrust()

    def select(self, source: Source) -> None:
        def select(session: Session) -> None:
            if session.copy(source.sheet).sheet.hidden:
                raise GedaError(f"Sheet {source.sheet} is hidden; unhide it to see these cells.")
            session.driver.select(session.driver.open().sheets[source.sheet], parse_areas(source.range))

        self._in(source.workbook_id, select)

    def geda_cells(self, workbook_id: str) -> dict[str, list[Box]]:
        """The cells whose formulas call one of GEDA's functions, by sheet."""
        found = {
            sheet.name: rectangles(at for at, formula in sheet.formulas.items() if calls_geda(formula))
            for sheet in self.workbook(workbook_id).sheets
        }
        return {name: boxes for name, boxes in found.items() if boxes}

    def frozen(self, workbook_id: str) -> list[OperationEdit]:
        """The edits that turn every GEDA formula into its values."""
        return self._in(workbook_id, lambda session: frozen(session.mirror))

    def features(self, workbook_id: str, sheet: str) -> Features:
        return self._in(workbook_id, lambda session: session.features(sheet))

    def looks(self, workbook_id: str, sheet: str, box: Box) -> dict[Position, Look]:
        return self._in(workbook_id, lambda session: session.looks(sheet, box))

    def cautions(self, workbook_id: str, steps: Sequence[Step]) -> list[str]:
        return self._in(workbook_id, lambda session: session.cautions(steps))

    def carry_out(self, workbook_id: str, steps: Sequence[Step], keep: Callable[[bytes], None]) -> list[str]:
        return self._in(workbook_id, lambda session: session.carry_out(steps, keep))

    def take_back(self, workbook_id: str, way_back: bytes, then: Sequence[Step] = ()) -> list[str]:
        return self._in(workbook_id, lambda session: session.take_back(way_back, then))

    def _sessions(self) -> dict[str, Session]:
        return self._given | self.connections.sessions()

    def _in(self, workbook_id: str, work: Callable[[Session], T]) -> T:
        if session := self._sessions().get(workbook_id):
            return work(session)
        if self.paneless and workbook_id.startswith("desktop"):
            return self.paneless.run(workbook_id, work)
        raise GedaError("That workbook is not connected; open the GEDA pane in it and try again.")
