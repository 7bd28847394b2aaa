"""What some tests need beyond Python. Where it is missing they skip with the reason; in CI they fail."""

import os
import shutil
from pathlib import Path

import platformdirs
import pytest

ROOT = Path(__file__).resolve().parent.parent
TOOLS = platformdirs.user_cache_path("geda-tests")  # what scripts/test.py installs outside the checkout


def lacking(reason):
    if os.environ.get("CI"):
        pytest.fail(f"{reason}; run scripts/test.py")
    pytest.skip(reason)


def program(name):
    return shutil.which(name) or lacking(f"{name} is not installed")


def shared(*parts):
    """A path among the other people's files that stay outside this repository."""
    path = ROOT.parent.joinpath("shared", *parts)
    if not path.exists():
        pytest.skip(f"../shared/{'/'.join(parts)} is not here")
    return path
