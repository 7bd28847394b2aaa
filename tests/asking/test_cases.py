"""No case may turn wrong, and few may slip from an answer to an offer."""

import pytest

from geda.assistant import Assistant, Conversation
from geda.evaluation.cases import read_cases
from geda.evaluation.judging import judge
from geda.hosts.files import FileHost
from geda.settings import Settings
from tests import needs

CASES = needs.ROOT / "tests" / "cases"
FRESH = sorted(path.name for path in (CASES / "fresh").iterdir() if path.is_dir())
# By the start of their last prompt. A case that is mended must leave this list.
KNOWN_WRONG = (
    "What's Vienna Red's 2024 volume sold worth",
    "Average talk time for each agent",  # its label leaves out the calls that nobody took
    "average wrap up time by team",  # likewise
    "Which month did we sell the fewest copies",  # its label spells the month as the header does
    "How old is our oldest member?",  # these three show the figure, but beside whose it is
    "What date was the first load of Braeburn",
    "What's the highest monthly figure for Mowers",
)


@pytest.fixture(scope="module")
def assistant(tmp_path_factory):
    return Assistant(Settings(home=tmp_path_factory.mktemp("home")), [], learn=False)


@pytest.fixture
def no_offers(monkeypatch):
    """Finding them takes most of the time, and makes no answer right or wrong."""
    monkeypatch.setattr("geda.rules.offers.search.best_offers", lambda turn, first: [])


def last_answer(assistant, case, *more):
    assistant.hosts, conversation = [FileHost(case.files)], Conversation()
    return [assistant.ask(prompt, conversation) for prompt in (*case.turns, *more)][-1]


def verdicts(assistant, path):
    found = [(case, last_answer(assistant, case)) for case in read_cases([path])]
    assert [case.turns for case, answer in found if answer.status == "error"] == []
    return [(case, answer, judge(case.expect, answer)) for case, answer in found]


def share(found, verdict):
    return 100 * sum(own == verdict for _, _, own in found) / len(found)


def is_one_click_away(assistant, case, answer):
    replies = (last_answer(assistant, case, option) for option in answer.options[:3])
    return any(judge(case.expect, reply) == "right" for reply in replies)


@pytest.mark.parametrize("name", ["materials", "office", "traps"])
def test_the_projects_own_cases_are_right_at_once_or_after_one_click(assistant, name):
    found = verdicts(assistant, CASES / name / "cases.jsonl")
    missed = [(case, answer, own) for case, answer, own in found if own != "right"]
    assert [case.turns for case, _, own in missed if own == "wrong" or "seed" in case.tags] == []
    assert [case.turns for case, answer, _ in missed if not is_one_click_away(assistant, case, answer)] == []
    assert share(found, "right") >= 85


@pytest.mark.parametrize("name", FRESH)
def test_other_fields(assistant, no_offers, name):
    found = verdicts(assistant, CASES / "fresh" / name / "cases.jsonl")
    listed = [case.turns for case, _, _ in found if case.turns[-1].startswith(KNOWN_WRONG)]
    assert [case.turns for case, _, own in found if own == "wrong"] == listed
    assert share(found, "right") >= 60


def test_offers_on_other_fields(assistant):
    found = verdicts(assistant, CASES / "fresh" / "18" / "cases.jsonl")
    near = [own == "right" or is_one_click_away(assistant, case, answer) for case, answer, own in found]
    assert sum(near) >= 94


@pytest.mark.parametrize(("name", "least_right"), [("workbooks/cases", 65), ("public/nlv", 65)])
def test_other_peoples_cases(assistant, no_offers, name, least_right):
    found = verdicts(assistant, needs.shared("cases", f"{name}.jsonl"))
    assert share(found, "right") >= least_right
    assert share(found, "wrong") <= 3
