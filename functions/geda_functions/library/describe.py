from collections.abc import Sequence

import pandas as pd

from geda_functions.arguments import Currency, Expression, Filter
from geda_functions.data import Data
from geda_functions.engine import periods, wording
from geda_functions.engine.evaluate import is_date
from geda_functions.engine.grouping import readable
from geda_functions.engine.statistics import comparable, own_fields
from geda_functions.result import Heading, Result
from geda_functions.rows import Rows

_ORDER = (
    "Column", "Values", "Blank", "Total", "Average", "Median", "Lowest", "Highest", "Standard deviation",
    "Holds",
)  # fmt: skip


def describe(
    data: Data,
    columns: Sequence[Expression] = (),
    where: Sequence[Filter] = (),
    currency: Currency | None = None,
) -> Result:
    """Describe a table or some columns: how many values, their total, average and range, or the commonest.

    Args:
        columns: The columns to describe. None describes all.
        where: The rows to use.
        currency: Convert amounts to this currency.

    Examples:
        Summarize the data
        Describe that column
        Give me summary statistics for the amount
        Give me an overview of this table
    """
    rows = data.select(where)
    found = [_column(rows, name, currency) for name in columns or [field.name for field in own_fields(rows)]]
    table = pd.DataFrame([line for line, _ in found])
    table = table[[name for name in _ORDER if name in table]]
    sentences = [sentence for _, sentence in sorted(found, key=lambda one: "Average" not in one[0])[:3]]
    size = wording.counted(len(rows), "row") + (
        "" if columns else f" and {wording.counted(len(table), 'column')}"
    )
    text = " ".join([f"{wording.titled(data.dataset.name, where)}: {size}.", *sentences])
    return Result(text=text, table=table, headings={"Column": Heading(key=True)})


def _column(rows: Rows, column: str, currency: str | None) -> tuple[dict[str, object], str]:
    field, name = rows.data.dataset.fields.get(column), wording.unbracketed(column)
    values = rows.evaluate(column)
    line: dict[str, object] = {"Column": name, "Values": values.count(), "Blank": int(values.isna().sum())}
    if not values.count():
        holds = "nothing"
    elif is_date(values):
        holds = periods.extent(values.min(), values.max(), field.grain if field else "day")
    elif field and (field.kind != "number" or field.identifier):
        counts = readable(field, values).value_counts()
        top = wording.listing(map(wording.plain, counts.index[counts == counts.iloc[0]]), most=3)
        holds = f"{values.nunique():,} different values"
        holds += f", most often {top} ({counts.iloc[0]:,})" * bool(
            counts.iloc[0] > counts[counts > 0].iloc[-1]
        )
    else:
        values, heading = comparable(rows, column, currency), rows.heading(column, currency)
        figures = {"Total": values.sum()} if all(own.additive for own in rows.fields_in(column)) else {}
        figures |= {"Average": values.mean(), "Median": values.median()}
        words = [f"{stat.lower()} {wording.figure(value, heading)}" for stat, value in figures.items()]
        low, high = (wording.figure(value, heading) for value in (values.min(), values.max()))
        line |= figures | {
            "Lowest": values.min(),
            "Highest": values.max(),
            "Standard deviation": values.std(),
        }
        line["Column"] = name + (f" ({heading.currency})" if heading.currency else "")
        return line, f"{name}: {', '.join(words)}, from {low} to {high}."
    return line | {"Holds": holds}, f"{name}: {holds}."
