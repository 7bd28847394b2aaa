"""How ranges look: fonts, fills, borders, alignment and sizes."""

import uno

from .objects import Object, Plain
from .syntax import COLUMNS, ROWS, Box, ExcelError

POINTS = 72 / 2540  # in a hundredth of a millimetre
STANDARD_HEIGHT = 15
_INDENT = 265  # hundredths of a millimetre for each level, at the least


def _colour(automatic):
    return lambda value: automatic if value == -1 else f"#{value:06X}", lambda text: int(text[1:], 16)


def _choice(names, enum=None):
    back = {word: uno.Enum(enum, value) if enum else value for value, word in reversed(names.items())}
    return lambda value: names.get(getattr(value, "value", value), next(iter(names.values()))), back.get


def _locking(locked):
    return uno.createUnoStruct("com.sun.star.util.CellProtection", locked, False, False, False)


_ACROSS = {"STANDARD": "General", "LEFT": "Left", "CENTER": "Center", "RIGHT": "Right", "BLOCK": "Justify"}
# Each property's name in LibreOffice, and how its value is read and written.
_PROPERTIES = {
    "font/bold": ("CharWeight", lambda weight: weight > 100, lambda bold: 150 if bold else 100),
    "font/italic": ("CharPosture", *_choice({"NONE": False, "ITALIC": True}, "com.sun.star.awt.FontSlant")),
    "font/underline": ("CharUnderline", *_choice({0: "None", 1: "Single", 2: "Double"})),
    "font/strikethrough": ("CharStrikeout", *_choice({0: False, 1: True})),
    "font/name": ("CharFontName", str, str),
    "font/size": ("CharHeight", lambda size: round(size, 1), float),
    "font/color": ("CharColor", *_colour("#000000")),
    "fill/color": ("CellBackColor", *_colour("#FFFFFF")),
    "fill/pattern": ("CellBackColor", lambda colour: "None" if colour == -1 else "Solid", None),
    "horizontalAlignment": ("HoriJustify", *_choice(_ACROSS, "com.sun.star.table.CellHoriJustify")),
    "verticalAlignment": ("VertJustify", *_choice({0: "Bottom", 1: "Top", 2: "Center"})),
    "wrapText": ("IsTextWrapped", bool, bool),
    "indentLevel": ("ParaIndent", lambda indent: round(indent / _INDENT), lambda level: level * _INDENT),
    "textOrientation": ("RotateAngle", lambda angle: angle // 100, lambda degrees: degrees * 100),
    "shrinkToFit": ("ShrinkToFit", bool, bool),
    "protection/locked": ("CellProtection", lambda protection: protection.IsLocked, _locking),
}
_SIDES = {
    "top": ("bottom", -1, 0),
    "bottom": ("top", 1, 0),
    "left": ("right", 0, -1),
    "right": ("left", 0, 1),
}
_STYLES, _WEIGHTS = (
    {0: "Continuous", 1: "Dot", 2: "Dash", 3: "Double"},
    {26: "Thin", 62: "Medium", 88: "Thick"},
)
_NO_LINE = {"style": "None", "weight": "Thin", "color": "#000000"}
_WHOLE = Box(0, 0, ROWS - 1, COLUMNS - 1)


def _parts(sheet, box):
    """LibreOffice would not change mixed cells to a value that it takes them to have."""
    return list(sheet.at(box).getCellFormatRanges()) if box else []


def _border(side):
    return f"{side.title()}Border2"


def _line(native):
    if not native.LineWidth:
        return _NO_LINE
    weight = _WEIGHTS[min(_WEIGHTS, key=lambda width: abs(width - native.LineWidth))]
    return {"style": _STYLES.get(native.LineStyle, "Dash"), "weight": weight, "color": f"#{native.Color:06X}"}


def _beyond(box, side):
    _, down, across = _SIDES[side]
    return Box(box.top + down, box.left + across, box.bottom + down, box.right + across).shared(_WHOLE)


def cell_looks(sheet, box, wanted):
    """As getCellProperties gives them. Neighbours share the border between them."""
    keys = [
        key
        for name, inner in wanted.items()
        for key in ([f"{name}/{own}" for own in inner] if isinstance(inner, dict) else [name])
        if name != "borders"
    ]
    wider = Box(box.top - 1, box.left - 1, box.bottom + 1, box.right + 1).shared(_WHOLE)
    natives = tuple(sorted({_PROPERTIES[key][0] for key in keys} | set(map(_border, _SIDES))))
    looks, lines = {}, {}
    for part in _parts(sheet, wider if "borders" in wanted else box):
        look, places = {}, Box.of(part.RangeAddress).positions()
        found = dict(zip(natives, part.getPropertyValues(natives), strict=True))  # in one call, for speed
        for key in keys:
            group, _, name = key.rpartition("/")
            native, read, _ = _PROPERTIES[key]
            (look.setdefault(group, {}) if group else look)[name] = read(found[native])
        looks.update((at, look) for at in places)
        if "borders" in wanted:
            lines |= {at: {side: _line(found[_border(side)]) for side in _SIDES} for at in places}

    def shared(row, column, side):
        facing, down, across = _SIDES[side]
        own = lines[row, column][side]
        return lines.get((row + down, column + across), {}).get(facing, own) if own is _NO_LINE else own

    return {
        at: looks[at] | ({"borders": {side: shared(*at, side) for side in _SIDES}} if lines else {})
        for at in box.positions()
    }


def reset_look(sheet, box):
    names = {native for native, _, _ in _PROPERTIES.values()} | {"NumberFormat", *map(_border, _SIDES)}
    for name in names:
        sheet.at(box).setPropertyToDefault(name)


def _property(key):
    native, read, write = _PROPERTIES[key]

    def get(self):
        found = {read(part.getPropertyValue(native)) for part in _parts(self.sheet, self.box)}
        return found.pop() if len(found) == 1 else None

    def put(self, value):
        if value is None or (new := write(value)) is None:
            raise ExcelError("InvalidArgument")
        self.put(native, new)

    return property(get, put)


class _OfRanges(Object):
    def __init__(self, *ranges):
        self.ranges, self.sheet, self.box = ranges, ranges[0].sheet, ranges[0].box

    def put(self, name, value):
        for cells in self.ranges:
            for box in cells.restyled():
                for part in _parts(self.sheet, box):
                    part.setPropertyValue(name, value)


class Font(_OfRanges):
    Bold, Italic, Underline = map(_property, ("font/bold", "font/italic", "font/underline"))
    Strikethrough, Name, Size, Color = map(
        _property, ("font/strikethrough", "font/name", "font/size", "font/color")
    )


class Fill(_OfRanges):
    Color, Pattern = _property("fill/color"), property(_property("fill/pattern").fget)

    def Clear(self):
        self.put("CellBackColor", -1)


class Protection(_OfRanges):
    Locked = _property("protection/locked")


class Border(_OfRanges):
    def __init__(self, ranges, edge):
        super().__init__(*ranges)
        self.edge, self.line = edge, dict(_NO_LINE)

    def _strip(self, box):
        """The cells that have this line, and on which side."""
        side = self.edge.removeprefix("Edge").lower()
        if side in _SIDES:
            return box._replace(**{_SIDES[side][0]: getattr(box, side)}), side
        side = "bottom" if self.edge == "InsideHorizontal" else "right"
        return box._replace(**{side: getattr(box, side) - 1}).shared(box), side

    def _get(self, name):
        strip, side = self._strip(self.box)
        found = set()
        for box, own in ((strip, side), (strip and _beyond(strip, side), _SIDES[side][0])):
            lines = [_line(part.getPropertyValue(_border(own))) for part in _parts(self.sheet, box)]
            found = {line[name] for line in lines} or found
            if any(line is not _NO_LINE for line in lines):
                break
        return found.pop() if len(found) == 1 else None if found else _NO_LINE[name]

    def _put(self, name, value):
        """As in Excel, a weight or a colour makes a line appear."""
        self.line |= {"style": "Continuous"} if self.line["style"] == "None" else {}
        self.line[name] = value
        line = uno.createUnoStruct("com.sun.star.table.BorderLine2")
        if self.line["style"] != "None":
            line.LineStyle = {word: number for number, word in _STYLES.items()}[self.line["style"]]
            line.LineWidth = {word: width for width, word in _WEIGHTS.items()}[self.line["weight"]]
            line.Color = int(self.line["color"][1:], 16)
        for strip, side in (self._strip(box) for cells in self.ranges for box in cells.restyled()):
            for box, own in ((strip, side), (strip and _beyond(strip, side), _SIDES[side][0])):
                for part in _parts(self.sheet, box):
                    part.setPropertyValue(_border(own), line)

    Style, Weight, Color = (
        property(
            lambda self, name=name: self._get(name), lambda self, value, name=name: self._put(name, value)
        )
        for name in ("style", "weight", "color")
    )


def _size(axis, key):
    def get(self):
        found = {line[key] for line in self.sizes(axis)}
        return found.pop() if len(found) == 1 else None

    def put(self, value):
        self.sheet.check_unprotected()
        lines = self.sheet.at(self.box).Rows if axis == "rows" else self.sheet.at(self.box).Columns
        self.sheet.resized(self.box)
        if axis == "rows" and key == "standard":
            lines.OptimalHeight = value
        elif key == "standard":
            lines.Width = self.sheet.native.Columns.getByIndex(COLUMNS - 1).Width
        else:
            setattr(lines, "Height" if axis == "rows" else "Width", round(value / POINTS))
        lines.IsVisible = True

    return property(get, put)


class Format(_OfRanges):
    Font, Fill, Protection = (
        property(lambda self, kind=kind: kind(*self.ranges)) for kind in (Font, Fill, Protection)
    )
    Borders = property(lambda self: Plain(GetItem=lambda edge: Border(self.ranges, edge)))
    HorizontalAlignment, VerticalAlignment = map(_property, ("horizontalAlignment", "verticalAlignment"))
    WrapText, IndentLevel = map(_property, ("wrapText", "indentLevel"))
    TextOrientation, ShrinkToFit = map(_property, ("textOrientation", "shrinkToFit"))
    RowHeight, UseStandardHeight = _size("rows", "points"), _size("rows", "standard")
    ColumnWidth, UseStandardWidth = _size("columns", "points"), _size("columns", "standard")

    def sizes(self, axis):
        """Of each row or column. Far from the cells all are standard. What is hidden has no size."""
        box, sheet = self.box, self.sheet
        first, last = (box.top, box.bottom) if axis == "rows" else (box.left, box.right)
        end = min(
            last, max(sheet.formatted.bottom if axis == "rows" else sheet.formatted.right, sheet.sized) + 8
        )
        usual = STANDARD_HEIGHT if axis == "rows" else self._line(axis, COLUMNS - 1)[0]
        found = []
        for points, is_fitted, hidden in (self._line(axis, at) for at in range(first, end + 1)):
            standard = is_fitted if axis == "rows" else points == usual
            found.append(
                {
                    "points": 0 if hidden else usual if standard else points,
                    "standard": standard,
                    "hidden": hidden,
                }
            )
        return found + [{"points": usual, "standard": True, "hidden": False}] * (last - max(end, first - 1))

    def _line(self, axis, at):
        if (axis, at) not in self.sheet.sizes:
            names = ("Height", "OptimalHeight") if axis == "rows" else ("Width", "OptimalWidth")
            line = getattr(self.sheet.native, axis.title()).getByIndex(at)
            length, is_fitted, is_shown = line.getPropertyValues((*names, "IsVisible"))
            self.sheet.sizes[axis, at] = round(length * POINTS, 1), is_fitted, not is_shown
        return self.sheet.sizes[axis, at]
