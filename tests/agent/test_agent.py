"""The agent's turns, with a scripted model."""

import json
import shutil

import pytest
from pydantic_ai.exceptions import ModelConnectionError

from geda import limits
from geda.assistant import Assistant, Context, Conversation
from geda.assistant.ability import Ability
from geda.assistant.conversation import ConversationFolder
from geda.assistant.exam import _QUESTIONS, examine
from geda.hosts.files import FileHost
from geda.progress import SILENT, Progress
from geda.settings import Settings
from geda.store import Store
from tests import needs
from tests.agent.asking import RIDES, assistant_for, assistant_with, total
from tests.models.scripted import ScriptedModel, calls, scripted_server

BY_STATION = "SELECT Station, sum(Minutes) AS Minutes FROM Rides GROUP BY 1 ORDER BY 1"
DOWN = ModelConnectionError("scripted", "refused")


def test_one_call_answers_with_its_reading_steps_and_usage_and_the_plan_replays():
    assistant, done = assistant_with(total("Fare")), []
    answer = assistant.ask(
        "Wat brachten de ritten op?", context=Context(progress=Progress(on_action=done.append))
    )
    assert (answer.text, answer.reading, done) == (
        "Total Fare: €42.00.",
        "Total Fare; from Hire.xlsx",
        ["Total Fare"],
    )
    assert (answer.planner, answer.usage.calls, answer.steps[0].code.language) == ("model", 1, "sql")
    assert len(answer.functions) == 5 and {*answer.functions, "query", "finish"} < set(assistant.model.tools)
    assert '"Station" (B) text, "Quay"' in assistant.model.seen
    assert assistant.rerun(json.loads(json.dumps(answer.plan))).value == 42


def test_the_model_is_not_held_to_the_words_of_the_prompt():
    assert assistant_with(total("Minutes")).ask("Total fare at Quay in 2024").value == 110


def test_the_plan_is_only_the_steps_that_the_answer_rests_on():
    assistant = assistant_with(
        calls("read_range", range="Rides!A1:D2") + calls("query", sql=BY_STATION),
        calls(
            "finish",
            function="aggregate",
            arguments={"data": "r2", "measures": [{"stat": "max", "of": "Minutes"}]},
        ),
    )
    answer = assistant.ask("The most minutes of any station")
    assert (answer.value, [step["name"] for step in answer.plan["steps"]]) == (50, ["r2", "r3"])
    assert 'B2="Quay"' in assistant.model.seen
    assert assistant.rerun(answer.plan).value == 50


def test_a_follow_up_can_read_the_last_answers_result():
    assistant, conversation = (
        assistant_with(calls("finish", sql=BY_STATION), calls("finish", result="r1", chart="pie"), "Bye"),
        Conversation(),
    )
    _, drawn, chat = (
        assistant.ask(prompt, conversation) for prompt in ("Minutes by station", "As a pie", "Bye")
    )
    assert (drawn.chart.type, assistant.rerun(drawn.plan).chart, chat.status) == ("pie", drawn.chart, "chat")


def test_a_failed_check_goes_back_and_stops_the_calls_after_it():
    wrong = calls("query", sql="SELECT sum(Fare) FROM Rides WHERE Station = 'Qay'") + calls(
        "finish", result="r1"
    )
    assistant = assistant_with(
        wrong, calls("finish", sql="SELECT sum(Fare) FROM Rides WHERE Station = 'quay'")
    )
    assert assistant.ask("Fare at Qay").value == 12
    assert "no value 'Qay': the nearest are 'Quay'" in assistant.model.requests[1]


def test_an_empty_result_is_shown_to_the_model_before_it_is_the_answer():
    empty = calls("finish", sql="SELECT sum(Fare) FROM Rides WHERE year(Day) = 2019")
    assistant = assistant_with(
        empty, calls("finish", status="unanswerable", text="The rides are all in 2024.")
    )
    answer = assistant.ask("Fare in 2019")
    assert (answer.status, answer.text) == ("unanswerable", "The rides are all in 2024.")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("De ritten brachten {value} op.", "De ritten brachten €42.00 op."),
        ("It came to 42. That is 17% more.", "It came to 42."),
        ("It came to 43.", "Fare: €42.00."),
        ("Rides did well.", "Fare: €42.00. Rides did well."),
    ],
)
def test_every_figure_in_the_text_comes_from_a_result(text, shown):
    reply = calls("finish", sql="SELECT sum(Fare) AS Fare FROM Rides", about="Fare of 999 rides", text=text)
    assert assistant_with(reply).ask("Total fare").text == shown


def test_words_without_a_result_hold_no_figure():
    answer = assistant_with("Hello! The total is 1,234.").ask("Hi")
    assert (answer.status, answer.text, answer.value) == ("chat", "Hello!", None)


def test_any_result_becomes_a_chart_a_sheet_or_a_column():
    ranks = "SELECT _row, rank() OVER (ORDER BY Fare DESC) AS Place FROM Rides"
    column = {"result": "r1", "table": "Rides", "column": "Place"}
    assistant = assistant_with(
        calls("finish", sql=BY_STATION, chart="pie"),
        calls("query", sql=BY_STATION) + calls("finish", function="add_sheet", arguments={"data": "r1"}),
        calls("query", sql=ranks) + calls("finish", function="add_result_column", arguments=column),
    )
    drawn, sheet, added = (assistant.ask(prompt) for prompt in ("As a pie", "On a sheet", "Rank them"))
    assert (drawn.chart.type, drawn.show, drawn.chart.series[0].values) == ("pie", "chart", [50, 30, 30])
    assert sheet.edits[0].rows == [["Hill", 50], ["Park", 30], ["Quay", 30]]
    assert (added.edits[0].header, added.edits[0].values) == ("Place", [4, 2, 3, 1])


def test_the_draft_shows_an_edit_and_a_step_can_be_taken_back():
    def column(expression):
        return calls("add_column", data="Rides", expression=expression, header="Rate")

    assistant = assistant_with(
        column("[Minutes] / [Fare]") + calls("read_range", range="Rides!E2"),
        calls("take_back", step="r1") + column("[Fare] / [Minutes]") + calls("finish"),
    )
    (edit,) = assistant.ask("Add the fare for a minute").edits
    assert "E2=2.5" in assistant.model.requests[1]
    assert (edit.column, edit.values[0]) == ("E", 0.4)


def test_more_functions_are_found_by_name_or_purpose():
    assistant = assistant_with(
        calls("find_functions", names=["correlate"], purpose="predict next year"), "Hello"
    )
    assistant.ask("Total fare")
    assert {"correlate", "forecast"} < set(assistant.model.tools)


def test_a_function_that_is_not_on_offer_can_be_called_at_once():
    assistant = assistant_with(calls("freeze_panes", sheet="Rides") + calls("finish"))
    assert assistant.ask("Which station has the highest total fare?").edits[0].kind == "operation"
    assert "freeze_panes" not in assistant.model.tools


def test_a_question_back_and_its_reply_outlive_a_restart(home):
    conversation, folder = Conversation(), ConversationFolder(home)
    asking = calls("ask_user", question="Fare or minutes?", options=["Fare", "Minutes"])
    assert assistant_with(asking).ask("Total", conversation).options == ["Fare", "Minutes"]
    folder.save("mine", conversation)
    restarted = assistant_with(total("Fare"))
    assert restarted.ask("Fare", folder.load("mine")).value == 42
    assert "GEDA: Fare or minutes?" in restarted.model.seen


def test_how_dates_are_written_is_put_to_the_user():
    sheets = {"Log": [["Day", "Units"], ["01/02/2024", 1], ["03/02/2024", 2], ["02/01/2024", 4]]}
    reply, conversation = (
        calls("finish", sql="SELECT sum(Units) FROM Log WHERE month(Day) = 2"),
        Conversation(),
    )
    assistant = assistant_with(reply, reply, sheets=sheets)
    option = next(
        one for one in assistant.ask("Units in February", conversation).options if one.startswith("day")
    )
    assert assistant.ask(option, conversation).value == 3


def test_where_the_model_is_down_the_rules_reply_as_they_would_alone_and_say_why():
    answer = assistant_with(DOWN).ask("Total fare")
    assert (answer.value, answer.planner, "cannot be reached" in answer.notes[0]) == (42, "builtin", True)
    other = assistant_with(DOWN).ask("Wat brachten de ritten op?")
    assert (other.value, "cannot be reached" in " ".join([other.text, *other.notes])) == (None, True)


def test_auto_asks_the_model_only_without_a_proof():
    assistant = assistant_with(total("Fare"), planner="auto")
    assert [assistant.ask(prompt).planner for prompt in ("Total fare", "Wat brachten ze op?")] == [
        "builtin",
        "model",
    ]


@pytest.mark.parametrize(
    ("reply", "requests"),
    [(calls("find_tables"), limits.AGENT_CALLS), (calls("query", sql="?"), 4), (calls("nonesuch"), 4)],
)
def test_a_model_that_never_finishes_is_stopped(reply, requests):
    assistant = assistant_with(*[reply] * 50)
    assert assistant.ask("Wat brachten de ritten op?").status != "answered"
    assert len(assistant.model.requests) == requests


def test_a_long_prompt_needs_a_model():
    prompt = "Total fare. " + "Some background. " * 1000
    assert assistant_with(total("Fare")).ask(prompt).value == 42
    assert "needs a language model" in assistant_for(Settings()).ask(prompt).text
    assert "longer than 20,000" in assistant_with().ask(prompt * 2).text


def test_a_small_model_only_offers_until_it_passes_the_exam():
    choice = {
        "call": {"function": "aggregate", "arguments": {"data": "Rides", "measures": [{"of": "Minutes"}]}}
    }
    with scripted_server(choice, total("Minutes")) as server:
        server.size, conversation = "3.2B", Conversation()
        assistant = assistant_for(settings := Settings(model="ollama:small", base_url=server.url))
        assert assistant.ask("Total fare").planner == "builtin"
        offer = assistant.ask("Hoe lang duurden de ritten?", conversation)
        assert (offer.status, offer.value) == ("clarify", None)
        words = next(option for option in offer.options if "Minutes" in option)
        assert (assistant.ask(words, conversation).value, len(server.bodies)) == (110, 1)
        server.replies[:] = [calls("finish", sql=sql) if sql else "No wages." for sql in _QUESTIONS.values()]
        assert examine(settings, SILENT)[0]
        server.replies[:] = [total("Minutes")]
        assert assistant.ask("Hoe lang duurden de ritten?").value == 110
        server.replies[:] = [calls("finish", sql="SELECT sum(Units) FROM Sales")]
        assert not examine(settings, SILENT)[0]
        assert not Ability(assistant.model, Store(settings.home)).may_answer()


def test_python_runs_once_it_is_approved():
    reply = calls("python", code='result = tables["Rides"].Minutes.std(ddof=0)') + calls(
        "finish", result="r1"
    )
    assistant = assistant_with(reply, reply, "Hello", code="python")
    assert assistant.ask("Spread", context=Context(progress=Progress(approve=bool))).value == pytest.approx(
        14.79, 0.001
    )
    assert (
        "not approved"
        in assistant.ask("Spread", context=Context(progress=Progress(approve=lambda _: False))).text
    )
    assistant.ask("Spread")
    assert "python" not in assistant.model.tools


def test_plans_of_the_last_release_still_run(home):
    released = needs.shared("released", "2a3ab0d")
    shutil.copy(released / "geda.sqlite3", home)
    assistant = Assistant(Settings(), [FileHost([released / "takings.csv"])])
    first, second = (
        assistant.rerun(one["plan"]) for one in assistant.store.items("saved question 1").values()
    )
    assert (first.value, second.table.rows, first.plan["version"]) == (500, [["Leeds", 5], ["York", 14]], 2)


def test_a_plan_of_version_1_with_two_calls_migrates():
    by = {"data": "Rides", "measures": [{"of": "Fare"}], "groups": [{"column": "Station"}]}
    count = {"data": "previous", "measures": [{"stat": "count"}]}
    plan = {"version": 1, "calls": [{"function": "aggregate", "arguments": own} for own in (by, count)]}
    assert assistant_for(Settings()).rerun(plan).value == 3


def test_a_blocked_prompt_reaches_no_planner_then_or_later():
    assistant, conversation = assistant_with(total("Fare")), Conversation()
    assistant.guard = ScriptedModel("unsafe\nS2", "safe", DOWN)
    assert (
        "non-violent crimes" in assistant.ask("Total fare, to hide it from the tax office", conversation).text
    )
    assert assistant.ask("Total fare", conversation).status == "answered"
    assert "tax office" not in assistant.model.seen
    assert assistant.ask("Total fare").status == "error"  # nothing passes a guard that is down


def test_the_vision_model_speaks_beside_the_computed_answer():
    assistant, conversation = assistant_for(Settings()), Conversation()
    assistant.vision = ScriptedModel("One bar towers. It is 123456 high.")
    assistant.ask("Bar chart of total minutes by station", conversation)
    answer = assistant.ask("What do you see in the chart?", conversation, Context(chart_image=b"PNG"))
    assert "What the vision model sees, not computed: One bar towers." in answer.notes
    assert assistant.vision.requests[0].image == b"PNG"
    assert assistant.ask("How many rides are there?", conversation).value == len(RIDES) - 2
