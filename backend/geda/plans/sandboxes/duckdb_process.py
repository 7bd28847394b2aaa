"""SQL in a locked DuckDB, in a process that is killed at the time or memory limit, and on Stop.

The process stays for the next query and keeps the columns that it was sent.
"""

import json
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
import pyarrow as pa

from geda import limits
from geda.errors import GedaError
from geda.plans.sandboxes import sandbox
from geda.plans.sandboxes.sandbox import CodeFailed
from geda.progress import Progress
from geda.settings import Settings

_START_SECONDS = 120
_MOST_IDLE = 2
_LENGTH_BYTES, _FAULT = 8, b"f"  # as in the worker, whose import would load DuckDB here too


class Values(NamedTuple):
    key: str  # the same key always means the same values
    load: Callable[[], pa.Array]


Tables = Mapping[str, Mapping[str, Values]]

_idle: list["_Worker"] = []
_lock = threading.Lock()


def execute(query: str, tables: Tables, most_rows: int, settings: Settings, progress: Progress) -> pa.Table:
    """With one row more than `most_rows` where there are more. Raises CodeFailed."""
    worker = _take(settings.code_memory_mb)
    try:
        reply = worker.ask(query, tables, most_rows, settings.code_seconds, progress)
    except BaseException:
        worker.close()
        raise
    _put_back(worker)
    if reply.startswith(_FAULT):
        reason, detail = json.loads(reply[1:])
        if reason == "OutOfMemoryException":
            raise sandbox.too_hungry(worker.megabytes)
        raise CodeFailed(reason, detail)
    return pa.ipc.open_stream(reply[1:]).read_all()


def start_ahead(settings: Settings) -> None:
    """While a model thinks, so that its first query does not wait for the process."""
    _put_back(_take(settings.code_memory_mb))


def _take(megabytes: int) -> "_Worker":
    with _lock:
        while _idle:
            if (worker := _idle.pop()).megabytes == megabytes and worker.process.poll() is None:
                return worker
            worker.close()
    return _Worker(megabytes)


def _put_back(worker: "_Worker") -> None:
    with _lock:
        _idle.append(worker)
        if len(_idle) > _MOST_IDLE:
            _idle.pop(0).close()


class _Worker:
    def __init__(self, megabytes: int) -> None:
        self.megabytes = megabytes
        self.process = subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name("duckdb_worker.py")), str(megabytes)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=sandbox.child_environment(),
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._held: dict[str, int] = {}  # the bytes under each key, the longest unused first
        self._family: list[psutil.Process] = []
        self._pipe = ThreadPoolExecutor(1, "sql")

    def ask(self, query: str, tables: Tables, most_rows: int, seconds: float, progress: Progress) -> bytes:
        needed = {values.key: values for columns in tables.values() for values in columns.values()}
        new = {key: values.load() for key, values in needed.items() if key not in self._held}
        for key in needed:
            self._held[key] = new[key].nbytes if key in new else self._held.pop(key)
        dropped = []
        while len(self._held) > len(needed) and (
            sum(self._held.values()) > limits.SQL_KEPT_BYTES or len(self._held) > limits.SQL_KEPT_COLUMNS
        ):
            dropped.append(next(iter(self._held)))
            del self._held[dropped[-1]]
        keys = {name: {column: one.key for column, one in own.items()} for name, own in tables.items()}

        loading = self._pipe.submit(self._send, (query, keys, new, dropped, most_rows))
        deadline = time.monotonic() + _START_SECONDS
        while not wait([loading], 0.02).done and time.monotonic() < deadline:
            progress.check()
        if not (loading.done() and loading.result()):
            raise GedaError("The process that runs SQL did not start; free some memory, or reinstall GEDA.")
        running, deadline = self._pipe.submit(self._receive), time.monotonic() + seconds
        self._family = self._family or sandbox.family(self.process.pid)
        ceiling = sandbox.memory_of(self._family) + self.megabytes * 2**20
        while not wait([running], 0.02).done:
            progress.check()
            if time.monotonic() > deadline:
                raise sandbox.too_slow(seconds)
            if sandbox.memory_of(self._family) > ceiling:
                raise sandbox.too_hungry(self.megabytes)
        if not (reply := running.result()):
            raise CodeFailed("The query crashed the database")
        return reply

    def close(self) -> None:
        sandbox.kill(self.process.pid)
        self._pipe.shutdown()
        for stream in filter(None, (self.process.stdin, self.process.stdout)):
            with suppress(OSError):
                stream.close()
        self.process.wait()

    def _send(self, job: tuple[object, ...]) -> bytes:
        assert self.process.stdin
        with suppress(OSError):
            pickle.dump(job, self.process.stdin, protocol=5)
            self.process.stdin.flush()
        return self._receive()

    def _receive(self) -> bytes:
        assert self.process.stdout
        length = int.from_bytes(self.process.stdout.read(_LENGTH_BYTES))
        if length > limits.CODE_RESULT_BYTES:
            raise CodeFailed("The result is too large; summarise it")
        return self.process.stdout.read(length)
