from collections.abc import Sequence
from datetime import date
from typing import Literal

import numpy as np
import pandas as pd

from geda.closing import picking
from geda.closing.ageing import SETTLED, invoices_in
from geda.closing.comparing import money
from geda.tables.text import fold
from geda_functions import Column, Data, Filter, Result, Rows, Unanswerable
from geda_functions.engine import wording
from geda_functions.result import Heading


def age_balances(
    data: Data,
    as_of: date | None = None,
    by: Column | None = None,
    buckets: Sequence[int] = (30, 60, 90),
    since: Literal["due date", "invoice date"] = "due date",
    older_than: int | None = None,
    where: Sequence[Filter] = (),
) -> Result:
    """Age open receivables or payables into buckets of days. Paid invoices and part payments are left out.

    Args:
        as_of: The day to count to. By default today.
        by: A row for each of these, such as the customer, with the buckets across.
        buckets: The last day of each bucket.
        since: What the days count from. Without a due date it is the invoice date.
        older_than: Give only the total that is more than so many days old; 0 is all that is overdue.
        where: The invoices to take.

    Examples:
        Show the receivables ageing
        Aged debtors by customer at the month end
        How much is more than 90 days overdue?
    """
    columns, day = invoices_in(data.dataset), as_of or data.today
    start = (columns.due if since == "due date" else None) or columns.issued
    if start is None or columns.amount is None:
        raise Unanswerable(
            f"I cannot tell which columns of {data.dataset.name} hold the date and the open amount."
        )
    limits = sorted(set(buckets))
    if not limits or limits[0] < 1:
        raise Unanswerable("Give the buckets as numbers of days, like 30, 60 and 90.")
    rows = data.select(where)
    if isinstance(code := rows.currencies(columns.amount), pd.Series):
        raise Unanswerable(f"{data.dataset.name} is in several currencies; age one at a time.")
    heading, amounts = Heading(currency=code), _open_amounts(rows, pd.Timestamp(day))
    ages = (pd.Timestamp(day) - rows[start].dt.normalize()).dt.days
    is_due = start == columns.due
    names = [
        f"{low}–{high} days"
        for low, high in zip([int(is_due), *(n + 1 for n in limits)], limits, strict=False)
    ]
    names = ["Not yet due"] * is_due + [*names, f"Over {limits[-1]} days"]
    bucket = pd.cut(ages, [-np.inf, *[0] * is_due, *limits, np.inf], labels=names)
    if (ages.isna() & (amounts != 0)).any():
        bucket = bucket.cat.add_categories("No date").fillna("No date")
    data.note(f"Days count from {start} to {day}{', which is today' * (as_of is None)}.")
    text = (
        f"Open at {day}: {money(amounts.sum(), heading)} in "
        f"{wording.counted(int((amounts != 0).sum()), 'item')}"
    )
    if older_than is not None:
        amounts = amounts.where(ages > older_than, 0)
        old = (
            "overdue"
            if is_due and not older_than
            else f"over {older_than} days {'overdue' if is_due else 'old'}"
        )
        text += f", of which {money(amounts.sum(), heading)} is {old}"
        if not by:
            return Result(f"{text}.", round(float(amounts.sum()), 8), heading)
    elif is_due:
        text += f", of which {money(amounts[ages > 0].sum(), heading)} is overdue"
    if by:
        labels = rows[by].astype(object).fillna("(blank)").rename(by)[amounts != 0]
        total = amounts.groupby(labels).sum().sort_values(ascending=False)
        across = amounts.groupby([labels, bucket], observed=False).sum().unstack().loc[total.index]
        table = (across.assign(Total=total) if older_than is None else total.to_frame("Open")).reset_index()
    else:
        table = amounts.groupby(bucket.rename("Age"), observed=False).sum().reset_index(name="Open")
    table = table.rename(columns=str).astype({table.columns[0]: object}).round(8)
    key, drawn = table.columns[0], [name for name in table.columns[1:] if name != "Total"]
    chart = picking.bars(f"Open at {day}", table, [key], drawn)
    headings = dict.fromkeys(table, heading) | {key: Heading(key=True)}
    return Result(
        f"{text}.", table=table, headings=headings, chart=chart and chart.model_copy(update={"stacked": True})
    )


def _open_amounts(rows: Rows, day: pd.Timestamp) -> pd.Series:
    """What was billed by that day and not yet paid on it."""
    columns = invoices_in(rows.data.dataset)
    amounts = rows[columns.amount or ""].fillna(0)
    paid_later = rows[columns.paid_on] > day if columns.paid_on else pd.Series(False, amounts.index)
    if columns.paid:
        amounts = amounts - rows[columns.paid].fillna(0).mask(paid_later, 0)
    elif columns.paid_on and not columns.status:
        amounts = amounts.mask(rows[columns.paid_on] <= day, 0)
    if columns.status:
        marks = ("1.0", "yes", "y", "true") if "paid" in fold(columns.status) else ()
        said = rows[columns.status].astype(object).map(lambda own: fold(str(own)))
        amounts = amounts.mask(
            said.map(lambda own: own in marks or bool(SETTLED.fullmatch(own))) & ~paid_later, 0
        )
    if columns.issued and (later := (rows[columns.issued].dt.normalize() > day) & (amounts != 0)).any():
        rows.data.note(f"Left out {wording.counted(int(later.sum()), 'item')} dated after {day.date()}.")
        amounts = amounts.mask(later, 0)
    return amounts.round(8)
