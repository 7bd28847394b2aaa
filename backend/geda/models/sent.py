"""What this process last sent to models and remote kernels, word for word. Kept in memory only."""

from collections import deque
from datetime import UTC, datetime
from typing import Any

from pydantic import BaseModel, Field

_KEPT = 50


class SentMessage(BaseModel):
    role: str
    text: str
    image_bytes: int = 0


class Sent(BaseModel):
    time: datetime = Field(default_factory=lambda: datetime.now(UTC))
    model: str
    address: str
    purpose: str
    messages: list[SentMessage]
    reply_schema: dict[str, Any] | None = None  # or the tools; it holds names too
    reply: str | None = None  # None while waiting, and after a failure
    prompt_tokens: int = 0
    reply_tokens: int = 0


_entries: deque[Sent] = deque(maxlen=_KEPT)


def recent() -> list[Sent]:
    """Newest first."""
    return list(_entries.copy())


def add(entry: Sent) -> Sent:
    _entries.appendleft(entry)
    return entry
