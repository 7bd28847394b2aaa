"""The analyses, against figures from the standard library or worked out here."""

import math
import statistics
from datetime import date

import pytest

from tests.analysis.asking import ask, book, column

LOADS = [12, 15, 11, 14, 13, 16, 12, 95, 14, 15]
FUEL = [30, 36, 27, 35, 30, 41, 31, 44, 33, 39]
TOLLS = [5, 1, 4, 4, 2, 3, 5, 2, 1, 3]
TRIPS = book(
    Trips=[
        ["Trip ID", "Depot", "Load", "Fuel", "Tolls"],
        *(
            [f"T{n}", ["Ghent", "Lille"][n % 2], *row]
            for n, row in enumerate(zip(LOADS, FUEL, TOLLS, strict=True))
        ),
    ]
)
VISITS = [100, 112, 119, 133, 138, 152, 158, 171]


def monthly(values, first_year=2023):
    rows = [[date(first_year + n // 12, n % 12 + 1, 1), value] for n, value in enumerate(values)]
    return book(Clinic=[["Month", "Visits"], *rows])


def test_describe_gives_each_columns_figures():
    answer = ask(TRIPS, "Summarize the data")
    fuel = dict(zip(answer.table.columns, answer.table.rows[3], strict=True))
    assert (fuel["Column"], fuel["Values"], fuel["Total"], fuel["Lowest"]) == ("Fuel", 10, sum(FUEL), 27)
    assert fuel["Median"] == statistics.median(FUEL)
    assert fuel["Standard deviation"] == pytest.approx(statistics.stdev(FUEL))


def test_describe_keeps_the_filter():
    assert column(ask(TRIPS, "describe fuel for Lille"), "Total") == [sum(FUEL[1::2])]


def test_summarizing_by_something_is_a_plain_breakdown():
    assert ask(TRIPS, "summarize fuel by depot").table.rows == [
        ["Ghent", sum(FUEL[::2])],
        ["Lille", sum(FUEL[1::2])],
    ]


def test_correlation_has_its_figure_and_its_scatter_chart():
    answer = ask(TRIPS, "correlate load and fuel for Ghent")
    assert answer.value == pytest.approx(statistics.correlation(LOADS[::2], FUEL[::2]))
    assert (answer.chart.type, answer.chart.fields) == ("scatter", ["Load", "Fuel"])


def test_what_correlates_most():
    answer = ask(TRIPS, "what correlates most with fuel?")
    expected = {"Load": statistics.correlation(FUEL, LOADS), "Tolls": statistics.correlation(FUEL, TOLLS)}
    assert answer.value == max(expected, key=lambda name: abs(expected[name]))
    assert {row[0]: row[1] for row in answer.table.rows} == pytest.approx(expected)


def test_a_constant_has_no_correlation():
    flat = book(Data=[["Load", "Fuel"], *([n * 3, 5] for n in range(6))])
    assert ask(flat, "correlation between load and fuel").status == "unanswerable"


def test_outliers_lie_beyond_the_fences():
    answer = ask(TRIPS, "which trips have an unusual load?")
    assert answer.table.rows == [["T7", 95, 11, 16]]
    assert [source.range for source in answer.sources] == ["A9:C9"]
    assert ask(TRIPS, "are there any outliers in fuel?").value is False
    assert ask(TRIPS, "how many outliers are there in load for Ghent?").value == 0


def test_forecast_and_its_interval():
    size, x = len(VISITS), range(len(VISITS))
    slope, intercept = statistics.linear_regression(x, VISITS)
    error = math.sqrt(sum((y - intercept - slope * n) ** 2 for n, y in enumerate(VISITS)) / (size - 2))
    distance = (size - statistics.mean(x)) ** 2 / sum((n - statistics.mean(x)) ** 2 for n in x)
    middle, margin = intercept + slope * size, 2.4469 * error * math.sqrt(1 + 1 / size + distance)

    answer = ask(monthly(VISITS), "forecast visits for next month")

    assert answer.value == pytest.approx(middle)
    assert answer.table.rows[0][0] == "September"
    assert answer.table.rows[0][2:] == pytest.approx([middle - margin, middle + margin], rel=1e-4)


def test_forecast_follows_the_seasons():
    season = [0, 0, 0, 0, 0, 80, 120, 80, 0, 0, 0, 0]
    history = monthly([200 + 2 * n + season[n % 12] for n in range(36)], 2021)
    assert ask(history, "predict visits for July 2024").value == pytest.approx(200 + 2 * 42 + 120)


def test_a_month_that_has_only_begun_does_not_bend_the_trend():
    days = [
        date.fromordinal(day) for day in range(date(2023, 1, 1).toordinal(), date(2023, 7, 5).toordinal())
    ]
    answer = ask(
        book(Log=[["Date", "Visits"], *([day, 10] for day in days)]), "are visits trending up or down?"
    )
    assert "no clear trend" in answer.text
    assert column(answer, "Visits") == [310, 280, 310, 300, 310, 300]
    assert any("July is left out" in note for note in answer.notes)


@pytest.mark.parametrize(
    ("values", "prompt"),
    [
        (VISITS[:3], "forecast visits"),
        (VISITS, "forecast visits for the next 30 months"),
        (VISITS, "forecast visits for March 2023"),
    ],
)
def test_no_forecast_without_grounds(values, prompt):
    assert ask(monthly(values), prompt).status == "unanswerable"


HARVEST = book(
    Harvest="""
    Year | Crop  | Farm  | Tonnes
    2023 | Wheat | Upper | 100
    2023 | Oats  | Upper | 50
    2023 | Rye   | Lower | 30
    2023 | Wheat | Lower | 40
    2024 | Wheat | Upper | 90
    2024 | Oats  | Upper | 120
    2024 | Wheat | Lower | 45
    2024 | Spelt | Lower | 10
    """
)


def test_the_parts_of_a_change_add_up_to_it():
    answer = ask(HARVEST, "which crops drove the change in tonnes from 2023 to 2024?")
    parts = dict(zip(column(answer, "Crop"), column(answer, "Difference"), strict=True))
    assert parts == {"Oats": 70, "Spelt": 10, "Wheat": -5, "Rye": -30}
    assert sum(column(answer, "Share of the change")) == pytest.approx(1)
    assert answer.value == "Oats"


def test_why_follows_a_comparison_and_keeps_its_filter():
    answer = ask(HARVEST, "change in tonnes at Lower from 2023 to 2024", "why?")
    assert (answer.value, sum(column(answer, "Difference"))) == ("Rye", -15)


def test_an_outlier_stands_out_first():
    assert column(ask(TRIPS, "What stands out?"), "Finding")[0].startswith("Load has an outlier: 95 (T7)")


def test_what_stands_out_in_the_last_result():
    answer = ask(monthly(VISITS), "total visits by month", "What stands out?")
    assert [call["function"] for call in answer.plan["steps"]] == ["aggregate", "find_highlights"]
    assert f"rises by about {statistics.linear_regression(range(8), VISITS).slope:.2f}" in answer.text


def test_the_table_is_the_selected_one_else_the_last_else_a_question():
    both = book(Trips=TRIPS.sheets[0], Harvest=HARVEST.sheets[0])
    assert ask(both, "What stands out?").status == "clarify"
    assert ask(both, "total tonnes", "What stands out?").sources[0].sheet == "Harvest"
    assert ask(both, "total tonnes", "What stands out?", selection="Trips!B3").sources[0].sheet == "Trips"


def test_the_selection_is_summarized_and_charted():
    assert column(ask(TRIPS, "Summarize the selection", selection="Trips!D2:D4"), "Total") == [sum(FUEL[:3])]
    scores = book(Scores=[["Team", "Wins"], ["Blues", 5], ["Reds", 3]])
    assert ask(scores, "Chart the selection", selection="Scores!A1:B3").chart.series[0].values == [5, 3]


@pytest.mark.parametrize(
    "prompt",
    ["outliers in load for Paris", "total load excluding outliers", "what stands out in the weather?"],
)
def test_nothing_that_was_asked_is_dropped(prompt):
    assert ask(TRIPS, prompt).status in ("clarify", "unanswerable")


def test_a_value_named_like_an_analysis_stays_a_value():
    plans = book(Plans=[["Stage", "Hours"], ["Forecast", 4], ["Forecast", 5], ["Outlook", 7], ["Review", 1]])
    assert ask(plans, "total hours for forecast").value == 9
