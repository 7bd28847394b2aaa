"""Rewriting many formulas at the cost of a few: those down a column differ only in their row numbers."""

import re
from collections.abc import Callable
from functools import cache
from operator import gt, lt

_ROW = re.compile(r"(?<=[A-Za-z$])([1-9][0-9]{0,6})(?![0-9])")
# The number in the name of a sheet, a Table or its column decides whether a change concerns it.
_NAME = re.compile(r""""[^"]*"|'[^']*'|(?<![\w.])[\w.]*\[.*\]|(?<![\w.:])[\w.:]+!""", re.DOTALL)

# For a row's number: what it may become, and a mark that is the same for all rows that fare alike.
# None for a row whose fate must be worked out each time.
Fate = Callable[[int], tuple[int, object] | None]


class ByShape:
    """Gives what `rewrite` gives, but calls it once for all formulas that are alike.

    They are alike if they have the same text between their numbers, and those stand in the same order and
    fare alike. A number that is no row, as in LOG10, is found not to move.
    """

    def __init__(self, rewrite: Callable[[str], str], fate: Fate) -> None:
        self._rewrite, self._fate = rewrite, cache(fate)
        self._known: dict[object, tuple[list[str], list[bool]] | None] = {}

    def __call__(self, formula: str) -> str:
        parts = _ROW.split(formula)
        rows = list(map(int, parts[1::2]))
        fates = list(filter(None, map(self._fate, rows)))
        if len(fates) < len(rows):
            return self._rewrite(formula)
        key = (*parts[::2], *[mark for _, mark in fates], *map(lt, rows, rows[1:]), *map(gt, rows, rows[1:]))
        if "!" in formula or "[" in formula:
            key += tuple(_NAME.findall(formula))
        if key not in self._known:
            result = self._rewrite(formula)
            self._known[key] = _pattern(result, rows, [new for new, _ in fates])
            return result
        if (known := self._known[key]) is None:
            return self._rewrite(formula)
        parts[::2], moves = known
        parts[1::2] = [
            str(fate[0] if own else row) for row, fate, own in zip(rows, fates, moves, strict=True)
        ]
        return "".join(parts)


def _pattern(result: str, rows: list[int], new: list[int]) -> tuple[list[str], list[bool]] | None:
    """The text between the numbers, and which of them moved. None where more than that has happened."""
    parts = _ROW.split(result)
    after = list(map(int, parts[1::2]))
    if len(after) != len(rows) or any(own not in ways for own, *ways in zip(after, rows, new, strict=True)):
        return None
    return parts[::2], [own != row for own, row in zip(after, rows, strict=True)]
