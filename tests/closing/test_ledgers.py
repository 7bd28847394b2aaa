"""A ledger against its budget. The right figures are summed from the plain lists in books.py."""

import calendar
from datetime import date

import pytest
from pytest import approx

from geda.assistant import Context
from tests.closing import books
from tests.closing.conftest import asker, budgeted, gap, spent

YEAR = range(1, 13)


@pytest.mark.parametrize(
    ("prompt", "value"),
    [
        ("What is the variance to budget for Q1?", gap([1, 2, 3])),
        ("How far over budget is Dry Dock year to date?", gap(site="Dry Dock")),
        ("How much is IT under budget in March?", -gap([3], "IT")),
        (
            "Variance in percent for wages through April",
            gap(range(1, 5), None, "Wages") / budgeted(range(1, 5), None, "Wages"),
        ),
        ("How much of the annual budget is left for IT?", budgeted(YEAR, "IT") - spent(site="IT")),
        (
            "What percentage of its budget has North Quay used?",
            spent(site="North Quay") / budgeted(YEAR, "North Quay"),
        ),
        ("What is our monthly run rate?", spent() / 5),
        ("At the current run rate, what will we spend in the full year?", spent() / 5 * 12),
        ("What did we spend on repairs in February?", spent([2], None, "Repairs & maintenance")),
        ("What was the budget for fuel in Q4?", budgeted([10, 11, 12], None, "Fuel")),
        ("Which site has the biggest overspend in Q1?", "Dry Dock"),
        ("Which cost centre is closest to budget?", "North Quay"),
        ("How much did we actually spend on fuel over the year?", spent(account="Fuel")),
        ("How much did we spend on accounts that were not budgeted?", 11_250),
        ("Will Dry Dock exceed its annual budget at this rate?", True),
        ("Is IT over budget for March?", False),
        ("How many sites are over budget in May?", 2),
    ],
)
def test_a_figure(harbour, prompt, value):
    answer = harbour(prompt)
    assert answer.value == approx(value), answer.text
    assert answer.sources


def test_lines_on_one_side_only_are_shown(harbour):
    answer = harbour("Budget vs actual by account for IT in May")
    assert ["Fuel", budgeted([5], "IT", "Fuel"), 0] in [row[:3] for row in answer.table.rows]
    assert "Only in budget: Fuel." in answer.notes
    assert harbour("Which accounts have spend but no budget?").table.rows == [
        ["Legal fees", 0, 11_250, 11_250]
    ]


def test_drivers_add_up_and_lead_to_the_transactions(harbour):
    answer = harbour("Why is Dry Dock over budget in May?")
    assert [row[0] for row in answer.table.rows[:2]] == ["Legal fees", "Fuel"]
    assert sum(row[3] for row in answer.table.rows) == approx(gap([5], "Dry Dock"))
    first, *steps, last = answer.chart.series[0].values
    assert (answer.chart.type, first + sum(steps)) == ("waterfall", approx(last))
    assert "Cedar: €3,750.00" in answer.tree[0].branches[0].label


def test_fragments_build_on_the_last_answer(harbour):
    answer = harbour("Budget vs actual by site for May", "and for April?", "only wages")
    assert answer.table.rows[0][:3] == [
        "North Quay",
        budgeted([4], "North Quay", "Wages"),
        approx(spent([4], "North Quay", "Wages")),
    ]
    assert harbour("What did IT spend in May?", "how does that compare to budget?").value == approx(
        gap([5], "IT")
    )
    assert harbour("What was the budget for IT in May?", "and the actual?").value == approx(spent([5], "IT"))
    assert len(harbour("Variance for IT in May", "Which sites exceeded their budget?").table.rows) == 2
    assert (
        len(harbour("Why is Dry Dock over budget in May?", "Which transactions are behind that?").table.rows)
        == 7
    )
    (edit,) = harbour("Variance by site", "put that in a new sheet called Gaps").edits
    assert (edit.sheet, len(edit.rows)) == ("Gaps", 3)


def test_what_is_not_proven_is_offered_and_what_is_missing_is_refused(harbour):
    assert harbour("What is the run rate for fuel?").status == "clarify"
    unplaced = harbour("What is the variance to budget on weekdays?")
    assert (unplaced.status, unplaced.value) == ("clarify", None)
    assert "weekdays" in unplaced.text
    assert "they cover January to May 2031" in harbour("Budget vs actual for June").text
    assert "not split by Supplier" in harbour("Budget vs actual by supplier").text


def test_income_kept_as_credits_is_never_added_to_costs(tmp_path):
    ask, both = asker(books.trading(tmp_path / "Trading.xlsx")), books.ACCOUNTS | books.INCOME
    earned = sum(gap(account=name, accounts=both) for name in books.INCOME)
    overspent = gap(accounts=both) - earned
    assert ask("What is the total variance to budget?").value == approx(earned - overspent)
    assert ask("What did we spend in May?").value == approx(
        spent([5], accounts=both) - sum(spent([5], None, name, both) for name in books.INCOME)
    )


def test_an_unclear_sign_is_asked_once(tmp_path):
    rows = [
        ("Account", "Budget", "Actual"),
        ("Ticket revenue", 900, 1000),
        ("Wages", 400, 450),
        ("Moorings", 100, 130),
    ]
    path = books.save(tmp_path / "Ferry.xlsx", Figures=rows)
    ask = asker(path)
    asked = ask("What is the total variance?")
    assert (asked.status, "Moorings" in asked.text) == ("clarify", True)
    assert ask("What is the total variance?", asked.options[1]).value == 100 - 50 + 30
    assert asker(path)("Which lines are favourable?").table.rows[1][0] == "Moorings"


MONTHS = list(calendar.month_abbr)[1:]
PAIRS = [(site, account) for site in books.SITES for account in books.ACCOUNTS]


def across(header, amounts):
    return [
        ["Dept", "Item", *header],
        *([site.upper(), account, *amounts(site, account)] for site, account in PAIRS),
    ]


@pytest.mark.parametrize(
    "budget",
    [
        across(MONTHS, lambda *pair: [books.planned(*pair, month) for month in YEAR]),
        across(
            ["Q1", "Q2", "Q3", "Q4"], lambda *pair: [budgeted(range(q, q + 3), *pair) for q in (1, 4, 7, 10)]
        ),
        [
            ("Month", "Site", "Account", "Budget"),
            *((date(2031, m, 1), *pair, books.planned(*pair, m)) for pair in PAIRS for m in YEAR),
        ],
    ],
    ids=["months without a year", "quarters", "a list"],
)
def test_a_budget_in_any_layout(tmp_path, budget):
    path = books.save(
        tmp_path / "Books.xlsx", Ledger=[books.HEADER, *books.postings(range(1, 6))], Budget=budget
    )
    assert asker(path)("Variance to budget for Dry Dock in Q1").value == approx(gap([1, 2, 3], "Dry Dock"))


def test_a_forecast_and_last_year_of_one_shape_are_told_apart(tmp_path):
    sheets = {
        name: across([f"{month} {year}" for month in MONTHS], lambda *_, amount=amount: [amount] * 12)
        for name, year, amount in (("Forecast", 2031, 100), ("Last_year", 2030, 70))
    }
    ask = asker(books.save(tmp_path / "Books.xlsx", Ledger=[books.HEADER, *books.postings([1, 2])], **sheets))
    assert ask("Variance to forecast in February").value == approx(spent([2]) - 900)
    assert ask("Variance to last year in February").value == approx(spent([2]) - 630)


def test_the_budget_in_last_month_s_file_is_not_counted_twice(tmp_path):
    ask = asker(*(books.harbour(tmp_path / f"Close {month}.xlsx", [month]) for month in (4, 5)))
    assert ask("Variance to budget in May").status == "unanswerable"
    context = Context(ask.assistant.workbooks()[1].id)
    assert ask.assistant.ask("Variance to budget in May", context=context).value == approx(gap([5]))


def test_other_currencies_are_not_compared(tmp_path):
    budget = [["Budget 2031 (USD)"], *books.budget_rows()[1:]]
    path = books.save(tmp_path / "Books.xlsx", Ledger=[books.HEADER, *books.postings([1])], Budget=budget)
    assert "EUR and USD" in asker(path)("What is the variance to budget?").text
