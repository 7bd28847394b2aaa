import pandas as pd

from geda.formulas.audit.report import branch_of, fix_of, place_of, reason_of, reports
from geda.scene import Scene
from geda_functions import Result
from geda_functions.engine import wording


def audit_workbook(scene: Scene, sheet: str | None = None, workbook: str | None = None) -> Result:
    """Audit the formulas on every sheet for errors, overwritten or inconsistent formulas, short ranges,
    buried constants, empty references, numbers as text, circles and external links.

    Args:
        sheet: Report only what is on this sheet.
        workbook: Its name. None takes the one that the user is in, or else all.

    Examples:
        Audit this workbook
        Are there any mistakes in the formulas of this model?
        Find hard-coded numbers and circular references
    """
    found = reports(scene, workbook, sheet)
    every = sorted(((r, f) for r in found for f in r.findings), key=lambda pair: -pair[1].weight)
    rows = [
        (place_of(r, f), f.kind, reason_of(r, f), f.effect, fix_of(f), r.model.book.name) for r, f in every
    ]
    scene.tree += [branch_of(report, finding) for report, finding in every]
    table = pd.DataFrame(rows, columns=["Place", "Problem", "Why", "Effect", "Fix", "Workbook"])
    scope = (
        f"{wording.counted(sum(r.formulas for r in found), 'formula')} on "
        f"{wording.listing(r.scope for r in found)}"
    )
    if every:
        report, first = every[0]
        text = (
            f"{wording.counted(len(every), 'finding')} in {scope}. "
            f"{'The gravest is' if len(every) > 1 else 'It is'} "
            f"{report.model.title(first.areas[0])}: {first.reason[0].lower()}{first.reason[1:]}"
        )
    elif any(report.notes for report in found):
        text = f"I found no fault in {scope}, but could not check everything; see the notes."
    else:
        text = f"I found no fault in {scope}. That does not prove that its inputs and logic are right."
    return Result(text, table=table if len(found) > 1 else table.drop(columns="Workbook"), show="text")
