"""Columns of numbers, with their currency, unit and decimal mark."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from geda.tables import words
from geda.tables.cells import FLOAT, INT
from geda.tables.columns.source import Habits, Source, Typed, padding, typed_as
from geda.tables.grid import Floats
from geda.tables.numbers import Number, bare_format, decimal_mark, format_currency, parse_number
from geda.tables.table import Column


def as_numbers(
    column: Column, source: Source, name: str, formats: dict[int, str], habits: Habits
) -> Typed | None:
    at = source.of(FLOAT, INT)
    results: list[Number | None]
    results, count = source.parsed(parse_number, len(at))
    found = [result for result in results if result]
    if column.kind != "number" and not _are_numbers(source, results, count, name, formats):
        return None
    unit = _shared_unit(source, results)
    results = [None if result and result.unit and not unit else result for result in results]
    mark = decimal_mark(found)
    habits.decimals |= {mark} if mark else set()
    mark = mark or (next(iter(habits.decimals)) if len(habits.decimals) == 1 else None)

    def reading(side: int) -> Floats:
        values: Floats = source.spread(
            [n and (n[side] if n[side] is not None else n[1 - side]) for n in results]
        )
        values[at] = source.cells.values[at]
        values[np.isinf(values)] = np.nan
        return values

    values, readings = reading(int(mark == ",")), {}
    torn = [n for n in found if n.point is not None and n.comma is not None and n.point != n.comma]
    mixed = any(n.point is None for n in found) and any(n.comma is None for n in found)
    # 1,234 is taken for a thousand unless the file comes from where commas are decimal; 1.234 is never sure.
    if torn and (
        mixed or (not mark and (habits.decimal_comma or abs(torn[0].point or 0) < abs(torn[0].comma or 0)))
    ):
        ways = {"decimal point": reading(0), "decimal comma": reading(1)}
        order = sorted(ways, reverse=not (mark == "," or (not mark and habits.decimal_comma)))
        values, readings = ways[order[0]], {way: pd.Series(ways[way]) for way in order}
    styles = Counter(formats[row] for row in formats if not np.isnan(values[row]) and not source.aside[row])
    percents = sum(n for style, n in styles.items() if "%" in bare_format(style))
    percent = percents * 2 > styles.total() or sum(number.percent for number in found) * 2 > max(
        len(found), len(at)
    )
    codes = {n.currency for n in found if n.currency} | set(filter(None, map(format_currency, styles)))
    currency = next(iter(codes)) if len(codes) == 1 else None
    typed = typed_as(
        column, source, "number", values, currency=currency, percent=percent, readings=readings, unit=unit
    )
    if len(codes) < 2:
        return typed
    currencies = source.spread([number and number.currency for number in results], "object")
    for row, style in formats.items():
        currencies[row] = currencies[row] or format_currency(style)
    return replace(
        typed, currencies=currencies, note=f"{column.name} holds amounts in {' and '.join(sorted(codes))}."
    )


def _shared_unit(source: Source, results: list[Number | None]) -> str:
    """Most cells have it, and none another. Among plain numbers, "12 approx" is stray text."""
    units = {number.unit for number in results if number and number.unit}
    if len({unit.lower().rstrip("s.") for unit in units}) != 1:
        return ""
    with_unit = source.weights[[bool(number and number.unit) for number in results]].sum()
    return min(units, key=len) if with_unit * 2 > source.count else ""


def _are_numbers(
    source: Source, results: list[Number | None], count: int, name: str, formats: dict[int, str]
) -> bool:
    found = [result for result in results if result]
    is_period = words.MONTH.fullmatch(name) or words.QUARTER.fullmatch(name)
    if (any(number.code for number in found) and not is_period) or padding(formats):
        return False
    if results and not _shared_unit(source, results):
        count -= int(source.weights[[bool(n and n.unit) for n in results]].sum())
    if count == source.count:
        return True
    strays = [t for t, n, w in zip(source.texts, results, source.weights, strict=False) if w and not n]
    if words.IDENTIFIER.search(name) or not results:
        return False
    coded = any(character.isdigit() for text in strays for character in text)
    return count >= (0.75 if coded else 0.5) * source.count and (count * 2 > source.count or len(strays) == 1)
