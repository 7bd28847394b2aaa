"""What a worksheet holds besides values: formulas, errors, hidden rows, formats and marked ranges."""

import re
from collections.abc import Callable, Iterable

from geda.hosts.files.details import Details, Looks
from geda.hosts.files.xlsx.formulas import Formulas
from geda.hosts.files.xlsx.markup import attributes, chunks, position
from geda.hosts.files.xlsx.package import Package
from geda.sheets import UNCALCULATED, Box, CellError, Position, Region

_SAMPLE_BYTES = 300_000  # formats are read for about the first 8,000 cells
_ADDRESS = rb'<c r="([A-Z]{1,3})(\d+)"'
_FORMULA = re.compile(
    _ADDRESS + rb"([^>]*)>\s*<f\b([^>]*?)(?:/>|>([^<]*)</f>)\s*(?:<v\b[^>/]*>([^<]*)|(<is))?"
)
_ERROR = re.compile(_ADDRESS + rb'[^>]*? t="e"[^>/]*>\s*(?:<f\b[^>]*?(?:/>|>[^<]*</f>)\s*)?<v>([^<]+)')
_HIDDEN = re.compile(rb'<row r="(\d+)"[^>]*? hidden="(?:1|true)"')
_OURS = re.compile(rb"(?i)(?<![a-z0-9])GEDA(?:[._]\w+)?\(")


def scan_sheet(
    package: Package, part: str, looks: Looks, on_bytes: Callable[[int], None]
) -> tuple[Details, bool]:
    """Also whether every formula's stored value is 0."""
    formulas, shared, only_zeros = Formulas(), dict[bytes, tuple[bytes, Position]](), True
    details = Details(formulas)
    with package.open(part) as stream:
        for index, chunk in enumerate(chunks(stream)):
            if index == 0:
                _note_styles(details, looks, chunk[:_SAMPLE_BYTES], looks.formats)
            _note_styles(details, looks, chunk, looks.everywhere)
            if b"f" in chunk and b"<f" in chunk:  # a search for one byte is many times quicker
                only_zeros &= _note_formulas(details, formulas, chunk, shared)
            if b"#" in chunk:
                found = _ERROR.findall(chunk)
                details.errors |= {
                    position(*at): CellError(code.decode("ascii", "replace")) for *at, code in found
                }
            if b"d" in chunk and b"hidden=" in chunk:
                details.hidden_rows.update(int(number) - 1 for number in _HIDDEN.findall(chunk))
            on_bytes(len(chunk))
    for table in map(package.xml, package.linked(part, "table")):
        header, totals = int(table.get("headerRowCount", 1)), int(table.get("totalsRowCount", 0))
        name = table.get("displayName") or table.get("name", "")
        details.regions.append(Region("table", name, Box.parse(table.get("ref", "")), header, totals))
    for pivot in map(package.xml, package.linked(part, "pivotTable")):
        details.ignored += [Box.parse(place.get("ref")) for place in pivot.iterfind("{*}location[@ref]")]
    return details, only_zeros


def _note_styles(details: Details, looks: Looks, chunk: bytes, wanted: Iterable[int]) -> None:
    if styles := b"|".join(b"%d" % style for style in wanted):
        for letters, number, style in re.findall(
            _ADDRESS + rb'[^>]*? s="(%s)"[^>/]*>(?!</c>)' % styles, chunk
        ):
            looks.note(details, position(letters, number), int(style))


def _note_formulas(
    details: Details, formulas: Formulas, chunk: bytes, shared: dict[bytes, tuple[bytes, Position]]
) -> bool:
    may_be_ours, only_zeros = b"GEDA" in chunk, True
    for letters, number, cell, options, text, value, inline in _FORMULA.findall(chunk):
        at = position(letters, number)
        stored = (text, at)
        if b"si=" in options:
            key = attributes(options).get(b"si", b"")
            stored = shared.setdefault(key, stored) if text else shared.get(key, stored)
        elif b"ref=" in options:
            details.arrays[at] = Box.parse(attributes(options)[b"ref"].decode("ascii"))
            if b"dataTable" in options:
                stored = (b"TABLE()", at)
        formulas.stored[at] = stored
        if not value and not inline and b't="str"' not in cell:
            details.errors[at] = UNCALCULATED
        only_zeros &= value == b"0"
        if (may_be_ours or not text) and _OURS.search(stored[0]):
            details.ignored.append(details.arrays.get(at, Box(*at, *at)))
    return only_zeros
