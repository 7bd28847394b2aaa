"""One conversation's way from a prompt to an answer."""

from geda.assistant.assistant import Assistant
from geda.assistant.conversation import Conversation
from geda.context import Context

__all__ = ["Assistant", "Context", "Conversation"]
