"""SQL on the tidy tables: its results, its sources, and the checks on its data."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from geda.settings import Settings
from geda.sources.rates import CompanyRate
from tests.agent.asking import RIDES, assistant_for, run

SHOPS = [
    ["Shop", "Currency", "Amount", "Cost (GBP)", "Fee (EUR)"],
    ["North", "USD", 10, 1, 1],
    ["North", "USD", 30, 1, 1],
    ["South", "EUR", 7, 1, 1],
]
PLAN = [
    ["Team", "Scenario", "Spend"],
    *([t, s, n] for t, s, n in zip("AABB", ["Budget", "Actual"] * 2, (5, 6, 7, 9), strict=True)),
]


def cells(answer):
    return [source.range for source in answer.sources]


def test_a_total_row_is_not_counted_and_the_figure_has_its_currency_and_formula():
    answer = run("SELECT sum(Fare) FROM rides")
    assert (answer.value, answer.number_format, cells(answer)) == (42, '"€"#,##0.00', ["A2:D5"])
    assert answer.formula == "=SUM(Rides!$D$2:$D$5)"


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT sum(Minutes) FROM Rides WHERE Station = 'Quay'",
        "WITH q AS (SELECT * FROM Rides r WHERE r.Station = 'Quay') SELECT sum(Minutes) FROM q",
        "WITH Rides AS (SELECT * FROM Rides WHERE Station = 'Quay') SELECT sum(Minutes) FROM Rides",
        "SELECT sum(Minutes) FROM Rides JOIN Docks USING (Station) WHERE Zone = 'Harbour'",
    ],
)
def test_the_sources_are_the_rows_that_were_used(sql):
    answer = run(
        sql, Rides=RIDES, Docks=[["Station", "Zone"], ["Quay", "Harbour"], ["Park", "Town"], ["Hill", "Town"]]
    )
    assert answer.value == 30, answer.text
    assert [source.range for source in answer.sources if source.sheet == "Rides"] == ["A2:D2", "A4:D4"]


def test_scattered_rows_share_one_source():
    rows = [["Kind", "Weight"], *(["odd" if n % 2 else "even", n] for n in range(20))]
    (address,) = cells(run("SELECT sum(Weight) FROM Load WHERE Kind = 'odd'", Load=rows))
    assert address.split(",") == [f"A{row}:B{row}" for row in range(3, 22, 2)]


def test_a_grouped_result_has_a_chart_and_exact_typed_values():
    answer = run(
        "SELECT date_trunc('month', Day) AS Month, sum(Fare) * 1.1 AS Fare FROM Rides GROUP BY 1 ORDER BY 1"
    )
    assert answer.table.rows == [
        [date(2024, 1, 1), pytest.approx(14.3)],
        [date(2024, 2, 1), pytest.approx(31.9)],
    ]
    assert (answer.chart.fields, len(answer.chart.series[0].values)) == (["Day", "Fare (EUR)"], 2)


def test_raw_cells_hold_what_tidying_left_out():
    answer = run("SELECT number FROM cells WHERE sheet = 'Rides' AND row = 6 AND col = 'C'")
    assert (answer.value, cells(answer)) == (110, ["C6"])
    assert "total rows as well" in run("SELECT sum(number) FROM cells WHERE col = 'C'").notes[0]


@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        ("SELECT sum(Amount) FROM Shops", "several currencies"),
        (
            "WITH s AS (SELECT Shop, sum(Amount) AS a FROM Shops GROUP BY 1) SELECT sum(a) FROM s",
            "several curr",
        ),
        ("SELECT avg(x) FROM (SELECT Amount * 2 AS x FROM Shops)", "several currencies"),
        ("SELECT Shop FROM Shops ORDER BY Amount DESC LIMIT 1", "several currencies"),
        ("SELECT sum(Cost + Fee) FROM Shops", "adds GBP to EUR"),
        ("SELECT sum(Spend) FROM Plan", "versions of the same figures"),
        ("SELECT Team, sum(Spend) FROM Plan GROUP BY Team", "versions of the same figures"),
        ("SELECT 42", "must read one of"),
        ("SELECT Shop, 6 * 7 AS total FROM Shops", "must be computed"),
        ("WITH t AS (SELECT 1234 AS v) SELECT v FROM t, Shops LIMIT 1", "must be computed"),
        ("SELECT miles FROM Shops", 'The columns are "Shop"'),
        ("SELECT * FROM nowhere", "is not open"),
        ("SELECT * FROM 'private.csv'", "is not open"),
        ("DROP TABLE Shops", "Only one SELECT"),
        ("SELECT Shop FROM Shops, range(100000)", "over 10,000 rows"),
    ],
)
def test_what_the_checks_refuse(sql, reason):
    answer = run(sql, Shops=SHOPS, Plan=PLAN)
    assert (answer.status, reason in answer.text) == ("unanswerable", True), answer.text


@pytest.mark.parametrize(
    ("sql", "rows"),
    [
        ("SELECT sum(Amount) FROM Shops WHERE Shop = 'North'", [[40]]),
        ("SELECT Shop, sum(Amount) FROM Shops GROUP BY ALL ORDER BY 1", [["North", 40], ["South", 7]]),
        ("SELECT count(Amount) FROM Shops", [[3]]),
        ("SELECT sum(in_currency(Amount, 'EUR')) FROM Shops", [[27]]),
        ("SELECT count(*) FROM Shops s WHERE in_currency(s.Amount, 'EUR') > 6", [[2]]),
        ("SELECT sum(CASE WHEN Scenario = 'Actual' THEN Spend ELSE -Spend END) FROM Plan", [[3]]),
        ("SELECT sum(Spend) FILTER (Scenario = 'Actual') FROM Plan", [[15]]),
        (
            "SELECT (SELECT sum(Spend) FROM Plan WHERE Scenario = 'Actual') "
            "- sum(Spend) FROM Plan WHERE Scenario = 'Budget'",
            [[3]],
        ),
        ("SELECT Team, _row, _sheet_row FROM Plan WHERE Spend = 9", [["B", 4, 5]]),
    ],
)
def test_what_the_checks_allow(sql, rows):
    assistant = assistant_for(Settings(), Shops=SHOPS, Plan=PLAN)
    assistant.store.put(
        "settings", "company rates", [CompanyRate(source="USD", target="EUR", rate=0.5).model_dump()]
    )
    answer = assistant.rerun({"steps": [{"sql": sql}]})
    assert answer.table and answer.table.rows == rows, answer.text


def test_a_limit_that_cuts_a_tie_says_so():
    assert "tie" in run("SELECT Team FROM Plan GROUP BY 1 ORDER BY count(*) DESC LIMIT 1", Plan=PLAN).notes[0]
    assert not run("SELECT Station, count(*) AS n FROM Rides GROUP BY 1 ORDER BY n DESC LIMIT 1").notes


def test_dates_that_read_in_two_ways_are_asked_about_where_it_matters():
    rows = [["Day", "Units"], ["01/02/2024", 1], ["03/02/2024", 2], ["02/01/2024", 4]]
    assert run("SELECT sum(Units) FROM Log WHERE month(Day) = 2", Log=rows).status == "clarify"
    assert run("SELECT sum(Units) FROM Log WHERE year(Day) = 2024", Log=rows).value == 7


WORDS = "SELECT * FROM Rides cells r1 WHERE Fare Station = 'Quay' ( ) , sum( in_currency( 'EUR' "
WORDS += "GROUP ORDER BY 1 ALL LIMIT UNION JOIN AS x"


@settings(max_examples=150)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=9), st.sampled_from(["", "SELECT Fare FROM Rides "]))
def test_any_sql_gets_an_answer_or_a_reason(words, start):
    assert "GEDA failed" not in run(start + " ".join(words)).text
