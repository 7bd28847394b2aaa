"""The jobs that were applied to each workbook, kept on disk so that Undo and Redo outlive a restart."""

import gzip
import time
from collections.abc import Container
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from geda import limits
from geda.answers.steps import Step
from geda.edits.guard import Marks
from geda.errors import GedaError
from geda.files import replacing
from geda.store import Store

_KIND = "edit job"
_KEPT_BYTES = 1_000_000_000  # of all ways back together; past this the oldest go
_KEPT_RECORDS = 1_000  # those that can no longer be undone still tell a card its state


class Record(BaseModel):
    """A job's part in one workbook."""

    version: Literal[1] = 1
    job: str
    workbook_id: str
    summary: str
    state: Literal["applied", "undone"] = "applied"
    at: float = 0  # of its last change of state
    is_open: bool = True  # it can be undone, or redone
    basis: dict[str, str] = {}  # its sheets as Undo left them

    @property
    def key(self) -> str:
        return f"{self.job}-{''.join(filter(str.isalnum, self.workbook_id))[-40:]}"


class Work(BaseModel):
    version: Literal[1] = 1
    steps: list[Step]
    marks: Marks | None = None  # None where contact was lost before the result could be read


class History:
    def __init__(self, store: Store, folder: Path) -> None:
        self._store, self._folder = store, folder

    def records(self) -> list[Record]:
        """Oldest first."""
        return sorted(map(Record.model_validate, self._store.items(_KIND).values()), key=lambda own: own.at)

    def next_to(self, verb: Literal["undo", "redo"], workbook_id: str) -> Record | None:
        state = "applied" if verb == "undo" else "undone"
        own = [r for r in self.records() if r.workbook_id == workbook_id and r.is_open and r.state == state]
        return own[-1] if own else None

    def put(self, record: Record) -> None:
        latest = max((own.at for own in self.records()), default=0)
        record.at = max(time.time(), latest + 1e-3)  # in order, whatever the clock does
        self._store.put(_KIND, record.key, record.model_dump())

    def keep_way_back(self, record: Record, way_back: bytes) -> None:
        self._write(record, "back", way_back)

    def way_back(self, record: Record) -> bytes:
        return self._read(record, "back")

    def keep_work(self, record: Record, work: Work) -> None:
        self._write(record, "work", gzip.compress(work.model_dump_json().encode(), 1))

    def work(self, record: Record) -> Work:
        return Work.model_validate_json(gzip.decompress(self._read(record, "work")))

    def close(self, record: Record) -> None:
        """Its state stays known, and what it holds of the workbook is deleted."""
        self._store.put(
            _KIND, record.key, record.model_dump() | {"is_open": False, "summary": "", "basis": {}}
        )
        for path in self._paths(record):
            path.unlink(missing_ok=True)

    def drop(self, record: Record) -> None:
        self.close(record)
        self._store.delete(_KIND, record.key)

    def forget(self, workbook_ids: Container[str]) -> None:
        for record in self.records():
            if record.is_open and record.workbook_id in workbook_ids:
                self.close(record)

    def trim(self, workbook_id: str) -> None:
        """After a new job: nothing is left to redo, and the oldest steps go."""
        records, size, counts = self.records()[::-1], 0, dict[str, int]()
        for record in records[_KEPT_RECORDS:]:
            self.drop(record)
        for number, record in enumerate(own for own in records[:_KEPT_RECORDS] if own.is_open):
            if record.state == "undone" and record.workbook_id == workbook_id:
                self.close(record)
                continue
            size += sum(path.stat().st_size for path in self._paths(record) if path.exists())
            counts[record.workbook_id] = counts.get(record.workbook_id, 0) + 1
            if counts[record.workbook_id] > limits.UNDO_STEPS or (number and size > _KEPT_BYTES):
                self.close(record)

    def _paths(self, record: Record) -> list[Path]:
        return [self._folder / f"{record.key}.{suffix}" for suffix in ("back", "work")]

    def _write(self, record: Record, suffix: str, data: bytes) -> None:
        try:
            with replacing(self._folder / f"{record.key}.{suffix}") as stream:
                stream.write(data)
        except OSError as error:
            raise GedaError(
                f"The way back could not be kept ({error.strerror}); free some disk space."
            ) from error

    def _read(self, record: Record, suffix: str) -> bytes:
        try:
            return (self._folder / f"{record.key}.{suffix}").read_bytes()
        except OSError:
            self.close(record)
            raise GedaError(
                f"What GEDA kept of this edit is gone from {self._folder}; change it back by hand."
            ) from None
