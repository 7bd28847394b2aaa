"""Both clients over real HTTP, against every way in which a server fails."""

import asyncio
import socket
import threading
import time
from email.utils import formatdate

import pytest

from geda.errors import Cancelled
from geda.models import schemas, sent
from geda.models.clients import connect, connect_helper, list_models, try_model
from geda.models.messages import Message, ModelDown, Refused, Reply, Request, TooLong, Unreadable
from geda.progress import Progress
from geda.settings import Settings
from tests.models.scripted import HANG, Ending, Raw, scripted_server

SCHEMA = schemas.record({"colour": schemas.choice(["red", "blue"])})
HELLO = Request("Greet", [Message("system", "Be brief."), Message("user", "Hello")])
COLOUR = Request("Pick", [Message("user", "Pick a colour")], SCHEMA)


@pytest.fixture(params=["ollama", "openai"])
def provider(request):
    return request.param


def configured(provider, url, **more):
    return Settings(model=f"{provider}:tiny", base_url=url + ("/v1" if provider == "openai" else ""), **more)


def fault(provider, status, message, code=None, **headers):
    error = message if provider == "ollama" else {"message": message, "code": code}
    return Raw(status, {"error": error}, {name.replace("_", "-"): value for name, value in headers.items()})


def test_no_model_is_connected_unless_it_would_be_used():
    assert connect(Settings()) is None
    off = Settings(model="ollama:a", guard_model="ollama:b", planner="builtin")
    assert connect(off) is None
    assert connect_helper(off, "guard") is None


def test_a_reply_is_held_to_the_schema_counted_and_on_record(provider):
    with scripted_server({"colour": "red"}) as server:
        model = connect(configured(provider, server.url))
        assert model.ask(COLOUR).json() == {"colour": "red"}
    (body,) = server.bodies
    if provider == "ollama":
        assert (body["format"], body["options"]["num_ctx"]) == (SCHEMA, 8192)
    else:
        assert body["response_format"]["json_schema"] == {"name": "reply", "strict": True, "schema": SCHEMA}
    assert (model.usage.prompt_tokens, model.usage.reply_tokens) == (10, 5)
    entry = sent.recent()[0]
    assert [m.text for m in entry.messages] == [m["content"] for m in body["messages"]]
    assert (entry.reply_schema, entry.reply) == (SCHEMA, '{"colour": "red"}')


def test_the_record_is_bounded():
    for _ in range(200):
        sent.add_request("m", "a", HELLO)
    assert len(sent.recent()) == 50


def test_words_are_streamed(provider):
    words = []
    with scripted_server("Hi é") as server:
        model = connect(configured(provider, server.url))
        reply = model.ask(HELLO, Progress(on_text=words.append), stream=True)
    assert [*filter(None, words)] == list("Hi é")
    assert (reply.text, reply.reply_tokens) == ("Hi é", 5)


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
        connect(Settings(model=f"{provider}:tiny", base_url=url)).ask(HELLO)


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
        connect(configured(provider, server.url, api_key="sk-secret")).ask(HELLO)
    assert len(server.bodies) == 1
    assert "sk-secret" not in str(raised.value)
    assert ". " not in str(raised.value)


def test_the_key_goes_to_openai_alone_and_is_not_repeated(provider):
    with scripted_server(fault(provider, 418, "sk-secret is a teapot")) as server:
        with pytest.raises(ModelDown, match="418") as raised:
            connect(configured(provider, server.url, api_key="sk-secret")).ask(HELLO)
        assert server.headers[0]["authorization"] == ("Bearer sk-secret" if provider == "openai" else None)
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


@pytest.mark.parametrize("stream", [False, True])
def test_a_truncated_reply_is_never_used(provider, stream):
    with (
        scripted_server(Ending("The total is 12", "length")) as server,
        pytest.raises(Unreadable, match="cut off"),
    ):
        connect(configured(provider, server.url)).ask(HELLO, stream=stream)


def test_an_error_in_the_middle_of_a_stream_is_not_retried():
    lines = '{"message": {"role": "assistant", "content": "Hi"}, "done": false}\n{"error": "out of memory"}\n'
    with scripted_server(Raw(200, lines)) as server, pytest.raises(ModelDown, match="out of memory"):
        connect(configured("ollama", server.url)).ask(HELLO, stream=True)
    assert len(server.bodies) == 1


def test_a_refusal():
    refusal = Raw(
        200, {"choices": [{"message": {"content": None, "refusal": "No."}, "finish_reason": "stop"}]}
    )
    for reply in (refusal, Ending("", "content_filter")):
        with scripted_server(reply) as server, pytest.raises(Refused):
            connect(configured("openai", server.url)).ask(COLOUR)


def test_a_reasoning_model_gets_its_own_parameters_and_room_to_think():
    def reasoner(body):
        for name in ("max_tokens", "temperature"):
            if name in body:
                return fault("openai", 400, f"Unsupported parameter: '{name}'")
        return {"colour": "red"} if body["max_completion_tokens"] > 2000 else Ending("", "length")

    with scripted_server(reasoner) as server:
        assert connect(configured("openai", server.url)).ask(COLOUR).json() == {"colour": "red"}
    assert server.bodies[-1]["response_format"]["type"] == "json_schema"


def test_a_server_without_schemas_is_told_the_schema_in_words(provider):
    def plain(body):
        if body.get("format") or body.get("response_format"):
            return fault(provider, 400, "unknown field")
        assert '"enum":["red","blue"]' in body["messages"][-1]["content"]
        return '<think>{red}?</think>Sure!\n```json\n{"colour": "blue"}\n```'

    with scripted_server(plain) as server:
        model = connect(configured(provider, server.url))
        assert [model.ask(COLOUR).json() for _ in range(2)] == [{"colour": "blue"}] * 2
    assert len(server.bodies) == 4  # the second question goes straight to the form that works


@pytest.mark.parametrize("text", ["", "red", "[1]", '{"a": ', '{"a":' * 5000])
def test_a_reply_that_is_no_object(text):
    with pytest.raises(Unreadable):
        Reply(text).json()


def test_ollama_is_never_left_to_cut_a_prompt():
    long = Request("Long", [Message("user", "word " * 9000)])
    with scripted_server("Hi") as server:
        for context in (8192, 100_000):  # GEDA's setting, then the model's own limit
            with pytest.raises(TooLong):
                connect(configured("ollama", server.url, model_context=context)).ask(long)
    assert server.bodies == []


def test_listing_and_trying_models(provider):
    with scripted_server({"ready": "yes"}) as server:
        settings = configured(provider, server.url)
        assert list_models(settings, provider) == [f"{provider}:scripted"]
        assert try_model(settings).startswith(f"{provider}:tiny at {server.url}")


def test_a_local_server_is_not_reached_through_a_proxy(provider, monkeypatch):
    with scripted_server("Hi") as server, scripted_server("From the proxy") as proxy:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.url)
        assert connect(configured(provider, server.url)).ask(HELLO).text == "Hi"


def test_an_image_is_sent_in_each_providers_way(provider):
    with scripted_server("A chart") as server:
        connect(configured(provider, server.url)).ask(Request("See", [Message("user", "Look", b"PNG")]))
    (message,) = server.bodies[0]["messages"]
    if provider == "ollama":
        assert message["images"] == ["UE5H"]
    else:
        assert message["content"][1]["image_url"]["url"] == "data:image/png;base64,UE5H"
