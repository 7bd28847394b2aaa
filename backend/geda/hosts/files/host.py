"""Files and folders as a host. Edits go to copies; an original is only ever read."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from threading import RLock
from typing import NamedTuple

from geda.answers import Edit
from geda.errors import Cancelled, GedaError
from geda.hosts.files.reading import SUFFIXES, Stamp, explained, read_workbook, stamp, workbook_id
from geda.hosts.files.saving import save
from geda.progress import SILENT, Progress
from geda.sheets import Workbook

_UNDO_STEPS = 20
_UNDO_BYTES = 300_000_000
_COPY_MARK = re.compile(r" \(edited(?: \d+)?\)$")


class _Change(NamedTuple):
    id: str
    name: str
    copy: Path
    before: bytes | None  # None where there was no copy yet
    after: bytes


class FileHost:
    """Safe across threads."""

    def __init__(self, paths: Iterable[Path | str], out: Path | None = None) -> None:
        self._paths = [Path(path) for path in paths]
        self._out = out
        self._copies: dict[str, Path] = {}
        self._books: dict[str, tuple[tuple[Path, Stamp], Workbook]] = {}
        self._steps: deque[list[_Change]] = deque(maxlen=_UNDO_STEPS)
        self._editing = RLock()

    def add(self, path: Path) -> Workbook:
        """Serve one more file, or start afresh from one that was served before. A bad file is not added."""
        book = read_workbook(path)
        with self._editing:
            self._paths = [*(known for known in self._paths if known != path), path]
            self._copies.pop(book.id, None)
            others = ([change for change in step if change.id != book.id] for step in self._steps)
            self._steps = deque(filter(None, others), maxlen=_UNDO_STEPS)
        return book

    def workbooks(self, progress: Progress = SILENT) -> Sequence[Workbook]:
        """A bad file that was named is an error. One in a folder has a note and no sheets."""
        books = []
        for key, (path, named) in self._originals().items():
            try:
                books.append(self._current(key, path, progress))
            except GedaError as error:
                if named or isinstance(error, Cancelled):
                    raise
                books.append(Workbook(key, path.name, (), [str(error)]))
        served = {book.id for book in books}
        self._books = {key: entry for key, entry in list(self._books.items()) if key in served}
        return books

    def copies(self) -> dict[str, Path]:
        """The edited copy of each workbook that has one, by the workbook's id."""
        return dict(self._copies)

    def apply(self, edits: Sequence[Edit]) -> list[str]:
        from geda.hosts.files.editing import edited  # only edits need XlsxWriter

        if not edits:
            return []
        if self._out is None:
            raise GedaError("There is no folder for edited copies; give one with --out.")
        with self._editing:
            originals = {key: path for key, (path, _) in self._originals().items()}
            by_workbook: dict[str, list[Edit]] = {}
            for edit in edits:
                by_workbook.setdefault(_target(edit, originals), []).append(edit)
            changes, notes = list[_Change](), list[str]()
            for key, own in by_workbook.items():
                book, copy = self._current(key, originals[key], SILENT), self._copies.get(key)
                result = edited(copy or originals[key], book, own)
                before = copy.read_bytes() if copy else None
                copy = copy or _free_path(self._out, originals[key], result.suffix, [c.copy for c in changes])
                changes.append(_Change(key, book.name, copy, before, result.data))
                notes += [*result.notes, f"Saved the edited copy of {book.name} as {copy}."]
            try:
                save({change.copy: change.after for change in changes})
            except GedaError:
                with suppress(GedaError):  # one may have taken its place before another was found locked
                    self._restore([change for change in changes if _holds(change.copy, change.after)])
                raise
            self._copies |= {change.id: change.copy for change in changes}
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
                self._copies.pop(change.id, None)

    def _originals(self) -> dict[str, tuple[Path, bool]]:
        """By id: each file, and whether it was named rather than found in a folder."""
        found: dict[str, tuple[Path, bool]] = {}
        for path in self._paths:
            if path.is_dir():
                found |= {workbook_id(file): (file, False) for file in _files_in(path)}
            elif not path.name.startswith("~$"):
                found[workbook_id(path)] = path, True
        for copy in list(self._copies.values()):
            found.pop(workbook_id(copy), None)
        return found

    def _current(self, key: str, original: Path, progress: Progress) -> Workbook:
        if key in self._copies and not self._copies[key].exists():  # deleting the copy starts afresh
            self._copies.pop(key, None)
        path = self._copies.get(key, original)
        version, known = (path, stamp(path)), self._books.get(key)
        if known is None or known[0] != version:
            book = read_workbook(path, progress)
            known = self._books[key] = (
                version,
                book if path == original else replace(book, id=key, name=original.name),
            )
        return known[1]


def _files_in(folder: Path) -> Iterator[Path]:
    with explained(folder):
        files = sorted(
            file for file in folder.iterdir() if file.suffix.lower() in SUFFIXES and file.is_file()
        )
    stems = {file.stem for file in files}
    for file in files:
        # A copy from an earlier run beside its original would have every row counted twice.
        is_copy = _COPY_MARK.search(file.stem) and _COPY_MARK.sub("", file.stem) in stems
        if not file.name.startswith(("~$", ".")) and not is_copy:
            yield file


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


def _free_path(out: Path, original: Path, suffix: str, planned: Sequence[Path]) -> Path:
    beside = out.resolve() == original.parent.resolve()
    marks = (["", " (edited)"][n] if n < 2 else f" (edited {n})" for n in count(int(beside)))
    paths = (out / f"{original.stem}{mark}{suffix}" for mark in marks)
    taken = {path.name.casefold() for path in planned}
    return next(
        path
        for path in paths
        if not path.exists() and not path.is_symlink() and path.name.casefold() not in taken
    )


def _holds(path: Path, data: bytes) -> bool:
    with suppress(OSError):
        return path.read_bytes() == data
    return False
