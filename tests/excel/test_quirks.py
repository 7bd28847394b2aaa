"""Where Excel does not do what one would expect. The numbers are issues of OfficeDev/office-js."""

import time

import pytest

from tests.excel.test_reading import live
from tests.excel.workbooks import ORDERS, orders
from tests.harness.excel import AddinError


@pytest.fixture
def book(excel, tmp_path):
    return excel.open(orders(tmp_path, rows=[*ORDERS, [ORDERS[1][0], "East", None, 0]]))


def test_a_function_may_be_called_before_the_add_in_s_modules_have_loaded(book, excel):  # 4769
    book.close_pane()
    book.type("F1", '=GEDA("total revenue")')

    def slowly(route):
        for _ in range(40):  # time for office.js to start the functions
            route.request.frame.page.wait_for_timeout(25)
        route.continue_()

    excel.context.route("**/addin/functions/index.js", slowly)
    book.page = book.second_instance()
    book.wait_for(lambda: book.addin("workbookId") and not book.status()["busy"])
    assert book.value("F1") == 400


def test_a_new_result_reaches_formulas_that_depend_on_it_through_others(book):  # 5063
    book.add_sheet("Report")
    book.calculate("A1", [['=GEDA("total revenue")', "=A1*2", "=B1+1"]], "Report")
    book.type("D2", 101)
    book.wait_for(lambda: book.value("A1", "Report") == 401)
    assert book.values("A1:C1", "Report") == [[401, 802, 803]]


def test_changes_that_raise_no_event_are_seen(book):  # 3729, 6559
    live(book)
    book.switch(is_silent=True)
    book.type("E1", [["Split"], ["off"]])  # Text to Columns
    assert live(book).cell(1, 4) == "off"
    book.type("D2", 101)
    assert live(book).cell(1, 3) == 101
    book.hide_rows("3:3")  # an advanced filter
    assert live(book).hidden_rows == {2}
    book.type("B2", "Elsewhere")  # no count or sum shows this one
    book.addin("refresh")
    assert live(book).cell(1, 1) == "Elsewhere"


def test_a_blank_cell_that_arrives_as_zero_is_blank(book):  # 4702, 5262
    book.switch(blank_is_zero=True)
    assert book.calculate("G1", '=GEDA("average units",A1:D9)') == 5
    assert book.calculate("G2", '=GEDA("average revenue",A1:D9)') == 80  # this zero is a real one
    assert book.calculate("G3", '=GEDA.FX(2,"EUR","EUR",F9)') == 2


def test_cells_in_a_workbook_without_the_focus_are_selected_once_it_has_it(book):
    book.switch(has_focus=False)
    with pytest.raises(AddinError, match=r"Switch to Orders\.xlsx"):
        book.addin("select", {"workbook": "", "workbook_id": book.id, "sheet": "Sheet1", "range": "B2:C4"})
    book.switch(has_focus=True)
    book.wait_for(lambda: book.selection() == "Sheet1!B2:C4")


def test_several_runs_of_rows_are_selected_together_where_excel_can(book):
    source = {"workbook": "", "workbook_id": book.id, "sheet": "Sheet1", "range": "A2:D2,A4:D5"}
    with pytest.raises(AddinError, match="first of 2 ranges"):
        book.addin("select", source)
    assert book.selection() == "Sheet1!A2:D2"
    book.upgrade()
    book.addin("select", source)
    assert book.selection() == "Sheet1!A2:D2,Sheet1!A4:D5"


def test_on_a_mac_a_download_is_saved_by_the_backend(book, tmp_path, monkeypatch):  # 2700
    monkeypatch.setattr("platformdirs.user_downloads_path", lambda: tmp_path / "Downloads")
    save = """async (name) => {
        const context = Object.create(Office.context, { platform: { value: Office.PlatformType.Mac } });
        window.Office = Object.create(Office, { context: { value: context } });
        const { saveAs } = await import("/addin/pane/transfer.js");
        await saveAs(`data:text/plain,${Date.now()}`, name);
    }"""
    for name in ("Report.xlsx", "Report.xlsx", "Q1/Q2: sales.png"):
        book.page.evaluate(save, name)
        time.sleep(0.01)
    saved = {path.name: path.read_text() for path in (tmp_path / "Downloads").iterdir()}
    assert sorted(saved) == ["Q1 Q2 sales.png", "Report (2).xlsx", "Report.xlsx"]
    assert len(set(saved.values())) == 3
    assert book.page.get_by_text("Saved Q1 Q2 sales.png in").is_visible()
