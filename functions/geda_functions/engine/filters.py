"""Which rows pass a filter."""

import re
from collections.abc import Sequence
from functools import reduce
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from geda_functions.arguments import Filter
from geda_functions.dataset import NO_YEAR, Field, Mask
from geda_functions.engine import periods, wording
from geda_functions.engine.evaluate import COMPARE, compare, is_date, is_number
from geda_functions.errors import Unanswerable

if TYPE_CHECKING:
    from geda_functions.rows import Rows

_CLOCK = re.compile(r"[0-2][0-9]:[0-5][0-9](:[0-5][0-9])?")


def alternatives(filters: Sequence[Filter]) -> list[list[Filter]]:
    """The filters in runs joined by `or`. A row must pass one of each run."""
    runs: list[list[Filter]] = []
    for condition in filters:
        if condition.or_previous and runs:
            runs[-1].append(condition)
        else:
            runs.append([condition])
    return runs


def passing(rows: "Rows", filters: Sequence[Filter]) -> Mask:
    mask = np.ones(len(rows), dtype=bool)
    for run in alternatives(filters):
        mask &= reduce(np.logical_or, [_passes(rows, condition) for condition in run])
    return mask


def is_computed(value: object) -> bool:
    return isinstance(value, str) and ("TODAY()" in value or ("[" in value and "]" in value))


def _passes(rows: "Rows", condition: Filter) -> Mask:
    values = rows.evaluate(condition.column, skipped_matter=condition.op != "blank")
    if condition.op == "blank":
        mask = values.isna().to_numpy()
    elif not condition.values or (condition.op == "between" and len(condition.values) != 2):
        raise Unanswerable(f"The condition on {condition.column} lacks a value.")
    elif condition.op == "!=":
        mask = ~_passes(rows, condition.model_copy(update={"op": "=", "negate": False}))
    elif condition.op in COMPARE and is_computed(condition.values[0]) and not _holds(values, condition):
        try:
            mask = compare(condition.op, values, rows.evaluate(str(condition.values[0]))).to_numpy()
        except TypeError:
            raise Unanswerable(f"{wording.conditions([condition])}: those cannot be compared.") from None
    elif is_date(values):
        mask = _dated(rows, condition, values)
    elif is_number(values):
        mask = _numeric(condition, values)
    else:
        named = rows.data.dataset.fields.get(condition.column.strip("[]"))
        if named and condition.op == "=" and (usual := rows.data.merged(named)):
            wanted = [usual.get(str(value), value) for value in condition.values]
            condition = condition.model_copy(update={"values": wanted})
        mask = _textual(condition, values.array if values.dtype == "category" else pd.Categorical(values))
    return np.asarray(~mask if condition.negate else mask, dtype=bool)


def _holds(values: pd.Series, condition: Filter) -> bool:
    return values.dtype == "category" and condition.values[0] in values.cat.categories


def _numeric(condition: Filter, values: pd.Series) -> Mask:
    numbers = values.to_numpy(dtype=float)
    try:
        wanted = [float(value) for value in condition.values]
    except ValueError:
        raise Unanswerable(f"{condition.column} holds numbers, not {wording.values_of(condition)}.") from None

    def against(op: str, number: float) -> Mask:
        # 0.1 + 0.05 in a cell is 15% to whoever reads it.
        low, high = number - abs(number) * 1e-14, number + abs(number) * 1e-14
        if op == "=":
            return np.asarray((numbers >= low) & (numbers <= high))
        return np.asarray(COMPARE[op](numbers, high if op in (">", "<=") else low))

    if condition.op == "between":
        return against(">=", min(wanted)) & against("<=", max(wanted))
    if condition.op not in (*COMPARE, "during"):
        raise Unanswerable(f"{condition.column} holds numbers, so it cannot be searched as text.")
    op = "=" if condition.op == "during" else condition.op
    return np.asarray(np.logical_or.reduce([against(op, number) for number in wanted]))


def _textual(condition: Filter, values: pd.Categorical) -> Mask:
    names = values.categories
    wanted = [str(wording.plain(value)) for value in condition.values]
    hits = np.zeros(len(names) + 1, dtype=bool)  # the last stands for a blank, whose code is -1
    if condition.op == "=" and all(name in names for name in wanted):
        if len(wanted) == 1:
            return np.asarray(values.codes == names.get_loc(wanted[0]))
        hits[names.get_indexer(wanted)] = True
    elif condition.op in ("=", "contains", "starts", "ends"):
        test = {"=": str.__eq__, "contains": str.__contains__, "starts": str.startswith, "ends": str.endswith}
        parts = [part.casefold() for part in wanted]
        hits[:-1] = [any(test[condition.op](str(name).casefold(), part) for part in parts) for name in names]
    elif condition.op != "during" and all(map(_CLOCK.fullmatch, [*names[:50], *wanted])):
        tests = (
            [(">=", wanted[0]), ("<=", wanted[-1])]
            if condition.op == "between"
            else [(condition.op, wanted[0])]
        )
        passed = [COMPARE[op]((names + ":00").str[:8], f"{time}:00"[:8]) for op, time in tests]
        overnight = wanted[0] > wanted[-1]
        hits[:-1] = (np.logical_or if overnight else np.logical_and).reduce(passed)
    else:
        raise Unanswerable(f"{condition.column} holds text, so it cannot be compared by size or date.")
    return np.asarray(hits[values.codes])


def _dated(rows: "Rows", condition: Filter, values: pd.Series) -> Mask:
    texts = [str(wording.plain(value)) for value in condition.values]
    if condition.op in ("<", ">"):
        rest = condition.model_copy(update={"op": ">=" if condition.op == "<" else "<="})
        return np.asarray(~_dated(rows, rest, values) & values.notna().to_numpy())
    if condition.op in ("between", ">=", "<="):
        texts = [{"between": "..".join(texts), ">=": f"{texts[0]}..", "<=": f"..{texts[0]}"}[condition.op]]
    return np.asarray(np.logical_or.reduce([_during(rows, condition.column, values, text) for text in texts]))


def _during(rows: "Rows", name: str, values: pd.Series, text: str) -> Mask:
    if text.title() in periods.WEEKDAYS:
        return np.asarray(periods.ordinals(values, "weekday", 1) == periods.WEEKDAYS.index(text.title()))
    period = periods.parse(text, rows.data.fiscal_start)
    field = rows.data.dataset.fields.get(name)
    if field and not field.until and periods.MONTHS_IN[period.grain] < periods.MONTHS_IN[field.grain]:
        raise Unanswerable(
            f"{rows.data.dataset.name} goes by {field.grain}, so it cannot single out {periods.spoken(text)}."
        )
    if period.yearless:
        day = (values.dt.month * 100 + values.dt.day).to_numpy(dtype=float)
        first, last = (end.month * 100 + end.day for end in period[:2])
        return np.asarray((day >= first) & (day <= last) if first <= last else (day >= first) | (day <= last))
    if len(values) and values.iloc[0].year == NO_YEAR:
        raise Unanswerable(
            f"{rows.data.dataset.name} does not say which year it is about; leave out the year."
        )
    starts = values.to_numpy()
    ends = rows.take(field.until()).to_numpy() if field and field.until else starts
    first_day, after = np.datetime64(period.first, "s"), np.datetime64(period.last, "s") + 86_400
    return np.asarray((ends >= first_day.astype(ends.dtype)) & (starts < after.astype(starts.dtype)))


def is_clock(field: Field) -> bool:
    """Times of day are text that sorts."""
    times = field.load().cat.categories[:50] if field.kind == "text" else []
    return len(times) > 0 and all(map(_CLOCK.fullmatch, times))
