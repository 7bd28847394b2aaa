"""Whole processes, from their start to their answer."""

import json
import os
import subprocess
import sys
import sysconfig
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

import psutil

from benchmarks import data
from benchmarks.measuring import Effort, Figure, agrees, check, medians, ratio, timed

GEDA = Path(sysconfig.get_path("scripts")) / "geda"
_BASELINES = Path(__file__).with_name("baselines")
_PROMPT = "total revenue by region"
_PRIVATE = {"DO_NOT_TRACK": "true", "SCARF_NO_ANALYTICS": "true"}
_MOST_BYTES = 2e9


def ask(effort: Effort) -> Iterator[Figure]:
    yield _against("`pandas.read_excel`", sys.executable, "read_excel.py", 0.4, effort)


def pandasai(effort: Effort) -> Iterator[Figure]:
    yield _against("PandasAI 3.0", _pandasai_python(), "pandas_ai.py", 0.3, effort)


def growth(effort: Effort) -> Iterator[Figure]:
    sizes = 100_000 // effort.shrink, 1_000_000 // effort.shrink
    _watched(sizes[0])
    rounds = ([*_watched(sizes[0]), *_watched(sizes[1])] for _ in range(max(1, effort.rounds // 3)))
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
        seconds, text = _run(GEDA, "--help")
        assert "Ask your spreadsheets" in text
        return seconds, _run(sys.executable, "-c", "import pandas")[0]

    ours, theirs = medians(once() for _ in range(effort.rounds))
    yield ratio("`geda --help`", ours, "`import pandas`", theirs, 1)


def _against(name: str, python: Path | str, script: str, most: float, effort: Effort) -> Figure:
    size = 100_000 // effort.shrink
    path, expected = data.xlsx(size), _expected(size)

    def ours() -> float:
        seconds, text = _run(GEDA, "ask", path, "-p", _PROMPT, "--json")
        check(json.loads(text), expected)
        return seconds

    def theirs() -> float:
        seconds, text = _run(python, _BASELINES / script, path)
        assert agrees(json.loads(text.splitlines()[-1]), expected)
        return seconds

    ours()  # the first run in a new home embeds the functions' descriptions
    own, other = medians((ours(), theirs()) for _ in range(effort.rounds))
    return ratio(f"`geda ask` on {size:,} rows", own, name, other, most)


def _expected(size: int) -> dict[str, float]:
    return dict(data.orders(size).groupby("Region")["Revenue"].sum())


def _run(*command: Path | str) -> tuple[float, str]:
    return timed(lambda: subprocess.check_output(command, encoding="utf-8", env=os.environ | _PRIVATE))


def _watched(size: int) -> tuple[float, float]:
    """Seconds, and the most resident memory seen when looking a hundred times a second."""
    command = [str(GEDA), "ask", str(data.xlsx(size)), "-p", _PROMPT, "--json"]
    with TemporaryFile() as output:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(command, stdout=output)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.01)
        seconds = time.perf_counter() - started
        output.seek(0)
        check(json.load(output), _expected(size))
    return seconds, peak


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
