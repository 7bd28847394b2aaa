"""Each edit of a draft as a change that the user can judge."""

import heapq
from collections.abc import Iterable, Sequence
from contextlib import suppress

from geda.answers import steps as s
from geda.answers.edits import OperationEdit
from geda.answers.looks import Look
from geda.edits import cells, reach
from geda.edits.display import displayed
from geda.edits.draft import Stage
from geda.edits.drafting.changes import followed, name_before
from geda.edits.drafting.features import changed
from geda.edits.host import features_of, looks_of
from geda.edits.preview import Change, Grid
from geda.edits.wording import description, feature_words, lines, look_words
from geda.formulas.parsing import BadFormula, outside
from geda.formulas.references import EVERYWHERE, letters
from geda.sheets import UNCALCULATED, Box, CellError, Position, Workbook, cell_address
from geda_functions.engine.wording import counted, listing

_ROWS, _COLUMNS = 6, 6


def changes_of(stages: Sequence[Stage]) -> list[Change]:
    changes = []
    for number, stage in enumerate(stages):
        assert stage.edit is not None
        sheet, box = focus(stage)
        before, after = _sides(stage, sheet, box)
        changes.append(
            Change(
                description=description(stage.edit),
                workbook=stage.book.name,
                workbook_id=stage.book.id,
                sheet=sheet,
                range=box.address,
                before=before,
                after=after,
                overwrites=stage.overwrites,
                warnings=warnings(stage),
                needs=[at for at, earlier in enumerate(stages[:number]) if _needs(stage, earlier)],
            )
        )
    return changes


def focus(stage: Stage) -> tuple[str, Box]:
    """Where to look for it."""
    edit = stage.edit
    if isinstance(edit, OperationEdit) and edit.range:
        return edit.sheet, Box.parse(edit.range)
    areas = [area for step in stage.steps for area in reach.filled_by(step) if area[1] != EVERYWHERE]
    sheet = areas[-1][0] if areas else edit.sheet if edit else ""
    return sheet, cells.around([box for own, box in areas if own == sheet] or [Box(0, 0, 0, 0)])


def warnings(stage: Stage) -> list[str]:
    """Formulas that reach outside, new errors, and what could not be calculated."""
    assert stage.before is not None
    found = []
    for step in stage.steps:
        for formula in reach.formulas_of(step):
            with suppress(BadFormula):
                if why := outside(formula):
                    found.append(
                        f"{formula[:80]} reaches outside the workbook, so it was not calculated here: {why}. "
                        "Excel will run it."
                    )
                    break
    had = set()
    for sheet, at, code in errors(stage.before.book):
        moved = followed(sheet, Box(*at, *at), stage.steps)
        had.add((moved[0], moved[1][:2], code) if moved else None)
    if new := [error for error in errors(stage.book) if error not in had]:
        found.append(error_words(new, "will show"))
    return [*found, *stage.own_notes]


def errors(book: Workbook) -> list[tuple[str, Position, str]]:
    return [
        (sheet.name, at, cell.code)
        for sheet in book.sheets
        for at in sheet.formulas
        if isinstance(cell := sheet.cell(*at), CellError) and cell != UNCALCULATED
    ]


def error_words(found: Sequence[tuple[str, Position, str]], verb: str) -> str:
    places = listing((f"{sheet}!{cell_address(*at)} ({code})" for sheet, at, code in found), most=4)
    return f"{counted(len(found), 'formula')} {verb} an error: {places}."


def _needs(stage: Stage, earlier: Stage) -> bool:
    if stage.book.id != earlier.book.id:
        return False
    if stage.edit and (stage.edit.reads is not None or isinstance(stage.edit, OperationEdit)):
        reads = [(sheet, Box.parse(address)) for sheet, address in stage.edit.reads or ()]
    else:  # its values may come from anything that an operation changed
        reads = [
            (sheet.name, EVERYWHERE)
            for sheet in stage.book.sheets
            if earlier.edit and earlier.edit.description
        ]
    return reach.rests_on(stage.steps, reads, earlier.steps)


def _sides(stage: Stage, sheet: str, box: Box) -> tuple[Grid | str, Grid | str]:
    assert stage.before is not None
    old, new, steps = stage.before.book, stage.book, stage.steps
    was_called = name_before(sheet, steps)[0]
    for step in steps:
        if isinstance(step, s.DeleteSheet):
            return _grid(
                old, step.sheet, cells.positions(Box(0, 0, _ROWS - 1, _COLUMNS - 1))
            ), "no such sheet"
    written = _written(new, steps, sheet)
    deleted = next((step for step in steps if isinstance(step, s.Delete)), None)
    if deleted and not written and not any(isinstance(step, s.Move) for step in steps):
        shown = (
            cells.common(cells.band(deleted.axis, span), _first(old, sheet, deleted.axis, box))
            for span in deleted.spans[:_ROWS]
        )
        gone = [at for own in shown if own for at in cells.positions(_corner(own))]
        return _grid(
            old, sheet, gone
        ) if gone else "empty cells", f"without {lines(deleted.axis, deleted.spans)}"
    is_seen = any(isinstance(step, s.Reorder | s.Move | s.Insert | s.Filter) for step in steps)
    is_seen |= any(isinstance(step, s.SetLook) and bool(step.look.number_format) for step in steps)
    if written or (is_seen and was_called):
        wanted = written or list(cells.positions(_corner(box)))
        sides: list[Grid | str] = []
        for book, name in ((old, was_called), (new, sheet)):
            if name and any(isinstance(step, s.Filter) for step in steps) and not written:
                wanted = _visible(book, name, box)
            sides.append(_grid(book, name, wanted) if name else "no such sheet")
        return sides[0], sides[1]
    words = [pair for step in steps if any(pair := _words(old, step))][:3]
    before, after = (
        "; ".join(dict.fromkeys(filter(None, side))) for side in zip(*words or [("", "")], strict=True)
    )
    return before or "none", after or description(stage.edit).rstrip(".") if stage.edit else ""


def _first(book: Workbook, sheet: str, axis: s.Axis, box: Box) -> Box:
    """The used cells, from the table's first row or column."""
    used = cells.used(next(own for own in book.sheets if own.name == sheet))
    return used._replace(left=box.left) if axis == "rows" else used._replace(top=box.top)


def _corner(box: Box) -> Box:
    return box._replace(
        bottom=min(box.bottom, box.top + _ROWS - 1), right=min(box.right, box.left + _COLUMNS - 1)
    )


def _visible(book: Workbook, sheet: str, box: Box) -> list[Position]:
    hidden = next(own.hidden_rows for own in book.sheets if own.name == sheet)
    rows = heapq.nsmallest(_ROWS, (row for row in range(box.top, box.bottom + 1) if row not in hidden))
    return [(row, column) for row in rows for column in range(box.left, _corner(box).right + 1)]


def _written(book: Workbook, steps: Sequence[s.Step], sheet: str) -> list[Position]:
    found: list[Position] = []
    arrays = next((own.arrays for own in book.sheets if own.name == sheet), {})
    for step in (step for step in steps if step.sheet == sheet):
        boxes = [run.box for run in step.runs] if isinstance(step, s.Write) else []
        boxes += [step.box] if isinstance(step, s.AddPivot) else []
        for box in heapq.nsmallest(_ROWS * _COLUMNS, boxes):
            found += cells.positions(_corner(cells.around([box, arrays.get(box[:2], box)])))
    return found


def _grid(book: Workbook, name: str, wanted: Iterable[Position]) -> Grid:
    """The first of these cells, with what stands at the start of their rows."""
    sheet, marked = next(own for own in book.sheets if own.name == name), set(wanted)
    rows = heapq.nsmallest(_ROWS, {row for row, _ in marked})
    columns = heapq.nsmallest(_COLUMNS, {column for row, column in marked if row in rows})
    label = next(
        (at for at in range(min(columns[0], 50)) if any(cells.is_filled(sheet, (row, at)) for row in rows)),
        None,
    )
    columns = columns if label is None else [label, *columns[: _COLUMNS - 1]]
    looks: dict[Position, Look] = {}
    for first, last in cells.spans_of(rows):
        for left, right in cells.spans_of(columns):
            looks |= looks_of(book, name, Box(first, left, last, right))
    places = [(row, column) for row in rows for column in columns]
    codes = {at: looks[at].number_format if at in looks else sheet.formats.get(at) for at in places}
    return Grid(
        columns=list(map(letters, columns)),
        rows=[row + 1 for row in rows],
        cells=[[displayed(sheet.cell(row, at), codes[row, at])[:80] for at in columns] for row in rows],
        marked=[(rows.index(row), columns.index(at)) for row, at in places if (row, at) in marked],
        formula=next((sheet.formulas[at] for at in places if at in marked and at in sheet.formulas), None),
    )


def _words(old: Workbook, step: s.Step) -> tuple[str, str]:
    """Before and after a step that changes no cell."""
    after = feature_words(step)
    if not any(sheet.name == step.sheet for sheet in old.sheets):
        return "no such sheet", after
    features = features_of(old, step.sheet)
    match step:
        case s.SetLook() | s.ClearLook() | s.CopyLook():
            look = looks_of(old, step.sheet, Box(*step.box[:2], *step.box[:2])).get(step.box[:2])
            return (look and look_words(look)) or "plain", after or "plain" * isinstance(step, s.ClearLook)
        case s.ChangeChart() | s.DeleteDrawing():
            chart = next((chart for chart in features.charts if chart.name == step.name), None)
            now = feature_words(changed(chart, step)) if chart and isinstance(step, s.ChangeChart) else "gone"
            return feature_words(chart) if chart else step.name, now
        case s.SetSheet(frozen=(_, _)):
            return feature_words(step.model_copy(update={"frozen": features.frozen})), after
        case s.SetSheet(name=str(name)):
            return step.sheet, name
        case s.AddSheet():
            return "no such sheet", f"the empty sheet {step.sheet}"
        case s.Size(size=float(size)):
            width = features.widths.get(step.spans[0][0]) if step.axis == "columns" else None
            return f"{width:.3g} wide" if width else "", f"{lines(step.axis, step.spans)}: {size:.3g}"
        case s.Size():
            return ("shown", "hidden") if step.hidden else ("hidden", "shown")
        case s.Merge():
            return ("separate cells", "one cell") if step.merged else ("merged", "separate cells")
        case s.AddRule() | s.ClearRules() | s.Validate():
            there = features.validations if isinstance(step, s.Validate) else features.rules
            return "; ".join(feature_words(own) for own in there if own.box.overlaps(step.box)), after
        case s.SetComment():
            return features.comments.get(step.box[:2], ""), after
        case s.SetName():
            return old.names.get(step.name, ""), after
    return "", after
