"""The two ways in which a function declines to give a figure."""

from collections.abc import Iterable


class Unanswerable(Exception):
    """The data lacks what was asked for. The message says what, and what it has instead."""


class Ambiguous(Exception):
    """More than one answer is possible. Each option, sent as the next prompt, settles it."""

    def __init__(self, question: str, options: Iterable[str] = (), phrase: str | None = None) -> None:
        super().__init__(question)
        self.options = list(options)
        self.phrase = phrase  # the words whose meaning the options give, if that is the doubt
