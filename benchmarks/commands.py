"""Whole processes, from their start to their answer."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

import psutil

from benchmarks import data
from benchmarks.measuring import Effort, Figure, agrees, check, medians, ratio

GEDA = Path(sysconfig.get_path("scripts")) / "geda"
BASELINES = Path(__file__).with_name("baselines")
PROMPT = "total revenue by region"
_PRIVATE = {"DO_NOT_TRACK": "true", "SCARF_NO_ANALYTICS": "true"}
_MOST_BYTES = 2e9


class Run(NamedTuple):
    seconds: float
    peak: int  # the most resident memory seen when looking a hundred times a second
    output: str


def pandasai(effort: Effort) -> Iterator[Figure]:
    size, python = 100_000 // effort.shrink, _pandasai_python()

    def theirs() -> float:
        done = run(python, BASELINES / "pandas_ai.py", data.xlsx(size))
        assert agrees(json.loads(done.output.splitlines()[-1]), expected(size))
        return done.seconds

    _asked(size)
    own, other = medians((_asked(size)[0], theirs()) for _ in range(effort.rounds))
    yield ratio(f"`geda ask` on {size:,} rows", own, "PandasAI 3.0", other, 0.3)


def growth(effort: Effort) -> Iterator[Figure]:
    sizes = 100_000 // effort.shrink, 1_000_000 // effort.shrink
    _asked(sizes[0])
    rounds = ([*_asked(sizes[0]), *_asked(sizes[1])] for _ in range(max(1, effort.rounds // 3)))
    few_seconds, few_bytes, seconds, peak = medians(rounds)
    work, baseline = f"`geda ask` on {sizes[1]:,} rows", f"{sizes[0]:,} rows"
    yield ratio(f"{work}, time", seconds, baseline, few_seconds, 12)
    size, times = f"{peak / 1e9:.2f} GB", peak / few_bytes
    yield Figure(
        f"{work}, memory", size, f"{baseline}: {few_bytes / 1e9:.2f} GB", f"{times:.2f}×", "12×", times <= 12
    )
    yield Figure(f"{work}, peak memory", size, "", size, "2 GB", peak < _MOST_BYTES)


def start(effort: Effort) -> Iterator[Figure]:
    def once() -> tuple[float, float]:
        done = run(GEDA, "--help")
        assert "Ask your spreadsheets" in done.output
        return done.seconds, run(sys.executable, "-c", "import pandas").seconds

    ours, theirs = medians(once() for _ in range(effort.rounds))
    yield ratio("`geda --help`", ours, "`import pandas`", theirs, 1)


@cache
def expected(size: int) -> dict[str, float]:
    return dict(data.orders(size).groupby("Region")["Revenue"].sum())


def run(*command: Path | str, may_fail: bool = False) -> Run:
    with TemporaryFile() as output:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(list(map(str, command)), stdout=output, env=os.environ | _PRIVATE)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.01)
        seconds = time.perf_counter() - started
        assert may_fail or not process.returncode, command
        output.seek(0)
        return Run(seconds, peak, output.read().decode())


def _asked(size: int) -> tuple[float, float]:
    """Seconds and memory, on a workbook that GEDA has not seen."""
    forget_values()
    done = run(GEDA, "ask", data.xlsx(size), "-p", PROMPT, "--json")
    check(json.loads(done.output), expected(size))
    return done.seconds, done.peak


def forget_values() -> None:
    for kept in Path(os.environ["GEDA_HOME"], "cache").glob("values-*"):
        shutil.rmtree(kept)


def _pandasai_python() -> Path:
    """PandasAI 3.0 needs pandas 2 and a Python before 3.12."""
    home = data.CACHE / "pandasai"
    python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not (home / "ready").exists():
        subprocess.run(["uv", "venv", "-q", "--allow-existing", "--python", "3.11", home], check=True)
        install = ["uv", "pip", "install", "-q", "--compile-bytecode", "--python", str(python)]
        subprocess.run([*install, "pandasai==3.0.0", "openpyxl"], check=True)
        (home / "ready").touch()
    return python
