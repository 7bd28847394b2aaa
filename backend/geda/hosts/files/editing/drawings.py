"""A sheet's drawing: where its charts and pictures lie."""

import base64
import struct
from collections.abc import Iterator

from geda.answers import steps as s
from geda.errors import GedaError
from geda.hosts.files.editing import charts, pivot_charts, xml
from geda.hosts.files.editing.chart_reading import chart_of
from geda.hosts.files.editing.document import Document
from geda.hosts.files.xlsx.package import Element
from geda.sheets import Box

_SPACES = (
    f'xmlns:xdr="{xml.DRAWING}/spreadsheetDrawing" xmlns:a="{xml.DRAWING}/main" xmlns:r="{xml.RELATIONSHIPS}"'
)
_CHART = f"""<xdr:graphicFrame {_SPACES} macro=""><xdr:nvGraphicFramePr><xdr:cNvPr/><xdr:cNvGraphicFramePr/>
</xdr:nvGraphicFramePr><xdr:xfrm><a:off x="0" y="0"/><a:ext cx="0" cy="0"/></xdr:xfrm><a:graphic>
<a:graphicData uri="{xml.DRAWING}/chart"><c:chart xmlns:c="{xml.DRAWING}/chart" r:id="KEY"/></a:graphicData>
</a:graphic></xdr:graphicFrame>"""
_PICTURE = f"""<xdr:pic {_SPACES}><xdr:nvPicPr><xdr:cNvPr/><xdr:cNvPicPr/></xdr:nvPicPr><xdr:blipFill>
<a:blip r:embed="KEY"/><a:stretch><a:fillRect/></a:stretch></xdr:blipFill><xdr:spPr>
<a:prstGeom prst="rect"><a:avLst/></a:prstGeom></xdr:spPr></xdr:pic>"""
_COLUMN, _ROW = 609_600, 190_500  # a plain cell, in the format's units


def add_chart(document: Document, step: s.AddChart) -> None:
    drawing = _drawing(document, step.sheet)
    part, key = document.add(drawing, "chart", charts.EMPTY)
    charts.draw(document.tree(part), step.series, step.look)
    document.redrawn.add(part)
    _anchor(document, drawing, step.name, step.box, _CHART.replace("KEY", key))


def add_picture(document: Document, step: s.AddPicture) -> None:
    drawing, png = _drawing(document, step.sheet), base64.b64decode(step.png)
    if not png.startswith(b"\x89PNG"):
        raise GedaError("The picture is no PNG image.")
    width, height = struct.unpack(">II", png[16:24])
    rows = round(step.box.width * _COLUMN * height / max(width, 1) / _ROW)  # so that it keeps its shape
    box = step.box._replace(bottom=step.box.top + max(rows, 1) - 1)
    content = _PICTURE.replace("KEY", document.add(drawing, "image", png)[1])
    _anchor(document, drawing, step.name, box, content, step.description)


def change_chart(document: Document, step: s.ChangeChart) -> None:
    anchor, part = _named(document, step.sheet, step.name)
    if part is None:
        raise GedaError(f"{step.name} is of a kind that GEDA cannot change; change it in Excel.")
    if step.series is not None:
        pivot_charts.untie(document.tree(part))
    charts.change(document.tree(part), step)
    document.redrawn.add(part)
    if step.range:
        xml.remove(*(own for own in anchor if xml.tag(own) in ("from", "to", "pos", "ext")))
        anchor.tag = anchor.tag.replace(xml.tag(anchor), "twoCellAnchor")
        _set_corners(anchor, Box.parse(step.range))


def delete_drawing(document: Document, step: s.DeleteDrawing) -> None:
    anchor, drawing = _named(document, step.sheet, step.name)[0], _drawing(document, step.sheet)
    xml.remove(anchor)
    kept = set(map(xml.link_id, document.tree(drawing).iter("{*}*")))
    for key in set(map(xml.link_id, anchor.iter("{*}*"))) - kept:
        document.unlink(drawing, key)


def drawings_of(document: Document, sheet: str) -> Iterator[s.AddChart | s.AddPicture]:
    for name, anchor, part in _anchors(document, sheet):
        top, left, bottom, right = (
            int(anchor.findtext(f"{{*}}{corner}/{{*}}{line}") or 0)
            for corner in ("from", "to")
            for line in ("row", "col")
        )
        if (extent := anchor.find("{*}ext")) is not None:
            bottom, right = top + int(extent.get("cy")) // _ROW, left + int(extent.get("cx")) // _COLUMN
        address = Box(top, left, max(top, bottom - 1), max(left, right - 1)).address
        if part:
            series, look = chart_of(document.tree(part))
            yield s.AddChart(sheet=sheet, range=address, name=name, series=series, look=look)
        else:
            yield s.AddPicture(sheet=sheet, range=address, name=name, png="")


def _anchors(document: Document, sheet: str) -> Iterator[tuple[str, Element, str | None]]:
    """Each with a name that no other has, and its chart's part."""
    seen = set()
    for drawing in document.linked(document.worksheets()[sheet], "drawing"):
        for number, anchor in enumerate(document.tree(drawing), 1):
            if (named := anchor.find(".//{*}cNvPr")) is not None:
                name = named.get("name") or "Drawing"
                name = f"{name} ({number})" if name in seen else name
                seen.add(name)
                chart = anchor.find("{*}graphicFrame//{*}chart")
                yield name, anchor, None if chart is None else document.target(drawing, chart)


def _named(document: Document, sheet: str, name: str) -> tuple[Element, str | None]:
    for own, anchor, part in _anchors(document, sheet):
        if own == name:
            return anchor, part
    raise GedaError(f"{sheet} has no chart or picture called {name} any more; ask again.")


def _drawing(document: Document, sheet: str) -> str:
    page = document.page(sheet)
    if not document.linked(page.part, "drawing"):
        key = document.add(page.part, "drawing", f"<xdr:wsDr {_SPACES}/>")[1]
        document.refer(xml.put(page.root, "drawing"), key)
    return document.linked(page.part, "drawing")[0]


def _anchor(document: Document, drawing: str, name: str, box: Box, content: str, words: str = "") -> None:
    root = document.tree(drawing)
    number = max((int(own.get("id", 0)) for own in root.iter("{*}cNvPr")), default=1) + 1
    anchor = xml.add(root, "twoCellAnchor", editAs="oneCell")
    anchor.append(xml.parsed(document.spelled(content.replace("\n", ""))))
    xml.update(anchor.find(".//{*}cNvPr"), id=number, name=name, descr=words or None)
    xml.add(anchor, "clientData")
    _set_corners(anchor, box)


def _set_corners(anchor: Element, box: Box) -> None:
    for name, row, column in (("to", box.bottom + 1, box.right + 1), ("from", box.top, box.left)):
        corner = xml.add(anchor, name)
        for line, number in (("col", column), ("colOff", 0), ("row", row), ("rowOff", 0)):
            xml.add(corner, line, str(number))
        anchor.insert(0, corner)
