"""Steps carried out on an xlsx package."""

from collections.abc import Sequence
from typing import assert_never

from geda.answers import steps as s
from geda.edits.draft import Stage
from geda.edits.reach import sheets_of
from geda.formulas.rewriting import Deleted, Inserted, Moved
from geda.hosts.files.editing import (
    cells,
    charts,
    drawings,
    following,
    notes,
    pivot_charts,
    pivots,
    rules,
    sheets,
    tables,
    xml,
)
from geda.hosts.files.editing.document import Document
from geda.hosts.files.editing.formulas import store_results
from geda.sheets import Box


def edited(document: Document, stage: Stage) -> bytes:
    """`stage` is the draft of the job. A file cannot calculate, so its formulas get their results from
    there.
    """
    steps = stage.overlay.steps
    for number, step in enumerate(steps):
        for change in (change for at, change in stage.renamings if at == number):
            following.rewrite_formulas(document, change)
        _carry_out(document, step)
    untouched, recalculate = stage.overlay.base.sheets, False
    for sheet in stage.book.sheets:
        if sheet not in untouched or sheet.name in sheets_of(steps):
            tables.agree_with_cells(document, sheet)
            recalculate |= bool(sheet.formulas) and store_results(document.page(sheet.name), sheet)
    if recalculate:  # Excel has the last word
        xml.update(xml.child(document.book, "calcPr"), fullCalcOnLoad=True)
    _tidy(document, steps, stage)
    return document.packed()


def _tidy(document: Document, steps: Sequence[s.Step], stage: Stage) -> None:
    for part in sorted(document.redrawn):
        charts.keep_figures(document.tree(part), stage.book)
        pivot_charts.tie(document, document.tree(part))
    if any(isinstance(step, s.DeletePivot | s.DeleteSheet | s.Delete) for step in steps):
        pivots.drop_unused_caches(document)
    moving = (s.Write, s.Insert, s.Delete, s.Move, s.Reorder, s.DeleteSheet, s.DeletePivot)
    if any(isinstance(step, moving) for step in steps):
        # The list of cells with formulas. Excel makes it anew, and calls a wrong one damage.
        for part in document.linked(document.main, "calcChain"):
            document.unlink(document.main, part)


def _carry_out(document: Document, step: s.Step) -> None:
    match step:
        case s.Write():
            cells.write(document, step)
        case s.ClearLook():
            cells.clear_look(document, step)
        case s.SetLook():
            cells.set_look(document, step)
        case s.CopyLook():
            cells.copy_look(document, step)
        case s.Merge():
            cells.merge(document, step)
        case s.Size():
            cells.size(document, step)
        case s.Reorder():
            cells.reorder(document, step)
            _carry_notes(document, step)
        case s.Move():
            following.move(document, step, Moved(step.sheet, step.box, step.to_sheet, *step.target[:2]))
        case s.Insert():
            following.shift(document, step, Inserted(step.sheet, step.axis, step.at, step.count))
        case s.Delete():
            following.shift(document, step, Deleted(step.sheet, step.axis, tuple(step.spans)))
        case s.AddSheet():
            sheets.add_sheet(document, step)
        case s.DeleteSheet():
            sheets.delete_sheet(document, step)
        case s.SetSheet():
            sheets.set_sheet(document, step)
        case s.SetPage():
            sheets.set_page(document, step)
        case s.SetName():
            sheets.set_name(document, step)
        case s.Filter():
            rules.set_filter(document, step)
        case s.AddRule():
            rules.add_rule(document, step)
        case s.ClearRules():
            rules.clear(document.page(step.sheet).root, "conditionalFormatting", step.box)
        case s.Validate():
            rules.validate(document, step)
        case s.SetComment():
            notes.set_comment(document, step)
        case s.SetLink():
            notes.set_link(document, step)
        case s.SetTable():
            tables.set_table(document, step)
        case s.AddChart():
            drawings.add_chart(document, step)
        case s.ChangeChart():
            drawings.change_chart(document, step)
        case s.AddPicture():
            drawings.add_picture(document, step)
        case s.DeleteDrawing():
            drawings.delete_drawing(document, step)
        case s.AddPivot():
            pivots.add_pivot(document, step)
        case s.DeletePivot():
            pivots.delete_pivot(document, step)
        case _:
            assert_never(step)


def _carry_notes(document: Document, step: s.Reorder) -> None:
    area = step.box
    goes_to = {area.top + source: area.top + place for place, source in enumerate(step.order)}

    def place(box: Box) -> Box:
        return (
            box._replace(top=goes_to[box.top], bottom=goes_to[box.top])
            if box.height == 1 and area.overlaps(box)
            else box
        )

    notes.move(document, document.page(step.sheet), place)
