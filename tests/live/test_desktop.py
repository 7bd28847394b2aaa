"""The path through xlwings' own engines, against a stand-in. None of this has run against Excel itself."""

import threading
from datetime import date
from types import SimpleNamespace

import pytest

from geda import limits
from geda.answers.edits import OperationEdit
from geda.answers.steps import Delete
from geda.errors import GedaError
from geda.hosts.live import LiveHost
from geda.hosts.live.excel import desktop
from geda.hosts.live.paneless import Paneless
from geda.sheets import CellError
from tests.harness.calc.syntax import Box
from tests.harness.fake_workbook import FakeWorkbook
from tests.live.conftest import SALES
from tests.live.desktop_excel import desktop_book
from tests.live.edits import cells, column, new_sheet


@pytest.fixture(autouse=True)
def on_windows(monkeypatch):
    monkeypatch.setattr(desktop, "sys", SimpleNamespace(platform="win32"))


@pytest.fixture
def fake():
    return FakeWorkbook("Desktop.xlsx", {"Sheet1": SALES})


def test_a_desktop_book_gives_the_same_sheet_as_the_add_in(site):
    pane = site.open([["Title"], ["Day", "Price", "Check"], ["2024-03-01", 2.5, "=1/0"], ["'=x", 3, True]])
    sheet = pane.workbook.sheet()
    sheet.formats[2, 1], sheet.merged, sheet.hidden = "$0.00", [Box.parse("A1:C1")], {3}
    sheet.tables["Prices"] = Box.parse("A2:C4")
    pane.workbook.calculate("C3", "#DIV/0!")
    (from_desktop,) = LiveHost.of_book(desktop_book(pane.workbook)).workbooks()[0].sheets
    assert from_desktop.rows[2] == [date(2024, 3, 1), 2.5, CellError("#DIV/0!")]
    assert vars(from_desktop) == vars(site.sheet(pane))


def test_without_events_each_question_reads_again_and_keeps_what_is_the_same(fake):
    host = LiveHost.of_book(desktop_book(fake))
    (first,) = host.workbooks()
    assert host.workbooks()[0] is first
    fake.type("B2", 9)
    assert host.workbooks()[0].sheets[0].cell(1, 1) == 9


def test_a_workbook_without_a_pane_is_edited_rolled_back_and_undone(site, fake):
    site.host.paneless = Paneless(site.host, lambda: [desktop_book(fake)])
    fake.sheet().hidden, fake.sheet().looks = {2}, {((0, 2), "bold"): True, ((0, 2), "fill"): (1, 2, 3)}
    key, before = site.host.workbooks()[0].id, fake.snapshot()
    with pytest.raises(GedaError, match="Excel refused"):
        site.apply(new_sheet(key), column(key, formulas=["=B2", None, "=SUM("]))
    assert fake.sheets == before

    site.apply(column(key, values=["00123", 5, date(2024, 3, 1)]), new_sheet(key), cells(key, B3=(10, 11)))
    assert fake.entries("D1:D4") == [["Total"], ["00123"], [5], [45352]]  # in their rows, hidden or not
    assert (fake.sheet().looks[(0, 3), "bold"], fake.sheet().looks[(0, 3), "fill"]) == (True, (1, 2, 3))
    assert [sheet.output for sheet in site.host.workbook(key).sheets] == [False, True]
    site.desk.undo(key)
    assert fake.sheets == before


def test_what_xlwings_cannot_take_back_is_refused_before_the_preview(site, fake):
    site.host.paneless = Paneless(site.host, lambda: [desktop_book(fake)])
    place = {"workbook": fake.name, "workbook_id": site.host.workbooks()[0].id, "sheet": "Sheet1"}
    deleting = OperationEdit(
        **place, description="", steps=[Delete(sheet="Sheet1", axis="rows", spans=[(1, 1)])]
    )
    with pytest.raises(GedaError, match=r"needs the GEDA pane in Desktop\.xlsx"):
        site.desk.preview([deleting])


def test_workbooks_without_a_pane_join_those_with_one(site, fake):
    pane = site.open()
    site.host.paneless = Paneless(site.host, lambda: [desktop_book(pane.workbook), desktop_book(fake)])
    assert [workbook.name for workbook in site.host.workbooks()] == ["Sales.xlsx", "Desktop.xlsx"]


@pytest.mark.parametrize(
    "folder", ["https://d.docs.live.net/1a/My Files", "https://a.sharepoint.com/My Files"]
)
def test_a_workbook_in_the_cloud_counts_once_and_keeps_no_other_out(site, fake, folder):
    shared = FakeWorkbook("Sales 2024.xlsx", {"Sheet1": SALES})
    shared.url = f"{folder}/{shared.name}".replace(" ", "%20")
    site.connect(shared)
    site.host.paneless = Paneless(
        site.host, lambda: [desktop_book(one, f"{folder}/{one.name}") for one in (shared, fake)]
    )
    read = [(workbook.name, len(workbook.sheets)) for workbook in site.host.workbooks()]
    assert read == [("Sales 2024.xlsx", 1), ("Desktop.xlsx", 1)]


def test_a_saved_workbook_is_not_read_again(fake, tmp_path):
    (tmp_path / fake.name).touch()
    book = desktop_book(fake, tmp_path / fake.name)
    book.impl.saved = True
    paneless = Paneless(None, lambda: [book])
    paneless.workbooks([])
    fake.calls.clear()
    assert paneless.workbooks([])[0].sheets[0].cell(1, 1) == 4
    assert not fake.calls


def test_a_failure_on_the_desktop_never_disturbs_the_pane(site, fake, monkeypatch):
    def no_excel():
        raise OSError("Excel is not installed")

    site.open()
    site.host.paneless = Paneless(site.host, no_excel)
    assert [workbook.name for workbook in site.host.workbooks()] == ["Sales.xlsx"]

    fake.is_editing = True
    site.host.paneless = Paneless(site.host, lambda: [desktop_book(fake)])
    live, unread = site.host.workbooks()
    assert live.sheets and not unread.sheets
    assert "Desktop.xlsx could not be read" in unread.notes[0]

    monkeypatch.setattr(limits, "DESKTOP_READ_SECONDS", 0.05)
    dialog_closed = threading.Event()
    site.host.paneless = Paneless(site.host, lambda: dialog_closed.wait() and [])
    assert "could not be read" in site.host.workbooks()[1].notes[0]
    dialog_closed.set()
