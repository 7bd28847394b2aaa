"""A close on a long ledger that has been read: a variance against polars, and the pack."""

import random
from collections.abc import Iterator
from datetime import date
from pathlib import Path

import polars as pl
import xlsxwriter

from benchmarks.measuring import Effort, Figure, agrees, medians, ratio, timed
from geda.assistant import Assistant
from geda.hosts.files import FileHost
from geda.settings import Settings

_UNITS = [f"Unit {letter}" for letter in "ABCDEFGHIJKL"]
_ACCOUNTS = [f"{name} costs" for name in ("Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Oak")]


def close(effort: Effort) -> Iterator[Figure]:
    rows, path = 100_000 // effort.shrink, Path("Close.xlsx")
    _write(path, rows)
    assistant = Assistant(Settings(), [FileHost([path])], learn=False)
    reading, _ = timed(lambda: assistant.surroundings().catalog)

    def one_round() -> tuple[float, float]:
        ours, answer = timed(lambda: assistant.ask("Variance to budget in September"))
        theirs, expected = timed(lambda: _with_polars(path))
        assert agrees(answer.value, expected), answer.text
        return ours, theirs

    ours, theirs = medians(one_round() for _ in range(effort.rounds))
    yield ratio(f"a variance to budget on {rows:,} postings, file known", ours, "polars", theirs, 0.5)
    seconds, answer = timed(lambda: assistant.ask("Make a budget report"))
    assert answer.edits and not answer.notes, answer.text
    yield ratio("its pack, with every formula calculated", seconds, "reading the file", reading, 10)


def _with_polars(path: Path) -> float:
    sheets = pl.read_excel(path, sheet_id=0)
    spent = sheets["Ledger"].filter(pl.col("Date").dt.month() == 9)["Amount"].sum()
    return float(spent) - float(sheets["Budget"]["2031-09"].sum())


def _write(path: Path, rows: int) -> None:
    chance = random.Random(1)
    with xlsxwriter.Workbook(path, {"constant_memory": True, "default_date_format": "yyyy-mm-dd"}) as book:
        ledger, budget = book.add_worksheet("Ledger"), book.add_worksheet("Budget")
        ledger.write_row(0, 0, ["Journal", "Date", "Department", "Account", "Amount"])
        for row in range(1, rows + 1):
            day = date(2031, chance.randint(1, 9), chance.randint(1, 28))
            labels = chance.choice(_UNITS), chance.choice(_ACCOUNTS)
            ledger.write_row(row, 0, [f"J{row}", day, *labels, round(chance.uniform(1, 900), 2)])
        budget.write_row(0, 0, ["Department", "Account", *(f"2031-{month:02}" for month in range(1, 13))])
        for row, pair in enumerate(((unit, account) for unit in _UNITS for account in _ACCOUNTS), 1):
            budget.write_row(row, 0, [*pair, *[rows // 2 + row] * 12])
