from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd

from geda_functions.arguments import Column, Filter
from geda_functions.data import Data
from geda_functions.dataset import Field
from geda_functions.engine import flaws, wording
from geda_functions.engine.grouping import readable
from geda_functions.engine.statistics import own_fields
from geda_functions.result import Heading, Result
from geda_functions.rows import Rows

Check = Literal["duplicates", "gaps", "blanks", "types"]
_CHECKS: dict[Check, str] = {
    "duplicates": "repeated rows", "gaps": "gaps in dates or numbering", "blanks": "blank cells",
    "types": "cells of the wrong type",
}  # fmt: skip


def check_data(
    data: Data,
    checks: Sequence[Check] = (),
    columns: Sequence[Column] = (),
    where: Sequence[Filter] = (),
    count: bool = False,
) -> Result:
    """Check a table for duplicates, gaps in dates or numbering, blank cells, and errors or mixed types.

    Args:
        checks: What to look for. None looks for all.
        columns: The columns to check. None checks all; duplicates are then whole rows, and repeated IDs.
        where: The rows to check.
        count: Give how many there are. Of duplicates, the first is not counted.

    Examples:
        Check the data for problems
        Are there duplicate values in that column?
        How many duplicate rows are there?
        Are any dates or invoice numbers missing from the sequence?
        Which columns have missing values or mixed types?
    """
    rows, checks = data.select(where), checks or list(_CHECKS)
    fields = [data.field(name) for name in columns] or own_fields(rows)
    if list(checks) == ["duplicates"] and (
        columns or count or flaws.row_identity(rows, fields).duplicated().any()
    ):
        return _repeats(rows, fields, bool(columns), count)
    time = [data.field(data.dataset.time)] if data.dataset.time else []
    sequences = fields if columns else [*time, *(field for field in fields if field.identifier)]
    found = [
        *(flaws.duplicates(rows, fields) if "duplicates" in checks and not columns else ()),
        *(flaws.wrong_types(rows, fields) if "types" in checks else ()),
        *(flaws.gaps(rows, sequences, bool(columns) and len(checks) == 1) if "gaps" in checks else ()),
        *(flaws.blanks(rows, fields) if "blanks" in checks else ()),
    ]
    checked = [_CHECKS[check] for check in checks if check != "duplicates" or not columns]
    subject = wording.titled(wording.listing(columns) or data.dataset.name, where)
    value = sum(flaw.count for flaw in found) if count else None
    if not found:
        return Result(
            f"{subject}: no {wording.listing(checked, 'or')} in {wording.counted(len(rows), 'row')}.", value
        )
    table = pd.DataFrame(
        [(flaw.problem, flaw.column, flaw.count, wording.listing(flaw.examples, most=6)) for flaw in found],
        columns=["Problem", "Column", "Count", "Examples"],
    )
    if list(checks) == ["gaps"]:
        table = pd.DataFrame(
            [(one, f.column) for f in found for one in f.examples], columns=["Missing", "Column"]
        )
    more = f"; and {len(found) - 3} more" * (len(found) > 3)
    return Result(
        f"{wording.titled(data.dataset.name, where)} has {'; '.join(map(str, found[:3]))}{more}.",
        value,
        table=table,
        show="table",
    )


def _repeats(rows: Rows, fields: list[Field], named: bool, count: bool) -> Result:
    identity = (
        pd.DataFrame({f.name: rows[f.name] for f in fields}) if named else flaws.row_identity(rows, fields)
    )
    identity = identity.dropna(how="all", subset=[field.name for field in fields])
    repeated = identity[identity.duplicated(keep=False)]
    times = repeated.groupby(list(repeated), dropna=False, observed=True, sort=False).size()
    table = times.rename("Times" if "Times" not in repeated else "Times listed").reset_index()
    table = table.sort_values(table.columns[-1], ascending=False, kind="stable", ignore_index=True)
    for name in repeated:
        table[name] = readable(rows.data.field(name), table[name])
    extra, noun = len(repeated) - len(table), "value" if named else "row"
    subject = wording.titled(
        wording.listing(f.name for f in fields) if named else rows.data.dataset.name, rows.filters
    )
    text = f"{subject} has no duplicate {noun}s."
    if extra:
        rows.subset(np.asarray(repeated.index))
        some = wording.listing(map(wording.plain, table[fields[0].name]), most=5)
        verb = "occurs" if len(table) == 1 else "occur"
        text = (
            f"{subject} has {wording.counted(extra, 'duplicate')}: {wording.counted(len(table), noun)} {verb}"
        )
        text += f" more than once, in {len(repeated):,} rows ({some})."
    headings = {name: rows.heading(name) for name in repeated} | {table.columns[-1]: Heading()}
    return Result(text, extra if count else None, table=table, headings=headings)
