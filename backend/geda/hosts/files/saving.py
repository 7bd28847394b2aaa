"""Several files written as one step."""

from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from geda.errors import GedaError
from geda.files import replacing


def save(contents: Mapping[Path, bytes]) -> None:
    """All are written out in full before any takes its place."""
    try:
        with ExitStack() as stack:
            for path, data in contents.items():
                stream = stack.enter_context(replacing(path))
                stream.write(data)
                stream.flush()
    except OSError as error:
        names = ", ".join(path.name for path in contents)
        raise GedaError(
            f"{names} could not be saved ({error.strerror or error}); close it if it is open, "
            "free some disk space, or choose another folder."
        ) from error
