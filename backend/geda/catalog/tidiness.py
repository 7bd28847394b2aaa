"""The cells that hold something else than what was read from them."""

from collections.abc import Sequence

from geda.catalog.parts import Part
from geda.tables.table import Column


def untidy_cells(parts: Sequence[Part], columns: Sequence[Column | None]) -> dict[int, str]:
    """By row of the stack: numbers and dates stored as text, and labels with another spelling."""
    found, start = {}, 0
    for part, column in zip(parts, columns, strict=True):
        table = part.table
        checked = (
            column and not column.verbatim and column.kind in ("number", "date", "text") and not column.unit
        )
        if column and checked and column.at is not None and column.grain == "day":
            values = table.frame[column.name]
            for row, value in values[values.notna() & ~table.is_total].items():
                at = column.at if isinstance(column.at, int) else column.at[row]
                cell = part.sheet.cell(table.rows[row], at)
                if isinstance(cell, str) and cell and cell != value:
                    found[start + row] = cell
        start += len(table.frame)
    return found
