"""The WebSocket over which each workbook's add-in serves the live host. addin/excel/connection.js opens it.

add-in → backend   hello, then: reply (to a call), events, settle, listen
backend → add-in   welcome, then: call, settled, identify, dataChanged
"""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from pydantic import BaseModel, Field, TypeAdapter

from geda.errors import GedaError
from geda.hosts.live import Link, LiveHost
from geda.hosts.live.connections import Connections, Event
from geda.hosts.live.excel.link import PROTOCOL
from geda.server import workbook_downloads

_EVENTS = TypeAdapter(list[Event])
_POLICY_VIOLATION = 1008
_HELLO_SECONDS = 10


class Hello(BaseModel):
    protocol: int
    id: str = Field(min_length=1, max_length=100)
    name: str
    url: str = ""


def router(host: LiveHost) -> APIRouter:
    """Serves /api/workbook. The application's guard has checked the token before it gets here."""
    routes = APIRouter()
    routes.include_router(workbook_downloads.router)

    @routes.websocket("/api/workbook")
    async def workbook(socket: WebSocket) -> None:
        await socket.accept("geda" if "geda" in socket.scope["subprotocols"] else None)
        try:
            await _converse(socket, host.connections)
        except WebSocketDisconnect:
            return
        except GedaError as error:
            reason = str(error)
        except (ValueError, LookupError, TypeError, TimeoutError, RecursionError):
            reason = "The backend did not understand the add-in; reload the pane."
        with suppress(RuntimeError, WebSocketDisconnect):  # it may have gone meanwhile
            await socket.close(_POLICY_VIOLATION, reason)

    return routes


async def _converse(socket: WebSocket, connections: Connections) -> None:
    hello = Hello.model_validate_json(await asyncio.wait_for(socket.receive_text(), _HELLO_SECONDS))
    if hello.protocol != PROTOCOL:
        raise GedaError("The pane is from another version of GEDA; reload it.")
    outbox: asyncio.Queue[str | None] = asyncio.Queue()
    post = _from_any_thread(outbox)
    link = Link(
        hello.id, hello.name, hello.url, lambda message: post(json.dumps(message)), lambda: post(None)
    )
    connections.join(link)
    outbox.put_nowait(json.dumps({"type": "welcome"}))
    sending = asyncio.create_task(_send_all(socket, outbox))
    try:
        while True:
            _handle(json.loads(await socket.receive_text()), link, connections)
    finally:
        connections.leave(link)
        sending.cancel()


def _handle(message: dict[str, Any], link: Link, connections: Connections) -> None:
    if message["type"] == "reply":
        link.receive(message)
    elif message["type"] == "events":
        connections.notice(link, _EVENTS.validate_python(message["events"]))
    elif message["type"] == "settle":  # messages keep their order, so every earlier event has been noted
        link.send({"type": "settled", "id": message["id"]})
    elif message["type"] == "listen":
        connections.listen(link)
    else:
        raise ValueError(message["type"])


async def _send_all(socket: WebSocket, outbox: asyncio.Queue[str | None]) -> None:
    with suppress(RuntimeError, WebSocketDisconnect):  # the receiving side sees it too, and cleans up
        while (text := await outbox.get()) is not None:
            await socket.send_text(text)
        await socket.close()


def _from_any_thread(outbox: asyncio.Queue[str | None]) -> Callable[[str | None], None]:
    loop = asyncio.get_running_loop()

    def post(text: str | None) -> None:
        with suppress(RuntimeError):  # the server has stopped
            loop.call_soon_threadsafe(outbox.put_nowait, text)

    return post
