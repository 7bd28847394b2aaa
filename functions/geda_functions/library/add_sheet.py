from dataclasses import replace

import pandas as pd

from geda_functions.data import Data
from geda_functions.errors import Unanswerable
from geda_functions.result import NewSheet, Result


def add_sheet(data: Data, name: str = "Summary") -> Result:
    """Write the previous call's result to a new sheet of the workbook.

    Args:
        name: The sheet's name.

    Examples:
        Create a summary sheet with the total for each category
        Put that in a new worksheet
        Save the result as a new tab
    """
    before = data.previous
    if before is None or (before.table is None and before.value is None):
        raise Unanswerable("Say what the new sheet should hold, such as a total for each category.")
    if before.table is None:
        column = before.text.rpartition(": ")[0] or "Result"
        before = replace(
            before, table=pd.DataFrame({column: [before.value]}), headings={column: before.heading}
        )
    return replace(before, text=f"New sheet: {before.text}", edits=[NewSheet(name)], show="table")
