"""The filled cells of a sheet that are in no table's columns, each with the reason."""

from collections.abc import Sequence

import numpy as np

from geda.sheets import Box, Sheet
from geda.tables.cells import BLANK
from geda.tables.find import is_contents_page
from geda.tables.grid import EMPTY, NUMBER, TEXT, YEAR, Grid, Mask, area
from geda.tables.table import Table
from geda.tables.text import fold

UNEXPLAINED = "inside a table, yet not read"
LOOSE_FIGURES = "figures that form no table"


def leftovers(sheet: Sheet, tables: Sequence[Table]) -> dict[str, Mask]:
    """By reason. `UNEXPLAINED` is a fault in the reader."""
    grid = Grid(sheet)
    left, found = grid.cells.types != BLANK, dict[str, Mask]()

    def set_aside(reason: str, cells: Mask) -> None:
        if (cells := cells & left).any():
            found[reason] = found.get(reason, False) | cells
            left[cells] = False

    def within(boxes: Sequence[Box]) -> Mask:
        cells = np.zeros(left.shape, bool)
        for box in boxes:
            cells[area(box)] = True
        return cells

    set_aside("a pivot table or a result of =GEDA()", within(sheet.ignored))
    set_aside("under a merged cell", within(sheet.merged) & (grid.sorts == EMPTY))
    set_aside("only spaces or a rule", grid.sorts == EMPTY)
    set_aside("a page of contents", left & is_contents_page(grid))
    for table in tables:
        left[area(table.box._replace(bottom=table.box.top + table.header_rows - 1))] = False
        for column in table.columns:
            if column.at is not None:
                left[table.rows, column.at] = False
    inside = within([table.box for table in tables])
    for table in tables if (left & inside).any() else ():
        for reason, cells in _inside(grid, table, left).items():
            set_aside(reason, cells)
    set_aside(UNEXPLAINED, inside)
    set_aside(LOOSE_FIGURES, grid.sorts >= YEAR)
    set_aside("titles, notes and remarks", left.copy())
    return found


def _inside(grid: Grid, table: Table, left: Mask) -> dict[str, Mask]:
    box, reasons = table.box, ("a section's heading", "the header or title again", "sums of other columns")
    headings, repeats, sums = (np.zeros(left.shape, bool) for _ in reasons)
    columns = range(box.left, box.right + 1)
    header = {
        fold(grid.text(row, at)) for row in range(box.top, box.top + table.header_rows) for at in columns
    }
    read = set(table.rows.tolist())
    for row in (box.top + np.flatnonzero(left[area(box)].any(axis=1))).tolist():
        texts = [fold(text) for at in columns if (text := grid.text(row, at))]
        if row in read:  # quarters among their own months
            sums[row] = table.unpivoted & (grid.sorts[row] > TEXT)
        elif header.issuperset(texts) or any(
            fold(line).startswith(texts[0][:12]) for line in table.description
        ):
            repeats[row] = True
        elif not (grid.sorts[row, area(box)[1]] >= NUMBER).any():
            headings[row] = True
    return dict(zip(reasons, (headings, repeats, sums), strict=True))


def extent(cells: Mask) -> Box:
    rows, columns = np.flatnonzero(cells.any(axis=1)), np.flatnonzero(cells.any(axis=0))
    return Box(int(rows[0]), int(columns[0]), int(rows[-1]), int(columns[-1]))
