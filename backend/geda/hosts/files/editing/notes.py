"""Comments and links, which belong to single cells."""

import re
from collections.abc import Callable
from itertools import count
from urllib.parse import quote

from geda.answers import steps as s
from geda.hosts.files.editing import xml
from geda.hosts.files.editing.document import Document
from geda.hosts.files.editing.page import Page
from geda.hosts.files.xlsx.package import Element
from geda.sheets import Box, Position

_SPACES = (
    'xmlns:v="urn:schemas-microsoft-com:vml" xmlns:o="urn:schemas-microsoft-com:office:office" '
    'xmlns:x="urn:schemas-microsoft-com:office:excel"'
)
_SHAPE_TYPE = f"""<v:shapetype {_SPACES} id="_x0000_t202" coordsize="21600,21600" o:spt="202"
 path="m,l,21600r21600,l21600,xe"><v:stroke joinstyle="miter"/>
<v:path gradientshapeok="t" o:connecttype="rect"/></v:shapetype>"""
_SHAPE = f"""<v:shape {_SPACES} id="_x0000_s{{id}}" type="#_x0000_t202" fillcolor="#ffffe1" o:insetmode="auto"
 style="position:absolute;width:144pt;height:72pt;visibility:hidden"><v:fill color2="#ffffe1"/>
<v:shadow on="t" color="black" obscured="t"/><v:path o:connecttype="none"/>
<v:textbox style="mso-direction-alt:auto"><div style="text-align:left"/></v:textbox>
<x:ClientData ObjectType="Note"><x:MoveWithCells/><x:SizeWithCells/><x:Anchor>{{anchor}}</x:Anchor>
<x:AutoFill>False</x:AutoFill><x:Row>{{row}}</x:Row><x:Column>{{column}}</x:Column>
</x:ClientData></v:shape>"""
_SHAPES_IN_A_BLOCK = 1024


def comments(document: Document, page: Page) -> dict[Position, str]:
    found = {}
    for own in _comments(document, page):  # a thread comes after the placeholder that stands for it
        if not own.get("parentId"):
            texts = [part.text or "" for part in own.iter("{*}t")] or [own.findtext("{*}text") or ""]
            found[Box.parse(own.get("ref"))[:2]] = xml.decoded("".join(texts))
    return found


def set_comment(document: Document, step: s.SetComment) -> None:
    page, (row, column) = document.page(step.sheet), step.box[:2]
    _move_comments(document, page, lambda box: None if box.overlaps(step.box) else box)
    if not step.text:
        return
    empty = f'<comments xmlns="{xml.MAIN}"><authors/><commentList/></comments>'
    root = document.tree(
        (document.linked(page.part, "comments") or document.add(page.part, "comments", empty))[0]
    )
    authors = xml.child(root, "authors")
    if "GEDA" not in [own.text for own in authors]:
        xml.add(authors, "author", "GEDA")
    author = [own.text for own in authors].index("GEDA")
    comment = xml.add(
        xml.child(root, "commentList"), "comment", ref=Box(row, column, row, column).address, authorId=author
    )
    xml.add(xml.add(comment, "text"), "t", step.text).set(
        "{http://www.w3.org/XML/1998/namespace}space", "preserve"
    )

    drawing = _legacy_drawing(document, page)
    if drawing.find("{*}shapetype[@id='_x0000_t202']") is None:
        drawing.append(xml.parsed(_SHAPE_TYPE))
    used = {own.get(key) for own in drawing for key in own.attrib if key.endswith("id")}
    block = int(
        re.findall(r"\d+", "".join(own.get("data", "") for own in drawing.iter("{*}idmap")) or "1")[0]
    )
    number = next(n for n in count(block * _SHAPES_IN_A_BLOCK + 1) if f"_x0000_s{n}" not in used)
    anchor = f"{column + 1}, 15, {row}, 2, {column + 4}, 15, {row + 5}, 2"
    drawing.append(xml.parsed(_SHAPE.format(id=number, anchor=anchor, row=row, column=column)))


def _legacy_drawing(document: Document, page: Page) -> Element:
    """Where the boxes of comments are drawn."""
    element = page.root.find("{*}legacyDrawing")
    if element is not None and (part := document.target(page.part, element)):
        return document.tree(part)
    maps = (own for part in document.parts("vmlDrawing") for own in document.tree(part).iter("{*}idmap"))
    block = max((int(n) for own in maps for n in re.findall(r"\d+", own.get("data", ""))), default=0) + 1
    layout = f'<o:shapelayout v:ext="edit"><o:idmap v:ext="edit" data="{block}"/></o:shapelayout>'
    part, key = document.add(page.part, "vmlDrawing", f"<xml {_SPACES}>{layout}</xml>")
    document.refer(xml.put(page.root, "legacyDrawing"), key)
    return document.tree(part)


def set_link(document: Document, step: s.SetLink) -> None:
    page = document.page(step.sheet)
    _move_links(document, page, lambda box: None if box.overlaps(step.box) else box)
    if step.address:
        link = xml.add(xml.child(page.root, "hyperlinks"), "hyperlink", ref=step.box.address)
        if step.address.startswith("#"):
            xml.update(link, location=step.address[1:])
        else:
            address = quote(step.address, safe="%/:=&?~#+!$,;'@()*")
            document.refer(link, document.link(page.part, "hyperlink", address, external=True))


def move(document: Document, page: Page, place: Callable[[Box], Box | None]) -> None:
    _move_comments(document, page, place)
    _move_links(document, page, place)


def copy(document: Document, step: s.Move, carried: Callable[[Box], Box]) -> None:
    """To another sheet."""
    page = document.page(step.sheet)
    for at, text in comments(document, page).items():
        if step.box.holds(*at):
            set_comment(
                document, s.SetComment(sheet=step.to_sheet, range=carried(Box(*at, *at)).address, text=text)
            )
    for own in page.root.iterfind("{*}hyperlinks/*"):
        if step.box.overlaps(box := Box.parse(own.get("ref"))):
            address = (document.address(page.part, own) or "") + f"#{own.get('location')}" * (
                "location" in own.attrib
            )
            set_link(document, s.SetLink(sheet=step.to_sheet, range=carried(box).address, address=address))


def _comments(document: Document, page: Page) -> list[Element]:
    parts = [*document.linked(page.part, "comments"), *document.linked(page.part, "threadedComment")]
    return [own for part in parts for own in document.tree(part).iter("{*}comment", "{*}threadedComment")]


def _move_comments(document: Document, page: Page, place: Callable[[Box], Box | None]) -> None:
    for own in _comments(document, page):
        box = place(Box.parse(own.get("ref")))
        xml.update(own, ref=box.address) if box else xml.remove(own)
    for part in document.linked(page.part, "vmlDrawing"):
        for data in document.tree(part).findall(".//{*}ClientData[@ObjectType='Note']"):
            row, column = (int(data.findtext(f"{{*}}{name}") or 0) for name in ("Row", "Column"))
            if (box := place(Box(row, column, row, column))) is None:
                xml.remove(data.getparent())
            elif box[:2] != (row, column):
                xml.child(data, "Row").text, xml.child(data, "Column").text = str(box.top), str(box.left)
                corners = [int(number) for number in re.findall(r"-?\d+", data.findtext("{*}Anchor") or "")]
                by = (box.left - column, 0, box.top - row, 0) * 2
                xml.child(data, "Anchor").text = ", ".join(
                    str(max(a + b, 0)) for a, b in zip(corners, by, strict=False)
                )


def _move_links(document: Document, page: Page, place: Callable[[Box], Box | None]) -> None:
    for own in page.root.findall("{*}hyperlinks/*"):
        if box := place(Box.parse(own.get("ref"))):
            own.set("ref", box.address)
        else:
            xml.remove(own)
            if key := xml.link_id(own):
                document.unlink(page.part, key)
