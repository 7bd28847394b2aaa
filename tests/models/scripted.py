"""Models that say what a test tells them to: one in the process, and one behind real HTTP."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from geda.models.chat import ChatModel
from geda.models.messages import Reply


class ScriptedModel(ChatModel):
    """Each reply is a text, a dict for JSON, a Reply, an exception, or a function of the request."""

    address = "scripted"

    def __init__(self, *replies):
        super().__init__("ollama:scripted", self)
        self.replies = list(replies)
        self.requests = []

    async def send(self, request, on_text):
        self.requests.append(request)
        assert self.replies, f"the script has no reply for: {request.purpose}"
        reply = self.replies.pop(0)
        reply = reply(request) if callable(reply) else reply
        if isinstance(reply, Exception):
            raise reply
        if not isinstance(reply, Reply):
            reply = Reply(_text(reply), 10, 5)
        for character in reply.text if on_text else ():
            on_text(character)
        return reply

    @property
    def seen(self):
        """All that the model was sent, as one text."""
        return "\n".join(
            part
            for request in self.requests
            for part in [*(m.text for m in request.messages), json.dumps(request.schema, ensure_ascii=False)]
        )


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
    """Speaks Ollama at `.url` and OpenAI at `.url + "/v1"`. The last reply repeats."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    server.replies, server.bodies, server.headers = list(replies), [], []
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
            "/v1/models": {"object": "list", "data": [{"id": "scripted"}]},
        }
        self._send(Raw(200, listings[self.path]) if self.path in listings else Raw(404, "no such page"))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if self.path == "/api/show":
            return self._send(Raw(200, {"model_info": {"llama.context_length": 8192}}))
        if self.path not in ("/api/chat", "/v1/chat/completions"):
            return self._send(Raw(404, "no such page"))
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
            ending = reply if isinstance(reply, Ending) else Ending(_text(reply), "stop")
            reply = (_ollama if self.path == "/api/chat" else _openai)(ending, body.get("stream"))
        return self._send(reply)

    def _send(self, raw):
        content = _text(raw.body).encode()
        self.send_response(raw.status)
        kind = "text/html" if isinstance(raw.body, str) else "application/json"
        for name, value in {"content-type": kind, "content-length": len(content), **raw.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)


def _ollama(ending, stream):
    def part(text, **rest):
        return {"message": {"role": "assistant", "content": text}, "done": False, **rest}

    last = {"done": True, "done_reason": ending.reason, "prompt_eval_count": 10, "eval_count": 5}
    if not stream:
        return Raw(200, part(ending.text, **last))
    return Raw(200, "".join(f"{json.dumps(p)}\n" for p in [*map(part, ending.text), part("", **last)]))


def _openai(ending, stream):
    usage = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15}
    if not stream:
        choice = {"index": 0, "message": {"content": ending.text}, "finish_reason": ending.reason}
        return Raw(200, {"choices": [choice], "usage": usage})
    chunks = [{"choices": [{"delta": {"content": character}}]} for character in ending.text]
    chunks += [{"choices": [{"delta": {}, "finish_reason": ending.reason}]}, {"choices": [], "usage": usage}]
    events = "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks) + "data: [DONE]\n\n"
    return Raw(200, events, {"content-type": "text/event-stream"})
