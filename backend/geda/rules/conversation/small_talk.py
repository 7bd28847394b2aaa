"""Prompts that ask nothing of the data: greetings, and what GEDA should learn or forget."""

import re
from collections.abc import Sequence

from geda.answers import Answer
from geda.rules.conversation.learning import Learner
from geda.rules.language.mentions import Reading
from geda.rules.language.prompt import Prompt

_REPLIES = {
    "help": "I answer questions about your workbooks, draw charts, and add columns and sheets. "
    "Every figure is computed from your cells and shows which ones.",
    "goodbye": "Goodbye, and come back whenever a sheet needs a question answered.",
    "thanks": "You are welcome. Ask whenever you need another figure.",
    "greeting": "Hello! Ask me about your workbooks in plain words.",
}
_ASKING = {"count", "much", "sum", "mean", "chart", "high", "low", "column", "compare", "again", "which"}


def small_talk(prompt: Prompt, readings: Sequence[Reading]) -> Answer | None:
    mentions = readings[0].mentions if readings else ()
    cues = (
        frozenset().union(*(m.cues for m in mentions))
        if readings
        else frozenset().union(*prompt.cues.values())
    )
    about_data = any(
        m.kind in ("column", "value", "table", "period", "number") and not m.optional for m in mentions
    )
    kind = next((kind for kind in _REPLIES if kind in cues), None)
    if kind is None or about_data or (cues & _ASKING and kind != "help"):
        return None
    return Answer(status="chat", text=_REPLIES[kind])


def about_memory(prompt: str, learner: Learner) -> Answer | None:
    text = prompt.strip().rstrip(".!?")
    if re.fullmatch(
        r"(?i)what (?:have you learn(?:ed|t)|do you remember)(?: so far)?|(?:list|show)(?: me)? "
        r"(?:my|your|the) definitions",
        text,
    ):
        lines = [f"'{phrase}' means {meaning}" for phrase, meaning in learner.items().items()]
        return Answer(status="chat", text="; ".join(lines) + "." if lines else "I have learned nothing yet.")
    if match := re.fullmatch(
        r"(?i)forget (?:about |what |the definition of )?['\"]?(.+?)['\"]?(?: means)?", text
    ):
        known = learner.forget(match[1])
        return Answer(
            status="chat",
            text=f"I have forgotten '{match[1]}'." if known else f"I had learned nothing about '{match[1]}'.",
        )
    return None
