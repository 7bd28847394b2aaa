"""An xlsx package that is being read or edited. A part that nothing changes is copied byte for byte."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from io import BytesIO
from itertools import count
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree

from geda.hosts.files.editing import xml
from geda.hosts.files.editing.page import Page
from geda.hosts.files.editing.stylesheet import PLAIN_STYLES, Stylesheet
from geda.hosts.files.xlsx.markup import chunks
from geda.hosts.files.xlsx.package import Element, Package, links_part

_TYPES = "[Content_Types].xml"
_OFFICE = "application/vnd.openxmlformats-officedocument"
# By the kind of link: where a new part goes, and its content type.
_PARTS = {
    "worksheet": ("worksheets/sheet{}.xml", f"{_OFFICE}.spreadsheetml.worksheet+xml"),
    "styles": ("styles{}.xml", f"{_OFFICE}.spreadsheetml.styles+xml"),
    "sheetMetadata": ("metadata{}.xml", f"{_OFFICE}.spreadsheetml.sheetMetadata+xml"),
    "table": ("tables/table{}.xml", f"{_OFFICE}.spreadsheetml.table+xml"),
    "comments": ("comments{}.xml", f"{_OFFICE}.spreadsheetml.comments+xml"),
    "vmlDrawing": ("drawings/vmlDrawing{}.vml", f"{_OFFICE}.vmlDrawing"),
    "drawing": ("drawings/drawing{}.xml", f"{_OFFICE}.drawing+xml"),
    "chart": ("charts/chart{}.xml", f"{_OFFICE}.drawingml.chart+xml"),
    "image": ("media/image{}.png", "image/png"),
    "pivotTable": ("pivotTables/pivotTable{}.xml", f"{_OFFICE}.spreadsheetml.pivotTable+xml"),
    "pivotCacheDefinition": (
        "pivotCache/pivotCacheDefinition{}.xml",
        f"{_OFFICE}.spreadsheetml.pivotCacheDefinition+xml",
    ),
}
_TRANSITIONAL = re.compile(
    r"http://schemas\.openxmlformats\.org/(spreadsheetml|officeDocument|drawingml)/2006"
)


class Document:
    def __init__(self, package: Package) -> None:
        self._package, self.main = package, package.workbook
        self._names = {name.lower().replace("\\", "/"): name for name in package.zip.namelist()}
        self._trees: dict[str, tuple[Element, bytes]] = {}  # each with how it was spelled when it was read
        self._new: dict[str, bytes] = {}
        self._pages: dict[str, Page] = {}
        self._was_linked: set[str] | None = None
        self.redrawn: set[str] = set()  # the charts whose series are new
        self.book = self.tree(self.main)
        self.date1904 = xml.is_on(self.book.find("{*}workbookPr"), "date1904")

    def spelled(self, markup: str) -> str:
        """With the namespaces of this file, which may be of the format's strict flavour."""
        strict = "purl.oclc.org" in self.book.tag
        return _TRANSITIONAL.sub(r"http://purl.oclc.org/ooxml/\1", markup) if strict else markup

    def read(self, part: str) -> bytes:
        return self._new.get(part.lower()) or self._package.read(part)

    def tree(self, part: str) -> Element:
        """Whatever is done to it is saved."""
        if part.lower() not in self._trees:
            root = xml.parsed(self.read(part))
            self._trees[part.lower()] = root, etree.tostring(root)
        return self._trees[part.lower()][0]

    @cached_property
    def styles(self) -> Stylesheet:
        part = (
            next(iter(self.linked(self.main, "styles")), None)
            or self.add(self.main, "styles", PLAIN_STYLES)[0]
        )
        return Stylesheet(self.tree(part), [self.tree(theme) for theme in self.linked(self.main, "theme")])

    def entries(self) -> list[Element]:
        """Of all sheets, chart sheets and very hidden ones too."""
        return list(self.book.iterfind("{*}sheets/{*}sheet"))

    def worksheets(self) -> dict[str, str]:
        """The part of each, by its name."""
        parts = {key: part for key, kind, part in self.links(self.main) if kind == "worksheet"}
        return {
            xml.decoded(own.get("name")): parts[key]
            for own in self.entries()
            if (key := xml.link_id(own)) in parts
        }

    def page(self, sheet: str) -> Page:
        part = self.worksheets()[sheet]
        if part not in self._pages:
            self._pages[part] = Page(part, _respelled(self.read(part)))
        return self._pages[part]

    def links(self, part: str) -> Iterator[tuple[str, str, str]]:
        """The id, kind and part of each."""
        for link in self._links(part):
            path = posixpath.join("/", posixpath.dirname(part), unquote(link.get("Target", "")))
            target = posixpath.normpath(path).lstrip("/")
            if link.get("TargetMode") != "External" and target.lower() in self._names:
                yield link.get("Id"), link.get("Type", "").rpartition("/")[2], target

    def linked(self, part: str, kind: str) -> list[str]:
        return [target for _, own, target in self.links(part) if own == kind]

    def target(self, part: str, element: Element) -> str | None:
        return next((target for key, _, target in self.links(part) if key == xml.link_id(element)), None)

    def address(self, part: str, element: Element) -> str | None:
        """Of a link to the outside."""
        return next(
            (own.get("Target") for own in self._links(part) if own.get("Id") == xml.link_id(element)), None
        )

    def parts(self, *kinds: str) -> list[str]:
        """Wherever they are linked from."""
        return [part for part, kind in self._reachable().items() if kind in kinds]

    def add(self, owner: str, kind: str, content: str | bytes) -> tuple[str, str]:
        """A new part, and the id of its owner's link to it."""
        pattern, content_type = _PARTS[kind]
        numbers = count(0 if "/" not in pattern and kind != "comments" else 1)
        paths = (posixpath.join(posixpath.dirname(self.main), pattern.format(n or "")) for n in numbers)
        part = next(path for path in paths if path.lower() not in self._names)
        self._create(part, content if isinstance(content, bytes) else self.spelled(content).encode())
        xml.add(self.tree(_TYPES), "Override", PartName=f"/{part}", ContentType=content_type)
        return part, self.link(owner, kind, part)

    def link(self, owner: str, kind: str, target: str, external: bool = False) -> str:
        if links_part(owner).lower() not in self._names:
            namespace = "http://schemas.openxmlformats.org/package/2006/relationships"
            self._create(links_part(owner), f'<Relationships xmlns="{namespace}"/>'.encode())
        links = self.tree(links_part(owner))
        used = {link.get("Id") for link in links}
        key = next(key for key in (f"rId{number}" for number in count(1)) if key not in used)
        link = xml.add(links, "Relationship", Id=key, Type=self.spelled(f"{xml.RELATIONSHIPS}/{kind}"))
        link.set("Target", target if external else posixpath.relpath(target, posixpath.dirname(owner)))
        xml.update(link, TargetMode="External" if external else None)
        return key

    def refer(self, element: Element, key: str, attribute: str = "id") -> None:
        element.set(etree.QName(self.spelled(xml.RELATIONSHIPS), attribute), key)

    def unlink(self, owner: str, key_or_part: str | None) -> None:
        """Parts that nothing links to any more are left out of the file."""
        if self._was_linked is None:
            self._was_linked = {part.lower() for part in self._reachable()}
        keys = {key_or_part, *(key for key, _, part in self.links(owner) if part == key_or_part)}
        xml.remove(*(link for link in self._links(owner) if link.get("Id") in keys))

    def packed(self) -> bytes:
        gone = set[str]()
        if self._was_linked is not None:
            gone = {*self._was_linked, *self._new} - {part.lower() for part in self._reachable()}
            gone = {part for part in gone if not part.endswith(".rels")}
            xml.remove(*(own for own in self.tree(_TYPES) if own.get("PartName", "").lower()[1:] in gone))
            gone |= set(map(links_part, gone))
        pages = {part.lower(): page for part, page in self._pages.items()}
        stream = BytesIO()
        with ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1) as out:
            for key, name in self._names.items():
                if key not in gone:
                    out.writestr(
                        name, (pages[key].markup() if key in pages else self._changed(key)) or self.read(key)
                    )
        return stream.getvalue()

    def _changed(self, key: str) -> bytes | None:
        root, was = self._trees.get(key, (None, b""))
        if root is None or etree.tostring(root) == was:
            return None
        return bytes(etree.tostring(root, xml_declaration=not key.endswith(".vml"), encoding="UTF-8"))

    def _create(self, part: str, content: bytes) -> None:
        self._names[part.lower()], self._new[part.lower()] = part, content

    def _links(self, part: str) -> list[Element]:
        return list(self.tree(links_part(part))) if links_part(part).lower() in self._names else []

    def _reachable(self) -> dict[str, str]:
        found: dict[str, str] = {}
        waiting = [""]
        while waiting:
            for _, kind, part in self.links(waiting.pop()):
                if part not in found:
                    found[part] = kind
                    waiting.append(part)
        return found


def _respelled(markup: bytes) -> bytes:
    """As Excel spells a worksheet. Most are, and are not copied."""
    pieces = chunks(BytesIO(markup))
    first = next(pieces, b"")
    return markup if first and markup.startswith(first) else b"".join([first, *pieces])
