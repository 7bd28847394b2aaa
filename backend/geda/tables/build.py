"""From a block of cells to a tidy table."""

import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from geda.sheets import UNCALCULATED, column_letters
from geda.tables import words
from geda.tables.blocks import Block
from geda.tables.body import Body
from geda.tables.cells import Cells
from geda.tables.columns import Habits, Typed, read_column
from geda.tables.columns.labels import as_labels
from geda.tables.columns.sides import settled_by_balance
from geda.tables.columns.source import Source
from geda.tables.grid import DATE, EMPTY, NUMBER, TEXT, YEAR, Grid, Indexes, Mask
from geda.tables.headers import header_parts
from geda.tables.outline import fill_labels, find_headings, label_totals, section_columns
from geda.tables.periods import Spread, find_spread
from geda.tables.statistical import is_statistical, label_columns, with_levels
from geda.tables.table import Column, Table
from geda.tables.text import fold, footnote_marks, without_marks
from geda.tables.totals import Totals, find_totals

_SECTIONS = ("Section", "Subsection", "Subsection 2", "Subsection 3")


def build_table(grid: Grid, block: Block, titles: Sequence[str], footnotes: Sequence[str]) -> Table:
    marks = footnote_marks(footnotes)
    span = range(block.box.left, block.box.right + 1)
    body = Body.of(grid, block.rows, span)
    headers = _headers(body, block, span, marks)
    reader = _Reader(
        body, headers, Habits(grid.sheet.decimal_comma, grid.sheet.date1904, marks=marks), block.pairs
    )
    if is_statistical(body, headers):
        every, none = np.arange(len(body)), np.zeros(len(body), bool)
        texts = label_columns(headers)
        own = [reader.labels(at) if at in texts else reader.column(at, none) for at in headers]
        table = _table(grid, block, own, every, 0 * every, Totals(none, none), False, titles, footnotes)
        return with_levels(table)
    fill_labels(body)
    headings, bare = find_headings(body)
    nothing = np.zeros(len(body), bool)
    figures = {at: reader.column(at, nothing) for at in body.columns(NUMBER) if at in headers}
    values = {at: typed.values for at, typed in figures.items() if typed.column.kind == "number"}
    totals = find_totals(body, values, bare, block.totals_rows)
    label_totals(body, totals)
    sections = section_columns(body, headings, totals)

    kept = np.flatnonzero(~bare)
    spread = _spread(body, headers, values)
    # Each frame row's row in the body, and its period: -1 on the row that holds the Total column.
    slots = [*range(len(spread.periods)), *([-1] if spread.totals else [])] if spread else [0]
    source, slot = np.repeat(kept, len(slots)), np.tile(slots, len(kept))
    plain = not spread and len(kept) == len(body)

    typed = [_section(name, labels[source], marks) for name, labels in zip(_SECTIONS, sections, strict=False)]
    spread_columns = (
        {at for places in spread.measures.values() for at in places.values()} if spread else set()
    )
    apart = {*spread_columns, *spread.totals, *spread.dropped} if spread else set()
    read = {
        at: each for at, each in figures.items() if each.column.kind != "text" and not each.column.skipped
    }
    read |= {at: reader.column(at, totals.is_total) for at in headers if at not in read and at not in apart}
    # Once more, now that the columns to their right have shown the author's habits.
    read |= {at: reader.column(at, totals.is_total) for at, each in read.items() if each.column.readings}
    read |= settled_by_balance(read)
    for at in headers:
        if spread and at == min(spread_columns):
            typed += _unpivoted(reader, spread, source, slot, totals.is_total)
        if at in spread_columns or (spread and at in spread.dropped):
            continue
        if spread and at in spread.totals:
            typed.append(
                reader.gathered(
                    reader.blank(at, "number"), source, np.where(slot < 0, at, -1), totals.is_total
                )
            )
        else:
            typed.append(read[at] if plain else _taken(read[at], source, repeated=spread is not None))
    return _table(grid, block, typed, source, slot, totals, spread is not None, titles, footnotes)


def _headers(body: Body, block: Block, span: range, marks: frozenset[str]) -> dict[int, list[str]]:
    """The header cells of each column that has a name or values of its own."""
    grid, headers = body.grid, {}
    for at, parts in zip(span, header_parts(grid, block.header, span), strict=True):
        own_name = bool(block.header) and grid.sorts[block.header[-1], at] != EMPTY
        if own_name or body.sorts[at].any():
            cleaned = (
                re.sub(r"(?<=\S)\s*(?:[*†‡]+|\[\d+\])$", "", without_marks(part, marks)) for part in parts
            )
            headers[at] = [part for part in cleaned if part.strip("-–— ")]
    return headers


class _Reader:
    """Reads the body's columns with their number formats."""

    def __init__(self, body: Body, headers: dict[int, list[str]], habits: Habits, pairs: bool) -> None:
        self.body, self.headers, self.habits, self.pairs = body, headers, habits, pairs

    def blank(self, at: int, kind: Any = "text") -> Column:
        name = " ".join(self.headers[at])
        made_up = (
            ("Label" if at == min(self.headers) else "Value")
            if self.pairs
            else f"Column {column_letters(at)}"
        )
        return Column(name or made_up, kind, at, named=bool(name))

    def column(self, at: int, aside: Mask) -> Typed:
        body = self.body
        cells = body.cells[at]
        if is_label := self.pairs and at == min(self.headers):
            bare = [cell.rstrip(": ") or cell if isinstance(cell, str) else cell for cell in cells.tolist()]
            cells = Cells.of(np.array(bare, object))
        formats = self._formats(body.rows, np.broadcast_to(at, len(body)))
        blank, habits = self.blank(at), deepcopy(self.habits)  # reading a column adds to them
        typed, self.habits = body.once(
            at,
            (blank.name, blank.named, self.pairs, aside.tobytes(), tuple(formats.items()), repr(habits)),
            lambda: (
                read_column(
                    blank,
                    Source(cells, body.sorts[at], aside, None if is_label else body.texts(at)),
                    formats,
                    habits,
                ),
                habits,
            ),
        )
        column = typed.column
        if not column.named and column.kind in ("year", "quarter", "month", "date"):
            column = replace(column, name=column.kind.title())
        if at in body.grid.covered_columns or (at in body.inherited and (body.inherited[at] & ~aside).any()):
            column = replace(column, verbatim=False)
        return replace(typed, column=column)

    def labels(self, at: int) -> Typed:
        source = Source(self.body.cells[at], self.body.sorts[at], np.zeros(len(self.body), bool))
        return as_labels(self.blank(at), source, {}, self.habits)

    def gathered(self, column: Column, source: Indexes, places: Indexes, aside: Mask) -> Typed:
        """A column whose cells lie in several sheet columns. A place of -1 is no cell."""
        grid, rows = self.body.grid, self.body.rows[source]
        sorts = np.where(places >= 0, grid.sorts[rows, places], EMPTY).astype(np.uint8)
        self.habits = deepcopy(self.habits)  # the grid may have kept the present ones
        return read_column(
            column,
            Source(grid.cells[rows, places], sorts, aside[source]),
            self._formats(rows, places),
            self.habits,
        )

    def _formats(self, rows: Indexes, places: Indexes) -> dict[int, str]:
        formats = self.body.grid.sheet.formats
        reach = int(np.searchsorted(rows, self.body.grid.last_formatted_row, side="right"))
        positions = enumerate(zip(rows[:reach].tolist(), places[:reach].tolist(), strict=True))
        return {index: formats[position] for index, position in positions if position in formats}


def _spread(body: Body, headers: dict[int, list[str]], values: dict[int, Any]) -> Spread | None:
    def holds_figures(at: int) -> bool:
        sorts = body.sorts[at]
        return at in values or (body.usual[at] != DATE and (sorts >= YEAR).sum() >= (sorts == TEXT).sum())

    names = [fold(" ".join(parts)) for parts in headers.values()]
    if "q1" in names and any(map(words.RESPONDENT.search, names)):
        return None
    able = {at: parts for at, parts in headers.items() if holds_figures(at)}
    sample = {at: values[at][:200] if at in values else np.full(min(200, len(body)), np.nan) for at in able}
    return find_spread(able, sample) if values else None


def _unpivoted(reader: _Reader, spread: Spread, source: Indexes, slot: Indexes, aside: Mask) -> list[Typed]:
    typed = [
        Typed(column, np.append(values, np.array([None], values.dtype))[slot])
        for column, values in spread.columns()
    ]
    for name, places in spread.measures.items():
        at = np.array([*(places.get(period, -1) for period in spread.periods), -1])[slot]
        # A row without a cell of this measure points at the measure's first column, where it reads nothing.
        column = Column(
            name or "Value", "number", np.where(at < 0, min(places.values()), at), named=bool(name)
        )
        typed.append(reader.gathered(column, source, at, aside))
    return typed


def _section(name: str, labels: Any, marks: frozenset[str]) -> Typed:
    distinct = {label: without_marks(label, marks) for label in set(labels.tolist()) if label}
    values = np.array([distinct.get(label) for label in labels.tolist()], object)
    return Typed(Column(name, "text", None, named=False, verbatim=False), values)


def _taken(typed: Typed, source: Indexes, repeated: bool) -> Typed:
    column = typed.column
    rows = np.flatnonzero(np.isin(source, list(column.skipped))).tolist()
    column = replace(
        column,
        skipped={row: column.skipped[int(source[row])] for row in rows},
        readings={way: values.iloc[source].reset_index(drop=True) for way, values in column.readings.items()},
        repeated=repeated,
    )
    currencies = None if typed.currencies is None else typed.currencies[source]
    return Typed(column, typed.values[source], currencies, typed.note)


def _table(
    grid: Grid,
    block: Block,
    typed: list[Typed],
    source: Indexes,
    slot: Indexes,
    totals: Totals,
    unpivoted: bool,
    titles: Sequence[str],
    footnotes: Sequence[str],
) -> Table:
    mixed = next((each.currencies for each in typed if each.currencies is not None), None)
    if mixed is not None:
        typed = [*typed, Typed(Column("Currency", "text", None, named=False, verbatim=False), mixed)]
    columns = _with_unique_names([each.column for each in typed])
    series = [pd.Series(each.values, dtype=each.values.dtype, copy=False) for each in typed]
    frame = pd.DataFrame(
        {column.name: values for column, values in zip(columns, series, strict=True)}, copy=False
    )
    rows = block.rows[source]
    notes = [*totals.notes, *(each.note for each in typed if each.note), *_notes(grid, block, columns)]
    return Table(
        sheet=grid.sheet.name,
        name=without_marks(block.name, footnote_marks(footnotes)),
        box=block.box,
        header_rows=block.header_rows,
        description=titles,
        columns=columns,
        frame=frame,
        rows=rows,
        is_total=totals.is_total[source] | (slot < 0),
        unpivoted=unpivoted,
        coded={column.name: each.coded for column, each in zip(columns, typed, strict=True) if each.coded},
        footnotes=footnotes,
        notes=notes,
        is_repeat=totals.is_repeat[source] & (slot >= 0) if totals.is_repeat.any() else None,
    )


def _with_unique_names(columns: list[Column]) -> list[Column]:
    """The sheet's own names come first; a second "Amount" is "Amount 2"."""
    names: dict[int, str] = {}
    reserved, taken = {fold(column.name) for column in columns}, set()
    for index in sorted(
        range(len(columns)), key=lambda at: not (columns[at].named and columns[at].at is not None)
    ):
        name, number = columns[index].name, 1
        while fold(name) in taken or (number > 1 and fold(name) in reserved):
            number += 1
            name = f"{columns[index].name} {number}"
        taken.add(fold(name))
        names[index] = name
    return [replace(column, name=names[index]) for index, column in enumerate(columns)]


def _notes(grid: Grid, block: Block, columns: list[Column]) -> list[str]:
    notes = list(block.notes)
    if covered := [
        c.name for c in columns if c.kind == "number" and type(c.at) is int and c.at in grid.covered_columns
    ]:
        notes.append(f"A merged cell of {', '.join(covered)} counts once; the values under it are left out.")
    hidden = int(np.isin(block.rows, list(grid.sheet.hidden_rows)).sum()) if grid.sheet.hidden_rows else 0
    if hidden:
        notes.append(f"{hidden:,} hidden or filtered {'row is' if hidden == 1 else 'rows are'} included.")
    missing = [column.name for column in columns if UNCALCULATED.code in column.skipped.values()]
    if missing:
        notes.append(
            f"Formulas in {', '.join(missing)} were saved without their results and are left out; "
            "open the file in Excel and save it to get them."
        )
    return notes
