"""A chat model, with all that providers share: time limits, retries, stopping and the record."""

import asyncio
import json
import re
import threading
import time
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from email.utils import mktime_tz, parsedate_tz
from itertools import count
from typing import Any, TypeVar

from geda.models import sent
from geda.models.messages import (
    Message,
    ModelDown,
    ModelError,
    Refused,
    Reply,
    Request,
    Server,
    ServerFault,
    TooLong,
    Unreadable,
)
from geda.models.recording import Recording
from geda.progress import SILENT, Progress

T = TypeVar("T")

_RETRIES = 2
_LONGEST_WAIT = 60  # seconds; a server that asks for more counts as down
_REST = 30  # seconds without requests after a time-out, so that a sheet of formulas does not wait for each
_THINKING_TOKENS = 8000
_PASSING = (408, 409, 429, 500, 502, 503, 504)
_TOO_LONG = re.compile(r"context.(length|size|window)|maximum context|prompt is too long", re.I)
_NO_CREDIT = re.compile(r"insufficient_quota", re.I)


@dataclass
class Usage:
    requests: int = 0
    prompt_tokens: int = 0
    reply_tokens: int = 0
    replayed_seconds: float = 0  # what the replies from a recording took when they were made
    outages: int = 0
    last_outage: str = ""


class ChatModel:
    """Safe across threads."""

    def __init__(self, name: str, server: Server, timeout: float = 180, setting: str = "GEDA_MODEL") -> None:
        self.name = name  # as in the setting: ollama:llama3.2
        self.server = server
        self.usage = Usage()
        self.recording: Recording | None = None
        self._timeout = timeout
        self._setting = setting
        self._timed_out = -float("inf")
        self._refused_forms = 0  # how many of `_forms` this server is known to turn down
        self._lock = threading.Lock()

    def ask(self, request: Request, progress: Progress = SILENT, *, stream: bool = False) -> Reply:
        """A whole reply, or a ModelError. With `stream`, its words also go to `progress.on_text`."""
        progress.check()
        try:
            recorded = self.recording.find(self.name, request) if self.recording else None
            reply = recorded or self._fresh(request, progress, stream)
        except ModelDown as error:
            with self._lock:
                self.usage.outages += 1
                self.usage.last_outage = str(error)
            raise
        with self._lock:
            self.usage.requests += 1
            self.usage.prompt_tokens += reply.prompt_tokens
            self.usage.reply_tokens += reply.reply_tokens
            self.usage.replayed_seconds += recorded.seconds if recorded else 0
        if reply.ending == "refused":
            raise Refused(f"{self.name} refused the request; reword it, or use another model.")
        if reply.ending == "truncated":
            raise Unreadable(f"The reply of {self.name} was cut off; ask for less at once.")
        return reply

    def models(self) -> list[str]:
        """The names that this model's server offers."""
        try:
            return self._run(self.server.models, SILENT, min(self._timeout, 10))
        except ServerFault as fault:
            raise self._in_words(fault) from None

    def _fresh(self, request: Request, progress: Progress, stream: bool) -> Reply:
        started = time.monotonic()
        reply = self._in_any_form(request, progress, stream)
        if reply.ending == "truncated" and not reply.text.rpartition("</think>")[2].strip():
            # A reasoning model spends its tokens before it writes a word.
            roomier = replace(request, max_tokens=request.max_tokens + _THINKING_TOKENS)
            reply = self._in_any_form(roomier, progress, stream)
        reply = replace(reply, seconds=round(time.monotonic() - started, 3))
        if self.recording:
            self.recording.add(self.name, request, reply)
        return reply

    def _in_any_form(self, request: Request, progress: Progress, stream: bool) -> Reply:
        forms = list(_forms(request))
        for position in count(min(self._refused_forms, len(forms) - 1)):
            try:
                reply = self._with_retries(forms[position], progress, stream)
                break
            except ServerFault as fault:
                about_form = fault.status in (400, 422, 501) or re.search(
                    "schema|format|grammar", fault.detail
                )
                if not about_form or _TOO_LONG.search(fault.detail) or position == len(forms) - 1:
                    raise self._in_words(fault) from None
        if request.schema:
            self._refused_forms = position
        return reply

    def _with_retries(self, request: Request, progress: Progress, stream: bool) -> Reply:
        if time.monotonic() - self._timed_out < _REST:
            raise self._too_slow(self._timeout)
        streamed: list[str] = []

        def on_text(text: str) -> None:
            streamed.append(text)
            if progress.on_text:
                progress.on_text(text)

        for attempt in count():
            entry = sent.add_request(self.name, self.server.address, request)
            try:
                reply = self._run(
                    lambda: self.server.send(request, on_text if stream else None), progress, self._timeout
                )
                break
            except ServerFault as fault:
                delay = _delay(fault, attempt)
                if delay is None or streamed:
                    raise
                progress.step(f"The model's server is busy; trying again in {delay:.0f} s")
                progress.stop.wait(delay)
                progress.check()
        entry.reply, entry.prompt_tokens, entry.reply_tokens = (
            reply.text,
            reply.prompt_tokens,
            reply.reply_tokens,
        )
        return reply

    def _run(self, call: Callable[[], Coroutine[Any, Any, T]], progress: Progress, seconds: float) -> T:
        """On a thread of its own, as the caller's may run an event loop. Leaving closes the connection."""
        left = threading.Event()

        async def until_left() -> T:
            task = asyncio.create_task(call())
            while not task.done() and not left.is_set():
                await asyncio.wait([task], timeout=0.05)
            task.cancel()
            return await task

        pool = ThreadPoolExecutor(1, "model")
        future = pool.submit(asyncio.run, until_left())
        deadline = time.monotonic() + seconds
        try:
            while not wait([future], timeout=0.05).done:
                progress.check()
                if time.monotonic() > deadline:
                    self._timed_out = time.monotonic()
                    raise self._too_slow(seconds)
            return future.result()
        finally:
            left.set()
            pool.shutdown(wait=False)

    def _too_slow(self, seconds: float) -> ModelDown:
        return ModelDown(
            f"{self.name} gave no reply within {seconds:g} seconds; choose a faster model or raise "
            "GEDA_MODEL_TIMEOUT."
        )

    def _in_words(self, fault: ServerFault) -> ModelError:
        provider, _, name = self.name.partition(":")
        on_ollama = provider == "ollama"
        server = f"The model server at {self.server.address}"
        url_setting = self._setting.removesuffix("MODEL") + "BASE_URL"
        if fault.status == 413 or _TOO_LONG.search(fault.detail):
            return TooLong()
        if re.search("content_(filter|policy)", fault.detail):
            return Refused(f"{self.name} refused the request; reword it, or use another model.")
        if fault.status is None:
            start = "start Ollama" if on_ollama else "check that it is running and that you are online"
            return ModelDown(f"{server} cannot be reached; {start}, or correct {url_setting}.")
        if fault.status in (401, 403):
            key = "OLLAMA_API_KEY" if on_ollama else "OPENAI_API_KEY"
            return ModelDown(f"{server} did not accept the key; set {key} to a valid one.")
        if fault.status in (400, 404) and re.search(
            r"model.*(not.found|not exist)|invalid model", fault.detail, re.I
        ):
            pull = f"run `ollama pull {name}` or " if on_ollama else ""
            return ModelDown(f"{server} has no model named '{name}'; {pull}correct {self._setting}.")
        if fault.status < 400 or fault.status in (404, 405):
            kind, shape = ("Ollama", "has no path") if on_ollama else ("OpenAI", "usually ends in /v1")
            return ModelDown(
                f"{self.server.address} does not answer like an {kind} server; "
                f"correct {url_setting}, which {shape}."
            )
        if fault.status == 402 or _NO_CREDIT.search(fault.detail):
            return ModelDown(f"{server} says the account is out of credit; top it up, or use another key.")
        if fault.status == 429:
            return ModelDown(f"{server} is limiting requests; wait a little and ask again.")
        detail = " ".join(fault.detail.split())[:200].rstrip(".") or "no reason given"
        return ModelDown(
            f"{server} failed (HTTP {fault.status}: {detail}); check that server, then ask again."
        )


def _forms(request: Request) -> Iterator[Request]:
    """The request as given, then for servers that know only JSON mode, then for those without."""
    yield request
    if request.schema:
        *earlier, last = request.messages
        schema = json.dumps(request.schema, ensure_ascii=False, separators=(",", ":"))
        text = f"{last.text}\n\nReply with one JSON object that fits this JSON schema:\n{schema}"
        spelled_out = [*earlier, Message(last.role, text, last.image)]
        yield replace(request, messages=spelled_out, schema={})
        yield replace(request, messages=spelled_out, schema=None)


def _delay(fault: ServerFault, attempt: int) -> float | None:
    """Seconds until the next try, or None where there should be none."""
    lasting = _NO_CREDIT.search(fault.detail) or _TOO_LONG.search(fault.detail)
    if fault.status not in _PASSING or attempt == _RETRIES or lasting:
        return None
    asked = (fault.retry_after or "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", asked):
        delay = float(asked)
    elif moment := parsedate_tz(asked):
        delay = max(mktime_tz(moment) - time.time(), 0)
    else:
        delay = 0.5 * 2**attempt
    return delay if delay <= _LONGEST_WAIT else None
