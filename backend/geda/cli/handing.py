"""Handing `geda ask` to a `geda serve` that is running, which has GEDA loaded and may have read the files.

They meet on loopback, and each proves to the other that it knows the key in
GEDA's home. This file loads nothing slow.
"""

import hashlib
import json
import os
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Connection, Listener
from pathlib import Path
from typing import Any

from geda.files import replacing
from geda.home import SETTING_PREFIXES, home_folder, running_file

Job = dict[str, Any]


def hand_over(job: Job) -> Job | None:
    """None unless a backend runs with the very settings that this command would have."""
    with suppress(OSError, ValueError, LookupError, EOFError, AuthenticationError):
        path = running_file(home_folder())
        running = json.loads(path.read_bytes())
        if running["settings"] == _settings() and _is_held(path):
            with Client(("127.0.0.1", running["port"]), authkey=running["key"].encode()) as connection:
                connection.send_bytes(json.dumps(job).encode())
                return dict(json.loads(connection.recv_bytes())) or None
    return None


@contextmanager
def taking_over(home: Path, work: Callable[[Job, threading.Event], Job]) -> Iterator[None]:
    """`work` gets an event that is set once the caller has gone, and returns nothing to hand the job back."""
    key, path = secrets.token_hex(32), running_file(home)

    def serve(connection: Connection) -> None:
        def watch() -> None:
            with suppress(OSError, EOFError):
                connection.poll(None)
            gone.set()

        with connection, suppress(OSError, EOFError):
            job, gone = json.loads(connection.recv_bytes()), threading.Event()
            threading.Thread(target=watch, daemon=True).start()
            connection.send_bytes(json.dumps(work(job, gone)).encode())

    def accept() -> None:
        while not closed.is_set():
            with suppress(OSError, EOFError, AuthenticationError):
                threading.Thread(target=serve, args=(listener.accept(),), daemon=True).start()

    closed = threading.Event()
    with _holding(path), Listener(("127.0.0.1", 0), authkey=key.encode()) as listener:
        with replacing(path) as stream:
            stream.write(
                json.dumps({"port": listener.address[1], "key": key, "settings": _settings()}).encode()
            )
        threading.Thread(target=accept, daemon=True).start()
        try:
            yield
        finally:
            closed.set()
            path.unlink(missing_ok=True)


@contextmanager
def _holding(path: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock = FileLock(path.with_suffix(".lock"))
    with suppress(Timeout):  # a second backend takes over from the first
        lock.acquire(blocking=False)
    try:
        yield
    finally:
        lock.release()


def _is_held(path: Path) -> bool:
    """A killed backend leaves its file, and by now its port may be another program's."""
    from filelock import FileLock, Timeout

    with suppress(Timeout), FileLock(path.with_suffix(".lock")).acquire(blocking=False):
        return False
    return True


def _settings() -> str:
    """A digest of all that decides them, and of which GEDA this is."""
    own = sorted(item for item in os.environ.items() if item[0].upper().startswith(SETTING_PREFIXES))
    is_relative = Path(".env").is_file() or any(name.endswith("FUNCTIONS") for name, _ in own)
    dotenv = Path(".env").read_bytes() if Path(".env").is_file() else b""
    code = Path(__file__).resolve()
    facts = [own, dotenv, is_relative and Path.cwd(), code, code.stat().st_mtime_ns]
    return hashlib.sha256(repr(facts).encode(errors="replace")).hexdigest()
