"""What Undo cannot bring back exactly in Excel, since an add-in cannot read it."""

from collections.abc import Callable, Iterator, Sequence

from geda.answers import steps as s
from geda.edits.drafting.changes import name_before
from geda.edits.host import Features
from geda.sheets import Workbook
from geda_functions.engine.wording import listing

_OF_CELLS = "Undo brings back cells and their formats, but not notes or mixed formatting within a cell."


def cautions(book: Workbook, steps: Sequence[s.Step], features: Callable[[str], Features]) -> Iterator[str]:
    names = [sheet.name for sheet in book.sheets]
    for number, step in enumerate(steps):
        if not isinstance(
            step, s.Delete | s.DeleteSheet | s.DeleteDrawing | s.ChangeChart | s.DeletePivot | s.SetComment
        ):
            continue
        name, _ = name_before(step.sheet, steps[:number])
        if name in names:
            yield from _about(step, features(name))
        if name in names and isinstance(step, s.Delete | s.DeleteSheet):
            yield from _readers(name, [features(other) for other in names])


def _about(step: s.Step, own: Features) -> Iterator[str]:
    chart = next((chart for chart in own.charts if chart.name == getattr(step, "name", None)), None)
    match step:
        case s.Delete():
            yield _OF_CELLS
        case s.DeleteSheet():
            yield _OF_CELLS
            if lost := [part.name for parts in (own.charts, own.pictures, own.pivots) for part in parts]:
                yield f"Undo cannot bring back {listing(lost, most=3)} on {step.sheet}."
        case s.DeleteDrawing() if chart and chart.series and chart.look.type:
            yield f"Undo draws {step.name} anew from its cells, type and titles, without other formatting."
        case s.DeleteDrawing() if chart:
            yield f"Undo cannot bring back {step.name}, since this Excel does not tell all that it shows."
        case s.ChangeChart(series=[_, *_]) if chart:
            kept = "the formatting of " if chart.series else ""
            yield f"Undo cannot bring back {kept}the series that {step.name} has now."
        case s.DeletePivot() if any(pivot.name == step.name and pivot.source for pivot in own.pivots):
            yield f"Undo builds {step.name} anew from its fields, without its filters, grouping and style."
        case s.DeletePivot() if any(pivot.name == step.name for pivot in own.pivots):
            yield f"Undo brings back the figures of {step.name}, but not as a pivot table."
        case s.SetComment() if any(step.box.holds(*at) for at in own.comments):
            yield "Undo brings back the comment that is there now, but under your name."


def _readers(sheet: str, everywhere: Sequence[Features]) -> Iterator[str]:
    """A chart is mended where Excel tells what it reads. No add-in can set a pivot table's source."""
    names = [chart.name for own in everywhere for chart in own.charts if not chart.series]
    names += [pivot.name for own in everywhere for pivot in own.pivots if pivot.source_sheet in ("", sheet)]
    if names:
        yield f"After an Undo, check the source ranges of {listing(names, most=3)}."
