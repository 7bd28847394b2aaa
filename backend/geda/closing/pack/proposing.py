"""A page as an edit, once every formula on it is seen to give the figure that GEDA worked out itself."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from geda.answers.edits import OperationEdit
from geda.answers.steps import Formula
from geda.closing.pack.page import Figure, Page, amount_format
from geda.edits.bench import Bench
from geda.edits.charting import ADVERSE, FAVOURABLE
from geda.edits.draft import drafted
from geda.scene import Scene
from geda.sheets import Box, Cell, Position, cell_address
from geda_functions import Result, Unanswerable
from geda_functions.engine import wording

AGREES, DIFFERS = "Agrees", "Differs"


@dataclass(frozen=True)
class Check:
    label: str
    here: Position
    source: Figure
    slack: float = 0.005  # a statement of rounded figures may be off by more


def add_checks(page: Page, checks: Sequence[Check], largest: float) -> Box:
    """Gives the cells that say whether each holds."""
    page.heading("Checks")
    page.header(["Total", "This report", "Source", "Difference", "Result"])
    top = page.row
    for check in checks:
        row = page.row + 1
        verdict = f'=IF(ABS(D{row})<={check.slack:g},"{AGREES}","{DIFFERS}")'
        gap = Formula(f"=ROUND(B{row}-C{row},2)")
        page.line(
            [check.label, Formula(f"={cell_address(*check.here)}"), check.source, gap, Formula(verdict)]
        )
    page.formats(top, [None, *[amount_format(largest)] * 2, amount_format(0), "General"])
    box = Box(top, 4, page.row - 1, 4)
    page.rule(box, f'=$E{top + 1}="{AGREES}"', FAVOURABLE)
    page.rule(box, f'=$E{top + 1}<>"{AGREES}"', ADVERSE)
    return box


def status_of(checks: Box) -> Formula:
    return Formula(
        f'=IF(COUNTIF({checks.address},"{AGREES}")={checks.height},"All checks agree","A CHECK FAILS")'
    )


def propose(scene: Scene, home: str, page: Page, description: str, checks: Box | None = None) -> Result:
    """A formula that does not give its figure makes way for the next. Declines if one of `checks` fails."""
    bench = Bench(scene)
    book = next(own for own in bench.workbooks if own.id == home)
    figures = {at: own for at, own in page.cells.items() if isinstance(own, Figure)}
    chosen, area = dict.fromkeys(figures, 0), Box(0, 0, page.end or page.row, page.columns - 1)
    while True:
        edit = OperationEdit(
            workbook=book.name,
            workbook_id=home,
            sheet=page.sheet,
            range=area.address,
            description=description,
            steps=[],
        ).model_copy(update={"steps": page.steps(chosen)})
        draft = drafted(scene.workbooks, [*scene.earlier, *scene.edits, edit], scene.context.progress)
        sheet = next(own for own in draft.stages[-1].book.sheets if own.name == page.sheet)
        live = [at for at, own in figures.items() if chosen[at] < len(own.formulas)]
        if not (wrong := [at for at in live if not _is_close(sheet.cell(*at), figures[at].value)]):
            break
        chosen |= {at: chosen[at] + 1 for at in wrong}
    for row in range(checks.top, checks.bottom + 1) if checks else ():
        if DIFFERS in sheet.rows[row]:
            label, here, there = (wording.figure(sheet.cell(row, column)) for column in range(3))
            raise Unanswerable(
                f"A check fails, so no report was made. {label}: {here} in the report, {there} in the source."
            )
    if plain := len(figures) - len(live):
        scene.notes.append(
            f"{wording.counted(plain, 'figure')} in the report will not follow changes: "
            "their source is in another workbook, or no formula could give them."
        )
    return bench.add(edit, ())


def _is_close(cell: Cell, value: float) -> bool:
    return isinstance(cell, int | float) and math.isclose(cell, value, rel_tol=1e-11, abs_tol=1e-6)
