"""Whether Undo is still safe, given that the user works on in the workbook."""

import zlib
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NoReturn

from pydantic import BaseModel

from geda.answers import steps as s
from geda.edits import cells
from geda.edits.drafting.changes import followed
from geda.edits.host import features_of
from geda.edits.reach import moves_cells
from geda.errors import GedaError
from geda.formulas.references import EVERYWHERE, prefix
from geda.sheets import Box, Position, Sheet, Workbook, cell_address
from geda.tables.text import shown

_LANDMARKS = 200  # cells of one range, to tell whether it has moved


class Watched(BaseModel):
    sheet: str
    range: str
    at_stake: bool  # Undo replaces what is in it; otherwise it only has to be in the same place
    sums: list[tuple[int, int, int]]  # row, column and checksum of each filled cell


class Marks(BaseModel):
    """The workbook as a job left it."""

    watched: list[Watched]
    new_sheets: dict[str, int] = {}  # with how many drawings each has, and formulas elsewhere that read it


def marks_of(book: Workbook, steps: Sequence[s.Step]) -> Marks:
    sheets, watched, new_sheets = {sheet.name: sheet for sheet in book.sheets}, [], {}
    areas = {
        (*found, at_stake, isinstance(step, s.AddSheet))
        for number, step in enumerate(steps)
        for later in [[own for own in steps[number + 1 :] if moves_cells(own)]]
        for name, box, at_stake in _areas(step)
        if (found := followed(name, box, later)) and found[0] in sheets
    }
    for name, _, _, is_new in areas:
        if is_new:
            new_sheets[name] = _attachments(book, name)
    for name, box, at_stake, is_new in sorted(areas):
        if is_new or name not in new_sheets:
            sums = islice(_sums(sheets[name], box), None if at_stake else _LANDMARKS)
            listed = [(*at, own) for at, own in sums]
            watched.append(
                Watched.model_construct(sheet=name, range=box.address, at_stake=at_stake, sums=listed)
            )
    return Marks(watched=watched, new_sheets=new_sheets)


def spared(book: Workbook, steps: Sequence[s.Step], marks: Marks) -> list[s.Write]:
    """What the user has typed over the job's cells since, to be put back after Undo.

    Raises where Undo would lose something of theirs, or hit other cells than it should.
    """
    sheets = {sheet.name: sheet for sheet in book.sheets}
    typed: dict[str, set[Position]] = {}
    seen, differing = 0, list[tuple[str, Position]]()
    for area in marks.watched:
        if area.sheet not in sheets:
            _refuse(f"The sheet {area.sheet} has been renamed or deleted")
        sheet, then = sheets[area.sheet], {(row, column): own for row, column, own in area.sums}
        now = (
            dict(_sums(sheet, Box.parse(area.range)))
            if area.at_stake
            else {at: _sum(sheet, at) for at in then}
        )
        changed = sorted(at for at in then.keys() | now.keys() if then.get(at) != now.get(at))
        seen += len(then)
        differing += [(area.sheet, at) for at in changed if at in then]
        if changed and area.at_stake:
            typed.setdefault(area.sheet, set()).update(changed)
    if 2 * len(differing) > seen:
        _refuse(f"{differing[0][0]}!{cell_address(*differing[0][1])} has been changed, moved or sorted")
    if typed and any(map(moves_cells, steps)):
        name, places = next(iter(typed.items()))
        _refuse(f"{name}!{cell_address(*min(places))} has been changed")
    for name, count in marks.new_sheets.items():
        if _attachments(book, name) > count:
            _refuse(f"The sheet {name} has got a drawing, or a formula elsewhere that reads it,")
    return [
        s.Write.of(name, {at: cells.content(sheets[name], at) for at in own}) for name, own in typed.items()
    ]


def _refuse(what: str) -> NoReturn:
    raise GedaError(
        f"{what} since GEDA's edit, so Undo is not safe; take that back first, or undo it by hand."
    )


def _areas(step: s.Step) -> Iterator[tuple[str, Box, bool]]:
    match step:
        case s.Write():
            yield from ((step.sheet, run.box, True) for run in step.runs)
        case s.AddSheet():
            yield step.sheet, EVERYWHERE, True
        case s.Insert():
            yield step.sheet, cells.band(step.axis, (step.at, step.at + step.count - 1)), True
            yield step.sheet, cells.band(step.axis, (max(step.at - 1, 0), step.at + step.count)), False
        case s.Delete():
            at = step.spans[0][0]
            yield step.sheet, cells.band(step.axis, (max(at - 1, 0), at)), False
        case s.Move():
            yield step.to_sheet, step.target, False
            yield step.sheet, step.box, True
        case s.Size():
            yield step.sheet, cells.band(step.axis, step.spans[0]), False
        case (
            s.SetLook() | s.ClearLook() | s.CopyLook() | s.Merge() | s.Reorder() | s.Validate() | s.SetTable()
        ):
            yield step.sheet, step.box, False


def _sums(sheet: Sheet, box: Box) -> Iterator[tuple[Position, int]]:
    """Without what a formula spills or a pivot table shows, which changes by itself."""
    results = [area for area in (*sheet.arrays.values(), *sheet.ignored) if area.overlaps(box)]
    large = [area for area in results if area.height * area.width > 1]
    for at in cells.filled(sheet, box):
        if at in sheet.formulas or not any(area.holds(*at) for area in large):
            yield at, _sum(sheet, at)


def _sum(sheet: Sheet, at: Position) -> int:
    return zlib.crc32((sheet.formulas.get(at) or shown(sheet.cell(*at))).encode("utf-8", "replace"))


def _attachments(book: Workbook, name: str) -> int:
    features, mark = features_of(book, name), prefix(name)
    readers = (text for sheet in book.sheets if sheet.name != name for text in sheet.formulas.values())
    return len(features.charts) + len(features.pictures) + sum(mark in text for text in readers)
