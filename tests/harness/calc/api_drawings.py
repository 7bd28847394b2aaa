"""Pictures and charts. They are checked and recorded, not drawn."""

import base64
import itertools

from .api_range import Object
from .syntax import ExcelError

_SIGNATURES = (b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff")
_numbers = itertools.count(1)


class Collection(Object):
    def __init__(self, items):
        self.items = items

    def GetItem(self, key):
        for item in self.items:
            if key in (item.Name, item.identity().get("Id")):
                return item
        raise ExcelError("ItemNotFound")

    def GetItemAt(self, index):
        return self.items[index]


class Settable(Object):
    """Only the properties that it starts with can be set."""

    def __init__(self, **properties):
        vars(self).update(properties, Id=str(next(_numbers)))

    def identity(self):
        return {"Id": self.Id}

    def described(self):
        def plain(value):
            if isinstance(value, Collection):
                return [item.described() for item in value.items]
            return value.described() if isinstance(value, Settable) else value

        return {
            name[0].lower() + name[1:]: plain(value)
            for name, value in vars(self).items()
            if name[0].isupper()
        }


class Shape(Settable):
    def Delete(self):
        self.sheet.check_unprotected()
        self.sheet.shapes.remove(self)


class Shapes(Collection):
    def __init__(self, sheet):
        super().__init__(sheet.shapes)
        self.sheet = sheet

    def AddImage(self, text):
        self.sheet.check_unprotected()
        image = base64.b64decode(text, validate=True)
        if not image.startswith(_SIGNATURES):
            raise ExcelError("InvalidArgument")
        layout = {"Left": 0, "Top": 0, "Width": 0, "LockAspectRatio": False}
        self.items.append(
            Shape(sheet=self.sheet, Name="Picture", AltTextDescription="", Bytes=len(image), **layout)
        )
        return self.items[-1]


class Series(Settable):
    def __init__(self, name, values=None):
        super().__init__(Name=name, Values=values, X=None, ChartType=None, AxisGroup="Primary")

    def SetValues(self, cells):
        self.Values = [row[0] for row in cells.Values]

    def SetXAxisValues(self, cells):
        self.X = [row[0] for row in cells.Values]


class SeriesCollection(Collection):
    def Add(self, name, _index=None):
        self.items.append(Series(name))
        return self.items[-1]


class Chart(Settable):
    def SetPosition(self, first, last):
        self.Position = first.box.joined(last.box).address


class Charts(Collection):
    def __init__(self, sheet):
        super().__init__(sheet.charts)
        self.sheet = sheet

    def Add(self, kind, source, series_by):
        assert series_by == "Columns", series_by
        self.sheet.check_unprotected()
        series = SeriesCollection(
            [Series(name, values) for name, *values in zip(*source.Values, strict=True)]
        )
        axes = Settable(**{axis: Settable(Title=Settable(Text="")) for axis in ("CategoryAxis", "ValueAxis")})
        parts = {"Title": Settable(Text=""), "Legend": Settable(Visible=True), "Axes": axes}
        self.items.append(Chart(Name=f"Chart {len(self.items) + 1}", ChartType=kind, Series=series, **parts))
        return self.items[-1]
