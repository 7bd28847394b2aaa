"""Which rows of a statement add up which others: from their formulas, else from the arithmetic."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geda.closing import terms
from geda.errors import GedaError
from geda.formulas.parsing import tree
from geda.sheets import Box, Sheet
from geda.tables.text import fold

Terms = dict[int, float]  # sheet row → its weight
_MOST_LINES = 80  # in one typed total
_MOST_SIGNED, _MOST_RECALLED = 8, 14  # how many rows are tried with every sign, and how far back


@dataclass(frozen=True, eq=False)
class Row:
    at: int
    label: str
    values: NDArray[np.float64]  # one for each column of figures

    @property
    def is_named_total(self) -> bool:
        text = fold(self.label)
        is_section = any(own.fullmatch(text) for own in (terms.REVENUE, terms.DIRECT_COSTS, terms.OVERHEADS))
        return bool(terms.TOTAL.search(text) or terms.PROFIT.search(text)) or is_section


def sums_of(sheet: Sheet, rows: Sequence[Row], columns: Sequence[int]) -> tuple[dict[int, Terms], list[Row]]:
    """The terms of each row that sums up others, and the rows called a total that do not add up."""
    known = {row.at for row in rows}
    found: dict[int, Terms] = {}
    for row in rows:
        written = (_written(sheet, row.at, column, known) for column in columns)
        own = next(filter(None, written), None)
        if own and (len(own) > 1 or row.is_named_total):
            found[row.at] = own
    found |= _parents(sheet, rows, found)
    below = {at for parent, own in found.items() for at in own if at > parent}
    loose, off = list[Row](), list[Row]()  # `loose` are the rows that no sum has taken yet
    for number, row in enumerate(rows):
        if row.at in below:
            continue
        if row.at not in found and (own := _worked_out(row, loose, rows[:number], found)):
            found[row.at] = own
        elif row.at not in found and re.match(r"(?:sub-?)?total\b", fold(row.label)):
            start = max((n + 1 for n, one in enumerate(loose) if one.at in found), default=0)
            if len(loose[start:]) > 1:
                found[row.at] = {one.at: 1 for one in loose[start:]}
                off.append(row)
        loose = [*(one for one in loose if one.at not in found.get(row.at, ())), row]
    return found, off


def leaves(at: int, sums: Mapping[int, Terms], path: frozenset[int] = frozenset()) -> Terms:
    """In terms of the rows that sum up nothing."""
    if at not in sums:
        return {at: 1}
    found: Terms = {}
    for term, weight in sums[at].items():
        for leaf, own in leaves(term, sums, path | {at}).items() if term not in path | {at} else ():
            found[leaf] = found.get(leaf, 0) + weight * own
    return {leaf: weight for leaf, weight in found.items() if weight}


def _written(sheet: Sheet, row: int, column: int, known: set[int]) -> Terms | None:
    """From a formula that only adds and subtracts cells of its own column."""

    def visit(node: dict[str, Any], sign: int, skips_subtotals: bool = False) -> Iterator[tuple[int, int]]:
        kind, operator, name = node["node_type"], node.get("operator"), str(node.get("name")).upper()
        if kind == "Reference":
            box = Box.parse(node["reference"])
            if not box.left == box.right == column:
                raise ValueError(box)
            for at in (at for at in known if box.top <= at <= box.bottom):
                if not (skips_subtotals and "SUBTOTAL(" in sheet.formulas.get((at, column), "").upper()):
                    yield at, sign
        elif kind == "UnaryOp" and operator in ("+", "-"):
            yield from visit(node["operand"], -sign if operator == "-" else sign)
        elif kind == "BinaryOp" and operator in ("+", "-"):
            yield from visit(node["left"], sign)
            yield from visit(node["right"], -sign if operator == "-" else sign)
        elif name == "ROUND":
            yield from visit(node["args"][0], sign)
        elif name == "SUM" or (name == "SUBTOTAL" and node["args"][0].get("value") in (9, 109)):
            for argument in node["args"][name == "SUBTOTAL" :]:
                yield from visit(argument, sign, name == "SUBTOTAL")
        else:
            raise ValueError(kind)

    formula, found = sheet.formulas.get((row, column), ""), Terms()
    if not formula or "!" in formula:
        return None
    try:
        for at, sign in visit(tree(formula), 1):
            found[at] = found.get(at, 0) + sign
    except (ValueError, IndexError, GedaError):
        return None
    return found


def _fits(row: Row, parts: Sequence[Row], signs: Sequence[int]) -> bool:
    """Typed totals of rounded figures may be off by half a unit for each."""
    total = sum(sign * np.nan_to_num(part.values) for sign, part in zip(signs, parts, strict=True))
    filled = ~np.isnan(row.values)
    own = row.values[filled]
    is_rounded = row.is_named_total and (own % 1 == 0).all() and np.abs(own).max() > 20 * len(parts)
    slack = len(parts) * (0.5 if is_rounded else 0.0051)
    return bool(own.any() and (np.abs(np.asarray(total)[filled] - own) <= slack).all())


def _parents(sheet: Sheet, rows: Sequence[Row], known: Mapping[int, Terms]) -> dict[int, Terms]:
    """Totals that stand above their parts."""
    found, indented = {}, {at for (at, _), depth in sheet.indents.items() if depth}
    for number, row in enumerate(rows):
        is_telling = len(set(row.values[~np.isnan(row.values)])) > 1 or row.at + 1 in indented
        for last in (
            range(number + 2, min(len(rows), number + 40)) if is_telling and row.at not in known else ()
        ):
            parts = rows[number + 1 : last + 1]
            if any(part.is_named_total for part in parts[-2:]):
                break
            if _fits(row, parts, [1] * len(parts)):
                found[row.at] = Terms({part.at: 1 for part in parts})
                break
    return found


def _worked_out(
    row: Row, loose: Sequence[Row], above: Sequence[Row], sums: Mapping[int, Terms]
) -> Terms | None:
    """A row that is not called a total must agree in columns that differ, or it may be chance."""
    if not row.is_named_total and len(set(row.values[~np.isnan(row.values)])) < 2:
        return None
    runs = [loose[-count:] for count in range(2, min(len(loose), _MOST_LINES) + 1)] + [
        loose[-1:]
    ] * row.is_named_total

    def tries() -> Iterator[tuple[Sequence[Row], Sequence[int]]]:
        for parts in filter(None, runs):
            yield parts, [1] * len(parts)
            yield parts, [1, *[-1] * (len(parts) - 1)]
        if not row.is_named_total:
            return
        for parts in filter(None, runs):
            yield parts, [1, *(1 if terms.plain_kind(part.label) == "income" else -1 for part in parts[1:])]
            if len(parts) <= _MOST_SIGNED:
                yield from ((parts, signs) for signs in product((1, -1), repeat=len(parts)))
        # Such as total costs, whose cost of sales the gross profit has already taken.
        main = [one for one in above if one.at in sums or one in loose or terms.plain_kind(one.label)]
        for count in (2, 3):
            for some in combinations(main[-_MOST_RECALLED:], count):
                yield from ((some, (1, *signs)) for signs in product((1, -1), repeat=count - 1))

    for parts, signs in tries():
        if _fits(row, parts, signs):
            return {part.at: sign for part, sign in zip(parts, signs, strict=True)}
    return None
