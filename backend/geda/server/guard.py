"""What every request and WebSocket passes first: Host, Origin, token, rate and size."""

import base64
import secrets
from collections.abc import Iterable
from time import monotonic
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from geda import limits

LOOPBACK = frozenset({"localhost", "127.0.0.1", "::1"})
UPLOAD_PATH = "/api/pane/files"


class Guard:
    def __init__(self, app: ASGIApp, token: str, allowed_hosts: Iterable[str] = ()) -> None:
        self._app = app
        self._token = token.encode()
        self._proxies = {name for host in allowed_hosts if (name := _address(f"//{host}")[0])}
        self._allowance = float(limits.REQUESTS_PER_SECOND)
        self._counted_at = monotonic()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        most = (
            limits.UPLOAD_BYTES
            if scope["path"] in (UPLOAD_PATH, "/api/workbook/download")
            else limits.REQUEST_BYTES
        )
        try:
            self._check(HTTPConnection(scope), most)
        except HTTPException as refusal:
            reply = WebSocketClose(1008) if scope["type"] == "websocket" else error_response(refusal)
            return await reply(scope, receive, send)
        return await self._app(scope, _capped(receive, most), send)

    def _check(self, connection: HTTPConnection, most: int) -> None:
        # Checking Host stops a web page that points its own name at 127.0.0.1.
        host, port = _address(f"//{connection.headers.get('host', '')}")
        if host not in LOOPBACK and host not in self._proxies:
            raise HTTPException(400, "GEDA does not answer to this host name; add it to GEDA_ALLOWED_HOSTS.")
        origin = connection.headers.get("origin")
        if origin is not None and not _is_public_file(connection):
            origin_host, origin_port = _address(origin)
            if not (origin_host in self._proxies or (origin_host in LOOPBACK and origin_port == port)):
                raise HTTPException(403, "Pages from other sites may not call GEDA; use its own pane.")
        if connection.scope["type"] == "websocket" or connection.scope["path"].startswith("/api/"):
            if not self._has_token(connection):
                raise HTTPException(
                    401,
                    "The access token is missing or wrong; send it as 'Authorization: Bearer TOKEN'.",
                    {"WWW-Authenticate": "Bearer"},
                )
            self._count_request()  # after the token, so that strangers cannot use the allowance up
        length = connection.headers.get("content-length", "")
        if length.isdecimal() and int(length) > most:
            raise _too_large(most)

    def _has_token(self, connection: HTTPConnection) -> bool:
        scheme, _, token = connection.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return secrets.compare_digest(token.strip().encode(), self._token)
        # A browser cannot set a header on a WebSocket, so there the token comes as a subprotocol.
        expected = b"bearer." + base64.urlsafe_b64encode(self._token).rstrip(b"=")
        offered = connection.scope.get("subprotocols", ())
        return any(secrets.compare_digest(protocol.strip().encode(), expected) for protocol in offered)

    def _count_request(self) -> None:
        now, rate = monotonic(), limits.REQUESTS_PER_SECOND
        self._allowance = min(rate, self._allowance + (now - self._counted_at) * rate)
        self._counted_at = now
        if self._allowance < 1:
            raise HTTPException(429, f"GEDA takes {rate} requests a second; slow down.", {"Retry-After": "1"})
        self._allowance -= 1


def error_response(error: HTTPException) -> JSONResponse:
    return JSONResponse({"error": error.detail}, error.status_code, error.headers)


def _address(url: str) -> tuple[str | None, int | None]:
    try:
        parts = urlsplit(url)
        return parts.hostname, parts.port
    except ValueError:
        return None, None


def _is_public_file(connection: HTTPConnection) -> bool:
    """Excel on the web fetches the list of worksheet functions and the icons from its own origin."""
    path: str = connection.scope["path"]
    is_read = connection.scope.get("method") == "GET"
    return is_read and path.startswith("/addin/") and path.endswith(("/functions.json", ".png"))


def _capped(receive: Receive, most: int) -> Receive:
    """A body sent in chunks states no length, so it is counted as it comes."""
    received = 0

    async def counting() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > most:
            raise _too_large(most)
        return message

    return counting


def _too_large(most: int) -> HTTPException:
    return HTTPException(413, f"This is larger than the {most // 2**20} MB that GEDA accepts; send less.")
