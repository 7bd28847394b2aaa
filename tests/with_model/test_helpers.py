"""The guard and vision models, and a model's help in reading a sheet."""

from functools import partial

import pytest

from geda.assistant import Context, Conversation
from geda.models.messages import ServerFault
from geda.planning.model.layout import borne_out, lay_out
from geda.planning.model.metadata import Filler
from geda.progress import SILENT
from geda.sheets import Box, Sheet
from tests.models.scripted import ScriptedModel
from tests.with_model.asking import RIDES, assistant_with, cells, total


def test_a_blocked_prompt_reaches_no_planner_then_or_later():
    assistant, conversation = assistant_with(total("Fare")), Conversation()
    assistant.guard = ScriptedModel("unsafe\nS2", "safe")
    answer = assistant.ask("Total fare, to hide it from the tax office", conversation)
    assert (answer.status, answer.value) == ("unanswerable", None)
    assert "non-violent crimes" in answer.text
    assert assistant.ask("Total fare", conversation).status == "answered"
    assert "tax office" not in assistant.model.seen


def test_nothing_passes_a_guard_that_is_down():
    assistant = assistant_with()
    assistant.guard = ScriptedModel(ServerFault(None))
    assert assistant.ask("Total fare").status == "error"


@pytest.mark.parametrize("prompt", ["Which is the highest?", "Describe the chart"])
def test_the_vision_model_speaks_beside_the_computed_answer(prompt):
    assistant, conversation = assistant_with(), Conversation()
    assistant.model, assistant.vision = None, ScriptedModel("One bar towers. It is 123456 high.")
    assistant.ask("Bar chart of total minutes by station", conversation)
    answer = assistant.ask(prompt, conversation, Context(chart_image=b"PNG"))
    assert answer.status == "answered"
    assert "What the vision model sees, not computed: One bar towers." in answer.notes
    assert assistant.vision.requests[0].messages[0].image == b"PNG"
    other = assistant.ask("How many rides are there?", conversation, Context(chart_image=b"PNG"))
    assert (other.value, len(assistant.vision.requests)) == (len(RIDES), 1)


POLISH = [["Wyrób", "Przychód"], ["Stół", 10], ["Szafa", 32]]


def filling(*replies):
    assistant = assistant_with()
    assistant.model, model = None, ScriptedModel(*replies)
    assistant.librarian.fill = Filler(model, share_values=True)
    return assistant, model


def test_a_model_fills_what_the_names_spell_out_and_the_rules_missed():
    said = {"language": "pl", "kind": "sales", "country": "DE", "currency": "EUR", "year": 2019}
    assistant, model = filling(said, {"Wyrób": "Sales", "Przychód": "Sales"})
    (table,) = assistant.tables(cells("Zestawienie Niemcy.xlsx", *POLISH))
    assert (table.kind, table.country) == ("sales", "DE")
    assert (table.currency, table.first_year) == (None, None)  # nothing in the names says so
    assert table.columns[0].standard_name == "Wyrób"
    assistant.tables(cells("Zestawienie Niemcy.xlsx", *POLISH, ["Regał", 5]))
    assert len(model.requests) == 2  # an edit asks nothing again


def test_a_translated_header_can_be_asked_for_and_is_noted():
    assistant, _ = filling({"language": "pl"}, {"Wyrób": "Product", "Przychód": "Sales"})
    assistant.model = ScriptedModel(ServerFault(None))
    answer = assistant.ask("total sales", context=cells("Zestawienie.xlsx", *POLISH))
    assert answer.value == 42
    assert any("Przychód as Sales" in note for note in answer.notes)


def test_a_table_that_the_rules_know_or_a_model_that_is_down_changes_nothing():
    assistant, model = filling(ServerFault(None))
    assistant.tables(cells("Sales France 2023.xlsx", ["Product", "Sales"], ["Desk", 1], ["Lamp", 2]))
    assert model.requests == []
    assert assistant.tables(cells("Zestawienie.xlsx", *POLISH))[0].kind is None


SHEET = Sheet("S", [["Memo", "", ""], ["Item", "Kg", "Box"], ["Ash", 1, 5], ["Elm", 2, 6], ["Oak", 3, 7]])


@pytest.mark.parametrize(
    ("address", "header_rows", "holds"),
    [
        ("A2:C5", 1, True),
        ("A1:C5", 2, True),
        ("A3:C5", 1, False),  # figures as a header
        ("A2:C4", 1, False),  # a row left out
        ("A2:B5", 1, False),  # a column left out
        ("A2:C5", 0, False),
        ("A2:C5", 4, False),
        ("F9:G12", 1, False),
    ],
)
def test_the_cells_must_bear_a_layout_out(address, header_rows, holds):
    assert borne_out(SHEET, Box.parse(address), header_rows) == holds


def test_a_proposed_layout_is_read_and_noted(monkeypatch):
    monkeypatch.setattr("geda.tables.Follower.find_tables", lambda self, sheet: [])
    assistant, model = assistant_with(), ScriptedModel({"range": "A2:C99", "header_rows": 1})
    assistant.model, assistant.librarian.lay_out = None, partial(lay_out, model, False)
    answer = assistant.ask("total kg", context=cells("Yard.xlsx", *SHEET.rows))
    assert answer.value == 6
    assert any("A model chose Sheet1!A2:C5" in note for note in answer.notes)
    assert "Ash" not in model.seen


@pytest.mark.parametrize(
    "reply", [{"range": None}, {"range": "A2:C5", "header_rows": "1"}, "no", ServerFault(None)]
)
def test_a_layout_that_is_none(reply):
    assert lay_out(ScriptedModel(reply), True, SHEET, SILENT) == []
