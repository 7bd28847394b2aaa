"""Prompts about the workbooks themselves and their cells, which need no plan."""

from geda.answers import Answer
from geda.assistant.commands.changing import replace_everywhere, set_cell
from geda.assistant.commands.explaining import explain_formula
from geda.assistant.commands.places import Scene
from geda.assistant.commands.structure import columns_and_tables, where_is

__all__ = ["Scene", "command_answer"]

_COMMANDS = (explain_formula, set_cell, replace_everywhere, columns_and_tables, where_is)
_COURTESIES = ("please ", "can you ", "could you ", "now ", "tell me ")


def command_answer(prompt: str, scene: Scene) -> Answer | None:
    text = " ".join(prompt.replace("’", "'").split()).rstrip("?!. ").removesuffix(" please").rstrip(",")
    while opening := next((words for words in _COURTESIES if text.casefold().startswith(words)), None):
        text = text[len(opening) :]
    return next((answer for command in _COMMANDS if (answer := command(text, scene))), None)
