"""From a sheet to its tables: first what someone marked out, then what the cells show."""

from dataclasses import replace

import numpy as np

from geda.sheets import Box, Region, Sheet
from geda.tables import words
from geda.tables.blocks import Block, found_blocks, marked_block
from geda.tables.build import build_table
from geda.tables.captions import surroundings
from geda.tables.grid import NUMBER, TEXT, YEAR, Grid, Sorts, area, trimmed
from geda.tables.strips import strips
from geda.tables.table import Table
from geda.tables.text import fold


def find_tables(sheet: Sheet) -> list[Table]:
    """In reading order. The result depends on the sheet alone, so it can be cached by it."""
    grid = Grid(sheet)
    if not grid.sorts.any() or _is_contents_page(grid):
        return []
    free = grid.sorts.copy(order="F")
    marked: list[Block] = []
    claimed: list[Box] = []
    for kind in ("chosen", "table", "name"):
        for region in (region for region in sheet.regions if region.kind == kind):
            if any(region.box.overlaps(box) for box in claimed) or (kind == "name" and not _is_table(grid, region)):
                continue
            claimed.append(region.box)
            free[area(region.box)] = 0
            if block := marked_block(grid, region):
                marked.append(block)
    found = [block for box in strips(grid, free) for block in found_blocks(grid, free, box)]
    chosen = [region.box for region in sheet.regions if region.kind == "chosen"]
    found = [block for block in found if not _is_leftover(block, claimed, chosen)]
    blocks = sorted(marked + _without_asides(grid, found, marked), key=lambda block: block.box[:2])
    return [
        build_table(grid, replace(block, name=block.name or around.caption), around.titles, around.footnotes)
        for block, around in zip(blocks, surroundings(grid, blocks), strict=True)
    ]


def _is_contents_page(grid: Grid) -> bool:
    is_plain = not grid.sheet.regions and len(grid.sorts) < 200 and not (grid.sorts == NUMBER).any()
    return is_plain and words.CONTENTS.fullmatch(fold(grid.sheet.name)) is not None


def _is_table(grid: Grid, region: Region) -> bool:
    """Names also mark inputs, print areas and ranges that their table has outgrown."""
    box = trimmed(grid.sorts, region.box)
    if box is None or box.height < 2 or box.width < 2:
        return False
    inside = grid.sorts[area(box)]
    if not (inside[0] == TEXT).all() or not (inside[1:] >= YEAR).any():
        return False
    others = [other.box for other in grid.sheet.regions if not other.box.overlaps(box)]

    def is_free(sorts: Sorts, row: int, column: int) -> bool:
        begins_another = any(other[:2] == (row, column) and other.width > 1 for other in others)
        return not sorts.any() or (begins_another and sorts.flat[0] == TEXT)

    rows, columns = area(box)
    under = grid.sorts[box.bottom + 1 : box.bottom + 4, columns]
    goes_on = (under >= NUMBER).any() and not (under == TEXT).all(axis=1).any()
    beside = is_free(grid.sorts[rows, box.right + 1 : box.right + 2], box.top, box.right + 1)
    before = not grid.sorts[rows, max(0, box.left - 1) : box.left].any() or (
        inside[1, 0] == TEXT and any(other.right + 1 == box.left and other.top == box.top for other in others)
    )
    above = grid.sorts[max(0, box.top - 1) : box.top, columns]
    return bool(beside and before and not goes_on and np.count_nonzero(above) < 2) or (
        bool(beside and before and not goes_on) and any(other.bottom + 1 == box.top for other in others)
    )


def _is_leftover(block: Block, claimed: list[Box], chosen: list[Box]) -> bool:
    """Cells that the user left out of a range, or a lone figure under an Excel Table, are no table."""
    top, left, bottom, right = block.box
    around = Box(top - 1, left - 1, bottom + 1, right + 1)
    if any(around.overlaps(box) for box in chosen):
        return True
    return any(block.box.overlaps(box) for box in claimed) or (
        not (block.rows.size > 2 and block.header) and any(block.box._replace(top=top - 1, bottom=bottom + 1).overlaps(box) for box in claimed)
    )


def _without_asides(grid: Grid, found: list[Block], marked: list[Block]) -> list[Block]:
    """Beside a real table, a few lines of text or a single row without a header are remarks."""

    def is_aside(block: Block) -> bool:
        sorts = grid.sorts[block.rows[:100], area(block.box)[1]]
        figures = (sorts >= NUMBER).any(axis=1).mean()
        if block.header and block.box.width > 1:
            return not (sorts >= YEAR).any() and np.count_nonzero(sorts) < 0.5 * sorts.size
        return (len(block.rows) == 1 and not block.pairs) or (figures < 0.5 and not block.header)

    real = [block for block in found if not is_aside(block)]
    return real if real or marked else [block for block in found if len(block.rows) > 1 or block.pairs]
