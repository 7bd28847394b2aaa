"""Workbooks that are open in desktop Excel without the add-in. No fault there stops a question."""

from __future__ import annotations

import hashlib
import logging
import queue
import sys
import threading
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from geda import limits
from geda.edits.host import Interrupted
from geda.errors import GedaError
from geda.hosts.live.excel.desktop import DesktopDriver, native
from geda.hosts.live.session import Session
from geda.sheets import Workbook

if TYPE_CHECKING:
    import xlwings as xw

log = logging.getLogger(__name__)

T = TypeVar("T")
Places = Collection[tuple[str, str]]  # names and addresses

HAS_DESKTOP_EXCEL = sys.platform in ("win32", "darwin")


def open_books() -> Iterable[xw.Book]:
    import xlwings as xw

    return [book for app in xw.apps for book in app.books]


def book_id(book: xw.Book) -> str:
    return "desktop-" + hashlib.sha256(f"{book.app.pid}|{_address(book)}".encode()).hexdigest()[:16]


def _address(book: xw.Book) -> str:
    """Excel's own. For OneDrive and SharePoint, xlwings' `fullname` looks for a local copy and may raise."""
    return str(native(book, "FullName", "full_name"))


def _has_pane(book: xw.Book, with_pane: Places) -> bool:
    """A file in the cloud has several addresses, but one Excel never holds two workbooks of one name."""
    name, address = book.name.casefold(), _address(book).casefold()
    return any(
        name == other.casefold()
        and ("://" in address or "://" in url or address == (url or other).casefold())
        for other, url in with_pane
    )


class Paneless:
    """All calls come from one thread, as COM requires, and no question waits long for it."""

    def __init__(self, host: object, find_books: Callable[[], Iterable[xw.Book]] = open_books) -> None:
        self._host, self._find_books = host, find_books
        self._known: dict[str, tuple[Session, float | None, Workbook]] = {}
        self._jobs: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = queue.SimpleQueue()
        self._overdue: Future[list[Workbook]] | None = None
        threading.Thread(target=self._work, name="desktop Excel", daemon=True).start()

    def workbooks(self, with_pane: Places) -> list[Workbook]:
        if self._overdue and not self._overdue.done():
            return [_unread("desktop", "Excel")]
        job = self._submit(lambda: self._read_all(with_pane))
        try:
            return job.result(limits.DESKTOP_READ_SECONDS)
        except TimeoutError:
            self._overdue = job
            return [_unread("desktop", "Excel")]
        except Exception as error:  # no Excel, no permission to script it, or a dialog in the way
            log.debug("Desktop Excel could not be reached: %r", error)
            return [_unread("desktop", "Excel")] if self._known else []

    def run(self, workbook_id: str, work: Callable[[Session], T]) -> T:
        """Do something in one of the workbooks."""
        refusal = "That workbook cannot be reached just now; open the GEDA pane in it and try again."
        if workbook_id not in self._known or (self._overdue and not self._overdue.done()):
            raise GedaError(refusal)
        session = self._known[workbook_id][0]
        try:
            return self._submit(lambda: work(session)).result(limits.EXCEL_WRITE_SECONDS)
        except TimeoutError:
            raise Interrupted(
                "Excel is not answering; close any dialog there, and look at the sheet."
            ) from None
        except GedaError:
            raise
        except Exception as error:  # COM and AppleScript share no error class
            raise GedaError(refusal) from error

    def _submit(self, work: Callable[[], T]) -> Future[T]:
        job: Future[T] = Future()
        self._jobs.put((work, job))
        return job

    def _work(self) -> None:
        while True:
            work, job = self._jobs.get()
            try:
                if sys.platform == "win32":
                    import pythoncom

                    pythoncom.CoInitialize()
                job.set_result(work())
            except Exception as error:
                job.set_exception(error)

    def _read_all(self, with_pane: Places) -> list[Workbook]:
        known, workbooks = {}, list[Workbook]()
        for book in self._find_books():
            key = f"desktop-{len(workbooks)}"
            try:
                if _has_pane(book, with_pane) or book.name.upper() == "PERSONAL.XLSB":
                    continue
                key = book_id(book)
                known[key] = self._read(key, book)
                workbooks.append(known[key][2])
            except Exception as error:
                log.debug("A desktop workbook could not be read: %r", error)
                workbooks.append(_unread(key, book.name))
        self._known = known
        return workbooks

    def _read(self, key: str, book: Any) -> tuple[Session, float | None, Workbook]:
        """Without events, only a workbook with no unsaved change can be known to be the same."""
        path = Path(_address(book))
        saved_at = path.stat().st_mtime if native(book, "Saved", "saved") and path.is_file() else None
        if key not in self._known:
            session = Session(key, DesktopDriver(book), self._host, has_events=False)
            return session, saved_at, session.workbook()
        session, read_at, workbook = self._known[key]
        return session, saved_at, workbook if saved_at and saved_at == read_at else session.workbook()


def _unread(key: str, name: str) -> Workbook:
    what = "Workbooks without a GEDA pane" if key == "desktop" else name
    return Workbook(
        key, name, (), [f"{what} could not be read just now; open the GEDA pane there to include it."]
    )
