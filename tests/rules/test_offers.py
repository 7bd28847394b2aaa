"""What is offered without a proof, and what a click settles."""

from datetime import date

import pytest

from geda.assistant import Context
from geda.models import embeddings
from tests.analysis.asking import book
from tests.rules.conftest import BOOKS, VISITS


def test_an_offer_says_what_it_would_leave_out_and_each_option_runs(chat, assistant):
    offer = chat("visits")("How many cats died?")
    assert (offer.status, offer.value, offer.model_could_help) == ("clarify", None, True)
    assert "Count of rows where Species is Cat, leaving out 'died'" in offer.options
    assert len(offer.offers) == len(offer.options) <= 3
    around = Context(workbooks=[BOOKS["visits"]])
    assert {assistant.rerun(plan, around).status for plan in offer.offers} == {"answered"}


@pytest.mark.parametrize("reply", ["1", "the first", "yes"])
def test_an_option_is_picked_by_its_place(chat, reply):
    ask = chat("visits")
    offer = ask("How many cats died?")
    assert ask(reply).plan == offer.offers[0]


def test_an_unknown_word_is_tried_as_a_value_and_asked_about_once(chat, assistant):
    ask = chat("visits")
    assert ask.pick(ask("How much are we owed?"), "Paid is No").value == 150
    again = chat("visits")("How much is Lind owed?")
    assert again.value == 60
    assert "Took 'owed' as No, as you told me." in again.notes
    assert assistant.memory.items() == {"owed (in Clinic.xlsx)": "No (Paid)"}
    assert chat(book("Other.xlsx", Visits=VISITS))("How much are we owed?").status == "clarify"
    assert assistant.memory.forget("owed (in Clinic.xlsx)")
    assert ask("How much are we owed?").status == "clarify"


def test_a_name_that_the_data_lacks_gets_no_other_in_its_place(chat):
    answer = chat("visits")("Total fees for Dr House")
    assert answer.status in ("clarify", "unanswerable")
    assert "House" in answer.text
    assert chat("visits")("total fee for Zanzibar").status == "unanswerable"


def test_which_of_two_people_was_meant_is_not_kept(chat, assistant):
    staff = book(Staff=[["Name", "Salary"], ["Chris Lund", 10], ["Chris Roth", 20], ["Ann Yu", 5]])
    assert chat(staff)("salary of Chris", "Chris Roth").value == 20
    assert assistant.memory.items() == {}


@pytest.mark.parametrize(
    ("prompt", "words", "value"),
    [
        ("What is the total cost?", "Qty × Unit Cost", 242),
        ("overall margin %", "Profit per Revenue", 58 / 300),
    ],
)
def test_a_sum_that_means_nothing_is_offered_as_one_that_does(chat, prompt, words, value):
    ask = chat("orders")
    offer = ask(prompt)
    assert words in offer.options[0]
    assert ask("1").value == pytest.approx(value)


def test_in_a_currency_converts_and_raised_in_it_picks_rows(chat):
    converted = chat("invoices")("total net amount in EUR").value
    assert converted == pytest.approx(500 + 1000 / 1.06 + 200 / 0.885, rel=0.01)
    assert chat("invoices")("total net amount", "In EUR").value == converted
    assert chat("invoices")("total net amount raised in EUR").value == 500
    ask = chat("invoices")
    unclear = ask("total of the invoices in EUR")
    assert {chat("invoices")("total of the invoices in EUR", o).value for o in unclear.options[:2]} == {
        500,
        converted,
    }


@pytest.mark.parametrize(
    ("prompt", "header", "values"),
    [
        ("add a column Gain % = (Unit Price - Unit Cost) / Unit Price", "Gain %", [0.4, 0.1, 0.5, 0.25]),
        ("add a column Share = revenue / total revenue", "Share", [2 / 30, 20 / 30, 4 / 30, 4 / 30]),
        ("add a column VAT = 21% of revenue", "VAT", [4.2, 42, 8.4, 8.4]),
        ("add a column North Pay = profit + bonus", "North Pay", [9, 20, 23, 10]),
        ("add a Revenue per Unit column: revenue / qty", "Revenue per Unit", [10, 20, 10, 20]),
    ],
)
def test_a_typed_formula_and_its_name_are_kept(chat, prompt, header, values):
    (edit,) = chat("orders")(prompt).edits
    assert (edit.header, edit.values) == (header, pytest.approx(values))


@pytest.mark.parametrize("other", ["Price group", "Price per kg", "Price per unit last year", "Sales rep"])
def test_a_column_whose_name_begins_like_the_new_one_does_not_stand_in_its_way(chat, other):
    cells = ("a", "b") if other in ("Price group", "Sales rep") else (7, 9)
    rows = [
        ["Material", "Units Sold", "Total Sales ($)", other],
        ["Tin", 2, 10, cells[0]],
        ["Cork", 4, 12, cells[1]],
    ]
    answer = chat(book("Sales data_US_2023.xlsx", Sheet1=rows))(
        "For the Sales data of the US in 2023 add a column that indicates the price per unit."
    )
    assert [edit.values for edit in answer.edits] == [[5, 3]], answer.text


def test_stacked_bars_stack_and_a_table_is_a_table(chat):
    ask = chat("orders")
    assert ask("stacked bar chart of revenue by region and status").chart.stacked
    table = ask("as a table")
    assert (table.show, len(table.table.rows)) == ("table", 4)


def test_a_time_of_day_is_compared(chat):
    rows = [["Trip", "Date", "Departure", "Riders"]]
    rows += [[f"T-{n}", date(2024, 1, 1), time, 2**n] for n, time in enumerate(["09:30", "22:00", "22:45"])]
    assert chat(book(Trips=rows))("total riders with departure after 10pm").value == 4
    assert chat(book(Trips=rows))("total riders with departure between 9am and 22:00").value == 3


def test_a_formula_in_a_cell_is_told_the_wording_that_works(chat, assistant):
    around = assistant.surroundings(Context(workbooks=[BOOKS["visits"]]))
    wordings = assistant.rules.wordings(chat("visits")("How much are we owed?"), around)
    assert "Sum of Fee where Paid is No" in wordings


def test_a_proven_answer_loads_no_embedding_model(chat, monkeypatch):
    monkeypatch.setattr(embeddings, "_loaded", {})
    assert chat("visits")("total fee by species").status == "answered"
    assert embeddings._loaded == {}
