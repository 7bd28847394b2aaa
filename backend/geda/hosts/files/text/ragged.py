"""A row with more cells than its table has columns, because a separator inside a cell was not quoted."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise
from math import comb
from pathlib import Path

from geda.errors import GedaError

_FIGURE = re.compile(r"[-+(]?[^\w\s]?\ ?\d[\d.,' ]*[^\w]{0,2}")
_GROUPED = re.compile(r"[-+(]?[^\w\s]?\ ?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?[^\w]{0,2}")
_DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}\b.*|\w{3,9}\.? \d\d?, \d{4}")
_MOST_WAYS = 500
_SPACED, _THOUSANDS, _WORDS, _MIXED = 0, 1, 2, 3  # how much of a stretch it is to join two pieces

Kinds = Sequence[str | None]  # what each column holds, if that is known


def kinds_of(columns: Iterable[Sequence[str]]) -> Kinds:
    """From some cells of each, the first of which may be its name."""
    counts = (Counter(_kind(cell.strip()) for cell in cells[1:] if cell.strip()) for cells in columns)
    return [count.most_common(1)[0][0] if count else None for count in counts]


def mended(path: Path, line: int, cells: list[str], kinds: Kinds, delimiter: str, apart: bool) -> list[str]:
    """The cells joined so that each suits its column, or else as they are.

    A row that stands `apart` from those above may begin another table, so it takes a clear sign.
    """
    while len(cells) > len(kinds) and not cells[-1].strip():
        cells = cells[:-1]
    if len(cells) <= len(kinds) or comb(len(cells) - 1, len(kinds) - 1) > _MOST_WAYS:
        return cells
    spaced = all(cell.startswith(" ") for cell in cells[1:])  # then a space is no sign of a sentence
    ways: dict[int, list[list[str]]] = {}
    for cuts in combinations(range(1, len(cells)), len(kinds) - 1):
        groups = [cells[start:end] for start, end in pairwise((0, *cuts, len(cells)))]
        joined = [delimiter.join(group) for group in groups]
        if all(map(_suits, joined, kinds)):
            stretches = [_stretch(group, delimiter, spaced) for group in groups if len(group) > 1]
            if None not in stretches:
                ways.setdefault(max(stretch or 0 for stretch in stretches), []).append(joined)
    if not ways:
        return cells
    least = min(ways)
    if least > _THOUSANDS and (apart or all(map(_suits, cells, kinds))):
        return cells  # or it has a remark beside it
    if len(ways[least]) > 1:
        raise GedaError(
            f"{path.name} has {len(cells)} cells in row {line} where its table has {len(kinds)}, and it is "
            f"unclear which belong together; put quotation marks around the cell that holds a '{delimiter}'."
        )
    return ways[least][0]


def _kind(text: str) -> str:
    return "date" if _DATE.fullmatch(text) else "number" if _FIGURE.fullmatch(text) else "text"


def _suits(cell: str, kind: str | None) -> bool:
    return not cell.strip() or kind in (None, _kind(cell.strip()))


def _stretch(group: list[str], delimiter: str, spaced: bool) -> int | None:
    text = delimiter.join(group).strip()
    if _kind(text) == "number":
        return (
            _THOUSANDS if _GROUPED.fullmatch(text) else _MIXED if re.fullmatch(r"-?\d+,\d\d?", text) else None
        )
    if not spaced and all(piece.startswith(" ") for piece in group[1:]):
        return _SPACED
    return _WORDS if all(piece.strip() and _kind(piece.strip()) == "text" for piece in group) else _MIXED
