"""=GEDA.FX(amount, from, to, [date])."""

from datetime import date, datetime

from geda.assistant import Assistant
from geda.errors import GedaError
from geda.hosts.live.values import from_serial
from geda.server.worksheet.calls import Call, Result, cells, invalid, not_available


def exchange(assistant: Assistant, call: Call, from_1904: bool) -> Result:
    amount, source, target, when = (*call.arguments, None, None, None)[:4]
    if not isinstance(amount, float):
        return invalid("The amount must be a number.")
    if not (isinstance(source, str) and isinstance(target, str) and source.strip() and target.strip()):
        return invalid('Name both currencies, as in =GEDA.FX(100, "USD", "EUR").')
    try:
        day = _day(when, from_1904)
    except ValueError:
        return invalid("The date must be a date cell, DATE(2024, 3, 31) or text like 2024-03-31.")
    try:
        return cells([[assistant.rates.convert(amount, source.strip().upper(), target.strip().upper(), day)]])
    except GedaError as error:
        return not_available(str(error))


def _day(when: bool | float | str | None, from_1904: bool) -> date | None:
    if when is None:
        return None
    day = from_serial(when, "date", from_1904) if isinstance(when, float) else date.fromisoformat(str(when))
    if not isinstance(day, date):
        raise ValueError(when)
    return day.date() if isinstance(day, datetime) else day
