from typing import Literal

from geda.answers.looks import ChartLook, ChartType, Trend
from geda.edits import objects
from geda.edits.bench import Bench
from geda.scene import Scene
from geda_functions import Result


def change_chart_type(
    scene: Scene,
    chart: str = "",
    type: ChartType | None = None,
    stacking: Literal["none", "stacked", "percent"] | None = None,
    trend: Trend | Literal["none"] | None = None,
    line: Literal["none", "straight", "smooth"] | None = None,
    markers: bool | None = None,
    table: str | None = None,
) -> Result:
    """Change a chart's type, stacking, lines, markers, trend line or data. What is not given stays.

    Args:
        chart: Its name, title or sheet; by default the latest or only one.
        type: `column` stands and `bar` lies.
        stacking: Of its series.
        trend: A trend line for each series.
        line: Between the points of a line or scatter chart.
        markers: On those points.
        table: Its new data: a range with headers, or a pivot table.

    Examples:
        Turn the chart into a stacked column chart
        Add a linear trendline
        Use a smooth line without markers
    """
    bench = Bench(scene)
    series = objects.series_of(bench, objects.chart_table(bench, table), None, (), False) if table else None
    look = ChartLook(type=type, stacking=stacking, trend=trend, line=line, markers=markers)
    return objects.changed_chart(bench, chart, look, series)
