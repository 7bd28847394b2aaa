from datetime import date

import httpx
import pytest

from geda import limits
from geda.answers import Answer, AnswerTable, Source
from geda.errors import GedaError
from tests.harness.calc.syntax import Box
from tests.live.conftest import TOKEN
from tests.live.edits import cells, column, new_sheet


@pytest.fixture
def pane(site):
    return site.open()


@pytest.fixture
def book(pane):
    return pane.workbook


def at(book, address):
    return Source(workbook=book.name, workbook_id=book.id, sheet="Sheet1", range=address)


def test_a_preview_shows_the_cells_and_writes_nothing(site, book):
    before = book.snapshot()
    preview = site.host.preview([column(book.id, formulas=["=B2*C2", None, None])])
    assert preview.summary == "Writes 4 cells in Sheet1!D1:D4 of Sales.xlsx."
    assert preview.areas[0].rows == [["Total"], ["=B2*C2"], ["5"], ["30"]]
    assert book.sheets == before


def test_the_next_question_sees_an_edit_without_waiting_for_events(site, pane, book):
    site.host.apply([column(book.id), new_sheet(book.id)])
    assert site.sheet(pane).rows[1] == ["Bolt", 4, 2.5, 10]
    assert site.sheet(pane, 1).rows == [["Item", "Total"], ["Bolt", 10]]
    site.host.undo(book.id)
    assert site.sheet(pane).rows[1] == ["Bolt", 4, 2.5]


def test_columns_look_like_their_neighbour_and_extend_the_table(site, book):
    sheet = book.sheet()
    sheet.tables["Sales"] = Box.parse("A1:C4")
    sheet.looks[0, 2], sheet.formats[1, 2] = "header", "0.00"
    before = book.snapshot()
    site.host.apply([column(book.id), column(book.id, letters="E", header="More", number_format="0%")])
    assert sheet.tables["Sales"].address == "A1:E4"
    assert (sheet.looks[0, 3], sheet.looks[0, 4]) == ("header", "header")
    assert (sheet.formats.get((1, 3)), sheet.formats[1, 4]) == (None, "0%")
    site.host.undo(book.id)
    assert book.sheets == before


def test_cells_with_a_look_of_their_own_keep_it(site, book):
    book.sheet().looks |= {(0, 2): "header", (1, 3): "yellow"}
    site.host.apply([column(book.id)])
    assert book.sheet().looks == {(0, 2): "header", (1, 3): "yellow"}


def test_nothing_is_overwritten_without_consent(site, book):
    book.type("D3", "mine")
    preview = site.host.preview([column(book.id)])
    assert (preview.overwrites, preview.areas[0].replaced) == (1, ["D3: mine"])
    for attempt in (lambda: site.host.commit(preview.id), lambda: site.host.apply([column(book.id)])):
        with pytest.raises(GedaError, match="replace what is in 1 cell"):
            attempt()
    site.host.commit(preview.id, overwrite=True)
    assert book.entries("D3") == [[5]]
    site.host.undo(book.id)
    assert book.entries("D1:D4") == [[""], [""], ["mine"], [""]]


def test_a_spill_counts_as_something_to_overwrite(site, pane, book):
    book.type("E1", "=UNIQUE(A2:A4)")
    book.calculate("E1", [["Bolt"], ["Nut"]])
    pane.settle()
    assert site.host.preview_formula(at(book, "E2"), "=1").overwrites == 1


@pytest.mark.parametrize(("address", "entry"), [("D3", "mine"), ("B3", 11), ("B3", 0), ("B3", "")])
def test_an_edit_is_refused_if_its_cells_or_their_rows_changed(site, pane, book, address, entry):
    book.type("B3", 0 if entry == "" else "")
    pane.settle()
    preview = site.host.preview([column(book.id)])
    book.type(address, entry)
    pane.settle()
    before = book.snapshot()
    with pytest.raises(GedaError, match=f"Sheet1!{address} has changed since the preview"):
        site.host.commit(preview.id, overwrite=True)
    assert book.sheets == before


def test_the_target_is_checked_in_excel_itself_before_any_event_arrives(site, book):
    preview = site.host.preview([column(book.id)])
    book.listeners.clear()
    book.type("D2", "just typed")
    with pytest.raises(GedaError, match="D2 has changed"):
        site.host.commit(preview.id)


def test_a_preview_is_applied_once(site, book):
    preview = site.host.preview([new_sheet(book.id)])
    site.host.commit(preview.id)
    with pytest.raises(GedaError, match="already made"):
        site.host.commit(preview.id)


def test_changed_cells_must_still_hold_their_old_values(site, book):
    with pytest.raises(GedaError, match="B2 has changed"):
        site.host.apply([cells(book.id, A2=("Bolt", "Bolts"), B2=(5, 6))])
    site.host.apply([cells(book.id, A2=("Bolt", "Bolts"), B2=(4, 6))])
    assert book.entries("A2:B2") == [["Bolts", 6]]


def test_a_failure_halfway_is_rolled_back(site, book):
    before = book.snapshot()
    with pytest.raises(GedaError, match="Excel refused"):
        site.host.apply([new_sheet(book.id), column(book.id, formulas=["=B2", "=SUM(", "=B4"])])
    assert book.sheets == before
    with pytest.raises(GedaError, match="no edit"):
        site.host.undo(book.id)


def test_edits_to_two_workbooks_are_made_in_both_or_neither(site, book):
    other = site.open(name="Other.xlsx").workbook
    before = book.snapshot()
    with pytest.raises(GedaError):
        site.host.apply([column(book.id), column(other.id, formulas=["=(", None, None])])
    assert book.sheets == before


@pytest.mark.parametrize(("fault", "header"), [("drop", ""), ("drop after", "Total")])
def test_after_a_lost_connection_the_edit_is_whole_and_undo_is_right(site, pane, book, fault, header):
    before = book.snapshot()
    site.host.apply([cells(book.id, B2=(4, 5))])
    pane.on_call = lambda operation: fault if operation == "write" else None
    with pytest.raises(GedaError, match="in full or not at all"):
        site.host.apply([column(book.id, values=[10, None, 30])])
    assert book.entries("D1") == [[header]]
    site.close(pane)
    site.connect(book)
    for _ in range(2 if header else 1):
        site.host.undo(book.id)
    assert book.sheets == before


def test_undo_spares_what_was_typed_afterwards(site, book):
    site.host.apply([column(book.id)])
    book.type("D3", "mine")
    assert site.host.undo(book.id) == [
        "Took back 3 cells in Sheet1!D1:D4.",
        "Left 1 cell that you changed afterwards.",
    ]
    assert book.entries("D1:D4") == [[""], [""], ["mine"], [""]]


def test_undo_keeps_a_sheet_that_the_user_added_to(site, pane, book):
    site.host.apply([new_sheet(book.id)])
    book.type("F9", "mine", "Result")
    pane.settle()
    site.host.undo(book.id)
    assert book.sheet("Result").values == {(8, 5): "mine"}


def test_undo_keeps_a_sheet_that_formulas_refer_to(site, pane, book):
    site.host.apply([new_sheet(book.id)])
    book.type("F1", "=Result!B2")
    pane.settle()
    assert "formulas elsewhere refer to it" in site.host.undo(book.id)[0]
    assert book.entries("B2", "Result") == [[10]]


def test_undo_finds_a_renamed_sheet_and_not_its_namesake(site, book):
    site.host.apply([column(book.id), new_sheet(book.id)])
    book.sheets[0].name = "Renamed"
    book.sheets[1].id = "the user's own sheet of that name"
    site.host.undo(book.id)
    assert book.entries("D1", "Renamed") == [[""]]
    assert book.entries("A1", "Result") == [["Item"]]


@pytest.mark.parametrize(("rows", "is_refused"), [("2:2", True), ("9:9", False)])
def test_undo_does_not_guess_after_cells_have_moved(site, pane, book, rows, is_refused):
    site.host.apply([column(book.id)])
    book.tell("moved", address=rows)
    pane.settle()
    if is_refused:
        with pytest.raises(GedaError, match="cannot be undone safely"):
            site.host.undo(book.id)
    else:
        site.host.undo(book.id)
    assert book.entries("D1") == [["Total" if is_refused else ""]]


def test_a_refused_undo_can_be_tried_again(site, book):
    site.host.apply([column(book.id)])
    book.sheet().protected = True
    with pytest.raises(GedaError, match="Unprotect Sheet"):
        site.host.undo(book.id)
    book.sheet().protected = False
    site.host.undo(book.id)
    assert book.entries("D1") == [[""]]


@pytest.mark.parametrize(
    ("wish", "name"),
    [
        ("sheet1", "sheet1 (2)"),
        ("Q1/Q2: [net]?", "Q1 Q2 net"),
        ("'" + "x" * 40, "x" * 30),
        ("History", "History (2)"),
    ],
)
def test_a_new_sheet_gets_a_name_that_excel_accepts(site, book, wish, name):
    site.host.apply([new_sheet(book.id, name=wish)])
    assert book.sheets[-1].name == name


def test_numbers_and_formulas_do_not_become_text_in_a_text_cell(site, book):
    book.sheet().formats |= {(5, 0): "@", (6, 0): "@"}
    site.host.commit(site.host.preview_values(at(book, "A6"), Answer(status="answered", text="", value=5)).id)
    site.host.commit(site.host.preview_formula(at(book, "A7"), "=B2").id)
    assert (book.sheet().values[5, 0], book.sheet().formulas[6, 0]) == (5, "=B2")


def test_dates_from_the_pane_are_written_as_dates(site):
    pane = site.open(from_1904=True)
    table = AnswerTable(columns=["Day"], rows=[[date(2024, 1, 1)], [date(1850, 1, 1)]])
    answer = Answer(status="answered", text="", table=table).model_dump(mode="json")
    with httpx.Client(
        base_url=site.url, headers={"Authorization": f"Bearer {TOKEN}"}, trust_env=False
    ) as client:
        body = {"at": at(pane.workbook, "F1:G9").model_dump(), "answer": answer}
        preview = client.post("/api/workbook/preview/values", json=body).json()
        assert client.post("/api/workbook/apply", json={"preview": preview["id"]}).json() == [
            "Wrote Sheet1!F1:F3."
        ]
    assert [row[5] for row in site.sheet(pane).rows[:3]] == ["Day", date(2024, 1, 1), "1850-01-01"]


def test_a_large_edit_goes_in_batches_that_excel_accepts(site, pane, book):
    sizes = []
    perform = book.perform
    book.perform = lambda name, given: (
        sizes.extend(len(str(b)) for b in given.get("batches", ())) or perform(name, given)
    )
    site.host.apply([column(book.id, values=["é" * 1000] * 3000)])
    assert len(sizes) > 1
    assert max(sizes) < 1_000_000
    assert book.entries("D3001") == [["é" * 1000]]


def test_edits_that_cannot_be_made_say_why(site, pane, book, monkeypatch):
    monkeypatch.setattr(limits, "EDIT_CELLS", 10)
    book.sheet().merged = [Box.parse("G2:G3")]
    book.sheet().tables["Sales"] = Box.parse("A1:C4")
    for edit, sentence in [
        (column(book.id, sheet="Gone"), "no sheet named Gone"),
        (column("closed"), "not connected"),
        (column(book.id, letters="G"), "G2:G3 is merged"),
        (column(book.id, letters="XFE"), "does not fit"),
        (column(book.id, header="price"), "already has a column"),
        (column(book.id, formulas=["=1"]), "one value for each row"),
        (column(book.id, values=["x" * 40_000]), "32,767 characters"),
        (new_sheet(book.id, rows=[[1, 2]] * 6), "may write 10 cells"),
    ]:
        with pytest.raises(GedaError, match=sentence):
            site.host.preview([edit])
