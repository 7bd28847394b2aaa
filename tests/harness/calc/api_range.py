"""Range and RangeAreas."""

from functools import cached_property

from . import moving
from .api_format import Format, cell_looks, reset_look
from .api_rules import Rules, Validation
from .objects import Object, Plain
from .sheet import Error
from .syntax import COLUMNS, Box, ExcelError, from_relative, qualified, to_relative

_MOST_CELLS = 5_000_000
_MOST_MERGED_AREAS = 512


class Areas(Object):
    def __init__(self, sheet, boxes):
        self.sheet, self.boxes = sheet, boxes

    Address = property(lambda self: ",".join(qualified(self.sheet.name, box) for box in self.boxes))
    Format = property(lambda self: Format(*(Range(self.sheet, box) for box in self.boxes)))
    ConditionalFormats = property(lambda self: Rules(self.sheet, self.boxes))

    def Select(self):
        self.sheet.document.check_focus()
        self.sheet.document.select(self.sheet, *self.boxes)


class Range(Areas):
    def __init__(self, sheet, box):
        if min(box) < 0 or box.height < 1 or box.width < 1:
            raise ExcelError("InvalidArgument")
        super().__init__(sheet, [box])
        self.box = box

    RowIndex = property(lambda self: self.box.top)
    RowCount = property(lambda self: self.box.height)
    CellCount = property(lambda self: self.box.height * self.box.width)
    Left = property(lambda self: self._offset("columns", self.box.left))
    Top = property(lambda self: self._offset("rows", self.box.top))
    Width = property(lambda self: self.GetCell(0, self.box.width).Left - self.Left)
    Height = property(lambda self: self.GetCell(self.box.height, 0).Top - self.Top)
    DataValidation = property(lambda self: Validation(self))
    Sort = property(lambda self: Plain(Apply=lambda *how: moving.sort(self.sheet, self.box, *how)))

    @property
    def Worksheet(self):
        from .api_sheet import Worksheet

        return Worksheet(self.sheet)

    def _offset(self, axis, line):
        near = min(line, 200)  # those beyond are taken to be like the last
        *sizes, last = (own["points"] for own in Range(self.sheet, Box(0, 0, near, near)).Format.sizes(axis))
        return sum(sizes) + (line - near) * last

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
        return [["Empty" if value == "" else kinds[type(value)] for value in row] for row in self._read[0]]

    @property
    def Formulas(self):
        return self._read[1]

    @Formulas.setter
    def Formulas(self, entries):
        self._ValidateArraySize(len(entries), len(entries[0]))
        if self.sheet.document.misplaces_once:
            entries, self.sheet.document.misplaces_once = entries[:1] * len(entries), False
        for box in self.reached():  # each run of rows that shows gets the array from its start
            self.sheet.enter(box, entries[: box.height])
            self.sheet.tables_grow_over(box)

    @property
    def FormulasR1C1(self):
        return self._respelled(self.Formulas, to_relative)

    @FormulasR1C1.setter
    def FormulasR1C1(self, entries):
        self.Formulas = self._respelled(entries, from_relative)

    def _respelled(self, entries, respell):
        return [
            [
                respell(one, row, at) if str(one)[:1] == "=" else one
                for at, one in enumerate(line, self.box.left)
            ]
            for row, line in enumerate(entries, self.box.top)
        ]

    @property
    def NumberFormat(self):
        return self.sheet.formats(self.box)

    @NumberFormat.setter
    def NumberFormat(self, codes):
        for box in self.restyled():
            if isinstance(codes, str):
                self.sheet.set_format(box, codes)
                continue
            self._ValidateArraySize(len(codes), len(codes[0]))
            now = self.sheet.formats(box)
            for row, column in box.positions():
                if (code := codes[row - box.top][column - box.left]) not in (
                    None,
                    now[row - box.top][column - box.left],
                ):
                    self.sheet.set_format(Box(row, column, row, column), code)

    def _set_style(self, name):
        assert name == "Normal", name
        for box in self.restyled():
            reset_look(self.sheet, box)

    def _set_link(self, link):
        """It brings its own text and look."""
        for at in self.box.positions():
            self.sheet.links[at] = {key: own for key, own in link.items() if key != "textToDisplay"}
        text = link.get("textToDisplay") or link.get("address") or link["documentReference"]
        self.sheet.enter(self.box, [[f"'{text}"] * self.box.width] * self.box.height)
        self.Format.Font.Underline, self.Format.Font.Color = "Single", "#0563C1"

    Style, Hyperlink = property(fset=_set_style), property(fset=_set_link)

    @property
    def HasSpill(self):
        spills = [call.spill.shared(self.box) for call in self.sheet.functions.values() if call.spill]
        return True if self.box in spills else None if any(spills) else False

    @property
    def RowHidden(self):
        hidden = len(self.sheet.hidden_rows(self.box))
        return None if 0 < hidden < self.box.height else bool(hidden)

    @RowHidden.setter
    def RowHidden(self, hidden):
        self.sheet.check_unprotected()
        self.sheet.hide(self.box, hidden)

    @property
    def ColumnHidden(self):
        found = {line["hidden"] for line in self.Format.sizes("columns")}
        return found.pop() if len(found) == 1 else None

    @ColumnHidden.setter
    def ColumnHidden(self, hidden):
        self.sheet.check_unprotected()
        self.sheet.resized(self.box)
        self.sheet.at(self.box).Columns.IsVisible = not hidden

    def reached(self):
        """While a filter is on, a change to a range that is partly hidden reaches only the rows that show."""
        if not self.sheet.is_filtered() or self.RowHidden is not None:
            return [self.box]
        hidden = sorted(self.sheet.hidden_rows(self.box))
        ends = zip([self.box.top - 1, *hidden], [*hidden, self.box.bottom + 1], strict=True)
        return [
            self.box._replace(top=above + 1, bottom=below - 1) for above, below in ends if below - above > 1
        ]

    def restyled(self):
        self.sheet.check_unprotected()
        self.sheet.note_format(self.box)
        self.sheet.document.tell("FormatChanged", self.sheet, self.box)
        return self.reached()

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
        areas = [area.shared(self.box) for area in self.sheet.merged(self.box)]
        if len(areas) > _MOST_MERGED_AREAS:
            raise ExcelError("InvalidOperation")
        return Areas(self.sheet, areas) if areas else None

    def GetSpecialCellsOrNullObject(self, kind, _values=None):
        assert kind == "DataValidations", kind
        areas = [box for own in self.sheet.validations for box in own.boxes]
        return Areas(self.sheet, areas) if areas else None

    def GetRowProperties(self, wanted):
        if wanted == {"rowHidden": True}:
            hidden = self.sheet.hidden_rows(self.box)
            return [{"rowHidden": row in hidden} for row in range(self.box.top, self.box.bottom + 1)]
        return self._sizes("rows", wanted, "rowHidden", "rowHeight", "useStandardHeight")

    def GetColumnProperties(self, wanted):
        return self._sizes("columns", wanted, "columnHidden", "columnWidth", "useStandardWidth")

    def _sizes(self, axis, wanted, hidden, points, standard):
        assert wanted.keys() <= {hidden, "format"} and wanted.get("format", {}).keys() <= {points, standard}
        return [
            {hidden: line["hidden"], "format": {points: line["points"], standard: line["standard"]}}
            for line in self.Format.sizes(axis)
        ]

    def GetCellProperties(self, wanted):
        ((name, details),) = wanted.items()
        cells = {
            "format": lambda: cell_looks(self.sheet, self.box, details),
            "hyperlink": lambda: self.sheet.links,
        }
        found, columns = cells[name](), range(self.box.left, self.box.right + 1)
        return [
            [{name: found.get((row, at))} for at in columns]
            for row in range(self.box.top, self.box.bottom + 1)
        ]

    def Clear(self, what):
        if what == "Hyperlinks":
            self.sheet.links = {at: link for at, link in self.sheet.links.items() if not self.box.holds(*at)}
        else:
            assert what == "Contents", what
            self.Formulas = [[""] * self.box.width] * self.box.height

    def Merge(self, _across=None):
        """Every cell gets the look of the first."""
        self.restyled()
        if any(table.box.shared(self.box) for table in self.sheet.document.tables(self.sheet)):
            raise ExcelError("InvalidOperation")
        self.sheet.spread_look(self.box)
        self.sheet.at(self.box).merge(True)

    def Unmerge(self):
        self.restyled()
        for area in self.sheet.merged(self.box):
            self.sheet.at(area).merge(False)

    def Insert(self, shift):
        moving.insert(self.sheet, self.box, {"Down": "rows", "Right": "columns"}[shift])
        return self

    def Delete(self, shift):
        for box in reversed(self.reached() if shift == "Up" else [self.box]):
            moving.delete(self.sheet, box, {"Up": "rows", "Left": "columns"}[shift])

    def MoveTo(self, target):
        moving.move(self.sheet, self.box, target.sheet, target.box)

    def Calculate(self):
        self.sheet.document.functions.recalculate(self.sheet, self.box, is_shallow=True)

    def SetDirty(self):
        self.sheet.document.functions.recalculate(self.sheet, self.box)
