"""The answer that every command and route returns. Outside programs rely on these keys."""

from typing import Any, Literal

from pydantic import BaseModel

from geda.answers.edits import CellChange as CellChange
from geda.answers.edits import CellsEdit as CellsEdit
from geda.answers.edits import ColumnEdit as ColumnEdit
from geda.answers.edits import Edit as Edit
from geda.answers.edits import SheetEdit as SheetEdit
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


class Branch(BaseModel):
    """A line of a tree, such as a cell's precedents. Its cells can be clicked."""

    label: str
    source: Source | None = None
    branches: list["Branch"] = []


class Code(BaseModel):
    """Code that a model wrote."""

    language: Literal["sql", "python"]
    text: str


class StepShown(BaseModel):
    """One step of the plan behind an answer."""

    name: str
    words: str
    code: Code | None = None


class Usage(BaseModel):
    calls: int = 0  # to a model
    prompt_tokens: int = 0
    reply_tokens: int = 0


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
    tree: list[Branch] = []
    offers: list[dict[str, Any]] = []  # where the options are complete readings: the plan of each
    steps: list[StepShown] = []
    usage: Usage | None = None
    model_could_help: bool = False  # the words, not the data, are what the rules failed on
