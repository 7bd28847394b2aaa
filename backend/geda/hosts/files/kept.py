"""The backend's shelf: uploads and edited copies stay in GEDA's home until the user deletes them.

workbooks/added/NAME holds an upload, and workbooks/edited/ID/NAME an edited copy. The store says which copy
was made from what, and which files the user has closed or opened. Its records carry a version.
"""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

from geda import limits
from geda.errors import GedaError
from geda.hosts.files.reading import SUFFIXES, explained, note_move, workbook_id
from geda.hosts.files.shelf import Copy, Served, Shelf, free_path, listed
from geda.hosts.files.value_cache import ValueCache
from geda.store import Store

VERSION = 1
_COPIES, _CHOICES = "edited copy", "open file"

Origin = Literal["added", "served", "sample"]


class KeptFile(NamedTuple):
    id: str
    original: Path
    origin: Origin
    is_open: bool
    copy: Path | None


class KeptShelf(Shelf):
    """The `samples` are open for as long as no file of the user's own is, unless the user says otherwise."""

    def __init__(self, paths: Iterable[Path | str], home: Path, samples: Iterable[Path] = ()) -> None:
        super().__init__(paths, cache=home / "cache")
        self._values = ValueCache(home / "cache")
        self._store = Store(home)
        self._folder = (home / "workbooks").resolve()
        self._added = self._folder / "added"
        self._samples = list(samples)
        closed = [key for key, choice in self._items(_CHOICES).items() if not choice["open"]]
        for path in self._paths:  # to name a file is to open it
            if workbook_id(path) in closed:
                self._store.delete(_CHOICES, workbook_id(path))

    def files(self) -> list[KeptFile]:
        """Open and closed."""
        with self._lock:
            served, copies = self.served(), self._recorded()
            return [
                KeptFile(
                    key, file.original, origin, key in served, copies[key].path if key in copies else None
                )
                for key, (file, origin, _) in self._known().items()
            ]

    def admit(self, arriving: Path) -> tuple[str, Path | None]:
        """Moves a file in. Gives its id, and where the edits of an earlier file of that name now are."""
        with self._lock, explained(arriving):
            uploads = self._uploads()
            path = next((p for p in uploads if p.name.casefold() == arriving.name.casefold()), None)
            if path is None and len(uploads) >= limits.UPLOADED_FILES:
                raise GedaError(
                    f"GEDA keeps {limits.UPLOADED_FILES} added files at most; delete some under Data."
                )
            path = path or self._added / arriving.name
            key = self._id(path)
            copy = self._recorded().get(key)
            aside = self._set_aside(key, copy) if copy and copy.path.exists() else None
            self._added.mkdir(mode=0o700, parents=True, exist_ok=True)
            arriving.replace(path)
            note_move(arriving, path)
            self._store.delete(_CHOICES, key)
            return key, aside

    def unused_name(self, stem: str, suffix: str) -> str:
        """Workbook 1.xlsx, Workbook 2.xlsx and so on."""
        taken = {path.name.casefold() for path in self._uploads()}
        names = (f"{stem} {number}{suffix}" for number in range(1, len(taken) + 2))
        return next(name for name in names if name.casefold() not in taken)

    def set_open(self, key: str, is_open: bool) -> None:
        with self._lock:
            self._find(key)
            self._store.put(_CHOICES, key, {"version": VERSION, "open": is_open})

    def delete(self, key: str) -> None:
        """All that GEDA keeps of it. A file that lies elsewhere is never touched."""
        with self._lock:
            file, origin, _ = self._find(key)
            self.drop_copy(key)
            self._notes.pop(key, None)
            if origin == "added":
                with explained(file.original):
                    file.original.unlink(missing_ok=True)
            self._values.prune()
            if key not in self._known():
                self._store.delete(_CHOICES, key)

    def _find(self, key: str) -> tuple[Served, Origin, bool]:
        if (found := self._known().get(key)) is None:
            raise GedaError("GEDA no longer holds that file; add it again.")
        return found

    def _uploads(self) -> list[Path]:
        files = self._added.iterdir() if self._added.is_dir() else ()
        return sorted(file for file in files if file.suffix.lower() in SUFFIXES)

    def _id(self, upload: Path) -> str:
        return workbook_id(upload, relative_to=self._folder)  # so that the home may move

    def _known(self) -> dict[str, tuple[Served, Origin, bool]]:
        """Each file, where it is from, and whether it is open."""
        chosen = {key: choice["open"] for key, choice in self._items(_CHOICES).items()}
        # One upload that a later GEDA cannot read must not stand in the way of all others.
        uploads = {self._id(path): Served(path, named=False) for path in self._uploads()}
        has_own = any(chosen.get(key, True) for key in uploads)
        named, samples = dict(listed(self._paths)), dict(listed(self._samples))
        earlier = {  # edited while another run served them
            key: Served(copy.original, named=False)
            for key, copy in self._recorded().items()
            if key not in uploads and key not in named and key not in samples
        }
        groups: list[tuple[dict[str, Served], Origin, bool]] = [
            (samples, "sample", not has_own),
            (named, "served", True),
            (uploads, "added", True),
            (earlier, "served", False),
        ]
        return {
            key: (file, origin, chosen.get(key, usually))
            for files, origin, usually in groups
            for key, file in files.items()
        }

    def _items(self, kind: str) -> dict[str, Any]:
        items = self._store.items(kind)
        if any(record["version"] > VERSION for record in items.values()):
            raise GedaError(f"The files in {self._folder} were kept by a newer GEDA; upgrade this one.")
        return items

    def _originals(self) -> dict[str, Served]:
        return {key: file for key, (file, _, is_open) in self._known().items() if is_open}

    def _recorded(self) -> dict[str, Copy]:
        folder = self._folder  # joining an absolute path to it gives that path
        return {
            key: Copy(folder / record["copy"], folder / record["original"], record["stamp"], record["sha256"])
            for key, record in self._items(_COPIES).items()
        }

    def _record(self, key: str, copy: Copy | None) -> None:
        if copy is None:
            self._store.delete(_COPIES, key)
            with suppress(OSError):
                self._folder_for_copy(key).rmdir()
            return
        copied, original = self._stored(copy.path), self._stored(copy.original)
        record = {"copy": copied, "original": original, "stamp": copy.stamp, "sha256": copy.digest}
        self._store.put(_COPIES, key, {"version": VERSION, **record})

    def _stored(self, path: Path) -> str:
        path = path.resolve()
        return (path.relative_to(self._folder) if path.is_relative_to(self._folder) else path).as_posix()

    def _folder_for_copy(self, key: str) -> Path:
        return self._folder / "edited" / key

    def _set_aside(self, key: str, copy: Copy) -> Path:
        """It becomes a closed file of its own."""
        path = free_path(self._added, copy.original.stem, copy.path.suffix)
        self._store.put(_CHOICES, self._id(path), {"version": VERSION, "open": False})
        with explained(copy.path):
            self._added.mkdir(mode=0o700, parents=True, exist_ok=True)
            copy.path.replace(path)
        self._record(key, None)
        return path
