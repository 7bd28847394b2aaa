"""A profit and loss statement, however it is laid out."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from geda.closing.finding.statements import statements_in
from geda.closing.months import span_in
from geda.sheets import Sheet, Workbook
from tests.closing import books
from tests.closing.books import figure
from tests.closing.conftest import asker

LAYOUTS = {
    "formulas": {},
    "typed": {"formulas": False, "gaps": True},
    "negative costs": {"negative_costs": True, "gaps": True},
    "typed negative costs": {"formulas": False, "negative_costs": True},
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_sections_and_signs_are_recognised(tmp_path, layout):
    ask = asker(books.bakery(tmp_path / "Bakery.xlsx", **layout))
    assert ask("What is the total variance?").value == figure("Net profit") - figure("Net profit", 1)
    assert ask("What is the gross margin?").value == approx(figure("Gross profit") / figure("Turnover"))
    assert ask("Overheads as a percentage of sales").value == approx(
        figure("Total overheads") / figure("Turnover")
    )
    assert ask("How much did revenue grow on last year?").value == approx(
        figure("Turnover") / figure("Turnover", 2) - 1
    )
    assert ask("Which line has the biggest adverse variance?").value == "Wholesale"
    assert ask("What is the sum of the adverse variances?").value == 7700 + 2200 + 1900 + 1100
    good = [row[0] for row in ask("Which lines are favourable?").table.rows]
    assert good == ["Shop sales", "Packaging", "Grant income", "Interest"]
    assert [row[0] for row in ask("Which costs are more than 5% over budget?").table.rows] == [
        "Flour and butter",
        "Vans",
    ]
    effects = {row[0]: row[3] for row in ask("Why is operating profit below budget?").table.rows}
    assert (effects["Wages"], "Interest" in effects) == (-1900, False)
    assert sum(effects.values()) == figure("Operating profit") - figure("Operating profit", 1)


def test_the_month_and_the_year_to_date_are_not_mixed(tmp_path):
    head = [
        ["Accounts for June 2031"],
        [],
        [None, "Month", None, "Year to date"],
        [None, *["Actual", "Budget"] * 2],
    ]
    rows = [
        [label, figure(label), figure(label, 1), 5 * figure(label), 6 * figure(label, 1)]
        for label in books.BAKERY
    ]
    ask = asker(books.save(tmp_path / "Bakery.xlsx", Accounts=[*head, *rows]))
    assert ask("Variance on vans in June").value == 1100
    assert ask("Variance on vans year to date").value == 5 * 5300 - 6 * 4200
    assert len(ask("Variance on vans").options) == 2


def test_the_sheet_s_own_sign_of_a_variance_is_followed(tmp_path):
    rows = [
        [
            label,
            figure(label),
            figure(label, 1),
            (figure(label) - figure(label, 1)) * (-1 if label in books.COSTS else 1),
        ]
        for label in books.BAKERY
    ]
    ask = asker(
        books.save(tmp_path / "Bakery.xlsx", Accounts=[["Line", "Actual", "Budget", "Variance"], *rows])
    )
    assert ask("What is the variance on vans?").value == -1100


def test_a_list_of_sales_beside_it_keeps_its_questions(tmp_path):
    ask = asker(books.bakery(tmp_path / "Bakery.xlsx"), books.loaves(tmp_path / "Loaves.xlsx"))
    assert ask("Total revenue by product").table.rows == [["Rye", 650], ["Spelt", 1500]]


LABELS = st.sampled_from(
    ["Revenue", "Total", "Net profit", "Costs", "Other", "Actual", "Budget", "Jan", "YTD", "", None]
)


@settings(max_examples=150)
@given(
    st.lists(st.tuples(LABELS, *[st.one_of(LABELS, st.integers(-3, 3))] * 3), max_size=9),
    st.text(max_size=30),
)
def test_no_sheet_or_title_breaks_the_reader(rows, title):
    span = span_in(title)
    assert span is None or span.first <= span.last
    for found in statements_in(
        [Workbook("a", "a.xlsx", [Sheet("A", [(title, None, None, None), *rows])])], 1
    ):
        assert set(found.layout) <= {*found.lines, *found.totals}
