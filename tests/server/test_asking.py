import logging
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pytest

from geda import limits
from geda.answers import Answer
from geda.install.access import access_token
from geda.server.app import create_app
from geda.server.backend import Backend
from geda.server.recent import Recent
from geda.server.running import serving
from geda.settings import Settings


def ask(client, prompt, conversation=None):
    return client.post("/api/ask", json={"prompt": prompt, "conversation": conversation})


def test_a_question_is_answered_with_its_sources(client):
    answer = ask(client, "Total revenue in North").json()
    assert (answer["status"], answer["value"]) == ("answered", 30)
    assert answer["sources"][0]["workbook"] == "orders.csv"


def test_conversations_do_not_mix(client):
    ask(client, "Total revenue in North", "a")
    ask(client, "Total units in North", "b")
    assert ask(client, "And in South?", "a").json()["value"] == 30
    assert ask(client, "And in South?", "b").json()["value"] == 4


def test_without_a_name_each_prompt_starts_afresh(client, backend, monkeypatch):
    seen = []
    monkeypatch.setattr(
        backend.assistant, "ask", lambda _, turns, *__: seen.append(turns) or Answer(status="chat", text="")
    )
    for name in (None, None, "a", "a"):
        ask(client, "Hello", name)
    assert seen[0] is not seen[1]
    assert seen[2] is seen[3]


@pytest.mark.parametrize("body", [b"", b"{", b"[]", b'{"prompt": 3}', b'{"prompt": "\xff"}'])
def test_a_malformed_request_gets_a_sentence(client, body):
    reply = client.post("/api/ask", content=body, headers={"Content-Type": "application/json"})
    assert reply.status_code in (400, 422)
    assert reply.json()["error"]


@pytest.mark.parametrize("prompt", ["", "x" * (limits.PROMPT_CHARACTERS + 1)], ids=["empty", "long"])
def test_an_empty_or_endless_prompt_is_an_error(client, prompt):
    assert ask(client, prompt).json()["status"] == "error"


def test_a_slow_question_blocks_no_other_and_their_number_is_limited(client, backend, monkeypatch):
    started, release = threading.Semaphore(0), threading.Event()

    def answer(prompt, conversation, context, plan):
        if prompt == "slow":
            started.release()
            release.wait(60)
        return Answer(status="chat", text=prompt)

    monkeypatch.setattr(backend.assistant, "ask", answer)
    slow = 45  # more than the web framework has threads
    with ThreadPoolExecutor(slow) as pool:
        try:
            waiting = [pool.submit(ask, client, "slow") for _ in range(slow)]
            assert all(started.acquire(timeout=30) for _ in range(slow))
            assert ask(client, "quick").json()["text"] == "quick"
            assert client.get("/api/pane/workbooks").status_code == 200
            monkeypatch.setattr(limits, "QUESTIONS_AT_ONCE", slow)
            assert ask(client, "one too many").status_code == 429
        finally:
            release.set()
        assert {reply.result().status_code for reply in waiting} == {200}


def test_what_is_kept_is_bounded_and_the_unused_go_first():
    recent = Recent(3)
    for key in "abc":
        recent.keep(key, key)
    recent.get("a")
    recent.keep("d", "d", size=2)
    assert [recent.get(key) for key in "abcd"] == ["a", None, None, "d"]


def test_only_public_routes_are_in_the_schema(client):
    paths = client.get("/openapi.json").json()["paths"]
    assert {"/health", "/api/ask"} <= set(paths)
    assert not [path for path in paths if path.startswith(("/api/pane", "/api/workbook", "/api/worksheet"))]


def test_the_token_reaches_no_log(backend, caplog, capfd):
    caplog.set_level(logging.DEBUG, "uvicorn")
    with serving(create_app(backend)) as url:
        assert httpx.get(f"{url}/addin/index.html?token={backend.token}", trust_env=False).status_code == 200
    server_lines = [record.getMessage() for record in caplog.records if record.name.startswith("uvicorn")]
    assert backend.token not in "".join([*server_lines, *capfd.readouterr()])


def test_two_backends_share_a_home_but_not_their_uploads():
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(access_token, [Settings()] * 4))) == 1
    with closing(Backend(Settings())) as first, closing(Backend(Settings())) as second:
        assert first.token == second.token
        assert first.scratch != second.scratch


def test_geda_serve_answers_on_the_demo_without_printing_the_token(monkeypatch):
    monkeypatch.setenv("GEDA_TOKEN", "my-own-token")
    command = [sys.executable, "-c", "from geda.cli import main; main()", "serve", "--demo", "--no-browser"]
    with subprocess.Popen([*command, "--port", "0"], stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            line = next(line for line in process.stderr if "is running at" in line)
            headers = {"Authorization": "Bearer my-own-token"}
            with httpx.Client(
                base_url=line.split()[4], headers=headers, timeout=60, trust_env=False
            ) as client:
                assert ask(client, "What is the unit cost of Cold Brew?").json()["value"] == 5.3
        finally:
            process.terminate()
        assert "my-own-token" not in line + process.stderr.read()
