from geda_functions.arguments import Currency
from geda_functions.data import Data
from geda_functions.engine import periods, wording
from geda_functions.result import Heading, Result


def convert_currency(
    data: Data, amount: float, source: Currency, target: Currency, period: str | None = None
) -> Result:
    """Convert an amount of money from one currency to another at ECB or company exchange rates.

    Args:
        amount: How much.
        source: The currency it is in.
        target: The currency wanted.
        period: A day, month, quarter or year such as 2024-03, whose mean rate is used. Without one, the
            latest rate.

    Examples:
        Convert 100 dollars to euros
        What was the exchange rate between two currencies in that period?
        How much is a number of one currency in another currency?
    """
    first, last = periods.parse(period, data.fiscal_start)[:2] if period else (None, None)
    rate, origin = data.rates.rate(source, target, first, last)
    data.note(f"Converted {source} to {target} at {origin}: {rate:.4f}.")
    heading = Heading(currency=target)
    given = wording.figure(amount, Heading(currency=source))
    worth = f"{rate:.4f} {target}" if amount == 1 else wording.figure(amount * rate, heading)
    when = f" in {periods.spoken(period)}" if period else ""
    return Result(text=f"{given}{when} is {worth}.", value=amount * rate, heading=heading)
