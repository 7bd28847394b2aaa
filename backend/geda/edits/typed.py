"""Values and formulas as a user or a model gives them."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from geda.answers.steps import Entry, Moment
from geda.edits.blocks import Block
from geda.edits.cells import DATE_FORMAT, shows_date
from geda.edits.kinds import format_at
from geda.formulas.parsing import BadFormula, check, parse
from geda.sheets import Workbook, cell_address
from geda.tables.numbers import format_currency
from geda_functions import Unanswerable

Given = bool | float | str | None
_GIVE_DATES = ("DATE", "TODAY", "EDATE", "EOMONTH", "WORKDAY", "WORKDAY.INTL", "DATEVALUE")
_KEEP_FORMAT = frozenset({"SUM", "AVERAGE", "MIN", "MAX", "MEDIAN", "ROUND", "SUBTOTAL"})
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?)?")
_HEADER = re.compile(
    r"""("[^"]*"|'[^']*')|(?<![\w\]\[,:])\[@?\[?([^\[\]]+)\]?\](?![\w'])|(?<=[,:])\[([^\[\]]+)\](?![\w\]:])"""
)


def entry(value: Given) -> Entry:
    """Text stays text, but for a date written 2024-03-15, since JSON has no other."""
    if isinstance(value, str) and _ISO.fullmatch(value) and value >= "1900":
        with suppress(ValueError):
            return Moment(datetime.fromisoformat(value))
    return (
        None
        if value == ""
        else int(value)
        if isinstance(value, float) and value.is_integer() and abs(value) < 1e15
        else value
    )


def formula_of(text: str, book: Workbook, row: int, block: Callable[[], Block]) -> str:
    """Checked, and with the cell of this row in place of each [Header]."""

    def cell(match: re.Match[str]) -> str:
        return match[1] or "$" + cell_address(row, block().column(match[2] or match[3]))

    text = text.strip()
    text = text[1:-1] if text.startswith("{=") and text.endswith("}") else text
    formula = _HEADER.sub(cell, "=" + re.sub(r"_xl(?:fn|ws|pm)\.", "", text.removeprefix("=")))
    try:
        check(formula)
        parsed = parse(formula)
    except BadFormula as error:
        raise Unanswerable(str(error)) from None
    sheets = {sheet.name.casefold() for sheet in book.sheets}
    for name in (
        own
        for reference in parsed.references
        if not parsed.outside
        for own in (reference.sheet or "").split(":")
    ):
        if name and name.casefold() not in sheets:  # Excel would ask for a file of that name
            raise Unanswerable(f"The formula reads a sheet '{name}', which {book.name} does not have.")
    return "=" + parsed.with_references(lambda reference: reference)  # spelled as Excel would


def implied_format(formula: str, book: Workbook, sheet: str) -> str | None:
    """The number format that Excel gives a plain cell when this is typed into it; a file must say it."""
    parsed, sheets = parse(formula), {own.name.casefold(): own for own in book.sheets}
    if parsed.outermost in _GIVE_DATES:
        return DATE_FORMAT
    codes = []
    for reference in parsed.references[:8] if parsed.functions <= _KEEP_FORMAT else ():
        own = sheets.get((reference.sheet or sheet).casefold())
        codes.append(format_at(book, own, reference.box[:2]) if own and own.rows else None)
    signs = {piece for piece in parsed.pieces if isinstance(piece, str)} - {*"(), "}
    marked = [code for code in codes if code and code != "@"]
    if signs <= {"+", "-"}:  # but the days between two dates are no date
        return None if "-" in signs and sum(map(shows_date, marked)) > 1 else next(iter(marked), None)
    money = [code for code in marked if format_currency(code)]
    return money[0] if money and signs <= {*"+-*%"} else None


def quoted(text: str) -> str:
    """As text within a formula."""
    return '"' + text.replace('"', '""') + '"'


def numbers_or_texts(texts: Sequence[str]) -> list[Entry]:
    """Numbers, if all are plain ones. 007 is a code."""
    if all(re.fullmatch(r"-?(0|[1-9]\d{0,14})(\.\d+)?", text) for text in texts if text):
        return [entry(float(text)) if text else None for text in texts]
    return [text or None for text in texts]


class Pattern:
    """A user's regular expression. One that backtracks for too long is stopped."""

    def __init__(self, text: str, match_case: bool) -> None:
        import regex

        try:
            self._compiled = regex.compile(text, 0 if match_case else regex.IGNORECASE)
        except regex.error as error:
            raise Unanswerable(f"{text} is no regular expression ({error}).") from None

    def whole(self, text: str) -> bool:
        return bool(self._run("fullmatch", text))

    def first(self, text: str) -> str:
        """Its first group, if it has one."""
        found = self._run("search", text)
        return str(found[min(1, self._compiled.groups)] or "") if found else ""

    def replaced(self, text: str, by: str, literal: bool) -> str:
        return str(self._run("sub", (lambda _: by) if literal else by, text))

    def _run(self, method: str, *arguments: object) -> Any:
        import regex

        try:
            return getattr(self._compiled, method)(*arguments, timeout=1)
        except (TimeoutError, IndexError, regex.error) as error:
            raise Unanswerable(f"That regular expression failed ({error}); simplify it.") from None
