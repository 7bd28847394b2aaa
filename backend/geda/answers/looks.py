"""How cells and charts look. A field that is None says nothing: a step leaves it as it is."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Edge = Literal["top", "bottom", "left", "right", "inside_horizontal", "inside_vertical"]
Line = Literal["none", "thin", "medium", "thick", "dashed", "dotted", "double"]
ChartType = Literal["column", "bar", "line", "area", "pie", "doughnut", "scatter", "radar"]
Trend = Literal["linear", "exponential", "logarithmic", "polynomial", "power", "moving_average"]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Border(Frozen):
    edge: Edge  # of the whole range
    line: Line = "thin"
    color: str = "#000000"


class Look(Frozen):
    """Colours are #RRGGBB."""

    number_format: str | None = None
    bold: bool | None = None
    italic: bool | None = None
    underline: bool | None = None
    strike: bool | None = None
    font: str | None = None
    size: float | None = None
    color: str | None = None
    fill: str | None = None  # "" takes the fill away
    horizontal: Literal["general", "left", "center", "right"] | None = None
    vertical: Literal["top", "center", "bottom"] | None = None
    wrap: bool | None = None
    indent: int | None = None
    borders: tuple[Border, ...] = ()


class ChartSeries(Frozen):
    """Its cells are given as in a formula, without the =: 'My sheet'!$B$2:$B$9."""

    name: str
    values: str
    categories: str | None = None  # for a scatter chart, x
    name_cell: str | None = None  # where the name stands
    type: ChartType | None = None  # where it differs from the chart's
    secondary: bool = False  # on a second value axis
    color: str | None = None
    invisible: bool = False  # no fill, line, labels or legend entry: the base of a waterfall


class ChartLook(Frozen):
    """An empty title takes the title away. x is the axis of categories, also in a bar chart."""

    type: ChartType | None = None
    stacking: Literal["none", "stacked", "percent"] | None = None
    title: str | None = None
    x_title: str | None = None
    y_title: str | None = None
    y2_title: str | None = None
    legend: Literal["none", "top", "bottom", "left", "right"] | None = None
    labels: Literal["none", "value", "percent"] | None = None
    number_format: str | None = None  # of the value axis and the labels
    y_min: float | None = None
    y_max: float | None = None
    markers: bool | None = None  # of a line or scatter chart
    line: Literal["none", "straight", "smooth"] | None = None  # likewise
    trend: Trend | Literal["none"] | None = None  # for every series
