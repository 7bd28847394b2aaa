"""Excel number formats for results."""

from datetime import date

import pandas as pd

from geda_functions.engine.evaluate import is_date
from geda_functions.engine.wording import SYMBOLS
from geda_functions.result import Heading


def number_format(heading: Heading, values: pd.Series) -> str | None:
    values = values.dropna().iloc[:1000].infer_objects()
    if is_date(values) or (len(values) and isinstance(values.iloc[0], date)):
        return "yyyy-mm-dd"
    if values.dtype.kind not in "fi":
        return None
    if heading.percent:
        return "0.0%"
    if heading.currency:
        return f'"{SYMBOLS.get(heading.currency, heading.currency + " ")}"#,##0.00'
    if (values % 1 == 0).all():
        return "0" if heading.key or values.between(1900, 2100).all() else "#,##0"
    return "#,##0.00" if values.abs().max() >= 1 else "0.0000"
