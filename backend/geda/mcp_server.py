"""GEDA as an MCP server. The tools live in the backend, so that they see the workbooks open in Excel."""

import json
import secrets
import ssl
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

import httpx
from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from geda.errors import GedaError
from geda.install.access import access_token
from geda.install.certificate import Certificate
from geda.server.app import create_app
from geda.server.backend import Backend
from geda.server.public import ABOUT
from geda.settings import Settings

_PLANNING = (
    " For exact control, call query or a typed function with the names from describe_table. Each "
    "reply names its result, which later calls can read as a table. "
    "Edits are never applied by a tool: the user approves them in GEDA's pane."
)


class Backends:
    """`geda serve` if it runs and no files were named, else a backend in this process."""

    def __init__(
        self, settings: Settings, paths: Sequence[Path], port: int, certificate: Certificate
    ) -> None:
        self._settings, self._paths, self._port, self._certificate = settings, paths, port, certificate
        self._caller = secrets.token_hex(8)  # whose results r1, r2, … are
        self._headers = {"Authorization": f"Bearer {access_token(settings)}"}

    @cached_property
    def _own(self) -> Backend:
        return Backend(self._settings, self._paths, kept=False)

    def close(self) -> None:
        if "_own" in self.__dict__:
            self._own.close()

    async def send(self, method: str, call: dict[str, Any] | None = None) -> Any:
        address = None if self._paths else await self._running()
        own = None if address else httpx.ASGITransport(create_app(self._own), raise_app_exceptions=False)
        body = call and call | {"has_pane": address is not None, "caller": self._caller}
        try:
            async with httpx.AsyncClient(
                transport=own, verify=self._trust, trust_env=False, timeout=None
            ) as client:
                url = f"{address or 'http://localhost'}/api/tools"
                reply = await client.request(method, url, json=body, headers=self._headers)
        except httpx.HTTPError:
            raise GedaError("The connection to `geda serve` was cut; try again.") from None
        if reply.status_code == 404:
            raise GedaError(
                "That `geda serve` is read-only and offers no tools; name files, or another --port."
            )
        if reply.is_server_error:
            raise GedaError("GEDA failed on that and changed nothing; try other arguments.")
        if reply.is_error:
            raise GedaError(reply.json()["error"])
        return reply.json()

    @cached_property
    def _trust(self) -> ssl.SSLContext:
        """Only the certificate that GEDA made for itself."""
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
        with suppress(OSError):  # there is none until the add-in is installed
            context.load_verify_locations(self._certificate.cert)
        return context

    async def _running(self) -> str | None:
        """Asked for each call, since either may start first. The token goes only to what says it is GEDA."""
        async with httpx.AsyncClient(verify=self._trust, trust_env=False, timeout=5) as client:
            for scheme in ("https", "http") if self._certificate.cert.exists() else ("http",):
                address = f"{scheme}://127.0.0.1:{self._port}"
                with suppress(httpx.HTTPError, ValueError, LookupError, TypeError):
                    if (await client.get(f"{address}/health")).json()["name"] == "GEDA":
                        return address
        return None


def create_server(backends: Backends) -> Server[Any]:
    async def list_tools(_: ServerRequestContext[Any], __: object) -> types.ListToolsResult:
        hints = types.ToolAnnotations(read_only_hint=True)  # an edit is only ever proposed
        tools = [types.Tool(**tool, annotations=hints) for tool in await backends.send("GET")]
        return types.ListToolsResult(tools=tools)

    async def call_tool(
        _: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        try:
            reply = await backends.send("POST", {"name": call.name, "arguments": call.arguments or {}})
        except GedaError as error:
            return types.CallToolResult(content=[types.TextContent(text=str(error))], is_error=True)
        return types.CallToolResult(
            content=[types.TextContent(text=json.dumps(reply, ensure_ascii=False))],
            structured_content=reply,
            is_error=reply.get("status") == "error",
        )

    return Server(
        "GEDA",
        version=version("geda"),
        instructions=ABOUT + _PLANNING,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


async def serve_stdio(server: Server[Any]) -> None:
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())
