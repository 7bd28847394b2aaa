"""The guard, in process: these requests never touch a network."""

import base64

import pytest
from fastapi import Request, WebSocket
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from geda import limits
from geda.server.site import create_site

TOKEN = "right/token+é"
BEARER = {"Authorization": "Bearer right"}


def client_of(token="right", allowed_hosts=""):
    app = create_site(token, allowed_hosts)

    @app.post("/api/echo")
    async def echo(request: Request) -> int:
        return len(await request.body())

    @app.websocket("/api/socket")
    async def socket(connection: WebSocket) -> None:
        await connection.accept("geda")
        await connection.send_text("hello")

    return TestClient(app, base_url="http://localhost:7860")


def test_health_and_the_pane_need_no_token():
    client = client_of()
    assert client.get("/health").json()["status"] == "ok"
    for path in ("/", "/addin/index.html", "/addin/backend.js", "/plotly.js"):
        assert client.get(path).status_code == 200


@pytest.mark.parametrize(
    "header", [None, "Bearer wrong", "Bearer ", "Basic right", "right", "Bearer é".encode()]
)
def test_a_missing_or_wrong_token_gets_401(header):
    reply = client_of().post("/api/echo?token=right", headers={"Authorization": header} if header else {})
    assert reply.status_code == 401


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "127.0.0.1:7860", "Origin": "http://localhost:7860"}, 200),
        ({"Host": "[::1]:7860"}, 200),
        ({"Host": "Geda.Example", "Origin": "https://geda.example"}, 200),
        ({"Host": "other.example"}, 400),
        ({"Host": "localhost.other.example"}, 400),
        ({"Host": "[broken"}, 400),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_host_and_origin(headers, status):
    client = client_of(allowed_hosts="proxy.example, geda.example:443")
    assert client.post("/api/echo", headers=BEARER | headers).status_code == status
    assert client.get("/health", headers=headers).status_code == status


def test_excel_on_the_web_may_fetch_the_function_list_and_nothing_else():
    client, origin = client_of(), {"Origin": "https://excel.example"}
    reply = client.get("/addin/functions/functions.json", headers=origin)
    assert reply.headers["Access-Control-Allow-Origin"] == "*"
    assert client.get("/addin/backend.js", headers=origin).status_code == 403


def test_a_socket_is_guarded_like_a_request():
    def greeting(token, **headers):
        protocols = ["geda", "bearer." + base64.urlsafe_b64encode(token.encode()).decode().rstrip("=")]
        with client_of(TOKEN).websocket_connect(
            "ws://localhost:7860/api/socket", protocols, headers=headers
        ) as it:
            return it.receive_text()

    assert greeting(TOKEN, origin="http://localhost:7860") == "hello"
    for token, headers in [
        ("wrong", {}),
        (TOKEN, {"origin": "https://other.example"}),
        (TOKEN, {"host": "other"}),
    ]:
        with pytest.raises(WebSocketDisconnect):
            greeting(token, **headers)


def test_a_large_body_is_refused_with_or_without_a_stated_length(monkeypatch):
    monkeypatch.setattr(limits, "REQUEST_BYTES", 100)
    client = client_of()
    assert client.post("/api/echo", headers=BEARER, content=b"x" * 100).json() == 100
    assert client.post("/api/echo", headers=BEARER, content=b"x" * 101).status_code == 413
    assert client.post("/api/echo", headers=BEARER, content=iter([b"x" * 60] * 2)).status_code == 413


def test_the_rate_is_limited_and_strangers_do_not_use_it_up(monkeypatch):
    monkeypatch.setattr(limits, "REQUESTS_PER_SECOND", 3)
    now = [0]
    monkeypatch.setattr("geda.server.guard.monotonic", lambda: now[0])
    client = client_of()
    for _ in range(5):
        client.post("/api/echo")
    assert [client.post("/api/echo", headers=BEARER).status_code for _ in range(4)] == [200, 200, 200, 429]
    now[0] += 1
    assert client.post("/api/echo", headers=BEARER).status_code == 200


def test_only_the_addins_own_files_are_served():
    assert client_of().get("/addin/%2e%2e/pyproject.toml").status_code == 404
