"""The checks on a query's data: values occur, and no sum mixes currencies or versions or counts twice."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from rapidfuzz import fuzz, process
from sqlglot import exp

from geda.plans.sandboxes.sandbox import CodeFailed
from geda.plans.sql.parsing import CONVERT, Parsed, compared_texts, grouped_by
from geda.plans.sql.uses import TableUse
from geda.tables.text import fold
from geda_functions.dataset import Field
from geda_functions.engine import wording

_COUNTING = (exp.Count, exp.CountIf, exp.ApproxDistinct, exp.AnyValue, exp.ArrayAgg, exp.GroupConcat)


def respell_values(parsed: Parsed, uses: Sequence[TableUse]) -> dict[str, str]:
    """Each text that the column spells in another case or with accents. One that it lacks is refused."""
    respelled = {}
    for column, texts in filter(None, map(compared_texts, parsed.tree.find_all(exp.Predicate))):
        fields = [field for use in uses if (field := use.field_of(column))]
        if not fields or column.name.casefold() in parsed.aliases or any(f.kind != "text" for f in fields):
            continue
        known = fields[0].load().cat.categories.append([field.load().cat.categories for field in fields[1:]])
        for text in (text.name for text in texts if text.name and text.name not in known):
            alike = {value for value in known if fold(value) == fold(text)}
            if len(alike) != 1:
                near = process.extract(text, list(known), scorer=fuzz.WRatio, processor=fold, limit=8)
                raise CodeFailed(
                    f"\"{fields[0].name}\" has no value '{text}'",
                    f"the nearest are {wording.listing(repr(value) for value, *_ in near)}",
                )
            respelled[text] = alike.pop()
    return respelled


def check_sums(parsed: Parsed, use: TableUse) -> None:
    rows = use.rows()
    for node, figures, apart in _combinations(parsed, use):
        keys = [use.fields[name] for name in apart if name in use.fields and use.fields[name] not in figures]
        for figure in figures:
            filled = rows.take(use.data.values(figure)).notna()
            if callable(figure.currency) and _mixes(use, rows.take(figure.currency())[filled], keys):
                raise CodeFailed(
                    f'"{figure.name}" is in several currencies in these rows. Use {CONVERT}("{figure.name}", '
                    "code) with the currency that the user named, or keep the currencies apart, or ask"
                )
            if isinstance(node, exp.Order):
                continue
            for version in (field for field in use.fields.values() if field.exclusive):
                if _mixes(use, rows.take(use.data.values(version))[filled], keys):
                    raise CodeFailed(
                        f'"{version.name}" holds versions of the same figures, so "{figure.name}" cannot be '
                        f'combined across it; filter or group by "{version.name}"'
                    )
            if figure.cells and isinstance(node, exp.Sum) and _repeats(use, figure.cells()[rows.index], keys):
                raise CodeFailed(
                    f'"{figure.name}" shows one cell on the row of every period, so its sum counts that '
                    "cell many times; filter to one period"
                )


def _combinations(parsed: Parsed, use: TableUse) -> Iterator[tuple[exp.Expr, list[Field], set[str]]]:
    """Each place that combines or ranks figures of this table, with the names that keep its rows apart."""
    home = use.node.parent_select
    for node in parsed.tree.find_all(exp.AggFunc, exp.Order):
        select = node.parent_select
        if select is None or isinstance(node, _COUNTING):
            continue
        if isinstance(node, exp.Order) and not (node.parent is select and select.args.get("limit")):
            continue
        is_direct = all(table.parent_select is select for table in _read_by(select, parsed))
        if is_direct and select is not home:
            continue  # it reads other tables, or this one at another place
        figures = list(dict.fromkeys(_amounts(node, parsed, use, frozenset())))
        window = node.find_ancestor(exp.Window, exp.Select)
        keys = window.args.get("partition_by") or [] if isinstance(window, exp.Window) else []
        if not isinstance(node, exp.Order) and not isinstance(window, exp.Window):
            keys = grouped_by(select)
        tests = [branch.this for branch in node.find_all(exp.If)]
        tests += [node.parent.expression] if isinstance(node.parent, exp.Filter) else []
        tests += [select.args.get("where")] if select is not home else []
        tests += [  # "the amount where it is Actual", under a name of its own
            branch.this
            for name in parsed.names_behind(node)
            for meaning in parsed.aliases.get(name, ())
            for branch in meaning.find_all(exp.If, exp.Where)
        ]
        tests += [case.this for case in node.find_all(exp.Case)]
        yield node, figures, parsed.names_behind(*keys, *tests)


def _read_by(select: exp.Select, parsed: Parsed) -> list[exp.Table]:
    """Its own tables where it reads nothing else; otherwise any table of the query may be behind it."""
    sources = [part.this for part in (select.args.get("from_"), *select.args.get("joins", ())) if part]
    tables = [source for source in sources if any(source is table for table in parsed.tables)]
    return tables if len(tables) == len(sources) else parsed.tables


def _amounts(node: exp.Expr, parsed: Parsed, use: TableUse, seen: frozenset[str]) -> Iterator[Field]:
    """The figures in it that still have their unit: a count, a test and a ratio of two amounts have none."""
    if isinstance(node, (*_COUNTING, exp.Predicate, exp.Subquery)):
        return
    if isinstance(node, exp.Column):
        name = node.name.casefold()
        if (field := use.field_of(node)) and field.kind == "number" and not field.identifier:
            yield field
        for meaning in parsed.aliases.get(name, ()) if name not in seen else ():
            yield from _amounts(meaning, parsed, use, seen | {name})
        converted = {own.casefold(): of for own, (of, _) in parsed.converted.items()}
        if field := use.fields.get(converted.get(name, "")):  # in one currency now, but still of one version
            yield Field(field.name, field.kind, field.load, cells=field.cells)
        return
    parts = [list(_amounts(part, parsed, use, seen)) for part in node.iter_expressions()]
    if not (isinstance(node, exp.Div) and all(any(field.currency for field in part) for part in parts)):
        yield from (field for part in parts for field in part)


def _groups(use: TableUse, keys: Sequence[Field]) -> np.ndarray:
    rows = use.rows()
    frame = pd.DataFrame(
        {key.name: rows.take(use.data.values(key)).array for key in keys if key.kind != "date"}
    )
    if frame.empty:
        return np.zeros(len(rows), dtype=int)
    return np.asarray(frame.groupby(list(frame), dropna=False, observed=True).ngroup())


def _mixes(use: TableUse, kinds: pd.Series, keys: Sequence[Field]) -> bool:
    if kinds.nunique() <= 1:
        return False
    return bool((kinds.groupby(_groups(use, keys)[kinds.index]).nunique() > 1).any())


def _repeats(use: TableUse, cells: np.ndarray, keys: Sequence[Field]) -> bool:
    by_period = any(key.kind == "date" for key in keys)
    return not by_period and bool(
        pd.DataFrame({"group": _groups(use, keys), "cell": cells}).duplicated().any()
    )
