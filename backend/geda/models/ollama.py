"""Ollama's own API, the only one on which the size of its context can be set."""

import json
import re
import ssl
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager
from typing import Any

import httpx
import ollama
from pydantic_ai import exceptions as faults
from pydantic_ai import messages as parts
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.profiles import ModelProfile
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition
from pydantic_ai.usage import RequestUsage

from geda.models.addresses import is_local
from geda.models.endpoint import Endpoint
from geda.models.messages import TooLong, tokens_in

_LEAST_CONTEXT = 2048  # of any chat model
_LEAST_REPLY = 500
_THINKING_TOKENS = 8000


class OllamaModel(Model):
    def __init__(self, endpoint: Endpoint, trust: ssl.SSLContext) -> None:
        super().__init__(profile=ModelProfile(supports_json_schema_output=True))
        self._endpoint, self._trust = endpoint, trust
        self._shown: ollama.ShowResponse | None = None

    @property
    def model_name(self) -> str:
        return self._endpoint.model

    @property
    def system(self) -> str:
        return "ollama"

    async def request(
        self,
        messages: list[parts.ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> parts.ModelResponse:
        asked = model_request_parameters
        chat, tools = list(_chat(messages)), [_tool(tool) for tool in asked.function_tools]
        await self._check_room(
            json.dumps([[{**one, "images": None} for one in chat], tools], ensure_ascii=False)
        )
        cap = (model_settings or {}).get("extra_body") or {}
        thinks = "thinking" in ((await self._about()).capabilities or ())
        room = (
            cap.get("num_predict", _THINKING_TOKENS) + thinks * _THINKING_TOKENS
            if isinstance(cap, dict)
            else -1
        )
        async with self._client() as client:
            # `think` is left alone: turned off, it turns `format` off too for some models.
            reply = await client.chat(
                self.model_name,
                chat,
                tools=tools,
                format=asked.output_object.json_schema if asked.output_object else None,
                options={"temperature": 0, "num_ctx": self._endpoint.context, "num_predict": room},
            )
        calls = [
            parts.ToolCallPart(
                call.function.name, dict(call.function.arguments), f"call_{len(messages)}_{number}"
            )
            for number, call in enumerate(reply.message.tool_calls or ())
        ]
        return parts.ModelResponse(
            [*([parts.TextPart(reply.message.content)] if reply.message.content else []), *calls],
            usage=RequestUsage(
                input_tokens=reply.prompt_eval_count or 0, output_tokens=reply.eval_count or 0
            ),
            model_name=self.model_name,
            finish_reason="length" if reply.done_reason == "length" or reply.done is False else "stop",
        )

    async def names(self) -> list[str]:
        async with self._client() as client:
            return sorted(str(one.model).removesuffix(":latest") for one in (await client.list()).models)

    async def billions(self) -> float | None:
        """Its parameters, as Ollama reports them."""
        details = (await self._about()).details
        size = re.fullmatch(r"([0-9.]+) ?([KMBT])", (details and details.parameter_size) or "")
        return float(size[1]) * 1000.0 ** ("KMBT".index(size[2]) - 2) if size else None

    async def pull(self, report: Callable[[str, float | None], None]) -> None:
        async with self._client() as client:
            async for state in await client.pull(self.model_name, stream=True):
                report(state.status or "", (state.completed or 0) / state.total if state.total else None)

    async def _about(self) -> ollama.ShowResponse:
        if self._shown is None:
            async with self._client() as client:
                self._shown = await client.show(self.model_name)
        return self._shown

    async def _check_room(self, request: str) -> None:
        """Ollama would drop the start of a longer prompt without a word, and with it the instructions."""
        if (needed := tokens_in(request) + _LEAST_REPLY) > _LEAST_CONTEXT:
            facts = (await self._about()).modelinfo or {}
            lengths = [value for name, value in facts.items() if name.endswith(".context_length")]
            if needed > min([self._endpoint.context, *lengths]):
                raise TooLong

    @asynccontextmanager
    async def _client(self) -> AsyncIterator[ollama.AsyncClient]:
        url, headers = self._endpoint.url, dict[str, str]()

        async def note_headers(response: httpx.Response) -> None:  # the client's errors drop them
            headers.update(response.headers)

        try:
            async with ollama.AsyncClient(
                url,
                timeout=httpx.Timeout(None, connect=10),
                trust_env=not is_local(url),
                verify=self._trust,
                event_hooks={"response": [note_headers]},
            ) as client:
                yield client
        except ollama.ResponseError as error:
            status = error.status_code if error.status_code > 0 else 500
            raise faults.ModelHTTPError(status, self.model_name, error.error, headers=headers) from None
        except (ConnectionError, httpx.HTTPError, httpx.InvalidURL) as error:
            raise faults.ModelConnectionError(self.model_name, type(error).__name__) from None


def _chat(messages: list[parts.ModelMessage]) -> Iterator[dict[str, Any]]:
    if instructions := getattr(messages[-1], "instructions", None):
        yield {"role": "system", "content": instructions}
    for message in messages:
        if isinstance(message, parts.ModelResponse):
            calls = [
                {"function": {"name": c.tool_name, "arguments": c.args_as_dict()}} for c in message.tool_calls
            ]
            yield {"role": "assistant", "content": message.text or "", "tool_calls": calls}
            continue
        for part in message.parts:
            if isinstance(part, parts.ToolReturnPart):
                yield {"role": "tool", "tool_name": part.tool_name, "content": part.model_response_str()}
                continue
            content = getattr(part, "content", "")
            items = content if isinstance(content, list) else [content]
            yield {
                "role": "system" if isinstance(part, parts.SystemPromptPart) else "user",
                "content": "\n".join(
                    str(item) for item in items if not isinstance(item, parts.BinaryContent)
                ),
                "images": [item.data for item in items if isinstance(item, parts.BinaryContent)] or None,
            }


def _tool(tool: ToolDefinition) -> dict[str, Any]:
    """Ollama drops what is nested in an argument, so that goes into the argument's description."""
    schema, arguments = tool.parameters_json_schema, {}
    for name, own in schema.get("properties", {}).items():
        plain = {key: own[key] for key in ("type", "enum") if key in own}
        nested = {key: value for key, value in own.items() if key not in (*plain, "description")}
        said = f"{own.get('description', '')} {json.dumps(nested) if nested else ''}".strip()
        arguments[name] = {"type": "object", **plain, "description": said}
    kinds = f" Types: {json.dumps(schema['$defs'])}" if "$defs" in schema else ""
    parameters = {"type": "object", "properties": arguments, "required": schema.get("required", [])}
    described = f"{tool.description}{kinds}"
    return {
        "type": "function",
        "function": {"name": tool.name, "description": described, "parameters": parameters},
    }
