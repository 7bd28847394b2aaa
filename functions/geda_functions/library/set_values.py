from collections.abc import Sequence
from datetime import date

import pandas as pd

from geda_functions.arguments import Column, Filter
from geda_functions.chart import Value
from geda_functions.data import Data
from geda_functions.dataset import Field
from geda_functions.engine import wording
from geda_functions.errors import Ambiguous, Unanswerable
from geda_functions.result import NewValues, Result


def set_values(
    data: Data, column: Column, value: float | str, where: Sequence[Filter] = (), every: bool = False
) -> Result:
    """Write a new value into a column's cell in the row that matches, or replace it in every row that does.

    Args:
        column: The column to change.
        value: The new value. Write a date like 2024-03-15.
        where: The row or rows to change.
        every: Several rows may change.

    Examples:
        Set the price of that item to a number
        Change the status of that order to some text
        Replace that category with some text in that period
    """
    field, rows = data.field(column), data.select(where, as_they_stand=True)
    if field.link:
        raise Unanswerable(f"{column} stands in {field.link.dataset}; name its row there.")
    if field.cells:
        rows = rows.subset(~rows.take(pd.Series(field.cells())).duplicated().to_numpy())
    subject = wording.titled(column, where)
    if len(rows) > 1 and not every:
        raise Ambiguous(
            f"{subject} is {len(rows):,} cells. Narrow it down, or should I change all?", ["All of them"]
        )
    new, heading = _typed(field, value), rows.heading(column)
    old = wording.listing((wording.figure(own, heading) for own in rows[column].unique()), "or", 4)
    cells = wording.counted(len(rows), "cell")
    text = f"{subject}: {cells} to change from {old} to {wording.figure(new, heading)}."
    return Result(text=text, edits=[NewValues(data.dataset.name, column, rows.index, [new] * len(rows))])


def _typed(field: Field, value: float | str) -> Value:
    text = str(wording.plain(value))
    try:
        if field.kind == "date":
            return date.fromisoformat(text)
        if field.kind == "boolean":
            return {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}[
                text.casefold()
            ]
        return text if field.kind == "text" else wording.plain(float(value))
    except (ValueError, KeyError):
        wanted = {"date": "dates like 2024-03-15", "boolean": "true or false"}.get(field.kind, "numbers")
        raise Unanswerable(f"{field.name} holds {wanted}, and '{text}' is none.") from None
