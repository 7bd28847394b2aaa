"""Whatever is typed gets an answer, a question or a refusal. The tests' time limit catches a hang."""

import logging
import random
from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import data
from geda import limits
from geda.assistant import Assistant, Context, Conversation
from geda.rules.language import vocabulary
from geda.settings import Settings
from geda.sheets import Sheet, Workbook
from geda_functions import Unanswerable
from geda_functions.engine import expressions, periods
from geda_functions.engine.evaluate import evaluate

ORDERS = data.orders(30)
BUDGET = [
    ["Team", "Jan 2024", "Feb 2024", "Total"],
    ["Sales", 5, 0, 5],
    ["IT", "n/a", 7, 7],
    ["Total", 5, 7, 12],
]
WORKBOOKS = [data.workbook("Orders", ORDERS), Workbook("budget", "Budget.xlsx", [Sheet("Costs", BUDGET)])]
NAMES = [*ORDERS, *data.REGIONS, *data.CHANNELS, "SO-0000003", "Team", "IT", "costs", "orders"]
CUES = sorted(" ".join(words) for words in vocabulary.CUES)
GLUE = ["by", "in", "of", "and", "or", "for", "per", "to", "the", "with", "than", "not", "what is", ","]
LITERALS = [
    *(
        "0",
        "1",
        "3",
        "-5",
        "2.5",
        "50%",
        "1e400",
        "9" * 30,
        "$10",
        "EUR",
        "2023",
        "0000",
        "9999",
        "Q1",
        "FY24",
    ),
    *("March", "31 February 2024", "2024-13-45", "last 99999 years", "last month", "B2", "A1:ZZZ0", '"x"'),
    *("(", ")", "[", "*", "/", "=", ">", "\\", "{0}", "²", "İ", "合計", "\0", "\ud83d"),
]
OPENINGS = [
    "",
    "",
    "",
    "total",
    "add a column with",
    "plot",
    "compare",
    "how many",
    "which",
    "set",
    "forecast",
]


def salad(chance, length):
    kinds = chance.choices([NAMES, CUES, GLUE, LITERALS], [5, 3, 3, 2], k=length)
    return " ".join([chance.choice(OPENINGS), *map(chance.choice, kinds)])[: limits.RULES_PROMPT_CHARACTERS]


@pytest.fixture
def failures(caplog):
    """Asks each prompt in one conversation, and gives those that failed, with their tracebacks in the log."""
    caplog.set_level(logging.DEBUG, "geda.assistant")
    assistant, conversation = Assistant(Settings(), [], learn=False), Conversation()

    def ask_all(prompts):
        answers = {p: assistant.ask(p, conversation, Context(workbooks=WORKBOOKS)) for p in prompts}
        return {prompt: answer.text for prompt, answer in answers.items() if answer.status == "error"}

    return ask_all


def test_short_prompts_in_any_order(failures):
    chance = random.Random(1)
    assert failures(salad(chance, chance.randint(1, 6)) for _ in range(300)) == {}


def test_the_longest_prompts(failures):
    chance = random.Random(2)
    pieces = [
        "revenue ",
        "North and ",
        "(",
        "9",
        "1,",
        "a",
        "by region ",
        "2023-",
        "units * ",
        "not ",
        "'",
        "A1 ",
    ]
    repeated = [
        f"total {piece * limits.RULES_PROMPT_CHARACTERS}"[: limits.RULES_PROMPT_CHARACTERS]
        for piece in pieces
    ]
    assert failures([*repeated, *(salad(chance, 400) for _ in range(2))]) == {}


OPERANDS = st.sampled_from(["[Units]", "[Region]", "[Date]", "0", "-2.5", "1e999", '"x"', '""', "TODAY()"])
EXPRESSIONS = st.recursive(
    OPERANDS,
    lambda inner: (
        st.builds("({} {} {})".format, inner, st.sampled_from(list(expressions.PRECEDENCE)), inner)
        | st.builds(
            lambda name, operands: f"{name}({', '.join(operands[: expressions.FUNCTIONS[name][1]])})",
            st.sampled_from(list(expressions.FUNCTIONS)),
            st.lists(inner, min_size=3, max_size=3),
        )
    ),
    max_leaves=6,
)


@settings(max_examples=300)
@given(EXPRESSIONS)
def test_an_expression_has_a_value_for_each_row_or_is_refused(text):
    columns = ORDERS.astype({"Region": "category"})
    with suppress(Unanswerable):
        tree = expressions._parse(text)
        values = evaluate(tree, lambda name, _: columns[name], len(columns), date(2024, 1, 1))
        assert len(values) == len(columns)


@settings(max_examples=300)
@given(st.text('[]()"-+*/<>=&,.e019 IFx²', max_size=30), st.sampled_from([1, 1, 90, 2000]))
def test_any_text_is_an_expression_or_is_refused(text, times):
    with suppress(Unanswerable):
        assert isinstance(expressions.parse(text * times, ()), expressions.Node)


PARTS = st.sampled_from(
    ["FY", "Q", "H", "-", "..", "0000", "0001", "9999", "2024", "02", "31", "4", "May", "²"]
)


@settings(max_examples=500)
@given(st.lists(PARTS, max_size=6).map("".join), st.integers(1, 12))
def test_any_text_is_a_period_or_is_refused(text, fiscal_start):
    assert isinstance(periods.spoken(text), str)
    with suppress(Unanswerable):
        assert periods.parse(text, fiscal_start).grain in periods.MONTHS_IN
