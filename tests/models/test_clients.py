"""Every provider over real HTTP, on stand-ins, against every way in which a server fails."""

import asyncio
import json
import re
import socket
import threading
import time
from dataclasses import replace
from email.utils import formatdate

import pytest

from geda.errors import Cancelled
from geda.models import sent
from geda.models.chat import connect, connect_helper
from geda.models.endpoint import Endpoint
from geda.models.messages import ModelDown, Refused, Reply, Request, TooLong, Unreadable
from geda.progress import Progress
from geda.providers import PROVIDERS
from geda.settings import Settings
from tests.agent.asking import assistant_for, total
from tests.models.scripted import HANG, Ending, Raw, calls, scripted_server

SCHEMA = {"type": "object", "properties": {"colour": {"enum": ["red", "blue"]}}, "required": ["colour"]}
HELLO = Request("Greet", "Hello", "Be brief.")
COLOUR = Request("Pick", "Pick a colour", schema=SCHEMA)


@pytest.fixture(params=PROVIDERS)
def provider(request):
    return request.param


def configured(provider, url, key="sk-secret", **more):
    keys = {name: key} if (name := PROVIDERS[provider].key_setting) else {}
    return Settings(model=f"{provider}:tiny", base_url=url + "/v1" * (provider == "openai"), **keys, **more)


def fault(provider, status, message, **headers):
    error = message if provider == "ollama" else {"message": message, "code": status}
    return Raw(status, {"error": error}, {name.replace("_", "-"): value for name, value in headers.items()})


def test_the_agent_works_through_each_provider(provider):
    with scripted_server(calls("query", sql="SELECT DISTINCT Station FROM Rides"), total("Fare")) as server:
        answer = assistant_for(configured(provider, server.url)).ask("What did we take?")
    assert (answer.value, answer.planner, answer.usage.calls, answer.usage.reply_tokens) == (
        42,
        "model",
        2,
        10,
    )
    assert "Quay" in json.dumps(server.bodies[1]).rpartition("DISTINCT")[2]


def test_openai_itself_is_asked_on_its_responses_route_and_keeps_nothing(monkeypatch):
    with scripted_server(total("Fare")) as server:
        monkeypatch.setitem(PROVIDERS, "openai", replace(PROVIDERS["openai"], address=f"{server.url}/v1"))
        assert assistant_for(Settings(model="openai:gpt-5-mini", api_key="k")).ask("Takings?").value == 42
    assert (server.paths, server.bodies[0]["store"]) == (["/v1/responses"], False)


@pytest.mark.parametrize(
    ("model", "given", "called"),
    [
        ("azure:d", "/openai/deployments/x/chat/completions?api-version=1", "/openai/deployments/x"),
        ("openai:d", "/openai/deployments/x?api-version=1", "/openai/deployments/x"),
        ("azure:d", "/?api-version=1", "/openai/deployments/d"),
        ("azure:d", "/", "/openai/v1"),
    ],
)
def test_azure_addresses_as_its_portal_gives_them(model, given, called):
    with scripted_server("Hi") as server:
        connect(Settings(model=model, base_url=server.url + given, api_key="k", azure_key="k")).ask(HELLO)
    assert server.paths == [f"{called}/chat/completions" + "?api-version=1" * ("?" in given)]
    assert server.headers[0]["api-key"] == "k"


def test_ollama_is_dialled_on_loopback_and_its_thinking_is_left_alone(monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", "0.0.0.0")
    assert Endpoint.of(Settings(), "ollama:a", None).url == "http://127.0.0.1:11434"
    with scripted_server({"colour": "red"}) as server:
        connect(configured("ollama", server.url)).ask(COLOUR)
    (body,) = server.bodies
    assert (body["format"], body["options"]["num_ctx"], "think" in body) == (SCHEMA, 16384, False)


def test_no_model_is_connected_unless_it_would_be_used():
    assert connect(Settings()) is None
    off = Settings(model="ollama:a", guard_model="ollama:b", planner="builtin")
    assert connect(off) is None
    assert connect_helper(off, "guard") is None


def test_a_reply_is_counted_and_on_record(provider):
    with scripted_server({"colour": "red"}) as server:
        model = connect(configured(provider, server.url))
        assert model.ask(COLOUR).json() == {"colour": "red"}
    assert "blue" in json.dumps(server.bodies[0])
    assert (model.usage.prompt_tokens, model.usage.reply_tokens) == (10, 5)
    entry = sent.recent()[0]
    assert entry.messages[0].text.startswith("Pick a colour")
    assert entry.reply == '{"colour": "red"}'


def test_it_can_be_asked_from_inside_an_event_loop(provider):
    async def notebook_cell():
        return connect(configured(provider, server.url)).ask(HELLO).text

    with scripted_server("Hi") as server:
        assert asyncio.run(notebook_cell()) == "Hi"


def test_a_server_that_is_down_is_named_without_its_password(provider):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(ModelDown, match=rf"at http://{address}.* cannot be reached.*GEDA_BASE_URL"):
            connect(configured(provider, f"http://ann:hunter2@{address}")).ask(HELLO)


@pytest.mark.parametrize("url", ["http://", "ftp://localhost", "http://localhost:port", "http://[", "a b"])
def test_an_address_that_is_none(provider, url):
    with pytest.raises(ModelDown, match="GEDA_BASE_URL is not a web address"):
        connect(configured(provider, "").model_copy(update={"base_url": url})).ask(HELLO)


@pytest.mark.parametrize("page", [Raw(200, "<html>Hi</html>"), Raw(200, {"a": 1}), Raw(404, "Not here")])
def test_an_address_of_some_other_server(provider, page):
    with scripted_server(page) as server, pytest.raises(ModelDown, match=r"does not answer like.*BASE_URL"):
        connect(configured(provider, server.url)).ask(HELLO)


@pytest.mark.parametrize(
    ("status", "message", "error", "words"),
    [
        (401, "Incorrect API key provided: sk-secret", ModelDown, "did not accept the key"),
        (404, "model 'tiny' not found", ModelDown, "no model named 'tiny'.*GEDA_MODEL"),
        (404, "The model `tiny` does not exist", ModelDown, "no model named 'tiny'"),
        (400, "This model's maximum context length is 8 tokens", TooLong, "context"),
        (429, "insufficient_quota", ModelDown, "out of credit"),
        (400, "content_filter", Refused, "refused"),
    ],
)
def test_lasting_faults_get_one_sentence_and_no_retry(provider, status, message, error, words):
    with (
        scripted_server(fault(provider, status, message)) as server,
        pytest.raises(error, match=words) as raised,
    ):
        connect(configured(provider, server.url)).ask(HELLO)
    assert len(server.bodies) == 1
    assert "sk-secret" not in str(raised.value)
    assert ". " not in str(raised.value)


def test_a_key_goes_to_its_own_provider_alone_and_is_not_repeated(provider):
    others = {
        p.key_setting: "other-key" for name, p in PROVIDERS.items() if p.key_setting and name != provider
    }
    with (
        scripted_server(fault(provider, 418, "sk-secret is a teapot")) as server,
        pytest.raises(ModelDown, match="418") as raised,
    ):
        connect(configured(provider, server.url, **others)).ask(HELLO)
    assert "other-key" not in str(server.headers[0])
    assert ("sk-secret" in str(server.headers[0])) == (provider != "ollama")
    assert provider == "ollama" or "sk-secret" not in str(raised.value)


def test_openai_without_a_key_sends_nothing():
    with pytest.raises(ModelDown, match="set OPENAI_API_KEY"):
        connect(Settings(model="openai:gpt-4o-mini")).ask(HELLO)


class Waits(threading.Event):
    """Notes each wait in place of waiting."""

    def __init__(self):
        super().__init__()
        self.seconds = []

    def wait(self, timeout=None):
        self.seconds.append(timeout)


def test_retries_wait_as_long_as_the_server_asks(provider):
    waits = Waits()

    def dated(_):
        return fault(provider, 503, "busy", retry_after=formatdate(time.time() + 40, usegmt=True))

    with scripted_server(fault(provider, 429, "slow down", retry_after="7"), dated, "Hi") as server:
        assert connect(configured(provider, server.url)).ask(HELLO, Progress(stop=waits)).text == "Hi"
    assert waits.seconds == [7, pytest.approx(35, abs=5)]


def test_overload_and_a_wait_in_milliseconds(provider):
    waits = Waits()
    with scripted_server(
        fault(provider, 529, "Overloaded", retry_after_ms="250", retry_after="1"), "Hi"
    ) as server:
        assert connect(configured(provider, server.url)).ask(HELLO, Progress(stop=waits)).text == "Hi"
    assert waits.seconds == [0.25]


@pytest.mark.parametrize(("headers", "tries"), [({}, 3), ({"retry_after": "3600"}, 1)])
def test_retries_end(provider, headers, tries):
    with (
        scripted_server(fault(provider, 429, "no", **headers)) as server,
        pytest.raises(ModelDown, match="limiting"),
    ):
        connect(configured(provider, server.url)).ask(HELLO, Progress(stop=Waits()))
    assert len(server.bodies) == tries


def test_a_silent_server_times_out_once(provider):
    with scripted_server("Hi", HANG) as server:
        connect(configured(provider, server.url)).ask(HELLO)  # so that imports take none of the time
        model = connect(configured(provider, server.url, model_timeout=2))
        for _ in range(2):
            with pytest.raises(ModelDown, match=r"no reply within 2 seconds.*GEDA_MODEL_TIMEOUT"):
                model.ask(HELLO)
        assert server.left.wait(30)
    assert len(server.bodies) == 2


def test_stopping_closes_the_connection(provider):
    progress = Progress()
    with scripted_server(HANG) as server:
        threading.Thread(target=lambda: server.waiting.wait(60) and progress.stop.set()).start()
        with pytest.raises(Cancelled):
            connect(configured(provider, server.url)).ask(HELLO, progress)
        assert server.left.wait(30)


def test_a_truncated_reply_is_never_used(provider):
    with (
        scripted_server(Ending("The total is 12", "length")) as server,
        pytest.raises(Unreadable, match="cut off"),
    ):
        connect(configured(provider, server.url)).ask(HELLO)


@pytest.mark.parametrize("provider", ["openai", "anthropic", "google"])
def test_a_refusal(provider):
    with scripted_server(Ending("No", "content_filter")) as server, pytest.raises(Refused):
        connect(configured(provider, server.url)).ask(COLOUR)


@pytest.mark.parametrize("provider", ["openai", "azure", "google"])
def test_a_reasoning_model_gets_no_cap_for_its_thinking_to_use_up_and_no_temperature(provider):
    with scripted_server({"colour": "red"}) as server:
        connect(configured(provider, server.url)).ask(replace(COLOUR, max_tokens=5))
    assert not re.search("(?i)max_?\\w*tokens|temperature", json.dumps(server.bodies[0]))


@pytest.mark.parametrize("provider", ["openai", "ollama"])
@pytest.mark.parametrize("ignores", [False, True])
def test_a_schema_that_is_refused_or_ignored_is_put_in_words_and_the_next_is_tried_again(provider, ignores):
    def plain(body):
        if body.get("format") or body.get("response_format"):
            return "Blue, I think." if ignores else fault(provider, 400, "unknown field")
        assert '"enum":["red","blue"]' in body["messages"][-1]["content"]
        return '<think>{red}?</think>Sure!\n```json\n{"colour": "blue"}\n```'

    with scripted_server(plain) as server:
        model = connect(configured(provider, server.url))
        assert [model.ask(COLOUR).json() for _ in range(2)] == [{"colour": "blue"}] * 2
    assert [bool(body.get("format") or body.get("response_format")) for body in server.bodies] == [
        True,
        False,
    ] * 2


@pytest.mark.parametrize("text", ["", "red", "[1]", '{"a": ', '{"a":' * 5000])
def test_a_reply_that_is_no_object(text):
    with pytest.raises(Unreadable):
        Reply(text).json()


def test_ollama_is_never_left_to_cut_a_prompt():
    long = Request("Long", "word " * 40_000)
    with scripted_server("Hi") as server:
        for context in (8192, 100_000):  # GEDA's setting, then the model's own limit
            with pytest.raises(TooLong):
                connect(configured("ollama", server.url, model_context=context)).ask(long)
    assert server.bodies == []


@pytest.mark.parametrize("provider", ["openai", "anthropic", "google", "ollama"])
def test_listing_models(provider):
    with scripted_server() as server:
        assert connect(configured(provider, server.url)).models() == ["scripted"]


def test_pulling_a_model_reports_how_far_it_is():
    done = []
    with scripted_server() as server:
        connect(configured("ollama", server.url)).pull(Progress(on_step=lambda _, share: done.append(share)))
    assert done == [0.25, 1]


def test_a_local_server_is_not_reached_through_a_proxy(provider, monkeypatch):
    with scripted_server("Hi") as server, scripted_server("From the proxy") as proxy:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.url)
        assert connect(configured(provider, server.url)).ask(HELLO).text == "Hi"


def test_an_image_is_sent_in_each_providers_way(provider):
    with scripted_server("A chart") as server:
        connect(configured(provider, server.url)).ask(Request("See", "Look", image=b"PNG"))
    assert "UE5H" in json.dumps(server.bodies[0])
