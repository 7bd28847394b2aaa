"""Model replies in a file, so that a run can be repeated without the model."""

import hashlib
import threading
from pathlib import Path
from typing import Any

from geda.models.journal import append_record, read_records
from geda.models.messages import ModelDown
from geda.models.sent import Sent

FORMAT_VERSION = 2


class NotRecorded(ModelDown):
    def __init__(self) -> None:
        super().__init__("The recording holds no reply to this request; record it again with --record.")


class Recording:
    """One JSON line a reply, under a hash of the model's name and the whole request."""

    def __init__(self, path: Path, *, replay_only: bool = False) -> None:
        self._path = path
        self._replay_only = replay_only
        self._lock = threading.Lock()
        # No request of version 1 is made any more, so its lines stay in the file and match nothing.
        self._replies = {line["key"]: line for line in read_records(path, FORMAT_VERSION)}

    def find(self, request: Sent) -> tuple[Any, float] | None:
        """The reply, and the seconds that it took."""
        line = self._replies.get(_key(request))
        if line is None and self._replay_only:
            raise NotRecorded
        return (line["reply"], line["seconds"]) if line else None

    def add(self, request: Sent, reply: Any, seconds: float) -> None:
        key = _key(request)
        line = {
            "key": key,
            "model": request.model,
            "purpose": request.purpose,
            "seconds": seconds,
            "reply": reply,
        }
        with self._lock:
            self._replies[key] = line
            append_record(self._path, FORMAT_VERSION, line)


def _key(request: Sent) -> str:
    text = request.model_dump_json(include={"model", "messages", "reply_schema"})
    return hashlib.sha256(text.encode()).hexdigest()[:32]
