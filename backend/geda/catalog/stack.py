"""Tables of one shape as one dataset that remembers where each row came from."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property

import numpy as np
import pandas as pd

from geda.catalog import concepts, places
from geda.catalog.fields import for_each_part, is_identifier, period_field, stacked_field
from geda.catalog.overlaps import Overlaps
from geda.catalog.parts import Part, distinguishing_labels, plain_words, stack_name, subject_name
from geda.catalog.struck import struck_check
from geda.catalog.words import name_words, phrase, root
from geda.tables.table import Column
from geda_functions.dataset import Dataset, Field, Kind, Loader
from geda_functions.levels import LEVEL_OF

_SAMPLE = 2_000  # rows enough to tell what a column is like


class Stack:
    def __init__(self, members: Sequence[tuple[Part, Mapping[str, Column]]]) -> None:
        self.parts = [part for part, _ in members]
        self.starts = np.cumsum([0, *(len(part.table.frame) for part in self.parts)])  # each part's first row
        self.kind = next((part.metadata.kind for part in self.parts if part.metadata.kind), None)
        self.columns: dict[str, list[Column | None]] = {}  # field → its column in each part
        self.facts: list[str] = []  # the fields that come from names and titles
        self.fields: dict[str, Field] = {}
        self._unique: dict[str, bool] = {}
        for key in dict.fromkeys(key for _, columns in members for key in columns):
            self._add_column([columns.get(key) for _, columns in members])
        last_years = self._add_facts()
        self._use_currency_column()
        self._mark_versions()
        totals = np.concatenate([part.table.is_total for part in self.parts])
        repeats = np.concatenate(
            [
                p.table.is_total & (False if p.table.is_repeat is None else p.table.is_repeat)
                for p in self.parts
            ]
        )
        time = self._time(last_years)
        name = stack_name(self.parts)
        self.dataset = Dataset(
            name,
            int(self.starts[-1]),
            self.fields,
            time,
            self._label(),
            totals if totals.any() else None,
            repeats if repeats.any() else None,
            self._levels(),
            [*filter(None, [struck_check(name, self.parts)]), *[Overlaps(self)] * (len(self.parts) > 1)],
        )

    @property
    def is_aside(self) -> bool:
        """On a hidden sheet, or one that GEDA wrote: it is read only if named, or if nothing else fits."""
        return self.parts[0].is_aside

    @cached_property
    def varying_facts(self) -> list[str]:
        return [name for name in self.facts if self.fields[name].load().iloc[self.starts[:-1]].nunique() > 1]

    def is_unique(self, name: str) -> bool:
        """Whether no two rows share a value of this field."""
        if name not in self._unique:
            values = self.fields[name].load()
            values = values if self.dataset.is_total is None else values[~self.dataset.is_total]
            self._unique[name] = all(some.dropna().is_unique for some in (values.iloc[:_SAMPLE], values))
        return self._unique[name]

    @cached_property
    def hidden(self) -> set[str]:
        """Fields that a prompt never means: a made-up date, or the Total beside columns of periods."""
        return {name for name in self.fields if self._is_hidden(name)}

    def _levels(self) -> dict[str, str] | None:
        categories = self.parts[0].table.levels
        names = {columns[0].name: name for name, columns in self.columns.items() if columns[0]}
        return None if categories is None else {names[one]: names[LEVEL_OF + one] for one in categories}

    def _is_hidden(self, name: str) -> bool:
        columns = zip(self.parts, self.columns.get(name, ()), strict=False)
        totals = [
            p.table.unpivoted and p.table.frame[c.name][~p.table.is_total].isna().all()
            for p, c in columns
            if c
        ]
        across = self.fields[name].cells is not None and bool(
            {"total", "sum", "ytd", "fy", "annual"} & set(name_words(name))
        )
        constant = name in self.facts and name not in self.varying_facts and self.fields[name].kind != "text"
        return bool(self.fields[name].made_of) or across or constant or (bool(totals) and all(totals))

    def sample(self, name: str) -> pd.Series:
        """The first values of a column, without loading all of it."""
        part, column = next((p, c) for p, c in zip(self.parts, self.columns[name], strict=True) if c)
        return part.table.frame[column.name].iloc[:_SAMPLE].dropna()

    def _add_column(self, columns: list[Column | None]) -> None:
        own = [(part, column) for part, column in zip(self.parts, columns, strict=True) if column]
        names = [concepts.bare_name(column.name) for _, column in own]
        standard = own[0][0].metadata.standard_names.get(own[0][1].name, names[0])
        english = [name for name in names if set(name_words(name)) & set(name_words(standard))]
        name = max(english, key=english.count) if english else names[0] if len(set(names)) == 1 else standard
        if not own[0][1].named and own[0][1].kind == "number" and own[0][0].table.unpivoted:
            name = subject_name(self.parts) or name
        if name in self.fields:
            name = own[0][1].name.replace("[", "(").replace("]", ")")
        while name in self.fields:
            name += " 2"
        self.columns[name] = columns
        self.fields[name] = stacked_field(name, self.parts, columns)

    def _add_facts(self) -> Loader | None:
        """Returns each row's last year, where a table holds for a span of years."""
        about = [part.metadata for part in self.parts]
        kinds = {field.kind for field in self.fields.values()}
        named = {concepts.standard_name(name) for name in self.fields}
        clear = any(one.country and not one.country_doubtful for one in about)
        dated = "date" in kinds
        known: dict[str, tuple[Kind, Sequence[object]]] = {}
        if clear and "Country" not in named:
            known["Country"] = "text", [one.country and places.country_name(one.country) for one in about]
        if not dated and "year" not in kinds:
            known["Year"] = "year", [one.first_year for one in about]
        if not dated and not kinds & {"month", "quarter"} and len(about) > 1:
            known["Quarter"] = "quarter", [one.quarter for one in about]
            known["Month"] = "month", [one.month for one in about]
        if len({one.scenario for one in about}) > 1:
            sheets = [" ".join(plain_words(part.table.sheet)) for part in self.parts]
            own = len(set(sheets)) > 1 and all(0 < len(name.split()) <= 1 for name in sheets)
            known["Scenario"] = "text", sheets if own else [one.scenario or "Actual" for one in about]
        known = {name: fact for name, fact in known.items() if (any if name == "Country" else all)(fact[1])}
        same = [
            (
                *((one.first_year, one.quarter, one.month) if self._named_by_period() else ()),
                *(values[n] for _, values in known.values()),
            )
            for n, one in enumerate(about)
        ]
        known |= {name: ("text", labels) for name, labels in distinguishing_labels(self.parts, same).items()}
        for name, (kind, values) in known.items():
            if name not in self.fields:
                self.facts.append(name)
                self.fields[name] = Field(name, kind, for_each_part(self.parts, values, kind), additive=False)
        spans = "Year" in self.facts and any(one.first_year != one.last_year for one in about)
        return for_each_part(self.parts, [one.last_year for one in about], "year") if spans else None

    def _named_by_period(self) -> bool:
        """Whether the tables' names differ in nothing but dates and countries."""
        return (
            len(
                {
                    tuple(word for name in part.names.values() for word in plain_words(name))
                    for part in self.parts
                }
            )
            == 1
        )

    def _use_currency_column(self) -> None:
        """A column of currency codes says what each row's amounts are in."""
        texts = [name for name in self.columns if self.fields[name].kind == "text"]
        column = next((name for name in texts if "currency" in concepts.header_concepts(name)), None)
        if column is None:
            return
        source = self.fields[column].load
        codes = cache(
            lambda: (
                source()
                .map(lambda text: places.currency_in(text) or text.upper(), na_action="ignore")
                .astype("category")
            )
        )
        for name, field in self.fields.items():
            own = places.currency_in(field.header)
            if (
                field.kind == "number"
                and not own
                and not field.percent
                and concepts.header_concepts(name) & concepts.MONEY
            ):
                self.fields[name] = replace(field, currency=codes)

    def _mark_versions(self) -> None:
        for name, field in self.fields.items():
            if field.kind != "text":
                continue
            values = field.load().cat.categories if name in self.facts else self.sample(name).unique()
            words = [set(phrase(value)) for value in values[:20]]
            scenarios = all(len(own) <= 2 and own & concepts.SCENARIOS.keys() for own in words)
            versions = name in self.facts and (
                name == "Scenario" or any(own & concepts.HEADER_WORDS["versions"] for own in words)
            )
            if len(words) > 1 and (scenarios or versions):
                self.fields[name] = replace(field, exclusive=True)

    def _time(self, last_years: Loader | None) -> str | None:
        dates = [name for name, field in self.fields.items() if field.kind == "date"]
        main = [name for name in dates if not set(name_words(name)) & concepts.HEADER_WORDS["side_dates"]]
        subject = {root(word) for word in name_words(stack_name(self.parts))}
        main = [name for name in dates if subject & set(map(root, name_words(name))) - {"dat"}] or main
        period = None if main else period_field(self.fields, last_years)
        if period:
            self.fields[period.name] = period
        return period.name if period else next(iter(main or dates), None)

    def _label(self) -> str | None:
        """The column that names a row: a name before a code, and the more different values the better."""

        def fitness(name: str) -> float:
            values = self.sample(name)
            if values.empty or self.fields[name].exclusive:
                return 0
            coded = is_identifier(name) or values.head(20).str.contains("[0-9]{2}").all()
            wordy = values.head(20).str.len().mean() > 45 or "description" in concepts.header_concepts(name)
            naming = bool({"name", "title"} & set(name_words(name)))
            rows = min(_SAMPLE, len(self.parts[0].table.frame))
            sparse = len(values) < rows / 2
            return (
                float(values.nunique() / (rows if sparse else len(values)))
                * (0.3 if sparse else 1)
                * (0.5 if wordy else 0.8 if coded else 1.1 if naming else 1)
            )

        texts = [name for name in self.columns if self.fields[name].kind == "text"]
        numbered = [
            name for name in self.columns if self.fields[name].identifier and self.sample(name).is_unique
        ]
        best = max(texts, key=fitness, default=None)
        return numbered[0] if numbered and (best is None or fitness(best) < 0.5) else best
