"""A workbook with other values in some cells. Sheets and rows that get none stay the same objects."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from geda.formulas.graph import Spot
from geda.sheets import Cell, Position, Sheet, Workbook
from geda.tables.cells import STRING, CellRows, Cells


def with_values(book: Workbook, values: Mapping[Spot, Cell]) -> Workbook:
    by_sheet: dict[int, dict[Position, Cell]] = defaultdict(dict)
    for (index, row, column), value in values.items():
        by_sheet[index][row, column] = value
    sheets = [
        replace(s, rows=_rows(s, by_sheet[n])) if n in by_sheet else s for n, s in enumerate(book.sheets)
    ]
    return replace(book, sheets=sheets)


def with_sheet(book: Workbook, index: int, sheet: Sheet) -> Workbook:
    return replace(book, sheets=[sheet if number == index else own for number, own in enumerate(book.sheets)])


def _rows(sheet: Sheet, values: Mapping[Position, Cell]) -> Sequence[Sequence[Cell]]:
    places = np.array(list(values))
    height, width = np.maximum(places.max(axis=0) + 1, (sheet.height, sheet.width)).tolist()
    if isinstance(sheet.rows, CellRows):
        return CellRows(_packed(sheet.rows.cells.padded(height, width), places, list(values.values())))
    rows = [*sheet.rows, *[()] * (height - sheet.height)]
    rows = [row if len(row) == width else [*row, *[""] * (width - len(row))] for row in rows]
    copies = {number: list(rows[number]) for number, _ in values}
    for (number, column), value in values.items():
        copies[number][column] = value
    return [copies.get(number, row) for number, row in enumerate(rows)]


def _packed(cells: Cells, places: NDArray[np.intp], values: list[Cell]) -> Cells:
    """Texts and errors go by their place in the pool, where none may stand twice."""
    new = Cells.of(np.fromiter(values, object, len(values)))
    pooled = new.types >= STRING
    if pooled.any():
        known = {cell: place for place, cell in enumerate(cells.pool.tolist())}
        added = [cell for cell in new.pool.tolist() if cell not in known]
        known |= {cell: place for place, cell in enumerate(added, len(cells.pool))}
        cells.pool = np.concatenate([cells.pool, np.fromiter(added, object, len(added))])
        new.values[pooled] = np.array([known[cell] for cell in new.pool.tolist()])[
            new.values[pooled].astype(np.intp)
        ]
    cells[places[:, 0], places[:, 1]] = new
    return cells
