"""The one place where a request leaves: it is put on record, timed, retried and counted."""

import asyncio
import json
import time
from collections.abc import Iterator
from itertools import count
from typing import TYPE_CHECKING, Any

from pydantic import TypeAdapter
from pydantic_ai import messages as parts
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.models.wrapper import WrapperModel
from pydantic_ai.settings import ModelSettings

from geda.answers import Usage
from geda.errors import GedaError
from geda.models import faults, sent
from geda.models.messages import Refused, TooLong, Unreadable, tokens_in
from geda.progress import Progress

if TYPE_CHECKING:
    from geda.models.chat import ChatModel

_RESPONSE = TypeAdapter(parts.ModelResponse)
_USUAL_CONTEXTS = (2048, 4096, 8192, 16384, 32768)


class Watched(WrapperModel):
    """For one question. Every failure is a ModelError."""

    def __init__(
        self, wrapped: Model, chat: "ChatModel", purpose: str, progress: Progress, used: Usage
    ) -> None:
        super().__init__(wrapped)
        self._chat, self._purpose, self._progress, self._used = chat, purpose, progress, used

    async def request(
        self,
        messages: list[parts.ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> parts.ModelResponse:
        chat, asked = self._chat, model_request_parameters
        entry = sent.Sent(
            model=chat.name,
            address=chat.endpoint.shown,
            purpose=self._purpose,
            messages=list(_shown(messages)),
            reply_schema=asked.output_object.json_schema if asked.output_object else _tools(asked),
        )
        if recorded := chat.recording and chat.recording.find(entry):
            response, seconds = _RESPONSE.validate_python(recorded[0]), recorded[1]
        else:
            started = time.monotonic()
            response, seconds = await self._with_retries(entry, messages, model_settings, asked), 0
            if chat.recording:
                chat.recording.add(
                    entry, _RESPONSE.dump_python(response, mode="json"), time.monotonic() - started
                )
        entry.reply = _said(response)
        entry.prompt_tokens, entry.reply_tokens = response.usage.input_tokens, response.usage.output_tokens
        chat.count(self._used, entry.prompt_tokens, entry.reply_tokens, seconds)
        if response.finish_reason == "content_filter" or (response.provider_details or {}).get("refusal"):
            raise Refused(chat.name)
        if response.finish_reason == "length":
            raise Unreadable(f"The reply of {chat.name} was cut off; ask for less at once.")
        if not (response.parts or response.finish_reason or entry.prompt_tokens):
            raise faults.in_words(ValueError(), chat.endpoint)  # some other server's JSON
        size = tokens_in(entry.model_dump_json(include={"messages", "reply_schema"}))
        if not chat.endpoint.is_usual and size > entry.prompt_tokens in _USUAL_CONTEXTS:
            raise TooLong  # cut to fit, as Ollama does on its OpenAI route
        return response

    async def _with_retries(self, entry: sent.Sent, *request: Any) -> parts.ModelResponse:
        chat = self._chat
        for attempt in count():
            chat.check_ready()
            if not attempt:
                sent.add(entry)
            try:
                async with asyncio.timeout(chat.timeout):
                    return await self.wrapped.request(*request)
            except TimeoutError:
                raise chat.too_slow() from None
            except GedaError:
                raise
            except Exception as error:
                if (seconds := faults.delay(error, attempt)) is None:
                    raise faults.in_words(error, chat.endpoint) from None
                self._progress.step(f"The model's server is busy; trying again in {seconds:.0f} s")
                await asyncio.to_thread(self._progress.stop.wait, seconds)
        raise AssertionError


def _shown(messages: list[parts.ModelMessage]) -> Iterator[sent.SentMessage]:
    if instructions := getattr(messages[-1], "instructions", None):
        yield sent.SentMessage(role="system", text=instructions)
    for message in messages:
        if isinstance(message, parts.ModelResponse):
            yield sent.SentMessage(role="assistant", text=_said(message))
            continue
        for part in message.parts:
            content = getattr(part, "content", "")
            items = content if isinstance(content, list) else [content]
            yield sent.SentMessage(
                role=part.part_kind.removesuffix("-prompt").removesuffix("-return"),
                text="\n".join(str(item) for item in items if not isinstance(item, parts.BinaryContent)),
                image_bytes=sum(len(item.data) for item in items if isinstance(item, parts.BinaryContent)),
            )


def _said(response: parts.ModelResponse) -> str:
    calls = (f"{call.tool_name} {call.args_as_json_str()}" for call in response.tool_calls)
    return "\n".join(filter(None, [response.text, *calls]))


def _tools(asked: ModelRequestParameters) -> dict[str, Any] | None:
    tools = {t.name: {"description": t.description, **t.parameters_json_schema} for t in asked.function_tools}
    return json.loads(json.dumps(tools)) or None
