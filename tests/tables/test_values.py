from datetime import date, datetime, time, timedelta

import pytest

from geda.sheets import UNCALCULATED, CellError
from geda.tables.dates import month_number
from geda.tables.text import fold
from tests.tables.grids import column, table


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.50", "7"], [1234.5, 7]),
        (["1.234,50", "2.000"], [1234.5, 2000]),
        (["1\u202f234,5", "1 000"], [1234.5, 1000]),
        (["1'234.50", "1’000"], [1234.5, 1000]),
        (["12,34,567", "1,000"], [1234567, 1000]),
        (["(200.00)", "−3", "4-", "5 CR"], [-200, -3, -4, -5]),
        (["$1.2M", "-$5k", "$(7)"], [1.2e6, -5000, -7]),
        (["12*", "13 (a)", "14[2]", " 15 "], [12, 13, 14, 15]),
        (["1.5E+03", ".5", 2.0, "１２．５"], [1500, 0.5, 2, 12.5]),
    ],
)
def test_numbers_as_text(cells, values):
    found, read = column("Amount", cells)
    assert (found.kind, read, found.verbatim, found.readings) == ("number", values, False, {})


def test_signs_and_units():
    assert column("Fee", ["12,50 €", "3 €"])[0].currency == "EUR"
    assert column("Fee", ["CHF 12.50", "CHF 3.-"])[0].currency == "CHF"
    assert column("Fee", [1.0, 2.0], formats={"B2": "#,##0\\ [$€-407]"})[0].currency == "EUR"
    assert column("Fee", [1.0, 2.0], formats={"B2": "[$-409]0.00"})[0].currency is None
    share, values = column("Share", ["12.5%", "3 %"])
    assert (share.percent, values) == (True, [0.125, 0.03])
    mass, values = column("Mass", ["12 kg", "3.5kg"])
    assert (mass.unit, values) == ("kg", [12, 3.5])


def test_mixed_currencies_are_told_apart():
    found = table([["Item", "Fee"], ["a", "$5"], ["b", "€7"]])
    assert found.columns[1].currency is None
    assert found.frame["Currency"].tolist() == ["USD", "EUR"]


@pytest.mark.parametrize(
    "cells",
    [["0012", "12"], ["3A", "4A"], ["1st", "2nd"], ["5 kg", "3 g"], ["12345678901234567", "1"], ["1.2.10",
    "1.3.11"],
     ["2010-11", "2011-12"], ["Mar 14", "Mar 15"], ["NA", "None"], ["A*", "A"]],
)  # fmt: skip
def test_text_that_only_looks_like_something_else(cells):
    found, values = column("Thing", cells)
    assert (found.kind, values) == ("text", cells)


def test_a_format_s_leading_zeros_are_kept():
    assert column("Zip", [501.0, 10001.0], formats={"B2": "00000"})[1] == ["00501", "10001"]


def test_a_point_before_three_digits_is_ambiguous_until_another_column_settles_it():
    found, _ = column("Amount", ["1.234", "2.500"])
    assert {way: each.tolist() for way, each in found.readings.items()} == {
        "decimal point": [1.234, 2.5], "decimal comma": [1234, 2500],
    }  # fmt: skip
    settled = table([["Units", "Price"], ["1.234", "9,5"], ["2.500", "1,25"]])
    assert settled.frame["Units"].tolist() == [1234, 2500]
    assert not settled.columns[0].readings


def test_errors_and_stray_text_are_skipped():
    found, values = column("Pay", [1.0, CellError("#DIV/0!"), "see note", "n/a", 3.0, 4.0, ""])
    assert values == [1, None, None, None, 3, 4, None]
    assert found.skipped == {1: "#DIV/0!", 2: "see note", 3: "n/a"}


def test_formulas_without_values_are_reported():
    found = table([["Item", "Net"], ["a", UNCALCULATED], ["b", UNCALCULATED]])
    assert found.columns[1].kind == "number"
    assert found.frame["Net"].isna().all()
    assert "without their results" in found.notes[0]


@pytest.mark.parametrize(
    "text",
    ["2024-03-25", "2024/3/25", "25/03/2024", "3/25/24", "25.3.2024", "25-Mar-24", "March 25th, 2024",
    "25. März 2024",
     "25 mars 2024", "25 de marzo de 2024", "25 marzo 2024", "25 maart 2024", "Monday, 25 March 2024",
     "20240325",
     "2024-03-25T00:00:00Z", "3/25/2024 12:00 AM", 45376.0, date(2024, 3, 25)],
)  # fmt: skip
def test_dates(text):
    found, values = column("Date", [text, text])
    assert (found.kind, found.grain, values[0]) == ("date", "day", datetime(2024, 3, 25))


def test_day_or_month_first():
    assert column("Day", ["03/04/2023", "03/25/2023"])[1][0] == datetime(2023, 3, 4)
    assert column("Day", ["03/04/2023", "25/03/2023"])[1][0] == datetime(2023, 4, 3)
    assert list(column("Day", ["03/04/2023", "01/02/2023"])[0].readings) == ["day first", "month first"]
    settled = table([["Ordered", "Sent"], ["03/04/2023", "03/25/2023"], ["01/02/2023", "01/09/2023"]])
    assert settled.frame["Ordered"][0] == datetime(2023, 3, 4)


@pytest.mark.parametrize(
    ("name", "cells", "kind", "grain", "first"),
    [
        ("Month", [3.0, 4.0], "month", "day", 3),
        ("Month", ["03", "04"], "month", "day", 3),
        ("Periode", ["Août", "Décembre"], "month", "day", 8),
        ("Fiscal year", [2023.0, 2024.0], "year", "day", 2023),
        ("Units per year", [2023.0, 2024.0], "number", "day", 2023),
        ("When", ["Q2", "Q3"], "quarter", "day", 2),
        ("Month", ["2024-03", "2024-04"], "date", "month", datetime(2024, 3, 1)),
        ("Month", ["Mar 2024", "Apr 2024"], "date", "month", datetime(2024, 3, 1)),
        ("When", ["Q2 2024", "2024-Q3"], "date", "quarter", datetime(2024, 4, 1)),
        ("First name", ["April", "May"], "text", "day", "April"),
        ("Paid", [True, "FALSE"], "boolean", "day", 1),
        ("Spent", [timedelta(minutes=90), time(2)], "number", "day", 1.5),
        ("Starts", [time(9, 30), time(2)], "text", "day", "09:30"),
    ],
)
def test_kinds(name, cells, kind, grain, first):
    found, values = column(name, cells)
    assert (found.kind, found.grain, values[0]) == (kind, grain, first)


def test_spellings_of_a_category_are_made_one():
    found, values = column("City", ["Zürich", " zurich", "ZÜRICH\xa0", "Zürich", "New  York"])
    assert (values, found.verbatim) == ([*["Zürich"] * 4, "New York"], False)
    assert column("City", ["Bern", "Chur"])[0].verbatim


def test_helpers_for_prompts():
    assert fold("  Matériau\n GROSS ") == "materiau gross"
    assert [month_number(name) for name in ["Mrz", "févr.", "AGOSTO", "mrt", "dic", "Sept", "maybe"]] == [
        3,
        2,
        8,
        3,
        12,
        9,
        None,
    ]


def test_whole_numbers_among_fractions_stay_in_their_rows():
    found = table([["Invoice", "Amount"], ["a", 10], ["b", 20], ["c", 35], ["d", 0.3]])
    assert found.frame["Amount"].tolist() == [10, 20, 35, 0.3]


@pytest.mark.parametrize("ids", ["700000011,700000014", "40012,40017", "70000011,7000001456"])
def test_a_list_of_ids_is_no_decimal(ids):
    found, values = column("Parts", [ids, ids[::-1]])
    assert (found.kind, values) == ("text", [ids, ids[::-1]])


def test_long_decimals_after_a_comma_are_still_numbers():
    cells = ["0,30000000000000004", "52,520008", "1234,5678", "1234,5666666666666"]
    assert column("Reading", cells)[1] == [0.30000000000000004, 52.520008, 1234.5678, 1234.5666666666666]
