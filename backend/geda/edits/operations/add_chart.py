from collections.abc import Sequence
from dataclasses import replace

from geda.answers import steps as s
from geda.answers.looks import ChartLook, ChartType
from geda.edits import objects
from geda.edits.bench import Bench
from geda.edits.charting import chart_box
from geda.edits.ranges import ADDRESS, named
from geda.scene import Scene
from geda_functions import Result, Unanswerable
from geda_functions.engine.wording import listing


def add_chart(
    scene: Scene,
    table: str,
    type: ChartType = "column",
    x: str | None = None,
    y: Sequence[str] = (),
    title: str | None = None,
    to: str = "",
    by_rows: bool = False,
    second_axis: Sequence[str] = (),
) -> Result:
    """Add a native Excel chart of cells, one point for each row. change_chart sets labels and legend.

    Args:
        table: A sheet, range with headers, or pivot table.
        type: `column` stands and `bar` lies.
        x: The header or range of the categories; by default the first column.
        y: Headers or ranges of the series; by default all with numbers.
        title: Its title.
        to: Its first cell, like Charts!A1; by default beside the table.
        by_rows: Each row is a series, and x and y are row labels.
        second_axis: Those of y to draw as lines on a second axis.

    Examples:
        Insert a line chart in the workbook
        Create a bar chart of the pivot table in a new sheet
        Plot a scatter chart of these two columns on the sheet
    """
    bench = Bench(scene)
    block = objects.chart_table(bench, table)
    names = list(dict.fromkeys([*y, *second_axis])) if y else []
    series = objects.series_of(bench, block, x, names, by_rows)
    second = (
        {own.values for own in objects.series_of(bench, block, x, second_axis, by_rows)}
        if second_axis
        else set()
    )
    if second and (
        type not in ("column", "line", "area", "scatter") or all(own.values in second for own in series)
    ):
        raise Unanswerable(
            "A second axis needs a column, line, area or scatter chart with another series on the first."
        )
    other = {"secondary": True, "type": None if type == "scatter" else "line"}
    series = [
        own.model_copy(update=other) if own.values in second else own
        for own in series[: 1 if type == "pie" else 255]
    ]
    at = bench.cells(to, create=True) if to else block.place
    if at.workbook.id != block.book.id:
        raise Unanswerable("A chart goes into the workbook that has its data.")
    if not to or (at.sheet.rows and not ADDRESS.fullmatch(to.rpartition("!")[2])):
        at = objects.room_for_chart(at)
    elif at.box.height < 5 or at.box.width < 3:
        at = replace(at, box=chart_box(*at.box[:2]))
    what, name = listing(own.name for own in series), objects.new_name(block.book, "Chart", " ")
    look = ChartLook(type=type, title=what if title is None else title)
    step = s.AddChart(sheet=at.sheet.name, range=at.box.address, name=name, series=series, look=look)
    description = f"Adds {name}, a{'n' * (type == 'area')} {type} chart of {what}, in {named(at)}."
    result = bench.propose(at, description, [step], [block.place], output=True)
    return replace(
        result, chart=objects.as_shown(block.book, step, x or block.headers[block.box.left]), show="text"
    )
