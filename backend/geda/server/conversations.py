"""Questions from many callers at once, each in a conversation of its own."""

from dataclasses import dataclass, field

import anyio
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from geda import limits
from geda.answers import Answer
from geda.assistant import Assistant, Context, Conversation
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
    conversation: Conversation = field(default_factory=Conversation)
    one_at_a_time: anyio.Lock = field(default_factory=anyio.Lock)


class Conversations:
    def __init__(self, assistant: Assistant) -> None:
        self._assistant = assistant
        self._open = Recent[_Turns](limits.CONVERSATIONS)
        # Threads of their own, so that slow questions never use up those that serve the other routes.
        self._threads = anyio.CapacityLimiter(limits.QUESTIONS_AT_ONCE)
        self._under_way = 0

    async def ask(self, question: Question, context: Context) -> Answer:
        if self._under_way >= limits.QUESTIONS_AT_ONCE:
            reason = f"GEDA is already working on {limits.QUESTIONS_AT_ONCE} questions; ask again shortly."
            raise HTTPException(429, reason, {"Retry-After": "1"})
        turns = self._open.keep(question.conversation, _Turns()) if question.conversation else _Turns()
        self._under_way += 1
        try:
            async with turns.one_at_a_time:
                return await anyio.to_thread.run_sync(
                    self._assistant.ask, question.prompt, turns.conversation, context, limiter=self._threads
                )
        finally:
            self._under_way -= 1
