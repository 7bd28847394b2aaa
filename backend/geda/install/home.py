"""Changing the files in GEDA's home, which two backends may share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from geda.errors import GedaError


@contextmanager
def changing(home: Path) -> Iterator[None]:
    try:
        home.mkdir(parents=True, exist_ok=True)
        with FileLock(home / "setup.lock", timeout=30):
            yield
    except OSError as error:
        raise GedaError(
            f"GEDA cannot write to {home} ({error.strerror or error}); free some disk space, or set "
            "GEDA_HOME to a folder of your own."
        ) from error
