"""Both routes of a real Ollama server. Its model is tiny: these test the protocol, not its wits."""

import threading

import pytest

from geda.assistant.ability import Ability
from geda.assistant.exam import examine
from geda.errors import Cancelled
from geda.models import sent
from geda.models.chat import connect
from geda.models.messages import ModelDown, Request, TooLong, Unreadable
from geda.progress import SILENT, Progress
from geda.settings import Settings
from geda.store import Store
from scripts.servers import SMALL
from tests.agent.asking import assistant_for

STORY = "Tell me a very long story about a fox."


@pytest.fixture
def native(ollama_url):
    return Settings(model=f"ollama:{SMALL}", base_url=ollama_url, model_context=8192)


@pytest.fixture(params=["ollama", "openai"])
def settings(request, native):
    compatible = {"model": f"openai:{SMALL}", "base_url": f"{native.base_url}/v1"}
    return native.model_copy(update=compatible if request.param == "openai" else {})


def test_a_reply_is_held_to_the_schema(settings):
    schema = {
        "type": "object",
        "properties": {"fruit": {"enum": ["quince", "médlar"]}},
        "required": ["fruit"],
    }
    model = connect(settings)
    reply = model.ask(Request("Pick", "Name a car.", schema=schema | {"additionalProperties": False}))
    assert reply.json()["fruit"] in ("quince", "médlar")
    assert min(model.usage.prompt_tokens, model.usage.reply_tokens) > 0
    assert SMALL in [name.removesuffix(":latest") for name in model.models()]


def test_a_cut_is_noticed(native):
    with pytest.raises(Unreadable, match="cut off"):
        connect(native).ask(Request("Tell", STORY, max_tokens=6))


def test_stopping_in_the_middle(settings):
    progress = Progress()
    threading.Timer(0.3, progress.stop.set).start()
    with pytest.raises(Cancelled):
        connect(settings).ask(Request("Tell", STORY * 100, max_tokens=2000), progress)


def test_a_wrong_name_or_path(settings):
    with pytest.raises(ModelDown, match=f"no model named '{SMALL}x'"):
        examine(settings.model_copy(update={"model": f"{settings.model}x"}), SILENT)
    with pytest.raises(ModelDown, match="correct GEDA_BASE_URL"):
        examine(settings.model_copy(update={"base_url": f"{settings.base_url}/api"}), SILENT)


def test_a_prompt_past_the_models_own_context(native):
    with pytest.raises(TooLong):
        connect(native.model_copy(update={"model_context": 100_000})).ask(Request("Long", "word " * 9000))


def test_a_small_model_never_answers_and_fails_the_exam(native):
    assistant = assistant_for(native)
    assert 0.1 < assistant.model.billions < 0.2
    assert assistant.ask("Total fare").value == 42
    assert assistant.model.usage.requests == 0
    answer = assistant.ask("Wat brachten de ritten op?")
    assert (answer.status != "answered", answer.value) == (True, None)
    assert sent.recent()[0].purpose == "Choose a function"
    assert not examine(native, SILENT)[0]
    assert not Ability(assistant.model, Store(native.home)).may_answer()
