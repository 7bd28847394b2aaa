"""What one conversation remembers between prompts, and keeping that across restarts."""

import hashlib
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock

from pydantic import TypeAdapter, ValidationError

from geda import limits
from geda.agent.talk import Exchange, Talk
from geda.rules.thread import Thread

_VERSION = 1
_EXCHANGES = 12


@dataclass
class Conversation:
    exchanges: list[Exchange] = field(default_factory=list)
    thread: Thread = field(default_factory=Thread)  # the rules' part
    talk: Talk = field(default_factory=Talk)  # the agent's
    is_lost: bool = False

    def __post_init__(self) -> None:
        self.lock = Lock()  # one prompt at a time

    @classmethod
    def lost(cls) -> "Conversation":
        """Its earlier turns are on the user's screen, but no longer kept."""
        return cls(is_lost=True)

    def add(self, exchange: Exchange) -> None:
        self.exchanges = [*self.exchanges, exchange][-_EXCHANGES:]


class ConversationFolder:
    """A file for each conversation, by a hash of its name. The oldest are removed."""

    def __init__(self, home: Path) -> None:
        self._folder = home / "conversations"
        self._form = TypeAdapter(Conversation)
        self._saved = 0

    def load(self, name: str) -> Conversation | None:
        try:
            return self._form.validate_json(self._path(name).read_bytes())
        except (OSError, ValidationError):
            return None

    def save(self, name: str, conversation: Conversation) -> None:
        """A full disk costs the follow-ups after a restart, and no answer."""
        with suppress(OSError, ValueError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._path(name).write_bytes(self._form.dump_json(conversation))
            if self._saved % 100 == 0:
                self._remove_old()
        self._saved += 1

    def _path(self, name: str) -> Path:
        digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:32]
        return self._folder / f"{digest}.{_VERSION}.json"

    def _remove_old(self) -> None:
        dated = sorted(((path.stat().st_mtime, path) for path in self._folder.glob("*.json")), reverse=True)
        oldest = time.time() - limits.CONVERSATION_DAYS * 86_400
        for number, (changed, path) in enumerate(dated):
            if changed < oldest or number >= limits.KEPT_CONVERSATIONS:
                path.unlink(missing_ok=True)
