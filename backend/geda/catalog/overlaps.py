"""Rows that stand in two of the stacked tables, as when two exports cover some of the same days."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple
from weakref import proxy

import numpy as np
import pandas as pd

from geda.catalog.parts import Part, plain_words
from geda_functions.dataset import Doubt, Field, Indices, Mask
from geda_functions.engine import wording

if TYPE_CHECKING:
    from geda.catalog.stack import Stack

_MIX = np.uint64(0x9E3779B97F4A7C15)
_FEW_COLUMNS = 3  # with fewer, and no date, rows are often alike by chance


class _Found(NamedTuple):
    first: Indices  # for each row, the first that is the same record; most rows give themselves
    differs: Mask  # from that first row, in some column
    key: str | None  # the column that identifies a record


class Overlaps:
    """Nothing is compared until rows of several tables are asked for."""

    def __init__(self, stack: "Stack") -> None:
        self._stack: Stack = proxy(stack)

    def __call__(self, rows: Indices, groups: Sequence[str]) -> Doubt | None:
        stack = self._stack
        if not len(rows) or self._part[rows.min()] == self._part[rows.max()] or self._found is None:
            return None
        found = self._found
        # A breakdown by file or sheet counts each of them whole.
        apart = [stack.fields[name].load().array.take(rows) for name in groups if name in stack.facts]
        records = pd.DataFrame(dict(enumerate([found.first[rows], *apart])))
        later, earlier = (records.duplicated(keep=keep).to_numpy() for keep in ("first", "last"))
        if not later.any():
            return None
        parts = [stack.parts[number] for number in np.unique(self._part[rows[later | earlier]])]
        names, count = _names(parts), wording.counted(int(later.sum()), "row")
        where = wording.listing(names, most=4)
        name = f"Overlap in {stack.dataset.name}"
        both = {"Count them in each": (np.zeros(len(rows), bool), f"Counted {count} again, as you told me.")}
        if found.differs[rows[later | earlier]].any():
            return Doubt(
                name,
                f"{where} share {count} by {found.key}, with some different values. Which should count?",
                {
                    f"Those of {names[-1]}": (earlier, f"Took the {count} that {where} share from the last."),
                    f"Those of {names[0]}": (later, f"Took the {count} that {where} share from the first."),
                    **both,
                },
            )
        by = f" with the same {found.key}" if found.key else ""
        once = {"Count them once": (later, f"{where} share {count}{by}; each is counted once.")}
        sure = found.key and self._is_dated and len(set(map(_occasion, parts))) == 1
        return Doubt(name, f"{where} share {count}{by}. Count them once?", once if sure else once | both)

    @cached_property
    def _part(self) -> Indices:
        return np.repeat(np.arange(len(self._stack.parts)), np.diff(self._stack.starts))

    @cached_property
    def _fields(self) -> list[Field]:
        """Those that every table has. Figures come first: they need no loading, and tell most rows apart."""
        shared = (self._stack.fields[name] for name, columns in self._stack.columns.items() if all(columns))
        return sorted(shared, key=lambda field: field.kind == "text")

    @cached_property
    def _is_dated(self) -> bool:
        return any(field.kind == "date" and field.grain == "day" for field in self._fields)

    @cached_property
    def _found(self) -> _Found | None:
        stack = self._stack
        # Budget and actual figures may agree, and so may January's and February's if no row has a date.
        settings = [
            (
                about.scenario,
                about.country,
                *(() if self._is_dated else (about.first_year, about.quarter, about.month)),
            )
            for about in (part.metadata for part in stack.parts)
        ]
        if len(set(settings)) == len(settings):
            return None
        seeds = np.array([settings.index(setting) for setting in settings], np.uint64)[self._part]
        everything = np.arange(stack.dataset.size)
        details = everything if stack.dataset.is_total is None else everything[~stack.dataset.is_total]
        first, differs = everything.copy(), np.zeros(len(everything), bool)
        key = next((field for field in self._fields if self._identifies(field)), None)
        rows, earlier = self._alike(details, seeds, self._fields)
        kept = slice(None) if key else self._are_no_chance(rows, earlier)
        first[rows[kept]] = earlier[kept]
        if key:
            periods = [field for field in self._fields if field.kind in ("year", "quarter", "month")]
            keyed = details[key.load().notna().to_numpy()[details]]
            rows, earlier = self._alike(keyed, seeds, [key, *periods])
            kept, same = self._are_one_record(rows, earlier, key)
            first[rows[kept]], differs[rows[kept & ~same]] = earlier[kept], True
        return _Found(first, differs, key.name if key else None) if (first != everything).any() else None

    def _identifies(self, field: Field) -> bool:
        columns = zip(self._stack.parts, self._stack.columns[field.name], strict=True)
        values = (
            part.table.frame[column.name][~part.table.is_total].dropna() for part, column in columns if column
        )
        return field.identifier and all(len(own) and own.is_unique for own in values)

    def _alike(self, rows: Indices, seeds: np.ndarray, fields: Sequence[Field]) -> tuple[Indices, Indices]:
        """The rows that an earlier table has too, and that row. Two in one table need two in the other."""
        hashes = seeds[rows]
        for field in fields:
            hashes = pd.util.hash_array(hashes * _MIX + _bits(field, rows))
            if field.kind == "text" or field is fields[-1] or field is self._last_figure:
                again = pd.Series(hashes).duplicated(keep=False).to_numpy()
                rows, hashes = rows[again], hashes[again]
            if not len(rows):
                return rows, rows
        turn = pd.Series(rows).groupby([hashes, self._part[rows]]).cumcount().to_numpy()
        earlier = pd.Series(rows).groupby([hashes, turn]).transform("first").to_numpy()
        return rows[rows != earlier], earlier[rows != earlier]

    @cached_property
    def _last_figure(self) -> Field | None:
        return next((field for field in reversed(self._fields) if field.kind != "text"), None)

    def _are_no_chance(self, rows: Indices, earlier: Indices) -> Mask:
        """Most of a table, or a stretch at its start or end, and not a like sale here and there."""
        stack, kept = self._stack, np.zeros(len(rows), bool)
        pairs = pd.Series(rows).groupby([self._part[rows], self._part[earlier]]).indices
        for numbers, at in pairs.items():
            for number, own in zip(numbers, (rows[at], earlier[at]), strict=True):
                details = stack.starts[number] + np.flatnonzero(~stack.parts[number].table.is_total)
                at_edge = own.max() == details[len(at) - 1] or own.min() == details[-len(at)]
                telling = len(at) * (len(self._fields) + 2 * self._is_dated) > 2 * _FEW_COLUMNS
                most = 2 * len(at) > len(details) and len(at) > 1
                kept[at] |= most or (at_edge and telling and len(self._fields) >= _FEW_COLUMNS)
        return kept

    def _are_one_record(self, rows: Indices, earlier: Indices, key: Field) -> tuple[Mask, Mask]:
        """Two branches may both number their invoices from 1. Also gives which are the same throughout."""
        others = [field for field in self._fields if field is not key]
        if not len(rows) or not others:
            return np.ones(len(rows), bool), np.ones(len(rows), bool)
        agree = np.array([_bits(field, rows) == _bits(field, earlier) for field in others])
        alike = agree.mean(axis=0) > 0.5
        if (time := self._stack.dataset.time) in (names := [field.name for field in others]):
            alike &= agree[names.index(time)]
        usual = pd.Series(alike).groupby([self._part[rows], self._part[earlier]]).transform("mean").to_numpy()
        return usual >= 0.5, np.asarray(agree.all(axis=0))


def _bits(field: Field, rows: Indices) -> np.ndarray:
    values = field.load()
    if field.kind == "text":
        return np.asarray(values.cat.codes.to_numpy()[rows].astype(np.int64).view(np.uint64))
    if field.kind == "date":
        return np.asarray(values.to_numpy()[rows].astype("datetime64[us]").view(np.uint64))
    return np.asarray(np.nan_to_num(values.to_numpy()[rows].round(9) + 0.0, nan=-np.pi).view(np.uint64))


def _occasion(part: Part) -> object:
    """Equal for "export" and "export (1)", but not for January's and February's, nor for two branches."""
    words = {word.casefold() for name in part.names.values() for word in plain_words(name)} - {"copy", "of"}
    numbered = part.table.sheet if part.table.sheet != part.names["File"][:31].strip() else ""
    return frozenset(words), part.metadata.quarter, part.metadata.month, numbered


def _names(parts: Sequence[Part]) -> list[str]:
    """The shortest that tell them apart."""
    ways = (
        [part.workbook for part in parts],
        [part.table.sheet for part in parts],
        [f"{part.workbook}, {part.table.sheet}!{part.table.box.address}" for part in parts],
    )
    numbered = [f"{part.workbook} ({number})" for number, part in enumerate(parts, 1)]
    return next((names for names in ways if len(set(names)) == len(names)), numbered)
