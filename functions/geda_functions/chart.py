"""A chart as data, free of any drawing library."""

from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel

Value = bool | int | float | str | datetime | date | None
ChartType = Literal["bar", "line", "area", "scatter", "histogram", "pie", "box", "heatmap", "waterfall"]


class Series(BaseModel):
    name: str
    values: list[Value]
    x: list[Value] | None = None  # where it differs from the chart's, as in a coloured scatter plot
    axis: Literal["left", "right"] = "left"
    facet: str | None = None


class Chart(BaseModel):
    """A histogram or box plot holds raw values; a heat map has one series for each of its rows.

    A waterfall has one series: a total, the steps from it, and the total that they lead to.
    """

    type: ChartType
    fields: list[str]
    x: list[Value]
    series: list[Series]
    title: str = ""
    x_title: str = ""
    y_title: str = ""
    stacked: bool = False
    horizontal: bool = False
    bins: int | None = None
