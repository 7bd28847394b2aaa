from collections.abc import Sequence

from geda.answers.edits import OperationEdit
from geda.answers.steps import Formula, Write
from geda.formulas.audit.report import audited
from geda.formulas.targets import Targets, chosen_workbooks
from geda.scene import Scene
from geda_functions import Ambiguous, Result, Unanswerable
from geda_functions.engine import wording


def fix_findings(scene: Scene, places: Sequence[str] = (), workbook: str | None = None) -> Result:
    """Propose the fixes that the formula audit found, such as restoring an overwritten formula.

    Args:
        places: The findings' places, like Model!E9. None takes all that have a fix.
        workbook: Its name, if several are open.

    Examples:
        Fix the problems that the audit found
        Restore the formula that was typed over
    """
    if not places and len(books := chosen_workbooks(scene, workbook)) > 1:
        raise Ambiguous(f"In which workbook: {wording.listing((book.name for book in books), 'or')}?")
    targets = Targets(scene, workbook if places else books[0].id, [(place, "any") for place in places])
    model, findings = targets.model, audited(targets.model, weighed=False).findings
    if places:
        marks = model.graph.marks(spot.area for place in places for spot in targets.find(place, "any").spots)
        findings = [finding for finding in findings if any(marks.of(*area).any() for area in finding.areas)]
    fixable = [finding for finding in findings if finding.fix]
    if not fixable:
        why = (
            f"{findings[0].reason} Only you can tell what it should be."
            if findings
            else "The audit finds no fault there."
        )
        raise Unanswerable(f"I have no fix for {wording.listing(places) or model.book.name}. {why}")
    for finding in fixable:
        sheets, first = model.book.sheets, finding.areas[0]
        cells = {spot: Formula(own) if isinstance(own, str) else own for spot, own in finding.fix.items()}
        entry = next(iter(finding.fix.values()))
        scene.edits.append(
            OperationEdit(
                workbook=model.book.name,
                workbook_id=model.book.id,
                sheet=sheets[first.sheet].name,
                range=first.box.address,
                description=f"Puts {wording.plain(entry)} in {model.title(first)}.",
                steps=[
                    Write.of(
                        sheets[index].name,
                        {spot[1:]: own for spot, own in cells.items() if spot.sheet == index},
                    )
                    for index in dict.fromkeys(spot.sheet for spot in cells)
                ],
            )
        )
        scene.sources.append(model.source(first))
    if left := [model.place(finding.areas[0]) for finding in findings if not finding.fix]:
        scene.notes.append(f"Only you can tell what should be in {wording.listing(left)}.")
    fixed = wording.listing((model.place(finding.areas[0]) for finding in fixable), most=6)
    return Result(f"Here {'is the fix' if len(fixable) == 1 else 'are the fixes'} for {fixed}.")
