"""Values as Excel's formulas and criteria spell them."""

import re
from collections.abc import Iterable, Sequence
from datetime import date

from geda.tables.dates import month_number

ANY_NUMBER = '">-1E+307"'  # as a criterion: no blank, text or error
_LONGEST_TEXT = 250


class Inexpressible(Exception):
    """The message ends the sentence "There is no formula for this, as …"."""


TOO_INVOLVED = "Excel would need several steps for it"


def literal(value: object) -> str:
    if isinstance(value, str):
        if len(value) > _LONGEST_TEXT:
            raise Inexpressible("a text in it is too long for a formula")
        return '"' + value.replace('"', '""') + '"'
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, date):
        if not 1901 <= value.year <= 9999:
            raise Inexpressible("Excel has no such dates")
        return f"DATE({value.year},{value.month},{value.day})"
    if not isinstance(value, int | float):
        raise Inexpressible("some of the cells hold errors")
    return f"{value:.15g}".upper()


def constants(items: Sequence[str]) -> str:
    return items[0] if len(items) == 1 else "{" + ",".join(items) + "}"


def unwild(text: str) -> str:
    return re.sub(r"[~*?]", r"~\g<0>", text)


def stays_text(text: str) -> bool:
    """Whether a criterion takes this as text. It reads 0012, 1-2, Mar 24 and TRUE as values."""
    word = re.match(r"[^\W\d_]*", text)
    assert word
    if text.strip().upper() in ("TRUE", "FALSE") or text[:1] in "#<>=":
        return False
    return not any(map(str.isdigit, text)) or (bool(word[0]) and not month_number(word[0]))


def is_own_criterion(text: str) -> bool:
    """Whether a cell with this text, used as a criterion, matches just its like."""
    return stays_text(text) and unwild(text) == text and len(text) <= _LONGEST_TEXT


def product(factors: Iterable[str]) -> str:
    return "*".join(dict.fromkeys(factors))


def grouped(text: str) -> str:
    """In parentheses, unless it is one reference, value or call."""
    flat = re.sub(r""""[^"]*"|'[^']*'""", "", text)
    while (flatter := re.sub(r"\([^()]*\)|\{[^{}]*\}", "", flat)) != flat:
        flat = flatter
    return f"({text})" if re.search(r"[-+*/&<>=]", flat) else text
