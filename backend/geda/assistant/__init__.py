"""One conversation's way from a prompt to an answer."""

from geda.assistant.assistant import Assistant
from geda.assistant.context import Context
from geda.assistant.conversation import Conversation

__all__ = ["Assistant", "Context", "Conversation"]
