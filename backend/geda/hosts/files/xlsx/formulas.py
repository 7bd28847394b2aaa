"""Formulas as a file stores them."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from html import unescape

from geda.sheets import Position


class Formulas(Mapping[Position, str]):
    """A formula that was filled down is stored once. It is spelled out only for a cell that is asked for."""

    def __init__(self) -> None:
        self.stored: dict[Position, tuple[bytes, Position]] = {}  # the text, and the cell it was written for

    def __getitem__(self, at: Position) -> str:
        stored, origin = self.stored[at]
        text = _as_typed(stored)
        if origin == at:
            return text
        from geda.formulas.parsing import shifted

        return shifted(text, at[0] - origin[0], at[1] - origin[1])

    def __eq__(self, other: object) -> bool:
        return (isinstance(other, Formulas) and self.stored == other.stored) or super().__eq__(other)

    def __contains__(self, at: object) -> bool:
        return at in self.stored

    def __iter__(self) -> Iterator[Position]:
        return iter(self.stored)

    def __len__(self) -> int:
        return len(self.stored)


@lru_cache(maxsize=1024)
def _as_typed(stored: bytes) -> str:
    return "=" + re.sub(r"_xl(?:fn|ws|pm)\.", "", unescape(stored.decode("utf-8", "replace")))
