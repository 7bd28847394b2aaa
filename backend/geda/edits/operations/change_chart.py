from typing import Literal

from geda.answers.looks import ChartLook
from geda.edits import objects
from geda.edits.bench import Bench
from geda.scene import Scene
from geda_functions import Result


def change_chart(
    scene: Scene,
    chart: str = "",
    title: str | None = None,
    x_title: str | None = None,
    y_title: str | None = None,
    legend: Literal["none", "top", "bottom", "left", "right"] | None = None,
    labels: Literal["none", "value", "percent"] | None = None,
    y_min: float | None = None,
    y_max: float | None = None,
    number_format: str | None = None,
) -> Result:
    """Change a chart's title, axis titles, legend, data labels or scale. What is not given stays.

    Args:
        chart: Its name, title or sheet; by default the latest or only one.
        title: Empty removes it.
        x_title: Of the category axis.
        y_title: Of the value axis.
        legend: Where it goes.
        labels: On the points.
        y_min: Where the value axis starts.
        y_max: Where it ends.
        number_format: Of the axis and labels.

    Examples:
        Set the chart title and the axis labels
        Turn off the legend and add data labels
    """
    look = ChartLook(
        title=title,
        x_title=x_title,
        y_title=y_title,
        legend=legend,
        labels=labels,
        y_min=y_min,
        y_max=y_max,
        number_format=number_format,
    )
    return objects.changed_chart(Bench(scene), chart, look)
