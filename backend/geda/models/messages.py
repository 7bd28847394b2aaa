"""What goes to a chat model, what comes back, and the ways in which that fails."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from geda.errors import GedaError

Schema = dict[str, Any]
OnText = Callable[[str], None] | None


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    text: str
    image: bytes | None = None  # PNG


@dataclass(frozen=True)
class Request:
    purpose: str  # for the record of what was sent
    messages: Sequence[Message]
    schema: Schema | None = None  # holds the reply; {} asks for any JSON object
    max_tokens: int = 500

    @property
    def tokens(self) -> int:
        """A count on the high side, for any tokenizer."""
        return sum(8 + len(re.findall(r"[A-Za-z]{1,5}|\S|\n", message.text)) for message in self.messages)


@dataclass(frozen=True)
class Reply:
    text: str
    prompt_tokens: int = 0
    reply_tokens: int = 0
    ending: Literal["whole", "truncated", "refused"] = "whole"
    seconds: float = 0

    def json(self) -> dict[str, Any]:
        """The reply's object, also where a server that holds to no schema put words around it."""
        text = self.text.rpartition("</think>")[2]
        try:
            found: dict[str, Any] = json.JSONDecoder(strict=False).raw_decode(text, text.index("{"))[0]
        except (ValueError, RecursionError):
            raise Unreadable("The model's reply was not one JSON object; try a larger model.") from None
        return found


class ModelError(GedaError):
    """The model gave nothing that can be used."""


class ModelDown(ModelError):
    """No request can succeed now: the server, its address, the key or the model's name is at fault."""


class Refused(ModelError):
    pass


class Unreadable(ModelError):
    """Cut off or malformed. Another try may do better."""


class TooLong(ModelError):
    def __init__(self) -> None:
        super().__init__(
            "The request does not fit the model's context; start a new conversation, or give the model a "
            "larger context (GEDA_MODEL_CONTEXT, on Ollama)."
        )


class ServerFault(Exception):
    """A failure in the server's own terms. `ChatModel` retries it or puts it into words."""

    def __init__(self, status: int | None, detail: str = "", retry_after: str | None = None) -> None:
        self.status = status  # of HTTP; None without a connection; 200 for a reply in some other protocol
        self.detail = detail
        self.retry_after = retry_after


class Server(Protocol):
    """One provider's wire format. Asynchronous, since only that can abandon a request under way."""

    address: str  # safe to show

    async def send(self, request: Request, on_text: OnText) -> Reply: ...

    async def models(self) -> list[str]: ...
