import math
from collections.abc import Sequence

import pandas as pd

from geda_functions.arguments import Currency, Expression, Filter, Group, Measure
from geda_functions.data import Data
from geda_functions.engine import wording
from geda_functions.engine.charts import MOST_SERIES, chart_of
from geda_functions.engine.grouping import group_rows
from geda_functions.engine.statistics import comparable, is_clear, measured, pearson
from geda_functions.engine.summary import Summary
from geda_functions.errors import Unanswerable
from geda_functions.library.plot import MOST_POINTS, plot
from geda_functions.result import Heading, Result
from geda_functions.rows import Rows

_R = "Correlation"
_MOST_COLUMNS = 40


def correlate(
    data: Data,
    columns: Sequence[Expression] = (),
    where: Sequence[Filter] = (),
    group: Group | None = None,
    weakest: bool = False,
    currency: Currency | None = None,
) -> Result:
    """Measure how closely columns of numbers move together (Pearson's r), or find what correlates most.

    Args:
        columns: Two give their correlation. One is set against all others; none or several, pair by pair.
        where: The rows to use.
        group: Give the correlation of two columns within each of these.
        weakest: Put the weakest first.
        currency: Convert amounts to this currency.

    Examples:
        What is the correlation between one number and another?
        Is the amount correlated with the quantity?
        Which column correlates most with the amount?
        Show the correlation matrix
    """
    rows = data.select(where)
    if len(columns) == 2:
        return _by_group(rows, columns, group, currency) if group else _pair(rows, columns, currency)
    if group:
        raise Unanswerable("Name the two columns to correlate within each group.")
    names = list(
        columns if len(columns) > 2 else dict.fromkeys([*columns, *(f.name for f in measured(rows))])
    )
    if len(names) > _MOST_COLUMNS and len(columns) != 1:
        raise Unanswerable(
            f"{data.dataset.name} has {len(names)} columns of numbers; name the ones to correlate."
        )
    values = {wording.unbracketed(name): comparable(rows, name, currency) for name in names}
    names = list(values)
    pairs = [(a, b) for n, a in enumerate(names[:1] if len(columns) == 1 else names) for b in names[n + 1 :]]
    found = [(b if len(columns) == 1 else f"{a} and {b}", *pearson(values[a], values[b])) for a, b in pairs]
    table = pd.DataFrame(found, columns=["Column", _R, "Rows"]).dropna()
    if table.empty:
        raise Unanswerable(f"{data.dataset.name} does not have two columns of numbers that vary.")
    table = table.sort_values(_R, key=abs, ascending=weakest, kind="stable", ignore_index=True)
    title = wording.titled(f"Correlation with {names[0]}" if len(columns) == 1 else "Correlations", where)
    best, r, count = table.iloc[0]
    headings = {"Column": Heading(key=True), _R: Heading(headers=tuple(names))}
    return Result(
        text=f"{title}: the {'weakest' if weakest else 'strongest'} is {best}, "
        f"r = {r:.2f} ({_strength(r, count)}).",
        value=best,
        table=table,
        headings=headings,
        chart=chart_of(Summary(table.head(20), headings, ["Column"], [_R]), title, "bar"),
        show="table",
    )


def _pair(rows: Rows, columns: Sequence[str], currency: str | None) -> Result:
    r, count = pearson(*(comparable(rows, column, currency) for column in columns))
    names = wording.listing(map(wording.unbracketed, columns))
    if math.isnan(r):
        raise Unanswerable(f"A correlation of {names} needs three rows with both, and values that vary.")
    text = f"{wording.titled(f'Correlation of {names}', rows.filters)}: r = {r:.2f} over {count:,} rows"
    text += f" ({_strength(r, count)})."
    if len(rows) > MOST_POINTS:
        return Result(text=text, value=r)
    measures = [Measure(of=column) for column in columns]
    drawn = plot(rows.data, measures, "scatter", rows.filters, currency=currency)
    return Result(text, r, table=drawn.table, headings=drawn.headings, chart=drawn.chart, show="chart")


def _by_group(rows: Rows, columns: Sequence[str], group: Group, currency: str | None) -> Result:
    x, y = (comparable(rows, column, currency) for column in columns)
    grouping = group_rows(rows, [group])
    found = [pearson(own, y[own.index]) for _, own in x.groupby(grouping.codes)]
    table = grouping.labels.assign(**{_R: [r for r, _ in found], "Rows": [count for _, count in found]})
    names = [wording.unbracketed(column) for column in columns]
    title = wording.titled(f"Correlation of {wording.listing(names)} by {table.columns[0]}", rows.filters)
    headings = {**grouping.headings, _R: Heading(headers=tuple(names))}
    drawable = len(rows) <= MOST_POINTS and len(grouping) <= MOST_SERIES
    measures = [Measure(of=column) for column in columns]
    chart = (
        plot(rows.data, measures, "scatter", rows.filters, [group], currency=currency).chart
        if drawable
        else None
    )
    each = wording.listing((f"{label} {r:.2f}" for label, r in table.iloc[:, :2].dropna().to_numpy()), most=5)
    return Result(text=f"{title}: {each}.", table=table, headings=headings, chart=chart)


def _strength(r: float, count: int) -> str:
    if not is_clear(r, count):
        return "no clear link; chance alone could give this"
    size = "strong" if abs(r) >= 0.7 else "moderate" if abs(r) >= 0.4 else "weak"
    return f"{size}: {'they rise together' if r > 0 else 'one falls as the other rises'}"
