"""CSV and TSV files as one sheet."""

import csv
import re
from collections import Counter
from io import StringIO
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
from charset_normalizer import from_bytes

from geda import limits
from geda.errors import GedaError
from geda.progress import Progress
from geda.sheets import Cell, Sheet

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]  # what Excel and Notepad save
_DELIMITERS = "\t;,|"
_PLAIN = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:\.\d+)?")
_NUMBER_LIKE = re.compile(r"[^\w]*\d[\d.,' ]*[^\w]*")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_BATCH = 50_000


def read_delimited(path: Path, data: bytes, progress: Progress) -> Sheet:
    decoded = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0, preemptive_behaviour=False).best()
    if decoded is None or "\0" in (text := str(decoded).lstrip("\ufeff")):
        raise GedaError(f"{path.name} is not text that GEDA can read; save it again as CSV UTF-8.")
    if declared := re.match(r'"?sep=(.)"?\r?\n', text):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        delimiter = _delimiter(text[:50_000], path.suffix.lower())
    stream, records = StringIO(text, newline=""), list[list[str]]()
    reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True)
    try:
        while batch := list(islice(reader, _BATCH)):
            records += batch
            if (
                len(records) > limits.SHEET_ROWS
                or len(records) * max(map(len, batch)) > limits.WORKBOOK_CELLS
            ):
                break
            if len(batch) == _BATCH:
                progress.step(f"Reading {path.name}", stream.tell() / len(text))
    except csv.Error:
        raise _unclosed(path, len(records)) from None
    width = max(map(len, records), default=0)
    if (
        len(records) > limits.SHEET_ROWS
        or width > limits.SHEET_COLUMNS
        or len(records) * width > limits.WORKBOOK_CELLS
    ):
        raise GedaError(
            f"{path.name} is larger than a sheet or has over {limits.WORKBOOK_CELLS:,} cells; split it."
        )
    if records and records[-1] and records[-1][-1].endswith("\n") and not text.rstrip().endswith('"'):
        raise _unclosed(path, len(records) - 1)
    cells = np.full((len(records), width), "", object)
    for row, record in enumerate(records):
        cells[row, : len(record)] = record
    for column in range(width):
        codes, distinct = pd.factorize(cells[:, column])
        cells[:, column] = np.array(_as_numbers(distinct.tolist(), delimiter), object)[codes]
    return Sheet(sheet_title(path.stem), cells.tolist(), decimal_comma=delimiter == ";")


def sheet_title(wanted: str) -> str:
    """As Excel allows it."""
    return re.sub(r"[\\/?*\[\]:\x00-\x1f]", " ", wanted).strip("' ")[:31].strip("' ") or "Sheet"


def _unclosed(path: Path, row: int) -> GedaError:
    return GedaError(
        f"{path.name} has a quotation mark in or after row {row + 1} that is never closed; close it."
    )


def _delimiter(sample: str, suffix: str) -> str:
    """The one that cuts most lines alike. csv.Sniffer is misled by titles and by decimal commas."""

    def evenness(delimiter: str) -> tuple[float, bool]:
        lines = csv.reader(StringIO(sample, newline=""), delimiter=delimiter, skipinitialspace=True)
        widths = [len(line) for line in islice(lines, 200) if line]
        counts = Counter(width for width in widths if width > 1)
        if not counts:
            return 0, False
        width, count = counts.most_common(1)[0]
        return count / len(widths), widths[0] == width

    best = max(_DELIMITERS, key=evenness)
    lines = sample.splitlines() or [""]
    # One column of names or decimals has commas in its rows, but none in its header.
    one_column = best not in lines[0] and all(
        re.fullmatch(r"[^,]*\d,\d[^,]*|[^,]*", line) for line in lines[1:-1]
    )
    if evenness(best)[0] < 0.3 or (
        best == "," and one_column and not re.search(r"[^\W\d].*,", "\n".join(lines[1:]))
    ):
        return "\t" if suffix == ".tsv" else ";" if one_column and best == "," and evenness(best)[0] else ","
    return best


def _as_numbers(texts: list[str], delimiter: str) -> list[Cell]:
    """Plain numbers become numbers, unless the column casts doubt on them: 0012, or 1.234 beside 9,5."""
    plain = list(map(_PLAIN.fullmatch, texts))
    others = [text for text, match in zip(texts, plain, strict=True) if text and not match]
    if len(others) > max(5, len(texts) // 2) or any(map(_NUMBER_LIKE.fullmatch, others)):
        return list(texts)
    if delimiter != "," and all(_THOUSANDS.fullmatch(m[0]) for m in plain if m and "." in m[0]):
        return [
            float(text) if match and "." not in text else text
            for text, match in zip(texts, plain, strict=True)
        ]
    return [float(text) if match else text for text, match in zip(texts, plain, strict=True)]
