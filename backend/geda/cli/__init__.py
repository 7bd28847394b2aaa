"""The `geda` command."""

import gc
import io
import os
import sys
from itertools import takewhile
from pathlib import Path

from geda.errors import GedaError
from geda.home import cache_folder, home_folder, running_file


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # no matrix here is large, and idle threads spin
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # looking for them reads every installed package
    for stream in (sys.stdout, sys.stderr):  # a Windows code page lacks many letters
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    if sys.argv[1:2] == ["ask"]:
        _try_the_backend(sys.argv[2:])
        _begin_reading(sys.argv[2:])
    from geda.cli.commands import app

    try:
        app()
    except GedaError as error:
        print(error, file=sys.stderr)
        sys.exit(1)


def _try_the_backend(arguments: list[str]) -> None:
    """Exits if a running backend answers. It parses the arguments too, as loading the parser takes longer."""
    if running_file(home_folder()).exists():
        from geda.cli.handing import hand_over
        from geda.cli.terminal import print_answers

        if handed := hand_over({"arguments": arguments, "folder": str(Path.cwd())}):
            sys.exit(print_answers(handed["answers"], handed["as_json"]))


def _begin_reading(arguments: list[str]) -> None:
    """A large file takes as long to read as GEDA does to load, so the two run side by side from the start.

    Not where a `.env` may name another home for the cache.
    """
    gc.disable()  # until the first question: imports and cells all stay, so collecting finds nothing
    paths = [Path(argument) for argument in takewhile(lambda one: not one.startswith("-"), arguments)]
    if paths and not Path(".env").exists():
        from geda.hosts.files import read_ahead

        read_ahead(paths, cache_folder(home_folder()))
