"""The draft: workbooks as a job's edits would leave them, calculated. Nothing is written."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from threading import Lock

from geda.answers.edits import ColumnEdit, Edit
from geda.answers.looks import Look
from geda.answers.steps import Formula, Step, Write
from geda.edits.checks import check, check_unprotected
from geda.edits.drafting import cells
from geda.edits.drafting.changes import change_of, name_before, renamed_columns
from geda.edits.drafting.features import features_after
from geda.edits.drafting.looks import looks_after
from geda.edits.host import Features, features_of
from geda.edits.kinds import steps_of
from geda.edits.reach import lost
from geda.errors import GedaError
from geda.formulas.graph import Area, Graph
from geda.formulas.parsing import needs_array
from geda.formulas.recalculation import Recalculated, calculated, recalculate
from geda.formulas.rewriting import Change, ColumnRenamed, restructured
from geda.progress import SILENT, Progress
from geda.sheets import UNCALCULATED, Box, Position, Workbook

_KEPT_STAGES, _KEPT_CELLS = 256, 20_000_000


@dataclass(frozen=True, eq=False)
class Overlay:
    """Answers for a drafted workbook, as its host does for the real one."""

    base: Workbook
    steps: Sequence[Step] = ()
    _read: dict[str, Features] = field(default_factory=dict)  # of the base; shared by a job's overlays

    def features(self, workbook_id: str, sheet: str) -> Features:
        name, added_at = name_before(sheet, self.steps)
        if name is None:
            return features_after(Features(), self.steps[added_at].sheet, self.steps[added_at:])
        if name not in self._read:
            self._read[name] = features_of(self.base, name)
        return features_after(self._read[name], name, self.steps)

    def looks(self, workbook_id: str, sheet: str, box: Box) -> dict[Position, Look]:
        return looks_after(self.base, self.steps, sheet, box)


@dataclass(frozen=True, eq=False)
class Stage:
    """One workbook after one edit."""

    book: Workbook
    overlay: Overlay
    before: "Stage | None" = None
    edit: Edit | None = None
    steps: Sequence[Step] = ()  # of this edit
    notes: Sequence[str] = ()  # what could not be calculated, so far
    overwrites: int = 0  # filled cells that this edit replaces or removes
    renamings: Sequence[tuple[int, ColumnRenamed]] = ()  # so far, each with the number of its step
    own_notes: Sequence[str] = ()  # those of `notes` that this edit gave rise to


@dataclass(frozen=True)
class Draft:
    workbooks: list[Workbook]
    stages: list[Stage]  # one for each edit
    notes: list[str]


_stages: deque[Stage] = deque(maxlen=_KEPT_STAGES)
_lock = Lock()


def drafted(workbooks: Sequence[Workbook], edits: Sequence[Edit], progress: Progress = SILENT) -> Draft:
    """Raises GedaError for an edit that cannot be made. Edits that were drafted before cost nothing."""
    latest: dict[str, Stage] = {}
    stages = []
    for edit in edits:
        progress.check()
        book = workbook_for(edit, workbooks)
        before = latest.get(book.id) or _start(book, progress)
        with _lock:
            known = [stage for stage in _stages if stage.before is before]
        stage = next((stage for stage in known if _is_same(stage.edit, edit)), None)
        if stage is None:
            stage = replace(_advanced(before, steps_of(edit, before.book), progress, edit), edit=edit)
            _keep(stage)
        latest[book.id] = stage
        stages.append(stage)
    notes = [note for stage in latest.values() for note in stage.notes]
    return Draft([latest[b.id].book if b.id in latest else b for b in workbooks], stages, notes)


def outcome(book: Workbook, steps: Sequence[Step]) -> Stage:
    """For a host that cannot calculate: the workbook after these steps."""
    with _lock:
        known = [stage for stage in _stages if _is_of(stage, book)]
    found = next((stage for stage in known if list(stage.overlay.steps) == list(steps)), None)
    return found or _advanced(_start(book, SILENT), steps, SILENT)


def sketched(book: Workbook, steps: Sequence[Step]) -> Workbook:
    """After the steps, neither checked nor calculated."""
    return replace(reduce(cells.after, steps, book), host=Overlay(book, list(steps))) if steps else book


def workbook_for(edit: Edit, workbooks: Sequence[Workbook]) -> Workbook:
    found = [
        b for b in workbooks if (b.id == edit.workbook_id if edit.workbook_id else b.name == edit.workbook)
    ]
    if len(found) != 1:
        state = "the name of several workbooks" if found else "not open"
        raise GedaError(f"{edit.workbook or 'That workbook'} is {state}; ask again.")
    return found[0]


def _keep(stage: Stage) -> None:
    with _lock:
        _stages.append(stage)
        while len(_stages) > 2 and _cell_count(_stages) > _KEPT_CELLS:
            _stages.popleft()


def _cell_count(stages: Iterable[Stage]) -> int:
    return sum(sheet.height * sheet.width for sheet in {sheet for own in stages for sheet in own.book.sheets})


def _is_same(one: Edit | None, other: Edit) -> bool:
    return one is other or (
        type(one) is type(other) and {**vars(one), "basis": 0} == {**vars(other), "basis": 0}
    )


def _is_of(stage: Stage, book: Workbook) -> bool:
    base = stage.overlay.base
    return (base.id, list(base.sheets), base.names) == (book.id, list(book.sheets), book.names)


def _start(book: Workbook, progress: Progress) -> Stage:
    with _lock:
        # A host may change a sheet's charts or protection and keep its cells; it then serves a new workbook.
        known = next((s for s in _stages if s.before is None and s.overlay.base is book), None)
        for old in [s for s in _stages if known is None and s.book.id == book.id]:
            _stages.remove(old)
    if known is None:
        overlay = Overlay(book)
        known = Stage(replace(calculated(book, progress), host=overlay), overlay)
        _keep(known)
    return known


def _advanced(before: Stage, steps: Sequence[Step], progress: Progress, edit: Edit | None = None) -> Stage:
    book, changes, overwrites = before.book, list[Change](), 0
    check_unprotected(book, steps)
    renamings = list(before.renamings)
    for number, step in enumerate(steps, len(before.overlay.steps)):
        progress.check()
        check(book, step)
        overwrites += lost(book, step)
        for renaming in renamed_columns(book, step):
            book = restructured(book, renaming)
            changes.append(renaming)
            renamings.append((number, renaming))
        changes += filter(None, [change_of(step, [sheet.name for sheet in book.sheets])])
        book = cells.after(book, step)
    book = replace(book, path=None)
    settled = _with_own_results(before.book, book, edit) if isinstance(edit, ColumnEdit) else None
    old = before.book if changes else _without_rewritten(before.book, steps)
    result = Recalculated(settled) if settled else recalculate(old, book, progress, changes)
    overlay = replace(before.overlay, steps=[*before.overlay.steps, *steps])
    notes = list(dict.fromkeys([*before.notes, *result.notes]))
    book = replace(result.workbook, host=overlay)
    return Stage(book, overlay, before, None, steps, notes, overwrites, renamings, result.notes)


def _without_rewritten(book: Workbook, steps: Sequence[Step]) -> Workbook:
    """A formula without a value that is written again counts as new, so that it gets a value or a note."""
    sheets = {sheet.name: sheet for sheet in book.sheets}
    for step in steps:
        if isinstance(step, Write) and (sheet := sheets.get(step.sheet)) and sheet.formulas:
            written = (at for at, entry in step.cells() if isinstance(entry, Formula))
            if again := {at for at in written if sheet.cell(*at) == UNCALCULATED}:
                kept = {at: text for at, text in sheet.formulas.items() if at not in again}
                arrays = {at: box for at, box in sheet.arrays.items() if at not in again}
                sheets[step.sheet] = replace(sheet, formulas=kept, arrays=arrays)
    return book if list(sheets.values()) == list(book.sheets) else replace(book, sheets=list(sheets.values()))


def _with_own_results(before: Workbook, after: Workbook, edit: ColumnEdit) -> Workbook | None:
    """A new column brings its formulas' results. Unless other formulas read it, nothing is left to
    calculate.
    """
    old, new = (cells.sheet_of(book, edit.sheet) for book in (before, after))
    column, formulas = Box.parse(edit.column), edit.formulas or ()
    is_complete = None not in edit.values and len(new.formulas) - len(old.formulas) == len(formulas)
    if not (formulas and is_complete and new.regions == old.regions) or needs_array(formulas[0] or "=0"):
        return None
    if Graph(before, SILENT).downstream([Area(list(before.sheets).index(old), column)]):
        return None
    values = {(row - 1, column.left): value for row, value in zip(edit.rows, edit.values, strict=True)}
    filled = replace(new, rows=cells.rows_with(new, values))
    return replace(after, sheets=[filled if sheet is new else sheet for sheet in after.sheets])
