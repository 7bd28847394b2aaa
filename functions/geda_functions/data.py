"""A dataset as one call of a function sees it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

import numpy as np
import pandas as pd

from geda_functions.arguments import Filter, Group, Measure
from geda_functions.dataset import Dataset, Doubt, Field, Mask, Rates
from geda_functions.engine import filters, periods, statistical, wording
from geda_functions.errors import Unanswerable
from geda_functions.result import Result
from geda_functions.rows import Rows

_AS_ONE = "Count them as one"


@dataclass(eq=False)
class Data:
    dataset: Dataset
    rates: Rates
    today: date
    fiscal_start: int = 1
    previous: Result | None = None  # where the dataset is the result of the call before
    choices: Mapping[str, str] = field(default_factory=dict)  # field → which of its readings to take
    blanks_conflicts: bool = False  # a key with two values in a joined table gives a blank, not a refusal

    reads: list[Rows] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    doubts: list[Field | Doubt] = field(default_factory=list)  # what was read in the first of several ways
    dropped_rows: bool = False  # struck or repeated ones, which a formula over the same cells would count

    def select(
        self,
        where: Sequence[Filter] = (),
        *,
        may_be_empty: bool = False,
        groups: Sequence[Group] | None = None,
        measures: Sequence[Measure] = (),
        as_they_stand: bool = False,
    ) -> Rows:
        """The rows that pass. Totals are left out, unless a filter names one.

        In a statistical table, `groups` and `measures` say which of its levels the rows must come from.
        Rows that are struck through or stand in two tables may be left out too, except `as_they_stand`.
        """
        everything = Rows(self, np.arange(self.dataset.size))
        if self.dataset.levels is not None:
            pool = Rows(self, np.flatnonzero(statistical.counted_once(self, where, groups, measures)))
        else:
            pool = everything if self.dataset.is_total is None else self._without_totals(everything, where)
        rows = Rows(self, pool.index[filters.passing(pool, where)] if where else pool.index, where)
        if not len(rows) and self.dataset.is_repeat is not None:
            pool = Rows(self, np.flatnonzero(self.dataset.is_repeat))
            rows = Rows(self, pool.index[filters.passing(pool, where)], where)
            pool = pool if len(rows) else self._without_totals(everything, where)
        for check in () if as_they_stand else self.dataset.checks:
            if doubt := check(rows.index, [group.column for group in groups or ()]):
                rows = Rows(self, rows.index[~self._settled(doubt)], where)
        for note in self.dataset.notes:
            self.note(note)
        rows.read = dict.fromkeys(name for name in pool.read if self.field(name).link)
        if not len(rows):
            self._explain_empty(pool, where, may_be_empty)
        self.reads.append(rows)
        return rows

    def note(self, text: str) -> None:
        """Tell the user of an assumption or of something left out."""
        if text not in self.notes:
            self.notes.append(text)

    def field(self, name: str) -> Field:
        if name not in self.dataset.fields:
            names = wording.listing(self.dataset.fields, most=12)
            raise Unanswerable(f"{self.dataset.name} has no column '{name}'; it has {names}.")
        return self.dataset.fields[name]

    def values(self, of: Field) -> pd.Series:
        if of.readings and self.choices.get(of.name) in of.readings:
            return of.readings[self.choices[of.name]]()
        if of.readings and of not in self.doubts:
            self.doubts.append(of)
        if not (usual := self.merged(of)):
            return of.load()
        labels = of.load().cat
        codes, names = pd.factorize(np.array([usual.get(own, own) for own in labels.categories], object))
        return pd.Series(pd.Categorical.from_codes(np.append(codes, -1)[labels.codes], names, labels.ordered))

    def merged(self, of: Field) -> Mapping[str, str]:
        """The spellings that count as one name. The user is asked where that changes the answer."""
        if not (usual := of.spellings() if of.spellings else {}):
            return {}
        names = list(dict.fromkeys(usual.values()))
        ways = (wording.listing(f"'{own}'" for own in usual if usual[own] == name) for name in names[:3])
        shown, none = "; ".join(ways) + "; and more" * (len(names) > 3), np.zeros(0, dtype=bool)
        readings = {"Keep them apart": (none, ""), _AS_ONE: (none, "")}
        doubt = Doubt(f"Spellings of {of.name}", f"{of.name} has {shown}. Are they one name?", readings)
        way = self.choices.get(doubt.name)
        if way not in readings and all(doubt.name != known.name for known in self.doubts):
            self.doubts.append(doubt)
        if way != _AS_ONE:
            return {}
        self.note(f"Counted as one name in {of.name}: {shown}.")
        self.dropped_rows = True
        return usual

    def _settled(self, doubt: Doubt) -> Mask:
        """The rows to leave out."""
        way = self.choices.get(doubt.name, "")
        if way not in doubt.readings:
            way = next(iter(doubt.readings))
            if len(doubt.readings) > 1 and all(doubt.name != known.name for known in self.doubts):
                self.doubts.append(doubt)
        left_out, note = doubt.readings[way]
        if (
            self.choices.get(doubt.name) == way or len(doubt.readings) == 1
        ):  # else it asks, or does not matter
            self.note(note)
        self.dropped_rows |= bool(left_out.any())
        return left_out

    def _without_totals(self, everything: Rows, where: Sequence[Filter]) -> Rows:
        assert self.dataset.is_total is not None
        is_total: Mask = self.dataset.is_total
        keep = ~is_total
        for condition in where:
            named = self.dataset.fields.get(condition.column)
            if named and named.kind == "text" and condition.op == "=" and not condition.negate:
                for value in condition.values:
                    mask = filters.passing(everything, [Filter(column=named.name, values=[value])])
                    if mask.any() and is_total[mask].all():
                        dated = (
                            mask & self.field(self.dataset.time).load().notna().to_numpy()
                            if self.dataset.time
                            else mask
                        )
                        keep = keep | (dated if dated.any() else mask)  # not its Total column as well
                        self.note(f"{value} is a total in the sheet; its own row was read.")
        return Rows(self, np.flatnonzero(keep))

    def _explain_empty(self, pool: Rows, where: Sequence[Filter], may_be_empty: bool) -> None:
        """A count of none is an answer, but not for a period that the data does not reach."""
        for condition in where:
            if condition.op != "during" or condition.negate or self.field(condition.column).kind != "date":
                continue
            if may_be_empty and filters.passing(pool, [condition]).any():
                continue
            others = [] if may_be_empty else [other for other in where if other is not condition]
            dated = self.field(condition.column)
            rest = Rows(self, pool.index[filters.passing(pool, others)])
            first = rest[dated.name].min()
            if not pd.isna(first):
                last = rest.take(dated.until() if dated.until else self.values(dated)).max()
                raise Unanswerable(
                    f"{wording.titled(self.dataset.name, others)} has nothing for "
                    f"{wording.values_of(condition)}; "
                    f"it covers {periods.extent(first, last, dated.grain)}."
                )
        if not may_be_empty:
            clause = f" where {wording.conditions(where)}" if where else ""
            raise Unanswerable(f"{self.dataset.name} has no rows{clause}.")
