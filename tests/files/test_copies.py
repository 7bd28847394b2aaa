import errno
import os
import subprocess
import sys
from datetime import date

import openpyxl
import pytest

from geda.answers import CellChange, CellsEdit, Chart, Series, SheetEdit
from geda.edits.charting import chart_steps
from geda.edits.kinds import sheet_steps
from geda.errors import GedaError
from geda.hosts.files import FileHost, read_workbook
from geda.hosts.files.writing import write_steps
from tests.files.books import ROWS, converted, doubled, make, parts

TRICKY = ["=1+1", "+SUM(A1)", "@x", " <b> & _x0041_ \x07", "007", "http://example.com"]


def hosted(path, out):
    host = FileHost([path], out)
    return host, host.workbooks()[0]


def changing(book, cell, old, new):
    return CellsEdit(workbook=book.name, sheet="Data", changes=[CellChange(cell=cell, old=old, new=new)])


def test_a_column_goes_to_a_copy_that_is_served_from_then_on(tmp_path):
    original = make(tmp_path / "a.xlsx")
    before = original.read_bytes()
    host, book = hosted(tmp_path, tmp_path)
    host.apply([doubled(book)])
    (after,) = host.workbooks()
    assert original.read_bytes() == before
    assert host.copies() == {book.id: tmp_path / "a (edited).xlsx"}
    assert (after.id, after.name) == (book.id, "a.xlsx")
    assert [row[2] for row in after.sheets[0].rows] == ["Twice", 6, 8]
    assert after.sheets[0].formulas[2, 2] == "=B3*2"
    assert len(FileHost([tmp_path]).workbooks()) == 1


def test_a_column_joins_an_excel_table_and_looks_like_its_neighbour(tmp_path):
    def more(book, page):
        page.add_table("A1:B4", {"columns": [{"header": "Item"}, {"header": "Units"}], "total_row": True})
        page.write("B2", 3, book.add_format({"italic": True, "num_format": "0%"}))
        page.set_column("B:F", 2)

    host, book = hosted(make(tmp_path / "a.xlsx", more=more), tmp_path / "out")
    host.apply([doubled(book, header="units", number_format="0.000", formulas=["=MAXIFS(B:B,A:A,A2)", None])])
    page = openpyxl.load_workbook(host.copies()[book.id]).active
    table = page.tables["Table1"]
    assert (table.ref, table.autoFilter.ref, table.column_names[-1], page["C1"].value) == (
        "A1:C4",
        "A1:C3",
        "units 2",
        "units 2",
    )
    assert (page["C2"].font.i, page["C2"].number_format, page["B2"].number_format) == (True, "0.000", "0%")
    assert page["C2"].value == "=_xlfn.MAXIFS(B:B,A:A,A2)"
    assert page.column_dimensions["C"].width > 9 > page.column_dimensions["D"].width


@pytest.mark.parametrize("date_1904", [False, True])
def test_a_new_sheet_keeps_text_as_text(tmp_path, date_1904):
    host, book = hosted(make(tmp_path / "a.xlsx", date_1904=date_1904), tmp_path / "out")
    row = [*TRICKY, date(2024, 3, 1), True, 1.5, None]
    edit = SheetEdit(
        workbook="a.xlsx", sheet="data", columns=list("ABCDEFGHIJ"), rows=[row], preamble=["Why"]
    )
    host.apply([edit])
    added = host.workbooks()[0].sheets[1]
    assert added.name == "data 2"
    assert (added.rows[0][0], added.rows[3], dict(added.formulas)) == ("Why", [*row[:-1], ""], {})
    assert book.sheets[0].rows == host.workbooks()[0].sheets[0].rows


def test_a_changed_cell_leaves_no_stale_result(tmp_path):
    def more(book, page):
        page.write_formula("B4", "=SUM(B2:B3)", None, 7)
        page.write_formula("C3", "=B3*2", None, 8)
        book.add_worksheet("My sums").write_formula("A1", "=Data!B4+1", None, 8)

    host, book = hosted(make(tmp_path / "a.xlsx", more=more), tmp_path / "out")
    host.apply([changing(book, "B2", 3, 10)])
    data, sums = host.workbooks()[0].sheets
    assert [data.cell(1, 1), data.cell(2, 2), data.cell(3, 1), sums.cell(0, 0)] == [10, 8, 14, 15]
    (opened,) = converted([host.copies()[book.id]], "ods", tmp_path)
    assert read_workbook(opened).sheets[1].rows == [[15]]


@pytest.mark.parametrize(
    "bad",
    [
        lambda book: doubled(book, column="B"),
        lambda book: doubled(book, column="E"),
        lambda book: doubled(book, column="D", rows=[2]),
        lambda book: doubled(book),
        lambda book: changing(book, "B2", 99, 1),
        lambda book: changing(book, "A2", None, "x"),
        lambda book: doubled(book).model_copy(update={"sheet": "Gone"}),
        lambda book: doubled(book).model_copy(update={"workbook_id": "other"}),
    ],
)
def test_one_refused_edit_stops_them_all(tmp_path, bad):
    host, book = hosted(
        make(tmp_path / "a.xlsx", more=lambda _, page: page.merge_range("D2:E2", "")), tmp_path / "out"
    )
    with pytest.raises(GedaError):
        host.apply([doubled(book), bad(book)])
    assert not host.copies() and not (tmp_path / "out").exists()


def test_namesakes_and_existing_files_keep_apart(tmp_path):
    theirs = make(tmp_path / "out" / "a.xlsx").read_bytes()
    host = FileHost([make(tmp_path / name / "a.xlsx") for name in "xy"], tmp_path / "out")
    host.apply([doubled(book) for book in host.workbooks()])
    assert sorted(path.name for path in host.copies().values()) == ["a (edited 2).xlsx", "a (edited).xlsx"]
    assert (tmp_path / "out" / "a.xlsx").read_bytes() == theirs


def test_adding_a_file_again_starts_afresh(tmp_path):
    host = FileHost([], tmp_path / "out")
    host.apply([doubled(host.add(make(tmp_path / "a.xlsx")))])
    host.add(tmp_path / "a.xlsx")
    with pytest.raises(GedaError):
        host.add(tmp_path / "gone.xlsx")
    assert [book.sheets[0].rows for book in host.workbooks()] == [ROWS]


def test_a_csv_file_gives_an_xlsx_copy_without_formulas_from_its_text(tmp_path):
    (tmp_path / "a.csv").write_text("Item,Units\n=cmd|x,3\n007,4\n", "utf-8")
    host, book = hosted(tmp_path / "a.csv", tmp_path / "out")
    host.apply([doubled(book, formulas=None)])
    page = host.workbooks()[0].sheets[0]
    assert host.copies()[book.id].name == "a.xlsx"
    assert (page.rows[1:], dict(page.formulas)) == ([["=cmd|x", 3, 6], ["007", 4, 8]], {})


def test_an_old_format_names_what_its_copy_lacks(tmp_path):
    (path,) = converted([make(tmp_path / "a.xlsx")], "xls", tmp_path)
    host, book = hosted(path, tmp_path / "out")
    assert "not formulas" in host.apply([doubled(book)])[0]
    assert host.workbooks()[0].sheets[0].rows[2] == ["Ink", 4, 8]


def test_macros_are_kept(tmp_path):
    (tmp_path / "vba.bin").write_bytes(b"macros")
    path = make(tmp_path / "a.xlsm", more=lambda book, _: book.add_vba_project(str(tmp_path / "vba.bin")))
    host, book = hosted(path, tmp_path / "out")
    host.apply([doubled(book)])
    assert parts(tmp_path / "out" / "a.xlsm")["xl/vbaProject.bin"] == b"macros"


@pytest.mark.parametrize("failing_save", [1, 2])
def test_a_full_disk_changes_no_copy(tmp_path, monkeypatch, failing_save):
    host = FileHost([make(tmp_path / "a.xlsx"), make(tmp_path / "b.xlsx")], tmp_path / "out")
    books = host.workbooks()
    host.apply([doubled(book) for book in books])
    before, calls = {path: path.read_bytes() for path in (tmp_path / "out").iterdir()}, []

    def sync(handle):
        calls.append(handle)
        if len(calls) == failing_save:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", sync)
    with pytest.raises(GedaError, match="No space left"):
        host.apply([doubled(book, column="D") for book in books])
    assert {path: path.read_bytes() for path in (tmp_path / "out").iterdir()} == before


KILLED = """
import os, sys, time
from pathlib import Path
from geda.hosts.files import FileHost
from tests.files.books import doubled
host = FileHost([sys.argv[1]], Path(sys.argv[2]))
host.apply([doubled(host.workbooks()[0])])
def stall(handle):
    os.ftruncate(handle, 100)
    print("half saved", flush=True)
    time.sleep(100)
os.fsync = stall
host.apply([doubled(host.workbooks()[0], column="D")])
"""


def test_a_kill_during_a_save_leaves_the_last_copy_whole(tmp_path, request):
    command = [sys.executable, "-c", KILLED, make(tmp_path / "a.xlsx"), tmp_path / "out"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=request.config.rootpath) as process:
        assert process.stdout.readline().strip() == b"half saved"
        process.kill()
    assert [book.sheets[0].rows[1] for book in FileHost([tmp_path / "out"]).workbooks()] == [["Pen", 3, 6]]


def test_a_report_has_native_charts(tmp_path):
    kinds = ["bar", "line", "area", "scatter", "histogram", "pie", "box", "heatmap"]
    series = [
        Series(name="=Units", values=[3, 4.5, None]),
        Series(name="Cost", values=[1, 2, 3], axis="right"),
    ]
    rows, steps = [[each] for each in TRICKY], []
    for kind in kinds:
        chart = Chart(type=kind, fields=[], x=[1, 2, 3], series=series, title="Data!A1")
        steps += sheet_steps(SheetEdit(workbook="", sheet=kind, columns=["Text"], rows=rows), kind)
        steps += chart_steps(chart, kind, 0, 2, ((0, 0), ["Text"], rows))[0]
    write_steps(tmp_path / "report.xlsx", steps)
    pages = read_workbook(tmp_path / "report.xlsx").sheets
    assert [page.name for page in pages] == kinds
    assert ([row[0] for row in pages[0].rows[1:]], dict(pages[0].formulas)) == (TRICKY, {})
    (opened,) = converted([tmp_path / "report.xlsx"], "xlsx", tmp_path / "opened")
    assert sum(name.startswith("xl/charts/chart") for name in parts(opened)) == len(kinds)
