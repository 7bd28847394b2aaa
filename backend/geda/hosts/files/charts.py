"""An answer's chart as one of Excel's own."""

from itertools import pairwise
from typing import Any

import numpy as np

from geda.answers import Chart, Series, Value
from geda.sheets import Position

# XlsxWriter has no histogram, box plot or heat map: the first two are worked out here, and all are columns.
_TYPES = {"line": "line", "area": "area", "scatter": "scatter", "pie": "pie"}
_MOST_SERIES = 255


def chart_columns(chart: Chart) -> list[list[Value]]:
    """Two columns for each series, its x and y, each under a header."""
    columns: list[list[Value]] = []
    edges = None
    if chart.type == "histogram":
        edges = np.histogram_bin_edges(
            [n for series in chart.series for n in _numbers(series)], chart.bins or "sturges"
        )
    for series in chart.series[:_MOST_SERIES]:
        x, y = series.x or chart.x, series.values
        if edges is not None:
            x = [f"{low:,.4g} to {high:,.4g}" for low, high in pairwise(edges)]
            y = np.histogram(_numbers(series), edges)[0].tolist()
        elif chart.type == "box":
            x = ["Minimum", "Lower quartile", "Median", "Upper quartile", "Maximum"]
            y = np.percentile(_numbers(series), [0, 25, 50, 75, 100]).tolist() if _numbers(series) else []
        name = series.name if series.facet is None else f"{series.facet}: {series.name}"
        columns += [[chart.x_title, *x], [name, *y]]
    return columns


def _numbers(series: Series) -> list[float]:
    return [value for value in series.values if isinstance(value, int | float) and np.isfinite(value)]


def insert_chart(
    book: Any, page: Any, place: Position, chart: Chart, columns: list[list[Value]], data: tuple[str, int]
) -> None:
    """`data` is the sheet and first column where `columns` stand."""
    kind = _TYPES.get(chart.type, "bar" if chart.horizontal else "column")
    stacked = chart.stacked and kind in ("bar", "column", "area")
    drawn = book.add_chart({"type": kind, **({"subtype": "stacked"} if stacked else {})})
    sheet, first = data
    for index, series in enumerate(chart.series[:_MOST_SERIES]):
        at, length = first + 2 * index, len(columns[2 * index + 1]) - 1
        if length:
            drawn.add_series(
                {
                    "name": [sheet, 0, at + 1],
                    "categories": [sheet, 1, at, length, at],
                    "values": [sheet, 1, at + 1, length, at + 1],
                    "y2_axis": series.axis == "right",
                    **({"gap": 5} if chart.type == "histogram" else {}),
                }
            )
    if not drawn.series:
        return
    across, up = (chart.y_title, chart.x_title) if kind == "bar" else (chart.x_title, chart.y_title)
    drawn.set_title({"name": _plain(chart.title)} if chart.title else {"none": True})
    drawn.set_x_axis({"name": _plain(across)})
    drawn.set_y_axis({"name": _plain(up), "reverse": kind == "bar"})
    drawn.set_legend({"position": "bottom", "none": len(chart.series) == 1 and kind != "pie"})
    drawn.set_size({"width": 640, "height": 360})
    page.insert_chart(*place, drawn)


def _plain(title: str) -> str:
    """XlsxWriter takes a title like Sheet1!A1 for a reference."""
    return title.replace("!", "!\u200b")
