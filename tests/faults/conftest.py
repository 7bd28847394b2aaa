import os
from contextlib import ExitStack
from itertools import count

import pytest

from benchmarks.process import Served


@pytest.fixture
def orders(tmp_path):
    path = tmp_path / "orders.csv"
    path.write_text("Region,Units,Revenue\nNorth,2,10\nSouth,4,30\nNorth,5,20\n", encoding="utf-8")
    return path


@pytest.fixture
def serve(tmp_path):
    """Starts a backend in a process of its own, on the test's home."""
    numbers = count()
    with ExitStack() as running:
        yield lambda *paths: running.enter_context(
            Served(dict(os.environ), tmp_path / f"backend-{next(numbers)}.log", *paths)
        )
