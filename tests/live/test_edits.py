"""The backend's side of an edit, against a pane that can be made to fail. tests/excel has the other."""

from datetime import date

import pytest

from geda.errors import GedaError
from tests.live.edits import cells, column, new_sheet


@pytest.fixture
def pane(site):
    return site.open()


@pytest.fixture
def book(pane):
    return pane.workbook


def test_the_next_question_sees_an_edit_and_its_undo_without_waiting_for_events(site, pane, book):
    site.apply(column(book.id), new_sheet(book.id))
    assert site.sheet(pane).rows[1] == ["Bolt", 4, 2.5, 10]
    assert (site.sheet(pane, 1).rows, site.sheet(pane, 1).output) == ([["Item", "Total"], ["Bolt", 10]], True)
    site.desk.undo(book.id)
    assert site.sheet(pane).rows[1] == ["Bolt", 4, 2.5]


def test_only_the_written_cells_are_read_again(site):
    pane = site.open([[row, row] for row in range(5_000)])
    site.sheet(pane)
    pane.workbook.calls.clear()
    site.apply(cells(pane.workbook.id, B7=(6, 60)))
    assert site.sheet(pane).cell(6, 1) == 60
    assert [address for operation, address in pane.workbook.calls if operation == "read"] == ["B7"]


def test_dates_are_written_in_the_workbook_s_own_date_system(site):
    pane = site.open(from_1904=True)
    site.apply(column(pane.workbook.id, values=[date(2024, 1, 1), date(1850, 1, 1), None]))
    assert [row[3] for row in site.sheet(pane).rows[:3]] == ["Total", date(2024, 1, 1), "1850-01-01"]


def test_edits_to_two_workbooks_are_made_in_both_or_neither(site, book):
    other = site.open(name="Other.xlsx")
    before, preview = book.snapshot(), site.desk.preview([column(book.id), column(other.workbook.id)])
    other.on_call = lambda operation: setattr(other.workbook, "is_editing", operation == "carryOut")
    with pytest.raises(GedaError, match="is being edited"):
        site.desk.apply(preview.id)
    assert book.sheets == before


def test_after_a_lost_reply_the_way_back_is_fetched_from_the_pane(site, pane, book):
    before = book.snapshot()
    pane.on_call = lambda operation: "drop after" if operation == "carryOut" else None
    with pytest.raises(GedaError, match="in full or not at all"):
        site.apply(column(book.id))
    assert book.entries("D1") == [["Total"]]
    site.close(pane)
    site.connect(book)
    site.desk.undo(book.id)
    assert book.sheets == before


def test_a_job_that_the_pane_no_longer_knows_is_not_guessed_at(site, pane, book):
    pane.on_call = lambda operation: "drop after" if operation == "carryOut" else None
    with pytest.raises(GedaError, match="in full or not at all"):
        site.apply(column(book.id))
    site.close(pane)
    book.jobs.clear()  # the page was reloaded
    site.connect(book)
    with pytest.raises(GedaError, match="undo it by hand"):
        site.desk.undo(book.id)
    assert book.entries("D1") == [["Total"]]
