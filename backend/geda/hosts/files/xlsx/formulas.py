"""Formulas as a file stores them."""

import re
from collections.abc import Iterator, Mapping
from html import unescape

from geda.sheets import Position, column_letters, column_number

_QUOTED = r""""[^"]*"|'[^']*'|\[[^\]]*\]"""
_CORNER = re.compile(rf"{_QUOTED}|(?<![\w.])(\$?)([A-Z]{{1,3}})(\$?)(\d+)(?![\w(!])")
# Functions newer than the format are stored with a prefix, without which Excel shows #NAME?.
_NEWER = re.compile(
    rf"{_QUOTED}|(?<![\w.])(CONCAT|TEXTJOIN|IFS|IFNA|SWITCH|MAXIFS|MINIFS|XLOOKUP|XMATCH|DAYS|ISOWEEKNUM|XOR"
    r"|NUMBERVALUE|UNIQUE|TEXTBEFORE|TEXTAFTER|RANK\.(?:EQ|AVG)|(?:STDEV|VAR)\.[SP]|MODE\.SNGL"
    r"|(?:PERCENTILE|QUARTILE|PERCENTRANK)\.(?:INC|EXC)|(?:CEILING|FLOOR)\.MATH)\("
)


class Formulas(Mapping[Position, str]):
    """A formula that was filled down is stored once. It is spelled out only for a cell that is asked for."""

    def __init__(self) -> None:
        self.stored: dict[Position, tuple[bytes, Position]] = {}  # the text, and the cell it was written for

    def __getitem__(self, at: Position) -> str:
        stored, origin = self.stored[at]
        text = re.sub(r"_xl(?:fn|ws|pm)\.", "", unescape(stored.decode("utf-8", "replace")))
        return "=" + (text if origin == at else _moved(text, at[0] - origin[0], at[1] - origin[1]))

    def __iter__(self) -> Iterator[Position]:
        return iter(self.stored)

    def __len__(self) -> int:
        return len(self.stored)


def _moved(formula: str, down: int, right: int) -> str:
    def move(match: re.Match[str]) -> str:
        if not match[2]:
            return match[0]
        letters = match[2] if match[1] else column_letters(max(0, column_number(match[2]) + right))
        return f"{match[1]}{letters}{match[3]}{int(match[4]) + (0 if match[3] else down)}"

    return _CORNER.sub(move, formula)


def stored_form(formula: str) -> str:
    return _NEWER.sub(lambda match: f"_xlfn.{match[0]}" if match[1] else match[0], formula.removeprefix("="))
