"""The formulas, currencies, errors, merged cells and hidden rows of an OpenDocument spreadsheet."""

import re
from itertools import product

from lxml import etree

from geda import limits
from geda.hosts.files.details import SAMPLE_CELLS, Details
from geda.hosts.files.xlsx.package import Element, Package
from geda.progress import Progress
from geda.sheets import Box, CellError, Position

_OFFICE, _TABLE, _STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "table", "style")
)
_CALC_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
_WATCHED = (f"{_STYLE}style", f"{_TABLE}table", f"{_TABLE}table-column", f"{_TABLE}table-row")
_PIECE = re.compile(r'"[^"]*"|\[([^\]]*)\]|;|COM\.MICROSOFT\.')
_CORNER = re.compile(r"\$?('(?:[^']|'')*'|[^.:']*)\.([^:]*)")


def details(package: Package, progress: Progress) -> dict[str, Details]:
    found: dict[str, Details] = {}
    struck: set[str] = set()
    sheet = _Sheet(struck)
    with package.open("content.xml") as stream:
        for _, element in etree.iterparse(stream, tag=_WATCHED, resolve_entities=False):
            if element.tag == f"{_TABLE}table-row":
                progress.check()
                sheet.add_row(element)
            elif element.tag == f"{_TABLE}table-column":
                sheet.column_styles += [element.get(f"{_TABLE}default-cell-style-name")] * _times(
                    element, "columns"
                )
            elif element.tag == f"{_TABLE}table":
                found[element.get(f"{_TABLE}name", "")], sheet = sheet.details, _Sheet(struck)
            elif any(part.get(f"{_STYLE}text-line-through-style", "none") != "none" for part in element):
                struck.add(element.get(f"{_STYLE}name"))
            element.clear()
    return found


class _Sheet:
    def __init__(self, struck: set[str]) -> None:
        self._formulas: dict[Position, str] = {}
        self.details = Details(self._formulas)
        self.column_styles: list[str | None] = []
        self._struck, self._row, self._seen = struck, 0, 0

    def add_row(self, line: Element) -> None:
        rows, column, filled = range(self._row, self._row + _times(line, "rows")), 0, False
        for cell in line:
            columns = range(column, column := column + _times(cell, "columns"))
            down, across = (int(cell.get(f"{_TABLE}number-{way}-spanned", 1)) for way in ("rows", "columns"))
            if down > 1 or across > 1:
                top, left = rows[0], columns[0]
                self.details.merged.append(Box(top, left, top + down - 1, left + across - 1))
            if len(cell) or cell.get(f"{_OFFICE}value-type"):
                filled = True
                for at in product(rows, columns):
                    self._add_cell(cell, at)
        if filled and line.get(f"{_TABLE}visibility", "visible") != "visible":
            self.details.hidden_rows.update(rows)
        self._row = rows.stop

    def _add_cell(self, cell: Element, at: Position) -> None:
        self._seen += 1
        if currency := cell.get(f"{_OFFICE}currency"):
            self.details.formats[at] = f"[${currency}] #,##0.00"
        elif self._seen <= SAMPLE_CELLS and cell.get(f"{_OFFICE}value-type") == "percentage":
            self.details.formats[at] = "0.00%"
        elif cell.get(f"{_OFFICE}value-type") == "float" and (sign := _sign(cell)):
            self.details.formats[at] = f'"{sign}"#,##0.00'
        if formula := cell.get(f"{_TABLE}formula"):
            self._formulas[at] = "=" + _PIECE.sub(_as_excel_writes, formula.partition("=")[2])
        if cell.get(_CALC_TYPE) == "error":
            code = "".join(cell.itertext()).strip()
            self.details.errors[at] = CellError(code if code.startswith("#") else "#VALUE!")
        if self._struck:
            usual = self.column_styles[at[1]] if at[1] < len(self.column_styles) else None
            if cell.get(f"{_TABLE}style-name", usual) in self._struck:
                self.details.struck_rows.add(at[0])


def _sign(cell: Element) -> str:
    """A format that came from Excel shows its currency as plain text, beside the figure."""
    shown = cell[-1].text if len(cell) else None
    return (shown or "").strip("0123456789.,'’-−() \xa0\u202f")


def _times(element: Element, what: str) -> int:
    most = limits.SHEET_ROWS if what == "rows" else limits.SHEET_COLUMNS
    return max(1, min(most, int(element.get(f"{_TABLE}number-{what}-repeated", 1))))


def _as_excel_writes(piece: re.Match[str]) -> str:
    """[$Costs.B2:.B9] is Costs!B2:B9."""
    if piece[1] is None:
        return {";": ",", "COM.MICROSOFT.": ""}.get(piece[0], piece[0])
    corners = _CORNER.findall(piece[1])
    if not corners:
        return "#REF!"
    sheets = ":".join(dict.fromkeys(sheet for sheet, _ in corners if sheet))
    return (f"{sheets}!" if sheets else "") + ":".join(cell for _, cell in corners)
