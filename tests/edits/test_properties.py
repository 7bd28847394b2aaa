"""Random jobs on both hosts: the host does what the draft showed, and Undo gives the original back."""

import random

import pytest

from geda.edits.draft import drafted
from geda.sheets import Box, column_letters
from tests.edits.sites import answer_to, contents, everything, op, where


def random_call(rng, book):
    names = [sheet.name for sheet in book.sheets]
    name = rng.choice(names)
    top, left = rng.randrange(8), rng.randrange(7)
    sheet, column, row = f"'{name}'", column_letters(rng.randrange(7)), rng.randint(1, 8)
    area = f"{sheet}!{Box(top, left, top + rng.randrange(3), left + rng.randrange(3)).address}"
    cell = f"'{rng.choice(names)}'!{column}{row}"
    return rng.choice([
        op("write_cells", range=area, values=[[rng.choice([7, 0.5, "=x", "007", True, "2024-02-29", None])]]),
        op("write_formula", range=f"{sheet}!K{row}:L{row + 1}", formula=f"=COUNTA({area})+LEN({cell})"),
        op("clear_cells", range=area, what=rng.choice(["contents", "formats", "all"])),
        op("copy_cells", range=area, to=cell, what=rng.choice(["values", "formats"])),
        op("move_cells", range=area, to=f"{sheet}!{column}{row + 9}"),
        op("insert_rows", sheet=sheet, before=[row], count=rng.randint(1, 2)),
        op("insert_columns", sheet=sheet, before=column),
        op("delete_rows", range=f"{sheet}!{row}:{row},{row + 2}:{row + 2}"),
        op("delete_columns", sheet=sheet, columns=[column]),
        op("hide_rows_or_columns", range=f"{sheet}!{column}:{column}"),
        op("change_sheet", sheet=sheet, name=f"Tab {row}", position=rng.randint(1, 3)),
        op("new_sheet", name=f"New {row}", position=rng.randint(1, 4)),
        op("sort_rows", table=sheet, by=[column], descending=[rng.random() < 0.5]),
        op("filter_rows", table=sheet, where=[where(column, ">", 3)]),
        op("format_cells", range=area, bold=True, fill=rng.choice(["red", "#123456"])),
        op("format_numbers", range=area, style=rng.choice(["number", "percent", "date"])),
        op("add_borders", range=area),
        op("merge_cells", range=area),
        op("freeze_panes", sheet=sheet, rows=rng.randrange(3), columns=rng.randrange(2)),
        op("highlight_cells", range=area, formula=f"={column}{row}>2"),
        op("add_validation", range=area, choices=["a", "b"]),
        op("add_comment", cell=cell, text="Why?"),
        op("add_total_row", table=sheet),
        op("add_chart", table=sheet),
    ])  # fmt: skip


def random_job(rng, book, length=4):
    """Of calls that are not refused."""
    calls, now = [], book
    while len(calls) < length:
        answer = answer_to([book], *calls, call := random_call(rng, now))
        assert answer.status != "error", (calls, call, answer.text)
        if answer.status == "answered":
            calls.append(call)
            (now,) = drafted([book], answer.edits).workbooks
    return calls


def check_random_job(site, seed):
    original, calls = everything(site.book), random_job(random.Random(seed), site.book)
    preview = site.preview(*calls)
    shown = contents(site.desk.drafted(preview.id)[0])
    site.desk.apply(preview.id, overwrite=True)
    assert contents(site.book) == shown, calls
    site.undo()
    assert everything(site.book) == original, calls


@pytest.mark.parametrize("first_seed", [0, 100])
def test_random_jobs_followed_by_undo_give_the_original(site, first_seed):
    for seed in range(first_seed, first_seed + (12 if hasattr(site.host, "copies") else 2)):
        check_random_job(site, seed)
