"""The rectangles of cells that a formula reads: a table's rows without its subtotals."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from geda.catalog.catalog import Entry
from geda.catalog.parts import Part
from geda.plans.proving.syntax import TOO_INVOLVED, Inexpressible, is_own_criterion, unwild
from geda.sheets import UNCALCULATED, Cell, column_letters
from geda.tables.table import Column
from geda.tables.text import fold
from geda_functions import Data, Filter, Rows
from geda_functions.dataset import Indices
from geda_functions.engine import expressions, filters

FEW_ROWS = 50_000  # cells are looked at one by one only in tables up to this size
_MOST_BLOCKS = 40


@dataclass
class Viewpoint:
    """Where the formula will stand. Other workbooks, and other sheets, are named."""

    workbook_id: str | None
    sheet: str | None = None
    named: dict[str, str] = field(default_factory=dict)  # the workbooks read so far, by id

    def prefix(self, part: Part) -> str:
        self.named[part.workbook_id] = part.workbook
        if len(set(self.named.values())) < len(self.named):
            raise Inexpressible("two of the workbooks have the same name")
        here, sheet = part.workbook_id == self.workbook_id, part.table.sheet
        if here and sheet == self.sheet:
            return ""
        if here and re.fullmatch(r"[A-Za-z]{4,}[0-9]*|[A-Za-z]{3}", sheet) and sheet.upper() not in _RESERVED:
            return f"{sheet}!"
        if not here and re.search(r"[\[\]]", part.workbook):
            raise Inexpressible("Excel cannot refer to a workbook with brackets in its name")
        return "'" + (sheet if here else f"[{part.workbook}]{sheet}").replace("'", "''") + "'!"


_RESERVED = ("TRUE", "FALSE")


@dataclass(frozen=True, eq=False)
class Block:
    entry: Entry
    data: Data
    view: Viewpoint
    number: int  # of the part
    local: Indices  # its rows in the part's frame

    @property
    def part(self) -> Part:
        return self.entry.stack.parts[self.number]

    @cached_property
    def index(self) -> Indices:
        return np.asarray(self.local + self.entry.stack.starts[self.number], dtype=np.intp)

    @cached_property
    def span(self) -> tuple[int, int]:
        rows = self.part.table.rows
        ends = rows[self.local] if self.part.table.unpivoted else rows[self.local[[0, -1]]]
        return int(ends.min()) + 1, int(ends.max()) + 1

    def passing(self, run: Sequence[Filter]) -> np.ndarray:
        return filters.passing(Rows(self.data, self.index), run)

    def values(self, name: str) -> pd.Series:
        values, first, last = self.data.field(name).load(), self.index[0], self.index[-1]
        return (
            values.iloc[first : last + 1] if last - first + 1 == len(self.index) else values.iloc[self.index]
        )

    def has_blanks(self, name: str) -> bool:
        return self.span[1] - self.span[0] >= len(self.local) or bool(self.values(name).isna().any())

    def column(self, name: str) -> Column:
        column = self.entry.stack.columns[name][self.number] if name in self.entry.stack.columns else None
        if column is None or column.at is None or (self.part.table.unpivoted and isinstance(column.at, int)):
            raise Inexpressible(f"{name} has no cell of its own in each row")
        if column.readings:
            raise Inexpressible(f"the cells of {name} are text that can be read in two ways")
        return column

    def plain(self, name: str, errors: bool = False) -> str:
        """The range of a column whose cells hold just what GEDA read. `errors` puts up with error values."""
        column = self.column(name)
        if not column.verbatim or column.kind == "boolean":
            raise Inexpressible(f"the cells of {name} need tidying before Excel can calculate with them")
        if UNCALCULATED.code in column.skipped.values() or (not errors and self.has_errors(name)):
            raise Inexpressible(f"some cells of {name} hold errors")
        return self.range(name)

    def has_errors(self, name: str) -> bool:
        return any(text.startswith("#") for text in self.column(name).skipped.values())

    def letters(self, name: str) -> tuple[str, str]:
        at = self.column(name).at
        assert at is not None
        places = np.atleast_1d(at if isinstance(at, int) else at[self.local])
        sheet_rows = self.span[1] - self.span[0] + 1
        if places.min() < 0 or (np.ptp(places) and (np.ptp(places) + 1) * sheet_rows != len(places)):
            raise Inexpressible(TOO_INVOLVED)
        return column_letters(int(places.min())), column_letters(int(places.max()))

    def range(self, name: str) -> str:
        left, right = self.letters(name)
        first, last = f"${left}${self.span[0]}", f"${right}${self.span[1]}"
        return self.view.prefix(self.part) + (first if first == last else f"{first}:{last}")

    def cells(self, name: str, among: np.ndarray | slice = slice(None)) -> list[Cell]:
        at, local = self.column(name).at, self.local[among]
        if len(local) > FEW_ROWS:
            raise Inexpressible(f"the cells of {name} need tidying before Excel can match them")
        assert at is not None
        places = [at] * len(local) if isinstance(at, int) else at[local].tolist()
        return list(map(self.part.sheet.cell, self.part.table.rows[local].tolist(), places))

    def joined(self, name: str) -> "Joined":
        """The way to a joined column, where Excel would match the same keys as GEDA did."""
        link = self.data.field(name).link
        assert link
        other = next(join.other for join in self.entry.joins if join.other.name == link.dataset)
        numbers = np.zeros(1, dtype=int)
        if len(other.stack.parts) > 1:
            matches = link.rows()[self.index]
            numbers = np.unique(np.searchsorted(other.stack.starts, matches[matches >= 0], side="right") - 1)
        data = Data(other.dataset, self.data.rates, self.data.today, self.data.fiscal_start)
        there = [b for number in numbers.tolist() for b in _rectangles(other, data, self.view, number, None)]
        if len(there) != 1 or there[0].part.table.unpivoted or len(there[0].local) > FEW_ROWS:
            raise Inexpressible(f"{link.dataset} is no plain list to look values up in")
        theirs = there[0].values(link.other_key).dropna()
        own = self.data.field(link.key)
        if own.kind != data.field(link.other_key).kind or not theirs.is_unique:
            raise Inexpressible(f"Excel would not match {link.key} with {link.dataset} row for row")
        texts: list[str] = []
        if own.kind == "text":
            texts = own.load().cat.categories[: FEW_ROWS + 1].tolist()
            exact = {str(cell).casefold() for cell in there[0].cells(link.other_key)}
            near = set(map(fold, exact))
            spelled = texts if len(self.entry.stack.parts) == 1 else set(map(str, self.cells(link.key)))
            if len(texts) > FEW_ROWS or any(
                unwild(text) != text or (text.casefold() not in exact and fold(text) in near)
                for text in spelled
            ):
                raise Inexpressible(f"Excel would not match {link.key} with {link.dataset} as GEDA does")
        self.plain(link.key)
        keys = there[0].plain(link.other_key)
        return Joined(there[0], self.data.field(name).linked_name, link.key, keys, texts + theirs.tolist())


@dataclass(frozen=True)
class Joined:
    block: Block  # the list over there
    name: str  # the column's name there
    key: str  # the key on this side
    keys: str  # the range of the keys there
    all_keys: list[object]

    def matching(self, block: Block) -> str:
        """The arguments with which COUNTIFS and SUMIFS find the match of each of a block's rows."""
        if not all(is_own_criterion(key) for key in self.all_keys if isinstance(key, str)):
            raise Inexpressible(f"Excel would read some values of {self.key} as numbers")
        return f"{self.keys},{block.plain(self.key)}"


def details_of(entry: Entry, data: Data, view: Viewpoint, number: int) -> list[Block]:
    return list(_rectangles(entry, data, view, number, None))


def blocks_of(
    entry: Entry, data: Data, view: Viewpoint, where: Sequence[Filter]
) -> list[tuple[Block, list[list[Filter]]]]:
    """Each block, with the conditions to test in it. Those on files, sections and headers pick the cells."""
    stack, found = entry.stack, []
    runs = filters.alternatives(where)
    of_files = [run for run in runs if all(_is_fact(entry, item.column) for item in run)]
    wanted = filters.passing(Rows(data, stack.starts[:-1]), [item for run in of_files for item in run])
    runs = [run for run in runs if run not in of_files]
    small = stack.dataset.size <= FEW_ROWS
    selected = None
    for number in np.flatnonzero(wanted).tolist():
        table = stack.parts[number].table
        whole = Block(entry, data, view, number, np.arange(len(table.frame)))
        placing = [run for run in runs if all(_is_positional(whole, item.column) for item in run)]
        if placing and not small:
            raise Inexpressible("its labels do not stand in every row")
        keep = ~table.is_total
        if small and (placing or table.is_total.any() or len(stack.parts) > 1):
            selected = data.select(where, may_be_empty=True).index if selected is None else selected
            chosen = np.isin(whole.index, selected)
            if len(selected) and not chosen.any():
                continue
            keep = (keep | chosen) & whole.passing([item for run in placing for item in run])
        elif any("is a total in the sheet" in note for note in data.notes):
            raise Inexpressible(TOO_INVOLVED)
        blocks = list(_rectangles(entry, data, view, number, keep))
        if len(blocks) > 1 and selected is not None and len(selected):
            blocks = [block for block in blocks if np.isin(block.index, selected).any()]
        found += [(block, [run for run in runs if run not in placing]) for block in blocks]
    if not 0 < len(found) <= _MOST_BLOCKS:
        raise Inexpressible("its cells are too scattered")
    return found


def _is_fact(entry: Entry, name: str) -> bool:
    field = entry.stack.fields.get(name)
    return field is not None and all(own in entry.stack.facts for own in field.made_of or [name])


def _is_positional(block: Block, expression: str) -> bool:
    """Whether a label is told by where a cell stands: under a heading, or in a period's column."""
    fields, stack = block.data.dataset.fields, block.entry.stack
    if block.part.table.unpivoted:
        names = expressions.names(expressions.parse(expression, fields))
        return all(fields[name].kind != "number" for name in names)
    if expression not in stack.fields:
        return False
    names = [name for name in fields[expression].made_of or [expression] if name in stack.columns]
    for name in names:
        column = stack.columns[name][block.number]
        if column and column.at is None:
            return True
        if column and not column.verbatim and column.kind != "number" and len(block.local) <= FEW_ROWS:
            known = block.values(name).notna().to_numpy() & ~block.part.table.is_total
            if not column.readings and any(cell in (None, "") for cell in block.cells(name, known)):
                return True
    return False


def _rectangles(
    entry: Entry, data: Data, view: Viewpoint, number: int, keep: np.ndarray | None
) -> Iterator[Block]:
    table = entry.stack.parts[number].table
    local = np.flatnonzero(~table.is_total if keep is None else keep)
    if not len(local):
        return
    if not table.unpivoted:
        unbroken = table.rows[local[-1]] - table.rows[local[0]] + 1 == len(local)
        pieces = [local] if unbroken else np.split(local, np.flatnonzero(np.diff(table.rows[local]) != 1) + 1)
    elif len(table.frame) > FEW_ROWS:
        raise Inexpressible("its cells are too scattered")
    else:
        pieces = _across(local, table.rows, [c.at for c in table.columns if isinstance(c.at, np.ndarray)])
    for piece in pieces[: _MOST_BLOCKS * 50]:
        yield Block(entry, data, view, number, piece)
    if len(pieces) > _MOST_BLOCKS * 50:
        raise Inexpressible("its cells are too scattered")


def _across(local: Indices, rows: np.ndarray, spread: list[np.ndarray]) -> list[Indices]:
    """Runs of neighbouring periods, joined with the same run in the rows below."""
    if not spread:
        raise Inexpressible(TOO_INVOLVED)
    at = spread[0]
    local = local[np.lexsort((at[local], rows[local]))]
    strips = np.split(local, np.flatnonzero((np.diff(rows[local]) != 0) | (np.diff(at[local]) != 1)) + 1)
    open_ends: dict[tuple[int, int, int], list[Indices]] = {}
    for strip in strips:
        row, left, right = int(rows[strip[0]]), int(at[strip[0]]), int(at[strip[-1]])
        open_ends[row, left, right] = [*open_ends.pop((row - 1, left, right), []), strip]
    return [np.sort(np.concatenate(strips)) for strips in open_ends.values()]
