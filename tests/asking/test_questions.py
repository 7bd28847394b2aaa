"""Kinds of question on one small table, against figures worked out by hand."""

from datetime import date

import pytest

from geda.assistant import Assistant, Conversation
from geda.hosts.files import FileHost
from geda.settings import Settings
from geda.sources.rates import CompanyRate

JOBS = [
    ["Job", "Date", "Crew", "Trade", "Hours", "Gross Fee (EUR)", "Net Fee (EUR)", "Rush"],
    ["J-1", date(2023, 2, 10), "Alba", "Cans", 2, 120, 100, "Yes"],
    ["J-2", date(2023, 5, 2), "Borg", "Roofing", 4, 360, 300, "No"],
    ["J-3", date(2023, 11, 20), "Alba", "Roofing", 6, 240, 200, "No"],
    ["J-4", date(2024, 1, 15), "Cruz", "New", 1, 60, 50, "Yes"],
    ["J-5", date(2024, 2, 1), "Borg", "Cans", 8, 960, 800, "No"],
    ["J-6", date(2024, 3, 30), "Alba", "Roofing", 3, 180, 150, "No"],
]


@pytest.fixture
def jobs(book):
    return book("Jobs.xlsx", Jobs=JOBS)


@pytest.mark.parametrize(
    ("prompts", "value"),
    [
        ("median hours", 3.5),
        ("90th percentile of hours", 7),
        ("net fee per hour for Alba", 450 / 11),
        ("how many jobs took between 3 and 6 hours", 3),
        ("how many jobs are rush or over 5 hours", 4),
        ("hours not by Alba", 13),
        ("hours for cans", 10),
        ("how many new jobs are there", 1),
        ("hours since 1 February 2024", 11),
        ("hours before May 2023", 2),
        ("which crew has the second highest net fee?", "Alba"),
        ("most common trade", "Roofing"),
        ("what share of jobs are rush?", 1 / 3),
        ("net fee growth in 2024", 2 / 3),
        ("did Borg work more hours than Alba?", True),
        ("are all jobs under 8 hours?", False),
        ("total hours of the top 2 crews", 23),
        ("how many crews have more than one job", 2),
        ("hours in Q1 2024 >> and the year before?", 2),
        ("hours for Alba >> what about Borg >> in 2023 only", 4),
        ("hours by crew >> which is the lowest?", "Cruz"),
        ("hours by crew >> what is the average of those?", 8),
        ("which crew has the most hours? >> what is their net fee?", 1100),
        ("total fee >> net", 1600),
        ("hours in February >> 2024", 8),
        ("hours on 01/02/2024 >> 1 February 2024", 8),
    ],
)
def test_one_figure(jobs, ask, prompts, value):
    answer = ask(jobs, *prompts.split(" >> "))
    assert answer.value == (pytest.approx(value) if isinstance(value, float) else value), answer.text
    assert answer.sources
    assert answer.reading


@pytest.mark.parametrize(
    ("prompt", "rows"),
    [
        ("cumulative hours by year", [[2023, 12, 12], [2024, 12, 24]]),
        ("crews with more than 10 hours", [["Alba", 11], ["Borg", 12]]),
        ("top crew in each year by hours", [[2023, "Alba", 8], [2024, "Borg", 8]]),
        ("which crews worked in 2024 but not in 2023", [["Cruz"]]),
    ],
)
def test_tables(jobs, ask, prompt, rows):
    assert ask(jobs, prompt).table.rows == rows


@pytest.mark.parametrize(
    ("prompt", "said"),
    [
        ("hours for the Dunn crew", "Crew has Alba, Borg and Cruz"),
        ("hours in 2021", "it covers 10 February 2023 to 30 March 2024"),
        ("hours of cancelled jobs", "'cancelled'"),
        ("average wait", "'wait'"),
        ("hours by postcode", "'postcode'"),
        ("which job comes after J-2", "J-2"),
    ],
)
def test_what_the_data_lacks_is_said_and_never_dropped(jobs, ask, prompt, said):
    answer = ask(jobs, prompt)
    assert answer.status in ("clarify", "unanswerable")
    assert said in answer.text


def test_a_fiscal_year_is_named_after_its_end(jobs, ask):
    assert ask(jobs, "hours in FY2024", fiscal_year_start=4).value == 22


def test_a_single_figure_shows_its_own_cell(jobs, ask):
    assert [source.range for source in ask(jobs, "hours of J-3").sources] == ["E4"]


def test_definitions_and_choices_are_kept_until_forgotten(jobs, ask):
    assert ask(jobs, "takings means Gross Fee").status == "chat"
    assert ask(jobs, "total fee", "Net Fee").value == 1600
    assert ask(jobs, "takings for Cruz").value == 60
    assert "as you told me" in ask(jobs, "total fee").notes[-1]
    ask(jobs, "forget fee")
    assert ask(jobs, "total fee").options == ["Gross Fee", "Net Fee"]


def test_a_correction_is_learned(book, ask):
    path = book("Book.xlsx", Sales=[["Shop", "Sales", "Net"], ["Ely", 10, 7], ["Rye", 20, 15]])
    assert ask(path, "total revenue").value == 30
    assert ask(path, "total revenue", "no, I meant net").value == 22
    assert ask(path, "revenue for Ely").value == 7


def test_company_rates_beat_the_ecb(jobs):
    assistant = Assistant(Settings(), [FileHost([jobs])])
    assistant.rates.set_company_rates([CompanyRate(source="USD", target="EUR", rate=0.5, year=2023)])
    answer = assistant.ask("net fee in 2023 in dollars")
    assert answer.value == 1200
    assert "your company rate" in answer.notes[0]


def test_a_plan_runs_again_on_changed_data(book, jobs):
    assistant = Assistant(Settings(), [FileHost([jobs])])
    plan = assistant.ask("hours for Cruz", Conversation()).plan
    book("Jobs.xlsx", Jobs=[*JOBS, ["J-7", date(2024, 4, 1), "Cruz", "New", 40, 1, 1, "No"]])
    assert assistant.rerun(plan).value == 41


def test_without_a_proof_five_functions_are_retrieved(jobs, ask):
    functions = ask(jobs, "draw the hours of each gang").functions
    assert len(functions) == 5
    assert "plot" in functions
