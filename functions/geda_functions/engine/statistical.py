"""Choosing rows of a statistical table, where totals, hierarchies and periods of several lengths are mixed.

The publisher's own total is read wherever there is one. It is exact, while its parts are rounded or withheld.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from geda_functions import levels
from geda_functions.arguments import Filter, Group, Measure
from geda_functions.dataset import Mask
from geda_functions.engine import filters, periods, wording
from geda_functions.errors import Ambiguous, Unanswerable
from geda_functions.rows import Rows

if TYPE_CHECKING:
    from geda_functions.data import Data

_TIME = ""  # the axis that all period columns belong to


def counted_once(
    data: "Data", where: Sequence[Filter], groups: Sequence[Group] | None, measures: Sequence[Measure]
) -> Mask:
    """The rows that a question may use. Without `groups`, the caller goes through rows one by one."""
    dataset = data.dataset
    if groups is None and dataset.is_total is not None:
        data.note("Where no value is named, only the most detailed rows are used; some may be withheld.")
    if groups is None and not where:
        return np.ones(dataset.size, bool) if dataset.is_total is None else ~dataset.is_total
    if measures and all(measure.of is None and measure.over is None for measure in measures):
        return np.ones(dataset.size, bool)  # a count of the rows themselves
    return _Choice(data, where, groups, measures).rows()


class _Choice:
    def __init__(
        self,
        data: "Data",
        where: Sequence[Filter],
        groups: Sequence[Group] | None,
        measures: Sequence[Measure],
    ) -> None:
        self.data, self.where, self.measures = data, where, measures
        self.all = Rows(data, np.arange(data.dataset.size))
        self.markers = data.dataset.levels or {}
        self.groups = [*(groups or ()), *(measure.over for measure in measures if measure.over)]
        self.parts = [condition for measure in measures for condition in measure.where]
        self.is_grouped, self.wants_detail = bool(groups), groups is None
        self.sums = [m.of for m in measures if m.of and m.stat == "sum" and not m.per]
        self.used = [group.column for group in self.groups]
        self.used += [text for measure in measures for text in (measure.of, measure.per) if text]

    def rows(self) -> Mask:
        keep = np.ones(len(self.all), bool)
        for run in filters.alternatives(self.where):
            if len({axis for condition in run for axis in self._axes(condition.column)}) > 1:
                raise Unanswerable("Those alternatives overlap in this table; ask for each on its own.")
        for name, marker in self.markers.items():
            keep &= self._members(name, marker)
        if levels.PERIOD_LENGTH in self.data.dataset.fields:
            keep &= self._periods(keep)
        chosen = keep & filters.passing(self.all, self.where)
        for figure in self.sums:
            self._check_sum(figure, chosen)
        return keep

    def _axes(self, expression: str) -> set[str]:
        """The categories that these columns belong to, through a join if need be."""
        axes = set()
        for field in self.all.fields_in(expression):
            while field.link:
                field = self.data.field(field.link.key)
            axes |= {name for name, marker in self.markers.items() if field.name in (name, marker)}
            if field.kind in ("date", "year", "quarter", "month") or field.name == levels.PERIOD_LABEL:
                axes.add(_TIME)
        return axes

    def _on(self, axis: str, conditions: Sequence[Filter]) -> list[Filter]:
        return [condition for condition in conditions if axis in self._axes(condition.column)]

    def _is_shown(self, axis: str) -> bool:
        return any(axis in self._axes(group.column) for group in self.groups)

    def _members(self, name: str, marker: str) -> Mask:
        members, level = self.data.field(name).load(), self.data.field(marker).load()
        own = self._on(name, self.where)
        passing = filters.passing(self.all, own)
        for field in (field for text in self.used for field in self.all.fields_in(text)):
            if field.link and name in self._axes(f"[{field.name}]"):  # only what the user's own table has
                passing = passing & (field.link.rows() >= 0)
        parts = self._on(name, self.parts) if self.is_grouped else []
        is_used = any(name in self._axes(text) for text in self.used)
        if members[passing].nunique() <= 1:
            return passing
        if all(condition.negate or condition.op == "!=" for condition in own):
            # The members that are left out, or that a figure is narrowed to, say which level is meant.
            left_out = ~filters.passing(self.all, own) & (level != levels.TOTAL).to_numpy()
            named = np.logical_or.reduce([left_out, *(self._named(part) for part in parts)])
            if named.any():
                return self._whole_level(name, level, named)
            if self.wants_detail:
                return np.asarray(passing & (level == levels.finest(set(level.dropna()))))
            if not is_used and not own and (total := (level == levels.TOTAL).to_numpy()).any():
                self.data.note(f"{name} is read at its total, {members[total].iloc[0]}.")
                return np.asarray(total)
            passing = self._first_level(name, members, level, passing)
        found = set(level[passing].dropna())
        is_apart = any(group.column == name for group in self.groups) and not any(
            measure.show_as in ("share", "running total") or measure.over for measure in self.measures
        )
        is_listing = not self.measures or all(m.stat in ("count", "distinct") for m in self.measures)
        if is_apart or is_listing or members[passing].nunique() <= 1:
            return passing
        if len(found) > 1 or found == {levels.NO_LEVEL}:
            options = [str(member) for member in members[passing].dropna().unique()]
            question = f"{wording.listing(options, most=4)} may overlap, so I do not add them up."
            raise Ambiguous(f"{question} Which {name} do you mean?", [*options[:5], f"By {name}"])
        return passing

    def _named(self, condition: Filter) -> Mask:
        passing = filters.passing(self.all, [condition])
        return ~passing if condition.negate or condition.op == "!=" else passing

    def _whole_level(self, name: str, level: pd.Series, named: Mask) -> Mask:
        found = set(level[named].dropna())
        if len(found) != 1 or levels.NO_LEVEL in found:
            raise Unanswerable(f"Those values of {name} may overlap others; ask for each on its own.")
        return np.asarray(level.isin(found))

    def _first_level(self, name: str, members: pd.Series, level: pd.Series, passing: Mask) -> Mask:
        passing = passing & (level != levels.TOTAL).to_numpy()
        numbered = sorted(set(level[passing].dropna()) - {levels.NO_LEVEL})
        if not numbered:
            return passing
        first = passing & (level == numbered[0]).to_numpy()
        if (passing & ~first).any():
            finer = f"; add “at {numbered[1].lower()}” for a finer one" if len(numbered) > 1 else ""
            count = members[first].nunique()
            self.data.note(
                f"{name} is read at {numbered[0].lower()} ({count} values that do not overlap){finer}."
            )
        return np.asarray(first)

    def _periods(self, keep: Mask) -> Mask:
        fields = self.data.dataset.fields
        length, label = fields[levels.PERIOD_LENGTH].load(), fields.get(levels.PERIOD_LABEL)
        own = self._on(_TIME, [*self.where, *self.parts])
        if any(
            one.column == levels.PERIOD_LENGTH or (label and one.column == label.name) for one in self.where
        ):
            return keep
        passing = keep & filters.passing(self.all, self._on(_TIME, self.where))
        present = [name for name in levels.LENGTHS if (length[passing] == name).any()]
        if not present or not self.data.dataset.time:
            return keep
        needed = min([12, *map(self._months_in, own), *map(self._months_in, self.groups)])
        chosen = next((name for name in present if levels.LENGTHS[name] <= needed), present[-1])
        dates, rows = fields[self.data.dataset.time].load(), (length == chosen).to_numpy()
        latest = dates[passing & rows].max()
        if not own and not self._is_shown(_TIME) and self.sums:
            rows = rows & (dates == latest).to_numpy()
            when = label.load()[rows].iloc[0] if label else latest.year
            if dates[passing].nunique() > 1:
                self.data.note(f"No period was named, so this is for the latest: {when}.")
            return np.asarray(rows)
        if lacking := sorted(set(dates[passing].dt.year) - set(dates[passing & rows].dt.year)):
            self.data.note(
                f"Left out {wording.listing(lacking, most=4)}, with no figures by {chosen.lower()}."
            )
        if self.sums and not self.parts and self._adds_periods(passing & rows, chosen):
            self.data.note(
                "This adds up several periods: right for a flow such as births, wrong for a stock such as "
                "inhabitants."
            )
        return np.asarray(rows)

    def _months_in(self, item: Filter | Group) -> int:
        """The longest period that can still tell what this filter or group asks for."""
        kinds = {field.kind for field in self.all.fields_in(item.column)}
        if "date" not in kinds:
            return min([12, *(periods.MONTHS_IN.get(kind, 12) for kind in kinds)])
        if isinstance(item, Group):
            return periods.MONTHS_IN.get(item.step, 1) if item.step else 12
        with suppress(Unanswerable):
            asked = [
                periods.parse(str(wording.plain(value)), self.data.fiscal_start) for value in item.values
            ]
            return min([12, *(periods.MONTHS_IN[period.grain] for period in asked)])
        return 12

    def _adds_periods(self, rows: Mask, length: str) -> bool:
        dates = self.data.field(self.data.dataset.time or "").load()[rows]
        if self._is_shown(_TIME) and min(map(self._months_in, self.groups)) <= levels.LENGTHS[length]:
            return False
        return bool(dates.nunique() > 1 or length == "Other")

    def _check_sum(self, figure: str, chosen: Mask) -> None:
        time = self.data.dataset.time
        axes = {name: name for name in self.markers} | ({_TIME: time} if time else {})
        is_added = any(
            self.data.field(name).load()[chosen].nunique() > 1
            for axis, name in axes.items()
            if not self._is_shown(axis) and not self._on(axis, self.parts)
        )
        for field in self.all.fields_in(figure):
            if field.kind != "number" or field.link:
                continue
            if is_added and not levels.adds_up(field.header):
                raise Unanswerable(
                    f"{field.name} cannot be added up; ask for its average, or for each on its own."
                )
            if missing := int(field.load()[chosen].isna().sum()):
                self.data.note(
                    f"The source gives no {field.name} for {wording.counted(missing, 'row')} here."
                )
