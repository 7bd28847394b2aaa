"""The answer that every command and route returns. Outside programs rely on these keys."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from geda_functions.chart import Chart as Chart
from geda_functions.chart import Series as Series
from geda_functions.chart import Value as Value

Status = Literal["answered", "clarify", "unanswerable", "chat", "error"]


class Source(BaseModel):
    workbook: str
    workbook_id: str = ""
    sheet: str
    range: str


class AnswerTable(BaseModel):
    columns: list[str]
    rows: list[list[Value]]
    formats: list[str | None] = []  # an Excel number format for each column, where one is known


class _Edit(BaseModel):
    workbook: str
    workbook_id: str = ""
    sheet: str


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


Edit = Annotated[ColumnEdit | SheetEdit | CellsEdit, Field(discriminator="kind")]


class Code(BaseModel):
    """Code that a model wrote."""

    language: Literal["sql", "python"]
    text: str


class Answer(BaseModel):
    status: Status
    text: str
    value: Value = None
    table: AnswerTable | None = None
    chart: Chart | None = None
    edits: list[Edit] = []
    sources: list[Source] = []
    formula: str | None = None
    notes: list[str] = []
    options: list[str] = []
    planner: str = "builtin"
    elapsed_ms: int = 0
    reading: str = ""  # how the prompt was read, in one line
    show: Literal["text", "table", "chart"] = "text"  # what the pane shows first
    number_format: str | None = None  # of `value`
    functions: list[str] = []  # the five that were retrieved
    plan: dict[str, Any] | None = None  # for `Assistant.rerun`
    code: list[Code] = []
