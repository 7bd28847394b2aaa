"""The changes that an answer proposes."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from geda.answers.steps import Step
from geda_functions.chart import Value


class _Edit(BaseModel):
    workbook: str
    workbook_id: str = ""
    sheet: str
    description: str = ""  # one sentence, such as "Sorts Sales!A1:F90 by Date."
    reads: list[tuple[str, str]] | None = None  # the sheets and ranges that it was worked out from, if known
    # The sheets that it was worked out from, as they were: workbook id → sheet → digest.
    basis: dict[str, dict[str, str]] = Field(default={}, exclude=True)


class ColumnEdit(_Edit):
    """A new column in empty cells beside a table. Rows count from 1, as in Excel."""

    kind: Literal["column"] = "column"
    header: str
    values: list[Value]
    formulas: list[str | None] | None = None
    column: str  # its letters
    header_row: int
    rows: list[int]  # the sheet row of each value
    number_format: str | None = None


class SheetEdit(_Edit):
    """A new sheet with a header in row 1, or under `preamble` and one empty row."""

    kind: Literal["sheet"] = "sheet"
    columns: list[str]
    rows: list[list[Value]]
    formats: list[str | None] = []
    preamble: list[str] = []


class CellChange(BaseModel):
    cell: str
    old: Value
    new: Value


class CellsEdit(_Edit):
    kind: Literal["cells"] = "cells"
    changes: list[CellChange]


class OperationEdit(_Edit):
    """Any other change. `sheet` and `range` say where to look once it is made."""

    kind: Literal["operation"] = "operation"
    range: str = ""
    steps: list[Step]


Edit = Annotated[ColumnEdit | SheetEdit | CellsEdit | OperationEdit, Field(discriminator="kind")]
