"""What the rules remember of one conversation. It is stored as JSON, so that it outlives a restart."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from geda.catalog.words import phrase
from geda.plans.plan import Plan
from geda.rules.language import vocabulary
from geda.rules.request import Request


@dataclass(frozen=True)
class OpenQuestion:
    """A question that GEDA asked back, and what to do with the reply."""

    prompt: str
    options: Sequence[str]
    phrase: str | None  # the reply says what these words mean
    reworded: Mapping[str, str]  # or each option stands for a clearer prompt
    request: Request | None  # or the reply is a follow-up to this

    def option_in(self, reply: str) -> str | None:
        words = [
            word
            for word in phrase(reply)
            if word not in ("the", "i", "mean", "meant", "please", "one", "use")
        ]
        if len(words) == 1 and 0 < vocabulary.ORDINALS.get(words[0], 0) <= len(self.options):
            return self.options[vocabulary.ORDINALS[words[0]] - 1]
        if words in (["both"], ["all"]) and self.reworded:
            return self.options[-1]
        whole = [option for option in self.options if phrase(option) in (tuple(words), phrase(reply))]
        partly = [option for option in self.options if words and set(words) <= set(phrase(option))]
        return whole[0] if whole else partly[0] if len(partly) == 1 else None


@dataclass
class Thread:
    request: Request | None = None  # the last one that was understood
    plan: Plan | None = None  # of the last answer
    question: OpenQuestion | None = None
    offered: dict[str, Plan] = field(default_factory=dict)  # by the words of each option
    choices: dict[str, str] = field(default_factory=dict)  # a phrase → what the user said it means
    definitions: dict[str, str] = field(default_factory=dict)
    open_data: tuple[str, str] | None = None  # the open-data table last asked about, and what was asked
