"""A table at one place in a query: its columns as Arrow, and the rows that the query uses there."""

import hashlib
from collections.abc import Callable, Iterable
from functools import partial
from itertools import count
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import pyarrow as pa
from sqlglot import exp

from geda.catalog.catalog import Entry
from geda.plans.sandboxes.duckdb_process import Values
from geda.plans.sql.parsing import Parsed, compared_texts, conjuncts, grouped_by
from geda.plans.tables import ROW, SHEET_ROW, own_fields
from geda_functions import Data, Filter, Group, Rows
from geda_functions.dataset import Field, Indices
from geda_functions.engine.summary import check_currency

AT = "_at"  # a row's place in what the query is given
_numbers = count()
_known: WeakKeyDictionary[Any, int] = WeakKeyDictionary()


def key_of(source: object) -> str:
    """The same for as long as that object lives, and never again afterwards."""
    return str(_known.setdefault(source, next(_numbers)))


class Use:
    size: int
    used: Indices  # of what the query is given, the rows that pass its conditions here

    def __init__(self, node: exp.Table) -> None:
        self.node, self.name, self.alias = node, node.name, node.alias_or_name
        self.columns: dict[str, Values] = {}

    def places(self) -> Values:
        return Values(f"places {self.size}", lambda: pa.array(np.arange(self.size)))


class TableUse(Use):
    """A tidy table, or an earlier step's result. Totals are left out, unless the WHERE names one."""

    def __init__(self, node: exp.Table, entry: Entry | None, data: Data, parsed: Parsed) -> None:
        super().__init__(node)
        self.entry, self.data, self._parsed = entry, data, parsed
        every = own_fields(entry) if entry else data.dataset.fields.values()
        self.fields = {field.name.casefold(): field for field in every}
        wanted = parsed.names | {column for column, _ in parsed.converted.values()}
        self.read = [field for name, field in self.fields.items() if name in wanted or parsed.takes_all]
        self.index = self._rows()
        self.size, self.used = len(self.index), np.arange(len(self.index))
        rows = hashlib.sha1(self.index.tobytes(), usedforsecurity=False).hexdigest()
        for field in self.read:
            key = f"{key_of(field)} {sorted(data.choices.items())} {rows}"
            self.columns[field.name] = Values(key, partial(self._arrow, field))
        if entry and ROW in parsed.names:
            self.columns[ROW] = Values(f"numbers {rows}", lambda: pa.array(self.index + 1))
        if entry and SHEET_ROW in parsed.names:
            self.columns[SHEET_ROW] = Values(f"{key_of(entry.stack)} {rows}", self._sheet_rows)
        for name, (column, _) in self._conversions():  # stand-ins, until the rows are known
            self.columns[name] = self.columns[self.fields[column].name]

    def field_of(self, column: exp.Column) -> Field | None:
        elsewhere = {table.alias_or_name.casefold() for table in self._parsed.tables} - {
            self.alias.casefold()
        }
        return None if column.table.casefold() in elsewhere else self.fields.get(column.name.casefold())

    def rows(self) -> Rows:
        return Rows(self.data, self.index[self.used])

    def settle(self) -> None:
        """Reads the used rows as a function would, which gives the sources, notes and doubts."""
        rows = self.rows()
        for field in self.read:
            if field.name.casefold() in self._parsed.names or not field.absent:
                rows[field.name]
        self.data.reads[:] = [rows]
        for name, (column, currency) in self._conversions():
            own = self.fields[column].name
            check_currency(rows, [own], currency)
            amounts = np.full(self.size, np.nan)
            amounts[self.used] = rows.evaluate(own, currency) if len(rows) else []
            self.columns[name] = Values(
                f"once {next(_numbers)}", partial(pa.array, amounts, from_pandas=True)
            )

    def frame(self) -> pd.DataFrame:
        return pa.table({name: values.load() for name, values in self.columns.items()}).to_pandas()

    def _conversions(self) -> Iterable[tuple[str, tuple[str, str]]]:
        return [item for item in self._parsed.converted.items() if item[1][0] in self.fields]

    def _rows(self) -> Indices:
        dataset = self.data.dataset
        select = self.node.parent_select
        by = self._parsed.names_behind(*grouped_by(select)) if select and dataset.levels is None else set()
        groups = [Group(column=field.name) for name, field in self.fields.items() if name in by] or None
        index = self.data.select(may_be_empty=True, groups=groups).index
        for condition in conjuncts(self.node.parent_select) if dataset.is_total is not None else ():
            found = None if isinstance(condition, exp.NEQ) else compared_texts(condition)
            if found and (field := self.field_of(found[0])) and field.kind == "text":
                named = Filter(column=field.name, values=[text.name for text in found[1]])
                index = np.union1d(index, self.data.select([named], may_be_empty=True).index)
        return index

    def _arrow(self, field: Field) -> pa.Array:
        values = Rows(self.data, self.index).take(self.data.values(field))
        return _TYPED.get(field.kind, _number)(values)

    def _sheet_rows(self) -> pa.Array:
        assert self.entry
        return pa.array(np.concatenate([part.table.rows for part in self.entry.stack.parts])[self.index] + 1)


def _number(values: pd.Series) -> pa.Array:
    """Whole numbers stay floats too: integers would overflow in products."""
    return pa.array(values, pa.float64(), from_pandas=True)


def _whole(values: pd.Series) -> pa.Array:
    return _number(values).cast(pa.int64(), safe=False)


def _date(values: pd.Series) -> pa.Array:
    moments = pa.array(values.astype("datetime64[us]"), from_pandas=True)
    is_timed = (values.dropna() != values.dropna().dt.normalize()).any()
    return moments if is_timed else moments.cast(pa.date32())


def _text(values: pd.Series) -> pa.Array:
    codes = values.cat.codes.to_numpy().astype("int32")
    return pa.array(values.cat.categories.astype(str), pa.large_string()).take(
        pa.array(codes, mask=codes < 0)
    )


_TYPED: dict[str, Callable[[pd.Series], pa.Array]] = {
    "text": _text,
    "date": _date,
    "boolean": lambda values: _number(values).cast(pa.bool_()),
    **dict.fromkeys(("year", "quarter", "month"), _whole),
}
