from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from geda_functions.arguments import Currency, Filter, Group, Measure, Sort
from geda_functions.chart import Chart, ChartType, Series
from geda_functions.data import Data
from geda_functions.engine import wording
from geda_functions.engine.charts import MOST_SERIES, chart_of, fields_of, values_of
from geda_functions.engine.evaluate import is_number
from geda_functions.engine.grouping import group_rows
from geda_functions.engine.measures import which_currency
from geda_functions.engine.summary import CURRENCY, Summary, check_currency, ranked, summarize
from geda_functions.errors import Unanswerable
from geda_functions.result import Heading, Result

MOST_POINTS = 200_000


def plot(
    data: Data,
    measures: Sequence[Measure] = (),
    kind: ChartType | None = None,
    where: Sequence[Filter] = (),
    groups: Sequence[Group] = (),
    facet: Group | None = None,
    sort: Sort | None = None,
    limit: int | None = None,
    stacked: bool = False,
    horizontal: bool = False,
    bins: int | None = None,
    currency: Currency | None = None,
) -> Result:
    """Draw a chart: line, bar, area, pie, heat map, scatter, histogram or box plot.

    Args:
        measures: What to draw. A scatter plot takes x, then y; it, a histogram and a box plot use each
            row's own value. None draws the previous result.
        kind: Without one, time gets a line and categories get bars.
        where: The rows to use.
        groups: The x axis, then the colours. In a scatter plot, histogram or box plot, the colours.
        facet: One panel for each of these.
        sort: Order of the bars by the first measure.
        limit: How many bars to keep.
        stacked: Stack the colours.
        horizontal: Lay the bars on their side.
        bins: How many bins a histogram has.
        currency: Convert amounts to this currency.

    Examples:
        Plot the amount over time as a line chart
        Bar chart of the total by category
        Histogram of the values
        Show the distribution of a number
        Scatter plot of one number against another, coloured by category
        Visualize that as a pie graph
    """
    if not measures:
        result = _redraw(data, kind)
    elif kind in ("scatter", "histogram", "box"):
        result = _raw(
            data, measures, kind, where, [*groups, *([facet] if facet else [])], bool(facet), currency
        )
    else:
        summary = summarize(data, measures, where, [*groups, *([facet] if facet else [])], currency)
        summary = ranked(data, summary, sort, limit)
        if CURRENCY in summary.table and CURRENCY not in summary.keys:
            if kind == "pie" or stacked:
                raise which_currency(summary.table[CURRENCY])
            data.note(
                "The amounts are in their own currencies: "
                f"{wording.listing(summary.table[CURRENCY].unique())}."
            )
        subject = wording.listing(map(wording.measure_name, measures))
        title = wording.titled(f"{subject} by {wording.listing(summary.keys)}" if groups else subject, where)
        summary = summary if groups else _one_bar_each(summary)
        chart = chart_of(
            summary, title, kind or ("bar" if sort else None), summary.keys[-1] if facet else None
        )
        result = Result(text=f"{title}.", table=summary.table, headings=summary.headings, chart=chart)
    if result.chart is None:
        raise Unanswerable("That would be too many series for one chart; filter it or name fewer groups.")
    if result.chart.type == "pie" and (len(result.chart.series) > 1 or _has_negatives(result.chart)):
        raise Unanswerable("A pie shows one figure that is never negative; ask for a bar chart.")
    looks = {"stacked": stacked, "horizontal": horizontal, "bins": bins}
    return replace(result, chart=result.chart.model_copy(update=looks), show="chart")


def _has_negatives(chart: Chart) -> bool:
    return any(isinstance(value, int | float) and value < 0 for value in chart.series[0].values)


def _one_bar_each(summary: Summary) -> Summary:
    table = pd.DataFrame(
        {"Figure": summary.figures, "Value": summary.table[summary.figures].iloc[0].tolist()}
    )
    value = replace(
        summary.headings[summary.figures[0]], headers=tuple(fields_of(summary.figures, summary.headings))
    )
    return Summary(table, {"Figure": Heading(key=True), "Value": value}, ["Figure"], ["Value"])


def _redraw(data: Data, kind: ChartType | None) -> Result:
    before = data.previous
    if before is None or before.table is None:
        raise Unanswerable("Name a figure to draw, and what to draw it by.")
    if before.chart:
        return replace(before, chart=before.chart.model_copy(update={"type": kind or before.chart.type}))
    figures = [
        name for name in before.table if is_number(before.table[name]) and not before.headings[name].key
    ]
    keys = [name for name in before.table if name not in figures][:1]
    if not (figures and keys):
        raise Unanswerable("That result has no figures to draw by name.")
    summary = Summary(before.table, before.headings, keys, figures)
    return replace(before, chart=chart_of(summary, wording.listing(figures), kind or "bar"))


def _raw(
    data: Data,
    measures: Sequence[Measure],
    kind: ChartType,
    where: Sequence[Filter],
    groups: Sequence[Group],
    faceted: bool,
    currency: str | None,
) -> Result:
    rows = data.select(where)
    columns = [measure.of for measure in measures if measure.of]
    if len(columns) != 2 if kind == "scatter" else not columns:
        raise Unanswerable(
            f"A {kind} chart needs {'two columns' if kind == 'scatter' else 'a column'} of numbers."
        )
    if len(rows) > MOST_POINTS:
        raise Unanswerable(f"That is {len(rows):,} points; filter it to {MOST_POINTS:,} or fewer.")
    check_currency(rows, columns, currency)
    names = [wording.unbracketed(column) for column in columns]
    table = pd.DataFrame(
        {name: rows.evaluate(column, currency) for name, column in zip(names, columns, strict=True)}
    )
    for name, column in zip(names, columns, strict=True):
        if currency is None and isinstance(each := rows.currencies(column), pd.Series):
            raise which_currency(each)
        if not is_number(table[name]) and (kind != "scatter" or name == names[-1]):
            raise Unanswerable(f"{name} does not hold numbers; ask for a bar chart of its counts.")
    grouping = group_rows(rows, groups)
    if len(grouping) > MOST_SERIES:
        raise Unanswerable(f"That would be {len(grouping):,} colours; filter it to {MOST_SERIES} or fewer.")
    series = []
    for number, labels in enumerate(grouping.labels.astype(str).to_numpy().tolist()):
        block, panel = table[grouping.codes == number], labels.pop() if faceted else None
        for name in names[-1:] if kind == "scatter" else names:
            points = block.dropna() if kind == "scatter" else block[[name]].dropna()
            parts = [*labels, *([name] if not labels or (kind != "scatter" and len(names) > 1) else [])]
            x = values_of(points[names[0]]) if kind == "scatter" and groups else None
            series.append(Series(name=", ".join(parts), values=values_of(points[name]), x=x, facet=panel))
    headings = {
        **grouping.headings,
        **{n: rows.heading(c, currency) for n, c in zip(names, columns, strict=True)},
    }
    subject = (
        f"{names[1]} against {names[0]}" if kind == "scatter" else f"Distribution of {wording.listing(names)}"
    )
    title = wording.titled(subject + (f" by {wording.listing(grouping.labels)}" if groups else ""), where)
    chart = Chart(
        type=kind,
        fields=fields_of(list(headings), headings),
        x=values_of(table.dropna()[names[0]]) if kind == "scatter" else [],
        series=series,
        title=title,
        x_title="" if kind == "box" else names[0],
        y_title="Count" if kind == "histogram" else names[-1],
    )
    labelled = grouping.labels.take(np.asarray(grouping.codes)).reset_index(drop=True)
    table = pd.concat([labelled.drop(columns=names, errors="ignore"), table], axis=1)
    return Result(text=f"{title}.", table=table, headings=headings, chart=chart)
