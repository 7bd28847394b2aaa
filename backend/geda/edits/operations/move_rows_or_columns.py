from dataclasses import replace

from geda.answers import steps as s
from geda.edits import cells
from geda.edits.bench import Bench
from geda.edits.draft import sketched
from geda.edits.drafting.cells import sheet_of
from geda.edits.errors import NothingToDo
from geda.edits.host import features_of
from geda.edits.wording import lines
from geda.formulas.references import EVERYWHERE
from geda.scene import Place, Scene
from geda.sheets import cell_address
from geda_functions import Result, Unanswerable

_TITLE_ROWS = 5


def move_rows_or_columns(scene: Scene, range: str, before: str) -> Result:
    """Move whole columns or rows to another position; the others make room, and references follow.

    Args:
        range: Like Sheet1!C:D, Sheet1[Header] or Sheet1!5:6.
        before: The header, column letter or row number that they go in front of, or "end".

    Examples:
        Move this column before that one
        Reorder the columns so that this comes first
        Move row 5 to the top
    """
    bench = Bench(scene)
    at = bench.cells(range)
    name, is_rows = at.sheet.name, at.box.width == EVERYWHERE.width
    axis: s.Axis = "rows" if is_rows else "columns"
    first, last = (at.box.top, at.box.bottom) if is_rows else (at.box.left, at.box.right)
    goal = bench.line(at, axis, before)
    if first <= goal <= last + 1:
        raise NothingToDo(f"That is where {lines(axis, [(first, last)])} is already.")
    count = last - first + 1
    old = (first + count * (goal < first), last + count * (goal < first))
    area = cells.used(
        sheet_of(
            sketched(at.workbook, [insert := s.Insert(sheet=name, axis=axis, at=goal, count=count)]), name
        )
    )
    source = cells.common(cells.band(axis, old), area)
    if source is None:
        raise Unanswerable(f"There is nothing in {lines(axis, [(first, last)])}.")
    if any(region.kind == "table" and region.box.overlaps(at.box) for region in at.sheet.regions):
        raise Unanswerable(
            "I cannot rearrange an Excel Table without breaking its references; drag its header in Excel."
        )
    steps: list[s.Step] = [
        insert,
        s.Move(
            sheet=name,
            range=source.address,
            to_sheet=name,
            to=cell_address(goal, 0) if is_rows else cell_address(0, goal),
        ),
    ]
    for column, size in features_of(at.workbook, name).widths.items():
        if not is_rows and first <= column <= last and size:
            steps.append(s.Size(sheet=name, axis=axis, spans=[(goal + column - first,) * 2], size=size))
    steps.append(s.Delete(sheet=name, axis=axis, spans=[old]))
    start = goal - count * (goal > last)
    new = (start, start + count - 1)
    if not is_rows and "[" in range.rpartition("!")[2][1:]:
        steps += _titles_back(at, start if first == 0 else count * (start == 0))
    description = f"Moves {lines(axis, [(first, last)])} of {name} to {lines(axis, [new])}."
    return bench.propose(replace(at, box=cells.band(axis, new)), description, steps, [at])


def _titles_back(at: Place, column: int) -> list[s.Step]:
    """A text alone in column A above the table is the sheet's title, and belongs to no column."""
    sheet, steps = at.sheet, list[s.Step]()
    for row in range(min(at.box.top - 1, _TITLE_ROWS)) if column else ():
        line = cells.band("rows", (row, row))
        is_alone = list(cells.filled(sheet, line)) == [(row, 0)] and isinstance(sheet.cell(row, 0), str)
        if is_alone and not any(area.overlaps(line) for area in sheet.merged):
            now, before = cell_address(row, column), cell_address(row, 0)
            steps.append(s.Move(sheet=sheet.name, range=now, to_sheet=sheet.name, to=before))
    return steps
