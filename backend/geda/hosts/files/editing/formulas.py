"""Formulas in cells: how they are stored, rewritten, and given their results."""

import math
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date, time, timedelta
from html import unescape
from xml.sax.saxutils import escape

from geda.edits import cells
from geda.formulas.parsing import BadFormula, needs_array, shifted, stored_form
from geda.hosts.files.editing import xml
from geda.hosts.files.editing.document import Document
from geda.hosts.files.editing.page import Page
from geda.hosts.files.editing.row import Stored
from geda.hosts.files.xlsx.markup import attributes
from geda.sheets import UNCALCULATED, Box, Cell, CellError, Position, Sheet, cell_address

FORMULA = re.compile(rb"<f\b([^>]*?)(?:/>|>([^<]*)</f>)")
_VALUE = re.compile(rb"<v\b[^>/]*>([^<]*)</v>")
_TYPE = re.compile(rb' (?:t|vm)="\w+"')
_OLD_ERRORS = ("#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A")
_DYNAMIC = f"""<metadata xmlns="{xml.MAIN}"
 xmlns:xda="http://schemas.microsoft.com/office/spreadsheetml/2017/dynamicarray"><metadataTypes count="1">
<metadataType name="XLDAPR" minSupportedVersion="120000" copy="1" pasteAll="1" pasteValues="1" merge="1"
 splitFirst="1" rowColShift="1" clearFormats="1" clearComments="1" assign="1" coerce="1" cellMeta="1"/>
</metadataTypes><futureMetadata name="XLDAPR" count="1"><bk><extLst>
<ext uri="{{bdbb8cdc-fa1e-496e-a857-3c3f30c029c3}}"><xda:dynamicArrayProperties fDynamic="1" fCollapsed="0"/>
</ext></extLst></bk></futureMetadata>
<cellMetadata count="1"><bk><rc t="1" v="0"/></bk></cellMetadata></metadata>"""


class Storer:
    """Spells formulas as a file holds them. One that continues the one above is not parsed again."""

    def __init__(self, document: Document, tables: Mapping[str, Box]) -> None:
        self._document, self._tables = document, tables
        self._first: tuple[Position, str, str, str, bytes | None] | None = None

    def cell(self, at: Position, formula: str, style: int) -> Stored:
        table = (
            next((name for name, box in self._tables.items() if box.holds(*at)), "") if self._tables else ""
        )
        text = None
        if self._first:
            (top, left), known, stored, own_table, mark = self._first
            if (
                table == own_table
                and shifted(known, at[0] - top, at[1] - left) == formula
                and "_xlpm." not in stored
            ):
                text = formula[1:] if stored == known[1:] else shifted(stored, at[0] - top, at[1] - left)
        if text is None:
            text = stored_form(formula, table)
            # One that works on arrays is marked so, or Excel would take one row of each range.
            mark = None if not needs_array(formula) else b"" if table else _dynamic_mark(self._document)
            self._first = at, formula, text, table, mark
        if mark is None:
            return Stored(style, b"", b"<f>%s</f>" % escape(text).encode())
        return Stored(style, mark, f'<f t="array" ref="{cell_address(*at)}">{escape(text)}</f>'.encode())


def _dynamic_mark(document: Document) -> bytes:
    parts = document.linked(document.main, "sheetMetadata") or document.add(
        document.main, "sheetMetadata", _DYNAMIC
    )
    root = document.tree(parts[0])
    types = [own.get("name") for own in root.iterfind("{*}metadataTypes/*")]
    records = enumerate(root.iterfind("{*}cellMetadata/*/{*}rc"), 1)
    return next((b' cm="%d"' % at for at, own in records if types[int(own.get("t")) - 1] == "XLDAPR"), b"")


def array_of(cell: Stored) -> Box | None:
    found = FORMULA.search(cell.content) if b"ref=" in cell.content else None
    options = attributes(found[1]) if found else {}
    return Box.parse(options[b"ref"].decode()) if options.get(b"t") in (b"array", b"dataTable") else None


def with_array(cell: Stored, box: Box) -> Stored:
    return cell._replace(
        content=re.sub(rb'(<f\b[^>]* ref=")[^"]*', rb"\g<1>" + box.address.encode(), cell.content)
    )


def restated(stored: str, change: Callable[[str], str]) -> str:
    """A formula as a file has it, changed. One that is not concerned keeps its very spelling."""
    with suppress(BadFormula):
        if (new := change(stored)) != stored:
            return stored_form(new)
    return stored


def with_formula(cell: Stored, restate: Callable[[str], str]) -> Stored:
    found = FORMULA.search(cell.content)
    if not found or not found[2]:
        return cell
    old = unescape(found[2].decode())
    if (new := restate(old)) == old:
        return cell
    return cell._replace(
        content=cell.content[: found.start(2)] + escape(new).encode() + cell.content[found.end(2) :]
    )


def unshare(page: Page, concerns: Callable[[str], bool] = lambda _: True) -> None:
    """A formula that was filled is stored once. Give each cell its own, so that they can part ways."""
    shared = [
        (at, cell, found, attributes(found[1]).get(b"si"))
        for at, cell in page.formula_cells(b'"shared"')
        if (found := FORMULA.search(cell.content))
    ]
    firsts = {key: (at, unescape(found[2].decode())) for at, _, found, key in reversed(shared) if found[2]}
    firsts = {key: first for key, first in firsts.items() if concerns(first[1])}
    for at, cell, found, key in shared:
        if key in firsts:
            (top, left), text = firsts[key]
            text = restated(text, lambda own: shifted(own, at[0] - top, at[1] - left))  # noqa: B023
            page.put(
                at,
                cell._replace(content=cell.content.replace(found[0], b"<f>%s</f>" % escape(text).encode())),
            )


def store_results(page: Page, sheet: Sheet) -> bool:
    """`sheet` is the page as calculated. Says whether any result changed."""
    any_changed = False
    for at, cell in page.formula_cells():
        new = _with_result(cell, sheet.cell(*at), sheet.date1904)
        if old := array_of(cell):
            box = sheet.arrays.get(at, Box(*at, *at))
            new = with_array(new, box)
            for place in {*cells.positions(old), *cells.positions(box)} - {at}:
                was = page.get(place) or Stored(page.style(place))
                if not cells.is_blank(value := sheet.cell(*place)) and not box.holds(*place):
                    continue  # written there since
                if (
                    own := _with_result(was, value if box.holds(*place) else UNCALCULATED, sheet.date1904)
                ) != was:
                    page.put(place, own)
        if new != cell or b"<v" not in new.content:
            any_changed = True
        if new != cell:
            page.put(at, new)
    return any_changed


def _with_result(cell: Stored, value: Cell, date1904: bool) -> Stored:
    if (
        isinstance(value, int | float)
        and cells.is_number(value)
        and not cell.options
        and cell.content.endswith(b"</f>")
        and math.isfinite(value)
    ):
        return Stored(cell.style, b"", b"%s<v>%r</v>" % (cell.content, value))  # a new formula's number
    if isinstance(value, date | time | timedelta):
        value = cells.serial(value, date1904)
        tolerance = 2e-5  # dates are read to the second
    else:
        tolerance = 0
    if isinstance(value, bool):
        kind, text = b' t="b"', b"%d" % value
    elif isinstance(value, int | float) and math.isfinite(value):
        kind, text = b"", repr(value).removesuffix(".0").encode()
        old = _VALUE.search(cell.content) if not re.search(rb' t="[^n]', cell.options) else None
        with suppress(ValueError):
            if old and math.isclose(float(old[1]), value, rel_tol=1e-14, abs_tol=tolerance):
                return cell
    elif value == UNCALCULATED:
        kind, text = b"", None
    elif isinstance(value, CellError | float):
        code = getattr(value, "code", "#NUM!")
        kind, text = (
            b' t="e"',
            (code if code in _OLD_ERRORS else "#VALUE!").encode(),
        )  # as Excel stores newer ones
    else:
        kind, text = b' t="str"', escape(xml.encoded(str(value or ""))).encode()
    formula = FORMULA.search(cell.content)
    content = (formula[0] if formula else b"") + (b"" if text is None else b"<v>%s</v>" % text)
    if content == cell.content and kind in cell.options:
        return cell
    return Stored(cell.style, _TYPE.sub(b"", cell.options) + kind, content)
