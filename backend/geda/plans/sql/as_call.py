"""A simple query as a call of `aggregate` or `look_up`, for which a proving formula can be written."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from sqlglot import exp

from geda.answers import Answer
from geda.plans.plan import Call, Plan, call
from geda.plans.proving.answers import with_formula
from geda.plans.run import run
from geda.plans.sql.parsing import conjuncts, parse
from geda.plans.surroundings import Surroundings
from geda_functions import Ambiguous, Unanswerable

_STATS: dict[type[exp.Expr], str] = {
    exp.Sum: "sum",
    exp.Avg: "mean",
    exp.Min: "min",
    exp.Max: "max",
    exp.Median: "median",
    exp.Count: "count",
}
_OPERATORS: dict[type[exp.Expr], str] = {
    exp.EQ: "=",
    exp.NEQ: "!=",
    exp.GT: ">",
    exp.GTE: ">=",
    exp.LT: "<",
    exp.LTE: "<=",
}


class _TooInvolved(Exception):
    pass


def formula_of(sql: str, answer: Answer, readings: Mapping[str, str], around: Surroundings) -> str | None:
    with suppress(_TooInvolved, Unanswerable, Ambiguous):
        plan = Plan(steps=[_as_call(sql)], readings=dict(readings))
        outcome = run(plan, around)
        ours, theirs = answer.value, outcome.result.value
        is_close = isinstance(ours, float) and isinstance(theirs, float) and math.isclose(ours, theirs)
        if ours == theirs or is_close:
            twin = answer.model_copy()
            return with_formula(twin, plan, outcome, around.library, around.context.workbook_id).formula
    return None


def _as_call(sql: str) -> Call:
    parsed = parse(sql)
    tree = parsed.tree
    parts = {name for name, part in tree.args.items() if part} - {"expressions", "from_", "where", "distinct"}
    if not isinstance(tree, exp.Select) or len(parsed.tables) != 1 or parts - {"group", "order", "limit"}:
        raise _TooInvolved
    table, where = parsed.tables[0].name, [_filter(condition) for condition in conjuncts(tree)]
    first = tree.expressions[0].unalias()
    if not parts and isinstance(first, exp.Column):
        return call("look_up", table, columns=[first.name], where=where)
    if not parts:
        return call("aggregate", table, measures=[_measure(first)], where=where)
    if len(parts) < 3 or not isinstance(first, exp.Column):
        raise _TooInvolved
    order = tree.args["order"].expressions[0]
    by = parsed.aliases.get(order.name.casefold(), [order.this])[0]
    return call(
        "aggregate",
        table,
        measures=[_measure(tree.expressions[-1].unalias() if by.is_int else by)],
        where=where,
        groups=[{"column": first.name}],
        sort="descending" if order.args.get("desc") else "ascending",
        limit=1,
    )


def _measure(node: exp.Expr) -> dict[str, Any]:
    if type(node) not in _STATS or not isinstance(node.this, exp.Column | exp.Star):
        raise _TooInvolved
    return {"stat": _STATS[type(node)], "of": node.this.name if isinstance(node.this, exp.Column) else None}


def _filter(node: exp.Expr) -> dict[str, Any]:
    if isinstance(node, exp.EQ) and isinstance(node.this, exp.Year) and (dated := node.this.find(exp.Column)):
        return {"column": dated.name, "op": "during", "values": [node.expression.name]}
    if isinstance(node, exp.In):
        op, values = "=", node.expressions
    elif isinstance(node, exp.Between):
        op, values = "between", [node.args["low"], node.args["high"]]
    elif type(node) in _OPERATORS:
        op, values = _OPERATORS[type(node)], [node.expression]
    else:
        raise _TooInvolved
    values = [value.this if isinstance(value, exp.Cast) else value for value in values]
    if not (isinstance(node.this, exp.Column) and values and all(isinstance(v, exp.Literal) for v in values)):
        raise _TooInvolved
    typed = [value.name if value.is_string else float(value.name) for value in values]
    return {"column": node.this.name, "op": op, "values": typed}
