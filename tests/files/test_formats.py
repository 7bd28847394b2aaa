"""xls, ods and xlsb files say as much of their cells as xlsx files do."""

import struct
from zipfile import ZipFile

import pytest

from geda.hosts.files import read_workbook
from geda.sheets import OUTPUT_MARK, Box, CellError
from geda.tables import find_tables
from tests.files.books import ROWS, converted, make, rewrite
from tests.tables.grids import details


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    def more(book, page):
        page.write("B2", 10, book.add_format({"num_format": "[$€-2] #,##0.00"}))
        page.write("B3", 20, book.add_format({"num_format": '"$"#,##0.00'}))
        page.write_formula("B4", "=1/0", None, "#DIV/0!")
        page.write("A5", "Nib", book.add_format({"font_strikeout": True}))
        page.write_formula("C7", "=SUBTOTAL(9,C2:C6)", None, 47)
        page.set_row(5, options={"hidden": True})
        hidden = book.add_worksheet("Old")
        hidden.merge_range("A1:B1", "Earlier")
        hidden.hide()

    rows = [
        ["Item", "Amount", "Units"],
        ["Pen", 0, 3],
        ["Ink", 0, 19],
        ["Pad", 0, 8],
        ["Nib", None, 17],
        ["Box", None, 40],
    ]
    return make(tmp_path_factory.mktemp("formats") / "a.xlsx", rows, more)


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_currencies_errors_and_what_is_hidden(original, suffix):
    path = original if suffix == "xlsx" else converted([original], suffix, original.parent)[0]
    page, old = read_workbook(path).sheets
    (found,) = find_tables(page)
    assert details(found, "Amount", "Currency")[:2] == [[10, "EUR"], [20, "USD"]]
    assert page.cell(3, 1) == CellError("#DIV/0!")
    assert found.is_total.tolist() == [False] * 5 + [True]
    assert (page.hidden_rows, page.struck_rows) == ({5}, {4})
    assert (page.hidden, old.hidden, old.merged) == (False, True, [Box.parse("A1:B1")])
    assert suffix == "xls" or page.formulas[6, 2] == "=SUBTOTAL(9,C2:C6)"


def test_names_results_and_arrays(tmp_path):
    def more(book, page):
        book.add_worksheet("Result")
        book.define_name("Rate", "=Data!$B$2")
        book.define_name("Data!Local", "=0.2")
        book.define_name(f"Result!{OUTPUT_MARK}", "=Result!$A$1")
        page.write_array_formula("D2:D3", "{=B2:B3*2}", None, 6)

    book = read_workbook(path := make(tmp_path / "a.xlsx", more=more))
    assert (book.names, book.path) == ({"Rate": "=Data!$B$2", "Data!Local": "=0.2"}, path.resolve())
    assert [page.output for page in book.sheets] == [False, True]
    assert book.sheets[0].arrays == {(1, 3): Box.parse("D2:D3")}


def test_a_zip_whose_two_dates_disagree(tmp_path):
    data = bytearray((path := make(tmp_path / "a.xlsx")).read_bytes())
    with ZipFile(path) as package:
        for entry in package.infolist():
            data[entry.header_offset + 10] ^= 1
    path.write_bytes(data)
    assert read_workbook(path).sheets[0].rows == ROWS


def test_formatted_rows_under_the_data_are_passed_over(tmp_path):
    empty = b"".join(
        b'<row r="%d"><c r="A%d" s="0"/><c r="B%d" s="0"/></row>' % (n, n, n) for n in range(4, 200_000)
    )
    path = make(tmp_path / "a.xlsx", more=lambda _, page: page.merge_range("D1:E1", ""))
    rewrite(path, lambda xml: xml.replace(b"</sheetData>", empty + b"</sheetData>"))
    (page,) = read_workbook(path).sheets
    assert (page.rows, page.merged) == (ROWS, [Box.parse("D1:E1")])


def record(kind, *pieces):
    def number(value):
        return bytes([value]) if value < 128 else bytes([value & 127 | 128, value >> 7])

    body = b"".join(
        struct.pack("<I", len(piece)) + piece.encode("utf-16-le") if isinstance(piece, str) else piece
        for piece in pieces
    )
    return number(kind) + number(len(body)) + body


def test_a_binary_workbook(tmp_path):
    """Written here record by record, since only Excel saves the format."""

    def links(*targets):
        base = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
        each = (
            f'<Relationship Id="r{n}" Type="{base}/{kind}" Target="{to}"/>'
            for n, (kind, to) in enumerate(targets)
        )
        return f"<Relationships>{''.join(each)}</Relationships>"

    def row(number, *cells, flags=0):
        return record(0, struct.pack("<IIHBBBI", number, 0, 300, 0, flags, 0, 0)) + b"".join(cells)

    def cell(kind, column, style, value):
        return record(kind, struct.pack("<II", column, style), value)

    def style(code, font):
        return record(47, struct.pack("<HHH10x", 0, code, font))

    sheet = [
        record(129), record(148, struct.pack("<4I", 0, 3, 0, 1)), record(145),
        row(0, cell(6, 0, 0, "Item"), cell(6, 1, 0, "Amount")),
        row(1, cell(6, 0, 0, "Pen"), cell(5, 1, 1, struct.pack("<d", 10))),
        row(2, cell(6, 0, 0, "Ink"), cell(5, 1, 2, struct.pack("<d", 20)), flags=0x10),
        row(3, cell(6, 0, 3, "Pad"), cell(3, 1, 0, b"\x07")),
        record(146), record(130),
    ]  # fmt: skip
    styles = [
        record(615, struct.pack("<I", 2)),
        record(44, b"\xa4\0", "[$€]0.00"), record(44, b"\xa5\0", "[$£]0.00"),
        record(616), record(43, b"\xdc\0\0\0"), record(43, b"\xdc\0\x08\0"), style(0, 0),
        record(617, struct.pack("<I", 4)), style(0, 0), style(164, 0), style(165, 0), style(0, 1),
        record(618),
    ]  # fmt: skip
    book = [
        record(131),
        record(143),
        record(156, struct.pack("<II", 0, 1), "r0", "Data"),
        record(144),
        record(132),
    ]
    with ZipFile(path := tmp_path / "a.xlsb", "w") as package:
        package.writestr("_rels/.rels", links(("officeDocument", "xl/workbook.bin")))
        package.writestr(
            "xl/_rels/workbook.bin.rels",
            links(("worksheet", "worksheets/sheet1.bin"), ("styles", "styles.bin")),
        )
        for name, records in (("workbook", book), ("styles", styles), ("worksheets/sheet1", sheet)):
            package.writestr(f"xl/{name}.bin", b"".join(records))
    (page,) = read_workbook(path).sheets
    assert details(find_tables(page)[0], "Amount", "Currency")[:2] == [[10, "EUR"], [20, "GBP"]]
    assert (page.cell(3, 1), page.hidden_rows, page.struck_rows) == (CellError("#DIV/0!"), {2}, {3})
