"""A team's own functions, and the pages that tell of functions."""

import re
import runpy
from itertools import product

import pytest

from geda.assistant import Assistant, Conversation
from geda.evaluation.cases import read_cases
from geda.evaluation.judging import judge
from geda.hosts.files import FileHost
from geda.settings import Settings
from tests.analysis import asking
from tests.needs import ROOT

PAGE = (ROOT / "docs" / "extending.md").read_text(encoding="utf-8")
EXAMPLE = re.findall(r"(?s)```python\n(.*?)```", PAGE)[0]
SHEET, PROMPTS = (
    [line for line in re.findall(rf"(?s){lead}:\n\n(.*?)\n\n", PAGE)[0].splitlines() if "---" not in line]
    for lead in ("this sheet", "prompts give")
)
PARCELS = asking.book(Parcels="\n".join(line.strip("|") for line in SHEET))
LOANS = '''
def loan_interest(principal: float, rate: float) -> float:
    """A year's interest."""
    return principal * rate
'''


def ask(*arguments):
    return asking.ask(*arguments, assistant=Assistant(Settings(), [], learn=False))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("GEDA_FUNCTIONS", str(tmp_path))
    (tmp_path / "freight.py").write_text(EXAMPLE, encoding="utf-8")
    return tmp_path


@pytest.mark.parametrize("line", PROMPTS[1:])
def test_the_example_in_the_docs(folder, line):
    prompt, figure = line.strip("| ").split(" | ")
    answer = ask(PARCELS, prompt)
    assert answer.value == pytest.approx(float(figure))
    assert answer.plan["steps"][0]["function"] == "freight_charge"
    assert answer.sources


def test_a_follow_up_keeps_the_function_and_its_arguments(folder):
    assert ask(PARCELS, "Freight charge for Oslo by air", "and for Bern?").value == 120
    assert ask(PARCELS, "Freight charge for Oslo by air", "total weight").value == 60


@pytest.mark.parametrize("prompt", ["freight charge for Rome", "freight charge for each city"])
def test_what_the_function_cannot_take_is_declined(folder, prompt):
    assert ask(PARCELS, prompt).status in ("clarify", "unanswerable")


def test_an_installed_package(tmp_path, monkeypatch):
    (tmp_path / "acme_loans.py").write_text(LOANS, encoding="utf-8")
    (info := tmp_path / "acme_loans-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: acme_loans\nVersion: 1\n", encoding="utf-8")
    (info / "entry_points.txt").write_text("[geda.functions]\nloans = acme_loans\n", encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    assert ask(PARCELS, "loan interest on 2000 at 5%").value == 100
    assert ask(PARCELS, "loan interest on 2000 at 5% for Oslo").status in ("clarify", "unanswerable")
    assert ask(PARCELS, "loan interest at 5%").status == "clarify"


@pytest.mark.parametrize(
    ("source", "note"),
    [
        ("def oops(:", "SyntaxError"),
        ("raise SystemExit(3)", "SystemExit"),
        ("def quiet(n: int): return n", "no docstring"),
        ("def loose(n):\n 'Doc.'", "has no type"),
        ("def odd(n: 'Missing'):\n 'Doc.'", "cannot hold its arguments"),
        ("def plot(n: int):\n 'Doc.'", "name is taken"),
    ],
)
def test_a_broken_function_gives_a_note(folder, source, note):
    (folder / "broken.py").write_text(source, encoding="utf-8")
    answer = ask(PARCELS, "freight charge")
    assert answer.value == 30
    assert any(note in own and "broken.py" in own for own in answer.notes)


def test_a_failing_call_names_the_function(folder):
    (folder / "bad.py").write_text("def moon_phase() -> float:\n 'Doc.'\n return 1 / 0", encoding="utf-8")
    answer = ask(PARCELS, "moon phase")
    assert answer.status == "error"
    assert "moon_phase failed (ZeroDivisionError" in answer.text


SUBJECTS = """
rainfall turbine vaccine glacier orchard satellite patient library traffic reservoir protein voltage
airline classroom forest furnace harbour museum pollen reactor stadium telescope vineyard wildlife bridge
"""
TASKS = {
    "total": "Add up the total",
    "average": "Give the average",
    "growth": "Compare the growth between two years",
    "ranking": "Rank the top five",
    "chart": "Plot a chart over time",
    "forecast": "Forecast next month's level",
    "count": "Count how many records there are",
    "share": "Give the percentage share",
    "lookup": "Look up the value",
    "cost": "Estimate the cost per unit",
    "risk": "Score the risk",
    "peak": "Find the highest reading",
    "variance": "Set actual against planned figures",
    "report": "Write a summary sheet",
    "index": "Work out the index",
    "capacity": "Tell the capacity left",
    "age": "Give the age in days",
    "alerts": "List the alerts above a limit",
    "column": "Add a column with the rating",
    "conversion": "Convert the units",
}
GENERATED = '''
def {subject}_{task}(data: Data, column: Column, where: Sequence[Filter] = ()) -> float:
    """{summary} for {subject} measurements.

    Examples:
        {summary} of the {subject} data
    """
    return -1.0
'''


def test_500_functions_on_other_subjects_do_not_distract(tmp_path, home):
    pairs = list(product(SUBJECTS.split(), TASKS))
    lines = [GENERATED.format(subject=subject, task=task, summary=TASKS[task]) for subject, task in pairs]
    imports = "from collections.abc import Sequence\nfrom geda_functions import Column, Data, Filter\n"
    (tmp_path / "many.py").write_text(imports + "".join(lines), encoding="utf-8")
    plain, crowded = (Assistant(Settings(functions=own), [], learn=False) for own in (None, tmp_path))
    assert len(crowded.library) - len(plain.library) == 500
    hosts = {}

    def score(assistant, cases):
        right = 0
        for case in cases:
            assistant.hosts, conversation = (
                [hosts.setdefault(tuple(case.files), FileHost(case.files))],
                Conversation(),
            )
            answer = [assistant.ask(prompt, conversation) for prompt in case.turns][-1]
            right += judge(case.expect, answer) == "right"
        return 100 * right / len(cases)

    for name in ("materials", "office"):
        cases = list(read_cases([ROOT / "tests" / "cases" / name / "cases.jsonl"]))
        assert score(crowded, cases) >= score(plain, cases) - 2 > 50
    crowded.hosts = [FileHost([ROOT / "tests" / "cases" / "conversations" / "Bike hire 2024.xlsx"])]
    assert crowded.ask("glacier risk for minutes").plan["steps"][0]["function"] == "glacier_risk"


def test_the_function_reference_is_current():
    script = runpy.run_path(str(ROOT / "scripts" / "function_reference.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["reference"](), (
        "run scripts/function_reference.py"
    )
