import json
import threading
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosedError

from geda import limits
from geda.errors import Cancelled, GedaError
from geda.progress import Progress
from geda.sheets import Box, CellError, Region, cell_address
from tests.harness.fake_pane import open_socket
from tests.live.conftest import SALES, TOKEN, eventually, running_site


def reads(pane):
    found = [address for operation, address in pane.workbook.calls if operation == "read"]
    pane.workbook.calls.clear()
    return found


def test_a_sheet_comes_with_dates_errors_formulas_and_regions(site):
    pane = site.open([["Day", "Note"], ["2024-03-01", "'=1+1"], [True, "=1/0"]], from_1904=True)
    pane.workbook.names = {"Days": "=Sheet1!$A$1:$A$3", "Rate": "=0.2", "Print_Area": "=Sheet1!$A$1:$B$3"}
    pane.workbook.calculate("B3", "#DIV/0!")
    sheet = site.sheet(pane)
    assert sheet.rows == [["Day", "Note"], [date(2024, 3, 1), "=1+1"], [True, CellError("#DIV/0!")]]
    assert (sheet.formulas, sheet.date1904) == ({(2, 1): "=1/0"}, True)
    assert list(sheet.regions) == [Region("name", "Days", Box(0, 0, 2, 0))]


def test_empty_and_very_hidden_sheets(site):
    pane = site.open({"Empty": [], "Storage": SALES})
    pane.workbook.sheet("Storage").visibility = "VeryHidden"
    assert [(sheet.name, sheet.rows) for sheet in site.host.workbooks()[0].sheets] == [("Empty", [])]


def test_names_hidden_sheets_and_geda_s_own_sheets_are_told(site):
    pane = site.open({"Sales": SALES, "Old copy": SALES, "Result": SALES})
    pane.workbook.sheet("Old copy").visibility = "Hidden"
    own = {"Rate": "=0.2", "Old copy!First": "='Old copy'!$A$2"}
    pane.workbook.names = own | {"Result!_GEDA_output": "=TRUE", "Sales!Print_Area": "=Sales!$A$1:$B$3"}
    (workbook,) = site.host.workbooks()
    assert workbook.names == own
    states = [(sheet.hidden, sheet.output) for sheet in workbook.sheets]
    assert states == [(False, False), (True, False), (False, True)]


def test_one_changed_cell_in_a_large_sheet_is_all_that_is_read_again(site):
    pane = site.open({"Large": [[row, row * 2] for row in range(100_000)], "Small": SALES})
    steps = []
    large, small = site.host.workbooks(Progress(lambda _, done: steps.append(done)))[0].sheets
    assert len(reads(pane)) == 6
    assert steps == [0.2, 0.4, 0.6, 0.8, 1]

    pane.workbook.type("B50001", -1)
    assert site.sheet(pane).rows[50_000] == [50_000, -1]
    assert reads(pane) == ["B50001"]
    assert large.rows[50_000] == [50_000, 100_000]  # whoever still computes with it is not disturbed
    assert site.sheet(pane, 1) is small


def test_idle_workbooks_are_not_asked_anything(site):
    panes = [site.open(name=f"{number}.xlsx") for number in range(50)]
    first = site.host.workbooks()
    for pane in panes:
        pane.workbook.calls.clear()
    assert all(again is workbook for again, workbook in zip(site.host.workbooks(), first, strict=True))
    assert not any(pane.workbook.calls for pane in panes)


def test_typing_the_same_value_keeps_the_sheet(site):
    pane = site.open()
    sheet = site.sheet(pane)
    pane.workbook.type("B2", 4)
    assert site.sheet(pane) is sheet


def test_a_truth_value_is_not_the_number_that_it_replaces(site):
    pane = site.open()
    site.sheet(pane)
    pane.workbook.type("B4", True)
    assert site.sheet(pane).rows[3][1] is True


@pytest.mark.parametrize("address", ["D2", "", "nonsense!"])
def test_a_recalculation_is_followed_even_if_excel_does_not_say_where(site, address):
    pane = site.open()
    pane.workbook.type("D2", "=B2*C2")
    site.sheet(pane)
    pane.workbook.sheet().values[1, 3] = 10
    pane.workbook.tell("calculated", address=address)
    assert site.sheet(pane).cell(1, 3) == 10


def test_a_spill_is_followed_as_it_grows_and_shrinks(site):
    pane = site.open()
    pane.workbook.type("E1", "=UNIQUE(A2:A4)")
    for items in (["Bolt"], ["Bolt", "Nut", "Gear"], ["Nut", "Gear"]):
        pane.workbook.calculate("E1", [[item] for item in items])
        assert [row[4] for row in site.sheet(pane).rows if row[4]] == items


def test_geda_output_is_not_data_and_a_new_result_keeps_the_sheet(site):
    pane = site.open()
    pane.workbook.type("E1", [['=GEDA("units by item")', "", '=GEDA.FX(C2,"USD","EUR")']])
    pane.workbook.calculate("E1", [["Item", "Units"], ["Bolt", 4]])
    sheet = site.sheet(pane)
    assert list(sheet.ignored) == [Box.parse("E1:F2")]
    pane.workbook.calculate("E1", [["Item", "Units"], ["Bolt", 5]])
    assert site.sheet(pane) is sheet


def test_changes_made_while_the_pane_was_away_are_seen(site):
    pane = site.open()
    site.sheet(pane)
    pane.workbook.listeners.clear()  # a page that was reloaded before its socket has closed
    pane.workbook.type("B2", 99)
    assert site.sheet(site.connect(pane.workbook)).cell(1, 1) == 99


def test_two_instances_are_one_workbook_and_either_will_do(site):
    first = site.open()
    second = site.connect(first.workbook)
    assert len(site.host.workbooks()) == 1
    second.on_call = lambda _: "drop"
    first.workbook.type("B2", 7)
    first.settle()
    second.settle()
    assert site.host.workbooks()[0].sheets[0].cell(1, 1) == 7


def test_a_closed_workbook_is_gone(site):
    site.close(site.open())
    assert site.host.workbooks() == []


def test_a_cell_being_edited_gives_a_sentence_and_no_stale_figure(site):
    pane = site.open()
    site.sheet(pane)
    pane.workbook.type("B2", 7)
    pane.workbook.is_editing = True
    with pytest.raises(GedaError, match=r"A cell in Sales.xlsx is being edited"):
        site.sheet(pane)
    pane.workbook.is_editing = False
    assert site.sheet(pane).cell(1, 1) == 7


def test_a_frozen_pane_holds_up_only_one_question(site, monkeypatch):
    monkeypatch.setattr(limits, "EXCEL_REPLY_SECONDS", 0.05)
    pane = site.open()
    pane.on_call = lambda _: "ignore"
    with pytest.raises(GedaError, match="not answering"):
        site.host.workbooks()
    eventually(lambda: not site.host.holds(pane.workbook.id))


def test_long_texts_are_read_in_smaller_blocks(site):
    rows = [["x" * 30_000 + str(row)] for row in range(400)]
    assert site.sheet(site.open(rows)).rows == rows


def test_a_stopped_read_starts_again_next_time(site):
    pane = site.open([[row] for row in range(50_000)])
    stop = threading.Event()
    with pytest.raises(Cancelled):
        site.host.workbooks(Progress(lambda *_: stop.set(), stop=stop))
    assert site.sheet(pane).rows[-1] == [49_999]


def test_a_stray_cell_far_away_is_refused_with_a_note(site):
    pane = site.open()
    pane.workbook.type("XFD1000000", 1)
    (workbook,) = site.host.workbooks()
    assert not workbook.sheets
    assert "A1:XFD1000000" in workbook.notes[0]
    assert reads(pane) == []


def test_other_workbooks_hear_of_changed_data_once(site):
    report, data = site.open(name="Report.xlsx"), site.open()
    for units in range(5):
        data.workbook.type("B2", units)
    data.settle()
    report.settle()
    assert report.news == ["opened", "edited"]


@pytest.mark.parametrize(
    "messages",
    [
        ["not json"],
        [{"protocol": 0, "id": "a", "name": "a"}],
        [{"protocol": 2, "id": "a", "name": "a"}, {"type": "events", "events": [{"kind": "exploded"}]}],
        [{"protocol": 2, "id": "a", "name": "a"}, []],
    ],
)
def test_a_message_that_makes_no_sense_closes_the_socket_with_a_reason(site, messages):
    with open_socket(site.url, TOKEN) as socket:
        for message in messages:
            socket.send(json.dumps(message))
        with pytest.raises(ConnectionClosedError, match="reload"):
            list(socket)
    eventually(lambda: not site.host.holds("a"))


def test_patching_gives_the_same_sheet_as_reading_it_all():
    entries = st.sampled_from(["", "", 1, 2.5, "text", "=A1", "2024-01-31", "5%", '=GEDA("x")'])
    typing = st.tuples(st.integers(0, 7), st.integers(0, 4), entries, st.booleans())
    with running_site() as site:

        @settings(max_examples=30)
        @given(st.lists(typing, max_size=12))
        def check(steps):
            pane = site.open()
            for row, column, entry, asks in steps:
                pane.workbook.type(cell_address(row, column), entry)
                if asks:
                    site.sheet(pane)
            patched = site.sheet(pane)
            site.close(pane)
            pane = site.connect(pane.workbook)
            assert vars(patched) == vars(site.sheet(pane))
            site.close(pane)

        check()
