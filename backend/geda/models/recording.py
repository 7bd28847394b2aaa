"""Model replies in a file, so that a run can be repeated without the model."""

import hashlib
import json
import threading
from dataclasses import asdict
from pathlib import Path

from geda.models.journal import append_record, read_records
from geda.models.messages import ModelDown, Reply, Request

FORMAT_VERSION = 1


class NotRecorded(ModelDown):
    def __init__(self) -> None:
        super().__init__("The recording holds no reply to this request; record it again with --record.")


class Recording:
    """One JSON line a reply, under a hash of the model's name and the whole request."""

    def __init__(self, path: Path, *, replay_only: bool = False) -> None:
        self._path = path
        self._replay_only = replay_only
        self._lock = threading.Lock()
        self._replies = {line["key"]: Reply(**line["reply"]) for line in read_records(path, FORMAT_VERSION)}

    def find(self, model: str, request: Request) -> Reply | None:
        reply = self._replies.get(_key(model, request))
        if reply is None and self._replay_only:
            raise NotRecorded
        return reply

    def add(self, model: str, request: Request, reply: Reply) -> None:
        key = _key(model, request)
        with self._lock:
            self._replies[key] = reply
            line = {"key": key, "model": model, "purpose": request.purpose, "reply": asdict(reply)}
            append_record(self._path, FORMAT_VERSION, line)


def _key(model: str, request: Request) -> str:
    messages = [(m.role, m.text, m.image and m.image.hex()) for m in request.messages]
    return hashlib.sha256(json.dumps([model, messages, request.schema]).encode()).hexdigest()[:32]
