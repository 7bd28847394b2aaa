"""The steps that a host carries out. Every operation compiles to these, and the set is closed.

A step acts on one sheet of one workbook, as the steps before it leave it. `range` is A1 text without a sheet.
Rows and columns count from 0. Formulas are English, with the leading =, and without _xlfn prefixes.
They are kept for Redo, so they are a stored format.
"""
# ruff: noqa: RUF012 (pydantic copies these defaults)

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from geda.answers.looks import ChartLook, ChartSeries, Frozen, Look
from geda.sheets import Box, Position

Axis = Literal["rows", "columns"]
Span = tuple[int, int]  # the first and the last
Summary = Literal["sum", "count", "average", "min", "max"]


@dataclass(frozen=True, slots=True)
class Formula:
    """As if typed into today's Excel: it works on arrays, and may spill."""

    formula: str


@dataclass(frozen=True, slots=True)
class Moment:
    """A date. A cell without a date format is given one."""

    moment: datetime


Entry = bool | int | float | str | Formula | Moment | None  # text is always text, and None empties the cell


class _OnSheet(Frozen):
    sheet: str


class _OnRange(_OnSheet):
    range: str

    @property
    def box(self) -> Box:
        return Box.parse(self.range)


class Run(Frozen):
    """Cells below each other."""

    top: int
    column: int
    entries: list[Entry]

    @property
    def box(self) -> Box:
        return Box(self.top, self.column, self.top + len(self.entries) - 1, self.column)


class Write(_OnSheet):
    """Cells keep their look, except that one formatted as text becomes General for a number or formula."""

    step: Literal["write"] = "write"
    runs: list[Run]

    @classmethod
    def of(cls, sheet: str, cells: Mapping[Position, Entry]) -> "Write":
        runs: list[tuple[int, int, list[Entry]]] = []
        following = None
        for column, row in sorted((column, row) for row, column in cells):
            if (row, column) != following:
                runs.append((row, column, []))
            runs[-1][2].append(cells[row, column])
            following = row + 1, column
        made = [Run.model_construct(top=top, column=column, entries=own) for top, column, own in runs]
        return cls.model_construct(sheet=sheet, runs=made)

    def cells(self) -> Iterator[tuple[Position, Entry]]:
        for run in self.runs:
            for row, entry in enumerate(run.entries, run.top):
                yield (row, run.column), entry


class ClearLook(_OnRange):
    step: Literal["clear_look"] = "clear_look"


class SetLook(_OnRange):
    step: Literal["set_look"] = "set_look"
    look: Look


class CopyLook(_OnRange):
    """`range` takes the source's cell formats, repeated if it is larger; not its merges or rules."""

    step: Literal["copy_look"] = "copy_look"
    source_sheet: str
    source: str


class Merge(_OnRange):
    """Only the first cell holds anything by then. Unmerging parts every merge that the range touches."""

    step: Literal["merge"] = "merge"
    merged: bool = True


class Move(_OnRange):
    """Cut and paste: looks go along, and references follow."""

    step: Literal["move"] = "move"
    to_sheet: str
    to: str  # the first cell

    @property
    def target(self) -> Box:
        box, (top, left) = self.box, Box.parse(self.to)[:2]
        return Box(top, left, top + box.height - 1, left + box.width - 1)


class Reorder(_OnRange):
    """As Excel sorts: row n of the range gets what row `order[n]` had, looks included.

    Formulas shift as in a copy, and references to these cells stay where they are.
    """

    step: Literal["reorder"] = "reorder"
    order: list[int]


class Insert(_OnSheet):
    """Whole rows or columns before `at`. They look like the one before them, and references follow."""

    step: Literal["insert"] = "insert"
    axis: Axis
    at: int
    count: int = 1


class Delete(_OnSheet):
    """Whole rows or columns. The spans ascend, are apart, and count as things are before the step."""

    step: Literal["delete"] = "delete"
    axis: Axis
    spans: list[Span]


class Size(_OnSheet):
    step: Literal["size"] = "size"
    axis: Axis
    spans: list[Span]
    size: float | None = None  # a row's in points, a column's in characters
    hidden: bool | None = None


class AddSheet(_OnSheet):
    step: Literal["add_sheet"] = "add_sheet"
    position: int | None = None  # among the worksheets; by default the last
    output: bool = False  # it gets the `OUTPUT_MARK`


class DeleteSheet(_OnSheet):
    step: Literal["delete_sheet"] = "delete_sheet"


class SetSheet(_OnSheet):
    step: Literal["set_sheet"] = "set_sheet"
    name: str | None = None  # references follow
    position: int | None = None
    hidden: bool | None = None
    tab_color: str | None = None
    gridlines: bool | None = None
    frozen: tuple[int, int] | None = None  # so many rows and columns


class SetPage(_OnSheet):
    step: Literal["set_page"] = "set_page"
    landscape: bool | None = None
    fit: tuple[int, int] | None = None  # pages wide and tall; 0 is as many as it takes
    area: str | None = None
    title_rows: Span | None = None
    footer: str | None = None  # centred, in Excel's codes: &P is the page and && an ampersand


class Criterion(Frozen):
    """Either the texts that stay, as the cells show them, or one or two tests such as >=5 or =*ltd*."""

    column: int  # within the range
    values: list[str] = []
    tests: list[str] = []
    either: bool = False


class Filter(_OnRange):
    """Replaces the AutoFilter of the sheet, or of the Table at `range`, whose first row is the header."""

    step: Literal["filter"] = "filter"
    criteria: list[Criterion] = []
    hides: list[Span] = []  # the rows that fail, for a host that cannot tell; the range's others are shown
    remove: bool = False  # the buttons go too


class AddRule(_OnRange):
    """A conditional format, first in priority. `other` only describes one that a sheet has."""

    step: Literal["add_rule"] = "add_rule"
    kind: Literal["formula", "duplicates", "scale", "bar", "icons", "other"]
    formula: str | None = None  # for the range's first cell
    look: Look = Look()  # only color, fill, bold, italic and strike
    colors: list[str] = []  # two or three of a scale, lowest first; one of a bar


class ClearRules(_OnRange):
    step: Literal["clear_rules"] = "clear_rules"


class Validate(_OnRange):
    """Replaces the range's validation; `any` leaves none."""

    step: Literal["validate"] = "validate"
    kind: Literal["any", "list", "whole", "decimal", "date", "length", "formula"]
    choices: list[str] = []  # of a list, unless `formula` gives their cells
    formula: str | None = None
    low: float | None = None  # both ends are allowed; a date is its serial
    high: float | None = None
    message: str | None = None  # on a wrong entry


class SetComment(_OnRange):
    step: Literal["set_comment"] = "set_comment"
    text: str | None  # None removes it


class SetLink(_OnRange):
    """The cell keeps its text."""

    step: Literal["set_link"] = "set_link"
    address: str | None  # https:, http:, mailto:, or #Sheet!A1; None removes it


class SetName(_OnSheet):
    """A defined name of the workbook."""

    step: Literal["set_name"] = "set_name"
    name: str
    formula: str | None  # None removes it


class SetTable(_OnRange):
    """Makes an Excel Table, or resizes the one of this name. Its headers are unique texts by then."""

    step: Literal["set_table"] = "set_table"
    name: str
    style: str | None = None  # such as TableStyleMedium2
    totals: bool | None = None  # the range's last row is a totals row; a later step fills its cells


class AddChart(_OnRange):
    """It covers `range`."""

    step: Literal["add_chart"] = "add_chart"
    name: str
    series: list[ChartSeries]
    look: ChartLook


class ChangeChart(_OnSheet):
    step: Literal["change_chart"] = "change_chart"
    name: str
    look: ChartLook = ChartLook()
    series: list[ChartSeries] | None = None  # in place of all that it has
    range: str | None = None


class AddPicture(_OnRange):
    step: Literal["add_picture"] = "add_picture"
    name: str
    png: str  # base64
    description: str = ""  # for those who cannot see it


class DeleteDrawing(_OnSheet):
    """A chart or a picture."""

    step: Literal["delete_drawing"] = "delete_drawing"
    name: str


class PivotValue(Frozen):
    field: str
    summary: Summary = "sum"
    name: str  # its heading
    share: bool = False  # of the grand total
    number_format: str | None = None


class PivotLayout(Frozen):
    """What the pivot table shows, for a host that cannot work it out."""

    fields: list[str]  # every header of the source
    items: dict[str, list[Entry]]  # of each field on an axis, in the order shown
    row_keys: list[list[int]]  # for each row and column, its place among each field's items
    column_keys: list[list[int]]
    header_rows: int
    cells: list[list[Entry]]


class AddPivot(_OnRange):
    """In tabular form, with grand totals and without subtotals. It fills `range`."""

    step: Literal["add_pivot"] = "add_pivot"
    name: str
    source_sheet: str
    source: str  # with its header row
    rows: list[str]
    columns: list[str] = []
    values: list[PivotValue]
    order: Literal["labels", "ascending", "descending"] = "labels"  # of the rows, by the first value
    layout: PivotLayout | None = None  # None only where this describes one that a sheet has


class DeletePivot(_OnRange):
    """Its cells, which are `range`, are emptied."""

    step: Literal["delete_pivot"] = "delete_pivot"
    name: str


Step = Annotated[
    Write | ClearLook | SetLook | CopyLook | Merge | Move | Reorder | Insert | Delete | Size
    | AddSheet | DeleteSheet | SetSheet | SetPage | Filter | AddRule | ClearRules | Validate
    | SetComment | SetLink | SetName | SetTable
    | AddChart | ChangeChart | AddPicture | DeleteDrawing | AddPivot | DeletePivot,
    Field(discriminator="step"),
]  # fmt: skip
