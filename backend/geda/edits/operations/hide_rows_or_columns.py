from geda.answers import steps as s
from geda.edits import cells
from geda.edits.bench import Bench
from geda.edits.errors import NothingToDo
from geda.edits.host import features_of
from geda.edits.wording import lines
from geda.formulas.references import EVERYWHERE
from geda.scene import Scene
from geda_functions import Result


def hide_rows_or_columns(scene: Scene, range: str, hidden: bool = True) -> Result:
    """Hide whole rows or columns, or show them again.

    Args:
        range: Like Sheet1!C:D, Sheet1[Header] or Sheet1!5:9. To show everything, a sheet.
        hidden: False shows them.

    Examples:
        Hide that column
        Hide rows 5 to 9
        Unhide all columns and rows
    """
    bench = Bench(scene)
    areas = bench.areas(range)
    at, name = areas[0], areas[0].sheet.name
    spans: dict[s.Axis, list[s.Span]] = {
        "rows": cells.spans_of(
            cells.numbers_in(own.box[::2] for own in areas if own.box.width == EVERYWHERE.width)
        ),
        "columns": cells.spans_of(
            cells.numbers_in(own.box[1::2] for own in areas if own.box.width < EVERYWHERE.width)
        ),
    }
    if at.box == cells.used(at.sheet) and not hidden:
        widths = features_of(at.workbook, name).widths
        spans = {
            "rows": cells.spans_of(at.sheet.hidden_rows),
            "columns": cells.spans_of(c for c in widths if not widths[c]),
        }
    steps = [s.Size(sheet=name, axis=axis, spans=own, hidden=hidden) for axis, own in spans.items() if own]
    if not steps:
        raise NothingToDo(f"Nothing is hidden on {name}.")
    what = " and ".join(lines(step.axis, step.spans) for step in steps)
    return bench.propose(at, f"{'Hides' if hidden else 'Shows'} {what} of {name}.", steps)
