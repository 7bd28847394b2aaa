"""Running an engine's process within the limits of time and memory, and ending it when the user stops."""

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

import psutil

from geda.progress import Progress

SECONDS = 60  # for one engine to calculate once; a whole request gets three times that
MEGABYTES = 3_000  # of one engine's process
_KEPT_MEGABYTES = 400  # a worker that has grown past this is not kept for the next job

_INHERITED = ("PATH", "SYSTEMROOT", "TEMP", "TMP", "TMPDIR", "HOME", "USERPROFILE", "LANG", "PYTHONPATH")

T = TypeVar("T")


class OverLimit(Exception):
    """Its text is the reason, as in "it took over 60 seconds"."""


def start(command: Sequence[str]) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={name: os.environ[name] for name in _INHERITED if name in os.environ},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def watched(
    process: subprocess.Popen[bytes], work: Callable[[], T], progress: Progress, deadline: float
) -> T:
    """The result of `work`, which waits for the process. If anything goes wrong, the process is ended."""
    with ThreadPoolExecutor(1, "calculate") as pool:
        try:
            running = pool.submit(work)
            turn = 0
            while True:
                turn += 1
                done = wait([running], 0.1).done
                progress.check()
                if time.monotonic() > deadline:
                    raise OverLimit(f"the calculation took over {SECONDS} seconds")
                if done:
                    return running.result()
                # Finding its descendants means listing all processes, which would slow a short job.
                if not turn % 4 and _megabytes(_family(process)) > MEGABYTES:
                    raise OverLimit(f"the calculation needed over {MEGABYTES:,} MB of memory")
        except BaseException:
            end(process)
            raise


def end(process: subprocess.Popen[bytes]) -> None:
    for member in _family(process) if process.poll() is None else ():
        with suppress(psutil.Error):
            member.kill()
    process.wait()
    for stream in filter(None, (process.stdin, process.stdout)):
        with suppress(OSError):
            stream.close()


def _family(process: subprocess.Popen[bytes]) -> list[psutil.Process]:
    """With its descendants: soffice, and a virtual environment's python on Windows, launch another."""
    try:
        own = psutil.Process(process.pid)
        return [*own.children(recursive=True), own]
    except psutil.Error:
        return []


def _megabytes(family: list[psutil.Process]) -> float:
    total = 0
    for member in family:
        with suppress(psutil.Error):
            total += member.memory_info().rss
    return total / 2**20


class Worker:
    """The process of worker.py. It is started on first use, and again after a crash."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def ask(self, request: tuple[object, ...], progress: Progress, deadline: float) -> list[Any] | None:
        """None if the engine gave up or crashed."""
        if self._process is None or self._process.poll() is not None:
            self._process = start([sys.executable, "-P", str(Path(__file__).with_name("worker.py"))])
        process = self._process

        def exchange() -> Any:
            self._send(request)
            assert process.stdout
            return pickle.load(process.stdout)

        try:
            reply: list[Any] | None = watched(process, exchange, progress, deadline)
        except (EOFError, OSError, pickle.UnpicklingError):
            return None
        return reply

    def rest(self, keep: bool) -> None:
        """Lets go of its workbooks."""
        if self._process is None:
            return
        with suppress(OSError, ValueError, psutil.Error):
            if keep and _megabytes([psutil.Process(self._process.pid)]) < _KEPT_MEGABYTES:
                self._send((None,) * 4)
                return
        end(self._process)

    def _send(self, request: tuple[object, ...]) -> None:
        assert self._process and self._process.stdin
        pickle.dump(request, self._process.stdin)
        self._process.stdin.flush()


_idle: list[Worker] = []
_lock = Lock()


@contextmanager
def worker() -> Iterator[Worker]:
    """One is kept waiting, so that the next calculation starts at once. It ends when GEDA does."""
    with _lock:
        own = _idle.pop() if _idle else Worker()
    try:
        yield own
    finally:
        with _lock:
            own.rest(keep=not _idle)
            _idle[:] = _idle or [own]
