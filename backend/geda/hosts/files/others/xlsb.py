"""The formats, errors, merged cells and hidden rows of a binary workbook. [MS-XLSB] describes its records."""

from collections.abc import Iterator
from struct import unpack_from

from geda.hosts.files.details import SAMPLE_CELLS, Details, Looks
from geda.hosts.files.xlsx.package import Package
from geda.hosts.files.xlsx.styles import BUILT_IN
from geda.progress import Progress
from geda.sheets import Box, CellError

_ROW, _FONT, _FORMAT, _STYLE, _BOOK, _SHEET, _MERGE, _CELL_STYLES = 0, 43, 44, 47, 153, 156, 176, 617
_FILLED, _FAILED = range(2, 12), (3, 11)
_ERRORS = {0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!"}


def details(package: Package, progress: Progress) -> dict[str, Details]:
    parts = {link.id: link.part for link in package.links(package.workbook) if link.kind == "worksheet"}
    looks, found, date1904 = _looks(package), {}, False
    for kind, record in _records(package.read(package.workbook)):
        if kind == _BOOK:
            date1904 = bool(record[0] & 1)
        elif kind == _SHEET and (link := _text(record, 8)) in parts:
            own = found[_text(record, 12 + 2 * len(link))] = _sheet(
                package.read(parts[link]), looks, progress
            )
            own.date1904 = date1904
    return found


def _sheet(data: bytes, looks: Looks, progress: Progress) -> Details:
    own, row, seen = Details(), 0, 0
    for kind, record in _records(data):
        if kind in _FILLED:
            (column, style), seen = unpack_from("<II", record), seen + 1
            if seen <= SAMPLE_CELLS or style & 0xFFFFFF in looks.everywhere:
                looks.note(own, (row, column), style & 0xFFFFFF)
            if kind in _FAILED:
                own.errors[row, column] = CellError(_ERRORS.get(record[8], "#N/A"))
        elif kind == _ROW:
            progress.check()
            (row,) = unpack_from("<I", record)
            if record[11] & 0x10:
                own.hidden_rows.add(row)
        elif kind == _MERGE:
            top, bottom, left, right = unpack_from("<4I", record)
            own.merged.append(Box(top, left, bottom, right))
    return own


def _looks(package: Package) -> Looks:
    codes, fonts, styles = {int(key): code for key, code in BUILT_IN.items()}, [], list[tuple[int, ...]]()
    for part in package.linked(package.workbook, "styles"):
        for kind, record in _records(package.read(part)):
            if kind == _FORMAT:
                codes[unpack_from("<H", record)[0]] = _text(record, 2)
            elif kind == _FONT:
                fonts.append(bool(record[2] & 0x08))
            elif kind == _CELL_STYLES:  # those before it are the named styles
                styles.clear()
            elif kind == _STYLE:
                styles.append(unpack_from("<2xHH5xBB", record))
    numbered = list(enumerate(styles))
    return Looks(
        {n: codes[code] for n, (code, *_) in numbered if codes.get(code, "General") != "General"},
        {n: indent for n, (_, _, indent, alignment) in numbered if indent and alignment & 7 != 3},
        {n for n, (_, font, *_) in numbered if font < len(fonts) and fonts[font]},
    )


def _records(data: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at < len(data):
        kind, at = _number(data, at)
        size, at = _number(data, at)
        yield kind, data[at : at + size]
        at += size


def _number(data: bytes, at: int) -> tuple[int, int]:
    """Seven bits in each byte, the lowest first; the eighth says that another byte follows."""
    number = shift = 0
    while data[at] & 0x80:
        number, shift, at = number | (data[at] & 0x7F) << shift, shift + 7, at + 1
    return number | data[at] << shift, at + 1


def _text(record: bytes, at: int) -> str:
    (length,) = unpack_from("<i", record, at)
    return record[at + 4 : at + 4 + 2 * max(0, length)].decode("utf-16-le", "replace")
