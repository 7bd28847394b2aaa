"""Workbooks that other people made, which stay outside this repository."""

import pytest

from geda.answers import ColumnEdit, SheetEdit
from geda.hosts.files import FileHost, read_workbook
from geda.sheets import column_letters
from geda.tables import find_tables
from tests import needs
from tests.files.books import converted, parts


def first_table(name, sheet=0):
    return find_tables(read_workbook(needs.shared("cases", "workbooks", f"{name}.xlsx")).sheets[sheet])[0]


@pytest.mark.parametrize(
    ("name", "sheet", "column", "where", "total"),
    [
        ("account-balances", 0, "Transaction Debit", {}, 600),
        ("doctorates-by-field", 0, "Number", {"Year": 2012}, 50944),
        ("marriage-survey", 1, "Response clear Yes no.", {}, 7817247),
        ("marriage-survey", 2, "Response clear Yes no.", {"Section": "Victoria Divisions"}, 2145629),
        ("mba-employment-report", 1, "Number of Hires", {}, 543),
        ("mba-employment-report", 3, "Number of Hires", {}, 543),
        ("mba-employment-report", 5, "Number of Hires", {}, 543),
        ("transit-ridership", 0, "Value", {"Year": 2015}, 534005),
        ("us-crime-by-region", 0, "Violent crime", {"Year": 2016, "Subsection": "New England"}, 41598),
    ],
)
def test_detail_rows_add_up_to_the_published_total(name, sheet, column, where, total):
    table = first_table(name, sheet)
    rows = table.frame[~table.is_total]
    for key, value in where.items():
        rows = rows[rows[key] == value]
    assert rows[column].sum() == total


def new_column(book):
    """Beside the largest table."""
    page, table = max(
        ((page, t) for page in book.sheets for t in find_tables(page)), key=lambda pair: pair[1].frame.size
    )
    rows = sorted(set((table.rows + 1).tolist()))
    merges = [box.right for box in page.merged if box.overlaps(table.box)]
    letters = column_letters(max([table.box.right, *merges]) + 1)
    return ColumnEdit(
        workbook=book.name, sheet=page.name, header="Row", column=letters,
        header_row=table.box.top + table.header_rows,
        rows=rows, values=rows, formulas=["=ROW()"] * len(rows), number_format="0",
    )  # fmt: skip


def filled(book):
    cells = (
        (page, r, c, cell)
        for page in book.sheets
        for r, row in enumerate(page.rows)
        for c, cell in enumerate(row)
    )
    return {
        (page.name, f"{column_letters(c)}{r + 1}"): (cell, page.formulas.get((r, c)))
        for page, r, c, cell in cells
        if cell != ""
    }


def test_a_new_column_leaves_all_else_the_same_and_the_copy_opens(tmp_path):
    folder = needs.shared("cases", "workbooks")
    host, edits = FileHost([folder], tmp_path / "out"), {}
    for book in host.workbooks():
        edit = edits[book.name] = new_column(book)
        host.apply([edit])
        copy = host.copies()[book.id]
        added = {(edit.sheet, f"{edit.column}{row}"): (row, "=ROW()") for row in edit.rows}
        added[edit.sheet, f"{edit.column}{edit.header_row}"] = ("Row", None)
        assert filled(read_workbook(copy)) == filled(book) | added, book.name
        before, after = parts(folder / book.name), parts(copy)
        changed = {[*name.split("/"), ""][1] for name in after if after[name] != before.get(name)}
        assert set(before) ^ set(after) <= {"xl/calcChain.xml"}, book.name
        assert changed <= {"worksheets", "styles.xml", "tables", "workbook.xml", "_rels", ""}, book.name
        host.apply([SheetEdit(workbook=book.name, sheet="Result", columns=["N"], rows=[[1]])])
    for path in converted(list(host.copies().values()), "xlsx", tmp_path / "opened"):
        edit, cells = edits[path.name], filled(read_workbook(path))
        assert cells[edit.sheet, f"{edit.column}{edit.rows[-1]}"] == (edit.rows[-1], "=ROW()"), path.name
        assert cells["Result", "A2"] == (1, None)
