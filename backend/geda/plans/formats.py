"""Excel number formats for results."""

from datetime import date

import numpy as np
import pandas as pd

from geda_functions.engine.evaluate import is_date
from geda_functions.engine.wording import SYMBOLS
from geda_functions.result import Heading


def number_format(heading: Heading, values: pd.Series) -> str | None:
    if values.dtype.kind not in "fi":
        values = values.dropna().iloc[:1000].infer_objects()
        if is_date(values) or (len(values) and isinstance(values.iloc[0], date)):
            return "yyyy-mm-dd"
    if values.dtype.kind not in "fi":
        return None
    if heading.percent:
        return "0.0%"
    if heading.currency:
        return f'"{SYMBOLS.get(heading.currency, heading.currency + " ")}"#,##0.00'
    numbers = values.to_numpy(dtype=float)
    numbers = numbers[np.isfinite(numbers)][:1000]
    if (numbers % 1 == 0).all():
        return "0" if heading.key or ((numbers >= 1900) & (numbers <= 2100)).all() else "#,##0"
    return "#,##0.00" if np.abs(numbers).max() >= 1 else "0.0000"
