"""Reading only the changed columns again gives what reading the whole sheet does."""

import random
from datetime import date

import pytest

from geda.sheets import CellError, Sheet
from geda.tables import Follower, build, find_tables

ENTRIES = ["", "Total", "n/a", "north ", "1.234", "1,5", "13/02/2024", "02/13/2024", 0, 1, True, 2024, 7.5]


def ledger():
    regions = ["North", "South", "West"]
    body = [
        [regions[n % 3], date(2024, 1, n + 1), f"0{n % 9 + 1}/02/2024", f"{n + 1}.250", n * n, n / 8]
        for n in range(12)
    ]
    return [["Region", "Date", "Due", "Amount", "Units", "Rate"], *body]


def seen(tables):
    return [
        (
            {**vars(table), "frame": None, "coded": None, "columns": None},
            table.frame.to_csv(),
            [vars(column) for column in table.columns],
        )
        for table in tables
    ]


def with_cell(rows, row, column, cell):
    return [*rows[:row], [*rows[row][:column], cell, *rows[row][column + 1 :]], *rows[row + 1 :]]


@pytest.mark.parametrize("seed", range(6))
def test_after_any_edits(seed):
    chance, follower, rows = random.Random(seed), Follower(), ledger()
    for _ in range(20):
        cell = chance.choice([*ENTRIES, CellError("#N/A")])
        rows = with_cell(rows, chance.randrange(len(rows)), chance.randrange(6), cell)
        sheet = Sheet("Ledger", rows)
        assert repr(seen(follower.find_tables(sheet))) == repr(seen(find_tables(sheet)))


def test_only_the_edited_column_is_read(monkeypatch):
    follower, rows, read, real = Follower(), ledger(), [], build.read_column
    follower.find_tables(Sheet("Ledger", rows))
    monkeypatch.setattr(build, "read_column", lambda one, *rest: read.append(one.name) or real(one, *rest))
    (table,) = follower.find_tables(Sheet("Ledger", with_cell(rows, 3, 4, 999)))
    assert read == ["Units"]
    assert table.frame["Units"][2] == 999
