"""Excel's addresses, formulas and typed entries, and their LibreOffice spellings."""

import re
from datetime import date
from typing import NamedTuple

ROWS, COLUMNS = 1_048_576, 16_384
ERRORS = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}


class ExcelError(Exception):
    """One that Excel itself would raise, by its code."""


class Box(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def parse(cls, address):
        corners = [re.fullmatch(r"([A-Z]*)(\d*)", part) for part in address.replace("$", "").split(":")]
        if not address or not all(corners):
            raise ExcelError("InvalidArgument")
        first, last = corners[0], corners[-1]
        return cls(
            int(first[2] or 1) - 1,
            _number(first[1] or "A"),
            int(last[2] or ROWS) - 1,
            _number(last[1] or "XFD"),
        )

    @classmethod
    def of(cls, address):
        return cls(address.StartRow, address.StartColumn, address.EndRow, address.EndColumn)

    @property
    def address(self):
        if self.height == ROWS:
            return f"{_letters(self.left)}:{_letters(self.right)}"
        if self.width == COLUMNS:
            return f"{self.top + 1}:{self.bottom + 1}"
        first, last = f"{_letters(self.left)}{self.top + 1}", f"{_letters(self.right)}{self.bottom + 1}"
        return first if first == last else f"{first}:{last}"

    height = property(lambda self: self.bottom - self.top + 1)
    width = property(lambda self: self.right - self.left + 1)

    def positions(self):
        return [(r, c) for r in range(self.top, self.bottom + 1) for c in range(self.left, self.right + 1)]

    def holds(self, row, column):
        return self.top <= row <= self.bottom and self.left <= column <= self.right

    def shared(self, other):
        box = Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))
        return box if box.height > 0 and box.width > 0 else None

    def without(self, hole):
        if not (gone := self.shared(hole)):
            return [self]
        beside = self._replace(top=gone.top, bottom=gone.bottom)
        parts = [self._replace(bottom=gone.top - 1), self._replace(top=gone.bottom + 1)]
        parts += [beside._replace(right=gone.left - 1), beside._replace(left=gone.right + 1)]
        return [part for part in parts if part.shared(self)]

    def joined(self, other):
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))


def _number(letters):
    return (_number(letters[:-1]) + 1 if letters[:-1] else 0) * 26 + ord(letters[-1]) - ord("A")


def _letters(column):
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def qualified(sheet, box):
    name = sheet if re.fullmatch(r"[A-Za-z_]\w*", sheet) else "'" + sheet.replace("'", "''") + "'"
    return f"{name}!{box.address}"


def _respell(formula, rules):
    """Apply each rule outside of text, and to a quoted sheet name only as a whole."""
    pattern = re.compile("|".join(['("(?:[^"]|"")*")', *(f"(?:{rule})" for rule, _ in rules)]))

    def replace(match):
        if match[1]:
            return match[1]
        return next(re.sub(rule, new, match[0]) for rule, new in rules if re.fullmatch(rule, match[0]))

    return pattern.sub(replace, formula)


_SHEET = r"('(?:[^']|'')+'|[^\W\d]\w*)"


def to_libreoffice(formula):
    bare = re.sub(r'"[^"]*"|\'[^\']*\'', "", formula)
    if bare.count("(") != bare.count(")"):
        raise ExcelError("InvalidArgument")
    truth = (r"\b(TRUE|FALSE)\b(?![(\]])", r"\1()")  # or it would come back as 1 or 0
    structured = (r"\[@\[?([^\]]*)\]?\]", r"[[#This Row];[\1]]")
    return _respell(formula, [(_SHEET + "!", r"$\1."), structured, truth, (",", ";")])


def to_excel(formula):
    corner = r"\$?(?:#REF!|[A-Z]{1,3})\$?(?:#REF!|\d+)"
    formula = re.sub(
        rf"{corner}(:{corner})?", lambda cells: "#REF!" if "#" in cells[0] else cells[0], formula
    )
    formula = re.sub(
        rf"(\${_SHEET}\.)([$A-Z\d]+):\1", r"\1\3:", formula
    )  # a moved range names its sheet twice
    truth = [] if formula in ("=TRUE()", "=FALSE()") else [(r"\b(TRUE|FALSE)\(\)", r"\1")]
    return _respell(formula, [(r"\$" + _SHEET + r"\.", r"\1!"), *truth, (";", ",")])


def to_relative(formula, row, column):
    """From A1 to R1C1."""

    def respell(match):
        if not match[2]:
            return match[0]
        down, across = int(match[4]) - 1, _number(match[2])
        rows = f"R{down + 1}" if match[3] else f"R[{down - row}]"
        return rows + (f"C{across + 1}" if match[1] else f"C[{across - column}]")

    return re.sub(r""""[^"]*"|'[^']*'|(?<![\w$])(\$?)([A-Z]{1,3})(\$?)(\d+)(?![\w(!])""", respell, formula)


def from_relative(formula, row, column):
    def respell(match):
        letters = f"${_letters(int(match[4]) - 1)}" if match[4] else _letters(column + int(match[3]))
        return letters + (f"${match[2]}" if match[2] else str(row + 1 + int(match[1])))

    return re.sub(r"R(?:\[(-?\d+)\]|(\d+))C(?:\[(-?\d+)\]|(\d+))", respell, formula)


def to_excel_format(code):
    if code == "BOOLEAN":
        return "General"
    return re.sub(r'"[^"]*"|\[\$[^\]]*\]|AM/PM|([YMDHS]+)', lambda m: m[1].lower() if m[1] else m[0], code)


class Typed(NamedTuple):
    value: object
    formula: str = ""
    format: str = ""  # that Excel gives a General cell for it


def typed(entry, is_text_cell, day_zero):
    """What Excel makes of an entry: a string is read as if someone in the US had typed it."""
    if isinstance(entry, bool):
        return Typed("", f"={str(entry).upper()}()")
    if not isinstance(entry, str):
        return Typed(f"{entry:.15g}" if is_text_cell else float(entry))
    if entry.startswith("'"):
        return Typed(entry[1:])
    if is_text_cell:
        return Typed(entry)
    text = entry.strip().upper()
    if re.fullmatch(r"[+-]?(\d[\d,]*\.?\d*|\.\d+)(E[+-]?\d{1,2})?%?", text):
        number = float(text.rstrip("%").replace(",", ""))
        return Typed(number / 100, format="0%") if text.endswith("%") else Typed(number)
    if text in ("TRUE", "FALSE"):
        return Typed("", f"={text}()")
    if text in ERRORS:
        return Typed("", f"={text}")
    if len(entry) > 1 and entry[0] in "=+-@":
        return Typed("", "=" + entry.lstrip("=@"))
    if day := _day(text):
        return Typed(float((day - day_zero).days), format="m/d/yyyy")
    return Typed(entry)


def _day(text):
    try:
        if match := re.fullmatch(r"(\d\d?)[/-](\d\d?)(?:[/-](\d{4}))?", text):
            return date(int(match[3] or date.today().year), int(match[1]), int(match[2]))
        return date.fromisoformat(text) if re.fullmatch(r"\d{4}-\d\d-\d\d", text) else None
    except ValueError:
        return None
