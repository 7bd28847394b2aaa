"""What a sheet holds besides its values. Calamine gives the values, and a reader for each format the rest."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from geda.hosts.files.values import Values
from geda.sheets import Box, CellError, Position, Region, Sheet
from geda.tables.cells import CellRows
from geda.tables.numbers import format_currency

SAMPLE_CELLS = 8_000  # whose formats are read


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


def sheet_of(values: Values, details: Details) -> Sheet:
    cells, (height, width) = values.cells, values.cells.types.shape
    # Calamine gives an error as an empty cell, and a formula without a value as none at all.
    if errors := {
        at: e for at, e in details.errors.items() if at[0] < height + 10_000 and at[1] < width + 200
    }:
        cells = cells.padded(max(height, max(errors)[0] + 1), max(width, max(at[1] for at in errors) + 1))
    for error in set(errors.values()):
        cells[tuple(np.array([at for at in errors if errors[at] == error]).T)] = error
    return Sheet(
        values.name,
        CellRows(cells),
        formulas=details.formulas,
        merged=details.merged or values.merged,
        regions=details.regions,
        ignored=details.ignored,
        hidden_rows=frozenset(details.hidden_rows),
        indents=details.indents,
        formats=details.formats,
        date1904=details.date1904,
        hidden=values.hidden,
        output=details.output,
        arrays=details.arrays,
        struck_rows=frozenset(details.struck_rows),
    )
