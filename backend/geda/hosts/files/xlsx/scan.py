"""What a worksheet holds besides values: formulas, errors, hidden rows, formats and marked ranges."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from geda.errors import GedaError
from geda.hosts.files.xlsx.formulas import Formulas
from geda.hosts.files.xlsx.markup import attributes, chunks, position
from geda.hosts.files.xlsx.package import Package
from geda.hosts.files.xlsx.styles import Styles
from geda.sheets import UNCALCULATED, Box, CellError, Position, Region
from geda.tables.numbers import format_currency

_SAMPLE_BYTES = 300_000  # formats are read for about the first 8,000 cells
_ADDRESS = rb'<c r="([A-Z]{1,3})(\d+)"'
_FORMULA = re.compile(
    _ADDRESS + rb"([^>]*)>\s*<f\b([^>]*?)(?:/>|>([^<]*)</f>)\s*(?:<v\b[^>/]*>([^<]*)|(<is))?"
)
_ERROR = re.compile(_ADDRESS + rb'[^>]*? t="e"[^>/]*>\s*(?:<f\b[^>]*?(?:/>|>[^<]*</f>)\s*)?<v>([^<]+)')
_HIDDEN = re.compile(rb'<row r="(\d+)"[^>]*? hidden="(?:1|true)"')
_OURS = re.compile(rb"(?i)(?<![a-z0-9])GEDA(?:[._]\w+)?\(")
_NAMED_RANGE = re.compile(r"(?:'((?:[^']|'')+)'|([^'!(]+))!(\$[A-Z]+(?:\$\d+)?:\$[A-Z]+(?:\$\d+)?)")


@dataclass
class Details:
    formulas: Formulas = field(default_factory=Formulas)
    errors: dict[Position, CellError] = field(default_factory=dict)
    hidden_rows: set[int] = field(default_factory=set)
    formats: dict[Position, str] = field(default_factory=dict)
    indents: dict[Position, int] = field(default_factory=dict)
    regions: list[Region] = field(default_factory=list)
    ignored: list[Box] = field(default_factory=list)
    arrays: dict[Position, Box] = field(default_factory=dict)
    date1904: bool = False
    hidden: bool = False
    output: bool = False
    only_zeros: bool = True  # every formula's stored value is 0


def scan_sheet(package: Package, part: str, styles: Styles, on_bytes: Callable[[int], None]) -> Details:
    details, shared = Details(), dict[bytes, tuple[bytes, Position]]()
    # Where a workbook shows several currencies, a sample could miss the rows that are in another.
    money = {index: format_currency(code) for index, code in styles.formats.items() if format_currency(code)}
    everywhere = [*styles.indents, *(money if len(set(money.values())) > 1 else ())]
    with package.zip.open(package.name(part)) as stream:
        for index, chunk in enumerate(chunks(stream)):
            if index == 0:
                _note_styles(details, styles, chunk[:_SAMPLE_BYTES], styles.formats)
            _note_styles(details, styles, chunk, everywhere)
            if b"<f" in chunk:
                _note_formulas(details, chunk, shared)
            if b"#" in chunk:
                found = _ERROR.findall(chunk)
                details.errors |= {
                    position(*at): CellError(code.decode("ascii", "replace")) for *at, code in found
                }
            if b"hidden=" in chunk:
                details.hidden_rows.update(int(number) - 1 for number in _HIDDEN.findall(chunk))
            on_bytes(len(chunk))
    for table in map(package.xml, package.linked(part, "table")):
        header, totals = int(table.get("headerRowCount", 1)), int(table.get("totalsRowCount", 0))
        name = table.get("displayName") or table.get("name", "")
        details.regions.append(Region("table", name, Box.parse(table.get("ref", "")), header, totals))
    for pivot in map(package.xml, package.linked(part, "pivotTable")):
        details.ignored += [Box.parse(place.get("ref")) for place in pivot.iterfind("{*}location[@ref]")]
    return details


def _note_styles(details: Details, styles: Styles, chunk: bytes, wanted: Iterable[int]) -> None:
    indexes = b"|".join(b"%d" % index for index in wanted)
    for letters, number, index in (
        re.findall(_ADDRESS + rb'[^>]*? s="(%s)"[^>/]*>' % indexes, chunk) if indexes else ()
    ):
        at, style = position(letters, number), int(index)
        if style in styles.formats:
            details.formats[at] = styles.formats[style]
        if style in styles.indents:
            details.indents[at] = styles.indents[style]


def _note_formulas(details: Details, chunk: bytes, shared: dict[bytes, tuple[bytes, Position]]) -> None:
    may_be_ours = b"GEDA" in chunk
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
        details.formulas.stored[at] = stored
        if not value and not inline and b't="str"' not in cell:
            details.errors[at] = UNCALCULATED
        details.only_zeros &= value == b"0"
        if (may_be_ours or not text) and _OURS.search(stored[0]):
            details.ignored.append(details.arrays.get(at, Box(*at, *at)))


def hidden_sheets(package: Package) -> set[str]:
    sheets = package.xml(package.workbook).iterfind("{*}sheets/{*}sheet")
    return {sheet.get("name") for sheet in sheets if sheet.get("state", "visible") != "visible"}


def defined_names(package: Package) -> dict[str, str]:
    """As `Workbook.names` holds them, without Excel's own print areas and filters."""
    root = package.xml(package.workbook)
    sheets = {str(at): sheet.get("name") for at, sheet in enumerate(root.iterfind("{*}sheets/{*}sheet"))}
    found = {}
    for defined in root.iterfind("{*}definedNames/{*}definedName"):
        name, sheet = defined.get("name", ""), sheets.get(defined.get("localSheetId"))
        if not name.startswith("_xl"):
            text = re.sub(r"_xl(?:fn|ws|pm)\.", "", defined.text or "")
            found[f"{sheet}!{name}" if sheet else name] = f"={text}"
    return found


def named_ranges(package: Package) -> dict[str, list[Region]]:
    """By sheet."""
    found: dict[str, list[Region]] = {}
    for defined in package.xml(package.workbook).iterfind("{*}definedNames/{*}definedName"):
        name, match = defined.get("name", ""), _NAMED_RANGE.fullmatch(defined.text or "")
        if match and not name.startswith("_") and defined.get("hidden") not in ("1", "true"):
            try:
                region = Region("name", name, Box.parse(match[3]))
            except GedaError:
                continue
            found.setdefault((match[1] or match[2]).replace("''", "'"), []).append(region)
    return found
