from collections.abc import Sequence

import pandas as pd

from geda.closing.comparing import signed
from geda.closing.drivers import waterfall
from geda_functions import Column, Currency, Data, Expression, Filter, Result, Unanswerable
from geda_functions.engine import periods, wording
from geda_functions.engine.measures import which_currency
from geda_functions.result import Heading

_EFFECTS = ("Price", "Volume", "Mix")


def price_volume_mix(
    data: Data,
    amount: Expression,
    units: Column,
    item: Column | None = None,
    periods_compared: Sequence[str] = (),
    base_amount: Expression | None = None,
    base_units: Column | None = None,
    where: Sequence[Filter] = (),
    each: bool = False,
    currency: Currency | None = None,
) -> Result:
    """Split a change in sales into price, volume and mix, between two periods or from budget to actual.

    Args:
        amount: The sales, or such as [Price] * [Units].
        units: The quantity.
        item: The products, among which the mix shifts.
        periods_compared: Two periods, the earlier first, like 2025 and 2026.
        base_amount: In place of periods: the budget's sales.
        base_units: And the budget's quantity.
        where: Filters for both sides.
        each: Give a row for each item.
        currency: Convert amounts to this currency.

    Examples:
        Price volume mix analysis of the change in revenue
        How much of the growth came from price and how much from volume?
    """
    time = data.dataset.time
    if base_amount and base_units:
        sides = [("Budget", list(where), base_amount, base_units), ("Actual", list(where), amount, units)]
    elif len(periods_compared) == 2 and time:
        sides = [
            (periods.spoken(own), [*where, Filter(column=time, op="during", values=[own])], amount, units)
            for own in periods_compared
        ]
    else:
        raise Unanswerable("Name two periods to compare, or the columns with the budget's amount and units.")
    totals, codes = [], set()
    for _, filters, money, count in sides:
        rows = data.select(filters)
        if isinstance(own := rows.currencies(money), pd.Series) and not currency:
            raise which_currency(own)
        heading = rows.heading(money, currency)
        codes.add(heading.currency)
        labels = rows[item].astype(object).fillna("(blank)") if item else pd.Series("All", range(len(rows)))
        totals.append(
            pd.DataFrame({"sales": rows.evaluate(money, currency), "units": rows[count]})
            .groupby(labels, sort=False)
            .sum()
        )
    if len(codes - {None}) > 1:
        raise Unanswerable(
            f"The two sides are in {wording.listing(sorted(map(str, codes)))}; name one currency."
        )
    before, now = totals[0].align(totals[1], fill_value=0)
    if not before["units"].sum():
        raise Unanswerable(f"{sides[0][0]} has no units, so there is no price to start from.")
    # What is new has no earlier price, so all of it is mix.
    price = (before["sales"] / before["units"].where(before["units"] != 0)).fillna(
        now["sales"] / now["units"].where(now["units"] != 0)
    )
    at_old_prices = price.fillna(0) * now["units"]
    volume = before["sales"] * (now["units"].sum() / before["units"].sum() - 1)
    parts = (now["sales"] - at_old_prices, volume, at_old_prices - before["sales"] - volume)
    effects = pd.DataFrame(dict(zip(_EFFECTS, parts, strict=True))).round(8) + 0.0
    sums, heading = effects.sum(), Heading(currency=heading.currency)
    data.note(
        "Price is the change in each item's price times its later units. Volume is the change in "
        "all units at "
        "the earlier average price. Mix is the rest: the shift between items."
    )
    name = wording.unbracketed(amount)
    told = wording.listing(f"{own.lower()} {signed(sums[own], heading)}" for own in _EFFECTS)
    text = (
        f"{wording.titled(name, where)} from {sides[0][0]} to {sides[1][0]}: "
        f"{signed(sums.sum(), heading)}, of which {told}."
    )
    table = (
        effects.rename_axis(item).reset_index()
        if each and item
        else sums.rename_axis("Effect").reset_index(name="Amount")
    )
    chart = waterfall(
        f"{name}: price, volume and mix",
        [sides[0][0], *_EFFECTS, sides[1][0]],
        [before["sales"].sum(), *sums, now["sales"].sum()],
        [name, units],
    )
    headings = dict.fromkeys(table, heading) | {table.columns[0]: Heading(key=True)}
    return Result(text, table=table, headings=headings, chart=chart, show="table")
