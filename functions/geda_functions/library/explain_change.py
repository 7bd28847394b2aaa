from collections.abc import Sequence

import pandas as pd

from geda_functions.arguments import Currency, Filter, Group, Measure
from geda_functions.data import Data
from geda_functions.engine import wording
from geda_functions.engine.charts import chart_of
from geda_functions.engine.statistics import categories
from geda_functions.engine.summary import Summary
from geda_functions.errors import Unanswerable
from geda_functions.library.compare import compare
from geda_functions.result import Heading, Result

_CHANGE, _SHARE = "Difference", "Share of the change"
_MOST_GROUPS = 200
_MOST_COLUMNS = 8


def explain_change(
    data: Data,
    sides: list[Measure],
    where: Sequence[Filter] = (),
    groups: Sequence[Group] = (),
    currency: Currency | None = None,
    other: Data | None = None,
) -> Result:
    """Show what drove a change between two periods, or between budget and actual: each category's part in it.

    Args:
        sides: Two totals or counts, each with its own `where`: first the earlier period or the budget.
        where: Filters for both sides.
        groups: What to split the change by. Without any, the column that explains it best is taken.
        currency: Convert amounts to this currency.
        other: The table of the second side, where that is another one.

    Examples:
        What drove the change in the amount from one year to the next?
        Why did the amount fall in that period?
        Explain the variance between budget and actual
        Which categories contributed most to the increase?
    """
    if any((side.of and side.stat not in ("sum", "count")) or side.per or side.over for side in sides):
        raise Unanswerable("Only a change in a total or a count splits into parts; ask about one of those.")
    overall = compare(data, sides, "difference", where, currency=currency, other=other)
    assert isinstance(overall.value, int | float) and overall.table is not None
    total, heading, (base, new) = overall.value, overall.heading, overall.table.iloc[:, 0]
    splits = [
        (own, compare(data, sides, "difference", where, own, currency=currency, other=other))
        for own in ([list(groups)] if groups else _candidates(data, sides, where, other))
    ]
    if not splits:
        raise Unanswerable(f"{data.dataset.name} has no column of categories to split the change by.")
    tables = sorted(
        ((_ranked(result.table, total), len(own), result) for own, result in splits),
        key=lambda one: -_telling(one[0], one[1]),
    )

    def leaders(table: pd.DataFrame, keys: int, most: int) -> str:
        return wording.listing(
            f"{', '.join(map(str, row.iloc[:keys]))} "
            f"({'+' * (row[_CHANGE] > 0)}{wording.figure(row[_CHANGE], heading)})"
            for _, row in table.head(most).iterrows()
        )

    table, keys, result = tables[0]
    subject, way = overall.table.columns[1], "higher" if total > 0 else "lower"
    change = (
        f"{wording.figure(abs(total), heading)} {way} for {new} than" if total else f"the same for {new} as"
    )
    along = table[table[_CHANGE] * (total or 1) > 0]
    against = table[table[_CHANGE] * (total or 1) < 0].iloc[::-1]
    by = wording.listing(table.columns[:keys])
    text = f"{wording.titled(subject, where)} is {change} for {base}."
    text += f" By {by}, the largest parts are {leaders(along, keys, 3)}." * bool(len(along))
    text += f" {leaders(against, keys, 1)} went the other way." * bool(len(against))
    text += "".join(f" By {own.columns[0]}: {leaders(own, 1, 1)}." for own, _, _ in tables[1:3])
    if total:
        table = table.assign(**{_SHARE: table[_CHANGE] / total})
    headings = {**result.headings, _SHARE: Heading(percent=True)}
    summary = Summary(
        table.loc[table[_CHANGE].abs().nlargest(20).index.sort_values()],
        headings,
        list(table.columns[:keys]),
        [_CHANGE],
    )
    chart = chart_of(summary, f"{subject}, {new} against {base}, by {by}", "bar")
    value = wording.plain(along.iloc[0, 0]) if keys == 1 and len(along) else None
    return Result(text, value, table=table, headings=headings, chart=chart, show="table")


def _candidates(
    data: Data, sides: list[Measure], where: Sequence[Filter], other: Data | None
) -> list[list[Group]]:
    taken = {item.column for side in sides for item in side.where}
    rows = data.select(where)
    data.reads.remove(rows)
    names = [field.name for field in categories(rows, _MOST_GROUPS) if field.name not in taken]
    label = data.dataset.label
    names += (
        [label] if label and label not in (*names, *taken) and not taken and len(rows) <= _MOST_GROUPS else []
    )
    shared = [name for name in names if other is None or name in other.dataset.fields]
    return [[Group(column=name)] for name in shared[:_MOST_COLUMNS]]


def _ranked(table: pd.DataFrame, total: float) -> pd.DataFrame:
    return table.sort_values(_CHANGE, ascending=total < 0, kind="stable", ignore_index=True)


def _telling(table: pd.DataFrame, keys: int) -> float:
    """How much more of all movement the leading group has than its size would give it."""
    base, moved = table.iloc[:, keys].fillna(0).abs(), table[_CHANGE].abs()
    return float(moved.iloc[0] / (moved.sum() or 1) - base.iloc[0] / (base.sum() or 1))
