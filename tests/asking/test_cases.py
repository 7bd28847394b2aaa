"""No score on the case files may drop."""

from collections import Counter

import pytest

from geda.evaluation.cases import read_cases
from geda.evaluation.runner import Evaluation
from geda.progress import Progress
from geda.settings import Settings
from tests import needs

CASES = needs.ROOT / "tests" / "cases"
FRESH = sorted(path.name for path in (CASES / "fresh").iterdir() if path.is_dir())


def shares(path):
    outcomes = list(Evaluation().run(read_cases([path]), {"builtin": Settings()}, Progress()))
    assert [outcome.turns for outcome in outcomes if outcome.status == "error"] == []
    verdicts = Counter(outcome.verdict for outcome in outcomes)
    return 100 * verdicts["right"] / verdicts.total(), 100 * verdicts["wrong"] / verdicts.total()


@pytest.mark.parametrize("name", ["materials", "office", "traps"])
def test_the_projects_own_cases_are_all_right(name):
    assert shares(CASES / name / "cases.jsonl") == (100, 0)


@pytest.mark.parametrize("name", FRESH)
def test_other_fields(name):
    right, wrong = shares(CASES / "fresh" / name / "cases.jsonl")
    assert right >= 80
    assert wrong <= 4


@pytest.mark.parametrize(
    ("name", "least_right", "most_wrong"), [("workbooks/cases", 70, 10), ("public/nlv", 80, 10)]
)
def test_other_peoples_cases(name, least_right, most_wrong):
    right, wrong = shares(needs.shared("cases", f"{name}.jsonl"))
    assert right >= least_right
    assert wrong <= most_wrong
