import numpy as np

from geda.plans.tables import ROW
from geda_functions import Data, Result, Unanswerable
from geda_functions.engine import wording
from geda_functions.result import NewColumn


def add_result_column(result: Data, table: Data, column: str, header: str | None = None) -> Result:
    """Add a column of a query's result to a table as a new column, as plain values.

    Args:
        result: The query's result. It must select _row from the table.
        table: The table that gets the column.
        column: The result's column with the values.
        header: Its header.

    Examples:
        Add that result as a new column of the table
        Add a column with each row's rank within its group
    """
    before = result.previous
    if before is None or before.table is None or not {ROW, column} <= set(before.table):
        raise Unanswerable(f"The result must have the columns {ROW} and {column}.")
    frame = before.table.sort_values(ROW)
    index = frame[ROW].fillna(0).to_numpy(dtype=np.intp) - 1
    rows = table.select()
    if len(set(index)) < len(index) or not len(index) or not np.isin(index, rows.index).all():
        raise Unanswerable(f"The result must have at most one row for each {ROW} of {table.dataset.name}.")
    rows = rows.subset(np.isin(rows.index, index))
    new = NewColumn(
        header or column, index, frame[column].reset_index(drop=True), before.headings[column], None
    )
    return Result(text=f"New column '{new.header}', for {wording.counted(len(rows), 'row')}.", edits=[new])
