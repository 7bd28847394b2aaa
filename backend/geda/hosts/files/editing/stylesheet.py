"""Between a `Look` and the numbered styles of a file."""

import colorsys
from copy import deepcopy
from typing import Any, get_args

from lxml import etree

from geda.answers.looks import Border, Line, Look
from geda.hosts.files.editing import xml
from geda.hosts.files.xlsx.package import Element

PLAIN_STYLES = f"""<styleSheet xmlns="{xml.MAIN}">
<fonts><font><sz val="11"/><name val="Calibri"/></font></fonts>
<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders><border/></borders>
<cellXfs><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellXfs></styleSheet>"""

_BUILT_IN = {
    0: "General", 1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00",
    12: "# ?/?", 13: "# ??/??", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 45: "mm:ss", 46: "[h]:mm:ss", 49: "@",
}  # fmt: skip
# These show as the user's region has it, so they are read but never chosen.
_REGIONAL = {
    **dict.fromkeys((14, *range(27, 32), 36, *range(50, 59)), "yyyy-mm-dd"), 22: "yyyy-mm-dd h:mm",
    **dict.fromkeys((5, 6, 37, 38, 41, 42), "#,##0"), **dict.fromkeys((7, 8, 39, 40, 43, 44), "#,##0.00"),
}  # fmt: skip
_FIRST_CUSTOM = 164
_SWITCHES = {"bold": "b", "italic": "i", "strike": "strike", "underline": "u"}
_THEME = ("lt1", "dk1", "lt2", "dk2", *(f"accent{n}" for n in range(1, 7)), "hlink", "folHlink")
_INDEXED = ("000000", "FFFFFF", "FF0000", "00FF00", "0000FF", "FFFF00", "FF00FF", "00FFFF") * 2


def set_color(parent: Element, name: str, color: str) -> Element:
    return xml.put(parent, name, rgb="FF" + color[1:])


class Stylesheet:
    def __init__(self, root: Element, themes: list[Element]) -> None:
        self._root = root
        colors = (theme.find(f".//{{*}}clrScheme/{{*}}{name}/*") for theme in themes[:1] for name in _THEME)
        self._theme = ["" if own is None else own.get("lastClr") or own.get("val") for own in colors]
        self._made: dict[tuple[int, Look], int] = {}
        self._looks: dict[int, Look] = {}
        self._known: dict[str, dict[bytes, int]] = {}

    def look(self, style: int) -> Look:
        """How it differs from a plain cell."""
        if style not in self._looks:
            plain = self._fields(0)
            own = {
                k: v
                for k, v in self._fields(style).items()
                if k not in ("font", "size", "color") or v != plain.get(k)
            }
            self._looks[style] = Look(**own)
        return self._looks[style]

    def with_look(self, style: int, look: Look) -> int:
        """`look` has borders only on a cell's own four edges."""
        if (style, look) not in self._made:
            self._made[style, look] = self._derived(style, look)
        return self._made[style, look]

    def difference(self, look: Look) -> int:
        """What a conditional format lays over a cell."""
        own = xml.add(xml.child(self._root, "dxfs"), "dxf")
        if look.color or any(getattr(look, name) is not None for name in _SWITCHES):
            _set_font(xml.add(own, "font"), look)
        if look.fill:
            set_color(xml.add(xml.add(own, "fill"), "patternFill", patternType="solid"), "fgColor", look.fill)
            set_color(own[-1][0], "bgColor", look.fill)
        return len(xml.update(own.getparent(), count=len(own.getparent()))) - 1

    def difference_look(self, index: int) -> Look:
        own = self._item("dxfs", index)
        fill = self.color(own.find("{*}fill/*/{*}bgColor"))
        return Look(**self._font_fields(own.find("{*}font")), fill=fill)

    def format_id(self, code: str) -> int:
        known = {own: key for key, own in (_BUILT_IN | self._custom()).items()}
        if code not in known:
            used = [
                int(item.get("numFmtId", 0)) for item in self._root.iter("{*}numFmt")
            ]  # those of rules too
            known[code] = max([_FIRST_CUSTOM - 1, *used]) + 1
            formats = xml.child(self._root, "numFmts")
            xml.add(formats, "numFmt", numFmtId=known[code], formatCode=code)
            xml.update(formats, count=len(formats))
        return known[code]

    def color(self, element: Element) -> str | None:
        if element is None:
            return None
        theme, indexed = int(element.get("theme", -1)), int(element.get("indexed", -1))
        color = (
            element.get("rgb", "")[-6:]
            or dict(enumerate(self._theme)).get(theme)
            or dict(enumerate(_INDEXED)).get(indexed)
        )
        if not color or len(color) != 6:
            return None
        if tint := float(element.get("tint", 0)):
            hue, light, strength = colorsys.rgb_to_hls(*(part / 255 for part in bytes.fromhex(color)))
            light = light * (1 + tint) if tint < 0 else light + (1 - light) * tint
            color = bytes(round(part * 255) for part in colorsys.hls_to_rgb(hue, light, strength)).hex()
        return f"#{color.upper()}"

    def _custom(self) -> dict[int, str]:
        return {
            int(own.get("numFmtId")): own.get("formatCode") for own in self._root.iterfind("{*}numFmts/*")
        }

    def _item(self, name: str, index: int | str) -> Element:
        items = self._root.find(f"{{*}}{name}")
        if items is None or not len(items):
            return etree.Element(
                etree.QName(etree.QName(self._root).namespace, "xf" if "Xf" in name else name[:-1])
            )
        return items[int(index) if int(index) < len(items) else 0]

    def _font_fields(self, font: Element) -> dict[str, Any]:
        if font is None:
            return {}
        values = {xml.tag(own): own.get("val", "1") for own in font}
        found: dict[str, Any] = {
            name: True
            for name, own in _SWITCHES.items()
            if values.get(own, "0") not in ("0", "false", "none")
        }
        size = float(values["sz"]) if "sz" in values else None
        return found | {"font": values.get("name"), "size": size, "color": self.color(font.find("{*}color"))}

    def _fields(self, style: int) -> dict[str, Any]:
        own = self._item("cellXfs", style)
        found = self._font_fields(self._item("fonts", own.get("fontId", 0)))
        code = (_REGIONAL | _BUILT_IN | self._custom()).get(int(own.get("numFmtId", 0)), "General")
        found["number_format"] = None if code.lower() == "general" else code
        pattern = self._item("fills", own.get("fillId", 0)).find("{*}patternFill[@patternType='solid']")
        found["fill"] = None if pattern is None else self.color(pattern.find("{*}fgColor"))
        found["borders"] = tuple(
            Border(
                edge=xml.tag(edge),
                line=edge.get("style") if edge.get("style") in get_args(Line) else "thin",
                color=self.color(edge.find("{*}color")) or "#000000",
            )
            for edge in self._item("borders", own.get("borderId", 0))
            if xml.tag(edge) in ("top", "bottom", "left", "right") and edge.get("style", "none") != "none"
        )
        if (aligned := own.find("{*}alignment")) is not None:
            across, down = aligned.get("horizontal", "").removesuffix("Continuous"), aligned.get("vertical")
            found["horizontal"] = across if across in ("left", "center", "right") else None
            found["vertical"] = down if down in ("top", "center") else None
            found |= {
                "wrap": xml.is_on(aligned, "wrapText") or None,
                "indent": int(aligned.get("indent", 0)) or None,
            }
        return found

    def _derived(self, style: int, look: Look) -> int:
        own = deepcopy(self._item("cellXfs", style))
        if look.number_format:
            if (
                look.number_format == (self.look(style).number_format or "General")
                and len(look.model_fields_set) == 1
            ):
                return style
            xml.update(own, numFmtId=self.format_id(look.number_format), applyNumberFormat=True)
        if look.font or look.size or look.color or any(getattr(look, name) is not None for name in _SWITCHES):
            font = _set_font(deepcopy(self._item("fonts", own.get("fontId", 0))), look)
            xml.update(own, fontId=self._index("fonts", font), applyFont=True)
        if look.fill is not None:
            fill = deepcopy(self._item("fills", 0))
            fill.clear()
            pattern = xml.add(fill, "patternFill", patternType="solid" if look.fill else "none")
            if look.fill:
                set_color(pattern, "fgColor", look.fill)
            xml.update(own, fillId=self._index("fills", fill), applyFill=True)
        if look.borders:
            edges = deepcopy(self._item("borders", own.get("borderId", 0)))
            for border in look.borders:
                edge = xml.put(edges, border.edge, style=None if border.line == "none" else border.line)
                if border.line != "none":
                    set_color(edge, "color", border.color)
            xml.update(own, borderId=self._index("borders", edges), applyBorder=True)
        aligned = {
            "horizontal": look.horizontal,
            "vertical": look.vertical,
            "wrapText": look.wrap,
            "indent": look.indent,
        }
        if aligned := {name: value for name, value in aligned.items() if value is not None}:
            alignment = xml.update(xml.child(xml.update(own, applyAlignment=True), "alignment"), **aligned)
            if look.indent and alignment.get("horizontal", "general") == "general":
                alignment.set("horizontal", "left")
        return self._index("cellXfs", own)

    def _index(self, name: str, item: Element) -> int:
        """Added unless the list has its like."""
        items = xml.child(self._root, name)
        if name not in self._known:
            self._known[name] = {_key(own): at for at, own in reversed(list(enumerate(items)))}
        at = self._known[name].setdefault(_key(item), len(items))
        if at == len(items):
            items.append(item)
            xml.update(items, count=len(items))
        return at


def _key(item: Element) -> bytes:
    return repr([(xml.tag(own), sorted(own.items())) for own in item.iter()]).encode()


def _set_font(font: Element, look: Look) -> Element:
    for name, own in _SWITCHES.items():
        if getattr(look, name) is not None:
            xml.remove(*font.findall(f"{{*}}{own}"))
        if getattr(look, name):
            xml.add(font, own)
    if look.size:
        xml.put(font, "sz", val=float(look.size))
    if look.color:
        set_color(font, "color", look.color)
    if look.font:
        xml.put(font, "name", val=look.font)
        xml.remove(font.find("{*}scheme"))  # which would bring the theme's font back
    return font
