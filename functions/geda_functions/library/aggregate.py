from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from geda_functions.arguments import Currency, Filter, Group, Having, Measure, Sort
from geda_functions.data import Data
from geda_functions.definition import general
from geda_functions.engine import wording
from geda_functions.engine.conclusion import concluded
from geda_functions.engine.summary import Summary, need_one_currency, ranked, summarize
from geda_functions.errors import Unanswerable
from geda_functions.result import Result


@general
def aggregate(
    data: Data,
    measures: list[Measure],
    where: Sequence[Filter] = (),
    groups: Sequence[Group] = (),
    having: Sequence[Having] = (),
    sort: Sort | None = None,
    limit: int | None = None,
    skip: int = 0,
    per_group: bool = False,
    pivot: bool = False,
    currency: Currency | None = None,
) -> Result:
    """Total, average or count rows, overall or for each group, and rank the groups.

    Args:
        measures: The figures to compute.
        where: The rows to use.
        groups: One result row for each combination of these.
        having: Conditions that a group's figures must pass.
        sort: Order of the groups by the first measure.
        limit: How many groups to keep: 1 for "which is the highest", 5 for a top five.
        skip: How many to pass over first: 1 for the second highest.
        per_group: Apply the limit within each value of the first group.
        pivot: Spread the last group across the columns.
        currency: Convert amounts to this currency.

    Examples:
        What is the total amount in that period?
        How many rows are there for each category?
        Average value by group
        Top 5 categories by amount
        Which category has the highest total?
        What share of the amount comes from that category?
        Running total by month
        Pivot the amount with one category as rows and another as columns
    """
    summary = summarize(data, measures, where, groups, currency, having)
    summary = ranked(data, summary, sort, limit, skip, per_group)
    subject = wording.listing(wording.measure_name(measure) for measure in measures)
    if not groups:
        return _overall(summary, measures, wording.titled(subject, where))
    title = wording.titled(f"{subject} by {wording.listing(summary.keys)}", where)
    result = concluded(summary, title, sort, picks=limit is not None or bool(having))
    if pivot and len(groups) > 1:
        return replace(_pivot(summary), text=f"{title}.", chart=result.chart)
    return result


def _overall(summary: Summary, measures: list[Measure], title: str) -> Result:
    figures = [] if summary.table.empty else [summary.table[name].iloc[0] for name in summary.figures]
    if all(map(pd.isna, figures)):
        raise Unanswerable(f"{title}: those rows hold no figures to compute it from.")
    values = [wording.plain(figure) for figure in figures]
    spelled = [
        wording.figure(v, summary.headings[name]) for v, name in zip(values, summary.figures, strict=True)
    ]
    text = f"{title}: {wording.listing(spelled)}."
    if len(measures) == 1:
        return Result(text=text, value=values[0], heading=summary.headings[summary.figures[0]])
    return Result(text=text, table=summary.table, headings=summary.headings)


def _pivot(summary: Summary) -> Result:
    need_one_currency(summary.table)
    *down, across = summary.keys
    table = summary.table[down].drop_duplicates().reset_index(drop=True)
    headings = {key: summary.headings[key] for key in down}
    order = summary.table.groupby(down, sort=False)[across].agg(list)
    values = dict.fromkeys([*max(order, key=len, default=[]), *summary.table[across]])
    for value in values:
        block = summary.table[summary.table[across] == value]
        for figure in summary.figures:
            name = str(value) if len(summary.figures) == 1 else f"{value}: {figure}"
            column = pd.merge(table[down], block, how="left", on=down)[figure]
            table[name] = column.fillna(0) if figure.startswith(("Count", "Number of")) else column
            headings[name] = summary.headings[figure]
    return Result(table=table, headings=headings)
