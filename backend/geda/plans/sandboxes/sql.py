"""SQL in a locked DuckDB, in a process of its own that is killed at the time or memory limit."""

import pickle
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Literal

import pandas as pd

from geda.errors import GedaError
from geda.plans.sandboxes import sandbox
from geda.plans.sandboxes.sandbox import CodeFailed, Frames
from geda.progress import Progress

_START_SECONDS = 120


class SqlSandbox:
    language: Literal["sql", "python"] = "sql"

    def __init__(self, seconds: float, megabytes: int) -> None:
        self._seconds = seconds
        self._megabytes = megabytes

    def run(self, code: str, frames: Frames, progress: Progress) -> pd.DataFrame:
        worker = subprocess.Popen(
            [sys.executable, "-P", "-m", "geda.plans.sandboxes.sql_worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=sandbox.child_environment(),
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        assert worker.stdin and worker.stdout
        to_worker, from_worker = worker.stdin, worker.stdout

        def load() -> bytes:
            with suppress(OSError):
                pickle.dump((code, dict(frames), self._megabytes), to_worker)
                to_worker.flush()
            return from_worker.readline()

        pool = ThreadPoolExecutor(1, "sql")
        try:
            loading, deadline = pool.submit(load), time.monotonic() + _START_SECONDS
            while not wait([loading], 0.02).done and time.monotonic() < deadline:
                progress.check()
            if not (loading.done() and loading.result()):
                raise GedaError(
                    "The process that runs SQL did not start; free some memory, or reinstall GEDA."
                )
            ceiling = sandbox.memory_of(worker.pid) + self._megabytes * 2**20
            running, deadline = pool.submit(from_worker.read), time.monotonic() + self._seconds
            while not wait([running], 0.02).done:
                progress.check()
                if time.monotonic() > deadline:
                    raise sandbox.too_slow(self._seconds)
                if sandbox.memory_of(worker.pid) > ceiling:
                    raise sandbox.too_hungry(self._megabytes)
            output = running.result().decode(errors="replace")
        finally:
            sandbox.kill(worker.pid)
            pool.shutdown()
            with suppress(OSError):
                to_worker.close()
            from_worker.close()
            worker.wait()
        if not output:
            raise CodeFailed("The query crashed the database")
        if output.startswith('{"reason": "OutOfMemoryException"'):
            raise sandbox.too_hungry(self._megabytes)
        return sandbox.read_result(output)

    def close(self) -> None:
        """Each query had its own process."""
