from datetime import date, datetime

import pytest

from tests.tables.grids import details, kinds, summed, table

JANUARY, FEBRUARY = datetime(2024, 1, 1), datetime(2024, 2, 1)


@pytest.mark.parametrize(
    ("headers", "name", "periods"),
    [
        (["Jan", "Feb"], "Month", [1, 2]),
        (["März", "Okt."], "Month", [3, 10]),
        (["Q1", "Q2"], "Quarter", [1, 2]),
        ([2023.0, 2024.0], "Year", [2023, 2024]),
        (["FY23", "2024 *"], "Year", [2023, 2024]),
        (["Jan-24", "Feb-24"], "Date", [JANUARY, FEBRUARY]),
        (["2024-01", "2024-02"], "Date", [JANUARY, FEBRUARY]),
        (["01/01/2024", "02/01/2024"], "Date", [JANUARY, FEBRUARY]),
        ([date(2024, 1, 1), date(2024, 2, 1)], "Date", [JANUARY, FEBRUARY]),
        ([date(2024, 1, 8), date(2024, 1, 15)], "Date", [datetime(2024, 1, 8), datetime(2024, 1, 15)]),
        (["Q4 2023", "Q1 2024"], "Date", [datetime(2023, 10, 1), JANUARY]),
    ],
)
def test_periods_become_rows(headers, name, periods):
    found = table([["Shop", *headers], ["A", 1.0, 2.0], ["B", 3.0, 5.0]])
    first, second = periods
    assert details(found, "Shop", name, "Value") == [
        ["A", first, 1],
        ["A", second, 2],
        ["B", first, 3],
        ["B", second, 5],
    ]
    assert found.rows.tolist() == [1, 1, 2, 2]
    assert found.columns[-1].at.tolist() == [1, 2, 1, 2]
    assert found.unpivoted and not found.columns[-1].named


@pytest.mark.parametrize(
    "header",
    [
        "Shop | Jan Plan | Jan Real | Feb Plan | Feb Real",
        "Shop | Plan (Jan) | Real (Jan) | Plan_Feb | Real_Feb",
        "Shop | Jan | | Feb |\n | Plan | Real | Plan | Real",
        " | Jan | Jan | Feb | Feb\nShop | Plan | Real | Plan | Real",
    ],
)
def test_each_measure_gets_a_column(header):
    found = table(f"{header}\nA | 1 | 2 | 3 | 4\nB | 5 | 6 | 7 | 9")
    assert details(found, "Month", "Plan", "Real")[:2] == [[1, 1, 2], [2, 3, 4]]


def test_years_over_quarters():
    found = table(" | 2023 | | 2024 |\nShop | Q3 | Q4 | Q1 | Q2\nA | 1 | 2 | 3 | 4\nB | 5 | 6 | 7 | 9")
    assert details(found, "Year", "Quarter", "Value")[1:3] == [[2023, 4, 2], [2024, 1, 3]]


@pytest.mark.parametrize("name", ["Total", "YTD", "Together"])
def test_a_total_column_is_kept_on_rows_of_its_own(name):
    found = table(f"Shop | Jan | Feb | {name}\nA | 1 | 2 | 3\nB | 4 | 5 | 9")
    assert (summed(found, "Value"), summed(found, name)) == (12, 0)
    extra = found.frame[found.is_total]
    assert extra[name].tolist() == [3, 9]
    assert extra["Month"].isna().all()


def test_quarters_among_their_months_are_not_counted():
    found = table("Shop | Jan | Feb | Mar | Q1 | Apr\nA | 1 | 2 | 3 | 6 | 4\nB | 1 | 1 | 2 | 4 | 8")
    assert kinds(found) == {"Shop": "text", "Month": "month", "Value": "number"}
    assert summed(found, "Value") == 22


def test_other_figures_are_marked_as_repeated():
    found = table("Item | Price | Sales 2023 | Sales 2024\nPen | 2 | 10 | 11\nInk | 7 | 20 | 23")
    assert {each.name: each.repeated for each in found.columns if each.kind == "number"} == {
        "Price": True,
        "Sales": False,
    }


def test_amounts_that_look_like_years_are_data():
    found = table(
        "Item | Jan | Feb | Mar\nRent | 2000 | 2000 | 2010\nFood | 1950 | 2020 | 1990\nGas | 80 | 90 | 70"
    )
    assert (found.header_rows, summed(found, "Value")) == (1, 12210)


@pytest.mark.parametrize(
    "header",
    [
        "Q1 | Q2 | Q5",
        "Sales 2023 | Cost 2024 | Units",
        "Set 1 | Set 2 | Set 3",
        "2010-11 | 2011-12 | 2012-13",
        "May | Ann | Bo",
    ],
)
def test_headers_that_are_not_periods(header):
    assert not table(f"Name | {header}\nA | 1 | 2 | 4\nB | 5 | 6 | 8").unpivoted
