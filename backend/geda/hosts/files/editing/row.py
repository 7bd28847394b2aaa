"""One row of a worksheet, as bytes with the changes to it."""

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from geda.hosts.files.xlsx.markup import CELL, attributes, column_of
from geda.sheets import column_letters

_FEW = 3
_CELL_START = b'<c r="'
_STYLE = re.compile(rb' s="(\d+)"')
_ADDRESS = re.compile(rb'<c r="([A-Z]+)\d+"')
_SPANS = re.compile(rb' spans="[^"]*"')


class Stored(NamedTuple):
    """A cell."""

    style: int
    options: bytes = b""  # its other attributes
    content: bytes = b""


@cache
def _letters(column: int) -> bytes:
    return column_letters(column).encode()


def _stored(options: bytes, content: bytes | None) -> Stored:
    style = _STYLE.search(options)
    return (
        Stored(int(style[1]), options.replace(style[0], b""), content or b"")
        if style
        else Stored(0, options, content or b"")
    )


def _tail(cell: Stored) -> bytes:
    """What follows a cell's address in its markup."""
    head = b' s="%d"%s' % (cell.style, cell.options) if cell.style else cell.options
    return b"%s>%s</c>" % (head, cell.content) if cell.content else head + b"/>"


def _joined(tails: dict[int, bytes], number: int) -> bytes:
    end = b'%d"' % number
    return b"".join([_CELL_START + _letters(column) + end + tails[column] for column in sorted(tails)])


def _last_column(raw: bytes) -> int:
    last = _ADDRESS.match(raw, raw.rfind(_CELL_START))
    return column_of(last[1]) if last else -1


def stored_of(tail: bytes) -> Stored:
    options, _, content = tail.partition(b">")
    return (
        _stored(options[:-1], None)
        if options.endswith(b"/")
        else _stored(options, content[: content.rindex(b"</c>")])
    )


class Row:
    __slots__ = ("_last_set", "changed", "last_stored", "number", "options", "raw")

    def __init__(self, number: int, options: bytes = b"", raw: bytes = b"") -> None:
        self.number, self.options, self.raw = number, options, raw  # the number that `raw` is spelled with
        self.changed: dict[int, Stored | None] = {}
        self._last_set = 0
        self.last_stored = _last_column(raw)  # of the cells in `raw`

    def get(self, column: int) -> Stored | None:
        if column in self.changed:
            return self.changed[column]
        if column > self.last_stored:
            return None
        at = self.raw.find(b'<c r="%s%d"' % (_letters(column), self.number))
        found = CELL.match(self.raw, at) if at >= 0 else None
        return _stored(found[3], found[4]) if found else None

    def cells(self) -> dict[int, Stored]:
        return {column: stored_of(tail) for column, tail in self.tails().items()}

    def tails(self) -> dict[int, bytes]:
        """Each cell's markup after its address. Cells that only move need no more parsing than this."""
        parts = _ADDRESS.split(self.raw)
        found = dict(zip(map(column_of, parts[1::2]), parts[2::2], strict=True))
        for column, cell in self.changed.items():
            if cell:
                found[column] = _tail(cell)
            else:
                found.pop(column, None)
        return found

    def set_tails(self, tails: dict[int, bytes]) -> None:
        self.raw, self.changed, self.options = _joined(tails, self.number), {}, _SPANS.sub(b"", self.options)
        self._last_set = self.last_stored = max(tails, default=-1)

    def holding(self, mark: bytes) -> list[tuple[int, Stored]]:
        """The cells that have this in their content."""
        cells: Mapping[int, Stored | None] = self.changed
        if mark in self.raw:
            cells = {at: stored_of(tail) for at, tail in self.tails().items() if mark in tail}
        return [(column, cell) for column, cell in cells.items() if cell and mark in cell.content]

    @property
    def reach(self) -> int:
        """The last column that an edit has touched."""
        return max(self._last_set, *self.changed) if self.changed else self._last_set

    def _spliced(self) -> bytes | None:
        """With a few changes made in place. None where taking the row apart is simpler."""
        raw = self.raw
        for column in sorted(self.changed) if len(self.changed) <= _FEW else ():
            address, cell = b'<c r="%s%d"' % (_letters(column), self.number), self.changed[column]
            if column > self.last_stored:
                start = end = len(raw)
            elif (at := raw.find(address)) >= 0 and (found := CELL.match(raw, at)):
                start, end = found.span()
            else:
                return None
            raw = raw[:start] + (address + _tail(cell) if cell else b"") + raw[end:]
        return None if raw is self.raw else raw

    def set_options(self, **options: bytes | None) -> None:
        merged = attributes(self.options) | {name.encode(): value for name, value in options.items()}
        self.options = b"".join(b' %s="%s"' % (name, value) for name, value in merged.items() if value)

    @property
    def style(self) -> int | None:
        found = _STYLE.search(self.options) if re.search(rb'customFormat="[1t]', self.options) else None
        return int(found[1]) if found else None

    def markup(self, number: int) -> bytes:
        raw, options = self.raw, _SPANS.sub(b"", self.options) if self.changed else self.options
        if self.changed:
            raw = self._spliced() or _joined(self.tails(), self.number)
        if number != self.number:
            old, new = b'%d"' % self.number, b'%d"' % number
            raw = _CELL_START.join([part.replace(old, new, 1) for part in raw.split(_CELL_START)])
        return (
            b'<row r="%d"%s>%s</row>' % (number, options, raw)
            if raw
            else b'<row r="%d"%s/>' % (number, options)
        )
