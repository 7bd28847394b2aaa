from collections.abc import Sequence
from dataclasses import replace

from geda_functions.arguments import Currency, Expression, Filter
from geda_functions.data import Data
from geda_functions.engine import wording
from geda_functions.engine.grouping import readable
from geda_functions.engine.summary import check_currency
from geda_functions.result import NewColumn, Result


def add_column(
    data: Data,
    expression: Expression,
    header: str | None = None,
    where: Sequence[Filter] = (),
    percent: bool = False,
    currency: Currency | None = None,
) -> Result:
    """Add a new column to a table: computed, conditional, converted, or looked up from a related table.

    Args:
        expression: Each row's value, such as [Amount] / [Units], IF([Amount] > 100, "Large", "Small"), or
            the name of a related table's column.
        header: Its header.
        where: Picks the file among several, or the rows that get a value.
        percent: Show it as a percentage.
        currency: Convert amounts to this currency.

    Examples:
        Add a column with one number divided by another
        Convert the amount to another currency and add it as a new column
        Put the name from the other table next to each row
        Flag the rows where the amount is above a number
    """
    data.blanks_conflicts = True
    rows = data.select(where, as_they_stand=True)
    check_currency(rows, [expression], currency)
    values = rows.evaluate(expression, currency)
    if field := data.dataset.fields.get(expression):
        values = readable(field, values)
    heading = rows.heading(expression, currency)
    heading = replace(heading, percent=percent or heading.percent)
    header = header or wording.unbracketed(expression) + (f" ({currency})" if currency else "")
    if blanks := int(values.isna().sum()):
        data.note(f"{wording.counted(blanks, 'row')} get no value: an input is missing or a divisor is zero.")
    converted = any(note.startswith("Converted") for note in data.notes)
    column = NewColumn(header, rows.index, values, heading, None if converted else expression)
    meaning = f" = {wording.unbracketed(expression)}" if header != wording.unbracketed(expression) else ""
    return Result(
        text=f"New column '{header}'{meaning}, for {wording.counted(len(rows), 'row')}.", edits=[column]
    )
