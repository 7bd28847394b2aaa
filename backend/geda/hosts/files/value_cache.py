"""The values of large workbooks, kept on disk so that the next process need not unpack them again.

There is one entry for each path, readable by its owner only, and it counts only while the file has the very
bytes that it was made from. It only saves work, so one that cannot be read or written is passed over.
"""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from datetime import time, timedelta
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from geda.files import replacing
from geda.hosts.files.values import Values
from geda.sheets import Box
from geda.tables.cells import Cells

FORMAT_VERSION = 1  # part of the folder's name: raise it when `Cells` or what is read into them changes
FEWEST_CELLS = 200_000
MOST_BYTES = 500_000_000

_UNUSABLE = (OSError, ValueError, LookupError, TypeError, EOFError, BadZipFile)


class ValueCache:
    def __init__(self, cache: Path) -> None:
        self._folder = cache / f"values-{FORMAT_VERSION}"

    def values(self, path: Path, data: bytes, load: Callable[[], list[Values]]) -> list[Values]:
        """Of the file at `path`, which holds `data`."""
        entry = self._folder / f"{hashlib.sha256(bytes(path)).hexdigest()[:32]}.npz"
        with suppress(*_UNUSABLE), np.load(entry, allow_pickle=False) as stored:
            if str(stored["made_from"]) == _fingerprint(data):
                entry.touch()
                return _restored(stored)
        loaded = load()
        with suppress(*_UNUSABLE):
            entry.unlink(missing_ok=True)
            if FEWEST_CELLS <= sum(sheet.cells.types.size for sheet in loaded) <= MOST_BYTES // 20:
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                with replacing(entry) as stream:
                    np.savez(stream, path=str(path), made_from=_fingerprint(data), **_stored(loaded))
                self.prune()
        return loaded

    def prune(self) -> None:
        """The entries of files that are gone, and past the cap those unused for longest."""
        with suppress(OSError):
            size = 0
            for entry in sorted(self._folder.iterdir(), key=lambda entry: -entry.stat().st_mtime):
                is_wanted = False
                with suppress(*_UNUSABLE), np.load(entry, allow_pickle=False) as stored:
                    is_wanted = Path(str(stored["path"])).exists()
                if not is_wanted or (size := size + entry.stat().st_size) > MOST_BYTES:
                    entry.unlink()


def _fingerprint(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _stored(loaded: list[Values]) -> dict[str, Any]:
    about = [(sheet.name, sheet.hidden, sheet.merged, sheet.cells.pool.tolist()) for sheet in loaded]
    arrays: dict[str, Any] = {"about": np.frombuffer(json.dumps(about, default=_as_json).encode(), np.uint8)}
    for number, sheet in enumerate(loaded):
        arrays |= {f"types{number}": sheet.cells.types, f"values{number}": sheet.cells.values}
    return arrays


def _restored(stored: Any) -> list[Values]:
    about = json.loads(stored["about"].tobytes(), object_hook=_from_json)
    return [
        Values(
            name,
            hidden,
            [Box(*box) for box in merged],
            Cells(stored[f"types{number}"], stored[f"values{number}"], np.fromiter(pool, object, len(pool))),
        )
        for number, (name, hidden, merged, pool) in enumerate(about)
    ]


def _as_json(cell: time | timedelta) -> dict[str, Any]:
    if isinstance(cell, time):
        return {"time": cell.isoformat()}
    return {"microseconds": cell // timedelta(microseconds=1)}


def _from_json(cell: dict[str, Any]) -> time | timedelta:
    return time.fromisoformat(cell["time"]) if "time" in cell else timedelta(**cell)
