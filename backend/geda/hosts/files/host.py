"""Files and folders as a host. Edits go to copies; an original is only ever read."""

import gc
import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, NamedTuple

from geda.answers import Edit
from geda.errors import GedaError
from geda.hosts.files.reading import TEXT_SUFFIXES, explained, open_package, read_workbook, stamp
from geda.hosts.files.saving import save
from geda.hosts.files.shelf import Served, Shelf
from geda.hosts.files.shelf_reader import ShelfReader
from geda.progress import SILENT, Progress
from geda.sheets import Box, Position, Workbook

# A question must not wait for the code that edits to load, so that is imported where it is used.
if TYPE_CHECKING:
    from geda.answers.looks import Look
    from geda.answers.steps import Step
    from geda.edits.host import Features
    from geda.hosts.files.editing.document import Document

_WAY_BACK = b"copy 1:"  # then the digest of the edited copy, and the bytes of the copy before it, if any


class _Edited(NamedTuple):
    id: str
    copy: Path
    before: bytes  # empty where there was no copy yet
    after: bytes


class FileHost:
    """A `Host` and an `EditHost`. Safe across threads."""

    def __init__(self, paths: Iterable[Path | str] | Shelf, out: Path | None = None) -> None:
        self.shelf = paths if isinstance(paths, Shelf) else Shelf(paths, out)
        self._reader = ShelfReader(self.shelf)
        self._books: dict[str, tuple[Workbook, Workbook]] = {}  # as read, and as served
        self._inspected: tuple[object, Document | None] = None, None
        self._lock = RLock()

    def add(self, path: Path) -> Workbook:
        """Serve one more file, or start afresh from one that was served before. A bad file is not added."""
        read_workbook(path)
        return self.workbook(self.shelf.add(path))

    def workbooks(self, progress: Progress = SILENT) -> Sequence[Workbook]:
        books = list(map(self._own, self._reader.workbooks(progress)))
        self._books = {book.id: known for book in books if (known := self._books.get(book.id))}
        return books

    def copies(self) -> dict[str, Path]:
        return self.shelf.copies()

    def holds(self, workbook_id: str) -> bool:
        return workbook_id in self.shelf.served()

    def workbook(self, workbook_id: str) -> Workbook:
        return self._own(self._reader.read(workbook_id, self._file(workbook_id)))

    def features(self, workbook_id: str, sheet: str) -> "Features":
        from geda.edits.host import Features
        from geda.hosts.files.editing.inspection import features

        with self._document(workbook_id, sheet) as document:
            return features(document, sheet) if document else Features()

    def looks(self, workbook_id: str, sheet: str, box: Box) -> "dict[Position, Look]":
        from geda.hosts.files.editing.inspection import looks

        with self._document(workbook_id, sheet) as document:
            return looks(document, sheet, box) if document else {}

    def cautions(self, workbook_id: str, steps: "Sequence[Step]") -> list[str]:
        from geda.answers.steps import DeletePivot
        from geda.hosts.files.editing.pivots import check_deletable

        for step in (step for step in steps if isinstance(step, DeletePivot)):
            with self._document(workbook_id, step.sheet) as document:
                if document:
                    check_deletable(document, step)
        return ["The original file stays as it is; the edit goes into a copy.", *self._losses(workbook_id)]

    def carry_out(
        self, workbook_id: str, steps: "Sequence[Step]", keep: Callable[[bytes], None]
    ) -> list[str]:
        with self._lock, _uncollected():
            edited = self._edited(workbook_id, steps, ())
            keep(_WAY_BACK + hashlib.sha256(edited.after).digest() + edited.before)
            self._save([edited])
        return []

    def take_back(self, workbook_id: str, way_back: bytes, then: "Sequence[Step]" = ()) -> list[str]:
        from geda.edits.host import NoWayBack

        kept = way_back.removeprefix(_WAY_BACK)
        with self._lock:
            file = self._file(workbook_id)
            if not (file.copy and hashlib.sha256(_bytes_of(file.copy)).digest() == kept[:32]):
                raise NoWayBack(
                    f"{file.name} has been replaced or changed since GEDA's edit; undo it by hand."
                )
            self._restore(workbook_id, file.copy, kept[32:])
        return []

    def apply(self, edits: Sequence[Edit]) -> list[str]:
        """Without a preview or a way back, for the command line and Python. All of them or none."""
        from geda.edits.draft import drafted
        from geda.edits.previewing import warnings
        from geda.edits.staleness import check_fresh

        with self._lock, _uncollected():
            books = self.workbooks()
            check_fresh(edits, books)
            stages = drafted(books, edits).stages
            done, notes = list[_Edited](), [warning for stage in stages for warning in warnings(stage)]
            for key, stage in {stage.book.id: stage for stage in stages}.items():
                notes += self._losses(key)
                done.append(self._edited(key, stage.overlay.steps, [own.copy for own in done]))
                notes.append(f"Saved the edited copy of {stage.book.name} as {done[-1].copy}.")
            self._save(done)
            return notes

    def _edited(self, key: str, steps: "Sequence[Step]", planned: Sequence[Path]) -> _Edited:
        from geda.edits.draft import outcome
        from geda.hosts.files.editing.carrying import edited
        from geda.hosts.files.editing.document import Document
        from geda.hosts.files.writing import values_as_xlsx
        from geda.hosts.files.xlsx.package import Package

        file, book = self._file(key), self.workbook(key)
        stage, data = outcome(book, steps), _bytes_of(file.current)
        with explained(file.current):
            known, document = self._inspected
            self._inspected = None, None  # it is about to be changed
            if known != (file.current, stamp(file.current)):
                document = Document(package) if (package := open_package(data)) else None
            suffix = ".xlsm" if document and file.current.suffix.lower() == ".xlsm" else ".xlsx"
            copy = self.shelf.place_for_copy(key, suffix, planned)
            after = edited(document or Document(Package(values_as_xlsx(book))), stage)
        return _Edited(key, copy, data if file.copy else b"", after)

    def _save(self, edited: Sequence[_Edited]) -> None:
        try:
            save({own.copy: own.after for own in edited})
        except GedaError:
            for own in edited:  # one may have taken its place before another was found locked
                with suppress(GedaError):
                    if _bytes_of(own.copy) == own.after:
                        self.shelf.note_copy(own.id, own.copy)
                        self._restore(own.id, own.copy, own.before)
            raise
        for own in edited:
            self.shelf.note_copy(own.id, own.copy)

    def _restore(self, key: str, copy: Path, before: bytes) -> None:
        if before:
            save({copy: before})
        else:
            self.shelf.drop_copy(key)

    def _losses(self, key: str) -> list[str]:
        file = self._file(key)
        if file.current.suffix.lower() in (".xlsx", ".xlsm"):
            return []
        lost = ": values and merged cells are kept, but not formulas, formats, charts, pivots or macros"
        return [
            (
                f"The copy of {file.name} is an xlsx "
                f"file{lost * (file.current.suffix.lower() not in TEXT_SUFFIXES)}."
            )
        ]

    @contextmanager
    def _document(self, key: str, sheet: str) -> "Iterator[Document | None]":
        """Of an xlsx file that has this sheet. The last one is kept."""
        from geda.hosts.files.editing.document import Document

        path = self._file(key).current
        with self._lock, explained(path):
            if self._inspected[0] != (version := (path, stamp(path))):
                package = path.suffix.lower() not in TEXT_SUFFIXES and open_package(path.read_bytes())
                self._inspected = version, Document(package) if package else None
            document = self._inspected[1]
            yield document if document and sheet in document.worksheets() else None

    def _file(self, key: str) -> Served:
        if (file := self.shelf.served().get(key)) is None:
            raise GedaError("That file is no longer open; open it again.")
        return file

    def _own(self, book: Workbook) -> Workbook:
        """The same object for as long as the file is unchanged."""
        known = self._books.get(book.id)
        if known is None or known[0] is not book:
            known = self._books[book.id] = book, replace(book, host=self)
        return known[1]


@contextmanager
def _uncollected() -> Iterator[None]:
    """A large edit makes millions of small objects and no cycles, so collecting only costs time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _bytes_of(path: Path) -> bytes:
    with explained(path):
        return path.read_bytes()
