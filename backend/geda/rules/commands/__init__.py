"""Prompts about the workbooks themselves and their cells, which need no plan."""

from geda.answers import Answer
from geda.rules.commands.structure import columns_and_tables, where_is
from geda.rules.request import Request
from geda.scene import Scene

_COMMANDS = (columns_and_tables, where_is)
_COURTESIES = ("please ", "can you ", "could you ", "now ", "tell me ")


def command_answer(prompt: str, scene: Scene, last: Request | None) -> Answer | None:
    text = " ".join(prompt.replace("’", "'").split()).rstrip("?!. ").removesuffix(" please").rstrip(",")
    while opening := next((words for words in _COURTESIES if text.casefold().startswith(words)), None):
        text = text[len(opening) :]
    return next((answer for command in _COMMANDS if (answer := command(text, scene, last))), None)
