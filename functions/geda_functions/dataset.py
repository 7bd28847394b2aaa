"""What functions compute on: tables of one shape, stacked, with the columns of related tables joined on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal, Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Kind = Literal["text", "number", "date", "boolean", "year", "quarter", "month"]
Grain = Literal["day", "month", "quarter", "year"]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Loader = Callable[[], pd.Series]  # cached by whoever makes it, so unused columns cost nothing

NO_YEAR = 1904  # stands in where months come without a year; a leap year, so that every day exists


class Rates(Protocol):
    def rate(self, source: str, target: str, first: date | None, last: date | None) -> tuple[float, str]:
        """The mean rate over those days, or the latest without any, and whose rate it is."""


@dataclass(frozen=True, eq=False)
class Link:
    """The way from each row to at most one row of another dataset, so a join never multiplies rows."""

    dataset: str
    key: str  # the field on this side
    other_key: str
    rows: Callable[[], Indices]  # -1 where nothing matches


@dataclass(frozen=True, eq=False)
class Field:
    """Text is categorical, dates are datetime64, and everything else is float64."""

    name: str
    kind: Kind
    load: Loader
    header: str = ""  # as the sheet spells it
    currency: str | Loader | None = None  # one for all rows, or each row's own
    percent: bool = False
    additive: bool = True  # False for prices, rates and scores, whose sum means nothing
    identifier: bool = False  # a code, even if written in digits
    exclusive: bool = False  # its values are versions of the same figures, such as Budget and Actual
    grain: Grain = "day"
    until: Loader | None = None  # the last day, where a row holds for a span of years
    skipped: Mapping[int, str] = field(default_factory=dict)  # row → the error or stray text left out
    untidy: Callable[[], Mapping[int, str]] | None = None  # row → the text, where a cell was read otherwise
    readings: Mapping[str, Loader] = field(default_factory=dict)  # where the cells read in two ways
    spellings: Callable[[], Mapping[str, str]] | None = None  # a name spelled in several ways → the usual one
    cells: Callable[[], Indices] | None = None  # where several rows show one cell: a number for each cell
    absent: Loader | None = None  # for each row whose table lacks this column, that workbook's name
    made_of: tuple[str, ...] = ()  # the year, quarter and month fields behind a period
    link: Link | None = None  # set on a joined field, with its name in the other dataset
    per_use: bool = False  # a joined fee or price, due again for every row that points to it
    linked_name: str = ""
    conflicts: Callable[[], Mask] | None = None  # rows whose key has differing values over there

    @property
    def question(self) -> str:
        """What to ask where its `readings` give different answers."""
        *first, last = self.readings
        return f"The answer depends on how {self.name} is written. Is it {', '.join(first)} or {last}?"


@dataclass(frozen=True, eq=False)
class Doubt:
    """Whether some of the rows at hand count. With one reading there is nothing to ask."""

    name: str
    question: str
    readings: Mapping[
        str, tuple[Mask, str]
    ]  # each answer → the rows that it leaves out, and a note to say so


RowCheck = Callable[[Indices, Sequence[str]], Doubt | None]  # from some rows and the fields that group them


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    size: int
    fields: Mapping[str, Field]
    time: str | None = None  # the field that dates a row
    label: str | None = None  # the field that names a row
    is_total: Mask | None = None
    is_repeat: Mask | None = None  # the totals that are a second breakdown of the same whole
    levels: Mapping[str, str] | None = None  # of a statistical table: each category → its column of levels
    checks: Sequence[RowCheck] = ()
    notes: Sequence[str] = ()  # for any answer from it
