"""A prompt inherits only where it is a fragment or points back."""

import pytest

from geda.plans.plan import Plan, call
from geda.rules.thread import Thread
from tests.analysis.asking import book
from tests.rules.conftest import ORDERS, VISITS


@pytest.mark.parametrize(
    ("prompts", "value"),
    [
        ("average fee for cats >> and dogs?", 57.5),
        ("average fee for cats >> What is the total fee?", 250),
        ("total fee for cats >> How many visits were there in April?", 2),
        ("How many visits in March? >> and in total?", 5),
        ("how many visits in March >> how many were paid?", 1),
        ("add a column Double = fee * 2 >> What is the total fee?", 250),
        ("add a column >> total fee for dogs", 115),
        ("How many cats died? >> total fee for dogs", 115),
    ],
)
def test_answers(chat, prompts, value):
    answer = chat("visits")(*prompts.split(" >> "))
    assert (answer.value, answer.edits) == (value, [])


@pytest.mark.parametrize("declined", ["How many cats died?", "total fee for cats in 2019"])
def test_a_fragment_after_no_answer_is_only_offered(chat, declined):
    assert chat("visits")("total fee for dogs", declined, "and in April 2024?").status == "clarify"


@pytest.mark.parametrize("opening", ["For the orders", "Now", "And"])
def test_a_new_column_inherits_no_conditions(chat, opening):
    answer = chat("orders")("total revenue for North", f"{opening} add a column Twice = Revenue * 2")
    assert answer.edits
    assert "North" not in str(answer.plan)


def test_a_follow_up_stays_on_its_table(chat):
    both = book(Visits=VISITS, Orders=ORDERS)
    assert chat(both)("total fee for cats", "and North?").status != "answered"


def test_a_fragment_builds_on_a_plan_that_a_form_or_a_model_made(chat, assistant):
    around = assistant.surroundings(chat("visits").context)
    where = [{"column": "Species", "values": ["Cat"]}]
    plan = Plan(steps=[call("aggregate", "Visits", measures=[{"stat": "mean", "of": "Fee"}], where=where)])
    assert assistant.rules.answer("and for dogs?", Thread(plan=plan), around).value == 57.5
    query = Plan.model_validate({"steps": [{"sql": "SELECT 1"}]})
    assert assistant.rules.answer("and the fee for dogs?", Thread(plan=query), around).status == "clarify"


def test_a_deleted_definition_is_out_of_use_at_once(chat, assistant):
    ask = chat("orders")
    assert ask("loot means Profit", "total loot").value == 58
    assistant.memory.forget("loot")
    assert ask("total loot").status != "answered"
