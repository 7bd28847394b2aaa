"""What the rules remember of one conversation. It is stored as JSON, so that it outlives a restart."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from geda.answers import Source
from geda.catalog.words import phrase
from geda.plans.plan import Plan
from geda.rules.language import vocabulary
from geda.rules.request import Request

_AROUND_A_REPLY = ("the", "i", "mean", "meant", "please", "one", "use", "option", "number")


@dataclass(frozen=True)
class OpenQuestion:
    """A question that GEDA asked back, and what to do with the reply."""

    prompt: str
    options: Sequence[str]
    phrase: str | None  # the reply says what these words mean
    reworded: Mapping[str, str]  # or each option stands for a clearer prompt; or the reply is added to it
    workbook: str | None = None  # for which the meaning is kept; None if only for this conversation
    whole: bool = False  # the options are complete readings, which a part of their words does not pick

    def option_in(self, reply: str) -> str | None:
        """By its words, or by its place: "the second", "2"."""
        if reply.strip() in self.options:
            return reply.strip()
        words = [word for word in phrase(reply) if word not in _AROUND_A_REPLY]
        if whole := [option for option in self.options if phrase(option) in (tuple(words), phrase(reply))]:
            return whole[0]
        places = vocabulary.ORDINALS | {str(n): n for n in range(1, 10)} | {"yes": int(self.whole)}
        if len(words) == 1 and 0 < places.get(words[0], 0) <= len(self.options):
            return self.options[places[words[0]] - 1]
        if words in (["both"], ["all"]) and self.reworded:
            return self.options[-1]
        partly = [option for option in self.options if words and set(words) <= set(phrase(option))]
        return partly[0] if len(partly) == 1 and not self.whole else None


@dataclass(frozen=True)
class Offer:
    """A complete reading that waits for a click."""

    plan: Plan
    request: Request | None = None
    workbook: str = ""
    meanings: Mapping[str, str] = field(default_factory=dict)  # what taking it settles about words
    selection: tuple[str, Source] | None = None  # a prompt about the selection, and what was selected


@dataclass
class Thread:
    request: Request | None = None  # of the last answer
    plan: Plan | None = None  # of the last answer
    declined: list[Request] | None = None  # where the last prompt got no answer: what it may have meant
    question: OpenQuestion | None = None
    offered: dict[str, Offer] = field(default_factory=dict)  # by the words of each option
    choices: dict[str, dict[str, str]] = field(default_factory=dict)  # those that are not kept for good
    definitions: dict[str, str] = field(default_factory=dict)  # likewise
    open_data: tuple[str, str] | None = None  # the open-data table last asked about, and what was asked
