"""Measures by groups as a table: the work behind aggregate, compare and plot."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from geda_functions.arguments import Filter, Group, Having, Measure, Sort
from geda_functions.data import Data
from geda_functions.engine import periods, wording
from geda_functions.engine.evaluate import COMPARE
from geda_functions.engine.grouping import BLANK, group_rows
from geda_functions.engine.measures import compute, which_currency
from geda_functions.errors import Ambiguous, Unanswerable
from geda_functions.result import Heading
from geda_functions.rows import Rows

CURRENCY = "Currency"


@dataclass(frozen=True, eq=False)
class Summary:
    table: pd.DataFrame
    headings: Mapping[str, Heading]
    keys: list[str]  # the columns of the groups
    figures: list[str]  # the column of each measure


def summarize(
    data: Data,
    measures: Sequence[Measure],
    where: Sequence[Filter],
    groups: Sequence[Group],
    currency: str | None,
    having: Sequence[Having] = (),
) -> Summary:
    if not measures:
        raise Unanswerable("Name a figure to compute.")
    counting = all(measure.of is None or measure.stat in ("count", "distinct") for measure in measures)
    rows = data.select(where, may_be_empty=counting and not groups, groups=groups, measures=measures)
    _check_request(rows, measures, groups, currency)
    grouping = group_rows(rows, groups)
    columns, headings, names = dict(grouping.labels.items()), dict(grouping.headings), []

    def add(measure: Measure) -> str:
        figures = compute(rows, grouping, measure, currency)
        name = wording.measure_name(measure) + (f" ({code})" if (code := figures.heading.currency) else "")
        name += " (value)" * (name in grouping.labels)
        columns[name], headings[name] = figures.values, figures.heading
        if figures.currencies is not None:
            columns[CURRENCY], headings[CURRENCY] = figures.currencies, Heading(key=True)
        return name

    for measure in measures:
        if (
            measure.show_as and groups and not measure.where
        ):  # the plain figure helps to read the relative one
            add(measure.model_copy(update={"show_as": None}))
        names.append(add(measure))
    tested = [add(condition.measure) for condition in having]
    table = pd.DataFrame(columns, index=grouping.labels.index)
    for condition, name in zip(having, tested, strict=True):
        need_one_currency(table)
        keep = COMPARE[condition.op](table[name].astype(float).round(9), condition.value)
        table = table[keep].reset_index(drop=True)
    return Summary(table, headings, list(grouping.labels), names)


def need_one_currency(table: pd.DataFrame) -> None:
    if CURRENCY in table and table[CURRENCY].nunique() > 1:
        raise which_currency(table[CURRENCY])


def ranked(
    data: Data, summary: Summary, sort: Sort | None, limit: int | None, skip: int = 0, per_group: bool = False
) -> Summary:
    """Sorted by the first measure and cut. With `per_group`, the cut is made within the first group."""
    table = summary.table
    if sort is None and limit is None:
        return summary
    need_one_currency(table)
    by = summary.figures[0]
    if limit is not None:
        table = table[table[by].notna() & (table[summary.keys] != BLANK).all(axis=1)]
    if sort:
        table = table.sort_values(by, ascending=sort == "ascending", kind="stable")
    if limit is not None and per_group and len(summary.keys) > 1:
        blocks = (table[table[summary.keys[0]] == key] for key in summary.table[summary.keys[0]].unique())
        table = pd.concat([block.iloc[cut(data, block[by], limit, skip)] for block in blocks])
    elif limit is not None:
        table = table.iloc[cut(data, table[by], limit, skip)]
    return replace(summary, table=table.reset_index(drop=True))


def cut(data: Data, figures: pd.Series, limit: int, skip: int) -> slice:
    """The places to keep of sorted figures. All who tie for a single place share it."""
    end = skip + max(limit, 1)
    if end >= len(figures) or figures.iloc[end] != figures.iloc[end - 1]:
        return slice(skip, end)
    tied = np.flatnonzero((figures == figures.iloc[end - 1]).to_numpy())
    if limit == 1 and len(tied) == len(figures) > 3:
        raise Unanswerable(f"All {len(tied):,} are level, at {wording.figure(figures.iloc[0])}.")
    if limit == 1:
        data.note(f"{len(tied)} tie at {wording.figure(figures.iloc[end - 1])}.")
        return slice(int(tied[0]), int(tied[-1]) + 1)
    data.note(f"{int(tied[-1]) + 1 - end} more tie with the last one shown.")
    return slice(skip, end)


def check_currency(rows: Rows, expressions: Sequence[str], currency: str | None) -> None:
    if currency and len(rows) and all(rows.currencies(expression) is None for expression in expressions):
        name = wording.unbracketed(expressions[0]) if expressions else "A count"
        raise Unanswerable(
            f"{name} does not state a currency, so I cannot give it in {currency}; "
            "put the currency in its header, like 'Amount (EUR)'."
        )


def _check_request(
    rows: Rows, measures: Sequence[Measure], groups: Sequence[Group], currency: str | None
) -> None:
    check_currency(rows, [measure.of for measure in measures if measure.of], currency)
    conditions = [*rows.filters, *(item for measure in measures for item in measure.where)]
    steps = [*groups, *(measure.over for measure in measures if measure.over)]
    for condition in conditions:
        field = rows.data.dataset.fields.get(condition.column)
        if condition.op != "during" or condition.negate or not field or field.kind != "date" or not len(rows):
            continue
        texts = [str(wording.plain(value)) for value in condition.values]
        asked = [
            periods.parse(text, rows.data.fiscal_start)
            for text in texts
            if text.title() not in periods.WEEKDAYS
        ]
        dated = sum(other.column == condition.column for other in rows.filters) > (condition in rows.filters)
        if any(period.yearless for period in asked) and not dated:
            years = sorted(int(year) for year in rows[field.name].dt.year.dropna().unique())
            if len(years) > 1 and not any(step.step == "year" or step.column == "Year" for step in steps):
                question = f"{wording.values_of(condition)} of which year?"
                raise Ambiguous(question, [*map(str, years[-8:]), "All years"])
