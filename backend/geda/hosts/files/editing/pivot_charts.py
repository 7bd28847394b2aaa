"""A chart of a whole pivot table is a PivotChart, as in Excel, so that it follows a refresh.

Excel spells such a chart's references down to the grand total, which it does not draw.
"""

from contextlib import suppress

from geda.formulas.parsing import BadFormula, parse
from geda.formulas.references import Reference
from geda.hosts.files.editing import xml
from geda.hosts.files.editing.document import Document
from geda.hosts.files.xlsx.package import Element
from geda.sheets import Box


def tie(document: Document, root: Element) -> None:
    """If its series are all the figures of one pivot table."""
    values = [_reference(own) for own in root.iterfind(".//{*}ser/{*}val//{*}f")]
    sheet = values[0].sheet if values and values[0] else None
    if sheet not in document.worksheets():
        return
    for table in map(document.tree, document.linked(document.worksheets()[sheet], "pivotTable")):
        place = table.find("{*}location")
        box, across = Box.parse(place.get("ref")), table.find("{*}colItems/*[@t='grand']") is not None
        top, left = box.top + int(place.get("firstDataRow")), box.left + int(place.get("firstDataCol"))
        columns = [Box(top, at, box.bottom - 1, at) for at in range(left, box.right + 1 - across)]
        if left == box.left + 1 and [own and own.box for own in values] == columns:
            if root.find("{*}pivotSource") is None:
                number = int(table.get("chartFormat", 0))
                source = xml.add(root, "pivotSource")
                xml.add(
                    source, "name", f"[Book.xlsx]{sheet}!{table.get('name')}"
                )  # Excel ignores the file's name
                xml.add(source, "fmtId", val=number)
                xml.update(table, chartFormat=number + 1)
            for text in _ranges(root):
                if own := _reference(text):
                    text.text = str(own._replace(box=own.box._replace(bottom=box.bottom), form="cells"))


def untie(root: Element) -> None:
    """It becomes a chart of the same cells."""
    for text in _ranges(root):
        text.text = drawn_cells(root, text)
    xml.remove(root.find("{*}pivotSource"), root.find("{*}chart/{*}pivotFmts"))


def is_of(root: Element, sheet: str, pivot: str) -> bool:
    return (
        str(root.findtext("{*}pivotSource/{*}name"))
        .replace("'", "")
        .endswith(f"{sheet}!{pivot}".replace("'", ""))
    )


def drawn_cells(root: Element, text: Element) -> str | None:
    """A series' reference, without the grand total."""
    if text is None:
        return None
    count, own = text.getparent().find(".//{*}ptCount"), _reference(text)
    if (
        own
        and count is not None
        and root.find("{*}pivotSource") is not None
        and own.box.height == int(count.get("val")) + 1
    ):
        return str(own._replace(box=own.box._replace(bottom=own.box.bottom - 1)))
    return str(text.text)


def _ranges(root: Element) -> list[Element]:
    return [*root.iterfind(".//{*}ser/{*}cat//{*}f"), *root.iterfind(".//{*}ser/{*}val//{*}f")]


def _reference(text: Element) -> Reference | None:
    with suppress(BadFormula, ValueError):
        (reference,) = parse(text.text or "").references
        return reference
    return None
