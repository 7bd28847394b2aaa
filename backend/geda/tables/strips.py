"""Tables that stand side by side: which empty columns part two tables, and which only space one out."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from geda.sheets import Box
from geda.tables.grid import DATE, NUMBER, TEXT, YEAR, Grid, Sorts, area, filled, runs, trimmed, usual_sorts
from geda.tables.text import fold

_SAMPLE = 200  # rows that show what a column holds
_LONG = 5  # rows in the lower half of a table that shows where its neighbour has ended
_BANDS = 200  # stretches between empty rows that are searched for tables side by side


def strips(grid: Grid, sorts: Sorts) -> Iterator[Box]:
    """Areas in which tables can only stand one above another."""
    waiting = [Box(0, 0, sorts.shape[0] - 1, sorts.shape[1] - 1)]
    while waiting:
        box = trimmed(sorts, waiting.pop())
        if box is None:
            continue
        parts = _cut_down(grid, sorts, box)
        if len(parts) == 1:
            parts = _cut_across(grid, sorts, box)
        if len(parts) == 1:
            parts = _cut_short_neighbour(sorts, box)
        if len(parts) == 1:
            yield box
        else:
            waiting.extend(reversed(parts))


def _cut_down(grid: Grid, sorts: Sorts, box: Box) -> list[Box]:
    parts: list[Box] = []
    for first, last in runs(filled(sorts[area(box)], 0)):
        part = box._replace(left=box.left + first, right=box.left + last)
        if parts and _continues(grid, sorts, parts[-1], part):
            parts[-1] = parts[-1]._replace(right=part.right)
        else:
            parts.append(part)
    return parts


def _cut_across(grid: Grid, sorts: Sorts, box: Box) -> list[Box]:
    """Sets apart a band of tables side by side whose gap another table, above or below, covers."""
    bands = [
        box._replace(top=box.top + first, bottom=box.top + last)
        for first, last in runs(filled(sorts[area(box)], 1))[:_BANDS]
    ]
    for index, band in enumerate(bands if len(bands) > 1 else ()):
        if band.height > 1 and sum(_is_headed(sorts, part) for part in _cut_down(grid, sorts, band)) > 1:
            edges = [
                box.top,
                band.top,
                *[later.top for later in bands[index + 1 : index + 2]],
                box.bottom + 1,
            ]
            return [box._replace(top=top, bottom=end - 1) for top, end in pairwise(edges) if top < end]
    return [box]


def _cut_short_neighbour(sorts: Sorts, box: Box) -> list[Box]:
    """Sets apart a short table that touches a long one. A table's own labels go all the way."""
    part = sorts[area(box)]
    lower = part[len(part) // 2 :]
    width = int(np.argmax(filled(lower, 0)))
    if width < 2 or len(lower) < _LONG or not lower.any(axis=1).all():
        return [box]
    left, right = usual_sorts(part[:_SAMPLE, :width]), usual_sorts(lower[:_SAMPLE, width:])
    beside = part[filled(part[:, :width] >= NUMBER, 1), width:]
    if (
        len(beside)
        and all(TEXT in side and NUMBER in side for side in (left, right))
        and (beside == TEXT).any(axis=1).mean() > 0.8
    ):
        return [box._replace(right=box.left + width - 1), box._replace(left=box.left + width)]
    return [box]


def _is_headed(sorts: Sorts, box: Box) -> bool:
    part = sorts[area(box)][:_SAMPLE]
    full = part[part.all(axis=1)]
    return box.width > 1 and len(full) > 1 and bool((full[0] == TEXT).all() and (full[1] >= YEAR).any())


def _continues(grid: Grid, sorts: Sorts, left: Box, right: Box) -> bool:
    """Whether the cells on the right are more columns of the rows on the left."""
    ours, theirs = sorts[area(left)], sorts[area(right)]
    our_rows, their_rows = filled(ours, 1), filled(theirs, 1)
    shared = np.flatnonzero(our_rows & their_rows)
    if len(shared) < 2:
        return False
    strays = int(their_rows[shared[1] :].sum()) - len(shared) + 1
    if strays > 0.2 * len(shared) and np.flatnonzero(their_rows)[-1] > shared[-1] + (left.width == 1):
        return False
    head = int(shared[0])
    our_sorts = usual_sorts(ours[shared[1:_SAMPLE]])
    their_sorts = usual_sorts(theirs[shared[1:_SAMPLE]])
    names = [fold(grid.text(box.top + head, box.left)) for box in (left, right)]
    if names[0] and names[0] == names[1]:
        return False
    with_values = filled(ours >= YEAR, 1)
    body = with_values if with_values[head + 1 :].any() else our_rows
    covered = their_rows[head:][body[head:]].mean()
    headed_alike = not with_values[:head].any() or covered > 0.9
    if not (their_sorts == TEXT).any():
        own_periods = right.width > 1 and their_sorts[0] in (YEAR, DATE) and NUMBER in our_sorts
        return headed_alike and not own_periods
    if right.width == 1:
        return headed_alike and (covered > 0.9 or left.width > 1) and theirs[head, 0] == TEXT
    labelled_twice = their_sorts[0] == TEXT and NUMBER in our_sorts
    return bool(covered > 0.9 and not strays and not labelled_twice)
