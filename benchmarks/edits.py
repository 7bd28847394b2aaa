"""`geda ask --out` against an openpyxl script that loads, writes and saves, from process start to end."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import mkdtemp

from benchmarks import data
from benchmarks.commands import BASELINES, GEDA, forget_values, run
from benchmarks.measuring import Effort, Figure, agrees, medians, ratio
from geda.hosts.files import read_workbook

_PROMPT = "Add a column Twice = Units * 2"


def saving(effort: Effort) -> Iterator[Figure]:
    rows = 100_000 // effort.shrink
    path, plain, padded = data.xlsx(rows), data.xlsx(100), data.padded(100, 1_000_000 // effort.shrink)
    _add_column(plain, 100)
    script = [sys.executable, BASELINES / "add_column.py", path, "baseline.xlsx"]
    ours, theirs = medians((_add_column(path, rows), run(*script).seconds) for _ in range(effort.rounds))
    yield ratio(f"adding a column to {rows:,} × 10 and saving", ours, "openpyxl", theirs, 0.25)
    ours, theirs = medians((_add_column(padded, 100), _add_column(plain, 100)) for _ in range(effort.rounds))
    yield ratio("the same on 100 rows above a million formatted empty ones", ours, "without them", theirs, 4)


def _add_column(path: Path, size: int) -> float:
    forget_values()
    out = Path(mkdtemp(dir="."))
    done = run(GEDA, "ask", path, "-p", _PROMPT, "--json", "--out", out)
    sheet = read_workbook(out / path.name).sheets[0]
    wanted = 2 * data.orders(size)["Units"].iloc[-1]
    assert agrees(sheet.cell(size, 10), wanted) and (size, 10) in sheet.formulas, json.loads(done.output)[
        "text"
    ]
    return done.seconds
