"""Cell styles: the number formats and indents that they stand for, and new ones for new cells."""

from copy import deepcopy

from geda.hosts.files.details import Looks
from geda.hosts.files.xlsx.package import Element, Package, add_child

# The built-in formats that say something of a value's meaning.
BUILT_IN = {
    "1": "0", "2": "0.00", "3": "#,##0", "4": "#,##0.00", "9": "0%", "10": "0.00%", "14": "yyyy-mm-dd",
    "15": "d-mmm-yy", "16": "d-mmm", "17": "mmm-yy", "22": "yyyy-mm-dd h:mm", "49": "@",
}  # fmt: skip
_FIRST_CUSTOM = 164


def read_looks(package: Package) -> Looks:
    styles = Styles(package)
    return Looks(styles.formats, styles.indents, styles.struck)


class Styles:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._part = next(iter(package.linked(package.workbook, "styles")), None)
        self._root = package.xml(self._part) if self._part else None
        self._made: dict[tuple[int, str | None, bool], int] = {}
        custom = {item.get("numFmtId"): item.get("formatCode") for item in self._all("numFmts")}
        styles, codes = self._all("cellXfs"), BUILT_IN | custom
        self.formats: dict[int, str] = {
            index: code
            for index, style in enumerate(styles)
            if (code := codes.get(style.get("numFmtId"))) and code.lower() != "general"
        }
        self.indents: dict[int, int] = {
            index: int(alignment.get("indent"))
            for index, style in enumerate(styles)
            for alignment in style.iterfind("{*}alignment[@indent]")
            if alignment.get("indent") != "0" and alignment.get("horizontal") != "right"
        }
        fonts = [font.find("{*}strike") for font in self._all("fonts")]
        struck = {
            str(n) for n, on in enumerate(fonts) if on is not None and on.get("val") not in ("0", "false")
        }
        self.struck = {index for index, style in enumerate(styles) if style.get("fontId") in struck}

    def _all(self, name: str) -> list[Element]:
        return [] if self._root is None else list(self._root.iterfind(f"{{*}}{name}/*"))

    def like(self, model: int, number_format: str | None, bold: bool = False) -> int:
        """A style that looks like `model` but shows numbers in its own way."""
        key = (model, number_format, bold)
        if key not in self._made:
            self._made[key] = self._add(*key)
        return self._made[key]

    def _add(self, model: int, number_format: str | None, bold: bool) -> int:
        styles, fonts = self._all("cellXfs"), self._all("fonts")
        if not self._part or not styles:
            return 0
        style = deepcopy(styles[model if model < len(styles) else 0])
        style.attrib.pop("quotePrefix", None)
        style.set("numFmtId", self._format_id(number_format) if number_format else "0")
        style.set("applyNumberFormat", "1")
        if bold and fonts:
            font = deepcopy(fonts[0])
            if font.find("{*}b") is None:
                font.insert(0, add_child(font, "b"))
            style.set("fontId", str(_append(fonts[0].getparent(), font)))
            style.set("applyFont", "1")
        index = _append(styles[0].getparent(), style)
        self._package.write(self._part, self._root)
        return index

    def _format_id(self, code: str) -> str:
        assert self._root is not None
        known = {item.get("formatCode"): item.get("numFmtId") for item in self._all("numFmts")}
        if code not in known:
            formats = self._root.find("{*}numFmts")
            if formats is None:
                formats = add_child(self._root, "numFmts")
                self._root.insert(0, formats)
            # Conditional formats take their ids from the same range.
            used = [int(item.get("numFmtId", 0)) for item in self._root.iter("{*}numFmt")]
            known[code] = str(max([_FIRST_CUSTOM - 1, *used]) + 1)
            _append(formats, add_child(formats, "numFmt", numFmtId=known[code], formatCode=code))
        return str(known[code])


def _append(parent: Element, child: Element) -> int:
    parent.append(child)
    parent.set("count", str(len(parent)))
    return len(parent) - 1
