from collections.abc import Sequence

import numpy as np
import pandas as pd

from geda_functions.arguments import Currency, Filter, Group, Measure
from geda_functions.data import Data
from geda_functions.engine import wording
from geda_functions.engine.grouping import group_rows, readable
from geda_functions.engine.statistics import comparable, fences, measured
from geda_functions.engine.summary import need_one_currency, summarize
from geda_functions.errors import Unanswerable
from geda_functions.result import Heading, Result
from geda_functions.rows import Rows

_FEWEST = 5
_REACH = 1.5


def find_outliers(
    data: Data,
    measures: Sequence[Measure] = (),
    where: Sequence[Filter] = (),
    groups: Sequence[Group] = (),
    within: Sequence[Group] = (),
    count: bool = False,
    currency: Currency | None = None,
) -> Result:
    """Find unusually high or low values: those more than 1.5 interquartile ranges beyond the quartiles.

    Args:
        measures: The columns to look at. None looks at every column of numbers.
        where: The rows to use.
        groups: Judge each group's figure, such as each month's total, and not each row's own value.
        within: Judge each row against the others of its group.
        count: Give how many there are.
        currency: Convert amounts to this currency.

    Examples:
        Are there any outliers in the amount?
        Which rows have unusual values?
        Find anomalies in the monthly totals
    """
    if groups:
        summary = summarize(data, measures, where, groups, currency)
        need_one_currency(summary.table)
        labels, codes = summary.table[summary.keys], np.zeros(len(summary.table), dtype=int)
        columns = {
            name: (summary.table[name].astype(float), summary.headings[name]) for name in summary.figures
        }
    else:
        rows = data.select(where)
        names = [m.of for m in measures if m.of] or [field.name for field in measured(rows)]
        columns = {
            wording.unbracketed(n): (comparable(rows, n, currency), rows.heading(n, currency)) for n in names
        }
        grouping = group_rows(rows, within)
        labels, codes = _labels(rows, within), grouping.codes
    if not any(values.count() >= _FEWEST for values, _ in columns.values()):
        raise Unanswerable(f"Telling what is unusual takes at least {_FEWEST} numbers.")
    found = pd.concat([_beyond(values, codes).assign(Column=name) for name, (values, _) in columns.items()])
    found = found.sort_values("far", ascending=False, kind="stable")
    if not groups and len(found):
        rows.subset(np.unique(found.index))
    data.note(f"Unusual means more than {_REACH} interquartile ranges beyond the quartiles.")
    shown = ["Column"] * (len(columns) > 1) + ["Value", "Usual from", "Usual to"]
    table = pd.concat([labels.iloc[found.index].drop(columns=shown, errors="ignore"), found[shown]], axis=1)
    worst = [
        f"{wording.figure(one.Value, columns[one.Column][1])}{f' in {one.Column}' * (len(columns) > 1)}"
        + (
            f" ({', '.join(map(wording.figure, labels.iloc[at], [Heading(key=True)] * 9))})"
            if labels.size
            else ""
        )
        for at, one in found.head(3).iterrows()
    ]
    title = wording.titled(f"Unusual values of {wording.listing(columns, most=4)}", where)
    text = f"{len(found):,}{', most of all' if len(found) > 3 else ', namely'} {wording.listing(worst)}"
    heading = next(iter(columns.values()))[1] if len(columns) == 1 else Heading()
    return Result(
        text=f"{title}: {text if worst else 'none'}.",
        value=len(found) if count else None,
        table=table.reset_index(drop=True),
        headings={name: heading if name in shown[-3:] else Heading(key=True) for name in table},
    )


def _labels(rows: Rows, within: Sequence[Group]) -> pd.DataFrame:
    dataset = rows.data.dataset
    names = filter(None, dict.fromkeys([dataset.label, *(group.column for group in within), dataset.time]))
    columns = {name: readable(dataset.fields[name], rows[name]) for name in names}
    return pd.DataFrame(columns, index=range(len(rows)))


def _beyond(values: pd.Series, codes: np.ndarray) -> pd.DataFrame:
    pieces = []
    for _, own in values.groupby(codes):
        low, high = fences(own, _REACH) if own.count() >= _FEWEST else (-np.inf, np.inf)
        odd = own[(own < low) | (own > high)]
        far = np.maximum(low - odd, odd - high) / (high - low)
        usual = own[own.between(low, high)]
        pieces.append(
            pd.DataFrame({"Value": odd, "Usual from": usual.min(), "Usual to": usual.max(), "far": far})
        )
    return pd.concat(pieces)
