"""What lies far from a sheet's data.

For a cell typed there, calamine would fill the space between with gigabytes of nothing, and rows that are
only formatted would take as long to read as filled ones.
"""

import re
from array import array

import numpy as np
from numpy.typing import NDArray

from geda import limits
from geda.hosts.files.xlsx.markup import CELL, chunks, column_of, position
from geda.hosts.files.xlsx.package import Package
from geda.progress import Progress
from geda.sheets import Box, cell_address

_SMALL = 2_000_000  # cells, filled or not, that cost too little to think about
_PEEK = 2**21
_MOST_KEPT = 2**27
_MOST_STRAYS = 100
_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d+)"')
_FILLED = re.compile(rb'<c r="([A-Z]{1,3})(\d+)"[^>/]*>(?!</c>)')


def measure(package: Package, part: str, progress: Progress) -> tuple[int, list[str]]:
    """Takes strays and empty rows out of `package`. Gives the cells left from A1 on, and the strays."""
    with package.open(part) as stream:
        start = stream.read(_PEEK)
    stated = _DIMENSION.search(start, 0, 4096)
    size = int(stated[2]) * (column_of(stated[1]) + 1) if stated else None
    runs_out = len(start) == _PEEK and not _has_values(start[-_PEEK // 8 :])
    if runs_out or (size or 0) > limits.WORKBOOK_CELLS:
        _drop_empty_rows(package, part, progress)
    if size and size <= max(_SMALL // 20, package.size(part) // 20):
        return size, []
    filled_rows, filled_columns = array("q"), array("q")
    with package.open(part) as stream:
        for chunk in chunks(stream):
            progress.check()
            found = _FILLED.findall(chunk)
            filled_rows.extend(int(number) - 1 for _, number in found)
            filled_columns.extend(column_of(letters) for letters, _ in found)
            if len(filled_rows) > limits.WORKBOOK_CELLS:
                return len(filled_rows), []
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
        with package.open(part) as stream:
            parts = [
                CELL.sub(lambda cell: cell[0] if kept.holds(*position(cell[1], cell[2])) else b"", chunk)
                for chunk in chunks(stream)
            ]
        package.write(part, b"".join(parts))
    return kept.height * kept.width, [cell_address(int(rows[at]), int(columns[at])) for at in strays]


def _has_values(markup: bytes) -> bool:
    return re.search(rb"</(?:\w+:)?c>", markup) is not None


def _drop_empty_rows(package: Package, part: str, progress: Progress) -> None:
    """In whole chunks, unless most of the sheet is data: then it is quicker to read it as it is."""
    kept, size = list[bytes](), 0
    with package.open(part) as stream:
        for chunk in chunks(stream):
            progress.check()
            if not kept or b"</c>" in chunk:
                kept.append(chunk)
            elif (end := chunk.find(b"</sheetData>")) >= 0 or b"<row" not in chunk:
                kept.append(chunk[max(0, end) :])
            if (size := size + len(chunk) * (kept[-1] is chunk)) > _MOST_KEPT:
                return
    package.write(part, b"".join(kept))


def _last_near(places: NDArray[np.int64], gap: int) -> int:
    """The last row or column before a wide gap with only a few cells beyond it."""
    last = np.sort(places)[-_MOST_STRAYS - 1 :]
    gaps = np.flatnonzero(np.diff(last) > gap)
    return int(last[gaps[0]] if len(gaps) else last[-1])
