from collections.abc import Sequence

from geda.answers import steps as s
from geda.edits import cells, conditions
from geda.edits.bench import Bench
from geda.edits.blocks import Block
from geda.edits.errors import NothingToDo
from geda.edits.ranges import ADDRESS, named, used_part
from geda.edits.reshaping import without_rows
from geda.edits.wording import lines
from geda.scene import Place, Scene
from geda_functions import Filter, Result, Unanswerable
from geda_functions.engine.wording import counted


def delete_rows(
    scene: Scene, range: str, where: Sequence[Filter] = (), formula: str | None = None, empty: bool = False
) -> Result:
    """Delete rows: by number, those that meet conditions, or the empty ones. References follow.

    Args:
        range: Rows like Sheet1!5:9,12:12; with a condition, a sheet, Table or range with headers.
        where: Delete the rows that pass.
        formula: Or those where this is true, written for the first data row: =OR(B2=0,[Status]="Old").
        empty: Delete the rows with nothing in them.

    Examples:
        Delete the rows where the status is cancelled
        Remove all blank rows
        Delete rows 5 to 9
        Keep only the rows with an amount above zero
    """
    bench, clause = Bench(scene), conditions.words(where, formula)
    if clause:
        block = bench.table(range)
        at, rows = block.place, conditions.passing(block, where, formula)
        rows += [row for row in block.rows if empty and row not in rows and _is_empty(at, row)]
        steps = without_rows(block, rows) if rows else []
    else:
        areas = [used_part(own) for own in bench.areas(range)]
        at = areas[0]
        rows = [
            row
            for own in areas
            for row in cells.numbers_in([own.box[::2]])
            if not empty or _is_empty(own, row)
        ]
        if empty and at.box == cells.used(at.sheet) and (blocks := bench.blocks(at.workbook, at.sheet)):
            rows = [
                row for row in rows if row > min(block.box.top for block in blocks)
            ]  # a title keeps its distance
        elif not empty and at.box == cells.used(at.sheet) and not ADDRESS.search(range.rpartition("!")[2]):
            raise Unanswerable("Say which rows to delete: their numbers, or a condition.")
        is_part = empty and not cells.within(
            cells.used(at.sheet)._replace(top=at.box.top, bottom=at.box.top), at.box
        )
        whole = [s.Delete(sheet=at.sheet.name, axis="rows", spans=cells.spans_of(rows))]
        steps = (
            without_rows(Block(at.workbook, at.sheet, at.box, False), rows)
            if is_part and rows
            else list(whole)
        )
    if not rows:
        raise NothingToDo(
            f"{named(at)} has no {f'row where {clause}' if clause else 'empty row'}, so nothing is deleted."
        )
    what = (
        f"{counted(len(rows), 'row')} where {clause}"
        if clause
        else counted(len(rows), "empty row")
        if empty
        else lines("rows", cells.spans_of(rows))
    )
    return bench.propose(at, f"Deletes {what} from {at.sheet.name}.", steps, [at])


def _is_empty(at: Place, row: int) -> bool:
    return not any(cells.filled(at.sheet, at.box._replace(top=row, bottom=row)))
