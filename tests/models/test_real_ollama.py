"""Both clients against a real Ollama server. Its model is tiny: these test the protocol, not its wits."""

import pandas as pd
import pytest
from geda.plans.sandboxes.loop import Loop, Offer

from geda.errors import Cancelled
from geda.models import schemas, sent
from geda.models.clients import connect, list_models, try_model
from geda.models.messages import Message, ModelDown, Request, TooLong, Unreadable
from geda.plans.sandboxes.sql import SqlSandbox
from geda.progress import SILENT, Progress
from geda.settings import Settings
from scripts.servers import SMALL

STORY = [Message("user", "Tell me a very long story about a fox.")]


@pytest.fixture(params=["ollama", "openai"])
def settings(request, ollama_url):
    url = ollama_url + ("/v1" if request.param == "openai" else "")
    return Settings(model=f"{request.param}:{SMALL}", base_url=url, model_context=4096)


def test_a_reply_is_held_to_the_schema(settings):
    schema = schemas.record({"fruits": schemas.array(schemas.choice(["quince", "médlar"]), 1, 2)})
    reply = connect(settings).ask(Request("Pick", [Message("user", "Name a car.")], schema, 200))
    assert set(reply.json()["fruits"]) <= {"quince", "médlar"}
    assert min(reply.prompt_tokens, reply.reply_tokens) > 0


def test_listing_and_trying(settings):
    names = list_models(settings, settings.model.partition(":")[0])
    assert settings.model in [name.removesuffix(":latest") for name in names]
    assert "replied in" in try_model(settings)


def test_a_reply_streams_and_its_cut_is_noticed(settings):
    words = []
    with pytest.raises(Unreadable, match="cut off"):
        connect(settings).ask(
            Request("Tell", STORY, max_tokens=6), Progress(on_text=words.append), stream=True
        )
    assert len([*filter(None, words)]) > 1


def test_stopping_in_the_middle(settings):
    progress = Progress(on_text=lambda text: progress.stop.set())
    with pytest.raises(Cancelled):
        connect(settings).ask(Request("Tell", STORY, max_tokens=2000), progress, stream=True)


def test_a_wrong_name_or_path(settings):
    with pytest.raises(ModelDown, match=f"no model named '{SMALL}x'"):
        try_model(settings.model_copy(update={"model": f"{settings.model}x"}))
    with pytest.raises(ModelDown, match="correct GEDA_BASE_URL"):
        try_model(settings.model_copy(update={"base_url": f"{settings.base_url}/api"}))


def test_a_prompt_past_the_models_own_context(ollama_url):
    model = connect(Settings(model=f"ollama:{SMALL}", base_url=ollama_url, model_context=100_000))
    with pytest.raises(TooLong):
        model.ask(Request("Long", [Message("user", "word " * 9000)]))


def test_the_repair_loop(ollama_url):
    settings = Settings(model=f"ollama:{SMALL}", base_url=ollama_url, model_context=4096, code_rounds=2)
    model = connect(settings)
    trips = Offer("trips", pd.DataFrame({"km": [1.0, 2.0]}), [])

    def objection(code, read):  # so that there is a repair, however good the first try is
        return "Try another way" if model.usage.requests == 1 else None

    loop = Loop(model, SqlSandbox(20, 256), settings, SILENT, [trips], None, objection)
    solution = loop.solve("What is the sum of km?")
    first, second = sent.recent()[: model.usage.requests][::-1][:2]
    said, fault = second.messages[-2:]
    assert (said.text, fault.text[:12]) == (first.reply, "That failed.")
    assert list(solution.read) == ["trips"] if solution.result is not None else model.usage.requests == 3
