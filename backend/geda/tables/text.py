"""Labels as people type them."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date, datetime, time

from geda.sheets import Cell, CellError

# Latin accents only: in other scripts a combining mark makes another letter.
_UNSEEN = re.compile("[\u0300-\u036f\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_FOOTNOTE = re.compile(
    r"\s*(?:[(\[](\d{1,2}|[a-z])[)\]]|(\d{1,2}|[a-z])\)|(\d{1,2})\.?\s|([*†‡]+|[¹²³⁴-⁹]))\s*\S"
)
_TRAILING_MARK = re.compile(
    r"\s*[(\[](\d{1,2}|[a-z])[)\]]$|\s*([*†‡]+|[¹²³⁴-⁹])$|(?<=[a-z]{2}[a-z)])(\d{1,2}(?:, ?\d{1,2}){0,9})$"
)


def fold(text: str) -> str:
    """What two spellings of one label share: no case, accents or stray spaces."""
    if not text.isascii():
        text = _UNSEEN.sub("", unicodedata.normalize("NFKD", text))
    return " ".join(text.casefold().split())


def tidy(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(text.split())


def shown(cell: Cell) -> str:
    """Any cell as a label."""
    if isinstance(cell, str):
        return tidy(cell)
    if cell is None:
        return ""
    if isinstance(cell, CellError):
        return cell.code
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime):
        return cell.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    if isinstance(cell, time):
        return cell.isoformat("seconds" if cell.second else "minutes")
    return cell.isoformat() if isinstance(cell, date) else str(cell)


def footnote_marks(footnotes: Iterable[str]) -> frozenset[str]:
    """The marks that these lines explain."""
    found = (_FOOTNOTE.match(line) for line in footnotes)
    return frozenset(fold(match[match.lastindex or 0]) for match in found if match)


def without_marks(label: str, marks: frozenset[str]) -> str:
    """Only a mark that a footnote explains goes: "A*" may be a grade and "Room (2)" a room."""
    while match := _TRAILING_MARK.search(label, max(1, len(label) - 40)):
        if not marks.issuperset(fold(match[match.lastindex or 0]).replace(" ", "").split(",")):
            break
        label = label[: match.start()]
    return label
