"""What a chart's part says, as far as `ChartSeries` and `ChartLook` can tell it."""

from typing import Any

from geda.answers.looks import ChartLook, ChartSeries, ChartType
from geda.hosts.files.editing import xml
from geda.hosts.files.editing.pivot_charts import drawn_cells
from geda.hosts.files.xlsx.package import Element

LEGENDS = {"top": "t", "bottom": "b", "left": "l", "right": "r"}
TRENDS = {
    "linear": "linear", "exponential": "exp", "logarithmic": "log", "polynomial": "poly", "power": "power",
    "moving_average": "movingAvg",
}  # fmt: skip
STACKINGS = {"stacked": "stacked", "percent": "percentStacked"}
_TYPES: dict[str, ChartType] = {
    "line": "line", "stock": "line", "area": "area", "pie": "pie", "ofPie": "pie", "doughnut": "doughnut",
    "scatter": "scatter", "bubble": "scatter", "radar": "radar",
}  # fmt: skip


def plots(root: Element) -> list[Element]:
    return [own for own in root.iterfind("{*}chart/{*}plotArea/*") if xml.tag(own).endswith("Chart")]


def value(element: Element, path: str) -> str | None:
    found = None if element is None else element.find("/".join(f"{{*}}{name}" for name in path.split("/")))
    return None if found is None else str(found.get("val", "1"))


def type_of(plot: Element) -> ChartType:
    kind = xml.tag(plot).removesuffix("Chart").removesuffix("3D")
    return _TYPES.get(kind, "bar" if value(plot, "barDir") == "bar" else "column")


def axes(root: Element) -> list[Element]:
    """x, y and the second y; None for one that there is not."""
    known = {
        value(own, "axId"): own
        for own in root.iterfind("{*}chart/{*}plotArea/*")
        if xml.tag(own).endswith("Ax")
    }
    pairs = dict.fromkeys(tuple(own.get("val") for own in plot.iterfind("{*}axId")) for plot in plots(root))
    keys = [key for number, pair in enumerate(filter(None, pairs)) for key in pair[bool(number) : 2]]
    return [*map(known.get, keys), None, None, None][:3]


def chart_of(root: Element) -> tuple[list[ChartSeries], ChartLook]:
    every, (x, y, y2) = plots(root), axes(root)
    if not every:
        return [], ChartLook()
    kind, first = type_of(every[0]), every[0].find("{*}ser")
    series = [
        ChartSeries(
            name=_text(own.find("{*}tx")) or f"Series {number}",
            name_cell=own.findtext("{*}tx//{*}f"),
            values=drawn_cells(root, own.find("{*}val//{*}f")) or own.findtext("{*}yVal//{*}f") or "",
            categories=drawn_cells(root, own.find("{*}cat//{*}f")) or own.findtext("{*}xVal//{*}f"),
            type=None if type_of(plot) == kind else type_of(plot),
            secondary=value(plot, "axId") != value(every[0], "axId"),
            color=(color := value(own, "spPr/solidFill/srgbClr") or value(own, "spPr/ln/solidFill/srgbClr"))
            and f"#{color}",
            invisible=own.find("{*}spPr/{*}noFill") is not None
            and type_of(plot) in ("bar", "column", "area"),
        )
        for plot in every
        for number, own in enumerate(plot.iterfind("{*}ser"), 1)
    ]
    legend = root.find("{*}chart/{*}legend")
    shows = {
        name: any(own.get("val") in ("1", "true") for own in every[0].iter(f"{{*}}{name}"))
        for name in ("showVal", "showPercent")
    }
    said: dict[str, Any] = {
        "type": kind,
        "stacking": _key(STACKINGS, value(every[0], "grouping")),
        "legend": "none" if legend is None else _key(LEGENDS, value(legend, "legendPos")) or "right",
        "labels": "percent" if shows["showPercent"] else "value" if shows["showVal"] else None,
        "trend": _key(TRENDS, value(first, "trendline/trendlineType")),
        "y_min": value(y, "scaling/min"),
        "y_max": value(y, "scaling/max"),
    }
    for name, owner in (("title", root.find("{*}chart")), ("x_title", x), ("y_title", y), ("y2_title", y2)):
        said[name] = None if owner is None else _text(owner.find("{*}title")) or None
    if y is not None and (code := y.find("{*}numFmt[@sourceLinked='0']")) is not None:
        said["number_format"] = code.get("formatCode")
    if kind in ("line", "scatter") and first is not None:
        said["markers"] = value(first, "marker/symbol") != "none"
        said["line"] = (
            "none"
            if value(first, "spPr/ln/noFill")
            else "smooth"
            if value(first, "smooth") == "1"
            else "straight"
        )
    return series, ChartLook(**said)


def _text(element: Element) -> str:
    return "" if element is None else "".join(own.text or "" for own in element.iter("{*}t", "{*}v"))


def _key(names: dict[str, str], stored: str | None) -> str | None:
    return next((key for key, own in names.items() if own == stored), None)
