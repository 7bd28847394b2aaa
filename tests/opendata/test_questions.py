"""An import is read back by GEDA's own reader, and nothing in it is counted twice."""

import random

import pytest

from geda.assistant import Context, Conversation
from geda.hosts.files import write_workbook
from geda.rules import open_data
from tests.opendata.tables import GUESTS, HOMES

pytestmark = pytest.mark.usefixtures("words")


@pytest.fixture
def imported(library, tmp_path):
    def write(*tables, shuffled=False):
        sheets = [library.get(table)[0] for table in tables]
        if shuffled:
            random.Random(1).shuffle(sheets[0].rows)
        write_workbook(path := tmp_path / "Figures.xlsx", sheets)
        return path

    return write


FIGURES = {
    "Total Gasten in 2023": 28_000_000,
    "guests in Q2 2023": 6_000_000,
    "Gasten in January 2024": 1_000_000,
    "Gasten in Hotels in Veendam in 2022": 810_000,
    "Gasten in 2022 excluding Hotels": 11_000_000,
    "Share of Veendam in Gasten in 2022": 0.09,
    "Growth of guests from 2022 to 2023": 0.4,
    "Which region has the most guests in 2022?": "Fryslân (PV)",
    "Bezettingsgraad in 2023": 60,
}


@pytest.mark.parametrize("shuffled", [False, True], ids=["as imported", "sorted by the user"])
def test_figures(assistant_for, imported, shuffled):
    assistant = assistant_for(imported(GUESTS, shuffled=shuffled))
    assert {prompt: assistant.ask(prompt).value for prompt in FIGURES} == pytest.approx(FIGURES)


def test_breakdowns_keep_to_one_level_and_one_period_length(assistant_for, imported):
    ask = assistant_for(imported(GUESTS)).ask
    assert dict(ask("Gasten by Logiesvorm in 2022").table.rows) == {
        "Hotels en pensions": 13_000_000,
        "Verblijfsrecreatie": 7_000_000,
    }
    assert [row[1] for row in ask("Gasten by quarter in 2022").table.rows] == [2e6, 4e6, 6e6, 8e6]
    yearly = ask("Gasten by year")
    assert yearly.table.rows == [[2022, 20_000_000], [2023, 28_000_000]]
    assert any("Left out 2024" in note for note in yearly.notes)
    assert any("latest: 2023" in note for note in ask("Total Gasten").notes)


def test_what_may_overlap_is_asked_and_not_added(assistant_for, imported):
    assistant, conversation = assistant_for(imported(HOMES)), Conversation()
    assert assistant.ask("Sales value in 2023", conversation).status == "clarify"
    assert "€600,000,000" in assistant.ask("Estimate", conversation).text


def test_two_imports_of_one_table_are_not_added(assistant_for, imported):
    assert assistant_for(imported(GUESTS, GUESTS)).ask("Total Gasten in 2023").value == 28_000_000


def test_a_join_with_the_users_own_table(assistant_for, imported, tmp_path):
    own = tmp_path / "Offices.csv"
    own.write_text(
        "Town,Manager,Bookings\nVeendam,Ann,900\nLeeuwarden,Bo,6980\nGroningen,Ann,2100\n", "utf-8"
    )
    ask = assistant_for(imported(GUESTS), own).ask
    assert dict(ask("Gasten by manager in 2022").table.rows) == {"Ann": 6_000_000, "Bo": 13_960_000}
    assert dict(ask("Bookings divided by Gasten by manager in 2022").table.rows)["Ann"] == pytest.approx(
        0.0005
    )
    assert ask("Total bookings").value == 9_980


def test_a_prompt_ends_with_a_sheet_that_can_be_questioned(assistant_for, orders, cbs):
    assistant = assistant_for(orders)
    answer = assistant.ask("Find CBS figures on gasten hotels campings for Veendam in 2023")
    (edit,) = answer.edits
    assert (edit.workbook, edit.sheet, len(edit.rows)) == ("orders.csv", "CBS 90001NED", 7 * 5)
    assert "GM0047" in cbs.row_requests()[-1]["$filter"]
    assistant.hosts[0].apply(answer.edits)
    assert assistant.ask("Guests in 2023").value == 2_520_000
    assert assistant.ask("Total revenue").value == 60


def test_a_failed_import_proposes_nothing(assistant_for, orders, cbs):
    cbs.page_rows, cbs.fault = 300, lambda _, query: "cut" if "$skip" in query else None
    answer = assistant_for(orders).ask(f"Import {GUESTS}")
    assert (answer.status, answer.edits) == ("error", [])


def test_asking_without_importing_and_following_up(assistant_for, orders):
    assistant, conversation = assistant_for(orders), Conversation()
    answer = assistant.ask(f"Guests in 2022 according to CBS table {GUESTS}", conversation)
    assert answer.value == 20_000_000
    assert any("CC BY 4.0" in note for note in answer.notes)
    assert assistant.ask("And in 2023?", conversation).value == 28_000_000
    assert assistant.ask("Total revenue", conversation).value == 60


def test_a_question_on_a_large_table_fetches_only_what_it_needs(assistant_for, cbs, monkeypatch):
    monkeypatch.setattr(open_data, "_WHOLE_TABLE_ROWS", 10)
    answer = assistant_for().ask("Guests in Veendam in 2023", context=Context(open_table=GUESTS))
    assert answer.value == 2_520_000
    sent = cbs.row_requests()[-1]
    assert "(Logiesvorm eq 'T001047')" in sent["$filter"]
    assert "2024" not in sent["$filter"]
    assert "Bezettingsgraad" not in sent["$select"]


def test_every_offered_question_has_an_answer(assistant_for):
    assistant = assistant_for()
    described = assistant.ask(f"Describe {GUESTS}")
    assert len(described.options) == 5
    assert [assistant.ask(option).status for option in described.options] == ["answered"] * 5


def test_close_tables_are_offered_as_a_choice(assistant_for, cbs):
    cbs.add(cbs.catalogue[1] | {"Identifier": "90009ENG"}, cbs.tables[HOMES])
    assistant, conversation = assistant_for(), Conversation()
    question = assistant.ask("Get CBS data on existing homes sold", conversation)
    assert (question.status, len(question.options)) == ("clarify", 2)
    assert assistant.ask(question.options[1], conversation).edits[0].sheet == "CBS 90009ENG"


def test_cbs_in_the_users_own_data_is_no_source(assistant_for, tmp_path, cbs):
    path = tmp_path / "ads.csv"
    path.write_text("Network,Spend\nCBS News,5\nNBC,7\nCBS News,1\n", "utf-8")
    assert assistant_for(path).ask("Get the total spend for CBS News").value == 6
    assert cbs.requests == []
