"""Edits to an xlsx package. Only the parts that an edit touches are written again."""

import posixpath
from collections.abc import Mapping, Sequence
from io import BytesIO
from itertools import count

from lxml import etree

from geda.answers import ColumnEdit, SheetEdit, Value
from geda.hosts.files.xlsx.cells import NewCell, encoded, with_cells, with_width, without_values
from geda.hosts.files.xlsx.markup import chunks
from geda.hosts.files.xlsx.package import Package, add_child, links_part
from geda.hosts.files.xlsx.styles import Styles
from geda.sheets import Box, Position, column_number

_WORKSHEET_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml"


class Editor:
    def __init__(self, package: Package) -> None:
        self.package, self.styles = package, Styles(package)
        self.date1904 = package.is_set("workbookPr", "date1904")

    def sheet_names(self) -> list[str]:
        """Of chart sheets and hidden ones too."""
        return [
            sheet.get("name") for sheet in self.package.xml(self.package.workbook).iterfind("{*}sheets/*")
        ]

    def set_cells(
        self, sheet: str, cells: Mapping[Position, NewCell], widths: Mapping[int, float] = {}
    ) -> None:
        xml = with_cells(self._xml(sheet), cells, self.styles, self.date1904)
        for column, width in widths.items():
            xml = with_width(xml, column, width)
        self.package.write(self.package.sheets()[sheet], xml)

    def forget_values(self, sheet: str, formulas: set[Position]) -> None:
        self.package.write(self.package.sheets()[sheet], without_values(self._xml(sheet), formulas))

    def add_column(self, edit: ColumnEdit, may_extend_table: bool) -> None:
        column, header = column_number(edit.column.upper()), edit.header
        if may_extend_table:
            header = self._extend_table(edit.sheet, edit.header_row - 1, column, header)
        formulas = edit.formulas or [None] * len(edit.values)
        cells = {
            (row - 1, column): NewCell(value, formula, edit.number_format, like=column - 1)
            for row, value, formula in zip(edit.rows, edit.values, formulas, strict=True)
        }
        if edit.header_row:
            cells[edit.header_row - 1, column] = NewCell(header, like=column - 1)
        self.set_cells(edit.sheet, cells, {column: column_width([header, *edit.values[:200]])})

    def add_sheet(self, name: str, edit: SheetEdit) -> None:
        self._register_sheet(name)
        top = header_row(edit)
        formats = dict(enumerate(edit.formats))
        cells = {(row, 0): NewCell(line) for row, line in enumerate(edit.preamble)}
        cells |= {(top, column): NewCell(header, bold=True) for column, header in enumerate(edit.columns)}
        for row, values in enumerate(edit.rows, top + 1):
            cells |= {
                (row, at): NewCell(value, number_format=formats.get(at)) for at, value in enumerate(values)
            }
        self.set_cells(name, cells, dict(enumerate(column_widths(edit))))

    def _xml(self, sheet: str) -> bytes:
        return b"".join(chunks(BytesIO(self.package.read(self.package.sheets()[sheet]))))

    def _extend_table(self, sheet: str, row: int, column: int, header: str) -> str:
        """Returns the header, which within an Excel Table must be unique."""
        for part in self.package.linked(self.package.sheets()[sheet], "table"):
            table = self.package.xml(part)
            box = Box.parse(table.get("ref"))
            # The columns of a query's table are tied to the query.
            if (box.top, box.right + 1) != (row, column) or table.get(
                "tableType", "worksheet"
            ) != "worksheet":
                continue
            columns = table.find("{*}tableColumns")
            header = unused_name(
                " ".join(header.split())[:250] or "Column", [each.get("name") for each in columns], 255
            )
            add_child(
                columns,
                "tableColumn",
                id=str(max(int(each.get("id")) for each in columns) + 1),
                name=encoded(header),
            )
            columns.set("count", str(len(columns)))
            for ranged in [table, *table.iterfind("{*}autoFilter"), *table.iter("{*}sortState")]:
                ranged.set("ref", Box.parse(ranged.get("ref"))._replace(right=column).address)
            self.package.write(part, table)
        return header

    def _register_sheet(self, name: str) -> None:
        package = self.package
        workbook, links = package.xml(package.workbook), package.xml(links_part(package.workbook))
        folder = posixpath.dirname(package.workbook)
        targets = (f"worksheets/sheet{number}.xml" for number in count(1))
        target = next(target for target in targets if not package.has(posixpath.join(folder, target)))
        part = posixpath.join(folder, target)
        content = '<dimension ref="A1"/><sheetData/>'
        package.write(
            part, f'<worksheet xmlns="{etree.QName(workbook).namespace}">{content}</worksheet>'.encode()
        )

        sheets = workbook.find("{*}sheets")
        id_attribute = next(key for key in sheets[0].attrib if key.endswith("}id"))
        used = {link.get("Id") for link in links}
        link_id = next(each for each in (f"rId{number}" for number in count(1)) if each not in used)
        add_child(
            links,
            "Relationship",
            Id=link_id,
            Type=f"{etree.QName(id_attribute).namespace}/worksheet",
            Target=target,
        )
        number = max(int(sheet.get("sheetId")) for sheet in sheets) + 1
        add_child(sheets, "sheet", name=name, sheetId=str(number)).set(id_attribute, link_id)
        types = package.xml("[Content_Types].xml")
        add_child(types, "Override", PartName=f"/{part}", ContentType=_WORKSHEET_TYPE)
        package.write(package.workbook, workbook)
        package.write(links_part(package.workbook), links)
        package.write("[Content_Types].xml", types)


def unused_name(wanted: str, taken: Sequence[str], longest: int = 31) -> str:
    used = {name.casefold() for name in taken}
    names = (f"{wanted[: longest - len(str(n)) - 1]} {n}" if n > 1 else wanted for n in count(1))
    return next(name for name in names if name.casefold() not in used)


def header_row(edit: SheetEdit) -> int:
    return len(edit.preamble) + bool(edit.preamble)


def column_width(values: Sequence[Value]) -> float:
    lengths = (
        len(f"{value:,.2f}") + 2 if isinstance(value, float) else len(str(value or "")) for value in values
    )
    return min(60, max(9, *lengths) + 3)


def column_widths(edit: SheetEdit) -> list[float]:
    sample = edit.rows[:200]
    return [
        column_width([name, *(row[at] for row in sample if at < len(row))])
        for at, name in enumerate(edit.columns)
    ]
