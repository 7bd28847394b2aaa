"""What one conversation remembers between prompts."""

from collections import deque
from dataclasses import dataclass, field
from threading import Lock

from geda.plans.plan import Plan
from geda.rules.thread import Thread


@dataclass(frozen=True)
class Exchange:
    prompt: str
    reply: str
    plan: Plan | None


@dataclass
class Conversation:
    exchanges: deque[Exchange] = field(default_factory=lambda: deque(maxlen=12))
    thread: Thread = field(default_factory=Thread)
    lock: Lock = field(default_factory=Lock)  # one prompt at a time
