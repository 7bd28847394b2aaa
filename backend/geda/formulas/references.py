"""What a formula can point at: cells, a defined name, or a part of an Excel Table."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from geda import limits
from geda.sheets import Box, column_letters, column_number

LAST_ROW, LAST_COLUMN = limits.SHEET_ROWS - 1, limits.SHEET_COLUMNS - 1
EVERYWHERE = Box(0, 0, LAST_ROW, LAST_COLUMN)

letters = cache(column_letters)
_number = cache(column_number)

_CELL = r"(\$?)([A-Za-z]{1,3})(\$?)([1-9][0-9]{0,6})"
_END = r"(?![\w.\[!\\?])"
_CELLS = re.compile(rf"{_CELL}(?::{_CELL})?{_END}")
_COLUMNS = re.compile(rf"(\$?)([A-Za-z]{{1,3}}):(\$?)([A-Za-z]{{1,3}})(?!\$){_END}")
_ROWS = re.compile(rf"(\$?)([1-9][0-9]{{0,6}}):(\$?)([1-9][0-9]{{0,6}}){_END}")
_BARE = r"""[^\s!:'"\[\]]+"""
_PREFIX = re.compile(rf"'((?:[^']|'')+)'!|((?:\[[^\]]*\])?(?:{_BARE}(?::{_BARE})?)?)!")
_NAMED = re.compile(r"([^\s!:\[\]]*)(\[(?:'.|[^\[\]']|\[(?:'.|[^\[\]'])*\])*\])?")
_LIKE_A_CELL = re.compile(r"(?i)[A-Z]{1,3}[0-9]+|R[0-9]*(?:C[0-9]*)?|C[0-9]*|TRUE|FALSE")


class Call(NamedTuple):
    """The innermost function around a piece of a formula."""

    function: str = ""
    argument: int = 0  # counts from 0
    serial: int = 0  # tells two calls in one formula apart


class Reference(NamedTuple):
    sheet: str | None  # None is the formula's own; "Jan:Dec" spans sheets, and "[1]Jan" is in another file
    box: Box
    fixed: tuple[bool, bool, bool, bool] = (True, True, True, True)  # which sides of the box have a $
    form: str = "cells"  # or "cell", "columns", "rows"
    call: Call = Call()

    def shifted(self, down: int, right: int) -> "Reference | None":
        """As after filling or copying. None where it leaves the sheet."""
        top, left, bottom, end = self.box
        a, b, c, d = self.fixed
        top, bottom = top if a else top + down, bottom if c else bottom + down
        left, end = left if b else left + right, end if d else end + right
        if top > bottom:
            top, bottom, a, c = bottom, top, c, a
        if left > end:
            left, end, b, d = end, left, d, b
        if top < 0 or left < 0 or bottom > LAST_ROW or end > LAST_COLUMN:
            return None
        return Reference(self.sheet, Box(top, left, bottom, end), (a, b, c, d), self.form, self.call)

    def spelled(self, top: object, left: object, bottom: object, right: object) -> str:
        """Its address, with these in place of the row numbers and column letters."""
        a, b, c, d = ["$" if fixed else "" for fixed in self.fixed]
        if self.form == "columns":
            return f"{b}{left}:{d}{right}"
        if self.form == "rows":
            return f"{a}{top}:{c}{bottom}"
        first = f"{b}{left}{a}{top}"
        return first if self.form == "cell" else f"{first}:{d}{right}{c}{bottom}"

    def __str__(self) -> str:
        top, left, bottom, right = self.box
        return prefix(self.sheet) + self.spelled(top + 1, letters(left), bottom + 1, letters(right))


class Name(NamedTuple):
    sheet: str | None
    name: str
    call: Call = Call()

    def __str__(self) -> str:
        return prefix(self.sheet) + self.name


class TablePart(NamedTuple):
    sheet: str | None  # only for a table in another file
    table: str  # empty inside the table itself
    part: str  # with its outer brackets
    call: Call = Call()

    def __str__(self) -> str:
        return prefix(self.sheet) + self.table + self.part

    @property
    def items(self) -> tuple[list[str], list[str]]:
        """Its areas, such as "#this row", and its first and last column."""
        inner = self.part[1:-1].strip()
        areas = ["#this row"] if inner.startswith("@") else []
        inner = inner.removeprefix("@")
        found = re.findall(r"\[((?:'.|[^\[\]'])*)\]", inner) if inner.startswith("[") else [inner]
        areas += [item.lower() for item in found if item.startswith("#")]
        return areas, [re.sub(r"'(.)", r"\1", item) for item in found if item and not item.startswith("#")]


Target = Reference | Name | TablePart


@cache
def prefix(sheet: str | None) -> str:
    """What stands before an address on that sheet."""
    if sheet is None:
        return ""
    parts = re.sub(r"^\[[0-9]+\]", "", sheet).split(":")
    plain = all(re.fullmatch(r"(?:[^\W\d]\w*)?", part) and not _LIKE_A_CELL.fullmatch(part) for part in parts)
    return f"{sheet}!" if plain else "'" + sheet.replace("'", "''") + "'!"


def in_other_file(sheet: str | None) -> bool:
    return sheet is not None and (
        "[" in sheet or "\\" in sheet or "/" in sheet or re.search(r"(?i)\.xl[sa][xmb]?$", sheet) is not None
    )


def targets(operand: str, call: Call) -> Iterator[Target | str]:
    """Of what the tokenizer calls a range. It may hold several, as in Start:End."""
    at = 0
    while at < len(operand):
        sheet = None
        if not _CELLS.match(operand, at) and (found := _PREFIX.match(operand, at)):
            # In A1:Data!B2 the colon joins two references; it spans no sheets.
            joined = _CELLS.fullmatch((found[2] or "").partition(":")[0]) and ":" in found[2]
            if not joined:
                sheet, at = found[1].replace("''", "'") if found[1] else found[2], found.end()
        target, at = _target(operand, at, sheet, call)
        yield target


def _target(operand: str, at: int, sheet: str | None, call: Call) -> tuple[Target | str, int]:
    reference = None
    if found := _CELLS.match(operand, at):
        b, left, a, top, d, right, c, bottom = found.groups() if found[6] else found.groups()[:4] * 2
        box = Box(int(top) - 1, _number(left.upper()), int(bottom) - 1, _number(right.upper()))
        reference = Reference(
            sheet, box, (bool(a), bool(b), bool(c), bool(d)), "cells" if found[6] else "cell"
        )
    elif found := _COLUMNS.match(operand, at):
        box = Box(0, _number(found[2].upper()), LAST_ROW, _number(found[4].upper()))
        reference = Reference(sheet, box, (True, bool(found[1]), True, bool(found[3])), "columns")
    elif found := _ROWS.match(operand, at):
        box = Box(int(found[2]) - 1, 0, int(found[4]) - 1, LAST_COLUMN)
        reference = Reference(sheet, box, (bool(found[1]), True, bool(found[3]), True), "rows")
    if found and reference and (ordered := reference._replace(call=call).shifted(0, 0)):
        return ordered, found.end()
    named = _NAMED.match(operand, at)
    if named is None or not named[0]:
        return prefix(sheet) + operand[at : at + 1], at + 1
    return TablePart(sheet, named[1], named[2], call) if named[2] else Name(
        sheet, named[1], call
    ), named.end()
