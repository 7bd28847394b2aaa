"""`geda ask` on a file against a polars script, both from the start of the process to its end."""

import json
import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks import data
from benchmarks.commands import BASELINES, GEDA, PROMPT, Run, expected, forget_values, run
from benchmarks.measuring import Effort, Figure, agrees, check, medians, ratio, spoken
from benchmarks.process import Served

_POLARS = "polars"


def files(effort: Effort) -> Iterator[Figure]:
    rows, many = 100_000 // effort.shrink, 1_000_000 // effort.shrink
    new = [
        (f"{rows:,} × 10 xlsx", data.xlsx(rows), rows, 1.5),
        (f"{many:,} × 10 CSV", data.csv(many), many, 3),
        ("200-row xlsx", data.xlsx(200), 200, 2),
    ]
    for work, path, size, most in new:
        yield from _against(work, path, size, most, effort, most_bytes=0.7e9 * (path.suffix == ".csv"))
    yield from _against(
        f"the {rows:,} rows, asked about before", data.xlsx(rows), rows, 0.5, effort, known=True
    )
    token = {"GEDA_TOKEN": secrets.token_urlsafe()}  # a backend takes over only with the same settings
    with patch.dict(os.environ, token), Served(dict(os.environ), Path("serve.log"), data.xlsx(rows)):
        for work, path, size, most in new:
            yield from _against(f"{work}, new to a running backend", path, size, most, effort)
        work = f"the {rows:,} rows, held by a running backend"
        yield from _against(work, data.xlsx(rows), rows, 0.5, effort, known=True)


def awkward(effort: Effort) -> Iterator[Figure]:
    """Files that once cost far more than their job needs."""
    plain, padded, huge = data.xlsx(100), data.padded(100, 1_000_000 // effort.shrink), data.too_large()
    _ask(plain, 100)
    ours, theirs = medians(
        (_ask(padded, 100).seconds, _ask(plain, 100).seconds) for _ in range(effort.rounds)
    )
    yield ratio("100 rows above a million formatted empty ones", ours, "without them", theirs, 2)
    refusal = run(GEDA, "ask", huge, "-p", PROMPT, "--json", may_fail=True)
    assert "split it" in json.loads(refusal.output)["text"]
    work, size = f"refusing a {huge.stat().st_size / 1e6:.0f} MB CSV", f"{refusal.peak / 1e9:.2f} GB"
    yield Figure(work, spoken(refusal.seconds), "", spoken(refusal.seconds), "2 s", refusal.seconds <= 2)
    yield Figure(f"{work}, memory", size, "", size, "0.5 GB", refusal.peak <= 0.5e9)


def _against(
    work: str, path: Path, size: int, most: float, effort: Effort, known: bool = False, most_bytes: float = 0
) -> Iterator[Figure]:
    def once() -> tuple[float, ...]:
        with TemporaryDirectory() as folder:
            if not known:
                forget_values()
            own = path if known else Path(shutil.copy(path, folder))  # a backend knows a file by its place
            ours, theirs = _ask(own, size), run(sys.executable, BASELINES / "by_hand.py", own)
        assert agrees(json.loads(theirs.output), expected(size))
        return ours.seconds, theirs.seconds, ours.peak, theirs.peak

    once()  # the first run in a new home compiles and caches what does not depend on the file
    ours, theirs, peak, their_peak = medians(once() for _ in range(effort.rounds))
    yield ratio(work, ours, _POLARS, theirs, most)
    if most_bytes:
        used, baseline = f"{peak / 1e9:.2f} GB", f"{_POLARS}: {their_peak / 1e9:.2f} GB"
        yield Figure(f"{work}, memory", used, baseline, used, f"{most_bytes / 1e9} GB", peak <= most_bytes)


def _ask(path: Path, size: int) -> Run:
    done = run(GEDA, "ask", path, "-p", PROMPT, "--json")
    check(json.loads(done.output), expected(size))
    return done
