"""The parts of a workbook's zip, and how they refer to each other."""

import posixpath
from collections.abc import Iterator
from io import BytesIO
from typing import IO, Any, NamedTuple
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree

Element = Any  # lxml's stubs do not know its wildcard paths


class Link(NamedTuple):
    id: str
    kind: str  # the last word of its type: worksheet, table, styles
    part: str


class Package:
    """Changes are kept aside until `packed`; every other part is copied byte for byte."""

    def __init__(self, data: bytes) -> None:
        self.zip = ZipFile(BytesIO(data))
        self._names = {name.lower().replace("\\", "/"): name for name in self.zip.namelist()}
        self._changed: dict[str, bytes] = {}
        main = (link.part for link in self.links("") if link.kind == "officeDocument")
        self.workbook = next(main, "")

    def has(self, part: str) -> bool:
        return part.lower() in self._names

    def name(self, part: str) -> str:
        return self._names[part.lower()]

    def read(self, part: str) -> bytes:
        name = self.name(part)
        return self._changed[name] if name in self._changed else self.zip.read(name)

    def open(self, part: str) -> IO[bytes]:
        name = self.name(part)
        return BytesIO(self._changed[name]) if name in self._changed else self.zip.open(name)

    def size(self, part: str) -> int:
        name = self.name(part)
        return len(self._changed[name]) if name in self._changed else self.zip.getinfo(name).file_size

    def names(self) -> list[str]:
        return [name.replace("\\", "/") for name in self._names.values()]

    def remove(self, part: str) -> None:
        self._changed.pop(self._names.pop(part.lower()), None)

    @property
    def is_changed(self) -> bool:
        return bool(self._changed) or len(self._names) < len(set(self.zip.namelist()))

    def xml(self, part: str) -> Element:
        return etree.fromstring(
            self.read(part), etree.XMLParser(resolve_entities=False, remove_comments=True)
        )

    def write(self, part: str, content: bytes | Element) -> None:
        if not isinstance(content, bytes):
            content = etree.tostring(content, xml_declaration=True, encoding="UTF-8", standalone=True)
        self._changed[self._names.setdefault(part.lower(), part)] = content

    def links(self, part: str) -> Iterator[Link]:
        if not self.has(links_part(part)):
            return
        for link in self.xml(links_part(part)):
            path = posixpath.join("/", posixpath.dirname(part), unquote(link.get("Target", "")))
            target = posixpath.normpath(path).lstrip("/")
            if self.has(target):
                yield Link(link.get("Id"), link.get("Type", "").rpartition("/")[2], target)

    def linked(self, part: str, kind: str) -> list[str]:
        return [link.part for link in self.links(part) if link.kind == kind]

    def sheets(self) -> dict[str, str]:
        """The part of each worksheet, by its name."""
        parts = {link.id: link.part for link in self.links(self.workbook) if link.kind == "worksheet"}
        return {
            sheet.get("name"): parts[value]
            for sheet in self.xml(self.workbook).iterfind("{*}sheets/{*}sheet")
            for key, value in sheet.items()
            if key.endswith("}id") and value in parts
        }

    def is_set(self, settings: str, name: str) -> bool:
        """One of the workbook's switches, such as date1904 in workbookPr."""
        element = self.xml(self.workbook).find(f"{{*}}{settings}")
        return element is not None and element.get(name) in ("1", "true")

    def packed(self, level: int = 4) -> bytes:
        stream = BytesIO()
        with ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=level) as out:
            for name in self._names.values():
                out.writestr(name, self.read(name.replace("\\", "/")))
        return stream.getvalue()


def links_part(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def add_child(parent: Element, name: str, /, **attributes: str) -> Element:
    """In the namespace of its parent, which differs between the two flavours of the format."""
    return etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, name), attributes)
