"""No score on the case files may drop."""

from collections import Counter

import pytest

from geda.evaluation.cases import read_cases
from geda.evaluation.judging import judge
from tests import needs

CASES = needs.ROOT / "tests" / "cases"
FRESH = sorted(path.name for path in (CASES / "fresh").iterdir() if path.is_dir())


def shares(path, ask):
    verdicts = Counter()
    for case in read_cases([path]):
        answer = ask(list(case.files), *case.turns)
        assert answer.status != "error", (case.turns, answer.text)
        verdicts[judge(case.expect, answer)] += 1
    return 100 * verdicts["right"] / verdicts.total(), 100 * verdicts["wrong"] / verdicts.total()


@pytest.mark.parametrize("name", ["materials", "office", "traps"])
def test_the_projects_own_cases_are_all_right(name, ask):
    assert shares(CASES / name / "cases.jsonl", ask) == (100, 0)


@pytest.mark.parametrize("name", FRESH)
def test_other_fields(name, ask):
    right, wrong = shares(CASES / "fresh" / name / "cases.jsonl", ask)
    assert right >= 85
    assert wrong <= 3


@pytest.mark.parametrize(
    ("name", "least_right", "most_wrong"), [("workbooks/cases", 70, 10), ("public/nlv", 80, 10)]
)
def test_other_peoples_cases(name, least_right, most_wrong, ask):
    right, wrong = shares(needs.shared("cases", f"{name}.jsonl"), ask)
    assert right >= least_right
    assert wrong <= most_wrong
