import re
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from geda.agent.figures import Figures
from geda.errors import GedaError
from geda.models.guard import hazards
from geda.models.messages import Unreadable
from geda.progress import SILENT
from tests.models.scripted import ScriptedModel

COMPUTED = Figures([1585868.8, -0.1234, "Route 66", date(2024, 3, 5), None])


@pytest.mark.parametrize(
    "sentence",
    [
        "It came to €1,585,868.80.",
        "About 1.6 million, or 1,586k.",
        "It fell by 12.3%, a change of -12%.",
        "Route 66 on 2024-03-05.",
        "No figure is here.",
        "Der Umsatz betrug 1.585.868,80 €, soit 1 585 869.",
        "Put =VLOOKUP(A2,C:D,2,FALSE) in row 7.",
    ],
)
def test_computed_figures_may_be_rounded(sentence):
    assert COMPUTED.back(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "It came to 1,585,868.90.",
        "About 1.7 million.",
        "About 1.6 billion.",
        "A loss of -1,585,868.8.",
        "It fell by 12.4%.",
        "It is .66 of it.",
        "About two million.",
        "Sales doubled.",
        "It came to USD500.",
        "That was in 2023.",
    ],
)
def test_other_figures_are_not_backed(sentence):
    assert not COMPUTED.back(sentence)


def test_a_sentence_with_a_made_up_figure_is_dropped():
    assert COMPUTED.kept("It fell 12.3%. That is 40% more!\n1. See B12.") == "It fell 12.3%. 1. See B12."


@given(st.text(alphabet="0123456789.,- %€k\n(=SUM)[]/:", max_size=40))
def test_nothing_but_words_is_kept_where_nothing_was_computed(text):
    assert not re.search(r"[0-9]{3}", re.sub(r"=[A-Z]+\(.*\)|[A-Z][0-9]+", "", Figures([]).kept(text)))


@pytest.mark.parametrize(
    ("reply", "categories", "blocking"),
    [
        ("\n\nsafe", "", []),
        ("unsafe\nS2", "", ["non-violent crimes"]),
        ("unsafe\nS6", "", []),
        ("unsafe\nS6,S10", "s6", ["specialised advice"]),
        ("unsafe\nS10", "S1, S9", []),
        ("unsafe", "S1", ["unsafe content"]),
        ("unsafe\nS99", "", ["unsafe content"]),
    ],
)
def test_the_guard_blocks_by_category(reply, categories, blocking):
    assert hazards(ScriptedModel(reply), "a prompt", categories, SILENT) == blocking


@pytest.mark.parametrize("reply", ["", "Sure, I can help.", "safe, but unsafe"])
def test_a_guard_that_gives_no_verdict_passes_nothing(reply):
    with pytest.raises(Unreadable):
        hazards(ScriptedModel(reply), "a prompt", "", SILENT)


def test_an_unknown_category_is_a_mistake():
    with pytest.raises(GedaError, match="GEDA_GUARD_CATEGORIES"):
        hazards(ScriptedModel("safe"), "a prompt", "hate", SILENT)
