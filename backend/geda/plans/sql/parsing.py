"""What a query says: which tables it reads, and where each name in it comes from."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import sqlglot
from sqlglot import exp

from geda.plans.sandboxes.sandbox import CodeFailed

DIALECT = "duckdb"
CONVERT = "in_currency"
_LONGEST = 20_000


@dataclass
class Parsed:
    """Names are casefolded, and a name stands for the same thing throughout the query."""

    tree: exp.Query
    tables: list[exp.Table] = field(default_factory=list)
    names: set[str] = field(default_factory=set)
    aliases: dict[str, list[exp.Expr]] = field(default_factory=dict)
    converted: dict[str, tuple[str, str]] = field(default_factory=dict)  # its name → column, currency

    @cached_property
    def takes_all(self) -> bool:
        """Whether it reads columns that it does not name."""
        return any(
            not isinstance(node.parent, exp.Count) and (not isinstance(node, exp.Join) or node.method)
            for node in self.tree.find_all(exp.Star, exp.Columns, exp.Pivot, exp.Join)
        )

    def columns_behind(self, node: exp.Expr, seen: frozenset[str] = frozenset()) -> Iterator[exp.Column]:
        """Those in it, and through their aliases all that those are made of."""
        for column in node.find_all(exp.Column):
            yield column
            if (name := column.name.casefold()) not in seen:
                for meaning in self.aliases.get(name, ()):
                    yield from self.columns_behind(meaning, seen | {name})

    def names_behind(self, *nodes: exp.Expr | None) -> set[str]:
        return {column.name.casefold() for node in nodes if node for column in self.columns_behind(node)}


def parse(sql: str) -> Parsed:
    """Each `in_currency(column, 'EUR')` becomes a column of its own."""
    try:
        trees = [tree for tree in sqlglot.parse(sql[:_LONGEST], DIALECT) if not _is_nothing(tree)]
    except (sqlglot.errors.SqlglotError, RecursionError) as error:
        first: dict[str, str] = next(iter(getattr(error, "errors", ())), {})
        where = f" near {first['highlight']!r}" if first.get("highlight") else ""
        raise CodeFailed(f"The SQL cannot be read{where}; put names in double quotes") from None
    if len(trees) != 1 or not isinstance(trees[0], exp.Query) or len(sql) > _LONGEST:
        raise CodeFailed(f"Only one SELECT statement is allowed, of up to {_LONGEST:,} characters")
    parsed = Parsed(trees[0])
    for call in list(parsed.tree.find_all(exp.Anonymous)):
        if call.name.casefold() == CONVERT:
            _convert(call, parsed)
    own = {cte.alias.casefold(): cte for cte in parsed.tree.find_all(exp.CTE)}
    for table in parsed.tree.find_all(exp.Table):
        namesake = own.get(table.name.casefold())
        # Inside a CTE that does not recur, its own name is the table's.
        is_cte = namesake and (
            _inside(table, namesake) <= bool(namesake.parent and namesake.parent.args.get("recursive"))
        )
        if isinstance(table.this, exp.Identifier) and not is_cte:
            parsed.tables.append(table)
    parsed.names = {name.name.casefold() for name in parsed.tree.find_all(exp.Identifier)}
    for alias in parsed.tree.find_all(exp.Alias):
        parsed.aliases.setdefault(alias.alias.casefold(), []).append(alias.this)
    for values in parsed.tree.find_all(exp.Values):
        for name in values.alias_column_names:
            parsed.aliases.setdefault(name.casefold(), []).append(values)
    return parsed


def conjuncts(select: exp.Expr | None) -> list[exp.Expr]:
    """The conditions of its WHERE, all of which a row must pass."""
    where = select.args.get("where") if select else None
    return (
        [] if not where else list(where.this.flatten()) if isinstance(where.this, exp.And) else [where.this]
    )


def grouped_by(select: exp.Select) -> list[exp.Expr]:
    if (group := select.args.get("group")) is None:
        return []
    if group.args.get("all"):
        return [one for one in select.expressions if not one.find(exp.AggFunc)]
    places = {str(number): one for number, one in enumerate(select.expressions, 1)}
    return [places.get(key.name, key) if key.is_int else key for key in group.expressions]


def compared_texts(node: exp.Expr) -> tuple[exp.Column, list[exp.Literal]] | None:
    """Where the node sets a bare column against text: `a = 'x'`, `a <> 'x'` or `a IN ('x', 'y')`."""
    if not isinstance(node, exp.EQ | exp.NEQ | exp.In):
        return None
    sides = [node.this, *(node.expressions if isinstance(node, exp.In) else [node.expression])]
    columns = [side for side in sides if isinstance(side, exp.Column)]
    texts = [side for side in sides if isinstance(side, exp.Literal) and side.is_string]
    return (columns[0], texts) if len(columns) == 1 and texts and len(texts) == len(sides) - 1 else None


def _is_nothing(tree: object) -> bool:
    return tree is None or isinstance(tree, exp.Semicolon)


def _inside(node: exp.Expr | None, outer: exp.Expr) -> bool:
    while node is not None and node is not outer:
        node = node.parent
    return node is outer


def _convert(call: exp.Anonymous, parsed: Parsed) -> None:
    column, code = [*call.expressions, None, None][:2]
    if not (isinstance(column, exp.Column) and isinstance(code, exp.Literal) and len(code.name) == 3):
        raise CodeFailed(f"Write it as {CONVERT}(a money column of a table, 'EUR'), inside any sum")
    name = f"{column.name} in {code.name.upper()}"
    parsed.converted[name] = column.name.casefold(), code.name.upper()
    call.replace(exp.column(name, column.args.get("table"), quoted=True))
