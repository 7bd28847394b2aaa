"""Filters as the criteria of SUMIFS and its kin, and as arrays of truth values for SUMPRODUCT."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
import pandas as pd

from geda.plans.proving.blocks import FEW_ROWS, Block
from geda.plans.proving.syntax import (
    TOO_INVOLVED,
    Inexpressible,
    constants,
    grouped,
    literal,
    product,
    stays_text,
    unwild,
)
from geda.plans.proving.terms import Term, Writer
from geda_functions import Filter
from geda_functions.engine import filters, periods, wording

_MOST_VALUES = 40
_SIZES = (">", ">=", "<", "<=")


@dataclass(frozen=True)
class Test:
    """One condition in both forms. A form that cannot say it faithfully is None."""

    criteria: tuple[tuple[str, str], ...] | None  # a criterion in braces lists alternatives
    array: str | None
    equals: tuple[str, str] | None = None  # the range and value, where MATCH alone would find the row


def tests_of(block: Block, runs: Sequence[Sequence[Filter]]) -> list[Test]:
    tests = []
    for run in runs:
        each = [_test(block, condition) for condition in run]
        tests.append(each[0] if len(each) == 1 else _any_of(each))
    return [test for test in tests if test.criteria != ()]


def as_criteria(tests: Sequence[Test]) -> list[str] | None:
    """None where some test needs an array, or several list alternatives."""
    if any(test.criteria is None for test in tests):
        return None
    pairs = [f"{cells},{wanted}" for test in tests for cells, wanted in test.criteria or ()]
    return pairs if lists_in(tests) <= 1 else None


def lists_in(tests: Sequence[Test]) -> int:
    return sum(wanted.startswith("{") for test in tests for _, wanted in test.criteria or ())


def as_array(tests: Sequence[Test]) -> str:
    if any(test.array is None for test in tests):
        raise Inexpressible("some of the cells hold errors")
    return product(test.array for test in tests if test.array)


def _all_of(tests: Sequence[Test]) -> Test:
    plain = all(test.criteria is not None for test in tests)
    return Test(
        tuple(pair for test in tests for pair in test.criteria or ()) if plain else None,
        as_array(tests) if all(test.array is not None for test in tests) else None,
    )


def _any_of(tests: Sequence[Test]) -> Test:
    if len(tests) == 1:
        return tests[0]
    return Test(None, f"({'+'.join(as_array([test]) or '1' for test in tests)}>0)")


def _test(block: Block, condition: Filter) -> Test:
    computed = any(map(filters.is_computed, condition.values))
    if condition.op == "!=" and not computed:
        condition = condition.model_copy(update={"op": "=", "negate": not condition.negate})
    field = block.data.dataset.fields.get(condition.column)
    if field and field.kind == "text" and not field.link and not computed:
        return _textual(block, condition)
    if condition.negate or condition.op == "!=":
        flipped = {"op": "="} if condition.op == "!=" else {}
        test = _test(block, condition.model_copy(update={"negate": False, **flipped}))
        return test if condition.negate and flipped else Test(None, f"(1-{as_array([test]) or 1})")
    if field is None or computed:
        return _computed(block, condition)
    if field.link:
        return _joined(block, condition)
    if field.made_of:
        return _by_period(block, condition, field.made_of)
    if field.kind == "boolean" or not block.column(field.name).verbatim:
        return _by_members(block, field.name, block.passing([condition]))
    cells = block.plain(field.name, errors=True)
    if condition.op == "blank":
        return Test(None, f"(1-ISNUMBER({cells}))")
    test = _dated(block, condition, cells) if field.kind == "date" else _numeric(condition, cells)
    if block.has_errors(field.name):
        return Test(test.criteria, None)
    if block.has_blanks(field.name):
        return Test(test.criteria, f"IF(ISNUMBER({cells}),{test.array},0)", test.equals)
    return test


def _numeric(condition: Filter, cells: str) -> Test:
    numbers = [float(value) for value in condition.values]
    if condition.op == "between":
        return _all_of([_bound(cells, ">=", min(numbers)), _bound(cells, "<=", max(numbers))])
    if condition.op in _SIZES:
        return _any_of([_bound(cells, condition.op, number) for number in numbers])
    return _one_of(cells, list(dict.fromkeys(numbers)))


def _bound(cells: str, op: str, value: float | date) -> Test:
    """A fraction is joined on: inside the quotes it would depend on the reader's decimal sign."""
    text = literal(value)
    criterion = f'"{op}{text}"' if text.lstrip("-").isdigit() else f'"{op}"&{text}'
    return Test(((cells, criterion),), f"({cells}{op}{text})")


def _one_of(cells: str, values: Sequence[object], negate: bool = False) -> Test:
    if not 0 < len(values) <= _MOST_VALUES:
        raise Inexpressible("it picks out too many different values" if values else "no cell matches")
    texts = [unwild(value) for value in values if isinstance(value, str)]
    plain = len(texts) == len(values) and all(map(stays_text, texts))
    if negate:
        criteria = tuple((cells, literal(f"<>{text}")) for text in texts) if plain else None
        return Test(criteria, product(f"({cells}<>{literal(value)})" for value in values))
    array = grouped("+".join(f"({cells}={literal(value)})" for value in values))
    if not (plain or all(type(value) in (int, float) for value in values)):
        return Test(None, array)
    wanted = constants(list(map(literal, texts or values)))
    return Test(((cells, wanted),), array, (cells, wanted) if len(values) == 1 else None)


def _textual(block: Block, condition: Filter) -> Test:
    name, column = condition.column, block.column(condition.column)
    if not column.verbatim:
        return _by_members(block, name, block.passing([condition]))
    cells, texts = block.plain(name, errors=True), [str(wording.plain(v)) for v in condition.values]
    if condition.op == "blank":
        test = Test(None, f'({cells}{"<>" if condition.negate else "="}"")')
    elif condition.op == "=":
        spelled = {own.casefold(): own for own in (_spelling(block, name, text) for text in texts)}
        test = _one_of(cells, list(spelled.values()), condition.negate)
    elif len(texts) == 1 and condition.op in ("contains", "starts", "ends") and texts[0][:1] not in "<>=":
        part, size = literal(texts[0]), len(texts[0])
        pattern = "*" * (condition.op != "starts") + unwild(texts[0]) + "*" * (condition.op != "ends")
        array = {
            "contains": f"ISNUMBER(SEARCH({literal(unwild(texts[0]))},{cells}))",
            "starts": f"(LEFT({cells},{size})={part})",
            "ends": f"(RIGHT({cells},{size})={part})",
        }[condition.op]
        criterion = literal("<>" * condition.negate + pattern)
        test = Test(((cells, criterion),), f"(1-{array})" if condition.negate else array)
    else:
        return _by_members(block, name, block.passing([condition]))
    if condition.negate and block.has_blanks(name):  # spreadsheets differ on whether "<>x" counts a blank
        test = Test(None, test.array)
    return Test(test.criteria, None) if block.has_errors(name) else test


def _spelling(block: Block, name: str, text: str) -> str:
    """One of several stacked tables may write Zurich where the others have Zürich."""
    if len(block.entry.stack.parts) == 1:
        return text
    found = block.passing([Filter(column=name, values=[text])])
    first = int(found.argmax())
    return str(block.cells(name, slice(first, first + 1))[0]) if found[first] else text


def _by_members(block: Block, name: str, passes: np.ndarray) -> Test:
    """For cells that Excel does not read as GEDA does, such as month names: list those that pass."""
    cells = block.cells(name)

    def members(wanted: bool) -> dict[object, object]:
        own = [cell for cell, passed in zip(cells, passes.tolist(), strict=True) if passed == wanted]
        return {cell.casefold() if isinstance(cell, str) else cell or "": cell for cell in dict.fromkeys(own)}

    inside, outside = members(True), members(False)
    if not outside:
        return Test((), "")
    if not inside:
        return Test(None, "0")
    if inside.keys() & outside.keys() or block.has_errors(name):
        raise Inexpressible(f"the cells of {name} need tidying before Excel can match them")
    negate = "" in inside or len(inside) > _MOST_VALUES
    values = list((outside if negate else inside).values())
    if any(value in (None, "") or getattr(value, "hour", None) is not None for value in values):
        raise Inexpressible(f"the cells of {name} need tidying before Excel can match them")
    test = _one_of(block.range(name), values, negate)
    return Test(None, test.array) if "" in inside else test


def _by_period(block: Block, condition: Filter, made_of: Sequence[str]) -> Test:
    """A period that stands in a year column and a month column."""
    names = [name for name in made_of if name in block.entry.stack.columns]
    if len(block.local) > FEW_ROWS:
        years = [str(wording.plain(value)) for value in condition.values]
        yearly = names and block.data.field(names[0]).kind == "year" and condition.op == "during"
        if not (yearly and all(len(year) == 4 and year.isdigit() for year in years)):
            raise Inexpressible(TOO_INVOLVED)
        return _test(block, Filter(column=names[0], values=list(dict.fromkeys(years))))
    passes = block.passing([condition])
    if not passes.any():
        return Test(None, "0")
    values = {name: block.values(name) for name in names}

    def rectangle(mask: np.ndarray) -> Test | None:
        each = {name: own.isin(own[mask]).to_numpy() for name, own in values.items()}
        if (np.logical_and.reduce(list(each.values())) != mask).any():
            return None
        return _all_of([_by_members(block, name, own) for name, own in each.items()])

    if test := rectangle(passes):
        return test
    coarsest = values[names[0]]
    pieces = [rectangle(passes & (coarsest == own).to_numpy()) for own in pd.unique(coarsest[passes])]
    if not all(pieces):
        raise Inexpressible(TOO_INVOLVED)
    return _any_of([piece for piece in pieces if piece])


def _dated(block: Block, condition: Filter, cells: str) -> Test:
    texts = [str(wording.plain(value)) for value in condition.values]
    if condition.op == "between":
        texts = ["..".join(texts)]
    tests = []
    for text in texts[:1] if condition.op in _SIZES else texts:
        if text.title() in periods.WEEKDAYS:
            tests.append(Test(None, f"(WEEKDAY({cells},2)={periods.WEEKDAYS.index(text.title()) + 1})"))
            continue
        period = periods.parse(text, block.data.fiscal_start)
        if period.yearless:
            if condition.op in _SIZES:
                raise Inexpressible(TOO_INVOLVED)
            whole = period.grain != "day"
            day = f"MONTH({cells})" if whole else f"MONTH({cells})*100+DAY({cells})"
            first, last = (end.month if whole else end.month * 100 + end.day for end in period[:2])
            both = f"({day}>={first}){'*' if first <= last else '+'}({day}<={last})"
            tests.append(Test(None, f"({day}={first})" if first == last else f"({both})"))
            continue
        start = period.first if period.first.year > 1900 else None
        after = period.last + timedelta(days=1) if period.last != date.max else None
        start, after = {
            ">": (after, None), ">=": (start, None), "<": (None, start), "<=": (None, after),
        }.get(condition.op, (start, after))  # fmt: skip
        bounds = [_bound(cells, op, end) for op, end in ((">=", start), ("<", after)) if end]
        tests.append(_all_of(bounds or [_bound(cells, ">", 0)]))
    return _any_of(tests)


def _computed(block: Block, condition: Filter) -> Test:
    writer = Writer(block)
    left = writer.term(condition.column)
    if condition.op not in ("=", *_SIZES) or len(condition.values) != 1:
        raise Inexpressible(TOO_INVOLVED)
    value = condition.values[0]
    if filters.is_computed(value):
        right = writer.term(str(value))
    elif left.kind == "number":
        right = Term(literal(float(value)))
    else:
        raise Inexpressible(TOO_INVOLVED)
    return Test(None, grouped(writer.compared(condition.op, left, right).text))


def _joined(block: Block, condition: Filter) -> Test:
    """Counts, for each row, the rows over there that have its key and pass."""
    joined = block.joined(condition.column)
    there = tests_of(joined.block, [[condition.model_copy(update={"column": joined.name})]])
    if condition.op == "blank":
        raise Inexpressible(TOO_INVOLVED)
    matching, criteria = joined.matching(block), as_criteria(there)
    if criteria is not None and not lists_in(there):
        return Test(None, f"(COUNTIFS({','.join([matching, *criteria])})>0)")
    return Test(None, f"ISNUMBER(MATCH({block.plain(joined.key)},IF({as_array(there)},{joined.keys}),0))")
