"""Conditions on a table's rows: which rows pass, and the same as a formula and as an AutoFilter."""

import operator
import re
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from typing import Any

from geda.answers.steps import Criterion, Moment
from geda.edits import cells
from geda.edits.blocks import Block
from geda.edits.display import displayed
from geda.edits.kinds import format_at
from geda.edits.typed import entry, formula_of
from geda.errors import Cancelled, GedaError
from geda.formulas.parsing import shifted
from geda.formulas.recalculation import evaluated
from geda.sheets import UNCALCULATED, Cell, cell_address
from geda.tables.text import shown
from geda_functions import Filter, Unanswerable
from geda_functions.engine import periods, wording

_COMPARE: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq, ">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le,
}  # fmt: skip
_WITHIN: dict[str, Callable[[str, str], bool]] = {
    "contains": operator.contains,
    "starts": str.startswith,
    "ends": str.endswith,
}

Test = tuple[str, bool | float | str | date | int | None]  # an operator and what to compare with


def words(where: Sequence[Filter], formula: str | None = None) -> str:
    return " and ".join(filter(None, (wording.conditions(where) if where else "", formula)))


def passing(block: Block, where: Sequence[Filter], formula: str | None = None) -> list[int]:
    """The data rows that meet all conditions, and for which the formula of the first row gives true."""
    rows = block.rows
    for group in _groups(where):
        tests = [_test(block, condition) for condition in group]
        rows = [row for row in rows if any(test(row) for test in tests)]
    if formula and rows:
        first = formula_of(formula, block.book, block.rows[0], lambda: block)
        try:
            results = evaluated(
                block.book, block.sheet.name, [shifted(first, row - block.rows[0], 0) for row in rows]
            )
        except Cancelled:
            raise
        except GedaError as error:
            raise Unanswerable(str(error)) from None
        rows = [
            row
            for row, result in zip(rows, results, strict=True)
            if isinstance(result, int | float) and result
        ]
    return rows


def as_formula(block: Block, where: Sequence[Filter], row: int) -> str:
    """For a conditional format whose first row this is."""
    return "=" + _joined(
        "AND", [_joined("OR", [_spelled(block, own, row) for own in group]) for group in _groups(where)]
    )


def as_criteria(block: Block, where: Sequence[Filter]) -> list[Criterion]:
    by_column: dict[int, list[Filter]] = {}
    for group in _groups(where):
        columns = {block.column(condition.column) for condition in group}
        if len(columns) > 1 or any(
            _other_column(block, value) is not None for own in group for value in own.values
        ):
            raise Unanswerable(
                "Excel's filter tests each column by itself; add a column with that test, and filter on it."
            )
        by_column.setdefault(columns.pop(), []).extend(group)
    return [_criterion(block, column, own) for column, own in by_column.items()]


def _criterion(block: Block, column: int, where: Sequence[Filter]) -> Criterion:
    """Tests where Excel has them, since they hold for new rows too. Otherwise the values that pass now."""
    at, options = column - block.box.left, [_options(block, own) for own in where]
    is_text = all(isinstance(value, str) for own in options for option in own for _, value in option)
    is_list = is_text and all(own.op == "=" and not own.negate for own in where)
    if (
        not is_list
        and len(where) <= 2
        and all(len(own) == 1 and not _is_negated(c) for own, c in zip(options, where, strict=True))
    ):
        tests = [_stored(test, block) for own in options for test in own[0]]
        if len(tests) <= 2 and not any(own.op == "blank" for own in where):
            return Criterion(column=at, tests=tests, either=where[-1].or_previous and len(where) > 1)
    if len(where) == 1 == len(options[0]) == len(options[0][0]) and _is_negated(where[0]):
        test = _stored(options[0][0][0], block)
        if test.startswith("="):
            return Criterion(column=at, tests=["<>" + test[1:]])
    code = format_at(block.book, block.sheet, (block.rows[0], column))
    values = block.values(column, passing(block, where))
    return Criterion(column=at, values=list(dict.fromkeys(displayed(value, code) for value in values)))


def _stored(test: Test, block: Block) -> str:
    op, value = test
    text = shown(cells.serial(value, block.sheet.date1904) if isinstance(value, date) else value)
    if op in ("=", *_WITHIN):
        text = re.sub(r"[*?~]", r"~\g<0>", text)
    return {"contains": f"=*{text}*", "starts": f"={text}*", "ends": f"=*{text}", "blank": "="}.get(
        op, op + text
    )


def _groups(where: Sequence[Filter]) -> list[list[Filter]]:
    groups: list[list[Filter]] = []
    for condition in where:
        if not (condition.or_previous and groups):
            groups.append([])
        groups[-1].append(condition)
    return groups


def _is_negated(condition: Filter) -> bool:
    return condition.negate != (condition.op == "!=")


def _other_column(block: Block, value: object) -> int | None:
    return block.column(value) if isinstance(value, str) and re.fullmatch(r"\[[^\[\]]+\]", value) else None


def _options(block: Block, condition: Filter) -> list[list[Test]]:
    """Any one of these must hold, each with all of its tests."""
    op, column = "=" if condition.op == "!=" else condition.op, block.column(condition.column)
    if op == "blank":
        return [[("blank", None)]]
    if not condition.values or (op == "between" and len(condition.values) != 2):
        raise Unanswerable(f"Say what to compare {condition.column} with.")
    if op == "during":
        spans = [periods.parse(shown(value)) for value in condition.values]
        if any(span.yearless for span in spans):
            raise Unanswerable(f"Give the year of {wording.values_of(condition)} too, like 2024-03.")
        return [
            [(">=", span.first), ("<=", span.last)] if span.last.year < 9999 else [(">=", span.first)]
            for span in spans
        ]
    sample = [cell for cell in block.values(column, block.rows[:500]) if not cells.is_blank(cell)]
    values = [value if op in _WITHIN else _like(value, sample) for value in condition.values]
    return (
        [[(">=", values[0]), ("<=", values[1])]] if op == "between" else [[(op, value)] for value in values]
    )


def _like(value: str | float | bool, sample: Sequence[Cell]) -> bool | float | str | date:
    """As the column's cells would hold it."""
    if isinstance(typed := entry(value), Moment) and any(isinstance(cell, date) for cell in sample):
        return typed.moment.date()
    if isinstance(value, str) and re.fullmatch(r"-?\d+(\.\d+)?", value) and value not in sample:
        return float(value)
    if (
        isinstance(value, str)
        and value.lower() in ("true", "false")
        and any(isinstance(c, bool) for c in sample)
    ):
        return value.lower() == "true"
    return (
        shown(value)
        if sample and all(isinstance(cell, str) for cell in sample) and shown(value) in sample
        else value
    )


def _test(block: Block, condition: Filter) -> Callable[[int], bool]:
    column, sheet = block.column(condition.column), block.sheet
    options = [
        [(op, value, _other_column(block, value)) for op, value in own] for own in _options(block, condition)
    ]

    def passes(row: int) -> bool:
        cell = sheet.cell(row, column)
        if cell == UNCALCULATED:
            raise Unanswerable(
                f"{sheet.name}!{cell_address(row, column)} could not be calculated, so I cannot test it."
            )
        found = any(
            all(
                holds(cell, op, value if other is None else sheet.cell(row, other))
                for op, value, other in option
            )
            for option in options
        )
        return found != _is_negated(condition)

    return passes


def holds(cell: Cell, op: str, value: Cell) -> bool:
    """As in Excel, but an empty cell or text is neither more nor less than a number."""
    if op == "blank":
        return not shown(cell)
    if op in _WITHIN:
        return _WITHIN[op](shown(cell).casefold(), shown(value).casefold())
    if isinstance(cell, date) and isinstance(value, date):
        return _COMPARE[op](cells.as_moment(cell).date(), cells.as_moment(value).date())
    if isinstance(value, str) and (isinstance(cell, str) or cell is None):
        return (op == "=" or bool(cell)) and _COMPARE[op](shown(cell).casefold(), shown(value).casefold())
    if cells.is_number(cell) and cells.is_number(value):
        return _COMPARE[op](float(f"{cell:.15g}"), float(f"{value:.15g}"))
    return op == "=" and type(cell) is type(value) and cell == value


def _joined(function: str, parts: Sequence[str]) -> str:
    return parts[0] if len(parts) == 1 else f"{function}({','.join(parts)})"


def _spelled(block: Block, condition: Filter, row: int) -> str:
    cell = "$" + cell_address(row, block.column(condition.column))

    def one(op: str, value: Cell) -> str:
        text = '"' + shown(value).replace('"', '""') + '"'
        if (other := _other_column(block, value)) is not None:
            return f'AND({cell}<>"",{cell}{op}${cell_address(row, other)})'
        if op in _WITHIN:
            piece = f"{'LEFT' if op == 'starts' else 'RIGHT'}({cell},{len(shown(value))})={text}"
            return f"ISNUMBER(FIND(LOWER({text}),LOWER({cell})))" if op == "contains" else piece
        if op == "blank" or isinstance(value, str):
            return f"TRIM({cell}){'=' if op == 'blank' else op}{text}"
        if isinstance(value, date):
            day = value + timedelta(days=op in ("<=", ">"))
            test = f"INT({cell})=" if op == "=" else cell + {"<=": "<", ">": ">="}.get(op, op)
            return f"AND(ISNUMBER({cell}),{test}DATE({day.year},{day.month},{day.day}))"
        return (
            f"{cell}{op}{shown(value)}"
            if isinstance(value, bool)
            else f"AND(ISNUMBER({cell}),{cell}{op}{shown(value)})"
        )

    formula = _joined(
        "OR", [_joined("AND", [one(*test) for test in own]) for own in _options(block, condition)]
    )
    return f"NOT({formula})" if _is_negated(condition) else formula
