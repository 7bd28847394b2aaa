"""The text around tables: titles above them and footnotes below."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from geda.tables import words
from geda.tables.blocks import Block
from geda.tables.grid import TEXT, Grid, area
from geda.tables.text import fold

_MOST_LINES = 30


class Surroundings(NamedTuple):
    caption: str
    titles: list[str]
    footnotes: list[str]


def surroundings(grid: Grid, blocks: Sequence[Block]) -> list[Surroundings]:
    loose = grid.sorts.copy(order="F")
    owner = np.zeros(loose.shape, bool, order="F")
    for block in blocks:
        loose[area(block.box)] = 0
        owner[area(block.box)] = True
    loose_rows, owned_rows = np.flatnonzero(loose.any(axis=1)), np.flatnonzero(owner.any(axis=1))

    def lines(top: int, end: int, columns: slice = slice(None)) -> dict[int, str]:
        rows = loose_rows[slice(*np.searchsorted(loose_rows, [top, end]))][:_MOST_LINES].tolist()
        offset = columns.start or 0
        found = {row: grid.line(row, np.flatnonzero(loose[row, columns]) + offset) for row in rows}
        return {row: line for row, line in found.items() if line}

    above, captions = [], []
    for block in blocks:
        top, columns = block.box.top, area(block.box)[1]
        start = max(0, top - _MOST_LINES)
        taken = np.flatnonzero(owner[start:top, columns].any(axis=1))
        own = lines(start + int(taken[-1]) + 1 if len(taken) else start, top, columns)
        if len(taken):  # the footnotes of the table above are not this one's titles
            own = {
                row: line for row, line in own.items() if row == top - 1 or not words.NOTE.match(fold(line))
            }
        near = [row for row in own if row >= top - 3 and own[row][0] != "(" and TEXT in loose[row, columns]]
        above.append(own)
        captions.append(near[-1] if near else top - 1 if top - 1 in own else None)

    # The sheet's own titles hold for every table on it, but one table's caption does not hold for the others.
    titles = lines(0, int(owned_rows[0])) if blocks else {}
    if len(blocks) > 1 and sum(row is not None for row in captions) > 1:
        titles = {row: line for row, line in titles.items() if row not in captions}
    last_lines = lines(int(owned_rows[-1]) + 1, len(loose)) if blocks else {}
    found = []
    for block, own, caption in zip(blocks, above, captions, strict=True):
        end, columns = block.box.bottom + 1, area(block.box)[1]
        taken = np.flatnonzero(owner[end : end + _MOST_LINES, columns].any(axis=1))
        below = lines(end, end + (int(taken[0]) if len(taken) else _MOST_LINES), columns)
        if len(taken):
            below = {row: line for row, line in below.items() if words.NOTE.match(fold(line))}
        description = [line for _, line in sorted((own | titles).items())]
        name = "" if caption is None else own[caption]
        found.append(Surroundings(name, description, list((below | last_lines).values())))
    return found
