"""Rows of a list, such as a ledger, whose figures may equal a sum of their neighbours' by chance."""

import re
from collections import Counter

from geda.tables.body import Body
from geda.tables.grid import DATE, TEXT

_NEAR = 10  # rows each way that a row is compared with
_SERIAL = re.compile(r"([^\W\d_]{1,6}[-/ #.]?)(\d[\d/-]{0,4}\d|\d{4}[/-]\d{1,6})")  # P141, INV-2024-17


def is_record(body: Body, row: int, in_report: bool) -> bool:
    """Whether it has a date or a serial number of its own, as the rows around it do."""
    near = range(max(0, row - _NEAR), min(len(body), row + _NEAR + 1))
    for column in body.columns(DATE, TEXT):
        if body.sorts[column][row] != body.usual[column] or (
            column in body.inherited and body.inherited[column][row]
        ):
            continue
        own = body.text(row, column).strip()
        if body.usual[column] == DATE:
            dated = (other for other in (*near, 0, len(body) // 2) if body.sorts[column][other] == DATE)
            if any(body.text(other, column).strip() != own for other in dated):  # else it dates the report
                return True
        elif (form := _form(own)) and not (in_report and own.endswith("0")):  # A100 may head A110
            texts = [body.text(other, column).strip() for other in near]
            if Counter(map(_form, set(texts)))[form] >= 0.7 * len(texts):
                return True
    return False


def _form(text: str) -> tuple[str, int] | None:
    match = _SERIAL.fullmatch(text)
    return match and (match[1], len(match[2]))
