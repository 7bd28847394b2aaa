import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from geda_functions.arguments import Currency, Filter, Group, Measure, Step
from geda_functions.chart import Chart, Series
from geda_functions.data import Data
from geda_functions.engine import periods, wording
from geda_functions.engine.charts import values_of
from geda_functions.engine.history import History, history
from geda_functions.engine.statistics import Line
from geda_functions.engine.summary import check_currency
from geda_functions.errors import Unanswerable
from geda_functions.result import Result
from geda_functions.rows import Rows

_STOCK = re.compile(
    r"(?i)\b(balances?|stock|inventory|on hand|head ?count|ftes?|employees|subscribers|members"
    r"|population|mrr|arr"
    r"|cash|debt|receivables|payables|backlog|assets|liabilities|equity|outstanding)\b"
)
_FLOW = re.compile(
    r"(?i)\b(new|lost|churned|change|movement|flow|in|out|sold|received|paid|added|sales|costs?)\b"
)
_FEWEST = 4
_SEASONS = {"month": 12, "quarter": 4, "day": 7}
_ESTIMATES = ("Forecast", "Low (95%)", "High (95%)")


def forecast(
    data: Data,
    measure: Measure,
    where: Sequence[Filter] = (),
    step: Step | None = None,
    ahead: int = 0,
    period: str | None = None,
    currency: Currency | None = None,
) -> Result:
    """Tell a figure's trend, and forecast it with a 95% interval: a straight line, with any seasons.

    Args:
        measure: The figure to follow.
        where: The past rows to learn from.
        step: The length of a period. Without one, months for daily data, else the data's own.
        ahead: How many periods to forecast after the data's last. 0 gives the trend alone.
        period: Or the coming period to forecast, such as 2026 or 2026-Q1.
        currency: Convert amounts to this currency.

    Examples:
        Forecast the amount for the next few months
        Predict the total for next year
        Is the amount trending up or down?
    """
    time = data.dataset.fields.get(data.dataset.time or "")
    steps = [Group(column=time.name, step=step or time.grain)] if time else []
    rows = data.select(where, groups=steps, measures=[measure])
    check_currency(rows, [measure.of] if measure.of else [], currency)
    past = history(rows, measure, step, currency)
    is_stock = measure.stat == "sum" and not measure.per and _is_stock(measure.of or "")
    if is_stock:
        past = _at_period_ends(rows, measure, past.step, currency)
    if len(past.values) < _FEWEST:
        have = wording.counted(len(past.values), f"full {past.step}")
        raise Unanswerable(f"A trend takes at least {_FEWEST} periods, and the data has {have}.")
    line = _fit(past)
    subject = wording.titled(wording.measure_name(measure), where)
    coming = (
        _steps_of(period, past, data) if period else past.ordinals[-1] + 1 + np.arange(min(ahead, 10_000))
    )
    if len(coming) and coming[-1] - past.ordinals[-1] > len(past.values):
        raise Unanswerable(f"{len(past.values)} {past.step}s of data are too few to forecast that far ahead.")
    known = past.labels(np.concatenate([past.ordinals, coming]))
    name, key = wording.measure_name(measure), past.step.capitalize()
    method = f"a straight line through {len(past.values)} {past.step}s"
    method += ", with their seasons" * (line.seasons > 1)
    if not len(coming):
        table = pd.DataFrame({key: known, name: past.values, "Trend": line.at(past.ordinals)})
        data.note(f"The trend is {method}.")
        text, value, whole = f"{subject} {_direction(line, past)}.", None, table
    else:
        middle, margins = line.at(coming), np.array([line.margin(np.array([x])) for x in coming])
        floor = 0 if past.values.min() >= 0 and middle.min() >= 0 else -np.inf  # a count has no negative low
        estimates = dict(
            zip(_ESTIMATES, (middle, np.maximum(middle - margins, floor), middle + margins), strict=True)
        )
        table = pd.DataFrame({key: known[len(past.values) :], **estimates})
        whole = pd.concat([pd.DataFrame({key: known[: len(past.values)], name: past.values}), table])
        data.note(
            f"An estimate from {method}, up to {known[len(past.values) - 1]}; "
            "it assumes that nothing changes."
        )
        counted = coming[-1:] if is_stock else coming
        divisor = 1 if past.adds_up else len(counted)
        total, margin = float(line.at(counted).sum()) / divisor, line.margin(counted) / divisor
        low, mid, high = (
            wording.figure(max(total + side * margin, floor), past.heading) for side in (-1, 0, 1)
        )
        span = " to ".join(dict.fromkeys(table[key].iloc[[0, -1]]))
        joined = "" if len(coming) == 1 else " in all" if past.adds_up else " on average"
        joined = " at its end" if is_stock else joined
        text = f"Forecast of {subject} for {span}: {mid}{joined} (95% interval {low} to {high})."
        value = total if period or len(coming) == 1 else None
    chart = Chart(
        type="line",
        fields=[*past.key.headers, *past.heading.headers],
        x=values_of(whole[key]),
        series=[Series(name=own, values=values_of(whole[own])) for own in whole.columns[1:]],
        title=subject,
        x_title=key,
        y_title=name,
    )
    headings = dict.fromkeys(table, past.heading) | {key: past.key}
    return Result(text, value, past.heading, table, headings, chart, show="chart")


def _is_stock(name: str) -> bool:
    return bool(_STOCK.search(name)) and not _FLOW.search(name)


def _at_period_ends(rows: Rows, measure: Measure, step: Step, currency: str | None) -> History:
    """A stock is added up across accounts or sites on one day, and never across days."""
    dataset = rows.data.dataset
    days = rows[dataset.time or ""]
    ordinals = pd.Series(periods.ordinals(days, step, rows.data.fiscal_start))
    texts = [own.name for own in dataset.fields.values() if own.kind == "text" and not own.link]
    # Holders are labels that come back on most dates. Without any, the rows are one running balance.
    holders = [name for name in texts if len(rows) >= 0.8 * days.nunique() * rows[name].nunique()]
    keys = pd.concat([ordinals, *(rows[name] for name in holders)], axis=1, ignore_index=True)
    is_panel = days.value_counts().nunique() == 1
    if is_panel:
        keep = (days == days.groupby(ordinals).transform("max")).to_numpy()
    else:
        order = days.index[:: -1 if days.is_monotonic_decreasing else 1]
        keep = (
            ~keys.loc[days[order].sort_values(kind="stable").index]
            .duplicated(keep="last")
            .sort_index()
            .to_numpy()
        )
    if not keep.all():
        rows.data.note(f"{measure.of} is a level, so each {step} has its last figure and not a sum.")
    ends = rows.subset(keep)
    past = history(ends, measure.model_copy(update={"stat": "mean"}), step, currency)
    holdings = ordinals[keep][ends.evaluate(measure.of or "").notna().to_numpy()].value_counts()
    return replace(past, values=past.values * holdings[past.ordinals].to_numpy())


def _fit(past: History) -> Line:
    """Seasons need two full rounds, and must explain clearly more than the line alone."""
    line, seasons = Line.through(past.ordinals, past.values), _SEASONS.get(past.step, 0)
    if seasons and np.bincount((past.ordinals % seasons).astype(int), minlength=seasons).min() >= 2:
        seasonal = Line.through(past.ordinals, past.values, seasons)
        return seasonal if seasonal.variance < 0.6 * line.variance - 1e-12 * past.values.var() else line
    return line


def _steps_of(period: str, past: History, data: Data) -> np.ndarray:
    asked = periods.parse(period, data.fiscal_start)
    if asked.yearless or not 1900 < asked.first.year <= asked.last.year < 2200:
        raise Unanswerable("Name the period to forecast with its year, or say how many periods ahead.")
    ends = pd.Series(pd.to_datetime([asked.first, asked.last]))
    first, last = periods.ordinals(ends, past.step, data.fiscal_start)
    if periods.MONTHS_IN[asked.grain] < periods.MONTHS_IN.get(past.step, 0):
        raise Unanswerable(f"The figures go by {past.step}, so I cannot forecast {periods.spoken(period)}.")
    if first <= past.ordinals[-1]:
        raise Unanswerable(
            f"The data already reaches into {periods.spoken(period)}; ask for its total, "
            f"or for a forecast of the next {past.step}s."
        )
    return np.arange(first, last + 1)


def _direction(line: Line, past: History) -> str:
    def signed(value: float) -> str:
        return "+" * (value > 0) + wording.figure(value, past.heading)

    low, high = line.slope - line.slope_margin, line.slope + line.slope_margin
    way = "is rising" if low > 0 else "is falling" if high < 0 else "shows no clear trend"
    return f"{way}: {signed(line.slope)} a {past.step} (95% interval {signed(low)} to {signed(high)})"
