import os
import re
from datetime import date, datetime

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from geda import limits
from geda.errors import Cancelled, GedaError
from geda.hosts.files import FileHost, read_workbook, reading
from geda.progress import Progress
from geda.sheets import Box, CellError, Region
from geda.tables import find_tables
from tests import needs
from tests.files.books import ROWS, converted, make, only_table, rewrite
from tests.tables.grids import details, summed

TRAPS = needs.ROOT / "tests" / "cases" / "traps"


@pytest.mark.parametrize(
    ("name", "column", "total"),
    [
        ("accounting.xlsx", "Profit", 1050.5),
        ("error-cells.xlsx", "Bonus", 400),
        ("merged-header.xlsx", "Value", 140),
        ("named-total.xlsx", "Sales", 75),
        ("region-na.csv", "Sales", 42),
        ("repeated-header.xlsx", "Hours", 18),
        ("semicolons.csv", "Umsatz", 3333.75),
        ("total-row.xlsx", "Sales", 30),
    ],
)
def test_traps(name, column, total):
    assert summed(only_table(TRAPS / name), column) == total


def test_what_a_sheet_holds_besides_values(tmp_path):
    def more(book, page):
        page.write_formula("C2", "=B2/0", None, "#DIV/0!")
        page.write_formula("C3", '=IF(B3<5,"a & b","")', None, "a & b")
        page.write("A3", "Ink", book.add_format({"indent": 2}))
        page.write("B2", 3, book.add_format({"num_format": "0.0%"}))
        page.merge_range("A5:B5", "Note")
        page.set_row(2, options={"hidden": True})
        page.add_table("E1:F3", {"name": "Rates"})
        page.write_dynamic_array_formula("H1:H2", '=_xldudf_GEDA("units")', None, 7)
        book.define_name("Stock", "=Data!$A$1:$B$3")
        book.add_chartsheet().set_chart(chart := book.add_chart({"type": "pie"}))
        chart.add_series({"values": "=Data!$B$2:$B$3"})

    (page,) = read_workbook(make(tmp_path / "a.xlsx", more=more)).sheets
    assert page.cell(1, 2) == CellError("#DIV/0!")
    assert page.formulas[2, 2] == '=IF(B3<5,"a & b","")'
    assert (page.indents, page.formats, page.hidden_rows) == ({(2, 0): 2}, {(1, 1): "0.0%"}, {2})
    assert (page.merged, page.ignored) == ([Box.parse("A5:B5")], [Box.parse("H1:H2")])
    assert page.regions == [
        Region("table", "Rates", Box.parse("E1:F3"), 1),
        Region("name", "Stock", Box.parse("A1:B3")),
    ]


def test_a_formula_filled_down_is_spelled_out(tmp_path):
    path = make(
        tmp_path / "a.xlsx",
        more=lambda _, page: [page.write_formula(row, 2, "=X", None, 1) for row in (1, 2)],
    )
    shared = b'<f t="shared" ref="C2:C3" si="0">LOG10(B2)*$B$2&amp;"A1"</f>'
    rewrite(
        path, lambda xml: xml.replace(b"<f>X</f>", shared, 1).replace(b"<f>X</f>", b'<f t="shared" si="0"/>')
    )
    assert read_workbook(path).sheets[0].formulas[2, 2] == '=LOG10(B3)*$B$2&"A1"'


def test_formulas_that_were_never_calculated_are_worked_out(tmp_path):
    rows = [["Item", "Units", "Twice"], ["Pen", 3, "=B2*2"], ["Ink", 4, "=B3*2"]]
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "none.xlsx")
    for path in (tmp_path / "none.xlsx", make(tmp_path / "zeros.xlsx", rows)):
        assert only_table(path).frame["Twice"].tolist() == [6, 8]


def test_markup_with_prefixes_and_without_addresses(tmp_path):
    path = make(tmp_path / "a.xlsx", more=lambda _, page: page.write_formula("C3", "=1/0", None, "#DIV/0!"))
    rewrite(
        path,
        lambda xml: re.sub(rb"<(/?)(?=\w)", rb"<\1x:", re.sub(rb' r="\w+"', b"", xml)).replace(
            b"xmlns=", b"xmlns:x="
        ),
    )
    assert read_workbook(path).sheets[0].cell(2, 2) == CellError("#DIV/0!")


def test_dates_counted_from_1904(tmp_path):
    path = make(
        tmp_path / "a.xlsx",
        [["Day", "N"], [date(2024, 2, 29), 1]],
        date_1904=True,
        default_date_format="d/m/yy",
    )
    assert only_table(path).frame["Day"][0] == datetime(2024, 2, 29)


def test_a_serial_without_a_format_follows_the_workbook_s_calendar(tmp_path):
    path = make(tmp_path / "a.xlsx", [["Date", "N"], [43889, 1]], date_1904=True)
    assert only_table(path).frame["Date"][0] == datetime(2024, 2, 29)


def test_a_far_cell_and_far_formatting_cost_nothing(tmp_path):
    bloated = make(
        tmp_path / "a.xlsx",
        more=lambda book, page: page.write_blank("XFD1048576", None, book.add_format({"bold": 1})),
    )
    assert read_workbook(bloated).sheets[0].rows == ROWS
    assert not read_workbook(bloated).notes
    stray = read_workbook(make(tmp_path / "b.xlsx", more=lambda _, page: page.write("XFD1048576", "oops")))
    assert stray.sheets[0].rows == ROWS
    assert "XFD1048576" in stray.notes[0]


@pytest.mark.parametrize("suffix", ["xls", "ods"])
def test_other_formats(tmp_path, suffix):
    rows = [
        ["Stock"],
        [],
        ["Item", "Day", "Units"],
        ["Pen", date(2024, 1, 5), 3],
        ["Ink", date(2024, 2, 6), 4],
        ["Total", None, 7],
    ]
    (path,) = converted([make(tmp_path / "a.xlsx", rows, default_date_format="yyyy-mm-dd")], suffix, tmp_path)
    assert details(only_table(path)) == [["Pen", datetime(2024, 1, 5), 3], ["Ink", datetime(2024, 2, 6), 4]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        'Stadt,Umsatz\nZürich,1234.5\n"Köln",99\n',
        "Stadt;Umsatz\r\nZürich;1.234,5\r\nKöln;99\r\n;\r\n",
        "sep=;\nStadt;Umsatz\nZürich;1234,5\nKöln;99",
        "Umsatz, nach Stadt\n\nStadt\tUmsatz\nZürich\t1,234.5\nKöln\t99\n",
        'Stadt, Umsatz\nZürich, "1,234.50"\nKöln, 99\n',
    ],
)
def test_text_files(tmp_path, text, encoding):
    (tmp_path / "a.csv").write_bytes(text.encode(encoding))
    assert details(only_table(tmp_path / "a.csv"), "Stadt", "Umsatz") == [["Zürich", 1234.5], ["Köln", 99]]


def test_three_decimals_are_sure_with_commas_and_unsure_with_semicolons(tmp_path):
    (tmp_path / "a.csv").write_text("Part,Mass\nRod,1.234\nBar,2.500\n", "utf-8")
    (tmp_path / "b.csv").write_text("Part;Mass\nRod;1.234\nBar;2.500\n", "utf-8")
    assert [bool(only_table(tmp_path / name).columns[1].readings) for name in ("a.csv", "b.csv")] == [
        False,
        True,
    ]


def test_public_tables_are_read_as_they_stand():
    for path in needs.shared("cases", "public", "tables").glob("*/*.csv"):
        page = read_workbook(path).sheets[0]
        (found,) = find_tables(page)
        assert (found.box.top, found.header_rows, len(set(found.rows))) == (0, 1, len(page.rows) - 1), (
            path.name
        )


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("gone.xlsx", None, "does not exist"),
        ("empty.xlsx", b"", "is empty"),
        ("text.xlsx", b"hello", "damaged"),
        ("page.xls", b"<html><table></table></html>", "without a table"),
        ("cut.xlsx", (TRAPS / "total-row.xlsx").read_bytes()[:2000], "damaged"),
        (
            "locked.xlsx",
            b"\xd0\xcf\x11\xe0" + bytes(600) + "EncryptedPackage".encode("utf-16-le"),
            "password",
        ),
        ("notes.pdf", b"%PDF", "not a kind of file"),
        ("binary.csv", bytes(range(255)), "not text"),
        ("quote.csv", b'a,b\n1,"2\n3,4\n', "never closed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_one_sentence(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(GedaError, match=f"{name}.*{cause}.*; "):
        FileHost([tmp_path / name]).workbooks()


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from(["xl/worksheets/sheet1.xml", "xl/workbook.xml", "xl/styles.xml"]),
    st.integers(0, 900),
    st.binary(max_size=3),
)
def test_damaged_parts_never_give_a_traceback(tmp_path, part, at, junk):
    path = rewrite(make(tmp_path / "a.xlsx"), lambda xml: xml[:at] + junk + xml[at + 3 :], part)
    try:
        assert read_workbook(path).name == "a.xlsx"
    except GedaError as error:
        assert "a.xlsx" in str(error)


@pytest.mark.parametrize(
    ("limit", "name"),
    [
        ("WORKBOOK_CELLS", "a.xlsx"),
        ("UNPACKED_BYTES", "a.xlsx"),
        ("WORKBOOK_CELLS", "a.csv"),
        ("TEXT_FILE_BYTES", "a.csv"),
    ],
)
def test_files_past_a_limit_are_refused(tmp_path, monkeypatch, limit, name):
    make(tmp_path / "a.xlsx")
    (tmp_path / "a.csv").write_text("a,b\n1,2\n3,4\n", "utf-8")
    monkeypatch.setattr(
        limits, limit, (tmp_path / "a.xlsx").stat().st_size if limit == "UNPACKED_BYTES" else 5
    )
    with pytest.raises(GedaError, match="split it"):
        read_workbook(tmp_path / name)


def test_a_large_read_reports_progress_and_can_be_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "_LARGE_BYTES", 0)
    done = []
    read_workbook(make(tmp_path / "a.xlsx"), Progress(on_step=lambda _, fraction: done.append(fraction)))
    assert done == sorted(done) and done[-1] == 1
    make(tmp_path / "b.xlsx")
    stopped = Progress()
    stopped.stop.set()
    with pytest.raises(Cancelled):
        FileHost([tmp_path]).workbooks(stopped)


def test_a_folder_is_followed_and_only_changed_files_are_read_again(tmp_path):
    first = make(tmp_path / "a.xlsx")
    for name in ("~$a.xlsx", "broken.xlsx", "notes.docx"):
        (tmp_path / name).write_bytes(b"x")
    host = FileHost([tmp_path, first])
    book, broken = host.workbooks()
    assert not broken.sheets and "damaged" in broken.notes[0]
    assert host.workbooks()[0] is book and book.sheets is read_workbook(first).sheets
    make(first, [["Item", "Units"], ["Pen", 9]])
    os.utime(first, ns=(1, 1))
    make(tmp_path / "c.xlsx")
    again = host.workbooks()
    assert (len(again), again[0].id, again[0].sheets[0].cell(1, 1)) == (3, book.id, 9)


def test_the_cache_is_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "_CACHED_CELLS", 10)
    first = read_workbook(make(tmp_path / "a.xlsx"))
    read_workbook(make(tmp_path / "b.xlsx"))
    assert read_workbook(tmp_path / "a.xlsx") is not first
