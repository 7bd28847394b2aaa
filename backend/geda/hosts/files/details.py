"""What a sheet holds besides its values. Calamine gives the values, and a reader for each format the rest."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from io import BytesIO
from itertools import islice
from typing import Any

import numpy as np
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from geda.progress import Progress
from geda.sheets import Box, CellError, Position, Region, Sheet
from geda.tables.cells import CellRows, Cells
from geda.tables.numbers import format_currency

SAMPLE_CELLS = 8_000  # whose formats are read
_BATCH_CELLS = 20_000

Values = Any  # a sheet as calamine holds it


@dataclass
class Details:
    formulas: Mapping[Position, str] = field(default_factory=dict)
    errors: dict[Position, CellError] = field(default_factory=dict)
    hidden_rows: set[int] = field(default_factory=set)
    struck_rows: set[int] = field(default_factory=set)
    formats: dict[Position, str] = field(default_factory=dict)
    indents: dict[Position, int] = field(default_factory=dict)
    merged: list[Box] = field(default_factory=list)  # where calamine does not give them
    regions: list[Region] = field(default_factory=list)
    ignored: list[Box] = field(default_factory=list)
    arrays: dict[Position, Box] = field(default_factory=dict)
    date1904: bool = False
    output: bool = False


@dataclass
class Looks:
    """What each of a workbook's cell styles says of a value's meaning, by the style's number."""

    formats: dict[int, str]
    indents: dict[int, int]
    struck: set[int]

    def __post_init__(self) -> None:
        money = {style: code for style in self.formats if (code := format_currency(self.formats[style]))}
        # Where a workbook shows several currencies, a sample could miss the rows that are in another.
        self.everywhere = {*self.indents, *self.struck, *(money if len(set(money.values())) > 1 else ())}

    def note(self, details: Details, at: Position, style: int) -> None:
        if style in self.formats:
            details.formats[at] = self.formats[style]
        if style in self.indents:
            details.indents[at] = self.indents[style]
        if style in self.struck:
            details.struck_rows.add(at[0])


def load_values(data: bytes) -> list[tuple[Values, bool]]:
    """Each worksheet, and whether it is hidden. A very hidden one is an add-in's own storage."""
    with CalamineWorkbook.from_filelike(BytesIO(data)) as book:
        return [
            (book.get_sheet_by_name(sheet.name), sheet.visible == SheetVisibleEnum.Hidden)
            for sheet in book.sheets_metadata
            if sheet.visible != SheetVisibleEnum.VeryHidden and sheet.typ == SheetTypeEnum.WorkSheet
        ]


def extent(values: Values) -> tuple[int, int]:
    return (values.end[0] + 1, values.end[1] + 1) if values.end else (0, 0)


def sheet_of(values: Values, hidden: bool, details: Details, progress: Progress) -> Sheet:
    height, width = extent(values)
    # Calamine gives an error as an empty cell, and a formula without a value as none at all.
    errors = {at: e for at, e in details.errors.items() if at[0] < height + 10_000 and at[1] < width + 200}
    size = [max([end, *(at[axis] + 1 for at in errors)]) for axis, end in enumerate((height, width))]
    cells = Cells.of_rows(_batches(values, progress), *size)
    for error in set(errors.values()):
        cells[tuple(np.array([at for at in errors if errors[at] == error]).T)] = error
    return Sheet(
        values.name,
        CellRows(cells),
        formulas=details.formulas,
        merged=details.merged or [Box(*first, *last) for first, last in values.merged_cell_ranges or ()],
        regions=details.regions,
        ignored=details.ignored,
        hidden_rows=frozenset(details.hidden_rows),
        indents=details.indents,
        formats=details.formats,
        date1904=details.date1904,
        hidden=hidden,
        output=details.output,
        arrays=details.arrays,
        struck_rows=frozenset(details.struck_rows),
    )


def _batches(values: Values, progress: Progress) -> Iterator[list[list[Any]]]:
    """From A1. Calamine's rows start at the first filled column."""
    if not values.end:
        return
    rows, margin = values.iter_rows(), [""] * values.start[1]
    while batch := list(islice(rows, 1 + _BATCH_CELLS // extent(values)[1])):
        progress.check()
        yield [margin + row for row in batch] if margin else batch
