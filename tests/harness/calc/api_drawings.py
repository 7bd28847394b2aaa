"""Pictures and charts. They are checked and recorded, not drawn."""

import base64
import re
from dataclasses import dataclass

from .objects import Collection, Member, Object, Settable, join
from .syntax import Box, ExcelError, qualified

_SIGNATURES = (b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff")
_TYPES = re.compile(
    r"(Column|Bar)(Clustered|Stacked(100)?)|(Line(Markers)?|Area)(Stacked(100)?)?|Pie|Doughnut|Radar(Markers)?"
    r"|XYScatter((Lines|Smooth)(NoMarkers)?)?"
)


@dataclass
class Source:
    """Cells that a chart or pivot table reads. It follows them."""

    sheet: object = None
    box: Box | None = None

    text = property(lambda self: qualified(self.sheet.name, self.box) if self.box else "")
    values = property(lambda self: self.box and [v for row in self.sheet.read(self.box)[0] for v in row])


class Shape(Member):
    def GetAsImage(self, kind):
        assert kind == "PNG", kind
        return self.image


class Shapes(Collection):
    def __init__(self, sheet):
        super().__init__(sheet.shapes)
        self.sheet = sheet

    def AddImage(self, text):
        self.sheet.check_unprotected()
        image = base64.b64decode(text, validate=True)
        if not image.startswith(_SIGNATURES):
            raise ExcelError("InvalidArgument")
        layout = {"Left": 0, "Top": 0, "Width": 100, "Height": 100, "LockAspectRatio": False}
        about = {"Name": "Picture", "Type": "Image", "AltTextDescription": "", "Bytes": len(image)}
        return join(self.items, Shape(**about, **layout, image=text))


class Fill(Settable):
    def SetSolidColor(self, color):
        self.Color = color

    def Clear(self):
        self.Color = "none"


class Trends(Collection):
    def Add(self, kind):
        return join(self.items, Member(Type=kind))

    def GetItem(self, index):
        return self.GetItemAt(index) if isinstance(index, int) else super().GetItem(index)


class Series(Member):
    def __init__(self, chart, name):
        look = Settable(Fill=Fill(Color=None), Line=Settable(Color=None, LineStyle=None))
        super().__init__(Name=name, AxisGroup="Primary", Format=look, Trendlines=Trends([]), Smooth=False)
        self.HasDataLabels, self.chart, self.own_type, self.y, self.x = None, chart, None, Source(), Source()

    ChartType = property(
        lambda self: self.own_type or self.chart.ChartType, lambda s, to: setattr(s, "own_type", to)
    )

    def identity(self):
        return {}  # it is found by its place

    def SetValues(self, cells):
        self.y = Source(cells.sheet, cells.box)

    def SetXAxisValues(self, cells):
        self.x = Source(cells.sheet, cells.box)

    def GetDimensionDataSourceString(self, dimension):
        return (self.y if dimension in ("Values", "YValues") else self.x).text

    def described(self):
        cells = {"values": self.y.values, "x": self.x.values, "cells": self.y.text}
        return super().described() | cells | {"chartType": self.ChartType}


class AllSeries(Collection):
    def Add(self, name, _index=None):
        return join(self.items, Series(self.chart, name))


def _end(name, automatic):
    """An end that is automatic reads as a number too."""
    return property(
        lambda self: automatic if getattr(self, name) == "" else getattr(self, name),
        lambda self, value: setattr(self, name, value),
    )


class Axis(Settable):
    def __init__(self):
        super().__init__(Title=Settable(Text="", Visible=False), NumberFormat="General", Low="", High="")

    Minimum, Maximum = _end("Low", 0), _end("High", 1200)


class Axes(Object):
    def __init__(self, chart):
        if chart.ChartType in ("Pie", "Doughnut"):
            raise ExcelError("InvalidOperation")
        self.chart, self.CategoryAxis, self.ValueAxis = chart, chart.X, chart.Y

    def GetItem(self, kind, group):
        assert (kind, group) == ("Value", "Secondary")
        if all(series.AxisGroup == "Primary" for series in self.chart.Series.items):
            raise ExcelError("InvalidArgument")
        return self.chart.Y2


class Legend(Settable):
    LegendEntries = property(lambda self: Collection(self.entries))


class Chart(Member):
    Axes = property(Axes)

    def SetPosition(self, first, last):
        cells = first.GetBoundingRect(last)
        self.Left, self.Top, self.Width, self.Height = cells.Left, cells.Top, cells.Width, cells.Height

    def described(self):
        """Without what does not show."""
        found = super().described()
        for part in (found["title"], found["legend"], *(found[axis]["title"] for axis in ("x", "y", "y2"))):
            part.update({key: None for key in part if not part["visible"] and key != "visible"})
        return found | {key: round(found[key]) for key in ("left", "top", "width", "height")}


class Charts(Collection):
    def __init__(self, sheet):
        super().__init__(sheet.charts)
        self.sheet = sheet

    def Add(self, kind, source, series_by):
        self.sheet.check_unprotected()
        if not _TYPES.fullmatch(kind) or series_by not in ("Rows", "Columns"):
            raise ExcelError("InvalidArgument")
        chart = Chart(
            **{"Name": f"Chart {len(self.items) + 1}", "ChartType": kind, "Series": AllSeries([])},
            **{"Left": 100, "Top": 50, "Width": 360, "Height": 216, "X": Axis(), "Y": Axis(), "Y2": Axis()},
            Title=Settable(Text="Chart Title", Visible=True),
            Legend=Legend(Visible=True, Position="Right", entries=[Settable(Visible=True) for _ in range(9)]),
            DataLabels=Settable(ShowValue=False, ShowPercentage=False, NumberFormat="General"),
        )
        chart.Series.chart = chart
        chart.Series.Add("Series1").SetValues(source)
        return join(self.items, chart)
