"""Filters, measures and figures in words."""

import math
from collections.abc import Iterable, Sequence
from datetime import date, datetime

import numpy as np
import pandas as pd

from geda_functions.arguments import Filter, Group, Measure
from geda_functions.chart import Value
from geda_functions.engine import periods
from geda_functions.result import Heading

SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}
_OPERATORS = {
    "=": "is", "!=": "is not", ">": "is above", ">=": "is at least", "<": "is below", "<=": "is at most",
    "between": "is between", "contains": "contains", "starts": "starts with", "ends": "ends with",
    "blank": "is blank", "during": "is in",
}  # fmt: skip
_STATS = {
    "sum": "", "mean": "Average", "median": "Median", "min": "Lowest", "max": "Highest", "count": "Count of",
    "distinct": "Number of different", "std": "Standard deviation of", "variance": "Variance of",
    "range": "Range of", "first": "First", "last": "Last",
}  # fmt: skip


def plain(value: object) -> Value:
    """A pandas or numpy value as JSON and spreadsheets take it."""
    if value is None or value is pd.NaT or value is pd.NA:
        return None
    if isinstance(value, np.generic):
        return plain(pd.Timestamp(value) if isinstance(value, np.datetime64) else value.item())
    if isinstance(value, datetime):
        moment = datetime.combine(value.date(), value.time())
        return moment if moment.time() != datetime.min.time() else moment.date()
    if isinstance(value, float):
        whole = math.isfinite(value) and value.is_integer() and abs(value) < 1e15
        return int(value) if whole else value if math.isfinite(value) else None
    return value if isinstance(value, bool | int | str | date) else str(value)


def figure(value: object, heading: Heading | None = None) -> str:
    value, heading = plain(value), heading or Heading()
    if value is None or isinstance(value, bool):
        return {None: "blank", True: "yes", False: "no"}[value]
    if not isinstance(value, int | float) or heading.key:
        return str(value)
    if heading.percent:
        return f"{value:.1%}" if abs(value) >= 0.01 or not value else f"{value * 100:.2g}%"
    if heading.currency:
        symbol = SYMBOLS.get(heading.currency, heading.currency + " ")
        return f"{'-' * (value < 0)}{symbol}{abs(value):,.2f}"
    return f"{value:,}" if isinstance(value, int) else f"{value:,.2f}" if abs(value) >= 1 else f"{value:.4g}"


def listing(items: Iterable[object], last: str = "and", most: int = 8) -> str:
    words = [str(item) for item in items]
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def unbracketed(expression: str) -> str:
    return expression.replace("[", "").replace("]", "").replace(" * ", " × ")


def values_of(condition: Filter) -> str:
    def spell(value: str | float | bool) -> str:
        if condition.op == "during":
            return periods.spoken(str(plain(value)))
        return unbracketed(value) if isinstance(value, str) else str(plain(value))

    return listing(map(spell, condition.values), "and" if condition.op == "between" else "or")


def conditions(filters: Sequence[Filter]) -> str:
    """In full: Country is Germany and Period is in 2023."""
    words = []
    for condition in filters:
        verb = _OPERATORS[condition.op]
        if condition.negate:
            first, _, rest = verb.partition(" ")
            verb = f"is not {rest}" if first == "is" else f"does not {first[:-1]} {rest}"
        words += ["or" if condition.or_previous else "and", unbracketed(condition.column), verb.strip()]
        words += [values_of(condition)] if condition.values else []
    return " ".join(words[1:])


def scope(filters: Sequence[Filter]) -> str:
    """In short: Germany, 2023."""

    def short(condition: Filter) -> str:
        named = all(
            isinstance(v, str) and v.casefold() not in ("yes", "no", "y", "n") for v in condition.values
        )
        if condition.op not in ("=", "during") or not named:
            return conditions([condition])
        return "not " * condition.negate + values_of(condition)

    return "".join((" or " if item.or_previous else ", ") + short(item) for item in filters)[2:]


def group_name(group: Group) -> str:
    return group.step.capitalize() if group.step and group.step != "day" else group.column


def measure_name(measure: Measure) -> str:
    subject = measure.label or unbracketed(measure.of or "")
    if measure.per:
        name = measure.label or f"{subject or 'Count'} per {unbracketed(measure.per)}"
    elif not subject:
        name = f"{_STATS.get(measure.stat, '')} count" if measure.over else "Count"
    else:
        prefix = (
            f"Percentile {measure.n or 50:g} of" if measure.stat == "percentile" else _STATS[measure.stat]
        )
        name = f"{prefix} {subject}"
    if measure.over:
        name += f" per {group_name(measure.over).lower()}"
    if measure.where:
        name += f", {scope(measure.where)}"
    if measure.show_as:
        joint = (
            "in" if measure.show_as in ("change", "growth") else "by" if measure.show_as == "rank" else "of"
        )
        name = f"{measure.show_as.capitalize()} {joint} {name.strip()}"
    return name.strip()


def titled(subject: str, filters: Sequence[Filter]) -> str:
    return f"{subject} ({scope(filters)})" if filters else subject
