"""A tidy table, with the way back from every value to its cell."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from geda.sheets import Box
from geda.tables.texts import Texts

# In the frame: text is an object or str column with stray spaces trimmed, and with spellings that differ
# only in case or accents made one; date is datetime64; all others are float64. A missing value is NA.
# boolean is 0 or 1, month 1 to 12, quarter 1 to 4.
Kind = Literal["text", "number", "date", "boolean", "year", "quarter", "month"]


@dataclass(frozen=True, eq=False)
class Column:
    name: str  # unique in its table; the parts of a header of several rows are joined by spaces
    kind: Kind
    # The sheet column. One for each row where periods ran across the columns. None where the values stand
    # in no cell of their own row: a section heading, or the period from a header.
    at: int | NDArray[np.int64] | None
    currency: str | None = None  # ISO code, where the cells or their format show one
    percent: bool = False  # shown with a percent sign, held as a fraction
    grain: Literal["day", "month", "quarter"] = "day"  # of a date column: "Mar 2024" is its first day
    named: bool = True  # False where the reader made the name up: "Value", "Section", "Column C"
    skipped: Mapping[int, str] = field(default_factory=dict)  # frame row → the error or stray text left out
    # False where a spreadsheet would not see the frame's values in the cells: numbers or dates as text,
    # month names, labels filled down or respelled.
    verbatim: bool = True
    # Where the cells can be read in two ways (day or month first; 1.234): each way's name and values.
    # The frame holds the first.
    readings: Mapping[str, pd.Series] = field(default_factory=dict)
    unit: str = ""  # written after every number ("12 kg"), or "hours" for durations
    # In an unpivoted table, one cell that shows on every period's row: count it once for each sheet row.
    repeated: bool = False


@dataclass(frozen=True, eq=False)
class Table:
    sheet: str
    name: str  # of the Excel Table or range, else the caption right above it, else ""
    box: Box  # header and body
    header_rows: int
    description: Sequence[str]  # the title lines above it
    columns: Sequence[Column]
    frame: pd.DataFrame  # a RangeIndex, in sheet order
    rows: NDArray[np.int64]  # the sheet row of each frame row
    # Frame rows that sum up others: subtotals, totals and the parents of a hierarchy. They keep their labels.
    is_total: NDArray[np.bool_]
    unpivoted: bool = False  # periods ran across the columns, so a sheet row gave several frame rows
    footnotes: Sequence[str] = ()
    notes: Sequence[str] = ()  # for any answer that uses this table: hidden rows, a total that is off
    # Those of the `is_total` rows that are details, but of something already counted: "of which" lines, and
    # a second breakdown of the same whole. They can be summed among themselves. None where there are none.
    is_repeat: NDArray[np.bool_] | None = None
    levels: Sequence[str] | None = None  # of a statistical table: the columns that have a "Level of …"
    # Some text columns once more, by name, in a form that saves hashing each of their cells.
    coded: Mapping[str, Texts] = field(default_factory=dict, repr=False)
