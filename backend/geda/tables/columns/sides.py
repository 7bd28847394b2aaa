"""Amounts marked Cr or Dr. A bank's statement counts credits up, and a ledger debits."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from geda.tables.columns.source import Typed
from geda.tables.grid import Floats
from geda.tables.numbers import Number

DEBITS_UP, CREDITS_UP = "debits less credits", "credits less debits"


def negative_sides(numbers: Sequence[Number], unmarked: bool) -> dict[str, str]:
    """Each way to read the column, and the mark that is a minus in it."""
    sides = {number.side for number in numbers if number.side}
    if len(sides) > 1:
        return {DEBITS_UP: "cr", CREDITS_UP: "dr"}
    return {"": sides.pop() if sides and unmarked else "none"}  # only the exceptions are marked


def settled_by_balance(read: Mapping[int, Typed]) -> dict[int, Typed]:
    """The columns whose sign shows in how another column moves from row to row."""
    settled = {}
    balances = [
        each.values for each in read.values() if each.column.kind == "number" and not each.column.readings
    ]
    for at, each in read.items():
        if DEBITS_UP not in each.column.readings:
            continue
        ways = (values.to_numpy() for values in each.column.readings.values())
        shown = [values for values in ways if any(_moves_by(balance, values) for balance in balances)]
        if len(shown) == 1:
            settled[at] = replace(each, column=replace(each.column, readings={}), values=shown[0])
    return settled


def _moves_by(balance: Floats, amounts: Floats) -> bool:
    """Oldest first or newest first."""
    known = ~np.isnan(balance + amounts)
    steps, amounts = np.diff(balance[known]), amounts[known]
    orders = (steps - amounts[1:], steps + amounts[:-1])
    return len(steps) > 0 and any((np.abs(error) < 0.011).mean() >= 0.8 for error in orders)
