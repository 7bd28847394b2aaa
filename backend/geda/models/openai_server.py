"""OpenAI's chat completions, which most other model servers speak too."""

import base64
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from geda.models import addresses, schemas
from geda.models.messages import Message, ModelDown, OnText, Reply, Request, ServerFault, TooLong

_OPENAI = "https://api.openai.com/v1"
_USUAL_CONTEXTS = (2048, 4096, 8192, 16384, 32768)


class OpenAIServer:
    def __init__(self, model: str, url: str | None, key: str | None, url_setting: str) -> None:
        self._model = model
        self._url = url or os.environ.get("OPENAI_BASE_URL") or _OPENAI
        self._url_setting = url_setting
        self._key = (key or "").strip()
        self.address = addresses.shown(self._url)
        # OpenAI has replaced max_tokens, but other servers ignore its successor.
        self._unsupported = {"max_tokens"} if self.address == _OPENAI else set()

    async def send(self, request: Request, on_text: OnText) -> Reply:
        while True:
            options = self._options(request, stream=on_text is not None)
            try:
                async with self._client() as client:
                    response = await client.chat.completions.create(**options)
                    reply = await _streamed(response, on_text) if on_text else _whole(response)
                break
            except ServerFault as fault:
                named = {n for n in ("temperature", "max_tokens", "stream_options") if n in fault.detail}
                if fault.status not in (400, 422) or "context" in fault.detail or not named & options.keys():
                    raise
                self._unsupported |= named
        if (
            self.address != _OPENAI
            and reply.prompt_tokens in _USUAL_CONTEXTS
            and request.tokens > reply.prompt_tokens
        ):
            raise TooLong  # cut to fit, as Ollama does on this route
        return reply

    async def models(self) -> list[str]:
        async with self._client() as client:
            return sorted(model.id for model in (await client.models.list()).data or [])

    def _options(self, request: Request, stream: bool) -> dict[str, Any]:
        limit = "max_completion_tokens" if "max_tokens" in self._unsupported else "max_tokens"
        options = {
            "model": self._model,
            "messages": [*map(_message, request.messages)],
            "temperature": 0,
            limit: request.max_tokens,
        }
        if request.schema:
            schema = {"name": "reply", "strict": True, "schema": schemas.strict(request.schema)}
            options["response_format"] = {"type": "json_schema", "json_schema": schema}
        elif request.schema is not None:
            options["response_format"] = {"type": "json_object"}
        if stream:
            options |= {"stream": True, "stream_options": {"include_usage": True}}
        return {name: value for name, value in options.items() if name not in self._unsupported}

    @asynccontextmanager
    async def _client(self) -> AsyncIterator[Any]:
        if not self._key and self.address == _OPENAI:
            raise ModelDown(
                "No key is set for OpenAI; set OPENAI_API_KEY, or GEDA_BASE_URL for another server."
            )
        if not (self._key.isascii() and self._key.isprintable()):
            raise ModelDown("OPENAI_API_KEY holds characters that no key has; copy the key again.")
        url = addresses.checked(self._url, self._url_setting)
        import openai

        try:
            async with openai.AsyncOpenAI(
                api_key=self._key or "none",
                base_url=url,
                max_retries=0,
                timeout=openai.Timeout(None, connect=10),
                http_client=openai.DefaultAsyncHttpxClient(trust_env=not addresses.is_local(url)),
            ) as client:
                yield client
        except openai.APIConnectionError as error:
            connected = "Connect" not in type(error.__cause__).__name__
            raise (ServerFault(502, "the connection broke") if connected else ServerFault(None)) from None
        except openai.APIError as error:
            status, wait = 500, None
            if isinstance(error, openai.APIStatusError):
                status, wait = error.status_code, error.response.headers.get("retry-after")
            said = error.body.get("message") if isinstance(error.body, dict) else None
            detail = f"{said or error.message} {error.code or ''}"
            raise ServerFault(status, detail.replace(self._key, "…") if self._key else detail, wait) from None
        except (ValueError, TypeError, AttributeError, IndexError):
            raise ServerFault(200) from None


def _message(message: Message) -> dict[str, Any]:
    if message.image is None:
        return {"role": message.role, "content": message.text}
    url = f"data:image/png;base64,{base64.b64encode(message.image).decode()}"
    parts = [{"type": "text", "text": message.text}, {"type": "image_url", "image_url": {"url": url}}]
    return {"role": message.role, "content": parts}


def _whole(response: Any) -> Reply:
    choice = response.choices[0]
    finish = "content_filter" if choice.message.refusal else choice.finish_reason
    return _reply(choice.message.content or "", finish, response.usage)


async def _streamed(response: Any, on_text: Any) -> Reply:
    text, finish, usage, refused = "", "length", None, False  # a stream that just stops was cut off
    async for chunk in response:
        usage = chunk.usage or usage
        for choice in chunk.choices or []:
            finish = choice.finish_reason or finish
            refused = refused or bool(choice.delta.refusal)
            if choice.delta.content:
                text += choice.delta.content
                on_text(choice.delta.content)
    return _reply(text, "content_filter" if refused else finish, usage)


def _reply(text: str, finish: str | None, usage: Any) -> Reply:
    tokens = (usage.prompt_tokens or 0, usage.completion_tokens or 0) if usage else (0, 0)
    if finish == "content_filter":
        return Reply(text, *tokens, "refused")
    return Reply(text, *tokens, "truncated" if finish == "length" else "whole")
