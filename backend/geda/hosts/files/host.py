"""Files and folders as a host. Edits go to copies; an original is only ever read."""

from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from threading import RLock
from typing import NamedTuple

from geda.answers import Edit
from geda.errors import GedaError
from geda.hosts.files.reading import explained, read_workbook
from geda.hosts.files.saving import save
from geda.hosts.files.shelf import Shelf
from geda.hosts.files.shelf_reader import ShelfReader
from geda.progress import SILENT, Progress
from geda.sheets import Workbook

_UNDO_STEPS = 20
_UNDO_BYTES = 300_000_000


class _Change(NamedTuple):
    id: str
    name: str
    copy: Path
    before: bytes | None  # None where there was no copy yet
    after: bytes


class FileHost:
    """Safe across threads."""

    def __init__(self, paths: Iterable[Path | str] | Shelf, out: Path | None = None) -> None:
        self.shelf = paths if isinstance(paths, Shelf) else Shelf(paths, out)
        self._reader = ShelfReader(self.shelf)
        self._steps: deque[list[_Change]] = deque(maxlen=_UNDO_STEPS)
        self._editing = RLock()

    def add(self, path: Path) -> Workbook:
        """Serve one more file, or start afresh from one that was served before. A bad file is not added."""
        book = read_workbook(path)
        with self._editing:
            self.shelf.add(path)
            others = ([change for change in step if change.id != book.id] for step in self._steps)
            self._steps = deque(filter(None, others), maxlen=_UNDO_STEPS)
        return book

    def workbooks(self, progress: Progress = SILENT) -> Sequence[Workbook]:
        return self._reader.workbooks(progress)

    def copies(self) -> dict[str, Path]:
        return self.shelf.copies()

    def apply(self, edits: Sequence[Edit]) -> list[str]:
        from geda.hosts.files.editing import edited  # only edits need XlsxWriter

        if not edits:
            return []
        with self._editing:
            served = self.shelf.served()
            originals = {key: file.original for key, file in served.items()}
            by_workbook: dict[str, list[Edit]] = {}
            for edit in edits:
                by_workbook.setdefault(_target(edit, originals), []).append(edit)
            changes, notes = list[_Change](), list[str]()
            for key, own in by_workbook.items():
                book, copy = self._reader.read(key, served[key]), served[key].copy
                result = edited(copy or originals[key], book, own)
                before = copy.read_bytes() if copy else None
                copy = self.shelf.place_for_copy(key, result.suffix, [c.copy for c in changes])
                changes.append(_Change(key, book.name, copy, before, result.data))
                notes += [*result.notes, f"Saved the edited copy of {book.name} as {copy}."]
            try:
                save({change.copy: change.after for change in changes})
            except GedaError:
                with suppress(GedaError):  # one may have taken its place before another was found locked
                    self._restore([change for change in changes if _holds(change.copy, change.after)])
                raise
            for change in changes:
                self.shelf.note_copy(change.id, change.copy)
            self._steps.append(changes)
            while (
                len(self._steps) > 1 and sum(len(c.after) for step in self._steps for c in step) > _UNDO_BYTES
            ):
                self._steps.popleft()
            return notes

    def undo(self) -> str:
        """Take back the last `apply`, and say so."""
        with self._editing:
            if not self._steps:
                raise GedaError("There is no edit to undo.")
            changes = self._steps[-1]
            for change in changes:
                if not _holds(change.copy, change.after):
                    raise GedaError(f"{change.copy.name} has changed since GEDA's edit; undo it by hand.")
            self._restore(changes)
            self._steps.pop()
            return f"Undid the last edit to {', '.join(change.name for change in changes)}."

    def _restore(self, changes: Sequence[_Change]) -> None:
        save({change.copy: change.before for change in changes if change.before is not None})
        for change in changes:
            if change.before is None:
                with explained(change.copy):
                    change.copy.unlink()
                self.shelf.drop_copy(change.id)


def _target(edit: Edit, originals: dict[str, Path]) -> str:
    keys = [
        key
        for key, path in originals.items()
        if (key == edit.workbook_id if edit.workbook_id else path.name == edit.workbook)
    ]
    if len(keys) != 1:
        raise GedaError(
            f"{edit.workbook} is {'the name of several files' if keys else 'not among the files'}; ask again."
        )
    return keys[0]


def _holds(path: Path, data: bytes) -> bool:
    with suppress(OSError):
        return path.read_bytes() == data
    return False
