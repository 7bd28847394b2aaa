"""What goes to a chat model, what comes back, and the ways in which that fails."""

import json
import re
from dataclasses import dataclass
from typing import Any

from geda.errors import GedaError

Schema = dict[str, Any]


@dataclass(frozen=True)
class Request:
    """One question with one reply."""

    purpose: str  # for the record of what was sent
    text: str
    instructions: str = ""
    schema: Schema | None = None  # holds the reply
    max_tokens: int = 500
    image: bytes | None = None  # PNG


@dataclass(frozen=True)
class Reply:
    text: str

    def json(self) -> dict[str, Any]:
        """The reply's object, also where a server that holds to no schema put words around it."""
        text = self.text
        try:
            found: dict[str, Any] = json.JSONDecoder(strict=False).raw_decode(text, text.index("{"))[0]
        except (ValueError, RecursionError):
            raise Unreadable("The model's reply was not one JSON object; try a larger model.") from None
        return found


def tokens_in(text: str) -> int:
    """A count on the high side, for any tokenizer."""
    return len(re.findall(r"[A-Za-z]{1,6}|[!-/:-@\[-`{-~]{1,3}|\S", text))


class ModelError(GedaError):
    """The model gave nothing that can be used."""


class ModelDown(ModelError):
    """No request can succeed now: the server, its address, the key or the model's name is at fault."""


class FormRefused(ModelDown):
    """The server turned down something in this request, such as its schema."""


class Refused(ModelError):
    def __init__(self, model: str) -> None:
        super().__init__(f"{model} refused the request; reword it, or use another model.")


class Unreadable(ModelError):
    """Cut off or malformed. Another try may do better."""


class TooLong(ModelError):
    def __init__(self) -> None:
        super().__init__(
            "The request does not fit the model's context; start a new conversation, or give the model a "
            "larger context (GEDA_MODEL_CONTEXT, on Ollama)."
        )
