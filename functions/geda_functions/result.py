"""What a function returns. Edits are values here; a host carries them out later, with consent."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from geda_functions.chart import Chart, Value
from geda_functions.dataset import Indices


@dataclass(frozen=True)
class Heading:
    """What a column of a result holds."""

    key: bool = False  # names the row, where the others measure it
    temporal: bool = False
    currency: str | None = None
    percent: bool = False
    headers: tuple[str, ...] = ()  # the sheet columns behind it


@dataclass(frozen=True, eq=False)
class NewColumn:
    header: str
    rows: Indices  # of the dataset
    values: pd.Series
    heading: Heading
    expression: str | None  # None where no formula could give the values


@dataclass(frozen=True, eq=False)
class NewSheet:
    """Holds the result's table."""

    name: str


@dataclass(frozen=True, eq=False)
class NewValues:
    """Other values for existing cells."""

    dataset: str
    column: str
    rows: Indices
    values: Sequence[Value]


@dataclass(frozen=True, eq=False)
class Result:
    text: str = ""  # one sentence; left empty, it is made from the value or the table
    value: Value = None
    heading: Heading = Heading()  # of the value
    table: pd.DataFrame | None = None
    headings: Mapping[str, Heading] = field(default_factory=dict)
    chart: Chart | None = None
    edits: Sequence[NewColumn | NewSheet | NewValues] = ()
    show: Literal["text", "table", "chart"] | None = None
