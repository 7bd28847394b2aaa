"""An answer's chart as one of Excel's own, drawn from cells that the user can see."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from geda.answers import Chart, Series, Value
from geda.answers.looks import ChartLook, ChartSeries, ChartType
from geda.answers.steps import AddChart, Entry, Formula, Step, Write
from geda.edits import cells
from geda.edits.kinds import table_steps
from geda.formulas.references import Reference
from geda.sheets import Box, Position, cell_address

CHART_ROWS, CHART_COLUMNS = 18, 9
# Excel's plain charts have no histogram, box plot or heat map: the first two are worked out here.
_TYPES: dict[str, ChartType] = {"line": "line", "area": "area", "scatter": "scatter", "pie": "pie"}
_MOST_SERIES = 255
INK, GREY, FAVOURABLE, ADVERSE = "#1F3552", "#B4BDC9", "#1E7F4F", "#C0392B"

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
    if chart.type == "waterfall" and series:
        labels, amounts = (Box.parse(own.rpartition("!")[2])[:2] for own in boxes)
        parts, series, look = waterfall_parts(
            sheet, labels, amounts, (top + 1, free), _numbers(chart.series[0])
        )
        box = chart_box(top, free + len(series) + 2)
        look = look.model_copy(update={"title": chart.title})
        steps += [
            Write.of(sheet, parts),
            AddChart(sheet=sheet, range=box.address, name=name, series=series, look=look),
        ]
        return steps, cells.around([Box(top, left, top + len(chart.x), left), box])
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


def waterfall_parts(
    sheet: str,
    labels: Position,
    amounts: Position,
    to: Position,
    values: Sequence[float],
    effect: int = 0,
    lying: bool = False,
) -> tuple[dict[Position, Entry], list[ChartSeries], ChartLook]:
    """Stacked columns on an unseen base, as formulas from `to` on, with their headers in the row above.

    Each position is the first of a column. `effect` is 1 where a rise is good, and -1 where it is bad.
    """
    levels, gap = list(accumulate(values[:-1])), '"  "' if lying else "CHAR(10)"
    rise, fall = {0: ("#3D7FE0", "#E8912D"), 1: (FAVOURABLE, ADVERSE), -1: (ADVERSE, FAVOURABLE)}[effect]
    above, below = "MAX(0,{0},{1})-MAX(0,MIN({0},{1}))", "MIN(0,{0},{1})-MIN(0,MAX({0},{1}))"
    columns = [("Base", "MAX(0,MIN({0},{1}))+MIN(0,MAX({0},{1}))", None), ("Total", "", INK)]
    for part, side in ((above, ""), (below, " below zero"))[: 1 + (min(levels) < 0)]:
        columns += [
            (f"Up{side}", f"IF({{1}}>{{0}},{part},0)", rise),
            (f"Down{side}", f"IF({{1}}<{{0}},{part},0)", fall),
        ]
    (top, left), last, first = to, len(values) - 1, cell_address(*amounts)
    written: dict[Position, Entry] = {
        (top - 1, left + at): own[0] for at, own in enumerate([("Label",), *columns])
    }
    for number in range(last + 1):
        label, amount = (cell_address(row + number, column) for row, column in (labels, amounts))
        ends = [
            f"SUM({first}:{cell_address(amounts[0] + own, amounts[1])})"
            for own in (max(0, number - 1), number)
        ]
        is_step = 0 < number < last
        sign = f'IF({amount}>0,"+","")&' * is_step
        digits = 0 if max(map(abs, values)) >= 1_000 else 1
        written[top + number, left] = Formula(f"={label}&{gap}&{sign}FIXED({amount},{digits})")
        for at, (_, formula, _) in enumerate(columns, 1):
            own = formula.format(*ends) if is_step else "" if formula else amount
            written[top + number, left + at] = Formula(f"={own}") if own else None
    cells_at = [absolute(sheet, Box(top, left + at, top + last, left + at)) for at in range(len(columns) + 1)]
    series = [
        ChartSeries(name=name, values=own, categories=cells_at[0], color=color, invisible=color is None)
        for (name, _, color), own in zip(columns, cells_at[1:], strict=True)
    ]
    # The steps are small beside the totals, so the scale starts below the lowest, with room for it to fall.
    reach = max(levels) - min(levels)
    unit = 10 ** math.floor(math.log10(reach)) if reach else 1
    floor = math.floor((min(levels) - reach / 2) / unit) * unit if reach else 0
    look = ChartLook(
        type="bar" if lying else "column",
        stacking="stacked",
        legend="none",
        number_format='#,##0,"k"' if lying and reach >= 20_000 else "#,##0",
        y_min=floor if floor > 0 else None,
    )
    return written, series, look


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
