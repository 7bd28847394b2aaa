"""What is kept for the user, in one versioned SQLite file of JSON records by kind and key."""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from geda.errors import GedaError

FORMAT_VERSION = 1
_SETTLED_SECONDS = 2  # the coarsest step of a file system's clock


class Store:
    """Safe across threads and processes: each call is a transaction on a connection of its own."""

    def __init__(self, home: Path) -> None:
        self.path = home / "geda.sqlite3"
        self._listed: dict[str, tuple[object, list[Any]]] = {}  # every prompt lists the same few kinds

    def put(self, kind: str, key: str, value: Any) -> None:
        with self._transaction() as db:
            db.execute("INSERT OR REPLACE INTO records VALUES (?, ?, ?)", (kind, key, json.dumps(value)))

    def get(self, kind: str, key: str) -> Any:
        rows = self._select("SELECT value FROM records WHERE kind = ? AND key = ?", kind, key)
        return json.loads(rows[0][0]) if rows else None

    def items(self, kind: str) -> dict[str, Any]:
        """Oldest first."""
        stamp, (known, rows) = self._stamp(), self._listed.get(kind, (None, []))
        if stamp is None or stamp != known:
            rows = self._select("SELECT key, value FROM records WHERE kind = ? ORDER BY rowid", kind)
            self._listed[kind] = stamp, rows
        return {key: json.loads(value) for key, value in rows}

    def delete(self, kind: str, key: str) -> bool:
        with self._transaction() as db:
            return db.execute("DELETE FROM records WHERE kind = ? AND key = ?", (kind, key)).rowcount > 0

    def _stamp(self) -> tuple[int, int] | None:
        """None while the file is so new that another write might not change its time."""
        try:
            status = self.path.stat()
        except OSError:
            return None
        settled = time.time() - status.st_mtime > _SETTLED_SECONDS
        return (status.st_mtime_ns, status.st_size) if settled else None

    def _select(self, query: str, *arguments: str) -> list[Any]:
        if not self.path.exists():
            return []
        with self._transaction() as db:
            return db.execute(query, arguments).fetchall()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=30)) as db, db:
                self._prepare(db)
                yield db
        except (sqlite3.Error, OSError) as error:
            raise GedaError(
                f"GEDA cannot use {self.path} ({error}); free some disk space, or move the file away "
                "if it is damaged."
            ) from error

    def _prepare(self, db: sqlite3.Connection) -> None:
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise GedaError(f"{self.path} was written by a newer GEDA; upgrade this one.")
        if version == 0:
            db.execute("CREATE TABLE IF NOT EXISTS records (kind, key, value, PRIMARY KEY (kind, key))")
            db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
