"""Checking, reconciling, cleaning and changing data."""

from datetime import date

import pytest

from tests.analysis.asking import ask, book, changes, column

CLAIMS = book(
    Claims="""
    Claim ID | Clinic | Cost | Status
    C-101    | North  | 10   | Open
    C-102    | north  | '20  | Open
    C-103    | South  | 30   | Closed
    C-103    | South  | 30   | Closed
    C-105    | North  | tbd  | Open
    C-106    | South  | 60   |
    C-107    | North  | 70   | Closed
    C-108    | North  | 80   | Closed
    C-109    | South  | 90   | Closed
    C-110    | North  | 15   | Closed
    C-111    | North  | 25   | Closed
    C-112    | North  | 35   | Closed
    """
)


def test_check_finds_each_kind_of_flaw():
    assert {tuple(row[1:]) for row in ask(CLAIMS, "Check the data").table.rows} == {
        ("Repeated rows", 1, "Claims: C-103"),
        ("Other spellings", 1, "Claims, Clinic: 'north'"),
        ("Number stored as text", 1, 'Cost of C-102: "20" is text, so sums and look-ups would miss it.'),
        ("Errors or stray text", 1, "Claims, Cost: tbd"),
        ("Missing numbers", 1, "Claims, Claim ID: C-104"),
        ("Blank cells", 1, "Claims, Status: C-106"),
    }


@pytest.mark.parametrize(
    ("prompt", "value"),
    [
        ("are there duplicate claim IDs?", True),
        ("are there duplicate claim IDs for North?", False),
        ("how many duplicate rows are there?", 1),
        ("how many missing values are there?", 1),
        ("are any claim IDs missing?", True),
    ],
)
def test_counts_and_yes_or_no(prompt, value):
    answer = ask(CLAIMS, prompt)
    assert (answer.value, type(answer.value)) == (value, type(value))


def test_a_weekend_is_no_gap_in_working_days():
    log = book(Log=[["Date", "Calls"], *([date(2024, 3, day), day * 3] for day in (4, 5, 7, 8, 11, 12))])
    assert column(ask(log, "which dates are missing?"), "Missing") == ["2024-03-06"]


def test_a_cleaned_copy_is_a_new_sheet():
    (edit,) = ask(CLAIMS, "make a cleaned copy without the duplicates").edits
    assert (edit.kind, len(edit.rows)) == ("sheet", 11)
    assert edit.rows[1] == ["C-102", "North", 20, "Open"]


LEDGER = [["Invoice", "Amount"], ["INV-1", 10.0], ["INV-2", 20.0], ["INV-3", 30.0], ["INV-4", 0.3]]
BANK = [["Invoice", "Amount"], ["inv-2", 20.0], ["INV-3", 33.0], ["INV-4", 0.1 + 0.2], ["INV-5", 50.0]]


@pytest.mark.parametrize("prompt", ["Reconcile the ledger with the bank", "Do the two sheets match?"])
def test_reconciling_tables_of_one_shape(prompt):
    assert ask(book(Ledger=LEDGER, Bank=BANK), prompt).table.rows == [
        ["INV-1", "Only in Ledger", "Amount", 10, None, None],
        ["INV-5", "Only in Bank", "Amount", None, 50, None],
        ["INV-3", "Differs", "Amount", 30, 33, 3],
    ]


def test_reconciling_adds_up_part_payments():
    payments = [
        ["Invoice", "Method", "Paid"],
        ["INV-1", "Card", 4],
        ["INV-1", "Cash", 6],
        ["INV-2", "Card", 15],
        ["INV-3", "Card", 30],
    ]
    answer = ask(book(Ledger=LEDGER, Payments=payments), "reconcile the ledger with the payments")
    assert [(row[0], row[1], row[-1]) for row in answer.table.rows] == [
        ("INV-4", "Only in Ledger", None),
        ("INV-2", "Differs", -5),
    ]


@pytest.mark.parametrize(
    ("prompt", "change"),
    [
        ("set the cost of C-107 to 0", ("C8", 70, 0)),
        ("change the status of C-101 to Under review", ("D2", "Open", "Under review")),
        ("set C2 to 1,250.5", ("C2", 10, 1250.5)),
        ("put 'Paid in full' in cell D3", ("D3", "Open", "Paid in full")),
    ],
)
def test_setting_one_cell(prompt, change):
    assert changes(ask(CLAIMS, prompt)) == [("Book.xlsx", *change)]


def test_a_period_across_the_columns_finds_its_cell():
    plan = book(Plan=[["Item", "Jan", "Feb", "Mar"], ["Rent", 1, 2, 3], ["Power", 4, 5, 6]])
    assert changes(ask(plan, "set Power for February to 9")) == [("Book.xlsx", "C3", 5, 9)]


def test_several_matching_rows_are_asked_about():
    offer = ask(CLAIMS, "set the cost of C-103 to 5")
    assert offer.status == "clarify"
    assert [one[1] for one in changes(ask(CLAIMS, "set the cost of C-103 to 5", offer.options[0]))] == [
        "C4",
        "C5",
    ]


@pytest.mark.parametrize(
    "prompt",
    ["set the cost of C-107 to lots", "set the cost of C-999 to 5", "set C2 to 1,5"],
)
def test_a_doubtful_change_is_refused(prompt):
    answer = ask(CLAIMS, prompt)
    assert answer.status in ("unanswerable", "clarify")
    assert answer.edits == []


def test_replacing_takes_whole_cells_in_all_workbooks():
    sites = book("Sites.xlsx", Sites=[["Site", "Beds"], ["South", 4], ["Southport", 9]])
    found = changes(ask([CLAIMS, sites], "replace South with Coast in all workbooks"))
    assert [one[:2] for one in found] == [
        *(("Book.xlsx", f"B{n}") for n in (4, 5, 7, 10)),
        ("Sites.xlsx", "A2"),
    ]


def test_replacing_keeps_its_condition():
    assert [one[1] for one in changes(ask(CLAIMS, "replace Closed with Paid for South"))] == [
        "D4",
        "D5",
        "D10",
    ]


def test_changing_the_last_question_edits_nothing():
    assert ask(CLAIMS, "total cost for North", "change North to South").edits == []
