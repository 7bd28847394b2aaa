"""The cells of one column as values of one kind."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta
from typing import Any

import numpy as np
import pandas as pd

from geda.sheets import CellError
from geda.tables import words
from geda.tables.dates import TextDate, month_number, only_look_like_months, parse_date, quarter_number, year_number
from geda.tables.grid import EMPTY, FILLER, Cells, Floats, Indexes, Mask, Sorts
from geda.tables.numbers import Number, bare_format, decimal_mark, format_currency, parse_number
from geda.tables.table import Column, Kind
from geda.tables.text import fold, shown, tidy, without_marks

_ERROR = re.compile(r"#(?:N/A|DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|SPILL!|CALC!)")
_TRUTH = {"true": 1, "false": 0, "wahr": 1, "falsch": 0, "vrai": 1, "faux": 0, "waar": 1, "onwaar": 0}
_EPOCH = np.datetime64("1899-12-30", "us")
_PROBE = 60  # distinct texts that show whether a parser is worth running on them all


@dataclass
class Habits:
    """What the columns of a table have shown of how its author writes. An ambiguous column follows it."""

    decimal_comma: bool = False  # likely, from how the file was saved
    decimals: set[str] = field(default_factory=set)
    orders: set[str] = field(default_factory=set)
    marks: frozenset[str] = frozenset()


@dataclass(frozen=True, eq=False)
class Typed:
    column: Column
    values: Any  # an array of floats, datetime64 or objects
    currencies: Cells | None = None  # of each row, where they differ
    note: str = ""


class _Source:
    """A column's cells by type. Each distinct text is parsed once."""

    def __init__(self, cells: Cells, sorts: Sorts, aside: Mask) -> None:
        self.cells, self.aside = cells, aside
        at = np.flatnonzero(sorts != EMPTY)
        present = cells if len(at) == len(cells) else cells[at]
        types = set(map(type, present))
        each = np.fromiter(map(type, present), object, len(at)) if len(types) > 1 else None
        self._at = {kind: at if each is None else at[np.equal(each, np.array(kind, object))] for kind in types}
        self.text_at = self.of(str)
        self.codes, distinct = pd.factorize(cells[self.text_at])
        self.texts: list[str] = distinct.tolist()
        # Fillers, errors and the labels of total rows say nothing about what a column holds.
        self.telling = (sorts[self.text_at] != FILLER) & ~aside[self.text_at]
        self.weights = np.bincount(self.codes[self.telling], minlength=len(self.texts))
        if len(self.texts) < 10_000:
            self.weights[[bool(_ERROR.fullmatch(text)) for text in self.texts]] = 0
        others = sum(len(rows) for kind, rows in self._at.items() if kind not in (str, CellError))
        self.count = int(self.weights.sum()) + others

    def of(self, *types: type) -> Indexes:
        found = [self._at[kind] for kind in types if kind in self._at]
        return np.concatenate(found) if found else np.arange(0)

    def parsed(self, parse: Callable[[str], Any], native: int) -> tuple[list[Any], int]:
        """Each distinct text through `parse`, and how many cells it or their own type accounts for."""
        probe = self.texts[:: max(1, len(self.texts) // _PROBE)]
        if len(probe) < len(self.texts) and native * 2 < self.count and not any(map(parse, probe)):
            return [], native
        results = list(map(parse, self.texts))
        return results, native + int(self.weights[[result is not None for result in results]].sum())

    def spread(self, results: Sequence[Any], dtype: str = "float64") -> Any:
        """One value for each cell from one for each distinct text."""
        values = np.full(len(self.cells), None if dtype != "float64" else np.nan, dtype)
        if len(results):
            values[self.text_at] = np.array(results, dtype)[self.codes]
        return values

    def skipped(self, missing: Mask) -> dict[int, str]:
        at = self.of(*self._at)
        at = np.sort(at[missing[at]])
        return {row: shown(self.cells[row]) for row in at.tolist() if not self.aside[row] or isinstance(self.cells[row], CellError)}


def read_column(
    column: Column, cells: Cells, sorts: Sorts, aside: Mask, formats: dict[int, str], habits: Habits
) -> Typed:
    """`column` has the name and place; a kind of "number" there is kept whatever the cells hold."""
    source, name = _Source(cells, sorts, aside), fold(column.name) if column.named else ""
    if column.kind == "number":
        return _numbers(column, source, name, formats, habits) or _labels(column, source, formats, habits)
    if not source.count and not len(source.of(CellError)):
        return _labels(column, source, formats, habits)
    typed = (
        _booleans(column, source)
        or _durations(column, source, name)
        or _dates(column, source, name, formats, habits)
        or _named_periods(column, source, name)
    )
    if not typed and (typed := _numbers(column, source, name, formats, habits)):
        typed = _as_period(typed, name)
    return typed or _labels(column, source, formats, habits)


def _typed(column: Column, source: _Source, kind: Kind, values: Any, **more: Any) -> Typed:
    missing = pd.isna(values)
    more.setdefault("verbatim", bool(missing[source.text_at].all()))
    return Typed(replace(column, kind=kind, skipped=source.skipped(missing), **more), values)


def _booleans(column: Column, source: _Source) -> Typed | None:
    at = source.of(bool)
    if len(source.texts) > 20:
        return None
    results, count = source.parsed(lambda text: _TRUTH.get(fold(text)), len(at))
    if count <= 0.9 * source.count:
        return None
    values = source.spread(results)
    values[at] = source.cells[at]
    return _typed(column, source, "boolean", values)


def _hours(cell: object) -> float | None:
    if isinstance(cell, timedelta):
        return cell.total_seconds() / 3600
    match = re.fullmatch(r"(\d{1,4}):([0-5]\d)(?::([0-5]\d)(?:\.\d+)?)?", str(cell).strip())
    return int(match[1]) + int(match[2]) / 60 + int(match[3] or 0) / 3600 if match else None


def _durations(column: Column, source: _Source, name: str) -> Typed | None:
    at = source.of(timedelta, time)
    if not len(source.of(timedelta)) and not (len(at) and words.DURATION.search(name)):
        return None
    results, count = source.parsed(_hours, len(at))
    if count * 2 <= source.count:
        return None
    values = source.spread(results)
    values[at] = [_hours(cell) for cell in source.cells[at]]
    return _typed(column, source, "number", values, unit="hours", verbatim=False)


def _dates(column: Column, source: _Source, name: str, formats: dict[int, str], habits: Habits) -> Typed | None:
    at, numbers = source.of(date, datetime), source.of(float, int)
    serials = source.cells[numbers].astype(float) if len(at) or words.DATE.search(name) else np.zeros(len(numbers))
    is_serial = (serials > 20_000) & (serials < 80_000)
    is_compact = (serials > 19_000_000) & (serials < 21_000_000)
    results: list[TextDate | None]
    results, count = source.parsed(_date_parser(name), len(at) + int(is_serial.sum() + is_compact.sum()))
    found = [result for result in results if result]
    grains = {result.grain for result in found} | ({"day"} if len(at) else set())
    if count <= 0.6 * source.count or not count:
        return None
    if grains == {"month"} and only_look_like_months([t for t, w in zip(source.texts, source.weights, strict=True) if w]):
        return None

    def reading(side: int) -> Any:
        values = source.spread([r and (r[side] or r[1 - side]) for r in results], "datetime64[us]")
        codes, distinct = pd.factorize(source.cells[at])
        values[at] = pd.to_datetime(distinct, utc=True).tz_localize(None).to_numpy("datetime64[us]")[codes]
        values[numbers[is_serial]] = _EPOCH + np.round(serials[is_serial] * 86_400).astype("timedelta64[s]")
        compact = serials[is_compact].astype(int).astype(str)
        values[numbers[is_compact]] = pd.to_datetime(compact, format="%Y%m%d", errors="coerce")
        return values

    shown_orders = {"day first" for r in found if not r.month_first} | {"month first" for r in found if not r.day_first}
    habits.orders |= shown_orders
    orders = shown_orders or habits.orders
    values, readings = reading(int(orders == {"month first"})), {}
    if len(orders) != 1 and any(r.day_first and r.month_first and r.day_first != r.month_first for r in found):
        readings = {"day first": pd.Series(values), "month first": pd.Series(reading(1))}
    grain = grains.pop() if len(grains) == 1 else "day"
    if len(at) and formats and not any("d" in bare_format(f) or "m" not in bare_format(f) for f in set(formats.values())):
        grain = "month" if (values.astype("datetime64[M]") == values)[at].all() else grain
    return _typed(column, source, "date", values, grain=grain, readings=readings, verbatim=count == len(at))


def _date_parser(name: str) -> Callable[[str], TextDate | None]:
    def compact(text: str) -> TextDate | None:
        return parse_date(re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", text))

    return compact if words.DATE.search(name) else parse_date


def _named_periods(column: Column, source: _Source, name: str) -> Typed | None:
    """January, Q1 or FY24."""
    if len(source.texts) > 200 or not source.weights.any():
        return None
    parsers: list[tuple[Kind, Callable[[str], int | None], bool]] = [
        ("month", month_number, bool(words.MONTH.fullmatch(name))),
        ("quarter", quarter_number, bool(words.QUARTER.fullmatch(name))),
        ("year", lambda text: None if text.strip().isdigit() and not words.YEAR.search(name) else year_number(text), bool(words.YEAR.search(name))),
    ]
    at = source.of(float, int)
    for kind, parse, expected in parsers:
        results, count = source.parsed(parse, 0)
        if not count:
            continue
        several = len(set(results) - {None}) > 1 and not re.search("name|question", name) and kind != "year"
        fiscal = kind == "year" and all(fold(t).startswith("fy") for t, r in zip(source.texts, results, strict=True) if r)
        if (count + len(at) > 0.6 * source.count if expected else count >= 0.9 * source.count and (several or fiscal)):
            values = source.spread(results)
            values[at] = source.cells[at]
            low, high = {"month": (1, 12), "quarter": (1, 4), "year": (1000, 2200)}[kind]
            values[(values < low) | (values > high)] = np.nan
            return _typed(column, source, kind, values)
    return None


def _numbers(column: Column, source: _Source, name: str, formats: dict[int, str], habits: Habits) -> Typed | None:
    at = source.of(float, int)
    results: list[Number | None]
    results, count = source.parsed(parse_number, len(at))
    found = [result for result in results if result]
    units = {number.unit for number in found if number.unit}
    if column.kind != "number" and not _are_numbers(source, results, count, name, formats):
        return None
    if len({unit.lower().rstrip("s.") for unit in units}) > 1 or (units and _unit_is_rare(source, results)):
        results = [None if result and result.unit else result for result in results]
        units = set()
    mark = decimal_mark(found)
    habits.decimals |= {mark} if mark else set()
    mark = mark or (next(iter(habits.decimals)) if len(habits.decimals) == 1 else None)

    def reading(side: int) -> Floats:
        values: Floats = source.spread([n and (n[side] if n[side] is not None else n[1 - side]) for n in results])
        values[at] = source.cells[at]
        values[np.isinf(values)] = np.nan
        return values

    values, readings = reading(int(mark == ",")), {}
    torn = [n for n in found if n.point is not None and n.comma is not None and n.point != n.comma]
    mixed = any(n.point is None for n in found) and any(n.comma is None for n in found)
    # 1,234 is taken for a thousand unless the file comes from where commas are decimal; 1.234 is never sure.
    if torn and (mixed or (not mark and (habits.decimal_comma or abs(torn[0].point or 0) < abs(torn[0].comma or 0)))):
        ways = {"decimal point": reading(0), "decimal comma": reading(1)}
        order = sorted(ways, reverse=not (mark == "," or (not mark and habits.decimal_comma)))
        values, readings = ways[order[0]], {way: pd.Series(ways[way]) for way in order}
    styles = Counter(formats[row] for row in formats if not np.isnan(values[row]) and not source.aside[row])
    percents = sum(n for style, n in styles.items() if "%" in bare_format(style))
    percent = percents * 2 > styles.total() or sum(number.percent for number in found) * 2 > max(len(found), len(at))
    codes = {n.currency for n in found if n.currency} | set(filter(None, map(format_currency, styles)))
    currency = next(iter(codes)) if len(codes) == 1 else None
    unit = min(units, key=len, default="")
    typed = _typed(column, source, "number", values, currency=currency, percent=percent, readings=readings, unit=unit)
    if len(codes) < 2:
        return typed
    currencies = source.spread([number and number.currency for number in results], "object")
    for row, style in formats.items():
        currencies[row] = currencies[row] or format_currency(style)
    return replace(typed, currencies=currencies, note=f"{column.name} holds amounts in {' and '.join(sorted(codes))}.")


def _unit_is_rare(source: _Source, results: list[Number | None]) -> bool:
    """ "12 approx" among plain numbers is stray text, not a unit."""
    return bool(source.weights[[bool(n and n.unit) for n in results]].sum() * 2 < source.count)


def _are_numbers(source: _Source, results: list[Number | None], count: int, name: str, formats: dict[int, str]) -> bool:
    found = [result for result in results if result]
    is_period = words.MONTH.fullmatch(name) or words.QUARTER.fullmatch(name)
    if (any(number.code for number in found) and not is_period) or _padding(formats):
        return False
    if len({number.unit.lower().rstrip("s.") for number in found if number.unit}) > 1:
        count -= int(source.weights[[bool(n and n.unit) for n in results]].sum())
    if count == source.count:
        return True
    strays = [t for t, n, w in zip(source.texts, results, source.weights, strict=False) if w and not n]
    if words.IDENTIFIER.search(name) or not results:
        return False
    coded = any(character.isdigit() for text in strays[:_PROBE] for character in text)
    return count >= (0.75 if coded else 0.5) * source.count and (count * 2 > source.count or len(strays) == 1)


def _padding(formats: dict[int, str]) -> int:
    """The digits of a format such as 00000, which shows a code with its leading zeros."""
    style = next(iter(formats.values()), "")
    return len(style) if len(style) > 2 and not style.strip("0") else 0


def _as_period(typed: Typed, name: str) -> Typed:
    column, values = typed.column, typed.values[~np.isnan(typed.values)]
    if not len(values) or column.currency or column.percent or (values != np.floor(values)).any():
        return typed
    low, high = values.min(), values.max()
    steady = len(values) > 2 and (np.abs(np.diff(values)) == 1).all()
    kind: Kind = "number"
    if words.YEAR.search(name) and low >= 1000 and high <= 2200 and not re.search(r"\b(per|to|last|this|prior)\b", name):
        kind = "year" if low >= 1800 or words.YEAR.fullmatch(name) else kind
    elif low >= 1900 and high <= 2100 and (words.PERIOD.search(name) or (not name and steady)):
        kind = "year"
    elif words.MONTH.fullmatch(name) and not name.startswith("per ") and low >= 1 and high <= 12:
        kind = "month"
    elif words.QUARTER.fullmatch(name) and not name.startswith("per ") and low >= 1 and high <= 4:
        kind = "quarter"
    return replace(typed, column=replace(column, kind=kind))


def _labels(column: Column, source: _Source, formats: dict[int, str], habits: Habits) -> Typed:
    values = np.full(len(source.cells), None, object)
    at = source.of(float, int, bool, date, datetime, time, timedelta)
    width = _padding(formats)
    others = np.array([shown(cell).zfill(width) for cell in source.cells[at]], object)
    labels = _respelled(source, habits.marks)
    values[source.text_at] = source.cells[source.text_at] if labels is source.texts else np.array(labels, object)[source.codes]
    values[at] = others
    skipped = {row: shown(source.cells[row]) for row in source.of(CellError).tolist()}
    verbatim = not len(at) and labels == source.texts
    return Typed(replace(column, kind="text", skipped=skipped, verbatim=verbatim), values)


def _respelled(source: _Source, marks: frozenset[str]) -> list[str]:
    """Trimmed, and with the commonest of the spellings that differ only in case or accents."""
    labels = source.texts
    # One pass over all the labels at once shows that most columns need nothing.
    joined = "\0".join(["", *labels, ""])
    if not joined.isascii() or any(flaw in joined for flaw in ("  ", " \0", "\0 ", "\n", "\t", "\r")):
        labels = list(map(tidy, labels))
    elif not marks and (joined.isupper() or joined.islower() or len(set(joined.lower().split("\0"))) > len(labels)):
        return labels
    if marks:
        labels = [without_marks(label, marks) for label in labels]
    counts: Counter[str] = Counter()
    for label, count in zip(labels, np.bincount(source.codes).tolist(), strict=True):
        counts[label] += count
    keys = {label: fold(label) for label in counts}
    best: dict[str, str] = {}
    for label, _ in counts.most_common():
        best.setdefault(keys[label], label)
    return [best[keys[label]] for label in labels]
