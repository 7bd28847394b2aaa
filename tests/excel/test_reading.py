from datetime import date, datetime, time, timedelta

import pytest
import xlsxwriter

from geda.answers.steps import AddSheet
from geda.hosts.files.reading import read_workbook
from tests.excel.jobs import Jobs, write
from tests.excel.workbooks import CASES, orders
from tests.harness.excel import AddinError
from tests.pane.driving import Pane


def live(book, place=0):
    book.addin("settled")
    return book.excel.backend.state.live.workbook(book.id).sheets[place]


def every_feature(path):
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet("Q1, it's")
        style = workbook.add_format
        sheet.merge_range("A1:F1", "Report", style())
        sheet.write_row("A3", ["Label", "When", "Amount", "Check"])
        moments = [date(2024, 2, 29), datetime(2024, 3, 1, 8, 30), time(14, 15), timedelta(hours=30)]
        codes = ["d mmm yyyy", "yyyy-mm-dd hh:mm", "hh:mm", "[h]:mm"]
        for row, (moment, code) in enumerate(zip(moments, codes, strict=True), 3):
            sheet.write_string(row, 0, ["=text", "00123", "#1", "Total"][row - 3], style({"indent": row % 2}))
            sheet.write_datetime(row, 1, moment, style({"num_format": code}))
            sheet.write_number(row, 2, row / 10, style({"num_format": "0.0%"}))
        sheet.write_formula("D4", "=C4/0", None, "#DIV/0!")
        sheet.write_formula("D5", "=SUM(Other!B2:B3,1)", None, 4)
        sheet.write_boolean("D6", True, style({"font_strikeout": True}))
        sheet.set_row(4, options={"hidden": True})
        other = workbook.add_worksheet("Other")
        columns = [{"header": "Key", "total_string": "Total"}, {"header": "Value"}]
        other.add_table(
            "A1:B4", {"name": "Keys", "data": [["a", 1], ["b", 2]], "columns": columns, "total_row": True}
        )
        workbook.define_name("Amounts", "='Q1, it''s'!$C$3:$C$7")
    return path


def test_an_open_workbook_gives_the_same_sheets_as_its_file(excel, tmp_path):
    traps = [CASES / "traps" / name for name in ("dates-1904.xlsx", "merged-header.xlsx")]
    for path in (every_feature(tmp_path / "Features.xlsx"), *traps):
        book = excel.open(path)
        for place, from_file in enumerate(read_workbook(path).sheets):
            sheet = live(book, place)
            assert (sheet.name, sheet.rows) == (from_file.name, from_file.rows)
            assert (sheet.formulas, sheet.indents) == (dict(from_file.formulas), dict(from_file.indents))
            assert (list(sheet.merged), list(sheet.regions)) == (from_file.merged, from_file.regions)
            assert (sheet.hidden_rows, sheet.struck_rows) == (from_file.hidden_rows, from_file.struck_rows)


def test_every_kind_of_change_is_seen_and_costs_only_its_cells(excel, tmp_path):
    book = excel.open(orders(tmp_path))
    book.add_sheet("Sums")
    book.type("A1", "=SUM(Sheet1!D2:D9)", "Sums")
    assert live(book, 1).rows == [[400]]

    read = book.status()["cells_read"]
    book.type("D2", 101)
    assert (live(book).cell(1, 3), live(book, 1).rows) == (101, [[401]])
    assert book.status()["cells_read"] - read == 2

    book.set_number_format("A2", "0")
    assert live(book).cell(1, 0) == 45306
    book.hide_rows("3:3")
    assert live(book).hidden_rows == {2}
    book.insert_rows("1:2")
    assert (live(book).cell(2, 0), live(book, 1).formulas) == ("Date", {(0, 0): "=SUM(Sheet1!D4:D11)"})
    book.rename_sheet("Orders")
    assert (live(book).name, live(book, 1).formulas) == ("Orders", {(0, 0): "=SUM(Orders!D4:D11)"})


def test_the_cells_are_read_when_the_pane_opens_and_not_at_the_first_question(excel, backend, tmp_path):
    book = excel.open(orders(tmp_path))
    Pane(book.page).ask("Total revenue")  # with a conversation, the pane asks for no suggestions
    read = book.status()["cells_read"]
    book.reload()
    book.wait_for(lambda: book.addin("workbookId") and book.status()["cells_read"] == read + 20)
    assert backend.ask("Total revenue")["value"] == 400
    assert book.status()["cells_read"] == read + 20


def test_a_sheet_past_the_size_of_one_reply_is_read_whole(excel, tmp_path):
    rows = [["Number", "Text"], *([number, f"{number} " + "x" * 20_000] for number in range(300))]
    assert live(excel.open(orders(tmp_path, rows=rows))).rows == rows


def test_no_stale_figure_after_a_reload_or_a_backend_restart(excel, backend, tmp_path):
    book = excel.open(orders(tmp_path))
    identity = book.id
    assert live(book).cell(1, 3) == 100
    book.reload()
    book.type("D2", 1)
    assert live(book).cell(1, 3) == 1

    backend.stop()
    book.type("D2", 2)
    with pytest.raises(AddinError, match="geda serve"):
        book.addin("refresh")
    backend.start()
    book.wait_until_connected()
    assert (live(book).cell(1, 3), book.id) == (2, identity)


def test_two_workbooks_with_one_name_stay_apart(excel, backend, tmp_path):
    books = [
        excel.open(orders(tmp_path / "a")),
        excel.open(orders(tmp_path / "b")),
        excel.open(),
        excel.open(),
    ]
    assert [workbook.name for workbook in backend.state.live.workbooks()] == ["Orders.xlsx"] * 2 + [
        "Book1"
    ] * 2
    Jobs(books[1]).run(write("Sheet1", F1="=SUM(D2:D5)"))
    assert [book.value("F1") for book in books[:2]] == ["", 400]

    books[0].addin(
        "select", {"workbook": "", "workbook_id": books[1].id, "sheet": "Sheet1", "range": "B2:C4"}
    )
    assert [book.selection() for book in books[:2]] == ["Sheet1!A1", "Sheet1!B2:C4"]


def test_after_save_as_the_original_is_another_workbook(excel, backend, tmp_path):
    path = orders(tmp_path)
    saved_as = excel.open(path)
    saved_as.switch(name="Copy.xlsx", url=str(tmp_path / "Copy.xlsx"))
    excel.open(path)
    saved_as.wait_for(lambda: len(backend.state.live.connections.sessions()) == 2)
    assert sorted(workbook.name for workbook in backend.state.live.workbooks()) == [
        "Copy.xlsx",
        "Orders.xlsx",
    ]


def test_two_instances_in_one_workbook_count_and_write_once(excel, backend):
    book = excel.open()
    book.type("A1", [["Item", "Units"], ["Bolt", 4]])
    second = book.second_instance()
    assert len(backend.state.live.workbooks()) == 1
    jobs = Jobs(book)
    jobs.run(AddSheet(sheet="Result"))
    assert book.sheets() == ["Sheet1", "Result"]

    book.close_pane(second)
    book.type("B2", 5, "Sheet1")
    assert live(book).cell(1, 1) == 5
    jobs.undo()
    assert book.sheets() == ["Sheet1"]
