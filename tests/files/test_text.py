"""CSV and TSV files, and exports that are called xls but are text."""

import csv
import io
from datetime import date, datetime, time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from geda import limits
from geda.errors import GedaError
from geda.hosts.files import delimited, read_workbook
from geda.sheets import Box, CellError
from geda.tables import find_tables
from tests.files.books import only_table
from tests.tables.grids import details

fuzzed = settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def written(tmp_path):
    def write(text, name="a.csv", encoding="utf-8"):
        # A new name each time, since a file of the same size may be written again within the clock's step.
        path = tmp_path / f"{len(list(tmp_path.iterdir()))} {name}"
        path.write_bytes(text if isinstance(text, bytes) else text.encode(encoding))
        return path

    return write


@pytest.fixture
def rows(written):
    return lambda *given, **more: list(read_workbook(written(*given, **more)).sheets[0].rows)


@pytest.mark.parametrize(
    ("encoding", "label"),
    [
        *(("utf-8", label) for label in ("€5", "Acme™", "Łódź", "₦", "東京")),
        *(("cp1252", label) for label in ("£5", "€5", "Café crème", "Muñoz", "Søren", "O’Neil", "Straße")),
        ("cp1250", "Łódź Gdańsk"),
        ("cp1250", "Plzeň Dvořák"),
        ("cp1251", "Москва Казань"),
        ("cp1253", "Αθήνα Πόλη"),
        ("utf-16", "Zürich"),
        ("utf-16-le", "Zürich"),
    ],
)
def test_one_word_among_many_plain_rows_is_decoded(rows, encoding, label):
    text = "Name,Units\n" + "Customer services,12\n" * 12_000 + f"{label},1\n"
    assert rows(text, encoding=encoding)[-1] == [label, 1]


@pytest.mark.parametrize(
    ("line", "cells"),
    [
        ("Smith, Jones,Leeds,2,250", ["Smith, Jones", "Leeds", 2, 250]),
        ("Acme,Leeds, UK,2,250", ["Acme", "Leeds, UK", 2, 250]),
        ("Acme,Leeds,2,1,250.50", ["Acme", "Leeds", 2, 1250.5]),
        ("Smith, Jones, and Co,Leeds,2,250", ["Smith, Jones, and Co", "Leeds", 2, 250]),
        ("Acme,Leeds,2,250,,", ["Acme", "Leeds", 2, 250]),
        ("Acme,Leeds,2,250,late", ["Acme", "Leeds", 2, 250]),
        ("\nSmith, Jones,Leeds,2,250", ["Smith, Jones", "Leeds", 2, 250]),
    ],
)
def test_a_comma_that_was_not_quoted(written, line, cells):
    found = only_table(written(f"Name,Town,Units,Amount\nBay,Ayr,1,10\n{line}\nCove,Hull,3,30\n"))
    assert details(found, "Name", "Town", "Units", "Amount")[1] == cells


def test_a_comma_in_every_row(written):
    found = only_table(written("Name,Units,Amount\nSmith, Ann,1,10\nJones, Bo,2,20\n"))
    assert details(found) == [["Smith, Ann", 1, 10], ["Jones, Bo", 2, 20]]


def test_a_comma_that_could_belong_to_either_cell_is_named(rows):
    with pytest.raises(GedaError, match=r"5 cells in row 3.*quotation marks"):
        rows("Name,Town,Units,Amount\nBay,Ayr,1,10\nSmith,Jones,Leeds,2,250\nCove,Hull,3,30\n")


def test_wider_rows_that_are_no_slip(rows):
    assert rows("Name,Units,Extra\nBay,1\nCove,5,100\nDale,3\nEsk,4\n")[2] == ["Cove", 5, 100]
    two = rows("Name,Units\nBay,1\nCove,2\nDale,3\nEsk,4\n\nPlans\nTown,2023,2024\nAyr,5,100\nHull,6,200\n")
    assert two[7:9] == [["Town", 2023, 2024], ["Ayr", 5, 100]]


@pytest.mark.parametrize(
    ("text", "notes"),
    [
        ('Pipe\t"big one\t10\nTap\t6" wide\t45\n', ['"big one', '6" wide']),
        ('Pipe\t"big\t10\nTap\t6"\t45\n', ['"big', '6"']),
        ('Pipe\t"Best" buy\t10\nTap\t"two\nlines"\t45\n', ['"Best" buy', "two\nlines"]),
        ('Pipe\t"a ""b"""\t10\nTap\t"c\td"\t45\n', ['a "b"', "c\td"]),
    ],
)
def test_quotation_marks_among_tabs(rows, text, notes):
    assert rows(f"Item\tNote\tUnits\n{text}", "a.tsv")[1:] == [["Pipe", notes[0], 10], ["Tap", notes[1], 45]]


def test_only_what_is_sure_is_typed(rows):
    assert rows(
        "Version,Zip,Day,When,Odd,Units\n"
        "1.1,01234,2024-02-29,2024-03-01 10:30,2024-02-30,1.10\n"
        "1.10,56789,2024-03-01,2024-03-01T11:00:05,2024-02-01,2\n"
    )[1:] == [
        ["1.1", "01234", date(2024, 2, 29), datetime(2024, 3, 1, 10, 30), "2024-02-30", 1.1],
        ["1.10", "56789", date(2024, 3, 1), datetime(2024, 3, 1, 11, 0, 5), "2024-02-01", 2],
    ]


def test_long_columns_of_different_values(rows):
    lines = [[f"id{n:05}", f"x{n * 7919 % 6007}", n + 0.5] for n in range(6000)]
    assert rows("Id,Code,Amount\n" + "".join(f"{a},{b},{c}\n" for a, b, c in lines))[1:] == lines


@fuzzed
@given(
    st.lists(st.lists(st.text('ab ,;"\n', max_size=5).map("x{}".format), min_size=3, max_size=3), max_size=5),
    st.sampled_from(",;|"),
)
def test_whatever_a_csv_writer_writes_comes_back(rows, lines, delimiter):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter).writerows(lines := [["One", "Two", "Three"], *lines])
    assert rows(f"sep={delimiter}\n{stream.getvalue()}") == lines


@fuzzed
@given(
    st.lists(
        st.sampled_from([*'a1,;\t" \n\r.é\0', "<table>", "<tr>", "<td colspan=2>", "<td rowspan=x>"]),
        max_size=30,
    ),
    st.sampled_from(["a.csv", "a.tsv", "a.xls"]),
)
def test_any_text_gives_a_sheet_or_a_sentence(written, pieces, name):
    try:
        (page,) = read_workbook(written("".join(pieces), name)).sheets
        assert all(table.box.bottom < page.height for table in find_tables(page))
    except GedaError as error:
        assert name in str(error)
        assert name == "a.xls" or "damaged" not in str(error)


def test_too_many_rows_are_refused_before_any_is_parsed(rows, monkeypatch):
    monkeypatch.setattr(limits, "SHEET_ROWS", 3)
    assert len(rows('a,b\n1,"x\ny\nz\n\n"\n2,x\n')) == 3
    monkeypatch.delattr(delimited, "_parsed")
    with pytest.raises(GedaError, match="split it"):
        rows("a,b\n" + "1,x\n" * 4)


def test_tabs_named_xls(rows):
    for encoding in ("utf-8", "utf-16"):
        assert rows("Town\tLoans\nAyr\t14\n", "a.xls", encoding) == [["Town", "Loans"], ["Ayr", 14]]


def test_a_web_page_named_xls(written):
    page = """<html><head><style>td {color: red}</style></head><body><h2>Loans &amp; fees</h2><table>
        <tfoot><tr><td colspan=2>Total<td>41</tr></tfoot>
        <tr><th>Area<th>Town<th>Loans<br>made</tr>
        <tr><td rowspan=2>North<td><b>Ayr</b>&nbsp;<td>14<tr><td>Hull<td>27</table>"""
    path = written(page, "a.xls")
    found = only_table(path)
    assert details(found, "Area", "Town", "Loans made") == [["North", "Ayr", 14], ["North", "Hull", 27]]
    assert found.description == ["Loans & fees"]
    assert Box.parse("A3:A4") in read_workbook(path).sheets[0].merged


def test_excel_2003_xml_named_xls(rows):
    def cell(kind, text, more=""):
        return f'<Cell{more}><Data ss:Type="{kind}">{text}</Data></Cell>'

    space = '"urn:schemas-microsoft-com:office:spreadsheet"'
    first = cell("String", "Ayr") + cell("Number", 14, ' ss:Index="3"')
    second = (
        cell("DateTime", "2024-03-01T00:00:00.000")
        + cell("DateTime", "1899-12-31T09:30:00")
        + cell("Error", "#N/A")
    )
    assert rows(
        f'<?xml version="1.0"?><Workbook xmlns={space} xmlns:ss={space}><Worksheet ss:Name="Loans"><Table>'
        f'<Row>{first}</Row><Row ss:Index="3">{second}</Row></Table></Worksheet></Workbook>',
        "a.xls",
    ) == [["Ayr", "", 14], ["", "", ""], [datetime(2024, 3, 1), time(9, 30), CellError("#N/A")]]
