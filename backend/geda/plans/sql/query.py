"""Running one query: first which rows it uses, then the checks on those, then the query itself."""

from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
from sqlglot import exp

from geda import limits
from geda.answers import Source
from geda.plans.sandboxes import duckdb_process
from geda.plans.sandboxes.sandbox import CodeFailed, distinct_names
from geda.plans.sql import checks
from geda.plans.sql.cells import CellsUse
from geda.plans.sql.headings import Headings
from geda.plans.sql.parsing import DIALECT, Parsed, conjuncts, parse
from geda.plans.sql.uses import AT, TableUse, Use
from geda.plans.tables import CELLS, Tables
from geda_functions.result import Heading


@dataclass
class Queried:
    frame: pd.DataFrame
    headings: dict[str, Heading]
    is_grouped: bool
    sources: list[Source]  # of `cells`; the tables record their own
    notes: list[str] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)  # notes that may well mean a mistake


def respelled(sql: str, tables: Tables) -> str:
    """The query with its filters' values as the data spells them. Raises where one does not occur."""
    parsed = parse(sql)
    nodes = [node for node in parsed.tables if node.name.casefold() != CELLS]
    texts = checks.respell_values(parsed, [TableUse(n, *tables.open(n.name), parsed) for n in nodes])
    for typed, own in texts.items():
        sql = sql.replace(exp.Literal.string(typed).sql(DIALECT), exp.Literal.string(own).sql(DIALECT))
    return sql


def run_query(sql: str, tables: Tables) -> Queried:
    query = _Query(parse(sql), tables)
    tidy = [use for use in query.uses if isinstance(use, TableUse)]
    raw = [use for use in query.uses if isinstance(use, CellsUse)]
    for use in query.uses:
        query.find_rows(use)
    for own in tidy:
        own.settle()
    frame = _frame(query.execute(query.parsed.tree, limits.CODE_RESULT_ROWS), query.parsed)
    for own in tidy:  # afterwards, so that a fault in the SQL itself is named first
        checks.check_sums(query.parsed, own)
    headings, tree = Headings(query.parsed, tidy), query.parsed.tree
    sources = [source for use in raw for source in use.sources()]
    found = Queried(frame, headings.of(frame), tree.find(exp.Group) is not None, sources)
    if headings.mixes_currencies:
        found.notes.append("The amounts are in their own currencies, which differ.")
    if query.cuts_a_tie():
        found.cautions.append("Other rows tie with the last one shown.")
    adds_cells = any("number" in query.parsed.names_behind(one) for one in tree.find_all(exp.Sum, exp.Avg))
    if adds_cells and any(use.holds_totals_and_parts(tables.around.catalog) for use in raw):
        found.cautions.append("The cells that were read hold total rows as well as their parts.")
    return found


class _Query:
    def __init__(self, parsed: Parsed, tables: Tables) -> None:
        self.parsed, self._around = parsed, tables.around
        if not parsed.tables:
            raise CodeFailed("The query must read one of the given tables")
        self.uses: list[Use] = [
            CellsUse(node, self._around.workbooks, self._around.progress)
            if node.name.casefold() == CELLS
            else TableUse(node, *tables.open(node.name), parsed)
            for node in parsed.tables
        ]
        for number, use in enumerate(self.uses):  # each place gets its own rows, so its own name
            use.node.meta["use"] = number

    def execute(self, tree: exp.Expr, most_rows: int, placed: Use | None = None) -> pa.Table:
        """`placed` gets the column `AT`."""
        tree, given = tree.copy(), {}
        for node in tree.find_all(exp.Table):
            if "use" in node.meta:
                use, name = self.uses[node.meta["use"]], f"_table{node.meta['use']}"
                given[name] = use.columns | ({AT: use.places()} if use is placed or not use.columns else {})
                node.set("alias", node.args.get("alias") or exp.TableAlias(this=node.this.copy()))
                node.set("this", exp.to_identifier(name))
                node.set("db", None)
        around = self._around
        try:
            return duckdb_process.execute(
                tree.sql(DIALECT), given, most_rows, around.settings, around.progress
            )
        except CodeFailed as failure:
            if "Candidate bindings" not in failure.reason and "not found in FROM" not in failure.reason:
                raise
            # DuckDB was given only the columns that the query names, so it cannot suggest the others.
            own = [
                f'"{f.name}"' for use in self.uses if isinstance(use, TableUse) for f in use.fields.values()
            ]
            said = failure.reason.partition("Candidate bindings")[0].strip(" !:")
            raise CodeFailed(f"{said}. The columns are {', '.join(list(dict.fromkeys(own))[:60])}") from None

    def find_rows(self, use: Use) -> None:
        """Those that pass the joins and conditions at its place. Where that cannot be told, all stand."""
        select = use.node.parent_select
        converted = {name.casefold() for name in self.parsed.converted}
        conditions = [one for one in conjuncts(select) if converted.isdisjoint(self.parsed.names_behind(one))]
        joins = select.args.get("joins") or [] if select else []
        if (
            select is None
            or not (conditions or joins)
            or not converted.isdisjoint(self.parsed.names_behind(*joins))
        ):
            return
        place = exp.column(AT, use.alias, quoted=True)
        probe = exp.Select(from_=select.args["from_"].copy(), joins=[join.copy() for join in joins])
        probe = probe.select(place).distinct().where(place.is_(exp.null()).not_(), *conditions)
        with suppress(CodeFailed):
            found = self.execute(self._with_ctes(probe), use.size, use)
            use.used = np.sort(found.column(0).to_numpy())

    def cuts_a_tie(self) -> bool:
        tree = self.parsed.tree
        order, limit = tree.args.get("order"), tree.args.get("limit")
        if not (isinstance(tree, exp.Select) and order and limit and limit.expression.is_int):
            return False
        skipped = tree.args["offset"].expression.name if tree.args.get("offset") else "0"
        keys = [one.this for one in order.expressions]
        if not skipped.isdigit() or any(isinstance(key, exp.Var) for key in keys):
            return False
        places = {str(number): one.unalias() for number, one in enumerate(tree.expressions, 1)}
        named = {one.alias.casefold(): one.this for one in tree.expressions if isinstance(one, exp.Alias)}
        keys = [
            (places if key.is_int else named).get(key.name.casefold(), key)
            if key.is_int or isinstance(key, exp.Column)
            else key
            for key in keys
        ]
        last = max(int(skipped) + int(limit.expression.name) - 1, 0)
        probe = (
            tree.select(*(exp.alias_(key, f"_key{n}") for n, key in enumerate(keys))).limit(2).offset(last)
        )
        with suppress(CodeFailed):
            pair = self.execute(probe, 2)
            shown, sorted_by = pair.columns[: -len(keys)], pair.columns[-len(keys) :]
            return len(pair) == 2 and all(a == b for a, b in sorted_by) and any(a != b for a, b in shown)
        return False

    def _with_ctes(self, probe: exp.Select) -> exp.Select:
        if ctes := self.parsed.tree.args.get("with_"):
            probe.set("with_", ctes.copy())
        return probe


def _frame(table: pa.Table, parsed: Parsed) -> pd.DataFrame:
    if len(table) > limits.CODE_RESULT_ROWS:
        raise CodeFailed(f"The result has over {limits.CODE_RESULT_ROWS:,} rows; summarise or limit it")
    asked = {one.alias_or_name for one in parsed.tree.selects}
    kept = [
        n for n, name in enumerate(table.column_names) if name in asked or name not in (AT, *parsed.converted)
    ]
    names = distinct_names([table.column_names[number] for number in kept])
    return pd.DataFrame({name: _series(table.column(n)) for name, n in zip(names, kept, strict=True)})


def _series(values: pa.ChunkedArray) -> pd.Series:
    kind = values.type
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        numbers = values.cast(pa.string()) if pa.types.is_decimal(kind) else values  # 1.1, not 1.1000000001
        return numbers.cast(pa.float64(), safe=False).to_pandas().replace([np.inf, -np.inf], np.nan)
    if pa.types.is_date(kind) or pa.types.is_timestamp(kind):
        return values.cast(pa.timestamp("us"), safe=False).to_pandas()
    cells = values.to_pylist()
    if pa.types.is_interval(kind):
        return pd.Series([c and c.months * 30 + c.days + c.nanoseconds / 864e11 for c in cells], dtype=float)
    cells = [", ".join(map(str, cell)) if isinstance(cell, list) else cell for cell in cells]
    return pd.Series([c if c is None or isinstance(c, bool | str) else str(c) for c in cells], dtype=object)
