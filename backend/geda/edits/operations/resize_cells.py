from geda.answers import steps as s
from geda.edits import cells
from geda.edits.bench import Bench
from geda.edits.host import features_of
from geda.edits.kinds import format_at, width_for
from geda.edits.ranges import used_part
from geda.edits.wording import lines
from geda.scene import Scene
from geda_functions import Result, Unanswerable
from geda_functions.engine.wording import listing


def resize_cells(scene: Scene, range: str, width: float | None = None, height: float | None = None) -> Result:
    """Set the width of columns or the height of rows. With neither, columns fit their contents.

    Args:
        range: Like Sheet1!B:D, Sheet1[Header], Sheet1!1:1 or a sheet.
        width: In characters.
        height: In points.

    Examples:
        Autofit all columns
        Make this column wider
        Set the row height to 30
    """
    bench = Bench(scene)
    areas = [used_part(own) for own in bench.areas(range)]
    sheet, name = areas[0].sheet, areas[0].sheet.name
    if not (0 <= (width or 0) <= 255 and 0 <= (height or 0) <= 409):
        raise Unanswerable("A column is up to 255 characters wide, and a row up to 409 points high.")
    rows = cells.spans_of(cells.numbers_in(own.box[::2] for own in areas))
    columns = cells.spans_of(cells.numbers_in(own.box[1::2] for own in areas))
    steps = [s.Size(sheet=name, axis="rows", spans=rows, size=height)] * (height is not None)
    steps += [s.Size(sheet=name, axis="columns", spans=columns, size=width)] * (width is not None)
    done = listing(f"{lines(step.axis, step.spans)} to {step.size:g}" for step in steps)
    if not steps:
        blocks = bench.blocks(areas[0].workbook, sheet)
        top = min((block.box.top for block in blocks), default=0)  # a title may run over its neighbours
        widths = features_of(areas[0].workbook, name).widths
        for column in (column for column in cells.numbers_in(columns) if widths.get(column, 1)):
            values = (
                sheet.cell(row, column) for row in cells.numbers_in([(top, min(sheet.height, top + 5_000))])
            )
            size = width_for(values, format_at(areas[0].workbook, sheet, (top + 1, column)))
            steps.append(s.Size(sheet=name, axis="columns", spans=[(column, column)], size=size))
        done = f"{lines('columns', columns)} to fit"
    return bench.propose(areas[0], f"Sizes {done} on {name}.", steps)
