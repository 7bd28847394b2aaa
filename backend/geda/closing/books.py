"""A set of books: actuals, and what they are held against, as figures on the same dimensions and months.

A ledger beside a budget, one table with a column for each, and a statement all come to this one form.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from geda.answers import Source
from geda.closing.months import Span
from geda.closing.terms import ACTUAL, Kind, View
from geda.sheets import Box, Sheet

# The columns of a side's figures, beside its dimensions. AMOUNT is FLIP times the cell at ROW and COLUMN of
# its ORIGIN, and holds for MONTHS months from MONTH on. MONTH is missing where there is no date.
AMOUNT, FLIP, MONTH, MONTHS, DAY = "\0amount", "\0flip", "\0month", "\0months", "\0day"
ORIGIN, ROW, COLUMN = "\0origin", "\0row", "\0column"
BLANK = "(blank)"
_MOST_RUNS, _MOST_APART = 200, 6


@dataclass(frozen=True, eq=False)
class Origin:
    """One table that figures come from."""

    workbook_id: str
    workbook: str
    sheet: Sheet
    box: Box
    columns: Mapping[str, int] = field(default_factory=dict)  # of the dimensions that have one
    date: int | None = None  # the column of dates, in a list of transactions
    version: tuple[int, str] | None = None  # a column that tells versions apart, and this one's text in it


@dataclass(frozen=True, eq=False)
class Side:
    """The figures of one version."""

    version: str
    view: View
    table: str
    figures: pd.DataFrame
    origins: Sequence[Origin]
    totals: pd.DataFrame | None = None  # a statement's own subtotals, in the same form
    _flips: dict[str, pd.DataFrame] = field(default_factory=dict, init=False)

    @cached_property
    def covered(self) -> Span | None:
        """From the first month with a figure to the last. Zeros in months to come are no actuals."""
        own = self.figures[self.figures[AMOUNT] != 0] if self.version == ACTUAL else self.figures
        first = own[MONTH].min()
        return None if pd.isna(first) else Span(int(first), int((own[MONTH] + own[MONTHS]).max()) - 1)

    @property
    def texts(self) -> list[str]:
        return [name for name in self.figures if not name.startswith("\0")]

    @cached_property
    def shape(self) -> pd.DataFrame:
        """Which columns hold which months."""
        return self.figures[[ORIGIN, COLUMN, MONTH, MONTHS]].drop_duplicates()

    def flips(self, line: str) -> pd.DataFrame:
        """How each line's cells are turned in each column."""
        if line not in self._flips:
            self._flips[line] = self.figures[[ORIGIN, COLUMN, line, FLIP]].drop_duplicates(
                [ORIGIN, COLUMN, line]
            )
        return self._flips[line]

    def sources(self, figures: pd.DataFrame) -> Iterator[Source]:
        for number, own in (figures if len(figures) else self.figures).groupby(ORIGIN):
            origin, rows = self.origins[number], np.unique(own[ROW])
            is_list = origin.date is not None and len(rows) > 1
            left, right = origin.box[1::2] if is_list else (own[COLUMN].min(), own[COLUMN].max())
            breaks = np.flatnonzero(np.diff(rows) > 1)
            breaks = breaks if len(breaks) < _MOST_RUNS else breaks[:0]
            runs = zip(rows[[0, *breaks + 1]], rows[[*breaks, -1]], strict=True)
            boxes = [Box(int(top), int(left), int(bottom), int(right)).address for top, bottom in runs]
            for address in boxes if len(boxes) <= _MOST_APART else [",".join(boxes)]:
                yield Source(
                    workbook=origin.workbook,
                    workbook_id=origin.workbook_id,
                    sheet=origin.sheet.name,
                    range=address,
                )


@dataclass(frozen=True)
class Item:
    """A line, or a total of lines."""

    label: str
    weights: Mapping[str, float]  # the lines that it adds and subtracts
    kind: Kind | None = None  # None for a profit, and where it is not known
    effect: int = 0  # on profit, as its figure rises; 0 where that is not known
    sign: int = 1  # -1 where it is written as a negative number, as some statements write costs
    is_memo: bool = False  # no part of profit, like a head count


@dataclass(frozen=True, eq=False)
class Books:
    name: str
    title: str
    sides: Sequence[Side]
    dimensions: Sequence[str]  # those that the actuals share with another side
    line: str  # the dimension of accounts
    lines: Mapping[str, Item]
    totals: Mapping[str, Item] = field(default_factory=dict)
    roles: Mapping[str, str] = field(default_factory=dict)  # "revenue", "profit"… → its line or total
    layout: Sequence[str] = ()  # of a statement: its lines and totals from top to bottom
    aliases: Mapping[str, str] = field(default_factory=dict)  # another side's header → the dimension
    measure: str = ""  # the header of a ledger's amounts
    tables: int = 1  # how many tidy tables they come from
    currency: str | None = None
    year_start: int = 1
    by_effect: bool = False  # the statement's own variances are positive where they are favourable
    notes: Sequence[str] = ()
    trouble: str = ""  # why nothing can be worked out from them

    def side(self, version: str, view: View = "") -> Side | None:
        own = [side for side in self.sides if side.version == version]
        fitting = [side for side in own if side.view == view] or [side for side in own if not side.view]
        return next(iter(fitting or own), None)

    @property
    def actual(self) -> Side:
        return self.side(ACTUAL) or self.sides[0]

    @property
    def is_statement(self) -> bool:
        return bool(self.layout)

    @cached_property
    def labels(self) -> dict[str, list[str]]:
        """Of each column of text, in the order in which they first stand."""
        found: dict[str, dict[str, None]] = {}
        for side in sorted(self.sides, key=lambda side: side.version == ACTUAL):
            for name in side.texts:
                found.setdefault(name, {}).update(dict.fromkeys(side.figures[name].unique()))
        return {name: list(found[name]) for name in dict.fromkeys([*self.dimensions, *found])}


def total_of_kind(every: Sequence[Item], lines: Sequence[Item], kind: Kind | None) -> Item:
    """Without a kind it is their profit. Costs are written as most of the books' costs are."""
    effect, sign = way_of(every, kind)
    label = {"cost": "Total costs", "income": "Total income", None: "Profit"}[kind]
    return Item(label, {own.label: own.effect * effect for own in lines}, kind, effect, sign)


def way_of(every: Iterable[Item], kind: Kind | None) -> tuple[int, int]:
    """The effect and the sign of a total of that kind."""
    if kind != "cost":
        return 1, 1
    return (1, -1) if sum(own.sign for own in every if own.kind == "cost") < 0 else (-1, 1)
