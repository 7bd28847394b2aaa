"""Columns of numbers, with their currency, unit and decimal mark."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from geda.tables import words
from geda.tables.cells import FLOAT, INT
from geda.tables.columns.sides import negative_sides
from geda.tables.columns.source import Habits, Source, Typed, padding, typed_as
from geda.tables.grid import Floats
from geda.tables.numbers import SHARED_SIGNS, Number, bare_format, decimal_mark, format_currency, parse_number
from geda.tables.table import Column

_OPEN_ENDED = re.compile(r"(?i)>\s?\d.*|.*\d\s?\w*\+.*|open|absolute|unlimited")
_CODE = re.compile(r"(?=.*\d)(?=.*[A-Z].*[A-Z])[A-Z\d]{5,}")
_SURELY_SAMPLED = 20  # rows whose formats every host gives


def as_numbers(
    column: Column, source: Source, name: str, formats: dict[int, str], habits: Habits
) -> Typed | None:
    at, rows = source.of(FLOAT, INT), source.rows(FLOAT, INT)
    results: list[Number | None]
    results, count = source.parsed(_parse_count if words.COUNTED.search(name) else parse_number, len(at))
    found = [result for result in results if result]
    if column.kind != "number" and not _are_numbers(source, results, count, name, formats):
        return None
    unit = _shared_unit(source, results)
    results = [None if result and result.unit and not unit else result for result in results]
    mark = decimal_mark(found)
    habits.decimals |= {mark} if mark else set()
    mark = mark or (next(iter(habits.decimals)) if len(habits.decimals) == 1 else None)

    signs = negative_sides(found, unmarked=len(at) > 0 or not all(number.side for number in found))

    def reading(comma: int, minus: str = next(iter(signs.values()))) -> Floats:
        values: Floats = source.spread([n and _value(n, comma, minus) for n in results])
        values[rows] = source.cells.values[rows]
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
    elif len(signs) > 1:
        readings = {way: pd.Series(reading(int(mark == ","), minus)) for way, minus in signs.items()}
    styles = Counter(formats[row] for row in formats if not np.isnan(values[row]) and not source.aside[row])
    percents = sum(n for style, n in styles.items() if "%" in bare_format(style))
    percent = percents * 2 > styles.total() or sum(number.percent for number in found) * 2 > max(
        len(found), len(at)
    )
    percent = percent and not _has_plain_figures(source, values, formats, found)
    codes = {n.currency for n in found if n.currency} | set(filter(None, map(format_currency, styles)))
    meant = {sign: code for sign in codes for code in codes if code in SHARED_SIGNS.get(sign, ())}
    codes -= meant.keys()
    currency = next(iter(codes)) if len(codes) == 1 else None
    typed = typed_as(
        column, source, "number", values, currency=currency, percent=percent, readings=readings, unit=unit
    )
    if len(codes) < 2:
        return typed
    currencies = source.spread([n and meant.get(n.currency or "", n.currency) for n in results], "object")
    for row, style in formats.items():
        currencies[row] = currencies[row] or format_currency(style)
    return replace(
        typed, currencies=currencies, note=f"{column.name} holds amounts in {' and '.join(sorted(codes))}."
    )


def _parse_count(text: str) -> Number | None:
    """Brackets around a rank or a count are no minus."""
    return parse_number(re.sub(r"^\s*\((\d+)\)\s*$", r"\1", text))


def _value(number: Number, comma: int, minus: str) -> float:
    value = (number.point, number.comma)[comma]
    value = (number.comma, number.point)[comma] or 0 if value is None else value
    return -value if number.side == minus else value


def _has_plain_figures(source: Source, values: Floats, formats: dict[int, str], found: list[Number]) -> bool:
    """Beside percentages, as a count of 50 in a list of assumptions. It must not show as 5000%."""
    reach = max([*formats, _SURELY_SAMPLED])
    rows = [
        row for row in source.of(FLOAT, INT)[: reach + 1].tolist() if row <= reach and not source.aside[row]
    ]
    shares = [row for row in rows if "%" in bare_format(formats.get(row, ""))]
    typed = [abs(number.point or 0) for number in found if number.percent]
    largest = max([1.0, *typed, *np.abs(values[shares]).tolist()])
    return bool((np.abs(values[sorted({*rows} - {*shares})]) > 2 * largest).any())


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
    if words.VERSION.search(name) and _are_versions(source):
        return False
    unit = _shared_unit(source, results) if results else ""
    if results and not unit:
        count -= int(source.weights[[bool(n and n.unit) for n in results]].sum())
    if count == source.count:
        return True
    strays = [t for t, n, w in zip(source.texts, results, source.weights, strict=False) if w and not n]
    if words.IDENTIFIER.search(name) or not results or _are_labels(source, found, strays, name, unit):
        return False
    if (
        sum(bool(_CODE.fullmatch(text)) for text in strays) > 1
        and not (source.cells.values[source.of(FLOAT)] % 1 > 0).any()
    ):
        return False
    coded = any(character.isdigit() for text in strays for character in text)
    return count >= (0.75 if coded else 0.5) * source.count and (count * 2 > source.count or len(strays) == 1)


def _are_versions(source: Source) -> bool:
    """1.10 comes after 1.9 and is not 1.1. A figure with cents, such as 1.05, is no version."""
    texts = [text.strip() for text, weight in zip(source.texts, source.weights, strict=True) if weight]
    pointed = [text for text in texts if "." in text]
    return bool(pointed) and all(re.fullmatch(r"\d{1,4}(?:\.(?:0|[1-9]\d{0,3}))+", text) for text in pointed)


def _are_labels(source: Source, found: list[Number], strays: list[str], name: str, unit: str) -> bool:
    """Weight classes such as "83 kg" beside "Open", or rounds 1 to 20 beside "Final"."""
    if words.CATEGORY.fullmatch(name):
        return True
    stray_cells = (
        int(source.weights[[text in strays for text in source.texts]].sum())
        if len(strays) < 100
        else source.count
    )
    if unit:  # classes come round again, and the last of them is open-ended
        recur = (
            len(found) * 2 <= source.count
            and len(strays) * 2 <= stray_cells
            and stray_cells * 2 * len(found) >= source.count
        )
        return recur or any(_OPEN_ENDED.fullmatch(text) for text in strays)
    figures = np.r_[source.cells.values[source.of(FLOAT, INT)], [number.point or 0.5 for number in found]]
    are_ordinals = (figures == np.floor(figures)).all() and ((figures > 0) & (figures < 100)).all()
    return bool(are_ordinals) and len(strays) > 2 and stray_cells * 5 > source.count
