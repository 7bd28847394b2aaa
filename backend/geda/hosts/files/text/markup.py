"""Tables in HTML, and in Excel 2003's XML. Many systems export these and call them xls."""

import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

import pyarrow as pa
from lxml import etree

from geda import limits
from geda.errors import GedaError
from geda.hosts.files.delimited import check_extent, sheet_title
from geda.hosts.files.text.columns import typed_cells
from geda.progress import Progress
from geda.sheets import Box, Cell, CellError, Position, Sheet
from geda.tables.cells import CellRows

_SS = "{urn:schemas-microsoft-com:office:spreadsheet}"
_NAMED_FORMATS = {"Percent": "0.00%", "Euro Currency": "[$€]#,##0.00"}
_LINES = ("p", "h1", "h2", "h3", "h4", "caption")


def read_markup(path: Path, data: bytes, progress: Progress) -> list[Sheet]:
    """`data` is in UTF-8."""
    if re.search(rb"<(?:\w+:)?Workbook\b", data[:4000]):
        root = etree.fromstring(data.lstrip(), etree.XMLParser(encoding="utf-8", resolve_entities=False))
        formats = {
            style.get(f"{_SS}ID", ""): _NAMED_FORMATS.get(code, code)
            for style in root.iter(f"{_SS}Style")
            for code in (found.get(f"{_SS}Format") for found in style.iter(f"{_SS}NumberFormat"))
            if code
        }
        return [_worksheet(path, sheet, formats, progress) for sheet in root.iter(f"{_SS}Worksheet")]
    return [_web_page(path, etree.fromstring(data, etree.HTMLParser(encoding="utf-8")), progress)]


def is_markup(data: bytes) -> bool:
    return (
        re.match(
            rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:\?xml|!doctype|!--|html|head|body|meta|style|table|div|workbook)",
            data,
        )
        is not None
    )


def _web_page(path: Path, root: Any, progress: Progress) -> Sheet:
    """Its headings and tables one under another, as Excel opens it."""
    cells: dict[Position, str] = {}
    merged: list[Box] = []
    row = 0
    for line_break in () if root is None else root.iter("br"):
        line_break.tail = f" {line_break.tail or ''}"
    for element in () if root is None else root.iter("table", *_LINES):
        if element.tag != "table":
            if next(element.iterancestors("td", "th"), None) is None and (text := _text(element)):
                cells[row, 0], row = text, row + 1
        elif element.find(".//table") is None:  # one with tables in it only lays out the page
            row = _table(path, element, row, cells, merged, progress) + 1
    if root is None or root.find(".//td") is None:
        raise GedaError(f"{path.name} is a web page without a table; export or download it again.")
    height, width = _extent(path, cells)
    grid = typed_cells(
        lambda column: pa.array([cells.get((row, column), "") for row in range(height)], pa.string()),
        height,
        width,
        False,
        progress,
    )
    return Sheet(sheet_title(path.stem), CellRows(grid), merged=merged)


def _table(
    path: Path, table: Any, top: int, cells: dict[Position, str], merged: list[Box], progress: Progress
) -> int:
    """Gives the first row after it."""
    for caption in table.findall("caption"):
        cells[top, 0], top = _text(caption), top + 1
        table.remove(caption)
    lines = sorted(table.iter("tr"), key=lambda line: line.getparent().tag == "tfoot")
    covered: dict[int, int] = {}  # column → the last row that a cell from above reaches
    for row, line in enumerate(lines, top):
        progress.check()
        column = 0
        for cell in line.iterchildren("td", "th"):
            while covered.get(column, -1) >= row:
                column += 1
            cells[row, column] = _text(cell)
            down, across = (_span(cell.get(name)) for name in ("rowspan", "colspan"))
            if down > 1 or across > 1:
                merged.append(Box(row, column, min(row + down, top + len(lines)) - 1, column + across - 1))
                covered |= dict.fromkeys(range(column, column + across), row + down - 1)
            column += across
            check_extent(path, row, column)
    return top + len(lines)


def _span(text: str | None) -> int:
    return min(max(1, int(text)), limits.SHEET_COLUMNS) if text and re.fullmatch("[0-9]{1,7}", text) else 1


def _text(element: Any) -> str:
    return " ".join(("".join(element.itertext()) if len(element) else element.text or "").split())


def _extent(path: Path, cells: dict[Position, Any]) -> tuple[int, int]:
    height, width = (max((at[axis] for at in cells), default=-1) + 1 for axis in (0, 1))
    check_extent(path, height, width)
    return height, width


def _worksheet(path: Path, sheet: Any, codes: dict[str, str], progress: Progress) -> Sheet:
    cells: dict[Position, Cell] = {}
    formats, merged, hidden = {}, [], set()
    for row, line in _numbered(sheet.iter(f"{_SS}Row"), "Span"):
        progress.check()
        if line.get(f"{_SS}Hidden") == "1":
            hidden.add(row)
        for column, cell in _numbered(line.iterchildren(f"{_SS}Cell"), "MergeAcross"):
            down, across = (int(cell.get(f"{_SS}Merge{way}", 0)) for way in ("Down", "Across"))
            if down or across:
                merged.append(Box(row, column, row + down, column + across))
            if (stored := cell.find(f"{_SS}Data")) is not None:
                cells[row, column] = _value(stored.get(f"{_SS}Type"), "".join(stored.itertext()))
                if code := codes.get(cell.get(f"{_SS}StyleID")):
                    formats[row, column] = code
    height, width = _extent(path, cells)
    return Sheet(
        sheet.get(f"{_SS}Name", "Sheet"),
        [[cells.get((row, column), "") for column in range(width)] for row in range(height)],
        merged=merged,
        hidden_rows=frozenset(hidden),
        formats=formats,
        hidden=any("Hidden" in (state.text or "") for state in sheet.iter("{*}Visible")),
    )


def _numbered(elements: Iterator[Any], reach: str) -> Iterator[tuple[int, Any]]:
    at = 0
    for element in elements:
        at = int(element.get(f"{_SS}Index", at + 1)) - 1
        yield at, element
        at += 1 + int(element.get(f"{_SS}{reach}", 0))


def _value(kind: str, text: str) -> Cell:
    match kind if text.strip() else "":
        case "Number":
            return float(text)
        case "Boolean":
            return text.strip() == "1"
        case "DateTime":
            moment = datetime.fromisoformat(text.strip())
            return moment.time() if moment.year < 1900 else moment
        case "Error":
            return CellError(text)
    return text
