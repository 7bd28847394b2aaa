"""Ordinary sheets whose figures are easily dropped, counted twice or taken for something else."""

from datetime import date, datetime, time, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from geda.catalog.metadata import describe
from geda.sheets import Box, CellError, Region
from geda.tables.cells import CellRows, cells_of
from tests.tables.grids import column, details, kinds, summed, table, tables, total_rows

_CELLS = st.one_of(
    st.text(max_size=3),
    st.floats(allow_nan=False),
    st.integers(-(2**53), 2**53),
    st.booleans(),
    st.dates(),
    st.datetimes().map(lambda moment: moment.replace(microsecond=0)),
    st.sampled_from([time(9), timedelta(hours=30), CellError("#N/A"), datetime(2024, 1, 1, 0, 0, 0, 1)]),
)


@given(st.lists(st.lists(_CELLS, min_size=3, max_size=3), min_size=1, max_size=6))
def test_cells_come_back_from_their_arrays(rows):
    back = CellRows(cells_of(rows))
    assert [[(type(cell), cell) for cell in row] for row in back] == [
        [(type(c), c) for c in row] for row in rows
    ]
    assert (back[-1], back[1:], back.cells[0, 1]) == (rows[-1], rows[1:], rows[0][1])


@pytest.mark.parametrize(
    ("cells", "currency"),
    [
        (["₦1,200", "NGN 30.50", "7"], "NGN"),
        (["₱1,200", "₱30.50", "₱7"], "PHP"),
        (["1 200 ₽", "30,50 ₽", "7 ₽"], "RUB"),
        (["Rs. 1,200", "INR 30.50", "Rs 7"], "INR"),
        (["kr 1.200,00", "kr 30,50", "kr 7"], "kr"),
    ],
)
def test_any_currency_sign(cells, currency):
    found, values = column("Amount", cells)
    assert (found.currency, values) == (currency, [1200, 30.5, 7])


@pytest.mark.parametrize(
    ("lines", "signed"),
    [
        (["500 Cr | 500", "200.50 dr | 299.5", "40CR | 339.5"], [500, -200.5, 40]),
        (["500 Dr. | 500", "200.50 Cr. | 299.5", "Dr 40 | 339.5"], [500, -200.5, 40]),
        (["40 CR | 339.5", "200.50 DR | 299.5", "500 CR | 500"], [40, -200.5, 500]),
    ],
    ids=["a bank's", "a ledger's", "newest first"],
)
def test_the_balance_shows_the_sign_of_cr_and_dr(lines, signed):
    found = table("Item | Amount | Balance\n" + "\n".join(f"x{n} | {line}" for n, line in enumerate(lines)))
    assert (found.frame["Amount"].tolist(), found.columns[1].readings) == (signed, {})


def test_cr_and_dr_without_a_balance():
    assert list(column("Amount", ["5 Cr", "2 Dr"])[0].readings) == [
        "debits less credits",
        "credits less debits",
    ]
    assert column("Amount", [5, "2 DR"])[1] == column("Amount", [5, "2 cr"])[1] == [5, -2]
    assert column("Note", ["CR1042", "CR1043"])[0].kind == "text"


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Version", ["1.1", "1.10", "2"]),
        ("Weight", ["83 kg", "Open", "93 kg", "105 kg"]),
        ("Size class", ["10 m", "12 m", "Other", "14 m"]),
        ("Route number", ["12", "14", "15", "16", "EL1"]),
        ("Record", ["10-5-21", "12-8-16"]),
        ("Place", ["TOP 1", "TOP 2"]),
        ("Played", ["17 Nov", "24 Nov"]),
        ("Parent", [*map(str, range(100, 110)), "JLBCU7", "8VZQHL"]),
        ("Opened", ["1981", "3 May 1982", "4 June 1983", "5 July 1984"]),
    ],
)
def test_labels_that_look_like_values(name, cells):
    assert column(name, cells)[1] == cells


def test_brackets_around_a_rank_are_no_minus():
    assert (column("Rank", [1, "(7)"])[1], column("Profit", [1, "(7)"])[1]) == ([1, 7], [1, -7])


def test_measurements_with_a_remark_stay_numbers():
    assert column("Weight", ["83 kg", "not weighed", "93 kg", "105 kg"])[1] == [83, None, 93, 105]
    assert column("Release fee", ["1.05", "1.10"])[1] == [1.05, 1.1]


def test_values_under_a_merged_cell_count_once():
    found = table("Order | Shipping | Item\nA | 12 | x\nA | 12 | y\nB | 7 | x", merged=["A2:A3", "B2:B3"])
    assert details(found, "Order", "Shipping") == [["A", 12], ["A", None], ["B", 7]]


@pytest.mark.parametrize(
    ("under", "total"),
    [("c | y | 4\nd | x | 8", 15), ("c | y | 4\nTotal | | 7", 7), ("Rate | | \nc | y | 4", 3), ("| | 3", 3)],
)
def test_rows_typed_under_an_excel_table(under, total):
    region = Region("table", "Sales", Box.parse("A1:C3"), 1)
    found = tables(f"Item | Kind | Units\na | x | 1\nb | y | 2\n{under}", regions=[region])[0]
    assert summed(found, "Units") == total


@pytest.mark.parametrize(
    ("last", "is_total"),
    [
        ("Grand Total Media | 333", False),
        ("Total Sales Ltd | 500", False),
        ("Media | 333", False),
        ("Media | 205", True),
        ("Grand Total Europe | 820", True),
        ("Grand Total Europe | 800", True),
    ],
)
def test_a_last_row_with_a_word_of_totals(last, is_total):
    assert table(f"Customer | Revenue\nA | 101\nB | 230\nC | 77\nD | 412\n{last}").is_total[-1] == is_total


def test_a_sum_of_the_visible_rows_without_a_label():
    assert total_rows(table("Name | Units\nA | 11\nB | 23\nC | 7\n | 18", hidden_rows=frozenset({2}))) == [5]


def test_a_rate_among_amounts_is_not_added():
    text = "Line | North | South\nSales | 1000 | 1200\n{} | 0.21 | 0.25\nGrants | 50 | 60"
    assert summed(table(text.format("Tax rate")), "North") == 1050
    assert summed(table(text.format("Tax"), formats={"B3": "0%", "C3": "0%"}), "South") == 1260


def test_a_count_among_percentages_is_not_shown_as_one():
    assert not column("Value", [0.05, 0.2, 50], formats={"B2": "0%", "B3": "0%"})[0].percent
    assert column("Value", [0.05, 0.2, 0.5], formats={"B2": "0%", "B3": "0%"})[0].percent


def test_the_label_columns_of_statistical_exports():
    found = table(
        """
        Time frequency | | Annual
        Unit | | Tonnes
        |
        TIME | | 2019 | | 2020 |
        Code | Country | | | |
        BE | Belgium | 120.5 | | : |
        BG | Bulgaria | 20.5 | e | 30.5 | p
        """
    )
    assert details(found, "Code", "Country", "Year", "Value")[::2] == [
        ["BE", "Belgium", 2019, 120.5],
        ["BG", "Bulgaria", 2019, 20.5],
    ]
    found = table(
        " | | | 2020 | 2021\n114 | Upp | men | 5 | 6\n | | women | 7 | 8\n"
        "115 | Val | men | 1 | 2\n | | women | 3 | 4"
    )
    assert details(found)[2] == [114, "Upp", "women", 2020, 7]


def test_a_sparse_first_row_is_no_title():
    found = table("Ayr | 5\nHull | 7 | 1 | 2 | 3\nBath | 8 | 4 | 5 | 9")
    assert summed(found, "Column B") == 20


@pytest.mark.parametrize(
    "header",
    [
        "Respondent | Q1 | Q2 | Q3 | Q4",
        "Task | Jan | April | Tom | Sara",
        "Part | Model 2000 | Model 1950 | A | B",
    ],
)
def test_no_period_is_invented(header):
    assert not table(f"{header}\nAnn | 3 | 4 | 5 | 16\nBob | 7 | 8 | 9 | 1").unpivoted


def test_other_columns_beside_years_keep_their_values():
    found = table(
        "Area code 2021 | Name | 2020 | 2021 | Survey year\n"
        "101 | Adur | 5 | 6 | 2018\n102 | Arun | 8 | 9 | 2017"
    )
    assert details(found)[0] == [101, "Adur", 2020, 5, 2018]
    assert kinds(found)["Area code 2021"] == "number"


@pytest.mark.parametrize(
    ("title", "year"), [("Stock 2023", 2023), ("Source: census 2011", None), ("Index, 2015=100", None)]
)
def test_the_year_of_a_source_is_not_the_table_s(title, year):
    assert (
        describe("a.xlsx", table(f"Towns\n{title}\n|\n|\n|\nTown | N\nAyr | 1\nHull | 2"), "").first_year
        == year
    )


def test_dates_stay_dates_under_any_header():
    assert column("Record", ["25/03/2024"])[1] == [datetime.combine(date(2024, 3, 25), time())]


def test_a_short_table_that_touches_a_long_one():
    left = ["Payer | Paid", "Ann | 13", "Bob | 24", "Total | 37", *[" | "] * 9]
    right = ["Town | Units", *(f"town {chr(97 + n)} | {n * n}" for n in range(12))]
    payers, towns = tables("\n".join(f"{one} | {other}" for one, other in zip(left, right, strict=True)))
    assert (summed(payers, "Paid"), summed(towns, "Units")) == (37, 506)


def test_a_label_and_its_date_above_a_header_are_no_part_of_it():
    found = table(" | Extracted: | 2024-05-04\nTask | Owner | Units\nFiling | Ann | 3\nCalls | Bob | 4")
    assert list(found.frame) == ["Task", "Owner", "Units"]
