"""What every operation works with: the workbooks as the job has left them so far."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import time, timedelta

from geda.answers.edits import CellChange, CellsEdit, Edit, OperationEdit
from geda.answers.steps import AddSheet, Formula, Step, Write
from geda.edits import cells
from geda.edits.draft import drafted
from geda.edits.previewing import warnings
from geda.edits.ranges import Finder, used_part
from geda.errors import Cancelled, GedaError
from geda.scene import Place, Scene
from geda.sheets import Sheet, Workbook, cell_address
from geda_functions import Result, Unanswerable
from geda_functions.engine.wording import plain

_LISTED_CELLS = 10_000


class Bench(Finder):
    def __init__(self, scene: Scene) -> None:
        with _declining():
            draft = drafted(scene.workbooks, [*scene.earlier, *scene.edits], scene.context.progress)
        super().__init__(scene, draft.workbooks)

    def tried(self, at: Place, steps: Sequence[Step]) -> Workbook:
        """The workbook as the steps would leave it, calculated."""
        with _declining():
            edits = [*self.scene.earlier, *self.scene.edits, _edit(at, "", steps, (), False)]
            return drafted(self.scene.workbooks, edits, self.scene.context.progress).stages[-1].book

    def propose(
        self,
        at: Place,
        description: str,
        steps: Sequence[Step],
        reads: Iterable[Place] = (),
        output: bool = False,
        cited: bool = True,
    ) -> Result:
        """Adds the steps to the job as one change, unless its draft fails.

        `at` is where to look afterwards. If its sheet is new, `output` says whether it holds results.
        What it `reads` becomes the answer's sources, if `cited`.
        """
        reads = list(reads)
        edit = _edit(
            at, description, steps, [own for own in reads if own.workbook.id == at.workbook.id], output
        )
        return self.add(_as_cells(edit, at.sheet) or edit, (reads or [at]) if cited else ())

    def add(self, edit: Edit, sources: Iterable[Place]) -> Result:
        scene = self.scene
        with _declining():
            stage = drafted(
                scene.workbooks, [*scene.earlier, *scene.edits, edit], scene.context.progress
            ).stages[-1]
        scene.edits.append(edit)
        scene.notes += warnings(stage)
        real = {(book.id, sheet.name) for book, sheet in scene.sheets()}
        for own in sources:
            if (own.workbook.id, own.sheet.name) in real:
                scene.sources.append(
                    replace(own, box=cells.common(own.box, cells.used(own.sheet)) or own.box).source
                )
        return Result(text=edit.description)


def _edit(
    at: Place, description: str, steps: Sequence[Step], reads: Sequence[Place], output: bool
) -> OperationEdit:
    if at.sheet not in at.workbook.sheets and not any(
        getattr(s, "name", None) == at.sheet.name or isinstance(s, AddSheet) for s in steps
    ):
        steps = [AddSheet(sheet=at.sheet.name, output=output), *steps]
        description = description.removesuffix(".") + ", on a new sheet."
    return OperationEdit.model_construct(
        workbook=at.workbook.name,
        workbook_id=at.workbook.id,
        sheet=at.sheet.name,
        range=used_part(at).box.address,
        description=description,
        steps=list(steps),
        reads=[(own.sheet.name, own.box.address) for own in reads],
    )


def _as_cells(edit: OperationEdit, sheet: Sheet) -> CellsEdit | None:
    """Plain values over plain values have a form that outside programs know."""
    step = edit.steps[0] if len(edit.steps) == 1 else None
    if not isinstance(step, Write) or not 0 < sum(len(run.entries) for run in step.runs) <= _LISTED_CELLS:
        return None
    changes = []
    for at, entry in step.cells():
        old = cells.content(sheet, at)
        if (
            isinstance(entry, Formula)
            or isinstance(old, Formula)
            or isinstance(sheet.cell(*at), time | timedelta)
        ):
            return None
        before, after = (None if own is None else plain(cells.cell_of(own)) for own in (old, entry))
        changes.append(CellChange.model_construct(cell=cell_address(*at), old=before, new=after))
    shared = edit.model_dump(include={"workbook", "workbook_id", "sheet", "description", "reads"})
    return CellsEdit.model_construct(**shared, changes=changes)


@contextmanager
def _declining() -> Iterator[None]:
    """An edit that cannot be made is no failure of GEDA's."""
    try:
        yield
    except Cancelled:
        raise
    except GedaError as refusal:
        raise Unanswerable(str(refusal)) from None
