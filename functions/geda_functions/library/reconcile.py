from collections.abc import Sequence

import numpy as np
import pandas as pd

from geda_functions.arguments import Column, Filter
from geda_functions.data import Data
from geda_functions.engine import wording
from geda_functions.engine.evaluate import is_number
from geda_functions.engine.grouping import readable
from geda_functions.engine.statistics import comparable
from geda_functions.errors import Unanswerable
from geda_functions.result import Heading, Result
from geda_functions.rows import Rows

_TIMES = "\0rows"


def reconcile(
    data: Data,
    by: Sequence[Column],
    other: Data,
    columns: Sequence[Column] = (),
    other_by: Sequence[str] = (),
    other_columns: Sequence[str] = (),
    where: Sequence[Filter] = (),
    other_where: Sequence[Filter] = (),
) -> Result:
    """Reconcile two tables: what only one of them has, and where their values differ.

    Args:
        by: The columns that name a row. Rows that share a key are added up.
        other: The second table, or the same one if `where` and `other_where` pick two files or sheets.
        columns: The columns to compare.
        other_by: The keys in the second table, if they have other names.
        other_columns: The columns there, if they have other names.
        where: The rows of the first table.
        other_where: The rows of the second.

    Examples:
        Reconcile one table with the other
        Do the two sheets match?
        Find the discrepancies between the two files
    """
    pairs = [(by, other_by or by), (columns, other_columns or columns)]
    if not by or any(len(own) != len(theirs) for own, theirs in pairs):
        raise Unanswerable("Name the column by which the rows of the two tables match.")
    here, there = data.select(where), other.select(other_where)
    first, second = _names(here, there)
    for own, theirs in zip(*pairs[1], strict=True):
        codes = [rows.currencies(name) for rows, name in ((here, own), (there, theirs))]
        if all(isinstance(code, str) for code in codes) and codes[0] != codes[1]:
            raise Unanswerable(
                f"{own} is in {codes[0]} in {first} and in {codes[1]} in {second}, so they cannot match."
            )
    left, right = _by_key(here, by, columns), _by_key(there, *(theirs for _, theirs in pairs))
    both = left.index.intersection(right.index, sort=False)
    lines: list[tuple[object, ...]] = []
    for name, side, place in ((first, left, 0), (second, right, 1)):
        alone = side.drop(both)
        for label, value in zip(alone["label"], alone.get(0, [None] * len(alone)), strict=True):
            values = (value, None) if place == 0 else (None, value)
            lines.append((label, f"Only in {name}", columns[0] if columns else None, *values, None))
    only, differing = (len(left) - len(both), len(right) - len(both)), pd.Series(False, index=both)
    same_shape = data.dataset is other.dataset
    for column, name in [*enumerate(columns), *[(_TIMES, "Rows")] * same_shape]:
        a, b = left.loc[both, column], right.loc[both, column]
        numbers = is_number(a) and is_number(b)
        equal = np.isclose(a, b, rtol=1e-12, atol=1e-9) if numbers else _spelled(a) == _spelled(b)
        differs = ~(equal | (a.isna() & b.isna()))
        differing |= differs
        for label, x, y in zip(left.loc[both, "label"][differs], a[differs], b[differs], strict=True):
            lines.append((label, "Differs", name, x, y, y - x if numbers else None))
    key = wording.listing(by)
    table = pd.DataFrame(lines, columns=[key, "Finding", "Column", first, second, "Difference"], dtype=object)
    title = f"{first} and {second}, matched by {key}" + f" on {wording.listing(columns)}" * bool(columns)
    counts = {
        "agree": len(both) - int(differing.sum()), "differ": int(differing.sum()),
        f"only in {first}": only[0], f"only in {second}": only[1],
    }  # fmt: skip
    found = wording.listing(f"{number:,} {what}" for what, number in counts.items() if number)
    text = f"{title}: {found}." if lines else f"{title}: all {len(both):,} agree."
    return Result(text=text, table=table.infer_objects(), headings={key: Heading(key=True)})


def _names(here: Rows, there: Rows) -> list[str]:
    if here.data.dataset is not there.data.dataset:
        return [here.data.dataset.name, there.data.dataset.name]
    names = [
        ", ".join(wording.values_of(item) for item in one.filters if item not in two.filters)
        for one, two in ((here, there), (there, here))
    ]
    if not all(names):
        raise Unanswerable("Name two different tables to reconcile.")
    return names


def _spelled(values: pd.Series) -> pd.Series:
    return values.astype(object).map(lambda value: str(wording.plain(value)).casefold())


def _by_key(rows: Rows, by: Sequence[str], columns: Sequence[str]) -> pd.DataFrame:
    """Numbered columns, with one row for each key."""
    parts = [readable(rows.data.field(key), rows[key]).astype(object) for key in by]
    label = pd.Series([", ".join(str(wording.plain(v)) for v in row) for row in zip(*parts, strict=True)])
    keyed = pd.concat(parts, axis=1).notna().any(axis=1)
    if not keyed.all():
        rows.data.note(
            f"Left out {wording.counted(int((~keyed).sum()), 'row')} without {wording.listing(by)}."
        )
    groups = label.str.casefold().where(keyed)
    table = pd.DataFrame({"label": label.groupby(groups, sort=False).first()})
    table[_TIMES] = label.groupby(groups).size()
    if (table[_TIMES] > 1).any():
        rows.data.note(
            f"Rows of {rows.data.dataset.name} that share their {wording.listing(by)} are taken together."
        )
    for number, name in enumerate(columns):
        field = rows.data.field(name)
        values = (
            comparable(rows, name, None)
            if field.kind == "number"
            else readable(field, rows[name]).astype(object)
        )
        if field.additive:
            table[number] = values.groupby(groups).sum(min_count=1)
        elif (values.groupby(groups).nunique() > 1).any():
            table[number] = values.groupby(groups).agg(
                lambda own: ", ".join(sorted(set(map(wording.figure, own))))
            )
        else:
            table[number] = values.groupby(groups).first()
    return table
