"""Models that say what a test tells them to: one in the process, and one behind real HTTP."""

import json
import re
import threading
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models import Model
from pydantic_ai.profiles import ModelProfile
from pydantic_ai.usage import RequestUsage

from geda.models.chat import ChatModel
from geda.models.endpoint import Endpoint


class Calls(list):
    """A reply that calls tools, each as (name, arguments)."""


def calls(name, /, **arguments):
    """`calls("query", sql=...) + calls("finish", result="r1")` is one reply with both."""
    return Calls([(name, arguments)])


Calls.__add__ = lambda self, other: Calls([*self, *other])


class ScriptedModel(ChatModel):
    """Each reply is a text, a dict for JSON, `Calls`, an exception, or a function of the request.

    `requests` has a `Request` for each single question, and the last message for each turn of the agent.
    """

    def __init__(self, *replies):
        super().__init__(Endpoint("openai", "scripted", "http://localhost/v1", "", 8192))
        self.replies, self.requests, self.tools, self._seen, self._asked = list(replies), [], [], [], None

    def ask(self, request, *more):
        self._asked = request
        try:
            return super().ask(request, *more)
        finally:
            self._asked = None

    @property
    def seen(self):
        """All that the model was sent, as one text."""
        return "\n".join(self._seen)

    @asynccontextmanager
    async def _connected(self):
        yield _InProcess(self)


class _InProcess(Model):
    model_name, system = "scripted", "openai"

    def __init__(self, script):
        super().__init__(profile=ModelProfile(supports_json_schema_output=True))
        self._script = script

    async def request(self, messages, settings, asked):
        script = self._script
        told = "\n".join(str(getattr(part, "content", "")) for part in messages[-1].parts)
        request = script._asked or told
        script.requests.append(request)
        script.tools = [tool.name for tool in asked.function_tools]
        script._seen += [
            messages[-1].instructions or "",
            told,
            repr(asked.function_tools),
            repr(asked.output_object),
        ]
        assert script.replies, f"the script has no reply for: {told}"
        reply = script.replies.pop(0)
        reply = reply(request) if callable(reply) else reply
        if isinstance(reply, Exception):
            raise reply
        parts = (
            [ToolCallPart(*call) for call in reply] if isinstance(reply, Calls) else [TextPart(_text(reply))]
        )
        return ModelResponse(parts, usage=RequestUsage(input_tokens=10, output_tokens=5))


@dataclass
class Raw:
    """A response just as given."""

    status: int
    body: object = ""
    headers: dict = field(default_factory=dict)


@dataclass
class Ending:
    """A reply that ends for another reason than being complete."""

    text: str
    reason: str


HANG = object()  # no response until the client leaves


@contextmanager
def scripted_server(*replies):
    """Speaks Ollama, Anthropic, Google and Azure at `.url`, and OpenAI under /v1. The last reply repeats."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    server.replies, server.bodies, server.headers = list(replies), [], []
    server.paths, server.size = [], "70B"
    server.url = f"http://127.0.0.1:{server.server_port}"
    server.waiting, server.left = threading.Event(), threading.Event()
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()


def _text(reply):
    return reply if isinstance(reply, str) else json.dumps(reply)


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        listings = {
            "/api/tags": {"models": [{"model": "scripted:latest"}]},
            "/v1beta/models": {"models": [{"name": "models/scripted"}]},
            "/v1/models": {"object": "list", "data": [{"id": "scripted"}]},
        }
        path = self.path.partition("?")[0]
        self._send(Raw(200, listings[path]) if path in listings else Raw(404, "no such page"))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if self.path == "/api/show":
            details = {"parameter_size": self.server.size}
            return self._send(Raw(200, {"model_info": {"llama.context_length": 32768}, "details": details}))
        if self.path == "/api/pull":
            states = [{"status": "pulling", "total": 4, "completed": done} for done in (1, 4)]
            return self._send(Raw(200, "".join(f"{json.dumps(state)}\n" for state in states)))
        speak = next((speak for ending, speak in _ROUTES.items() if re.match(ending, self.path)), None)
        if speak is None:
            return self._send(Raw(404, "no such page"))
        self.server.paths.append(self.path)
        self.server.bodies.append(body)
        self.server.headers.append(self.headers)
        replies = self.server.replies
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        reply = reply(body) if callable(reply) else reply
        if reply is HANG:
            self.server.waiting.set()
            with suppress(OSError):
                self.rfile.read(1)
            return self.server.left.set()
        if not isinstance(reply, Raw):
            ending = (
                reply
                if isinstance(reply, Ending)
                else Ending("" if isinstance(reply, Calls) else _text(reply), "stop")
            )
            reply = Raw(200, speak(ending.text, reply if isinstance(reply, Calls) else [], ending.reason))
        return self._send(reply)

    def _send(self, raw):
        content = _text(raw.body).encode()
        self.send_response(raw.status)
        kind = "text/html" if isinstance(raw.body, str) else "application/json"
        for name, value in {"content-type": kind, "content-length": len(content), **raw.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)


def _ollama(text, calls, reason):
    tools = [{"function": {"name": name, "arguments": arguments}} for name, arguments in calls]
    message = {"role": "assistant", "content": text, "tool_calls": tools}
    return {"message": message, "done": True, "done_reason": reason, "prompt_eval_count": 10, "eval_count": 5}


def _openai(text, calls, reason):
    tools = [
        {
            "id": f"call_{number}",
            "type": "function",
            "function": {"name": name, "arguments": json.dumps(arguments)},
        }
        for number, (name, arguments) in enumerate(calls)
    ]
    message = {"role": "assistant", "content": text or None, "tool_calls": tools or None}
    return {
        **{"id": "1", "object": "chat.completion", "created": 1, "model": "tiny"},
        "choices": [{"index": 0, "message": message, "finish_reason": "tool_calls" if calls else reason}],
        "usage": {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15},
    }


def _responses(text, calls, reason):
    output = [
        {
            "type": "function_call",
            "id": f"fc_{n}",
            "call_id": f"call_{n}",
            "name": name,
            "arguments": json.dumps(own),
        }
        for n, (name, own) in enumerate(calls)
    ]
    return {
        "id": "1",
        "object": "response",
        "created_at": 1,
        "model": "tiny",
        "status": "completed",
        "output": output,
    }


def _anthropic(text, calls, reason):
    blocks = [
        {"type": "tool_use", "id": f"toolu_{n}", "name": name, "input": own}
        for n, (name, own) in enumerate(calls)
    ]
    ending = (
        "tool_use" if calls else {"length": "max_tokens", "content_filter": "refusal"}.get(reason, "end_turn")
    )
    return {
        **{"id": "1", "type": "message", "role": "assistant", "model": "tiny", "stop_reason": ending},
        "content": blocks or [{"type": "text", "text": text}],
        "usage": {"input_tokens": 10, "output_tokens": 5},
    }


def _google(text, calls, reason):
    parts = [{"functionCall": {"name": name, "args": arguments}} for name, arguments in calls] or [
        {"text": text}
    ]
    ending = {"length": "MAX_TOKENS", "content_filter": "SAFETY"}.get(reason, "STOP")
    return {
        "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": ending}],
        "usageMetadata": {"promptTokenCount": 10, "candidatesTokenCount": 5},
    }


_ROUTES = {
    "/api/chat": _ollama,
    "(/v1|/openai/.*)/chat/completions": _openai,
    "/v1/responses": _responses,
    "/v1/messages": _anthropic,
    "/v1beta/models/.*:generateContent": _google,
}
