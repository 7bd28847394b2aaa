"""Fetched tables on disk. Past the configured size, those unused for longest go."""

import gzip
import hashlib
import json
import os
import time
import zlib
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from geda.files import replacing

FORMAT_VERSION = 1
_FRESH_SECONDS = 24 * 3600


class Kept(NamedTuple):
    value: Any
    fetched: float

    @property
    def is_fresh(self) -> bool:
        return 0 <= time.time() - self.fetched < _FRESH_SECONDS

    @property
    def age(self) -> str:
        days = int((time.time() - self.fetched) // 86_400)
        old = "less than a day" if days < 1 else "1 day" if days == 1 else f"{days} days"
        return f"{datetime.fromtimestamp(self.fetched):%Y-%m-%d}, {old} old"


class DiskCache:
    """Safe across threads and processes. An entry is there whole or not at all."""

    def __init__(self, folder: Path, most_bytes: float = float("inf")) -> None:
        self._folder = folder
        self._most_bytes = most_bytes

    def get(self, *key: str) -> Kept | None:
        path = self._path(key)
        try:
            kept = Kept(**json.loads(gzip.decompress(path.read_bytes())))
        except (OSError, EOFError, ValueError, TypeError, zlib.error):  # a damaged entry is fetched again
            return None
        with suppress(OSError):
            _mark_used(path)
        return kept

    def put(self, value: Any, *key: str) -> Kept:
        kept, path = Kept(value, time.time()), self._path(key)
        data = gzip.compress(json.dumps(kept._asdict()).encode(), compresslevel=3)
        if len(data) <= self._most_bytes:
            with suppress(OSError):  # a full disk costs the copy, not the answer
                with replacing(path) as stream:
                    stream.write(data)
                _mark_used(path)
                self._evict()
        return kept

    def _evict(self) -> None:
        entries = [(path.stat(), path) for path in self._folder.glob("*.json.gz")]
        size = 0
        for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime_ns):
            size += status.st_size
            if size > self._most_bytes:
                path.unlink(missing_ok=True)

    def _path(self, key: tuple[str, ...]) -> Path:
        name = hashlib.sha256(json.dumps([FORMAT_VERSION, *key]).encode()).hexdigest()[:32]
        return self._folder / f"{name}.json.gz"


def _mark_used(path: Path) -> None:
    now = time.time_ns()  # finer than the file system's own clock
    os.utime(path, ns=(now, now))
