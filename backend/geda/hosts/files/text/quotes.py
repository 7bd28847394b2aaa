"""Quotation marks as exports and people write them, respelled so that a strict parser reads them right."""

import re
from pathlib import Path

import numpy as np

from geda.errors import GedaError

_PIECE = 2**22


def well_quoted(path: Path, data: bytes, delimiter: str) -> bytes:
    """Spaces around a quoted cell go, and a mark that opens no proper quotation becomes part of its cell."""
    if b'"' not in data:
        return data
    ends = re.escape(delimiter).encode() + rb"\r\n"
    # Programs that write tabs often quote nothing, so marks with both tabs and line ends between are inches.
    lone = rb'(?!(?:[^"\t\n]|"")*+(?:\t(?:[^"\n]|"")*+\n|\n(?:[^"\t]|"")*+\t))' if delimiter == "\t" else b""
    quoted = rb'"%s[^"]*+(?:""[^"]*+)*+"' % lone
    proper = re.compile(
        rb'[^"]*+(?:(?:(?<![^%s])%s(?![^%s])|(?<=[^%s ])")[^"]*+)*+' % (ends, quoted, ends, ends)
    )
    spaced = re.compile(rb"(%s) *+(?![^%s])" % (quoted, ends))
    rest_of_cell = re.compile(rb"[^%s]*+" % ends)
    pieces, done, at = [], 0, 0
    while (match := proper.match(data, at)) and (mark := match.end()) < len(data):
        start = mark
        while start and data[start - 1] == ord(" "):
            start -= 1
        if start and data[start - 1 : start] not in (delimiter.encode(), b"\r", b"\n"):
            at = mark + 1  # inside a cell, where it is a character like any other
            continue
        if match := spaced.match(data, mark):
            cell = match[1]
        elif (match := rest_of_cell.match(data, mark)) and (delimiter == "\t" or match[0].count(b'"') > 1):
            cell = b'"%s"' % match[0].replace(b'"', b'""')
        else:
            line = data.count(b"\n", 0, mark) + 1
            raise GedaError(
                f"{path.name} has a quotation mark in line {line} that is never closed; close it."
            )
        pieces += [data[done:start], cell]
        done = at = match.end()
    return b"".join([*pieces, data[done:]]) if pieces else data


def record_count(data: bytes) -> int:
    """The line ends outside quotation marks. Quick, and at worst too low."""
    count, marks = 0, 0
    for at in range(0, len(data), _PIECE):
        piece = np.frombuffer(data, np.uint8, min(_PIECE, len(data) - at), at)
        if not marks % 2 and data.find(b'"', at, at + _PIECE) < 0:
            count += int(np.count_nonzero(piece == ord("\n")))
            continue
        quotes, ends = np.flatnonzero(piece == ord('"')), np.flatnonzero(piece == ord("\n"))
        count += int(np.count_nonzero((np.searchsorted(quotes, ends) + marks) % 2 == 0))
        marks += len(quotes)
    return count
