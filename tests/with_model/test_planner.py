import socket

import pytest

from geda.assistant import Assistant, Conversation
from geda.hosts.files import FileHost
from geda.models.messages import Reply
from geda.settings import Settings
from tests.models.scripted import Raw, scripted_server
from tests.with_model.asking import BIKES, HARVEST, NOTHING_FITS, RIDES, UNUSUAL, assistant_with, calls, total

PROMPT = "Total fare at old mill"
RIGHT = total("Fare", "Station = Old Mill")
FARES = RIDES.groupby("Station")["Fare (EUR)"].sum()


def test_the_models_plan_is_run():
    assistant = assistant_with(RIGHT)
    answer = assistant.ask(PROMPT)
    assert (answer.planner, answer.value) == ("model", pytest.approx(FARES["Old Mill"]))
    assert answer.sources
    assert "Zoo Park" not in assistant.model.seen
    assert assistant.rerun(answer.plan).value == answer.value


def test_ready_made_conditions_on_one_column_are_alternatives():
    answer = assistant_with(total("Fare", "Station = Old Mill", "Station = Zoo Park")).ask(
        "Total fare at Old Mill and Zoo Park combined"
    )
    assert (answer.planner, answer.value) == ("model", pytest.approx(FARES["Old Mill"] + FARES["Zoo Park"]))


@pytest.mark.parametrize(
    ("wrong", "reason"),
    [
        (total("Fare"), "leaves out 'old mill'"),
        (total("Minutes", "Station = Old Mill"), "leaves out"),
        (total("Tips", "Station = Old Mill"), "no column 'Tips'"),
        (total("Fare", "Station = Moon"), "not one of the ready-made"),
        (total("Fare", {"column": "Station", "values": ["Moon"]}), "no value 'Moon'"),
        (total("Fare", "Station = Old Mill", colour="red"), "colour"),
        (total("Fare", "Station = Old Mill", groups=[{"column": "Bike Type"}]), "Bike Type"),
        (total("Fare", "Station = Old Mill", {"column": "Minutes", "op": ">", "values": [9]}), "Minutes"),
        (calls("aggregate", measures=[{"stat": "max", "of": "Fare"}], where=["Station = Old Mill"]), "max"),
        (calls("drop_table"), "not one of the functions"),
        ({"calls": "all"}, "must be"),
        ("It is 1,234.", "not one JSON object"),
        (Reply('{"calls": [', ending="truncated"), "cut off"),
    ],
)
def test_an_invalid_call_goes_back_with_its_error(wrong, reason):
    assistant = assistant_with(wrong, RIGHT)
    assert assistant.ask(PROMPT).value == pytest.approx(FARES["Old Mill"])
    assert reason in assistant.model.requests[1].messages[-1].text


def test_it_goes_back_at_most_twice():
    assistant = assistant_with(*[total("Fare")] * 5)
    answer = assistant.ask(PROMPT)
    assert len(assistant.model.requests) == 3
    assert (answer.planner, answer.value) == ("builtin", pytest.approx(FARES["Old Mill"]))
    assert "failed the check" in answer.notes[0]


@pytest.mark.parametrize(
    "prompt", ["Total fare at Atlantis", "total fare of unicycles", "total unicycle fare"]
)
def test_a_name_that_the_data_lacks_is_never_dropped(prompt):
    answer = assistant_with(
        *[total("Fare"), total("Fare", groups=[{"column": "Station"}]), total("Fare")], code="off"
    ).ask(prompt)
    assert answer.status == "unanswerable"


def test_a_value_that_the_model_guessed_is_put_to_the_user():
    guess = total("Fare", {"column": "Station", "values": ["Harbour Gate"]})
    assistant, conversation = assistant_with(guess, planner="auto"), Conversation()
    question = assistant.ask("total fare at the docks", conversation)
    assert (question.status, question.options) == ("clarify", ["Harbour Gate"])
    assert assistant.ask("Harbour Gate", conversation).value == pytest.approx(FARES["Harbour Gate"])


def test_the_answer_says_how_unknown_words_were_taken():
    answer = assistant_with(total("Minutes", "Station = Old Mill")).ask("total pedalling at Old Mill")
    assert answer.planner == "model"
    assert "The data has no 'pedalling'; the model chose Minutes." in answer.notes


def test_a_statistic_that_was_asked_for_is_used():
    answer = assistant_with(*[total("Fare")] * 3).ask("median fare")
    assert (answer.planner, answer.value) == ("builtin", RIDES["Fare (EUR)"].median())


@pytest.mark.parametrize(
    "prompt", ["total fare for each month", "monthly total fare", "total fare by station"]
)
def test_a_breakdown_that_was_asked_for_is_made(prompt):
    assistant = assistant_with(*[total("Fare")] * 3)
    answer = assistant.ask(prompt)
    assert (answer.planner, answer.value) == ("builtin", None)
    assert (
        "groups" in assistant.model.requests[0].schema["properties"]["calls"]["items"]["anyOf"][0]["required"]
    )


def test_a_tie_is_put_to_the_user():
    assistant = assistant_with(files=[HARVEST])
    assert assistant.ask("Total weight of cucumber").status == "clarify"


def test_a_follow_up_sees_the_conversation_and_keeps_its_filters():
    by_minutes = total("Minutes", "Station = Old Mill")
    assistant, conversation = assistant_with(RIGHT, total("Minutes"), by_minutes), Conversation()
    assistant.ask(PROMPT, conversation)
    answer = assistant.ask("minutes instead", conversation)
    assert (answer.planner, answer.value) == ("model", RIDES[RIDES.Station == "Old Mill"].Minutes.sum())
    told = assistant.model.requests[1].messages[-1].text
    assert PROMPT in told
    assert '"of":"Fare"' in told


def test_a_learned_definition_reaches_the_model():
    assistant_with().ask("saddle time means Minutes")
    later = assistant_with(total("Minutes"))
    assert later.ask("total saddle time").value == RIDES.Minutes.sum()
    assert "Question: total Minutes" in later.model.seen


def test_without_sharing_the_model_sees_no_cell_value():
    moon = total("Fare", {"column": "Station", "values": ["Moon"]})
    replies = moon, total("Fare", "Station = harbor gate"), total("Minutes", "Station = as before")
    assistant, conversation = assistant_with(*replies, share_values=False), Conversation()
    assert assistant.ask("Total fare at harbor gate", conversation).value == pytest.approx(
        FARES["Harbour Gate"]
    )
    assert assistant.ask("minutes instead", conversation).planner == "model"
    assert not [station for station in FARES.index if station in assistant.model.seen]


def test_auto_asks_only_where_the_built_in_planner_is_unsure():
    assistant = assistant_with(total("Minutes"), planner="auto")
    assert assistant.ask(PROMPT).planner == "builtin"
    assert assistant.ask("total pedalling").planner == "model"


def test_builtin_calls_no_model_at_all():
    with scripted_server("unsafe") as server:
        settings = Settings(model="ollama:a", guard_model="ollama:b", base_url=server.url, planner="builtin")
        assert Assistant(settings, [FileHost([BIKES])]).ask(PROMPT).status == "answered"
    assert server.bodies == []


def test_the_menu_widens_when_the_model_finds_nothing_on_it():
    assistant = assistant_with(NOTHING_FITS, RIGHT)
    assert assistant.ask(PROMPT).planner == "model"
    narrow, wide = (str(request.schema) for request in assistant.model.requests)
    assert "median" in wide
    assert "median" not in narrow


def test_with_the_model_down_the_built_in_planner_answers_or_the_cause_is_the_error():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}"
        assistant = Assistant(Settings(model="ollama:a", base_url=url), [FileHost([BIKES])])
        answer, failure = assistant.ask(PROMPT), assistant.ask(UNUSUAL)
    cause = f"The model server at {url} cannot be reached; start Ollama, or correct GEDA_BASE_URL."
    assert (answer.planner, answer.value) == ("builtin", pytest.approx(FARES["Old Mill"]))
    assert answer.notes[0] == f"{cause} The built-in planner answered instead."
    assert (failure.status, failure.text) == ("error", cause)


def test_a_wrong_key_is_named_and_not_repeated():
    with scripted_server(Raw(401, {"error": {"message": "Bad key sk-secret"}})) as server:
        settings = Settings(model="openai:a", base_url=f"{server.url}/v1", api_key="sk-secret")
        answer = Assistant(settings, [FileHost([BIKES])]).ask(PROMPT)
    assert "OPENAI_API_KEY" in answer.notes[0]
    assert "sk-secret" not in answer.model_dump_json()
