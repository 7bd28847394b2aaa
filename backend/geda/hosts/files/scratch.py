"""A folder for files on their way in or out. What a killed process left there goes at the next start."""

import os
import shutil
from pathlib import Path
from tempfile import mkdtemp

import psutil


def new_scratch(home: Path) -> Path:
    """In the home, so that an upload moves into its place in one step."""
    folder = home / "scratch"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for left in folder.iterdir():
        owner = left.name.partition("-")[0]
        if not (owner.isdecimal() and psutil.pid_exists(int(owner))):
            shutil.rmtree(left, ignore_errors=True)
    return Path(mkdtemp(prefix=f"{os.getpid()}-", dir=folder))
