"""What each column of a query's result holds, worked out from the columns behind it."""

from collections.abc import Sequence

import pandas as pd
from sqlglot import exp

from geda.plans.sandboxes.sandbox import CodeFailed
from geda.plans.sql.parsing import CONVERT, Parsed
from geda.plans.sql.uses import TableUse
from geda_functions.dataset import Field
from geda_functions.engine.evaluate import is_date, is_number
from geda_functions.result import Heading

_SEVERAL = "several"
_TIMES = ("date", "year", "quarter", "month")
_KEEPS_UNIT = (
    *(exp.Sum, exp.Avg, exp.Min, exp.Max, exp.Median, exp.Round, exp.Abs, exp.Neg, exp.Paren, exp.Alias),
    *(
        exp.Cast,
        exp.Window,
        exp.Filter,
        exp.Nullif,
        exp.Lag,
        exp.Lead,
        exp.AnyValue,
        exp.Stddev,
        exp.Coalesce,
    ),
)


class Headings:
    def __init__(self, parsed: Parsed, uses: Sequence[TableUse]) -> None:
        self._parsed, self._uses = parsed, uses
        self._converted = {name.casefold(): own for name, own in parsed.converted.items()}
        self.mixes_currencies = False  # a column's rows are each in their own

    def of(self, frame: pd.DataFrame) -> dict[str, Heading]:
        """Raises where a figure is typed into the query, or two currencies are added."""
        for node in self._parsed.tree.find_all(exp.Add, exp.Sub):
            self._unit(node, frozenset())
        shown = self._parsed.tree.selects
        if len(shown) != frame.shape[1] or any(one.is_star for one in shown):
            shown = [exp.column(name) for name in frame]
        branches = [one.selects for one in self._parsed.tree.find_all(exp.Select) if _is_branch(one)]
        for name, *nodes in zip(frame, shown, *(b for b in branches if len(b) == len(shown)), strict=True):
            if is_number(frame[name]) and not all(self._is_computed(node, frozenset()) for node in nodes):
                raise CodeFailed(f'"{name}" must be computed from the tables, not written into the query')
        return {name: self._heading(node, frame[name]) for name, node in zip(frame, shown, strict=True)}

    def _heading(self, node: exp.Expr, values: pd.Series) -> Heading:
        fields = [field for column in self._parsed.columns_behind(node) for field in self._fields(column)]
        computed = self._has(node, exp.AggFunc, exp.Window)
        is_time = bool(fields) and not computed and all(field.kind in _TIMES for field in fields)
        is_time = is_time and not self._has(node, exp.Sub, exp.DateDiff)
        is_code = bool(fields) and not computed and all(field.identifier for field in fields)
        unit = self._unit(node, frozenset()) if is_number(values) else None
        self.mixes_currencies |= unit == _SEVERAL
        return Heading(
            key=not is_number(values) or is_time or is_code,
            temporal=is_time or is_date(values),
            currency=None if unit in ("%", _SEVERAL) else unit,
            percent=unit == "%",
            headers=tuple(dict.fromkeys(f.header or (f.made_of or [f.name])[-1] for f in fields)),
        )

    def _has(self, node: exp.Expr, *kinds: type[exp.Expr]) -> bool:
        meanings = [m for name in self._parsed.names_behind(node) for m in self._parsed.aliases.get(name, ())]
        return any(one.find(*kinds) for one in (node, *meanings))

    def _fields(self, column: exp.Column) -> list[Field]:
        name = self._converted.get(column.name.casefold(), (None,))[0]
        found = (use.fields.get(name) if name else use.field_of(column) for use in self._uses)
        return [field for field in found if field]

    def _is_computed(self, node: exp.Expr, seen: frozenset[str]) -> bool:
        if node.find(exp.Count, exp.Window, exp.Star, exp.CurrentDate) or isinstance(
            node.unalias(), exp.Null
        ):
            return True
        for column in node.find_all(exp.Column):
            name = column.name.casefold()
            meanings = self._parsed.aliases.get(name)
            if not meanings or self._fields(column) or name in seen:
                return True
            if any(self._is_computed(meaning, seen | {name}) for meaning in meanings):
                return True
        return False

    def _unit(self, node: exp.Expr | None, seen: frozenset[str]) -> str | None:
        """A currency, `_SEVERAL`, "%" for a fraction, or None."""
        if isinstance(node, exp.Column):
            return self._column_unit(node, seen)
        if isinstance(node, exp.Subquery | exp.Select):
            return self._unit(node.selects[0], seen)
        if isinstance(node, exp.Case):
            return self._unit(node.args["ifs"][0].args["true"], seen)
        if isinstance(node, _KEEPS_UNIT):
            return self._unit(node.this, seen)
        if not isinstance(node, exp.Add | exp.Sub | exp.Mul | exp.Div):
            return None
        left, right = self._unit(node.left, seen), self._unit(node.right, seen)
        money = [unit for unit in (left, right) if unit not in (None, "%")]
        if isinstance(node, exp.Add | exp.Sub):
            if len(set(money) - {_SEVERAL}) > 1:
                raise CodeFailed(f"That adds {left} to {right}; convert with {CONVERT}(column, code) first")
            return left or right
        if isinstance(node, exp.Div) and right in money:
            return "%" if len(money) == 2 else None
        return money[0] if len(money) == 1 else None

    def _column_unit(self, column: exp.Column, seen: frozenset[str]) -> str | None:
        name = column.name.casefold()
        if name in self._converted:
            return self._converted[name][1]
        units = set()
        for use in self._uses:
            if field := use.field_of(column):
                own = (
                    list(use.rows().take(field.currency()).dropna().unique())
                    if callable(field.currency)
                    else []
                )
                stated = _SEVERAL if len(own) > 1 else str(own[0]) if len(own) else field.currency
                units.add(stated if isinstance(stated, str) else "%" if field.percent else None)
        if name not in seen:
            units |= {self._unit(meaning, seen | {name}) for meaning in self._parsed.aliases.get(name, ())}
        return units.pop() if len(units) == 1 else None


def _is_branch(select: exp.Select) -> bool:
    """Whether it gives rows of the result, as one side of a UNION."""
    node = select.parent
    while isinstance(node, exp.SetOperation | exp.Subquery):
        node = node.parent
    return node is None
