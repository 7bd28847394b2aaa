"""A chart's part. A new chart is a bare plot that is then changed, as one that the user made would be."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from itertools import groupby

from lxml import etree

from geda.answers import steps as s
from geda.answers.looks import ChartLook, ChartSeries, ChartType
from geda.edits import cells
from geda.formulas.parsing import BadFormula, parse
from geda.hosts.files.editing import xml
from geda.hosts.files.editing.chart_reading import LEGENDS, STACKINGS, TRENDS, axes, chart_of, plots, type_of
from geda.hosts.files.xlsx.package import Element
from geda.sheets import Workbook
from geda.tables.text import shown

EMPTY = f"""<c:chartSpace xmlns:c="{xml.DRAWING}/chart" xmlns:a="{xml.DRAWING}/main">\
<c:roundedCorners val="0"/><c:chart><c:autoTitleDeleted val="1"/><c:plotArea/><c:plotVisOnly val="1"/>\
<c:dispBlanksAs val="gap"/></c:chart></c:chartSpace>"""
_PALETTE = (
    "4472C4",
    "ED7D31",
    "A5A5A5",
    "FFC000",
    "5B9BD5",
    "70AD47",
    "264478",
    "9E480E",
    "636363",
    "997300",
)
_ROUND, _LINED = ("pie", "doughnut"), ("line", "scatter", "radar")
_CACHED_POINTS = 5_000


def draw(root: Element, series: Sequence[ChartSeries], look: ChartLook) -> None:
    """In place of the plot that there is."""
    area, kind = xml.put(root.find("{*}chart"), "plotArea"), look.type or "column"
    xml.remove(*root.findall("{*}chart/{*}view3D"), *root.findall("{*}chart/{*}legend/{*}legendEntry"))
    xml.add(area, "layout")

    def group(pair: tuple[int, ChartSeries]) -> tuple[bool, bool, ChartType]:
        return pair[1].secondary, (pair[1].type or kind) != kind, pair[1].type or kind

    for (secondary, _, own), members in groupby(sorted(enumerate(series), key=group), group):
        _plot(area, own, list(members), look.stacking if own == kind else None, 3 if secondary else 1)
    for first in (1, 3)[: 0 if kind in _ROUND else 1 + any(own.secondary for own in series)]:
        _axes(area, kind, first)
    legend = "none" if sum(not own.invisible for own in series) == 1 and kind not in _ROUND else "bottom"
    defaults = ChartLook(
        legend=legend, markers=kind == "scatter", line="none" if kind == "scatter" else "straight"
    )
    _dress(root, defaults.model_copy(update=look.model_dump(exclude_none=True)))
    order = [own for _, own in sorted(enumerate(series), key=group)]
    for number in (number for number, own in enumerate(order) if own.invisible):
        for owner in root.iterfind("{*}chart/{*}legend"):
            _values(xml.add(owner, "legendEntry"), idx=number, delete=1)


def change(root: Element, step: s.ChangeChart) -> None:
    series, was = chart_of(root)
    retyped = step.look.type not in (None, was.type) or step.look.stacking not in (
        None,
        was.stacking or "none",
    )
    if retyped or step.series is not None:
        look = was.model_copy(update=step.look.model_dump(exclude_none=True))
        draw(root, step.series or series, look.model_copy(update={"title": step.look.title}))
    else:
        _dress(root, step.look)


def _values(parent: Element, **values: object) -> Element:
    for name, value in values.items():
        xml.put(parent, name, val=value)
    return parent


def _art(parent: Element, *path: str, **attributes: object) -> Element:
    """Elements of the drawing language, each inside the one before."""
    namespace = etree.QName(parent).namespace.rpartition("/")[0] + "/main"
    for name in path:
        parent = etree.SubElement(parent, etree.QName(namespace, name))
    return xml.update(parent, **attributes)


def _plot(
    area: Element, kind: ChartType, members: list[tuple[int, ChartSeries]], stacking: str | None, axis: int
) -> None:
    is_bars, stacked = kind in ("column", "bar"), STACKINGS.get(stacking or "")
    plot = xml.add(area, "barChart" if is_bars else f"{kind}Chart")
    if is_bars:
        _values(plot, barDir="bar" if kind == "bar" else "col", grouping=stacked or "clustered")
    elif kind in ("line", "area"):
        _values(plot, grouping=stacked or "standard")
    elif kind not in _ROUND:
        _values(plot, **{f"{kind}Style": "lineMarker" if kind == "scatter" else "marker"})
    _values(plot, varyColors=kind in _ROUND)
    for number, own in members:
        _series(xml.add(plot, "ser"), number, own, kind)
    if is_bars:
        _values(plot, gapWidth=60, overlap=100 if stacked else 0)
    elif kind == "line":
        _values(plot, marker=1)
    elif kind == "doughnut":
        _values(plot, firstSliceAng=0, holeSize=55)
    for number in () if kind in _ROUND else (axis, axis + 1):
        xml.add(plot, "axId", val=number)


def _series(element: Element, number: int, series: ChartSeries, kind: ChartType) -> None:
    _values(element, idx=number, order=number)
    if series.name_cell:
        xml.add(xml.child(element, "tx", "strRef"), "f", series.name_cell)
    else:
        xml.add(xml.add(element, "tx"), "v", series.name)
    color = (series.color or "")[1:] or _PALETTE[number % len(_PALETTE)]
    if series.invisible:
        _art(xml.add(element, "spPr"), "noFill")
        _art(element.find("{*}spPr"), "ln", "noFill")
    elif kind in _LINED:
        _art(_art(xml.add(element, "spPr"), "ln", w=28575), "solidFill", "srgbClr", val=color)
        marker = _values(xml.add(element, "marker"), symbol="none", size=6)
        _art(xml.add(marker, "spPr"), "solidFill", "srgbClr", val=color)
    elif kind not in _ROUND:
        _art(xml.add(element, "spPr"), "solidFill", "srgbClr", val=color)
    if kind in ("column", "bar"):
        _values(element, invertIfNegative=0)
    for name, cells_at in zip(
        ("xVal", "yVal") if kind == "scatter" else ("cat", "val"),
        (series.categories, series.values),
        strict=True,
    ):
        if cells_at:
            xml.add(xml.child(element, name, "numRef"), "f", cells_at)


def _axes(area: Element, kind: ChartType, first: int) -> None:
    is_second, lying = first > 1, kind == "bar"
    x, y = xml.add(area, "valAx" if kind == "scatter" else "catAx"), xml.add(area, "valAx")
    sides = ("l", "t" if is_second else "b") if lying else ("b", "r" if is_second else "l")
    for axis, number, other, side in ((x, first, first + 1, sides[0]), (y, first + 1, first, sides[1])):
        _values(axis, axId=number, delete=is_second and axis is x, axPos=side, crossAx=other)
        _values(axis, majorTickMark="out", minorTickMark="none", tickLblPos="low" if axis is x else "nextTo")
        # Bars run from the top down, as their rows do, with the scale still at the bottom.
        _values(xml.add(axis, "scaling"), orientation="maxMin" if lying and axis is x else "minMax")
        _values(axis, crosses="max" if axis is y and is_second != lying else "autoZero")
        xml.add(axis, "numFmt", formatCode="General", sourceLinked=True)
        if xml.tag(axis) == "valAx":
            _values(axis, crossBetween="midCat" if kind in ("scatter", "area") else "between")
    if not is_second:
        _art(xml.child(y, "majorGridlines", "spPr"), "ln", "solidFill", "srgbClr", val="D9D9D9")


def _dress(root: Element, look: ChartLook) -> None:
    chart, (x, y, y2) = root.find("{*}chart"), axes(root)
    for owner, text in ((chart, look.title), (x, look.x_title), (y, look.y_title), (y2, look.y2_title)):
        if owner is not None and text is not None:
            _title(owner, text)
    if look.legend == "none":
        xml.remove(chart.find("{*}legend"))
    elif look.legend:
        xml.remove(chart.find("{*}legend/{*}layout"))
        _values(xml.child(chart, "legend"), legendPos=LEGENDS[look.legend], overlay=0)
    if y is not None:
        ends = {"min": look.y_min, "max": look.y_max}
        _values(
            xml.child(y, "scaling"), **{name: float(end) for name, end in ends.items() if end is not None}
        )
        if look.number_format:
            xml.put(y, "numFmt", formatCode=look.number_format, sourceLinked=False)
    for number, plot in enumerate(plots(root)):
        if look.labels:
            xml.remove(plot.find("{*}dLbls"))
        for series in plot.iterfind("{*}ser"):
            if series.find("{*}spPr/{*}noFill") is None:
                _dress_series(series, type_of(plot), look, is_main=not number)


def _title(owner: Element, text: str) -> None:
    xml.remove(owner.find("{*}title"))
    is_chart = xml.tag(owner) == "chart"
    if is_chart:
        _values(owner, autoTitleDeleted=not text)
    if text:
        title = xml.add(owner, "title")
        rich = xml.child(title, "tx", "rich")
        upright = not is_chart and owner.find("{*}axPos").get("val") in "lr"
        _art(rich, "bodyPr", **({"rot": -5400000, "vert": "horz"} if upright else {}))
        run = _art(rich, "p", "r")
        _art(run, "rPr", sz=1400 if is_chart else 1000, b=False)
        _art(run, "t").text = xml.encoded(text)
        _values(title, overlay=0)


def _dress_series(series: Element, kind: ChartType, look: ChartLook, is_main: bool) -> None:
    if look.labels:
        xml.remove(series.find("{*}dLbls"))
    if look.labels in ("value", "percent"):
        labels, percent = xml.add(series, "dLbls"), look.labels == "percent" and kind in _ROUND
        if look.number_format and is_main and not percent:
            xml.add(labels, "numFmt", formatCode=look.number_format, sourceLinked=False)
        _values(
            labels,
            showLegendKey=0,
            showVal=not percent,
            showCatName=0,
            showSerName=0,
            showPercent=percent,
            showBubbleSize=0,
        )
    if look.trend and kind not in (*_ROUND, "radar"):
        xml.remove(*series.findall("{*}trendline"))
        if look.trend != "none":
            degree = {"polynomial": {"order": 2}, "moving_average": {"period": 2}}.get(look.trend, {})
            _values(
                xml.add(series, "trendline"), trendlineType=TRENDS[look.trend], **degree, dispRSqr=0, dispEq=0
            )
    if kind not in _LINED:
        return
    if look.markers is not None:
        _values(xml.child(series, "marker"), symbol="circle" if look.markers else "none")
    if look.line and kind != "radar":
        _values(series, smooth=look.line == "smooth")
        line = series.find("{*}spPr/{*}ln")
        line = _art(xml.child(series, "spPr"), "ln") if line is None else line
        if look.line == "none":
            line.clear()
            _art(line, "noFill")
        else:
            xml.remove(line.find("{*}noFill"))


def keep_figures(root: Element, book: Workbook) -> None:
    """A copy of the cells, in series that have none. Viewers that cannot calculate draw from it."""
    sheets = {sheet.name: sheet for sheet in book.sheets}
    for source in [own for own in root.iter("{*}numRef", "{*}strRef") if len(own) == 1]:
        with suppress(BadFormula, KeyError, ValueError):
            (reference,) = parse(source[0].text).references
            sheet = sheets[reference.sheet or ""]
            if min(reference.box.height, reference.box.width) > 1 or reference.box.height > _CACHED_POINTS:
                continue
            values = [sheet.cell(*at) for at in cells.positions(reference.box)]
            is_text = xml.tag(source.getparent()) == "tx" or (
                xml.tag(source.getparent()) in ("cat", "xVal")
                and any(isinstance(own, str) and own for own in values)
            )
            source.tag = source.tag[:-6] + ("strRef" if is_text else "numRef")
            cache = xml.add(source, "strCache" if is_text else "numCache")
            if not is_text:
                dated = any(isinstance(own, date) for own in values)
                code = sheet.formats.get(reference.box[:2], cells.DATE_FORMAT if dated else "General")
                xml.add(cache, "formatCode", code)
                if (
                    dated
                    and xml.tag(source.getparent()) in ("cat", "xVal")
                    and (x := axes(root)[0]) is not None
                ):
                    xml.put(x, "numFmt", formatCode=code, sourceLinked=False)
            _values(cache, ptCount=len(values))
            for number, own in enumerate(values):
                own = cells.serial(own, sheet.date1904) if isinstance(own, date) and not is_text else own
                if is_text or cells.is_number(own):
                    xml.add(xml.add(cache, "pt", idx=number), "v", shown(own))
