"""Questions from many callers at once, each in a conversation of its own."""

from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import anyio
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from geda import limits
from geda.answers import Answer
from geda.assistant import Assistant, Context, Conversation
from geda.assistant.conversation import ConversationFolder
from geda.server.recent import Recent


class Question(BaseModel):
    prompt: str = Field(description="What to ask, in plain words.")
    conversation: str | None = Field(
        default=None,
        max_length=200,
        description="A name of your choice. Prompts that share it can follow up on each other.",
    )


@dataclass
class _Turns:
    conversation: Conversation | None = None
    one_at_a_time: anyio.Lock = field(default_factory=anyio.Lock)


class Conversations:
    def __init__(self, assistant: Assistant) -> None:
        self._assistant = assistant
        self._open = Recent[_Turns](limits.CONVERSATIONS)
        self._folder = ConversationFolder(assistant.settings.home)
        # Threads of their own, so that slow questions never use up those that serve the other routes.
        self._threads = anyio.CapacityLimiter(limits.QUESTIONS_AT_ONCE)
        self._under_way = 0

    async def ask(
        self,
        question: Question,
        context: Context,
        after: str | None = None,
        plan: dict[str, Any] | None = None,
    ) -> Answer:
        """A new conversation starts as a copy of the one named `after`, which stays as it is."""
        if self._under_way >= limits.QUESTIONS_AT_ONCE:
            reason = f"GEDA is already working on {limits.QUESTIONS_AT_ONCE} questions; ask again shortly."
            raise HTTPException(429, reason, {"Retry-After": "1"})
        name = question.conversation
        turns = self._open.keep(name, _Turns()) if name else _Turns()

        def work() -> Answer:
            turns.conversation = turns.conversation or self._earlier(name) or self._earlier(after)
            if after and turns.conversation is None:
                turns.conversation = Conversation.lost()
            turns.conversation = conversation = turns.conversation or Conversation()
            answer = self._assistant.ask(question.prompt, conversation, context, plan)
            if name and self._assistant.memory.keeps:
                self._folder.save(name, conversation)
            return answer

        self._under_way += 1
        try:
            async with turns.one_at_a_time:
                return await anyio.to_thread.run_sync(work, limiter=self._threads)
        finally:
            self._under_way -= 1

    def _earlier(self, name: str | None) -> Conversation | None:
        if name and (turns := self._open.get(name)) and (held := turns.conversation):
            return Conversation(list(held.exchanges), deepcopy(held.thread), deepcopy(held.talk))
        return self._folder.load(name) if name and self._assistant.memory.keeps else None
