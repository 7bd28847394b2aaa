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
        text = _remembered(stored)
        if origin == at:
            return text
        from geda.formulas.parsing import shifted

        return shifted(text, at[0] - origin[0], at[1] - origin[1])

    def values(self) -> list[str]:  # type: ignore[override]
        """All at once, which is several times quicker."""
        from geda.formulas.parsing import shifted

        # No formula holds a null character, so they can be decoded as one text.
        texts = _as_typed(b"\0=".join([text for text, _ in self.stored.values()])).split("\0")
        return [
            text if origin == at else shifted(text, at[0] - origin[0], at[1] - origin[1])
            for text, (at, (_, origin)) in zip(texts, self.stored.items(), strict=False)
        ]

    def __eq__(self, other: object) -> bool:
        return (isinstance(other, Formulas) and self.stored == other.stored) or super().__eq__(other)

    def __contains__(self, at: object) -> bool:
        return at in self.stored

    def __iter__(self) -> Iterator[Position]:
        return iter(self.stored)

    def __len__(self) -> int:
        return len(self.stored)


def _as_typed(stored: bytes) -> str:
    text = stored.decode("utf-8", "replace").replace("&gt;", ">").replace("&lt;", "<").replace("&quot;", '"')
    return "=" + re.sub(r"_xl(?:fn|ws|pm)\.", "", unescape(text))


_remembered = lru_cache(maxsize=1024)(_as_typed)
