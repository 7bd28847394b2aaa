"""Columns of dates, durations, months, quarters and years."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from typing import Any

import numpy as np
import pandas as pd

from geda.tables import words
from geda.tables.cells import DAY, DURATION, FLOAT, INT, MOMENT, TIME
from geda.tables.columns.source import Habits, Source, Typed, typed_as
from geda.tables.dates import (
    TextDate,
    month_number,
    only_look_like_months,
    parse_date,
    quarter_number,
    year_number,
)
from geda.tables.numbers import bare_format
from geda.tables.table import Column, Kind
from geda.tables.text import fold

_THREE_NUMBERS = re.compile(r"\s*\d\d?-\d\d?-\d\d?\s*")


def _hours(cell: object) -> float | None:
    if isinstance(cell, timedelta):
        return cell.total_seconds() / 3600
    match = re.fullmatch(r"(\d{1,4}):([0-5]\d)(?::([0-5]\d)(?:\.\d+)?)?", str(cell).strip())
    return int(match[1]) + int(match[2]) / 60 + int(match[3] or 0) / 3600 if match else None


def as_durations(column: Column, source: Source, name: str) -> Typed | None:
    at = source.of(DURATION, TIME)
    if not len(source.of(DURATION)) and not (len(at) and words.DURATION.search(name)):
        return None
    results, count = source.parsed(_hours, len(at))
    if count * 2 <= source.count:
        return None
    values = source.spread(results)
    values[at] = [_hours(cell) for cell in source.cells[at].tolist()]
    return typed_as(column, source, "number", values, unit="hours", verbatim=False)


def as_dates(
    column: Column, source: Source, name: str, formats: dict[int, str], habits: Habits
) -> Typed | None:
    at, numbers = source.of(DAY, MOMENT), source.of(FLOAT, INT)
    numbers = numbers if len(at) or words.DATE.search(name) else numbers[:0]
    serials = source.cells.values[numbers]
    is_serial = (serials > 20_000) & (serials < 80_000)
    is_compact = (serials > 19_000_000) & (serials < 21_000_000)
    if (
        not len(at)
        and words.NOT_DATED.search(name)
        and not words.DATE.search(name)
        and all(map(_THREE_NUMBERS.fullmatch, source.texts[:20]))
    ):
        return None
    results: list[TextDate | None]
    results, count = source.parsed(_date_parser(name), len(at) + int(is_serial.sum() + is_compact.sum()))
    found = [result for result in results if result]
    grains = {result.grain for result in found} | ({"day"} if len(at) else set())
    if count <= 0.6 * source.count or not count:
        return None
    if _years_alone(source) * 10 > source.count:
        return None  # no day may be made up for them
    if "month" in grains and only_look_like_months(
        [t for t, w in zip(source.texts, source.weights, strict=True) if w]
    ):
        return None

    def reading(side: int) -> Any:
        values = source.spread([r and (r[side] or r[1 - side]) for r in results], "datetime64[us]")
        values[source.rows(DAY, MOMENT)] = source.cells[source.rows(DAY, MOMENT)].moments()
        epoch = np.datetime64("1904-01-01" if habits.date1904 else "1899-12-30", "us")
        values[numbers[is_serial]] = epoch + np.round(serials[is_serial] * 86_400).astype("timedelta64[s]")
        if len(compact := serials[is_compact].astype(int).astype(str)):
            values[numbers[is_compact]] = pd.to_datetime(compact, format="%Y%m%d", errors="coerce")
        return values

    shown_orders = {"day first" for r in found if not r.month_first} | {
        "month first" for r in found if not r.day_first
    }
    habits.orders |= shown_orders
    orders = shown_orders or habits.orders
    values, readings = reading(int(orders == {"month first"})), {}
    if len(orders) != 1 and any(
        r.day_first and r.month_first and r.day_first != r.month_first for r in found
    ):
        readings = {"day first": pd.Series(values), "month first": pd.Series(reading(1))}
    grain = grains.pop() if len(grains) == 1 else "day"
    if (
        len(at)
        and formats
        and not any("d" in bare_format(f) or "m" not in bare_format(f) for f in set(formats.values()))
    ):
        grain = "month" if (values.astype("datetime64[M]") == values)[at].all() else grain
    return typed_as(column, source, "date", values, grain=grain, readings=readings, verbatim=count == len(at))


def _years_alone(source: Source) -> int:
    figures = source.cells.values[source.of(FLOAT, INT)]
    typed = [len(text) == 4 and year_number(text) is not None for text in source.texts]
    return int(((figures >= 1000) & (figures <= 2100)).sum() + source.weights[typed].sum())


def _date_parser(name: str) -> Callable[[str], TextDate | None]:
    def compact(text: str) -> TextDate | None:
        return parse_date(f"{text[:4]}-{text[4:6]}-{text[6:]}" if len(text) == 8 and text.isdigit() else text)

    return compact if words.DATE.search(name) else parse_date


def as_named_periods(column: Column, source: Source, name: str) -> Typed | None:
    """January, Q1 or FY24."""
    if len(source.texts) > 200 or not source.weights.any():
        return None
    at = source.of(FLOAT, INT)
    kinds: list[tuple[Kind, Callable[[str], int | None], object, range]] = [
        ("month", month_number, words.MONTH.fullmatch(name), range(1, 13)),
        ("quarter", quarter_number, words.QUARTER.fullmatch(name), range(1, 5)),
        ("year", _fiscal_year, words.YEAR.search(name), range(1000, 2201)),
    ]
    for kind, parse, expected, allowed in kinds:
        results, count = source.parsed(year_number if kind == "year" and expected else parse, 0)
        # Under another header it takes several: one "May" is as likely a person.
        evident = len(set(results) - {None}) > 1 and count >= 0.9 * source.count
        if count and (
            count + len(at) > 0.6 * source.count if expected else evident and not words.NAME.search(name)
        ):
            values = source.spread(results)
            values[at] = source.cells.values[at]
            values[~np.isin(values, allowed)] = np.nan
            return typed_as(column, source, kind, values)
    return None


def _fiscal_year(text: str) -> int | None:
    return year_number(text) if fold(text).startswith("fy") else None


def as_numbered_periods(typed: Typed, name: str) -> Typed:
    column = typed.column
    if name and not (
        words.YEAR.search(name)
        or words.PERIOD.search(name)
        or words.MONTH.fullmatch(name)
        or words.QUARTER.fullmatch(name)
    ):
        return typed
    values = typed.values[~np.isnan(typed.values)]
    if not len(values) or column.currency or column.percent or (values != np.floor(values)).any():
        return typed
    low, high = values.min(), values.max()
    steady = len(values) > 2 and (np.abs(np.diff(values)) == 1).all()
    kind: Kind = "number"
    if (
        words.YEAR.search(name)
        and low >= 1000
        and high <= 2200
        and not re.search(r"\b(per|to|last|this|prior)\b", name)
    ):
        kind = "year" if low >= 1800 or words.YEAR.fullmatch(name) else kind
    elif low >= 1900 and high <= 2100 and (words.PERIOD.search(name) or (not name and steady)):
        kind = "year"
    elif words.MONTH.fullmatch(name) and not name.startswith("per ") and low >= 1 and high <= 12:
        kind = "month"
    elif words.QUARTER.fullmatch(name) and not name.startswith("per ") and low >= 1 and high <= 4:
        kind = "quarter"
    return replace(typed, column=replace(column, kind=kind))
