"""What a formula has been given before, so that recalculating asks no model and gives the same result."""

import hashlib
import json
import threading
from typing import Any

from geda.store import Store

VERSION = 1
_ENTRIES = 20_000  # in one record; past this the oldest go


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


class Remembered:
    """Many entries in one record of the Store, since a write for each of 1,000 cells would be slow."""

    _saving = threading.Lock()

    def __init__(self, store: Store, kind: str, key: str) -> None:
        self._store, self._kind, self._key = store, kind, key
        self.entries = self._load()
        self._new: dict[str, Any] = {}

    def put(self, key: str, value: Any) -> None:
        if self.entries.get(key) != value:
            self.entries[key] = self._new[key] = value

    def save(self) -> None:
        if self._new:
            with self._saving:  # another batch may have added to the record since it was loaded
                entries = list((self._load() | self._new).items())[-_ENTRIES:]
                self._store.put(self._kind, self._key, {"version": VERSION, "entries": dict(entries)})
            self._new = {}

    def _load(self) -> dict[str, Any]:
        record = self._store.get(self._kind, self._key)
        return dict(record["entries"]) if record and record.get("version") == VERSION else {}
