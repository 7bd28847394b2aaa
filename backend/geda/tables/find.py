"""From a sheet to its tables: first what someone marked out, then what the cells show."""

from dataclasses import replace

import numpy as np

from geda.sheets import Box, Region, Sheet
from geda.tables import words
from geda.tables.blocks import Block, found_blocks, marked_block
from geda.tables.build import build_table
from geda.tables.captions import surroundings
from geda.tables.grid import NUMBER, TEXT, YEAR, Grid, area, trimmed
from geda.tables.growth import grown
from geda.tables.strips import strips
from geda.tables.table import Table
from geda.tables.text import fold


def find_tables(sheet: Sheet) -> list[Table]:
    """In reading order. The result depends on the sheet alone, so it can be cached by it."""
    return _tables(Grid(sheet))


class Follower:
    """Finds the tables in one version of a sheet after another, reading only the changed columns again."""

    def __init__(self) -> None:
        self._last: Grid | None = None

    def find_tables(self, sheet: Sheet) -> list[Table]:
        grid = Grid(sheet, self._last)
        tables = _tables(grid)
        self._last = grid
        return tables


def _tables(grid: Grid) -> list[Table]:
    sheet = grid.sheet
    if not grid.sorts.any() or is_contents_page(grid):
        return []
    free = grid.sorts.copy(order="F")
    marked: list[Block] = []
    claimed: list[Box] = []
    for kind in ("chosen", "table", "name"):
        for region in (region for region in sheet.regions if region.kind == kind):
            if any(region.box.overlaps(box) for box in claimed) or (
                kind == "name" and not _is_table(grid, region)
            ):
                continue
            stated, region = region, grown(grid, region) if kind == "table" else region
            claimed.append(region.box)
            free[area(region.box)] = 0
            if block := marked_block(grid, region):
                if region is not stated:
                    rows = region.box._replace(top=stated.box.bottom + 1).address
                    block = replace(
                        block, notes=[f"{rows}, right under the Table {region.name}, is included."]
                    )
                marked.append(block)
                above = free[max(0, block.box.top - 1) : block.box.top, area(block.box)[1]]
                if np.count_nonzero(above) == 1:  # its caption is no part of a table nearby
                    above[:] = 0
    found = [block for box in strips(grid, free) for block in found_blocks(grid, free, box)]
    chosen = [region.box for region in sheet.regions if region.kind == "chosen"]
    found = [block for block in found if not _is_leftover(block, claimed, chosen)]
    blocks = sorted(marked + _without_asides(grid, found, marked), key=lambda block: block.box[:2])
    return [
        build_table(grid, replace(block, name=block.name or around.caption), around.titles, around.footnotes)
        for block, around in zip(blocks, surroundings(grid, blocks), strict=True)
    ]


def is_contents_page(grid: Grid) -> bool:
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

    rows, columns = area(box)
    under = grid.sorts[box.bottom + 1 : box.bottom + 4, columns]
    if (under >= NUMBER).any() and not (under == TEXT).all(axis=1).any():
        return False
    # On each other side it ends where the cells do, or where another named table with its own labels does.
    above = grid.sorts[max(0, box.top - 1) : box.top, columns]
    left, right = (
        grid.sorts[rows, max(0, box.left - 1) : box.left],
        grid.sorts[rows, box.right + 1 : box.right + 2],
    )
    level = [other for other in others if other.top == box.top and other.width > 1]
    return bool(
        (np.count_nonzero(above) < 2 or any(other.bottom + 1 == box.top for other in others))
        and (not left.any() or (inside[1, 0] == TEXT and any(other.right + 1 == box.left for other in level)))
        and (not right.any() or (right[1, 0] == TEXT and any(other.left == box.right + 1 for other in level)))
    )


def _is_leftover(block: Block, claimed: list[Box], chosen: list[Box]) -> bool:
    """Cells that the user left out of a range, or a figure or two under an Excel Table, are no table."""
    top, left, bottom, right = block.box
    if any(Box(top - 1, left - 1, bottom + 1, right + 1).overlaps(box) for box in chosen):
        return True
    reach = block.box if block.header or len(block.rows) > 2 else block.box._replace(top=top - 1)
    return any(reach.overlaps(box) for box in claimed)


def _without_asides(grid: Grid, found: list[Block], marked: list[Block]) -> list[Block]:
    """Beside a real table, a few lines of text or a single row without a header are remarks."""

    def is_aside(block: Block) -> bool:
        sorts = grid.sorts[block.rows[:100], area(block.box)[1]]
        figures = (sorts >= NUMBER).any(axis=1).mean()
        if block.header and block.box.width > 1:
            return not (sorts >= YEAR).any() and int(np.count_nonzero(sorts)) < 0.5 * sorts.size
        return (len(block.rows) == 1 and not block.pairs) or (float(figures) < 0.5 and not block.header)

    real = [block for block in found if not is_aside(block)]
    return real if real or marked else [block for block in found if len(block.rows) > 1 or block.pairs]
