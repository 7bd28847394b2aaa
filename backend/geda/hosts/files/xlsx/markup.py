"""A worksheet's XML as bytes. Parsing millions of cells into a tree would take gigabytes."""

import re
from collections.abc import Iterator
from functools import cache
from typing import IO

from geda.sheets import Position, column_letters, column_number

_CHUNK = 1 << 22
_PREFIX = re.compile(rb"<(\w+):worksheet\b")
_ROW_OR_CELL = re.compile(rb"<(row|c)((?:\s[^>]*?)?)(/?)>")
_ATTRIBUTE = re.compile(rb"""([\w:]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_UNUSUAL = re.compile(rb"""<(?:c|row)(?:>|/>|\s(?!r=")[^>]*>)""")  # whole tags, as a search may end in one

CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d+)"([^>]*?)(?:/>|>(.*?)</c>)', re.DOTALL)


@cache
def column_of(letters: bytes) -> int:
    return column_number(letters.decode("ascii"))


def position(letters: bytes, number: bytes) -> Position:
    return int(number) - 1, column_of(letters)


def attributes(markup: bytes) -> dict[bytes, bytes]:
    return {name: double or single for name, double, single in _ATTRIBUTE.findall(markup)}


def chunks(stream: IO[bytes]) -> Iterator[bytes]:
    """Whole rows at a time, spelled as Excel does: no namespace prefix, and each address first in its tag."""
    piece = stream.read(_CHUNK)
    found = _PREFIX.search(piece, 0, 4096)
    prefix = found[1] + b":" if found else b""
    respell = _Respeller() if prefix or _UNUSUAL.search(piece, 0, 1 << 18) else None
    rest, row_end = b"", b"</" + prefix + b"row>"
    while piece:
        following = stream.read(_CHUNK)
        piece = rest + piece
        end = (
            piece.rfind(row_end) + len(row_end)
            if following and row_end in piece
            else 0
            if following
            else len(piece)
        )
        whole, rest, piece = piece[:end], piece[end:], following
        if prefix:
            whole = whole.replace(b"<" + prefix, b"<").replace(b"</" + prefix, b"</")
            whole = whole.replace(b"xmlns:" + prefix[:-1] + b"=", b"xmlns=", 1)
        yield _ROW_OR_CELL.sub(respell, whole) if respell else whole


class _Respeller:
    """Addresses are optional: a cell without one follows the cell before it."""

    def __init__(self) -> None:
        self.row, self.column = 0, -1

    def __call__(self, tag: re.Match[bytes]) -> bytes:
        found = attributes(tag[2])
        address = found.pop(b"r", b"")
        if tag[1] == b"row":
            self.row, self.column = int(address or self.row + 1), -1
            address = b"%d" % self.row
        else:
            self.column = column_of(address.rstrip(b"0123456789")) if address else self.column + 1
            address = b"%s%d" % (column_letters(self.column).encode(), self.row)
        rest = b"".join(b' %s="%s"' % pair for pair in found.items())
        return b'<%s r="%s"%s%s>' % (tag[1], address, rest, tag[3])
