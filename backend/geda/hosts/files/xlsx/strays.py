"""A cell typed far from the data. Calamine would fill the space between with gigabytes of nothing."""

import re
from array import array

import numpy as np
from numpy.typing import NDArray

from geda.hosts.files.xlsx.markup import CELL, chunks, column_of, position
from geda.hosts.files.xlsx.package import Package
from geda.sheets import Box, cell_address

_SMALL = 2_000_000  # cells, filled or not, that cost too little to think about
_MOST_STRAYS = 100
_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d+)"')
_FILLED = re.compile(rb'<c r="([A-Z]{1,3})(\d+)"[^>/]*>(?!</c>)')


def measure(package: Package, part: str) -> tuple[int, list[str]]:
    """Takes strays out of `package`. Returns how many cells are left from A1 on, and the strays."""
    name = package.name(part)
    with package.zip.open(name) as stream:
        stated = _DIMENSION.search(stream.read(4096))
    if stated:
        size = int(stated[2]) * (column_of(stated[1]) + 1)
        if size <= max(_SMALL // 20, package.zip.getinfo(name).file_size // 20):
            return size, []
    filled_rows, filled_columns = array("q"), array("q")
    with package.zip.open(name) as stream:
        for chunk in chunks(stream):
            found = _FILLED.findall(chunk)
            filled_rows.extend(int(number) - 1 for _, number in found)
            filled_columns.extend(column_of(letters) for letters, _ in found)
    if not filled_rows:
        return 0, []
    rows, columns = np.asarray(filled_rows), np.asarray(filled_columns)
    whole = Box(0, 0, int(rows.max()), int(columns.max()))
    size = whole.height * whole.width
    if size <= max(_SMALL, 20 * len(rows)):
        return size, []
    kept = Box(0, 0, _last_near(rows, 10_000), _last_near(columns, 200))
    strays = np.flatnonzero((rows > kept.bottom) | (columns > kept.right))
    if len(strays):
        with package.zip.open(name) as stream:
            parts = [
                CELL.sub(lambda cell: cell[0] if kept.holds(*position(cell[1], cell[2])) else b"", chunk)
                for chunk in chunks(stream)
            ]
        package.write(part, b"".join(parts))
    return kept.height * kept.width, [cell_address(int(rows[at]), int(columns[at])) for at in strays]


def _last_near(places: NDArray[np.int64], gap: int) -> int:
    """The last row or column before a wide gap with only a few cells beyond it."""
    last = np.sort(places)[-_MOST_STRAYS - 1 :]
    gaps = np.flatnonzero(np.diff(last) > gap)
    return int(last[gaps[0]] if len(gaps) else last[-1])
