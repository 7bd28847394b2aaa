"""Which files a host serves, and the edited copy of each."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path
from threading import RLock
from typing import NamedTuple

from geda.errors import GedaError
from geda.hosts.files.reading import SUFFIXES, explained, stamp, workbook_id

_COPY_MARK = re.compile(r" \(edited(?: \d+)?\)$")


class Served(NamedTuple):
    original: Path
    copy: Path | None = None
    named: bool = True  # False for one that was found in a folder
    notes: Sequence[str] = ()

    @property
    def name(self) -> str:
        return self.original.name

    @property
    def current(self) -> Path:
        return self.copy or self.original


class Copy(NamedTuple):
    path: Path
    original: Path
    # The original as it was when the copy was begun. While its stamp holds, the digest need not be checked.
    stamp: Sequence[int]
    digest: str


class Shelf:
    """The files and folders that were named. It remembers its copies only as long as it lives."""

    def __init__(
        self, paths: Iterable[Path | str], out: Path | None = None, cache: Path | None = None
    ) -> None:
        self.cache = cache  # where the values of large workbooks may be kept
        self._paths = [Path(path) for path in paths]
        self._out = out
        self._copies: dict[str, Copy] = {}
        self._notes: dict[str, str] = {}
        self._lock = RLock()

    def add(self, path: Path) -> str:
        """Serve one more file, or start afresh from one that was served before. Gives its id."""
        with self._lock:
            self._paths = [*(known for known in self._paths if known != path), path]
            self._record(workbook_id(path), None)
        return workbook_id(path)

    def served(self) -> dict[str, Served]:
        """By id."""
        with self._lock:
            for key, copy in self._recorded().items():
                if not copy.path.exists():  # deleting the copy starts afresh
                    self._record(key, None)
                elif self._is_outdated(key, copy):
                    self._notes[key] = (
                        f"{copy.original.name} changed on disk after GEDA edited it, so GEDA reads the new "
                        f"file. The edits are in {self._set_aside(key, copy).name}."
                    )
            copies, found = self._recorded(), self._originals()
            for key, copy in copies.items():
                found.pop(workbook_id(copy.path), None)
                if key in found:
                    found[key] = found[key]._replace(copy=copy.path)
            return {
                key: file._replace(notes=[self._notes[key]]) if key in self._notes else file
                for key, file in found.items()
            }

    def copies(self) -> dict[str, Path]:
        """The edited copy of each served workbook that has one, by the workbook's id."""
        return {key: file.copy for key, file in self.served().items() if file.copy}

    def place_for_copy(self, key: str, suffix: str, planned: Sequence[Path] = ()) -> Path:
        """The workbook's copy, or a free path for its first one that is none of the `planned`."""
        file = self.served()[key]
        if file.copy:
            return file.copy
        folder = self._folder_for_copy(key)
        beside = folder.resolve() == file.original.parent.resolve()
        return free_path(folder, file.original.stem, suffix, planned, marked=beside)

    def note_copy(self, key: str, path: Path) -> None:
        """Once it is saved."""
        with self._lock:
            if key not in self._recorded():
                original = self._originals()[key].original
                self._record(key, Copy(path, original, stamp(original), _digest(original)))
                self._notes.pop(key, None)

    def drop_copy(self, key: str) -> None:
        """Delete it, so that the original is read again."""
        with self._lock:
            if copy := self._recorded().get(key):
                with explained(copy.path):
                    copy.path.unlink(missing_ok=True)
                self._record(key, None)

    def _is_outdated(self, key: str, copy: Copy) -> bool:
        try:
            now = stamp(copy.original)
            if now == tuple(copy.stamp):
                return False
            if _digest(copy.original) != copy.digest:
                return True
        except GedaError:  # the original is gone or locked, so the copy is all there is
            return False
        self._record(key, copy._replace(stamp=now))  # only touched, as a sync client does
        return False

    # What a shelf that outlives its process does differently.

    def _originals(self) -> dict[str, Served]:
        return dict(listed(self._paths))

    def _recorded(self) -> dict[str, Copy]:
        return dict(self._copies)

    def _record(self, key: str, copy: Copy | None) -> None:
        if copy:
            self._copies[key] = copy
        else:
            self._copies.pop(key, None)

    def _folder_for_copy(self, key: str) -> Path:
        if self._out is None:
            raise GedaError("There is no folder for edited copies; give one with --out.")
        return self._out

    def _set_aside(self, key: str, copy: Copy) -> Path:
        """Stop reading the copy without losing it. Gives where it now is."""
        self._record(key, None)
        return copy.path


def listed(paths: Iterable[Path]) -> Iterator[tuple[str, Served]]:
    for path in paths:
        if path.is_dir():
            yield from ((workbook_id(file), Served(file, named=False)) for file in _files_in(path))
        elif not path.name.startswith("~$"):
            yield workbook_id(path), Served(path)


def free_path(
    folder: Path, stem: str, suffix: str, planned: Sequence[Path] = (), marked: bool = True
) -> Path:
    """Sales (edited).xlsx, Sales (edited 2).xlsx and so on; first of all Sales.xlsx, unless `marked`."""
    marks = (["", " (edited)"][n] if n < 2 else f" (edited {n})" for n in count(int(marked)))
    paths = (folder / f"{stem}{mark}{suffix}" for mark in marks)
    taken = {path.name.casefold() for path in planned}
    return next(
        path
        for path in paths
        if not path.exists() and not path.is_symlink() and path.name.casefold() not in taken
    )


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


def _digest(path: Path) -> str:
    with explained(path), path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
