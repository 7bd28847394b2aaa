"""Runs beside the model's code, where GEDA may not be installed: it imports nothing of GEDA."""

import json
import math
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd


def as_json(result: Any, most_rows: int) -> str:
    """Any result as a table, with one row more than is allowed where it is too long."""
    frame = _table(result).head(most_rows + 1)
    dates = [
        position
        for position in range(frame.shape[1])
        if all(isinstance(value, date) for value in frame.iloc[:, position].dropna())
    ]
    columns = [" ".join(map(str, c)).strip() if isinstance(c, tuple) else str(c) for c in frame.columns]
    rows = [[*map(_plain, row)] for row in frame.itertuples(index=False, name=None)]
    return json.dumps({"columns": columns, "rows": rows, "dates": dates})


def _table(result: Any) -> pd.DataFrame:
    if isinstance(result, dict):
        result = pd.Series(result).rename_axis("Name")
    if isinstance(result, pd.Series):
        result = result.to_frame("Result" if result.name is None else result.name)
    if isinstance(result, pd.DataFrame):
        labelled = any(result.index.names) or not pd.api.types.is_integer_dtype(result.index)
        return result.reset_index(drop=not labelled, allow_duplicates=True)
    items = list(result) if pd.api.types.is_list_like(result) else [result]
    if items and all(isinstance(item, dict | list | tuple) for item in items):
        return pd.DataFrame(items)
    return pd.DataFrame({"Result": items})


def _plain(value: Any) -> Any:
    if pd.api.types.is_list_like(value):
        return ", ".join(map(str, value))
    if pd.isna(value):
        return None
    if isinstance(value, date):
        return pd.Timestamp(value).tz_localize(None).isoformat()
    if isinstance(value, timedelta):
        return value / timedelta(days=1)
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    return value if isinstance(value, int | str) else str(value)
