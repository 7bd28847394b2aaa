"""What separates the cells of a text file, and how many a row has."""

import csv
import re
from collections import Counter
from io import StringIO
from itertools import islice

_DELIMITERS = "\t;,|"
_LINES = 200


def find_delimiter(sample: str, suffix: str) -> str:
    """The one that cuts most lines alike. csv.Sniffer is misled by titles and by decimal commas."""

    def evenness(delimiter: str) -> tuple[float, bool]:
        widths = [len(line) for line in _lines(sample, delimiter) if line]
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


def usual_width(sample: str, delimiter: str) -> int:
    """That of the header where figures follow it, since most rows may have a separator too many."""
    lines = _lines(sample, delimiter)
    widths = Counter(len(line) for line in lines if len(line) > 1)
    usual = max(widths, key=lambda width: (widths[width], width), default=1)
    first = next((at for at, line in enumerate(lines) if len(line) == usual), 0)
    above = lines[first - 1] if first else []
    has_figures = first and any(re.fullmatch(r"[-+(]?\W?\d[\d.,]*\W?", cell) for cell in lines[first][1:])
    return len(above) if has_figures and len(above) == usual - 1 > 1 else usual


def _lines(sample: str, delimiter: str) -> list[list[str]]:
    plain = delimiter == "\t" and not re.search(r'"\t|\t".*"', sample)  # its marks may be inches
    stream = StringIO(sample.replace('"', "'") if plain else sample, newline="")
    lines = csv.reader(stream, delimiter=delimiter, skipinitialspace=True)
    return list(islice(lines, _LINES))
