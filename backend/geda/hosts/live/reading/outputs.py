"""The cells that GEDA's own worksheet functions fill."""

import re
from collections.abc import Iterable, Mapping

from geda.sheets import Box, Position

# Excel shows the prefix, and "_" for ".", until the add-in has registered its functions.
_CALL = re.compile(r"(?<![\w.])(?:_xldudf_)?GEDA(?:[._](\w+))?\(", re.IGNORECASE)
_FROM_ARGUMENTS = frozenset({"FX", "ASK"})


def calls_geda(formula: str) -> bool:
    return bool(_functions(formula))


def reads_the_data(formula: str) -> bool:
    """FX and ASK see only their arguments, so a column of them is data like any other."""
    return bool(_functions(formula) - _FROM_ARGUMENTS)


def filled_areas(anchors: Iterable[Position], spills: Mapping[Position, Box]) -> list[Box]:
    return [spills.get(anchor) or Box(*anchor, *anchor) for anchor in sorted(anchors)]


def _functions(formula: str) -> set[str]:
    if "GEDA" not in formula.upper():
        return set()
    return {name.upper() for name in _CALL.findall("".join(formula.split('"')[::2]))}
