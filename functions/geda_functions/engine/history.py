"""A figure period by period, without the periods that the data covers only in part."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from geda_functions.arguments import Group, Measure, Step
from geda_functions.dataset import NO_YEAR
from geda_functions.engine import periods, wording
from geda_functions.engine.grouping import group_rows
from geda_functions.engine.measures import compute, which_currency
from geda_functions.errors import Unanswerable
from geda_functions.result import Heading
from geda_functions.rows import Rows


@dataclass(frozen=True, eq=False)
class History:
    step: Step
    ordinals: np.ndarray
    values: np.ndarray
    heading: Heading
    key: Heading
    adds_up: bool

    def labels(self, ordinals: np.ndarray) -> list[str]:
        """Beside the known periods, so that all have their year if any needs it."""
        both = [int(number) for number in (*self.ordinals, *ordinals)]
        labels = [str(label) for label in periods.labels(both, self.step)[len(self.ordinals) :]]
        return [label.replace(f" {NO_YEAR}", "").replace(str(NO_YEAR + 1), "next year") for label in labels]


def history(rows: Rows, measure: Measure, step: Step | None, currency: str | None) -> History:
    dataset = rows.data.dataset
    if dataset.time is None or step == "weekday":
        raise Unanswerable(f"{dataset.name} has no dates to follow a figure through.")
    field, dates = dataset.fields[dataset.time], rows[dataset.time]
    if step is None:
        step = (
            "month"
            if field.grain == "day" and dates.max() - dates.min() > pd.Timedelta(days=90)
            else field.grain
        )
    grouping = group_rows(rows, [Group(column=field.name, step=step)])
    figures = compute(rows, grouping, measure, currency)
    if figures.currencies is not None:
        raise which_currency(figures.currencies)
    ordinals, values = grouping.keys.iloc[:, 0].to_numpy(dtype=float), figures.values.to_numpy(dtype=float)
    adds_up = (measure.stat in ("sum", "count") or measure.of is None) and not (measure.per or measure.over)
    keep = ~np.isnan(ordinals) & ~np.isnan(values)
    if adds_up and step != field.grain and keep.any():
        for ordinal in _partial(step, rows.data.fiscal_start, dates):
            if (ordinals == ordinal).any():
                keep &= ordinals != ordinal
                label = grouping.labels.iloc[int(np.argmax(ordinals == ordinal)), 0]
                rows.data.note(f"{label} is left out, as the data covers only part of it.")
    if keep.any() and (missing := int(np.ptp(ordinals[keep]) + 1 - keep.sum())):
        rows.data.note(f"{wording.counted(missing, step)} without figures in between: not counted as zero.")
    key = next(iter(grouping.headings.values()))
    return History(step, ordinals[keep], values[keep], figures.heading, key, adds_up)


def _partial(step: Step, fiscal_start: int, dates: pd.Series) -> set[float]:
    """The first and last period, where the dates stop short of its edge by more than their usual spacing."""
    days = pd.Series(dates.dropna().dt.normalize().unique()).sort_values()
    length = {"week": 7, "month": 30, "quarter": 91}.get(step, 365)
    slack = pd.Timedelta(days=length / 10) + (
        days.diff().quantile(0.95) if len(days) > 1 else pd.Timedelta(0)
    )
    ends = pd.Series([days.iloc[0], days.iloc[-1]])
    own, beyond = (
        periods.ordinals(moments, step, fiscal_start) for moments in (ends, ends + pd.Series([-slack, slack]))
    )
    return set(own[own == beyond].tolist())
