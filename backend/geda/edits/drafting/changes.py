"""The steps that move cells or sheets, in the terms that references follow."""

from collections.abc import Sequence

from geda.answers import steps as s
from geda.formulas.rewriting import (
    Change,
    ColumnRenamed,
    Deleted,
    Inserted,
    Moved,
    Renamed,
    SheetDeleted,
    moved_box,
)
from geda.sheets import Box, Workbook


def change_of(step: s.Step, sheets: Sequence[str] = ()) -> Change | None:
    match step:
        case s.Insert():
            return Inserted(step.sheet, step.axis, step.at, step.count)
        case s.Delete():
            return Deleted(step.sheet, step.axis, tuple(step.spans))
        case s.Move():
            return Moved(step.sheet, step.box, step.to_sheet, *step.target[:2])
        case s.DeleteSheet():
            return SheetDeleted(step.sheet, tuple(sheets))
        case s.SetSheet(name=str(name)):
            return Renamed(step.sheet, name)
    return None


def renamed_columns(book: Workbook, step: s.Step) -> list[ColumnRenamed]:
    """The columns of Excel Tables whose headers the step overwrites or deletes."""
    found = []
    for sheet in (
        own for own in book.sheets if own.name == step.sheet and isinstance(step, s.Write | s.Delete)
    ):
        for table in (own for own in sheet.regions if own.kind == "table" and own.header_rows):
            header = table.box._replace(bottom=table.box.top)
            new: dict[int, object] = {}
            if isinstance(step, s.Write):
                runs = (run for run in step.runs if run.box.overlaps(header))
                new = {run.column: run.entries[header.top - run.top] for run in runs}
            elif isinstance(step, s.Delete) and step.axis == "columns":
                new = {
                    at: None
                    for first, last in step.spans
                    for at in range(first, last + 1)
                    if header.holds(header.top, at)
                }
            for column, name in new.items():
                if (old := sheet.cell(header.top, column)) and old != name:
                    found.append(
                        ColumnRenamed(
                            sheet.name, table.name, str(old), name if isinstance(name, str) else None
                        )
                    )
    return found


def followed(sheet: str, box: Box, steps: Sequence[s.Step]) -> tuple[str, Box] | None:
    """Where these cells are after the steps."""
    found: tuple[str, Box] | None = sheet, box
    for change in filter(None, map(change_of, steps)):
        found = found and moved_box(*found, change)
    return found


def name_before(sheet: str, steps: Sequence[s.Step]) -> tuple[str | None, int]:
    """What a sheet was called before the steps, or None and how many came before it was added."""
    for at in reversed(range(len(steps))):
        step = steps[at]
        if isinstance(step, s.SetSheet) and step.name == sheet:
            sheet = step.sheet
        elif isinstance(step, s.AddSheet) and step.sheet == sheet:
            return None, at
    return sheet, 0
