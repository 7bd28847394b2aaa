from collections.abc import Sequence

import pandas as pd

from geda_functions.arguments import Column, Filter
from geda_functions.data import Data
from geda_functions.engine import flaws, wording
from geda_functions.engine.grouping import readable
from geda_functions.engine.statistics import own_fields
from geda_functions.result import NewSheet, Result


def clean_copy(
    data: Data,
    where: Sequence[Filter] = (),
    distinct: bool = False,
    by: Sequence[Column] = (),
    name: str = "Cleaned",
) -> Result:
    """Copy a table to a new sheet, tidied: real numbers and dates, one spelling of each label, no subtotals.

    Args:
        where: The rows to copy.
        distinct: Leave out rows that repeat an earlier one.
        by: The columns that make two rows the same, if not all of them.
        name: The sheet's name.

    Examples:
        Make a cleaned copy of the data
        Clean up this table
        Remove the duplicate rows
    """
    rows = data.select(where, as_they_stand=True)
    fields = own_fields(rows)
    table = flaws.row_identity(rows, fields)
    own = {field.name for field in fields}
    table = table[[column for column in table if column in own or table[column].nunique() > 1]]
    repeats = table.duplicated()
    if by:
        keyed = pd.DataFrame({key: rows[key] for key in by})
        repeats = keyed.duplicated() & keyed.notna().any(axis=1)
    done = [
        f"mended {flaw}" for flaw in flaws.wrong_types(rows, fields) if not flaw.problem.startswith("Errors")
    ]
    if distinct or by:
        done.insert(0, f"left out {wording.counted(int(repeats.sum()), 'repeated row')}")
        table = table[~repeats].reset_index(drop=True)
    elif repeats.any():
        data.note(
            f"Kept {wording.counted(int(repeats.sum()), 'repeated row')}; "
            "ask to remove duplicates to drop them."
        )
    table = pd.DataFrame({column: readable(data.field(column), table[column]) for column in table})
    text = f"A tidy copy of {wording.titled(data.dataset.name, where)}, {wording.counted(len(table), 'row')}"
    return Result(
        text=f"{text}{': ' * bool(done)}{'; '.join(done)}. The original stays as it is.",
        table=table,
        headings={column: rows.heading(column) for column in table},
        edits=[NewSheet(name)],
    )
