"""Ollama's own API, the only one on which the size of its context can be set."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from geda.models import addresses
from geda.models.messages import OnText, Reply, Request, ServerFault, TooLong

_LEAST_CONTEXT = 2048  # of any chat model
_LEAST_REPLY = 500


class OllamaServer:
    def __init__(self, model: str, url: str | None, context: int, url_setting: str) -> None:
        self._model = model
        self._url = url or os.environ.get("OLLAMA_HOST") or "http://127.0.0.1:11434"
        self._url_setting = url_setting
        self._context = context
        self._trained_context: int | None = None
        self.address = addresses.shown(self._url)

    async def send(self, request: Request, on_text: OnText) -> Reply:
        async with self._client() as client:
            await self._check_room(client, request)
            response = await client.chat(
                self._model,
                [
                    {"role": m.role, "content": m.text, "images": [m.image] if m.image else None}
                    for m in request.messages
                ],
                format="json" if request.schema == {} else request.schema,
                think=False,
                options={"temperature": 0, "num_ctx": self._context, "num_predict": request.max_tokens},
                stream=on_text is not None,
            )
            if on_text is None:
                return _reply(response.message.content or "", response)
            text = ""
            async for part in response:
                text += part.message.content or ""
                on_text(part.message.content or "")
                if part.done:
                    last = part
                    break
            else:
                return Reply(text, ending="truncated")
            await response.aclose()
            return _reply(text, last)

    async def models(self) -> list[str]:
        async with self._client() as client:
            return sorted(model.model.removesuffix(":latest") for model in (await client.list()).models)

    async def _check_room(self, client: Any, request: Request) -> None:
        """Ollama would drop the start of a longer prompt without a word, and with it the instructions."""
        needed = request.tokens + min(request.max_tokens, _LEAST_REPLY)
        if needed <= _LEAST_CONTEXT:
            return
        if self._trained_context is None:
            facts = (await client.show(self._model)).modelinfo or {}
            lengths = [value for name, value in facts.items() if name.endswith(".context_length")]
            self._trained_context = min(lengths, default=self._context)
        if needed > min(self._context, self._trained_context):
            raise TooLong

    @asynccontextmanager
    async def _client(self) -> AsyncIterator[Any]:
        import httpx
        import ollama

        url = addresses.checked(self._url, self._url_setting)
        waits: list[str | None] = [None]

        async def note_wait(response: Any) -> None:  # the client's errors drop the headers
            waits.append(response.headers.get("retry-after"))

        try:
            async with ollama.AsyncClient(
                self._url.strip(),  # as typed: the client knows Ollama's default port
                timeout=httpx.Timeout(None, connect=10),
                trust_env=not addresses.is_local(url),
                event_hooks={"response": [note_wait]},
            ) as client:
                yield client
        except ollama.ResponseError as error:
            status = error.status_code if error.status_code > 0 else 500
            raise ServerFault(status, str(error.error), waits[-1]) from None
        except (ConnectionError, httpx.ConnectError, httpx.ConnectTimeout, httpx.InvalidURL):
            raise ServerFault(None) from None
        except httpx.HTTPError:
            raise ServerFault(502, "the connection broke") from None
        except (ValueError, TypeError, AttributeError):
            raise ServerFault(200) from None


def _reply(text: str, last: Any) -> Reply:
    cut = last.done_reason == "length" or last.done is False
    return Reply(text, last.prompt_eval_count or 0, last.eval_count or 0, "truncated" if cut else "whole")
