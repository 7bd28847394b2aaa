"""Headers and prompts as people write them, against figures worked out by hand."""

from datetime import date

import pytest

HEADER = [
    "Inv No",
    "Inv Dt",
    "Cust",
    "Fitter",
    "Cntr Type",
    "Wait (sec)",
    "Load (t)",
    "Labour (EUR)",
    "Parts (EUR)",
    "Inv Total (EUR)",
    "Paid (EUR)",
    "Pmt Status",
]
INVOICES = [
    HEADER,
    ["N-1", date(2024, 3, 1), "Aker", "Ida", "Dry", 60, 1.5, 100, 20, 120, 120, "Settled"],
    ["N-2", date(2024, 3, 2), "Berg", "Ola", "Tank", 150, 2.0, 200, 50, 250, 100, "Open"],
    ["N-3", date(2024, 3, 3), "Aker", "Ida", "Dry", 300, 0.5, 300, 0, 300, 0, "Open"],
    ["N-4", date(2024, 4, 4), "Cole", "Ola", "Dry", 30, 4.0, 50, 30, 80, 80, "Settled"],
    ["N-5", date(2024, 4, 5), "Berg", "Ida", "Tank", 90, 1.0, 400, 100, 500, 500, "Settled"],
    ["N-6", date(2024, 4, 8), "Aker", "Ola", "Dry", 10, 3.0, 10, 5, 15, 15, "Settled"],
    ["N-7", date(2024, 4, 9), "Cole", "Ida", "Dry", 20, 2.0, 20, 15, 35, 35, "Settled"],
    ["Total", None, None, None, None, None, None, 1080, 220, 1300, 850, None],
]
CUSTOMERS = [
    ["Cust", "County", "Credit Limit (EUR)"],
    ["Aker", "Fife", 9000],
    ["Berg", "Kent", 500],
    ["Cole", "Kent", 2000],
]


@pytest.fixture
def invoices(book):
    return book("Billing.xlsx", Invoices=INVOICES, Customers=CUSTOMERS)


@pytest.mark.parametrize(
    ("prompts", "value"),
    [
        ("payment status of N-2", "Open"),
        ("how many different container types are there", 2),
        ("how much did we bill altogether?", 1300),
        ("how much are we still owed?", 450),
        ("how many invoices had a wait of more than 2 minutes", 2),
        ("total load in kg", 14_000),
        ("total labour at weekends", 500),
        ("which customer is our biggest, in euros? >> 1", "Berg"),
        ("what share of invoices are open?", 2 / 7),
        ("I'm doing the VAT return - what is the total labour for Ida?", 820),
        ("Berg is on the phone about a dispute. How many invoices do they have?", 2),
        ("I'm closing the books for March. What is the total labour?", 600),
        ("I'm looking at invoices with parts over 40. What is the total labour?", 600),
        ("how many invoices have labour under 20 or over 350", 2),
        ("labour in March 2024 >> and the following month?", 480),
        ("labour in March 2024 >> and the month after?", 480),
        ("how many invoices are open? >> and how many are not?", 5),
        ("which invoice has the most parts? >> who was the customer?", "Berg"),
    ],
)
def test_one_figure(invoices, ask, prompts, value):
    answer = ask(invoices, *prompts.split(" >> "))
    assert answer.value == (pytest.approx(value) if isinstance(value, float) else value), answer.text


def test_the_word_total_does_not_pick_the_total_row(invoices, ask):
    answer = ask(invoices, "total labour and total parts by fitter")
    assert answer.table.rows == [["Ida", 820, 135], ["Ola", 260, 85]]


def test_a_column_in_a_lead_in_is_passed_over_with_a_note(invoices, ask):
    answer = ask(invoices, "I have to order parts today. What is the total labour?")
    assert answer.value == 1080
    assert "Took 'parts' before the question as background." in answer.notes


def test_a_related_tables_column_is_the_only_breakdown(invoices, ask):
    assert ask(invoices, "labour by the customer's county").table.rows == [["Fife", 410], ["Kent", 670]]


@pytest.mark.parametrize(
    "prompt",
    [
        "why was N-2 not settled?",
        "what time of day is busiest?",
        "how many of them are open?",
        "total labour, not counting parts",
        "how much did we bill the other one?",
        "which fitters have total labour not between 100 and 300?",
        "how many invoices did we expedite?",
        "total load backordered",
        "how many trips were there?",
        "I'm looking at wholesale. What is the total labour?",
        "how many invoices did we refund?",
        "what would labour be if we changed the rate?",
    ],
)
def test_what_the_data_cannot_say_is_declined(invoices, ask, prompt):
    assert ask(invoices, prompt).status in ("clarify", "unanswerable")


@pytest.mark.parametrize(
    "prompt", ["age of the best paid employee", "what is the age of the employee who earns the most"]
)
def test_a_hint_can_rank_while_another_figure_is_asked_for(book, ask, prompt):
    rows = [["Name", "Age", "Salary"], ["Ann", 30, 100], ["Bob", 40, 200], ["Cy", 50, 150]]
    assert ask(book("Staff.xlsx", Staff=rows), prompt, "1").value == 40


def test_what_is_left_is_budget_less_actual(book, ask):
    rows = [
        ["Line", "Version", "Amount"],
        ["Rent", "Budget", 90],
        ["Rent", "Actual", 70],
        ["Fuel", "Budget", 5],
    ]
    assert ask(book("Costs.xlsx", Costs=rows), "how much is left in the rent budget?").value == 20
