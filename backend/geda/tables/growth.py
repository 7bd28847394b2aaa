"""Rows that were typed or pasted right under an Excel Table, which did not grow to take them in."""

from dataclasses import replace

import numpy as np

from geda.sheets import Region
from geda.tables import words
from geda.tables.grid import EMPTY, FILLER, NUMBER, TEXT, YEAR, Grid, Sorts, area, usual_sorts
from geda.tables.text import fold

_SAMPLE = 200
_READ_ROWS = 5  # at each end of the new rows, where a total or a remark would stand


def grown(grid: Grid, region: Region) -> Region:
    """Down to the last row that looks like the Table's own."""
    box = region.box
    first, last = box.top + (region.header_rows or 0), box.bottom - region.totals_rows
    columns = area(box)[1]
    own = grid.sorts[max(first, last + 1 - _SAMPLE) : last + 1, columns]
    own = own[own.any(axis=1)]
    if not len(own) or (region.totals_rows and box.width < 3):  # then a label and a figure are a remark
        return region
    beneath = (
        other.box.top
        for other in grid.sheet.regions
        if other.kind != "name"
        and other.box.top > box.bottom
        and other.box.left <= box.right
        and box.left <= other.box.right
    )
    under = grid.sorts[box.bottom + 1 : min(beneath, default=None), columns]
    count = int(np.argmin(np.r_[_are_records(under, own), False]))
    ends = sorted({*range(min(count, _READ_ROWS)), *range(max(0, count - _READ_ROWS), count)})
    count = next((at for at in ends if _sums_up(grid, box.bottom + 1 + at, box.left, box.right)), count)
    if not count:
        return region
    return replace(region, box=box._replace(bottom=box.bottom + count), totals_rows=0)  # its formulas show it


def _are_records(rows: Sorts, own: Sorts) -> np.ndarray:
    usual, always = usual_sorts(own), (own != EMPTY).mean(axis=0) > 0.9
    is_value, is_text = rows >= YEAR, rows == TEXT
    misplaced = (is_text & (usual >= YEAR)) | (is_value & (usual == TEXT) & ~(own >= YEAR).any(axis=0))
    labelled = (rows[:, usual != NUMBER] != EMPTY).any(axis=1) | (usual == NUMBER).all()
    filled = ((rows[:, always] != EMPTY) & (rows[:, always] != FILLER)).sum(axis=1)
    return np.asarray(~misplaced.any(axis=1) & labelled & (filled * 2 > max(1, always.sum())))


def _sums_up(grid: Grid, row: int, left: int, right: int) -> bool:
    for column in range(left, right + 1):
        label = fold(grid.text(row, column)).strip(": ")
        formula = grid.sheet.formulas.get((row, column), "").upper()
        if words.TOTAL.fullmatch(label) or words.STATISTIC.fullmatch(label) or words.RESULT.fullmatch(label):
            return True
        if (
            formula.startswith(("=SUM(", "=SUBTOTAL(", "=AVERAGE("))
            and "[@" not in formula
            and str(row + 1) not in formula
        ):
            return True
    return False
