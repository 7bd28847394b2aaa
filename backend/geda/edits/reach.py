"""What steps touch, what they destroy, and which edits of a job rest on which."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from geda.answers import steps as s
from geda.edits import cells
from geda.formulas.parsing import BadFormula, parse, shifted
from geda.formulas.references import EVERYWHERE
from geda.sheets import Box, Workbook

Area = tuple[str, Box]
MOVING = (s.Insert, s.Delete, s.Move, s.Reorder, s.AddSheet, s.DeleteSheet)


def moves_cells(step: s.Step) -> bool:
    return isinstance(step, MOVING) or (isinstance(step, s.SetSheet) and step.name is not None)


def sheets_of(steps: Sequence[s.Step]) -> set[str]:
    keys = ("sheet", "source_sheet", "to_sheet")
    return {name for step in steps for key in keys if (name := getattr(step, key, None))}


def filled_by(step: s.Step) -> list[Area]:
    """The cells that get other contents."""
    match step:
        case s.Write() if step.runs:
            return [(step.sheet, cells.around(run.box for run in step.runs))]
        case s.Move():
            return [(step.sheet, step.box), (step.to_sheet, step.target)]
        case s.Reorder() | s.AddPivot() | s.DeletePivot():
            return [(step.sheet, step.box)]
        case s.Insert() | s.Delete() | s.AddSheet() | s.DeleteSheet():
            return [(step.sheet, EVERYWHERE)]
        case s.SetSheet(name=str(name)):
            return [(step.sheet, EVERYWHERE), (name, EVERYWHERE)]
    return []


def formulas_of(step: s.Step) -> Iterator[str]:
    """Of a formula that is filled down, only the first and the last, which reach as far as all do."""
    if isinstance(step, s.Write):
        for run in step.runs:
            first, since, last = "", 0, None
            for row, entry in enumerate(run.entries):
                if isinstance(entry, s.Formula):
                    if first and _continues(first, row - since, entry.formula):
                        last = entry.formula
                    else:
                        yield from filter(None, (last, entry.formula))
                        first, since, last = entry.formula, row, None
            yield from filter(None, [last])
    elif formula := getattr(step, "formula", None):
        yield formula
    for series in getattr(step, "series", None) or ():
        yield from filter(None, (series.values, series.categories, series.name_cell))


def _continues(first: str, down: int, formula: str) -> bool:
    try:
        return shifted(first, down, 0) == formula
    except BadFormula:
        return False


def lost(book: Workbook, step: s.Step) -> int:
    """How many filled cells the step replaces or removes."""
    sheets = {sheet.name: sheet for sheet in book.sheets}
    match step:
        case s.Write():
            sheet = sheets[step.sheet]
            had = cells.used(sheet)
            runs = step.model_copy(update={"runs": [run for run in step.runs if run.box.overlaps(had)]})
            return sum(cells.content(sheet, at) not in (None, entry) for at, entry in runs.cells())
        case s.Delete():
            sheet = sheets[step.sheet]
            return sum(1 for span in step.spans for _ in cells.filled(sheet, cells.band(step.axis, span)))
        case s.DeleteSheet():
            return sum(1 for _ in cells.filled(sheets[step.sheet], EVERYWHERE))
        case s.Move():
            covered = cells.filled(sheets[step.to_sheet], step.target)
            return sum(step.to_sheet != step.sheet or not step.box.holds(*at) for at in covered)
    return 0


def rests_on(steps: Sequence[s.Step], reads: Sequence[Area], earlier: Sequence[s.Step]) -> bool:
    """Whether the steps would mean something else, or fail, without the earlier ones."""
    used: list[Area] = list(reads)
    words = set()
    for step in steps:
        used += filled_by(step) or [(step.sheet, getattr(step, "box", Box(-1, -1, -1, -1)))]
        if source := getattr(step, "source", None):
            used.append((getattr(step, "source_sheet", step.sheet), Box.parse(source)))
        words.add(str(getattr(step, "name", "")).casefold())
        for formula in formulas_of(step):
            words.add(formula.casefold())
            with suppress(BadFormula):
                used += [(own.sheet or step.sheet, own.box) for own in parse(formula).references]
    for step in earlier:
        name = None if isinstance(step, s.SetSheet) else getattr(step, "name", None)
        if name and any(name.casefold() in text for text in words):
            return True
        for sheet, box in filled_by(step):
            if any(own == sheet and (box == EVERYWHERE or box.overlaps(area)) for own, area in used):
                return True
    return False
