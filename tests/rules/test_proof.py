"""The proof alone: a prompt beside a plan that is written out here, and the kinds of doubt that follow."""

from datetime import date

import pytest

from geda.assistant import Assistant, Context
from geda.plans.plan import Plan, call
from geda.rules import proof
from geda.rules.language.prompt import Prompt
from geda.rules.language.reading import read
from geda.rules.proof.claim import Claim
from geda.settings import Settings
from tests.rules.conftest import BOOKS

COUNT = {"stat": "count"}
CATS = [{"column": "Species", "values": ["Cat"]}]
NORTH, PAID = {"column": "Region", "values": ["North"]}, {"column": "Status", "values": ["Paid"]}


def total(of=None, stat="sum", where=(), by=None, **more):
    measure = {"stat": stat, "of": of, **more.pop("measure", {})}
    return "aggregate", {
        "measures": [measure],
        "where": where,
        "groups": [{"column": by}] if by else [],
        **more,
    }


def share(part, whole):
    return total("Revenue", where=whole, measure={"show_as": "share", "where": part})


def column(expression):
    return "add_column", {"expression": expression, "header": "X"}


# The workbook, the prompt, the plan, and the kind of doubt or None.
FIXTURES = [
    ("visits", "What is the total fee for cats, please?", total("Fee", where=CATS), None),
    ("visits", "How much are we owed?", total("Fee"), "word"),
    ("visits", "How many cats died?", total(None, "count", CATS), "word"),
    ("visits", "total fee for cats", total("Fee"), "word"),
    ("visits", "total fee in March", total("Fee"), "word"),
    ("visits", "total fee above 50", total("Fee"), "word"),
    ("visits", "total fee except for cats", total("Fee", where=CATS), "word"),
    ("visits", "median fee", total("Fee", "mean"), "word"),
    ("visits", "how many new owners", total("Owner", "distinct"), "word"),
    ("visits", "total fee", total("Fee", where=CATS), "figure"),
    ("visits", "how much was it for cats", total(None, "count", CATS), "figure"),
    ("visits", "which species has the highest fee", total("Fee"), "shape"),
    ("visits", "fee for all species together", total("Fee", by="Species"), "shape"),
    ("visits", "how many visits are there", ("look_up", {"columns": ["Visit"]}), "shape"),
    ("visits", "Add a total row for the fee", total("Fee"), "sentence"),
    ("visits", "Clear the Owner for V-3", ("look_up", {"columns": ["Owner"]}), "sentence"),
    ("visits", "How is the fee calculated?", total("Fee"), "sentence"),
    (
        "visits",
        "Fee ab April",
        total("Fee", where=[{"column": "Date", "op": ">=", "values": ["April"]}]),
        "sentence",
    ),
    (
        "orders",
        "Add data bars to Revenue",
        ("plot", {"measures": [{"of": "Revenue"}], "kind": "bar"}),
        "sentence",
    ),
    ("orders", "total revenue if it goes up", total("Revenue"), "sentence"),
    ("orders", "total cost", total("Unit Cost"), "sum"),
    ("orders", "overall margin %", total("Margin %", "mean"), "sum"),
    ("orders", "average margin %", total("Margin %", "mean"), None),
    ("orders", "percent change in revenue for North", share([NORTH], []), "shape"),
    ("orders", "what share of paid revenue is North", share([NORTH], [PAID]), None),
    ("orders", "what share of paid revenue is North", share([NORTH, PAID], []), "shape"),
    ("orders", "add a column X = (Revenue - Profit) / Qty", column("([Revenue] - [Profit]) / [Qty]"), None),
    ("orders", "add a column X = (Revenue - Profit) / Revenue", column("[Revenue] - [Profit]"), "shape"),
    ("orders", "add a column X = (Revenue - Profit) / Qty", column("[Revenue] - [Profit] / [Qty]"), "shape"),
    ("orders", "add a column X = revenue / total revenue", column("[Revenue] / [Revenue]"), "shape"),
    ("statement", "total amount", total("Amount"), "sum"),
    ("statement", "amount by account", total("Amount", by="Account"), None),
]


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return Assistant(Settings(home=tmp_path_factory.mktemp("home")), [], learn=False)


@pytest.mark.parametrize(("name", "prompt", "step", "kind"), FIXTURES)
def test_doubts(shared, name, prompt, step, kind):
    around = shared.surroundings(Context(workbooks=[BOOKS[name]]))
    reading = read(Prompt(prompt, date(2025, 1, 1)), around.catalog, {}, {})[0]
    plan = Plan(steps=[call(step[0], reading.entry.name, **step[1])])
    kinds = {doubt.kind for doubt in proof.doubts(Claim(reading, plan, around.library))}
    assert kind in kinds if kind else not kinds
