"""Putting new cells into a worksheet's XML, leaving the rest of it as it is."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from xml.sax.saxutils import escape

from geda.answers import Value
from geda.hosts.files.xlsx.formulas import stored_form
from geda.hosts.files.xlsx.markup import CELL, attributes, column_of, position
from geda.hosts.files.xlsx.styles import Styles
from geda.sheets import Box, Position, cell_address

_ROW = re.compile(rb'<row r="(\d+)"([^>]*?)(?:/>|>(.*?)</row>)', re.DOTALL)
_DATA = re.compile(rb"<sheetData\s*/>|<sheetData\s*>")
_UNWRITABLE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)|[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class NewCell:
    value: Value
    formula: str | None = None
    number_format: str | None = None
    like: int | None = None  # the column whose look it takes; None keeps the look that the cell has
    bold: bool = False


def encoded(text: str) -> str:
    """With the format's own escape for what XML cannot hold."""
    return _UNWRITABLE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def date_format(value: Value) -> str | None:
    if isinstance(value, datetime) and value.time() != datetime.min.time():
        return "yyyy-mm-dd hh:mm"
    return "yyyy-mm-dd" if isinstance(value, date) else None


def with_cells(xml: bytes, cells: Mapping[Position, NewCell], styles: Styles, date1904: bool) -> bytes:
    waiting: dict[int, dict[int, NewCell]] = {}
    for (row, column), cell in sorted(cells.items(), key=lambda item: item[0], reverse=True):
        waiting.setdefault(row, {})[column] = cell
    order = list(waiting)  # the next row to write is the last

    def written(row: int, options: bytes = b"", content: bytes = b"") -> bytes:
        old = {column_of(cell[1]): cell for cell in CELL.finditer(content)}
        merged = {column: cell[0] for column, cell in old.items()}
        for column, new in waiting[row].items():
            model = old.get(column if new.like is None else new.like)
            style = _style(new, int(attributes(model[3]).get(b"s", 0)) if model else 0, styles)
            merged[column] = _markup((row, column), new, style, date1904)
        inside = b"".join(merged[column] for column in sorted(merged))
        return b'<row r="%d"%s>%s</row>' % (row + 1, re.sub(rb' spans="[^"]*"', b"", options), inside)

    def rows_before(end: float) -> bytes:
        rows = []
        while order and order[-1] < end:
            rows.append(written(order.pop()))
        return b"".join(rows)

    def visit(match: re.Match[bytes]) -> bytes:
        row = int(match[1]) - 1
        before = rows_before(row)
        if order and order[-1] == row:
            return before + written(order.pop(), match[2], match[3] or b"")
        return before + match[0]

    xml = _DATA.sub(lambda tag: b"<sheetData></sheetData>" if b"/" in tag[0] else tag[0], xml, count=1)
    xml = _ROW.sub(visit, xml)
    head, closing, tail = xml.rpartition(b"</sheetData>")
    head = re.sub(rb'(?<=<dimension ref=")[^"]+', _widener(cells), head, count=1)
    return head + rows_before(math.inf) + closing + tail


def _widener(cells: Iterable[Position]) -> Callable[[re.Match[bytes]], bytes]:
    def widen(stated: re.Match[bytes]) -> bytes:
        box = Box.parse(stated[0].decode("ascii"))
        rows, columns = zip(box[:2], box[2:], *cells, strict=True)
        return Box(min(rows), min(columns), max(rows), max(columns)).address.encode()

    return widen


def _style(cell: NewCell, model: int, styles: Styles) -> int:
    wanted = cell.number_format or date_format(cell.value)
    shown = styles.formats.get(model, "")
    suits = "y" in shown if isinstance(cell.value, date) else shown != "@" or isinstance(cell.value, str)
    if cell.like is None and not cell.bold and not cell.number_format and suits:
        return model
    return styles.like(model, wanted, cell.bold)


def _markup(at: Position, cell: NewCell, style: int, date1904: bool) -> bytes:
    value = cell.value
    if isinstance(value, date):
        value = _serial(value, date1904)
    if isinstance(value, float) and not math.isfinite(value):
        value = None
    formula = f"<f>{escape(stored_form(cell.formula))}</f>" if cell.formula else ""
    if isinstance(value, bool):
        kind, content = ' t="b"', f"<v>{value:d}</v>"
    elif isinstance(value, int | float):
        kind, content = "", f"<v>{value!r}</v>"
    elif formula:
        kind, content = ' t="str"', f"<v>{escape(encoded(value or ''))}</v>"
    elif value:  # stored as a string, so a leading = is only text
        kind, content = (
            ' t="inlineStr"',
            f'<is><t xml:space="preserve">{escape(encoded(value[:32_767]))}</t></is>',
        )
    else:
        return f'<c r="{cell_address(*at)}" s="{style}"/>'.encode()
    return f'<c r="{cell_address(*at)}" s="{style}"{kind}>{formula}{content}</c>'.encode()


def _serial(value: date, date1904: bool) -> float | str:
    moment = (
        value.replace(tzinfo=None)
        if isinstance(value, datetime)
        else datetime(value.year, value.month, value.day)
    )
    if moment < (datetime(1904, 1, 1) if date1904 else datetime(1900, 3, 1)):
        return value.isoformat()  # before the calendar of a spreadsheet begins
    return (moment - (datetime(1904, 1, 1) if date1904 else datetime(1899, 12, 30))) / timedelta(days=1)


def without_values(xml: bytes, stale: set[Position]) -> bytes:
    """These formulas as if they had never been calculated."""

    def visit(cell: re.Match[bytes]) -> bytes:
        if position(cell[1], cell[2]) not in stale:
            return cell[0]
        content = re.sub(rb"<v\b[^>]*?(?:/>|>[^<]*</v>)", b"", cell[4] or b"")
        return b'<c r="%s%s"%s>%s</c>' % (cell[1], cell[2], re.sub(rb' t="\w+"', b"", cell[3]), content)

    return CELL.sub(visit, xml)


def with_width(xml: bytes, column: int, width: float) -> bytes:
    """A column wide enough not to show ####, also where it was one of a range of narrow or hidden ones."""
    start = xml.index(b"<sheetData")
    head, number = xml[:start], column + 1
    specs = [attributes(tag) for tag in re.findall(rb"<col\s[^>]*>", head)]
    own: dict[bytes, bytes] = {}
    for spec in [spec for spec in specs if int(spec[b"min"]) <= number <= int(spec[b"max"])]:
        specs.remove(spec)
        own = {key: value for key, value in spec.items() if key != b"hidden"}
        around = [spec | {b"max": b"%d" % (number - 1)}, spec | {b"min": b"%d" % (number + 1)}]
        specs += [side for side in around if int(side[b"min"]) <= int(side[b"max"])]
    width = max(width, float(own.get(b"width", 0)))
    specs.append(
        own | {b"min": b"%d" % number, b"max": b"%d" % number, b"width": b"%g" % width, b"customWidth": b"1"}
    )
    specs.sort(key=lambda spec: int(spec[b"min"]))
    tags = b"".join(b"<col%s/>" % b"".join(b' %s="%s"' % pair for pair in spec.items()) for spec in specs)
    return (
        re.sub(rb"<cols\s*/>|<cols>.*?</cols>", b"", head, flags=re.DOTALL)
        + b"<cols>"
        + tags
        + b"</cols>"
        + xml[start:]
    )
