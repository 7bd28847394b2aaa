"""A column's cells sorted by type, and what is made of them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import or_
from typing import Any

import numpy as np
import pandas as pd

from geda.tables.body import texts_of
from geda.tables.cells import BLANK, ERROR, STRING, Cells, Objects
from geda.tables.grid import EMPTY, FILLER, Indexes, Mask, Sorts
from geda.tables.table import Column, Kind
from geda.tables.text import shown
from geda.tables.texts import Texts

_ERROR = re.compile(r"#(?:N/A|DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|SPILL!|CALC!)")
_PROBE = 60  # distinct texts that show whether a parser is worth running on them all


@dataclass
class Habits:
    """What the columns of a table have shown of how its author writes. An ambiguous column follows it."""

    decimal_comma: bool = False  # likely, from how the file was saved
    date1904: bool = False
    decimals: set[str] = field(default_factory=set)
    orders: set[str] = field(default_factory=set)
    marks: frozenset[str] = frozenset()


@dataclass(frozen=True, eq=False)
class Typed:
    column: Column
    values: Any  # an array of floats, datetime64 or objects
    currencies: Objects | None = None  # of each row, where they differ
    note: str = ""
    coded: Texts | None = None  # the values, where every cell holds a text that is read as it stands


class Source:
    """A column's cells by type. Each distinct text is parsed once."""

    def __init__(
        self, cells: Cells, sorts: Sorts, aside: Mask, texts: tuple[Indexes, Texts] | None = None
    ) -> None:
        """`texts` saves finding them again."""
        self.cells, self.aside = cells, aside
        self._types = cells.types * (sorts != EMPTY)
        self._at: dict[tuple[int, ...], Indexes] = {}
        self.text_at, self.coded = texts or texts_of(cells, sorts)
        self.codes, self.texts = self.coded.codes, self.coded.distinct
        # Fillers, errors and the labels of total rows say nothing about what a column holds.
        mute = (sorts == FILLER) | aside
        telling = self.codes[~mute[self.text_at]] if mute.any() else self.codes
        self.weights = np.bincount(telling, minlength=len(self.texts))
        if len(self.texts) < 10_000:
            self.weights[[bool(_ERROR.fullmatch(text)) for text in self.texts]] = 0
        others = np.count_nonzero(self._types) - len(self.text_at) - len(self.of(ERROR))
        self.count = int(self.weights.sum() + others)

    def of(self, *types: int) -> Indexes:
        if types not in self._at:
            self._at[types] = np.flatnonzero(reduce(or_, (self._types == kind for kind in types)))
        return self._at[types]

    def parsed(self, parse: Callable[[str], Any], native: int) -> tuple[list[Any], int]:
        """Each distinct text through `parse`, and how many cells it or their own type accounts for."""
        probe = self.texts[:: max(1, len(self.texts) // _PROBE)]
        if len(probe) < len(self.texts) and native * 2 < self.count and not any(map(parse, probe)):
            return [], native
        results = list(map(parse, self.texts))
        return results, native + int(self.weights[[result is not None for result in results]].sum())

    def rows(self, *types: int) -> Indexes | slice:
        """Like `of`, in the form that is quickest to index with."""
        return slice(None) if len(at := self.of(*types)) == len(self.cells) else at

    def spread(self, results: Sequence[Any], dtype: str = "float64") -> Any:
        """One value for each cell from one for each distinct text."""
        values = np.full(len(self.cells), None if dtype != "float64" else np.nan, dtype)
        if len(results):
            values[self.rows(STRING)] = np.array(results, dtype).take(self.codes)
        return values

    def skipped(self, missing: Mask) -> dict[int, str]:
        at = np.flatnonzero(missing & (self._types != BLANK) & (~self.aside | (self._types == ERROR)))
        return dict(zip(at.tolist(), map(shown, self.cells[at].tolist()), strict=True))


def typed_as(column: Column, source: Source, kind: Kind, values: Any, **more: Any) -> Typed:
    missing = pd.isna(values)
    more.setdefault("verbatim", bool(missing[source.text_at].all()))
    return Typed(replace(column, kind=kind, skipped=source.skipped(missing), **more), values)


def padding(formats: dict[int, str]) -> int:
    """The digits of a format such as 00000, which shows a code with its leading zeros."""
    style = next(iter(formats.values()), "")
    return len(style) if len(style) > 2 and not style.strip("0") else 0
