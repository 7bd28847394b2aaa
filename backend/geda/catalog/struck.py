"""Rows that are struck through, which means cancelled to some people and done to others."""

from collections.abc import Sequence

import numpy as np

from geda.catalog.parts import Part
from geda_functions.dataset import Doubt, Indices, Mask, RowCheck
from geda_functions.engine import wording


def struck_check(name: str, parts: Sequence[Part]) -> RowCheck | None:
    if not any(part.sheet.struck_rows for part in parts):
        return None
    is_struck = np.concatenate([_struck(part) for part in parts])
    sheet_rows = np.concatenate([part.table.rows + 1 for part in parts])

    def check(rows: Indices, groups: Sequence[str]) -> Doubt | None:
        struck = is_struck[rows]
        if not struck.any():
            return None
        numbers = np.unique(sheet_rows[rows[struck]])
        count = wording.counted(len(numbers), "struck-through row")
        return Doubt(
            f"Struck rows in {name}",
            f"{name} has {count} ({wording.listing(map(str, numbers), most=5)}). Do such rows count?",
            {
                "Leave them out": (struck, f"Left out {count}, as you told me."),
                "Count them": (np.zeros(len(rows), bool), f"Counted {count}, as you told me."),
            },
        )

    return check


def _struck(part: Part) -> Mask:
    """Where every row has such a cell, it is a column of old prices or the like."""
    struck = np.isin(part.table.rows, list(part.sheet.struck_rows)) & ~part.table.is_total
    return struck if (struck != ~part.table.is_total).any() else np.zeros(len(struck), bool)
