"""CSV and TSV files as one sheet."""

import csv
import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv

from geda import limits
from geda.errors import GedaError
from geda.hosts.files.text.columns import Texts, typed_cells
from geda.hosts.files.text.layout import find_delimiter, usual_width
from geda.hosts.files.text.quotes import record_count, well_quoted
from geda.hosts.files.text.ragged import kinds_of, mended
from geda.progress import Progress
from geda.sheets import Sheet
from geda.tables.cells import CellRows

_SAMPLE = 50_000
_BLOCK = 2**23  # of the parser, and so the longest that a row may be


class Records(NamedTuple):
    delimiter: str
    columns: dict[int, Texts]  # of the rows that have the usual width
    odd: dict[int, list[str]]  # every other row, by its number


def parse_records(path: Path, data: bytes) -> Records:
    """`data` is in UTF-8."""
    if declared := re.match(rb'"?sep=([ -~\t])"?[;,]*\r?\n', data):
        delimiter, data = declared[1].decode(), data[declared.end() :]
    else:
        delimiter = find_delimiter(_sample(data), path.suffix.lower())
    data = well_quoted(path, data, delimiter)
    width = usual_width(_sample(data), delimiter)
    check_extent(path, 0, width)
    return Records(delimiter, *_parsed(data, delimiter, width))


def as_sheet(path: Path, records: Records, progress: Progress) -> Sheet:
    """Uses up `records`."""
    delimiter, columns, odd = records
    height, width = len(columns[0]) + len(odd), len(columns)
    if any(len(cells) > width for cells in odd.values()):
        _mend(path, odd, columns, delimiter, progress)
    full_width = max(width, max(map(len, odd.values()), default=0))
    check_extent(path, height, full_width)
    is_odd = np.zeros(height, bool)
    is_odd[list(odd)] = True
    order = np.where(is_odd, height - len(odd) + np.cumsum(is_odd), np.cumsum(~is_odd)) - 1 if odd else None

    def column(at: int) -> Texts:
        even = columns.pop(at) if at < width else pa.chunked_array([pa.repeat("", height - len(odd))])
        if not odd:
            return even
        others = pa.array([cells[at] if at < len(cells) else "" for cells in odd.values()], pa.string())
        return pa.chunked_array([*even.chunks, others]).take(order)

    cells = typed_cells(column, height, full_width, delimiter == ",", progress)
    pa.default_memory_pool().release_unused()
    return Sheet(sheet_title(path.stem), CellRows(cells), decimal_comma=delimiter == ";")


def check_size(path: Path, data: bytes) -> None:
    """Before any work on a large file, in whatever encoding it is."""
    if len(data) > min(limits.SHEET_ROWS, limits.WORKBOOK_CELLS):
        sample = _sample(data).replace("\0", "")
        check_extent(path, record_count(data), usual_width(sample, find_delimiter(sample, "")))


def check_extent(path: Path, height: int, width: int) -> None:
    if height > limits.SHEET_ROWS or width > limits.SHEET_COLUMNS or height * width > limits.WORKBOOK_CELLS:
        raise GedaError(
            f"{path.name} is larger than a sheet or has over {limits.WORKBOOK_CELLS:,} cells; split it."
        )


def sheet_title(wanted: str) -> str:
    """As Excel allows it."""
    return re.sub(r"[\\/?*\[\]:\x00-\x1f]", " ", wanted).strip("' ")[:31].strip("' ") or "Sheet"


def _sample(data: bytes) -> str:
    return data[:_SAMPLE].decode(errors="replace")


def _parsed(data: bytes, delimiter: str, width: int) -> tuple[dict[int, Texts], dict[int, list[str]]]:
    odd: dict[int, str] = {}

    def set_apart(row: Any) -> str:
        odd[row.number - 1] = row.text
        return "skip"

    names = list(map(str, range(width)))
    table = pyarrow.csv.read_csv(
        pa.BufferReader(data or b"\n"),
        pyarrow.csv.ReadOptions(
            column_names=names, block_size=_BLOCK, use_threads=False
        ),  # threads lose count
        pyarrow.csv.ParseOptions(
            delimiter=delimiter,
            newlines_in_values=b'"' in data,
            ignore_empty_lines=False,
            invalid_row_handler=set_apart,
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
    records = csv.reader(odd.values(), delimiter=delimiter)
    return dict(enumerate(table.columns)), dict(zip(odd, records, strict=True))


def _mend(
    path: Path, odd: dict[int, list[str]], columns: dict[int, Texts], delimiter: str, progress: Progress
) -> None:
    """A wider row that cannot be mended is taken for a header, and the rows under it for its own."""
    kinds = list(kinds_of(column[:200].to_pylist() for column in columns.values()))
    if len(first := odd.get(0, [])) > len(kinds) and not any(cell.startswith(" ") for cell in first):
        kinds += [None] * (len(first) - len(kinds))  # the rows leave out their empty last cells
    apart, headed = True, False
    for before, (row, cells) in enumerate(odd.items()):
        if row and row - 1 not in odd:
            apart = not any(column[row - 1 - before].as_py() for column in columns.values())
            headed &= apart
        if len(cells) > len(kinds) and not headed:
            progress.check()
            cells = odd[row] = mended(path, row + 1, cells, kinds, delimiter, apart)
            headed = len(cells) > len(kinds) and apart
        apart = len(cells) < 2
