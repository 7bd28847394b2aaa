"""PivotTables. They are worked out here in Excel's tabular form, which LibreOffice's own lack."""

from statistics import mean

from .api_drawings import Source
from .api_range import Range
from .objects import Collection, Member, Plain, Settable, join
from .syntax import Box, ExcelError

_SUMMARIES = {"Sum": sum, "Average": mean, "Min": min, "Max": max}


class Field(Settable):
    Fields = property(lambda self: Collection([self]))

    def SortByValues(self, direction, value, _scope=None):
        self.Order = [direction, value.Name]


class Fields(Collection):
    def Add(self, field):
        self.items.append(Field(Name=field.Name, Order=None))
        return self.items[-1]


class Values(Collection):
    def Add(self, field):
        plain = {"SummarizeBy": "Sum", "NumberFormat": "General", "ShowAs": {"calculation": "None"}}
        self.items.append(Settable(Name=f"Sum of {field.Name}", Field=Settable(Name=field.Name), **plain))
        return self.items[-1]


class Layout(Settable):
    def GetRange(self):
        self.pivot.draw()
        return Range(self.pivot.sheet, self.pivot.boxes[0])


class Pivot(Member):
    Hierarchies = property(lambda self: Collection([Field(Name=str(name)) for name in self.rows[0]]))

    def GetDataSourceString(self):
        return self.source.text

    def Delete(self):
        self._show([[""]])
        super().Delete()

    def draw(self):
        """From the rows as they were when it was made."""
        if self.DataHierarchies.items and self.drawn != (now := self.described()):
            self.drawn = now
            self._show(self._table())

    def _table(self):
        header, *lines = self.rows
        records = [dict(zip(map(str, header), line, strict=True)) for line in lines]
        down, across, values = (
            self.RowHierarchies.items,
            self.ColumnHierarchies.items,
            self.DataHierarchies.items,
        )
        if any(value.Name in header for value in values):
            raise ExcelError("InvalidArgument")

        def keys(fields):
            found = {tuple(record[field.Name] for field in fields) for record in records}
            return (
                sorted(found, key=lambda key: [(isinstance(part, str), part) for part in key])
                if fields
                else []
            )

        def figure(value, row=(), column=()):
            wanted = [*zip(down, row, strict=False), *zip(across, column, strict=False)]
            own = [r[value.Field.Name] for r in records if all(r[field.Name] == key for field, key in wanted)]
            numbers = [one for one in own if isinstance(one, float)]
            if value.SummarizeBy == "Count":
                return sum(one != "" for one in own) or ""
            return _SUMMARIES[value.SummarizeBy](numbers) if numbers else ""

        def shown(value, row, column):
            is_share, own = value.ShowAs["calculation"] == "PercentOfGrandTotal", figure(value, row, column)
            return own / figure(value) if is_share and own != "" else own

        rows, columns = keys(down), [*keys(across), ()]
        if down and down[0].Order:
            rows.sort(key=lambda row: figure(values[0], row) or 0, reverse=down[0].Order[0] == "Descending")
        labels = [field.Name for field in down] or [""] * bool(across)
        titles = [
            (key[-1] if key else "Grand Total") if across else v.Name for key in columns for v in values
        ]
        table = [[values[0].Name, *[""] * (len(labels) - 1), *(f.Name for f in across)]] if across else []
        table.append([*labels, *titles])
        for row in [*rows, ()]:
            names = [*(row or ["Grand Total"]), *[""] * len(labels)][: len(labels)]
            table.append([*names, *(shown(value, row, key) for key in columns for value in values)])
        return [[*line, *[""] * (len(table[-1]) - len(line))] for line in table]

    def _show(self, table):
        (old,) = self.boxes
        self.sheet.put(old, [[""] * old.width] * old.height)
        box = Box(old.top, old.left, old.top + len(table) - 1, old.left + len(table[0]) - 1)
        self.sheet.put(box, table)
        self.boxes = [box]
        self.sheet.document.changed(self.sheet, box.joined(old))


class Pivots(Collection):
    def __init__(self, sheet):
        natives = [
            Settable(
                Name=own.Name, Layout=Plain(GetRange=lambda own=own: Range(sheet, Box.of(own.OutputRange)))
            )
            for own in sheet.native.DataPilotTables
        ]
        for own in natives:  # of the file that was opened
            own.Id, own.RowHierarchies, own.ColumnHierarchies, own.DataHierarchies = (
                own.Name,
                *[Collection([])] * 3,
            )
        super().__init__(natives + sheet.pivots)
        self.sheet = sheet

    def Add(self, name, source, corner):
        self.sheet.check_unprotected()
        rows = source.Values
        if "" in rows[0] or self.GetItemOrNullObject(name):
            raise ExcelError("InvalidArgument")
        axes = {"RowHierarchies": Fields([]), "ColumnHierarchies": Fields([]), "DataHierarchies": Values([])}
        layout = Layout(AutoFormat=True, LayoutType="Compact", SubtotalLocation="AtTop")
        layout.pivot = Pivot(Name=name, Layout=layout, **axes, sheet=self.sheet, rows=rows, drawn=None)
        layout.pivot.source, layout.pivot.boxes = Source(source.sheet, source.box), [corner.box]
        return join(self.sheet.pivots, layout.pivot)
