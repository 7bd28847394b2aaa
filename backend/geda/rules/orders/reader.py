"""The readers of orders, each with a quick test of whether a sentence can be its own."""

import re
from collections.abc import Callable

from geda.plans.plan import Call
from geda.rules.orders.order import Order

Reader = Callable[[Order], list[Call] | None]
READERS: list[tuple[re.Pattern[str], Reader]] = []


def reads(cue: str) -> Callable[[Reader], Reader]:
    def register(reader: Reader) -> Reader:
        READERS.append((re.compile(cue, re.IGNORECASE), reader))
        return reader

    return register
