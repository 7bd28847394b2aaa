"""A chart as a plotly figure, in plain JSON, and as files."""

import calendar
import html
import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from importlib.util import find_spec
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

from geda.answers import Chart, Series, Value
from geda.files import replacing

Json = dict[str, Any]

# Mid tones, which show on white and on Office's dark grey alike.
COLOURS = ["#1f9160", "#e8912d", "#3d7fe0", "#9a63d6", "#d9556b", "#27b0c4", "#a8a02c", "#8a8f98"]
_GRID = "rgba(128,128,128,0.22)"
_MOST_MARKERS = 60
_MOST_SVG_POINTS = 10_000
_ROW_HEIGHT = 220
_SHORT_MONTHS = dict(zip(calendar.month_name[1:], calendar.month_abbr[1:], strict=True))


@dataclass(frozen=True)
class _Panel:
    """One facet's part of the figure."""

    number: int  # from 1
    title: str | None
    series: Sequence[Series]
    across: tuple[float, float]
    up: tuple[float, float]


def figure(chart: Chart) -> Json:
    panels = _panels(chart)
    names = list(dict.fromkeys(series.name for series in chart.series))
    has_legend = chart.type == "pie" or (len(names) > 1 and chart.type not in ("heatmap", "box"))
    layout: Json = {
        "title": {"text": _text(chart.title), "x": 0.02, "font": {"size": 14}},
        "font": {"family": "Segoe UI, Helvetica Neue, Arial, sans-serif", "size": 12},
        "colorway": COLOURS,
        "height": _height(chart, panels),
        "margin": {"l": 12, "r": 12, "t": 48, "b": 12},
        "showlegend": has_legend,
        "legend": {
            "orientation": "h",
            "x": 0,
            "yref": "container",
            "y": 0,
            "yanchor": "bottom",
            "tracegroupgap": 0,
        },
        "barmode": "relative" if chart.stacked else "overlay" if chart.type == "histogram" else "group",
        "bargap": 0.04 if chart.type == "histogram" else 0.25,
        "annotations": [_heading(panel) for panel in panels if panel.title is not None],
    }
    traces: list[Json] = []
    for panel in panels:
        if chart.type == "pie":
            traces += [_pie(chart, series, panel) for series in panel.series]
            continue
        layout |= _axes(chart, panel, len(panels))
        if chart.type == "heatmap":
            traces.append(_heatmap(chart, panel))
            continue
        for series in panel.series:
            index = names.index(series.name)
            axis = panel.number + len(panels) * _on_second_axis(chart, series)
            traces.append(
                {
                    "name": _text(series.name),
                    "legendgroup": str(index),
                    "showlegend": all(trace["legendgroup"] != str(index) for trace in traces),
                    **(
                        {}
                        if chart.type == "waterfall"
                        else {"marker": {"color": COLOURS[index % len(COLOURS)]}}
                    ),
                    "xaxis": _axis_name("x", panel.number),
                    "yaxis": _axis_name("y", axis),
                    **_marks(chart, series),
                }
            )
    if chart.type == "heatmap":
        layout["coloraxis"] = {"colorscale": [[0, "#eef7f1"], [1, "#0b5c38"]], "colorbar": {"thickness": 10}}
    return {"data": traces, "layout": layout}


def save_chart(chart: Chart, path_without_suffix: Path) -> list[Path]:
    """A page that works offline, and a PNG too where the kaleido extra is installed."""
    import plotly.io

    plotted = figure(chart)
    page = plotly.io.to_html(plotted, include_plotlyjs=True, validate=False, config={"displaylogo": False})
    contents = {".html": page.encode()}
    if find_spec("kaleido") and (image := _png(plotted)):
        contents[".png"] = image
    paths = [Path(f"{path_without_suffix}{suffix}") for suffix in contents]
    for path, content in zip(paths, contents.values(), strict=True):
        with replacing(path) as stream:
            stream.write(content)
    return paths


def _png(plotted: Json) -> bytes | None:
    import kaleido
    from kaleido.errors import ChromeNotFoundError

    size = {"format": "png", "width": 800, "height": plotted["layout"]["height"] + 120, "scale": 2}
    try:
        image: bytes = kaleido.calc_fig_sync(plotted, size, kopts={"mathjax": False})
    except ChromeNotFoundError:
        print("No PNG was made, because kaleido found no Chrome; run kaleido_get_chrome.", file=sys.stderr)
        return None
    return image


def _text(words: str) -> str:
    """Plotly reads a subset of HTML in every label."""
    return html.escape(words, quote=False)


def _plain(values: Sequence[Value]) -> list[Any]:
    def plain(value: Value) -> Any:
        if isinstance(value, float) and not math.isfinite(value):
            return None
        if isinstance(value, date):
            return value.isoformat()
        return _text(value) if isinstance(value, str) else value

    return [plain(value) for value in values]


def _x(chart: Chart, series: Series) -> Sequence[Value]:
    return chart.x if series.x is None else series.x


def _labels(chart: Chart, series: Series) -> list[Any]:
    """Plotly drops a bar or slice that has no label."""
    return _plain(["(blank)" if label is None else label for label in _x(chart, series)])


def _panels(chart: Chart) -> list[_Panel]:
    groups: dict[str | None, list[Series]] = {}
    for series in chart.series:
        apart = chart.type == "pie" and len(chart.series) > 1  # two pies cannot share a panel
        title = " · ".join(filter(None, [series.facet, series.name])) if apart else series.facet
        groups.setdefault(title, []).append(series)
    columns = 2 if len(groups) > 3 else 1
    rows = math.ceil(len(groups) / columns)
    panels = []
    for index, (title, members) in enumerate(groups.items()):
        row, column = divmod(index, columns)
        across = (0.0, 1.0) if columns == 1 else (0.56 * column, 0.44 + 0.56 * column)
        step = 1 / (rows - 0.35)  # the last row needs no gap below it
        up = (max(0.0, 1 - (row + 0.65) * step), 1 - row * step)
        panels.append(_Panel(index + 1, title, members, across, up))
    return panels


def _is_horizontal(chart: Chart) -> bool:
    return chart.horizontal and chart.type in ("bar", "box", "histogram")


def _on_second_axis(chart: Chart, series: Series) -> bool:
    return series.axis == "right" and not _is_horizontal(chart)


def _height(chart: Chart, panels: Sequence[_Panel]) -> int:
    bars = len(chart.x) if _is_horizontal(chart) and chart.type == "bar" else 0
    rows = len({panel.up for panel in panels})
    return 110 + max(1, rows) * min(900, max(_ROW_HEIGHT, 22 * bars))


def _heading(panel: _Panel) -> Json:
    position = {"xref": "paper", "yref": "paper", "x": sum(panel.across) / 2, "y": panel.up[1]}
    anchor = {"xanchor": "center", "yanchor": "bottom", "showarrow": False}
    return {"text": _text(panel.title or ""), **position, **anchor}


def _axis_name(letter: str, number: int) -> str:
    return f"{letter}{number if number > 1 else ''}"


def _scale(chart: Chart) -> str:
    """Said outright: plotly would read the code 00123 as a number, and put a tick at 2021.5."""
    if chart.type == "histogram":
        values = [value for series in chart.series for value in series.values]
    else:
        values = [value for series in chart.series for value in _x(chart, series)]
    present = [value for value in values if value is not None]
    if present and all(isinstance(value, date) for value in present):
        return "date"
    numbers = [value for value in present if isinstance(value, int | float) and not isinstance(value, bool)]
    if len(numbers) < len(present) or chart.type in ("bar", "box", "heatmap"):
        return "category"
    counts_up = len(chart.x) <= 30 and all(b - a == 1 for a, b in pairwise(dict.fromkeys(numbers)))
    return "category" if counts_up and chart.type in ("line", "area") else "linear"


def _axes(chart: Chart, panel: _Panel, panels: int) -> Json:
    def axis(title: str, **rest: Any) -> Json:
        heading = {"text": _text(title), "standoff": 8, "font": {"size": 12}}
        return {"title": heading, "automargin": True, "gridcolor": _GRID, "zerolinecolor": _GRID, **rest}

    right = [series.name for series in panel.series if _on_second_axis(chart, series)]
    left = [series.name for series in panel.series if series.name not in right]
    y_title = chart.y_title or (", ".join(left) if right else "Count" if chart.type == "histogram" else "")
    labels = axis(chart.x_title, type=_scale(chart), showgrid=chart.type == "scatter")
    labels["autotickangles"] = [0, -45, -90]
    if len(chart.x) > 4 and all(label in _SHORT_MONTHS for label in chart.x):
        labels["labelalias"] = _SHORT_MONTHS
    amounts = axis(y_title, hoverformat=",.8~r")
    if chart.type == "waterfall":  # the steps are small beside the totals
        levels = list(accumulate(v for v in panel.series[0].values[:-1] if isinstance(v, int | float)))
        if levels and (room := (max(levels) - min(levels)) / 2) < min(levels):
            amounts["range"] = [min(levels) - room, max(levels) + room / 4]
    if chart.type == "heatmap":
        amounts = axis(y_title, type="category", autorange="reversed")
    x, y = (amounts, labels) if _is_horizontal(chart) else (labels, amounts)
    if _is_horizontal(chart) and chart.type != "histogram":
        y["autorange"] = "reversed"  # the first row on top, as in the table
    if panel.number > 1:  # facets are there to be compared
        amounts["matches"] = "x" if _is_horizontal(chart) else "y"
    if panel.up[0] > 0.001:
        x["title"]["text"] = ""
    if panel.across[0] > 0:
        y["title"]["text"] = ""
    x_name, y_name = _axis_name("x", panel.number), _axis_name("y", panel.number)
    axes = {
        _axis_name("xaxis", panel.number): {**x, "domain": list(panel.across), "anchor": y_name},
        _axis_name("yaxis", panel.number): {**y, "domain": list(panel.up), "anchor": x_name},
    }
    if right:
        second = axis(", ".join(right), overlaying=y_name, anchor=x_name, side="right", showgrid=False)
        axes[f"yaxis{panel.number + panels}"] = {**second, "tickmode": "auto", "hoverformat": ",.8~r"}
    return axes


def _marks(chart: Chart, series: Series) -> Json:
    x, values = _plain(_x(chart, series)), _plain(series.values)
    along, upward = ("y", "x") if _is_horizontal(chart) else ("x", "y")
    orientation = "h" if _is_horizontal(chart) else "v"
    if chart.type == "histogram":
        overlap = len({other.name for other in chart.series}) > 1 and not chart.stacked
        return {"type": "histogram", along: values, "opacity": 0.65 if overlap else 1, **_bins(chart, along)}
    if chart.type == "waterfall":
        return {
            "type": "waterfall",
            "x": _labels(chart, series),
            "y": values,
            "measure": ["absolute", *["relative"] * (len(values) - 2), "total"],
            "totals": {"marker": {"color": COLOURS[7]}},
            "increasing": {"marker": {"color": COLOURS[2]}},
            "decreasing": {"marker": {"color": COLOURS[1]}},
            "connector": {"line": {"color": _GRID}},
        }
    if chart.type == "box":
        groups = {along: _labels(chart, series)} if len(x) == len(values) and len(chart.series) == 1 else {}
        return {"type": "box", upward: values, "orientation": orientation, **groups}
    if chart.type == "bar" and not _on_second_axis(chart, series):  # there, a bar would hide the others
        return {"type": "bar", along: _labels(chart, series), upward: values, "orientation": orientation}
    line = {"type": "scatter", "x": x, "y": values}
    if chart.type == "scatter":
        drawn_with = "scattergl" if len(values) > _MOST_SVG_POINTS else "scatter"
        return {**line, "type": drawn_with, "mode": "markers", "opacity": 0.8}
    if chart.type == "area":
        filling = {"stackgroup": series.axis} if chart.stacked else {"fill": "tozeroy"}
        return {**line, "mode": "lines", **filling}
    return {**line, "mode": "lines+markers" if len(values) <= _MOST_MARKERS else "lines"}


def _bins(chart: Chart, along: str) -> Json:
    """Plotly takes a number of bins as a hint only, so their edges are given."""
    everything = (value for series in chart.series for value in _plain(series.values))
    numbers = [value for value in everything if isinstance(value, int | float)]
    if not (chart.bins and numbers) or min(numbers) == max(numbers):
        return {"bingroup": "all"}
    low, high = min(numbers), max(numbers)
    size = (high - low) / chart.bins * (1 + 1e-6)  # so that the largest value falls in the last bin
    return {"bingroup": "all", f"{along}bins": {"start": low, "end": high, "size": size}}


def _pie(chart: Chart, series: Series, panel: _Panel) -> Json:
    return {
        "type": "pie",
        "name": _text(series.name),
        "labels": _labels(chart, series),
        "values": _plain(series.values),
        "hole": 0.45,
        "sort": False,
        "direction": "clockwise",
        "textposition": "inside",
        "domain": {"x": list(panel.across), "y": list(panel.up)},
    }


def _heatmap(chart: Chart, panel: _Panel) -> Json:
    return {
        "type": "heatmap",
        "x": _labels(chart, panel.series[0]),
        "y": [_text(series.name) for series in panel.series],
        "z": [_plain(series.values) for series in panel.series],
        "coloraxis": "coloraxis",
        "hoverongaps": False,
        "xaxis": _axis_name("x", panel.number),
        "yaxis": _axis_name("y", panel.number),
    }
