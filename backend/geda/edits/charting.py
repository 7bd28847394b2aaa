"""An answer's chart as one of Excel's own, drawn from cells that the user can see."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from geda.answers import Chart, Series, Value
from geda.answers.looks import ChartLook, ChartSeries, ChartType
from geda.answers.steps import AddChart, Step
from geda.edits import cells
from geda.edits.kinds import table_steps
from geda.formulas.references import Reference
from geda.sheets import Box, Position

CHART_ROWS, CHART_COLUMNS = 18, 9
# Excel's plain charts have no histogram, box plot or heat map: the first two are worked out here.
_TYPES: dict[str, ChartType] = {"line": "line", "area": "area", "scatter": "scatter", "pie": "pie"}
_MOST_SERIES = 255

Placed = tuple[Position, Sequence[str], Sequence[Sequence[Value]]]  # a table's corner, header and rows


def absolute(sheet: str, box: Box) -> str:
    return str(Reference(sheet, box, form="cell" if box[:2] == box[2:] else "cells"))


def chart_box(top: int, left: int) -> Box:
    return Box(top, left, top + CHART_ROWS - 1, left + CHART_COLUMNS - 1)


def chart_steps(
    chart: Chart, sheet: str, top: int, left: int, table: Placed | None = None, name: str = "Chart 1"
) -> tuple[list[Step], Box]:
    """Its figures from this cell on, unless the sheet's `table` has them, and the chart beside them.

    Also gives all the cells that this takes.
    """
    known: list[tuple[list[Value], Position]] = []
    if table:
        (row, column), header, rows = table
        known = [([line[at] for line in rows], (row, column + at)) for at in range(len(header))]
    steps, series, free, height = list[Step](), list[ChartSeries](), left, 1
    for own, x, y in _figures(chart):
        label = own.name if own.facet is None else f"{own.facet}: {own.name}"
        boxes = []
        for heading, values in ((chart.x_title or "Item", x), (label, y)):
            at = next((at for column, at in known if column == values), None)
            if at is None:
                at, free, height = (top, free), free + 1, max(height, len(values) + 1)
                steps += table_steps(sheet, at, [heading], [[value] for value in values])
                known.append((values, at))
            boxes.append(absolute(sheet, Box(at[0] + 1, at[1], at[0] + len(values), at[1])))
        series.append(
            ChartSeries(name=label, categories=boxes[0], values=boxes[1], secondary=own.axis == "right")
        )
    kind = _TYPES.get(chart.type, "bar" if chart.horizontal else "column")
    look = ChartLook(
        type=kind,
        stacking="stacked" if chart.stacked and kind in ("bar", "column", "area") else None,
        title=chart.title,
        x_title=chart.x_title,
        y_title=chart.y_title,
    )
    box = chart_box(top, free + (free > left))
    steps += [AddChart(sheet=sheet, range=box.address, name=name, series=series, look=look)] * bool(series)
    return steps, cells.around([Box(top, left, top + height - 1, left), box])


def _figures(chart: Chart) -> list[tuple[Series, list[Value], list[Value]]]:
    found = []
    every = [number for series in chart.series for number in _numbers(series)]
    edges = np.histogram_bin_edges(every, chart.bins or "sturges") if chart.type == "histogram" else None
    for series in chart.series[:_MOST_SERIES]:
        x, y = series.x or chart.x, series.values
        if edges is not None:
            x = [f"{low:,.4g} to {high:,.4g}" for low, high in pairwise(edges)]
            y = np.histogram(_numbers(series), edges)[0].tolist()
        elif chart.type == "box":
            x = ["Minimum", "Lower quartile", "Median", "Upper quartile", "Maximum"]
            y = np.percentile(_numbers(series), [0, 25, 50, 75, 100]).tolist() if _numbers(series) else []
        if y:
            found.append((series, x or list[Value](range(1, len(y) + 1)), y))
    return found


def _numbers(series: Series) -> list[float]:
    return [value for value in series.values if isinstance(value, int | float) and np.isfinite(value)]
