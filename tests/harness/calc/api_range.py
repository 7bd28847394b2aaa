"""Range and what hangs on it. Names are those on the wire: office.js's, with a capital."""

from functools import cached_property

from .sheet import Error
from .syntax import COLUMNS, Box, ExcelError, qualified

_MOST_CELLS = 5_000_000
_MOST_MERGED_AREAS = 512
_POINTS = 72 / 2540  # in a hundredth of a millimetre
_INDENT = 265  # hundredths of a millimetre for each level, at the least


class Object:
    def identity(self):
        return {}


class Range(Object):
    def __init__(self, sheet, box):
        if min(box) < 0 or box.height < 1 or box.width < 1:
            raise ExcelError("InvalidArgument")
        self.sheet, self.box = sheet, box

    Address = property(lambda self: qualified(self.sheet.name, self.box))
    RowIndex = property(lambda self: self.box.top)
    RowCount = property(lambda self: self.box.height)
    CellCount = property(lambda self: self.box.height * self.box.width)
    Left = property(lambda self: self.sheet.at(self.box).Position.X * _POINTS)
    Top = property(lambda self: self.sheet.at(self.box).Position.Y * _POINTS)
    Width = property(lambda self: self.sheet.at(self.box).Size.Width * _POINTS)
    Format = property(lambda self: Format(self))

    @property
    def Worksheet(self):
        from .api_workbook import Worksheet

        return Worksheet(self.sheet)

    @cached_property
    def _read(self):
        if self.CellCount > _MOST_CELLS:
            return None, None  # silently, as in Excel
        self.sheet.document.cells_read += self.CellCount
        return self.sheet.read(self.box)

    Values = property(lambda self: self._read[0])

    @property
    def ValueTypes(self):
        kinds = {Error: "Error", str: "String", bool: "Boolean", float: "Double"}
        return [
            ["Empty" if value == "" else kinds[type(value)] for value in row]
            for row in self.sheet.read(self.box)[0]
        ]

    @property
    def Formulas(self):
        return self._read[1]

    @Formulas.setter
    def Formulas(self, entries):
        self._ValidateArraySize(len(entries), len(entries[0]))
        self.sheet.enter(self.box, entries)

    @property
    def NumberFormat(self):
        return self.sheet.formats(self.box)

    @NumberFormat.setter
    def NumberFormat(self, code):
        self.restyled()
        self.sheet.set_format(self.box, code)

    @property
    def HasSpill(self):
        spills = [call.spill.shared(self.box) for call in self.sheet.functions.values() if call.spill]
        return True if self.box in spills else None if any(spills) else False

    @property
    def RowHidden(self):
        hidden = len(self.sheet.hidden_rows(self.box))
        return None if 0 < hidden < self.box.height else bool(hidden)

    def restyled(self):
        self.sheet.check_unprotected()
        self.sheet.document.tell("FormatChanged", self.sheet, self.box)

    def _ValidateArraySize(self, height, width):
        if (height, width) != (self.box.height, self.box.width):
            raise ExcelError("InvalidArgument")

    def GetCell(self, row, column):
        return Range(self.sheet, Box(*(self.box.top + row, self.box.left + column) * 2))

    def GetRow(self, row):
        return Range(self.sheet, self.box._replace(top=self.box.top + row, bottom=self.box.top + row))

    def GetEntireRow(self):
        return Range(self.sheet, self.box._replace(left=0, right=COLUMNS - 1))

    def GetBoundingRect(self, other):
        return Range(self.sheet, self.box.joined(other.box))

    def GetSpillingToRangeOrNullObject(self):
        call = self.sheet.functions.get(self.box[:2])
        return Range(self.sheet, call.spill) if call and call.spill else None

    def GetMergedAreasOrNullObject(self):
        areas = self.sheet.merged(self.box)
        if len(areas) > _MOST_MERGED_AREAS:
            raise ExcelError("InvalidOperation")
        return Plain(Address=",".join(qualified(self.sheet.name, area) for area in areas)) if areas else None

    def GetRowProperties(self, wanted):
        assert wanted == {"rowHidden": True}, wanted
        hidden = self.sheet.hidden_rows(self.box)
        return [{"rowHidden": row in hidden} for row in range(self.box.top, self.box.bottom + 1)]

    def GetCellProperties(self, wanted):
        assert wanted == {"format": {"indentLevel": True}}, wanted
        levels = {}
        for part in self.sheet.at(self.box).getCellFormatRanges():
            if part.ParaIndent:
                levels |= dict.fromkeys(
                    Box.of(part.RangeAddress).positions(), round(part.ParaIndent / _INDENT)
                )
        return [
            [
                {"format": {"indentLevel": levels.get((row, column), 0)}}
                for column in range(self.box.left, self.box.right + 1)
            ]
            for row in range(self.box.top, self.box.bottom + 1)
        ]

    def CopyFrom(self, source, kind, *_options):
        assert kind == "Formats", kind
        self.restyled()
        self.sheet.copy_look(source.box, self.box)

    def Calculate(self):
        self.sheet.document.functions.recalculate(self.sheet, self.box, is_shallow=True)

    def SetDirty(self):
        self.sheet.document.functions.recalculate(self.sheet, self.box)

    def Select(self):
        self.sheet.document.check_focus()
        self.sheet.document.select(self.sheet, self.box)


class Plain(Object):
    """An object with these properties and no others."""

    def __init__(self, **properties):
        vars(self).update(properties)


def _colour(value, automatic):
    return None if value is None else automatic if value == -1 else f"#{value:06X}"


class _OfRange(Object):
    def __init__(self, cells):
        self.cells = cells

    def uniform(self, name):
        return self.cells.sheet.uniform(self.cells.box, name)

    @property
    def native(self):
        return self.cells.sheet.at(self.cells.box)


class Format(_OfRange):
    Fill = property(lambda self: Plain(Color=_colour(self.uniform("CellBackColor"), "#FFFFFF")))
    Font = property(lambda self: Font(self.cells))
    HorizontalAlignment = property(lambda self: self.uniform("HoriJustify"))

    @property
    def ColumnWidth(self):
        return self.native.Columns.Width * _POINTS

    @ColumnWidth.setter
    def ColumnWidth(self, points):
        self.cells.restyled()
        self.native.Columns.Width = round(points / _POINTS)

    def AutofitColumns(self):
        self.cells.restyled()
        self.native.Columns.OptimalWidth = True


class Font(_OfRange):
    Color = property(lambda self: _colour(self.uniform("CharColor"), "#000000"))
    Name = property(lambda self: self.uniform("CharFontName"))
    Size = property(lambda self: self.uniform("CharHeight"))
    Italic = property(lambda self: (posture := self.uniform("CharPosture")) and posture != "NONE")

    @property
    def Bold(self):
        return (weight := self.uniform("CharWeight")) and weight > 100

    @Bold.setter
    def Bold(self, bold):
        self.cells.restyled()
        self.native.CharWeight = 150 if bold else 100
