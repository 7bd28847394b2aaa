"""A chat model, for callers that are not asynchronous. Pydantic AI loads with the first request."""

import asyncio
import json
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from geda.answers import Usage
from geda.errors import GedaError
from geda.models.endpoint import Endpoint
from geda.models.messages import FormRefused, ModelDown, Reply, Request, Unreadable
from geda.models.recording import Recording
from geda.progress import SILENT, Progress
from geda.settings import Settings

if TYPE_CHECKING:
    from pydantic_ai.models import Model

    from geda.models.watched import Watched

T = TypeVar("T")

_REST = 30  # seconds without requests after a time-out, so that a sheet of formulas does not wait for each
_ASKING_SECONDS = 20  # for a list of models, or a model's size


@dataclass
class Totals:
    requests: int = 0
    prompt_tokens: int = 0
    reply_tokens: int = 0
    replayed_seconds: float = 0  # what the replies from a recording took when they were made
    outages: int = 0
    last_outage: str = ""


class ChatModel:
    """Safe across threads."""

    def __init__(self, endpoint: Endpoint, timeout: float = 180) -> None:
        self.endpoint, self.name, self.timeout = endpoint, endpoint.name, timeout
        self.usage = Totals()
        self.recording: Recording | None = None
        self._timed_out = -float("inf")
        self._is_withdrawn = False
        self._lock = threading.Lock()

    def use(
        self,
        work: Callable[["Watched"], Awaitable[T]],
        purpose: str,
        progress: Progress,
        used: Usage | None = None,
    ) -> T:
        """On a thread of its own, as the caller's may run an event loop. Stop closes the connection."""
        from geda.models.watched import Watched

        left = threading.Event()

        async def with_model() -> T:
            async with self._connected() as model:
                return await work(Watched(model, self, purpose, progress, used or Usage()))

        async def until_left() -> T:
            task = asyncio.create_task(with_model())
            while not task.done() and not left.is_set():
                await asyncio.wait([task], timeout=0.05)
            task.cancel()
            return await task

        progress.check()
        pool = ThreadPoolExecutor(1, "model")
        future = pool.submit(asyncio.run, until_left())
        try:
            while not wait([future], timeout=0.05).done:
                progress.check()
            return future.result()
        except ModelDown as error:
            with self._lock:
                self.usage.outages += 1
                self.usage.last_outage = str(error)
            raise
        finally:
            left.set()
            pool.shutdown(wait=False)

    def ask(self, request: Request, progress: Progress = SILENT, used: Usage | None = None) -> Reply:
        """One whole reply. A schema that the server refuses or ignores is put in words, this time only."""

        async def in_either_form(model: "Watched") -> Reply:
            try:
                reply = await _single(model, request, is_held=request.schema is not None)
                _ = request.schema and reply.json()
            except (FormRefused, Unreadable) as fault:
                if request.schema is None or "cut off" in str(fault):
                    raise
                reply = await _single(model, request, is_held=False)
            return reply

        return self.use(in_either_form, request.purpose, progress, used)

    def models(self) -> list[str]:
        """The names that this model's server offers."""
        from geda.models.connecting import model_names

        return self._aside(lambda model: model_names(model, self.endpoint))

    @cached_property
    def billions(self) -> float | None:
        """Of parameters. Only Ollama tells."""
        return self._aside(lambda model: model.billions()) if self.endpoint.provider == "ollama" else None

    def pull(self, progress: Progress) -> None:
        """Has Ollama download the model."""
        self._aside(lambda model: model.pull(progress.step), progress, None)

    def count(self, used: Usage, prompt_tokens: int, reply_tokens: int, replayed_seconds: float) -> None:
        with self._lock:
            used.calls += 1
            self.usage.requests += 1
            self.usage.replayed_seconds += replayed_seconds
            for own in (used, self.usage):
                own.prompt_tokens += prompt_tokens
                own.reply_tokens += reply_tokens

    def withdraw(self) -> None:
        """No further request leaves, not even for a question that is under way."""
        self._is_withdrawn = True

    def check_ready(self) -> None:
        if self._is_withdrawn:
            raise GedaError("Cell values may no longer be sent, so this question was stopped; ask it again.")
        if time.monotonic() - self._timed_out < _REST:
            raise self._no_reply()

    def too_slow(self) -> ModelDown:
        self._timed_out = time.monotonic()
        return self._no_reply()

    def _connected(self) -> AbstractAsyncContextManager["Model"]:
        from geda.models.connecting import connected

        return connected(self.endpoint)

    def _no_reply(self) -> ModelDown:
        return ModelDown(
            f"{self.name} gave no reply within {self.timeout:g} seconds; choose a faster model or raise "
            "GEDA_MODEL_TIMEOUT."
        )

    def _aside(
        self,
        work: Callable[[Any], Awaitable[T]],
        progress: Progress = SILENT,
        seconds: int | None = _ASKING_SECONDS,
    ) -> T:
        """A request that holds no data."""
        from geda.models.faults import in_words

        async def guarded(model: "Watched") -> T:
            try:
                async with asyncio.timeout(seconds):
                    return await work(model.wrapped)
            except GedaError:
                raise
            except Exception as error:
                raise in_words(
                    ConnectionError() if isinstance(error, TimeoutError) else error, self.endpoint
                ) from None

        return self.use(guarded, "", progress)


def connect(settings: Settings) -> ChatModel | None:
    """The model that leads, unless none is set or the planner is `builtin`."""
    if settings.model is None or settings.planner == "builtin":
        return None
    return ChatModel(Endpoint.of(settings, settings.model, settings.base_url), settings.model_timeout)


def connect_helper(settings: Settings, role: Literal["guard", "vision"]) -> ChatModel | None:
    """On the main model's server, unless it has an address or a provider of its own."""
    name, url = getattr(settings, f"{role}_model"), getattr(settings, f"{role}_base_url")
    if name is None or settings.planner == "builtin":
        return None
    shares_server = (settings.model or name).partition(":")[0] == name.partition(":")[0]
    url = url or (settings.base_url if shares_server else None)
    return ChatModel(Endpoint.of(settings, name, url, f"GEDA_{role.upper()}_"), settings.model_timeout)


async def _single(model: "Watched", request: Request, is_held: bool) -> Reply:
    from pydantic_ai import messages as parts
    from pydantic_ai.models import ModelRequestParameters
    from pydantic_ai.output import OutputObjectDefinition
    from pydantic_ai.settings import ModelSettings

    text, asked = request.text, ModelRequestParameters()
    if request.schema and is_held and model.profile.get("supports_json_schema_output"):
        form = OutputObjectDefinition(request.schema, "reply")
        asked = ModelRequestParameters(output_mode="native", output_object=form)
    elif request.schema:
        schema = json.dumps(request.schema, ensure_ascii=False, separators=(",", ":"))
        text += f"\n\nReply with one JSON object that fits this JSON schema:\n{schema}"
    content: Any = (
        [text, parts.BinaryContent(request.image, media_type="image/png")] if request.image else text
    )
    system = [parts.SystemPromptPart(request.instructions)] if request.instructions else []
    # Only Ollama gets the cap: its small models may never stop, and it says which models think.
    capped = (
        ModelSettings(extra_body={"num_predict": request.max_tokens}) if model.system == "ollama" else None
    )
    response = await model.request(
        [parts.ModelRequest([*system, parts.UserPromptPart(content)])], capped, asked
    )
    return Reply((response.text or "").rpartition("</think>")[2])
