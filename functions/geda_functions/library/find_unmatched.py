from collections.abc import Sequence

import pandas as pd

from geda_functions.arguments import Column, Filter
from geda_functions.data import Data
from geda_functions.engine import wording
from geda_functions.result import Result


def find_unmatched(
    data: Data,
    key: Column,
    other: Data,
    other_key: str,
    show: Column | None = None,
    where: Sequence[Filter] = (),
    other_where: Sequence[Filter] = (),
    count: bool = False,
) -> Result:
    """Find what is in one table or set of rows and has no match in another.

    Args:
        key: The column to match.
        other: The table to look in; it may be the same one.
        other_key: The column to match there.
        show: The column to list, if not the key.
        where: The rows to consider.
        other_where: The rows to look in.
        count: Give how many there are.

    Examples:
        Which names never appear in the other table?
        Which items were in one category but not in another?
        List the ones that have no matching rows
    """
    rows = data.select(where)
    present = other.select(other_where, may_be_empty=True)[other_key].dropna().unique()

    def spelled(value: object) -> str:
        return str(wording.plain(value)).casefold()

    keys = rows[key].astype(object)
    missing = (
        keys.notna() & ~keys.map(spelled).isin({spelled(value) for value in present}) & ~keys.duplicated()
    )
    name = show or key
    table = pd.DataFrame({name: rows[name][missing].astype(object)}).reset_index(drop=True)
    title = (
        f"{wording.titled(name, where)} with no match in {wording.titled(other.dataset.name, other_where)}"
    )
    found = str(len(table)) if count else wording.listing(map(wording.plain, table[name])) or "none"
    value = len(table) if count else None
    return Result(text=f"{title}: {found}.", value=value, table=table, headings={name: rows.heading(name)})
