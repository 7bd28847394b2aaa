"""A file of versioned JSON lines that grows a line at a time and survives being interrupted."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from geda.errors import GedaError


def append_record(path: Path, version: int, record: dict[str, Any]) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a+b") as stream:
            stream.seek(max(stream.tell() - 1, 0))
            start = b"" if stream.read(1) in (b"", b"\n") else b"\n"  # after a line that was cut short
            stream.write(start + json.dumps({"version": version, **record}).encode() + b"\n")
    except OSError as error:
        raise GedaError(f"{path} cannot be written ({error.strerror}); choose another place.") from None


def read_records(path: Path, version: int) -> Iterator[dict[str, Any]]:
    try:
        lines = path.read_bytes().splitlines() if path.exists() else []
    except OSError as error:
        raise GedaError(f"{path} cannot be read ({error.strerror}); choose another file.") from None
    starts = [f'{{"version": {own},'.encode() for own in range(1, version + 1)]
    for line in filter(bytes.strip, lines):
        if not any(start.startswith(line[: len(start)]) for start in starts):
            raise GedaError(f"{path} was not written by this version of GEDA; choose another file.")
        with suppress(ValueError):  # cut short
            yield json.loads(line)
