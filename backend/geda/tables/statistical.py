"""Tables that mark their own totals, as imported open data does. No guessing is needed, so none is done."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from geda.tables.body import Body
from geda.tables.table import Table
from geda_functions import levels


def is_statistical(body: Body, headers: Mapping[int, list[str]]) -> bool:
    names = {" ".join(parts): at for at, parts in headers.items()}
    for name, at in names.items():
        first = body.cells[at][0] if len(body) else None
        if name == levels.PERIOD_LENGTH and first in levels.LENGTHS and "Year" in names:
            return True
        if levels.is_marker(name) and name.removeprefix(levels.LEVEL_OF) in names and levels.is_level(first):
            return True
    return False


def label_columns(headers: Mapping[int, list[str]]) -> set[int]:
    """These are text, even where they look like ages, years or dates."""
    names = {" ".join(parts): at for at, parts in headers.items()}
    return {
        at for name, at in names.items() if name == levels.PERIOD_LABEL or levels.LEVEL_OF + name in names
    }


def with_levels(table: Table) -> Table:
    """Every row but those of the finest levels and periods is a total, for whoever reads the rows plainly."""
    frame, is_detail = table.frame.copy(), np.ones(len(table.frame), bool)
    categories = [name for name in frame if levels.LEVEL_OF + name in frame]
    for name in categories:
        level = frame[levels.LEVEL_OF + name]
        is_detail &= (level == levels.finest(set(level.dropna()))).to_numpy()
    if levels.PERIOD_LENGTH in frame:
        length = frame[levels.PERIOD_LENGTH]
        present = [name for name in ("Month", "Quarter", "Year", "Other") if (length == name).any()]
        is_detail &= length.isin(present[:1]).to_numpy()
        _date_every_row(frame)
    columns = [
        replace(column, verbatim=False) if column.name in ("Month", "Quarter") else column
        for column in table.columns
    ]
    # The line right above it is a remark, and no name.
    return replace(table, name="", frame=frame, columns=columns, is_total=~is_detail, levels=categories)


def _date_every_row(frame: pd.DataFrame) -> None:
    """A year's row has no month, and stands at its start."""
    month, quarter = (
        pd.to_numeric(frame.get(name, np.nan), errors="coerce") for name in ("Month", "Quarter")
    )
    if np.any(pd.notna(month)):
        frame["Month"] = month = month.fillna(quarter * 3 - 2).fillna(1)
    if np.any(pd.notna(quarter)):
        frame["Quarter"] = quarter.fillna((month + 2) // 3).fillna(1)
