"""Computing an expression for every row."""

import operator
from collections.abc import Callable
from datetime import date
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from geda_functions.engine.expressions import Apply, Constant, Name, Node
from geda_functions.errors import Unanswerable

COMPARE: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq, "!=": operator.ne, "<>": operator.ne,
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip


def is_date(values: pd.Series) -> bool:
    return bool(values.dtype.kind == "M")


def is_number(values: pd.Series) -> bool:
    return values.dtype.kind in "fiub"


def evaluate(node: Node, column: Callable[[str, bool], pd.Series], size: int, today: date) -> pd.Series:
    """`column` gives a column's values; with True, its blanks as 0."""
    if isinstance(node, Name):
        return column(node.name, False)
    if isinstance(node, Constant):
        return pd.Series(node.value, index=range(size))
    if node.op == "TODAY":
        return pd.Series(pd.Timestamp(today), index=range(size))
    operands = [evaluate(operand, column, size, today) for operand in node.operands]
    if adds_columns(node) and all(map(is_number, operands)):
        operands = [
            column(operand.name, True) if isinstance(operand, Name) and values.hasnans else values
            for operand, values in zip(node.operands, operands, strict=True)
        ]
    plain = [values.astype(object) if values.dtype == "category" else values for values in operands]
    try:
        return compare(node.op, *plain) if node.op in COMPARE else _OPERATIONS[node.op](*plain)
    except (TypeError, AttributeError, ValueError, OverflowError):
        raise Unanswerable(f"{node.op} does not work on that mix of text, dates and numbers.") from None


def compare(op: str, left: pd.Series, right: pd.Series) -> pd.Series:
    """False where either side is missing. Text compares without regard to case, as in Excel."""
    known = left.notna() & right.notna()
    if not any(is_number(side) or is_date(side) for side in (left, right)):
        left, right = _text(left).str.casefold(), _text(right).str.casefold()
    return COMPARE[op](left, right) & known


def _text(values: pd.Series) -> pd.Series:
    if is_number(values):
        values = values.map("{:.15g}".format, na_action="ignore")
    return values.astype(object).fillna("").astype(str)


def _number(values: pd.Series) -> pd.Series:
    if not is_number(values):
        raise TypeError
    return values.astype(float)


def _shift(op: Callable[[Any, Any], Any]) -> Callable[[pd.Series, pd.Series], pd.Series]:
    """Plus or minus, where dates count in days."""

    def apply(left: pd.Series, right: pd.Series) -> pd.Series:
        if is_date(left) and is_date(right):
            return op(left, right) / pd.Timedelta(days=1)
        if is_date(left):
            return op(left, pd.to_timedelta(_number(right), unit="D"))
        return op(_number(left), _number(right))

    return apply


def _round(values: pd.Series, digits: pd.Series) -> pd.Series:
    scale = 10.0**digits  # halves go away from zero, as in Excel
    return np.sign(values) * np.floor((values.abs() * scale).round(9) + 0.5) / scale


def _truth(values: pd.Series) -> pd.Series:
    return _number(values).fillna(0) != 0


def _choose(test: pd.Series, then: pd.Series, otherwise: pd.Series) -> pd.Series:
    same = then.dtype.kind == otherwise.dtype.kind
    return (then if same else then.astype(object)).where(_truth(test), otherwise)


_OPERATIONS: dict[str, Callable[..., pd.Series]] = {
    "+": _shift(operator.add),
    "-": _shift(operator.sub),
    "*": lambda a, b: _number(a) * _number(b),
    "/": lambda a, b: _number(a) / _number(b).where(b != 0),
    "&": lambda a, b: _text(a) + _text(b),
    "IF": _choose,
    "AND": lambda *tests: reduce(operator.and_, map(_truth, tests)),
    "OR": lambda *tests: reduce(operator.or_, map(_truth, tests)),
    "NOT": lambda a: ~_truth(a),
    "ISBLANK": lambda a: a.isna(),
    "CONTAINS": lambda a, b: pd.Series(
        [part.casefold() in text.casefold() for text, part in zip(_text(a), _text(b), strict=True)]
    ),
    "ABS": lambda a: _number(a).abs(),
    "ROUND": _round,
    "UPPER": lambda a: a.str.upper(),
    "LOWER": lambda a: a.str.lower(),
    "LEN": lambda a: _text(a).str.len().astype(float),
    "YEAR": lambda a: a.dt.year.astype(float),
    "QUARTER": lambda a: a.dt.quarter.astype(float),
    "MONTH": lambda a: a.dt.month.astype(float),
    "DAY": lambda a: a.dt.day.astype(float),
    "DATE": lambda y, m, d: pd.to_datetime(pd.DataFrame({"year": y, "month": m, "day": d}), errors="coerce"),
    "TOTAL": lambda a: pd.Series(_number(a).sum(), index=a.index),
    "AVERAGE": lambda a: pd.Series(_number(a).mean(), index=a.index),
    "RUNNING": lambda a: _number(a).fillna(0).cumsum(),
    "RANK": lambda a: _number(a).rank(method="min", ascending=False),
}


def adds_columns(node: Apply) -> bool:
    """Between columns a blank adds as 0, as in Excel. Beside a mere number it stays blank."""
    return node.op in ("+", "-") and not any(isinstance(operand, Constant) for operand in node.operands)
