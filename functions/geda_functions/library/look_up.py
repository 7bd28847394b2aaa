from collections.abc import Sequence

import numpy as np
import pandas as pd

from geda_functions.arguments import Currency, Expression, Filter, Group, Sort
from geda_functions.data import Data
from geda_functions.definition import general
from geda_functions.engine import wording
from geda_functions.engine.evaluate import is_date, is_number
from geda_functions.engine.grouping import readable
from geda_functions.engine.measures import which_currency
from geda_functions.engine.summary import CURRENCY, check_currency, cut
from geda_functions.errors import Unanswerable
from geda_functions.result import Heading, Result
from geda_functions.rows import Rows


@general
def look_up(
    data: Data,
    columns: Sequence[Expression] = (),
    where: Sequence[Filter] = (),
    distinct: bool = False,
    sort_by: Expression | None = None,
    sort: Sort | None = None,
    limit: int | None = None,
    skip: int = 0,
    currency: Currency | None = None,
) -> Result:
    """Look up a value, or list rows or names as they stand in the sheet. Matches that all agree are one
    answer.

    Args:
        columns: The columns to show; the first is the one asked for. None shows all.
        where: The rows to use.
        distinct: Show each combination once.
        sort_by: What to order the rows by. Without it they stay in sheet order.
        sort: The direction; descending without `sort_by` starts from the last row.
        limit: How many rows to keep.
        skip: How many to pass over first.
        currency: Convert amounts to this currency.

    Examples:
        What is the value of that item?
        Who is responsible for that item?
        List the names where the amount is above a number
        Which different categories are there?
        Show the first rows
        Which item has the largest value?
    """
    rows = data.select(where, groups=[Group(column=name) for name in columns] or None)
    columns = list(columns) or [
        name for name, field in data.dataset.fields.items() if not field.link and field.header
    ]
    check_currency(rows, columns, currency)
    if sort_by or sort:
        rows = rows.subset(_order(rows, sort_by, sort, currency))
    table, headings = _table(rows, columns, currency)
    asked = next(iter(table))
    if distinct or (len(columns) == 1 and limit is None):
        filled = table.notna().any(axis=1).to_numpy()
        if not filled.any():
            raise Unanswerable(f"{wording.titled(asked, where)} is blank in the sheet.")
        agree = len(table[filled].drop_duplicates()) == 1
        keep = (
            filled & ~table.duplicated().to_numpy() if distinct or agree else np.ones(len(table), dtype=bool)
        )
        table = table[keep]
        if limit is not None:
            rows = rows.subset(keep)
    if limit is not None:
        places = cut(data, rows.evaluate(sort_by), limit, skip) if sort_by else slice(skip, skip + limit)
        table = table.iloc[places]
        rows = rows.subset(np.arange(len(rows))[places])
    table = table.reset_index(drop=True)
    if table.empty:
        raise Unanswerable(f"{data.dataset.name} does not have that many rows.")
    tied = limit == 1 and columns[0] == sort_by and len(table) > 1  # the figure is the answer
    one = (len(columns) == 1 or tied or (limit == 1 and columns[1:] == [sort_by])) and table[asked].nunique(
        dropna=False
    ) == 1
    if one and (len(table) == 1 or limit == 1):
        value = wording.plain(table[asked].iloc[0])
        if value is None:
            raise Unanswerable(f"{wording.titled(asked, where)} is blank in the sheet.")
        beside = "".join(
            f" ({name}: {wording.figure(table[name].iloc[0], headings[name])})"
            for name in list(table)[1:]
            if not tied
        )
        title = wording.titled(wording.unbracketed(columns[0]), where)
        text = f"{title}: {wording.figure(value, headings[asked])}{beside}."
        return Result(text, value, headings[asked], table if beside or tied else None, headings)
    if len(columns) == 1 and not distinct and not headings[asked].key and len(table) == len(rows):
        table, headings = _with_context(rows, table, headings)
    if len(table) == 1 and len(table.columns) <= 4:
        cells = (f"{name}: {wording.figure(table[name].iloc[0], headings[name])}" for name in table)
        return Result(
            f"{wording.titled(data.dataset.name, where)}. {'; '.join(cells)}.", table=table, headings=headings
        )
    few = len(table) <= 5 and len(table.columns) == 1
    found = (
        wording.listing(wording.figure(v) for v in table[asked])
        if few
        else wording.counted(len(table), "row")
    )
    title = wording.listing(map(wording.unbracketed, columns)) if len(columns) <= 3 else data.dataset.name
    return Result(text=f"{wording.titled(title, where)}: {found}.", table=table, headings=headings)


def _order(rows: Rows, sort_by: str | None, sort: Sort | None, currency: str | None) -> np.ndarray:
    if sort_by is None:
        return np.arange(len(rows))[:: -1 if sort == "descending" else 1]
    if currency is None and isinstance(each := rows.currencies(sort_by), pd.Series):
        raise which_currency(each)
    values = rows.evaluate(sort_by, currency).dropna()
    if not (is_number(values) or is_date(values)):
        values = values.astype(str).str.casefold()
    return np.asarray(values.sort_values(ascending=sort != "descending", kind="stable").index)


def _table(rows: Rows, columns: list[str], currency: str | None) -> tuple[pd.DataFrame, dict[str, Heading]]:
    table, headings = pd.DataFrame(index=range(len(rows))), {}
    for column in columns:
        heading, values = rows.heading(column, currency), rows.evaluate(column, currency)
        name = wording.unbracketed(column) + (f" ({heading.currency})" if heading.currency else "")
        field = rows.data.dataset.fields.get(column)
        table[name], headings[name] = readable(field, values) if field else values, heading
        if currency is None and isinstance(each := rows.currencies(column), pd.Series):
            table[CURRENCY], headings[CURRENCY] = each, Heading(key=True)
    return table, headings


def _with_context(
    rows: Rows, table: pd.DataFrame, headings: dict[str, Heading]
) -> tuple[pd.DataFrame, dict[str, Heading]]:
    """Bare figures get the columns that tell their rows apart."""
    dataset = rows.data.dataset
    versions = [name for name, field in dataset.fields.items() if field.exclusive]
    names = [name for name in (dataset.label, *versions, dataset.time) if name and rows[name].nunique() > 1][
        :2
    ]
    context, more = _table(rows, names, None)
    if dataset.time in names and (until := dataset.fields[dataset.time].until):
        years = zip(rows[dataset.time].dt.year, rows.take(until()).dt.year, strict=True)
        context[dataset.time] = [str(first) if first == last else f"{first}-{last}" for first, last in years]
    return pd.concat([context.drop(columns=list(table), errors="ignore"), table], axis=1), more | headings
