"""What a step can read by name: a tidy table, an earlier step's result, or a table of open data."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from geda.catalog.catalog import Entry
from geda.plans.surroundings import Surroundings
from geda.sources.opendata.tidy import as_workbook
from geda_functions import Data, Result, Unanswerable
from geda_functions.dataset import Dataset, Field, Kind
from geda_functions.engine import wording
from geda_functions.engine.evaluate import is_date, is_number

# In SQL: the raw cells, a row's number in its table, and its row on the sheet.
CELLS, ROW, SHEET_ROW = "cells", "_row", "_sheet_row"


@dataclass
class Tables:
    """For one step. It records what was opened."""

    around: Surroundings
    results: Mapping[str, Result]
    choices: Mapping[str, str]
    opened: list[tuple[Entry | None, Data]] = field(default_factory=list)
    earlier: set[str] = field(default_factory=set)  # the steps whose results were read

    def open(self, name: str) -> tuple[Entry | None, Data]:
        around, notes = self.around, list[str]()
        result, entry = self.results.get(name.casefold()), None
        if result is not None:
            self.earlier.add(name.casefold())
        elif (entry := self.entry(name)) is None:
            entry, notes = self._fetched(name)
        dataset = entry.dataset if entry else _as_dataset(name, result)
        data = Data(dataset, around.rates, around.today, around.fiscal_start, result, self.choices)
        data.notes += notes
        self.opened.append((entry, data))
        return entry, data

    def entry(self, name: str) -> Entry | None:
        entries = self.around.catalog.entries
        alike = [entry for own, entry in entries.items() if own.casefold() == name.casefold()]
        return entries.get(name) or (alike[0] if len(alike) == 1 else None)

    def _fetched(self, name: str) -> tuple[Entry, list[str]]:
        """Filters follow the name: cbs:83583NED?Period=2015..2018&Regio=Utrecht."""
        around, (table, _, filters) = self.around, name.partition("?")
        if not around.open_data.identify(table):
            there = wording.listing(around.catalog.entries, most=20) or "none"
            raise Unanswerable(f"The table {name} is not open; there is {there}.")
        sheet, notes = around.open_data.get(table, [*filter(None, filters.split("&"))], around.progress)
        for entry in around.of([as_workbook(table, sheet)]).catalog.entries.values():
            return entry, [f"{sheet.preamble[0]}. {sheet.preamble[1]}", *notes]
        raise Unanswerable(f"{table} has no rows for those filters.")


def own_fields(entry: Entry) -> list[Field]:
    """Without the columns that are joined on, and without a Total beside columns of periods."""
    stack = entry.stack
    shown = {*stack.facts, stack.dataset.time}
    return [field for name, field in stack.fields.items() if name not in stack.hidden or name in shown]


def _as_dataset(name: str, result: Result | None) -> Dataset:
    assert result is not None
    table, headings, fields = result.table, result.headings, {}
    if table is None:
        table, headings = pd.DataFrame({"Value": [result.value]}), {"Value": result.heading}
    for column in table:
        values, heading = table[column].reset_index(drop=True).infer_objects(), headings[column]
        kind: Kind = "number" if is_number(values) else "date" if is_date(values) else "text"
        if kind == "text":
            texts = values.astype(object).map(str, na_action="ignore")
            values = pd.Series(pd.Categorical(texts, categories=texts.dropna().unique(), ordered=True))
        own = str(column).removesuffix(f" ({heading.currency})")
        fields[own] = Field(own, kind, values.copy, column, heading.currency, heading.percent)
    return Dataset(name, len(table), fields)
