"""Converting each row at the rate of its own period."""

from datetime import date
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from geda_functions.dataset import NO_YEAR
from geda_functions.engine import periods, wording

if TYPE_CHECKING:
    from geda_functions.rows import Rows


def convert(rows: "Rows", amounts: pd.Series, sources: pd.Series, targets: pd.Series) -> pd.Series:
    first, last = _own_periods(rows)
    cases = pd.DataFrame({"source": sources, "target": targets, "first": first, "last": last})
    numbered = cases.groupby(list(cases), dropna=False, observed=True, sort=False).ngroup().to_numpy()
    needed = np.bincount(numbered, weights=amounts.notna()) > 0
    factors = np.ones(len(needed))
    used: dict[tuple[str, str, str], list[float]] = {}
    samples = cases.iloc[np.unique(numbered, return_index=True)[1]]
    for number, (source, target, start, end) in enumerate(samples.itertuples(index=False)):
        if source != target and needed[number]:
            days = [None if pd.isna(day) else day.date() for day in (start, end)]
            factors[number], origin = rows.data.rates.rate(source, target, days[0], days[1])
            used.setdefault((source, target, origin), []).append(factors[number])
    for (source, target, origin), rates in used.items():
        span = " to ".join(dict.fromkeys(f"{rate:.4f}" for rate in (min(rates), max(rates))))
        rows.data.note(f"Converted {source} to {target} at {origin}: {span}.")
    return amounts * factors[numbered]


def _own_periods(rows: "Rows") -> tuple[pd.Series, pd.Series]:
    dataset = rows.data.dataset
    undated = pd.Series(pd.NaT, index=range(len(rows)), dtype="datetime64[s]")
    if dataset.time is None:
        return undated, undated
    field = dataset.fields[dataset.time]
    first = rows[dataset.time].dt.normalize()
    first = first.where(first.dt.year != NO_YEAR)
    if field.until is None:
        months = periods.MONTHS_IN[field.grain]
        return first, first + pd.offsets.MonthEnd(months) if months else first
    last = rows.take(field.until())
    for condition in rows.filters:  # a list that holds for years is converted for the year asked about
        if condition.op == "during" and len(condition.values) == 1 and not condition.negate:
            asked = periods.parse(str(wording.plain(condition.values[0])), rows.data.fiscal_start)
            if not asked.yearless and date.min < asked.first and asked.last < date.max:
                first = first.clip(lower=pd.Timestamp(asked.first))
                last = last.clip(upper=pd.Timestamp(asked.last))
    return first, last
