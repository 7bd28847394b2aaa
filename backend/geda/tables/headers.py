"""Which rows head a table, and what they call each column."""

from itertools import pairwise

import numpy as np

from geda.sheets import Box
from geda.tables import words
from geda.tables.dates import month_number, parse_date, quarter_number, year_number
from geda.tables.grid import DATE, EMPTY, NUMBER, TEXT, YEAR, Grid, Indexes, Sorts, usual_sorts
from geda.tables.text import fold

_DEEPEST = 5
_LONGEST = 500
_SAMPLE = 60


class Strip:
    """The rows of an area that are not empty. Positions count those rows."""

    def __init__(self, grid: Grid, sorts: Sorts, box: Box) -> None:
        part = sorts[box.top : box.bottom + 1, box.left : box.right + 1]
        filled = np.count_nonzero(part, axis=1)
        kept = np.flatnonzero(filled)
        self.grid, self.box = grid, box
        self.rows: Indexes = kept + box.top
        self.sorts: Sorts = part if len(kept) == len(part) else np.asfortranarray(part[kept])
        self.filled: Indexes = filled[kept]
        self.gaps: Indexes = np.diff(kept, prepend=-2) - 1  # the empty rows above each

    def __len__(self) -> int:
        return len(self.rows)

    def texts(self, at: int) -> list[str]:
        return [
            self.grid.text(self.rows[at], self.box.left + c) if s else ""
            for c, s in enumerate(self.sorts[at])
        ]

    def line(self, at: int) -> str:
        return " ".join(filter(None, self.texts(at)))

    def usual(self, start: int) -> Sorts:
        """What the columns hold from here down to what may be the next table."""
        sample = self.sorts[start : start + _SAMPLE]
        wordy = ~(sample >= NUMBER).any(axis=1) & (self.gaps[start : start + _SAMPLE] > 0)
        ends = np.flatnonzero(wordy & (np.cumsum(self.filled[start : start + _SAMPLE] > 1) > 1))
        sample = sample[: ends[0]] if len(ends) else sample
        with_values = (sample >= YEAR).any(axis=1)
        return usual_sorts(sample[with_values] if with_values.sum() * 3 >= len(sample) else sample)

    def merges(self, at: int) -> list[Box]:
        row, left = int(self.rows[at]), self.box.left
        found = (self.grid.merges.get((row, left + int(c))) for c in np.flatnonzero(self.sorts[at]))
        return [box for box in found if box]


def is_period(text: str) -> bool:
    text = text.rstrip("* ")
    return bool(year_number(text) or quarter_number(text) or month_number(text) or parse_date(text))


def can_head(strip: Strip, at: int) -> bool:
    """Whether a row holds names and periods, and no data."""
    row, below = strip.sorts[at], strip.usual(at + 1)
    if (row > NUMBER).any() and not (row == TEXT).sum() > (row > NUMBER).sum() + 1:
        return False
    named_values = int(((row == TEXT) & (below >= YEAR)).sum())
    if (row >= NUMBER).any():
        return named_values >= (row >= YEAR).sum() or _counts_up(strip, at)
    periods = row >= YEAR
    if not periods.any():
        return True
    if (row[periods] == below[periods]).any():
        return named_values > int((row[periods] == below[periods]).sum())
    if named_values or (row[periods] == DATE).all():
        return True
    years = [int(text[:4]) for text, sort in zip(strip.texts(at), row, strict=True) if sort == YEAR]
    steps = {later - earlier for earlier, later in pairwise(years)}
    if len(years) == 1:  # an amount such as 2000 is as likely
        return 2010 <= years[0] <= 2040
    return steps != {0} and (max(map(abs, steps)) <= 5 or len(steps) == 1 or len(years) > 3)


def _counts_up(strip: Strip, at: int) -> bool:
    """Weeks or months by number: 1, 2, 3 and on."""
    numbers = [text for text, sort in zip(strip.texts(at), strip.sorts[at], strict=True) if sort >= YEAR]
    return (
        len(numbers) > 3
        and numbers == [str(n + 1) for n in range(len(numbers))]
        and strip.sorts[at, 0] <= TEXT
    )


def header_around(strip: Strip, anchor: int, floor: int) -> range:
    """The positions of the header that includes `anchor`, none above `floor`."""
    last = anchor
    if not metadata_rows(strip, anchor):
        while last - anchor < _DEEPEST - 1 and last + 2 < len(strip) and _goes_on(strip, last):
            last += 1
    first = last - (last > floor and names_labels(strip, last))
    while first > floor and last - first < _DEEPEST - 1 and _stands_over(strip, first - 1, last):
        first -= 1
    return range(first, last + 1)


def metadata_rows(strip: Strip, header: int) -> int:
    """How many rows describe the series (unit, frequency, id) between a header and its first date."""
    labels = strip.sorts[header + 1 : header + _SAMPLE, 0]
    count = int(np.argmax(labels != TEXT)) if len(labels) else 0
    if count < 3 or not np.isin(labels[count : count + 5], (YEAR, DATE)).all():
        return 0
    described = strip.sorts[header + 1 : header + 1 + count] == TEXT
    return count if described[:, strip.usual(header + 1 + count) == NUMBER].any() else 0


def _goes_on(strip: Strip, last: int) -> bool:
    """Whether the row under a header row is one too."""
    at = last + 1
    if names_labels(strip, at):
        return True
    if strip.gaps[at] or not can_head(strip, at):
        return False
    upper, row, below = strip.sorts[last], strip.sorts[at], strip.usual(at + 1)
    merges = strip.merges(last)
    if any(box.height > 1 for box in merges) and any(box.width > 1 for box in merges):
        return True
    names = [text for text in strip.texts(last) if text]
    incomplete = ((upper == EMPTY) & (row != EMPTY)).any() or len(set(names)) < len(names)
    over_values = row[(below >= YEAR) & (row != below)]
    named = int(((over_values == TEXT) | (over_values >= YEAR)).sum())
    if not named:
        return any(box.width > 1 for box in merges) and bool(incomplete) and strip.filled[at] > 1
    if (row == YEAR).any():  # amounts can look like years, so the header must leave room for them
        return bool(incomplete) and (row == YEAR).sum() > 1
    units = all(text[0] in "([" for text in strip.texts(at)[1:] if text)
    heads_all = named == (below >= YEAR).sum() > 1 and below[0] >= YEAR  # a record would have its date or id
    return (
        bool(heads_all)
        or units
        or row[0] == EMPTY
        or (bool(incomplete) and named * 2 > (below >= YEAR).sum())
    )


def names_labels(strip: Strip, at: int) -> bool:
    """As in statistical exports: the periods in one row, and the names of the label columns in the next."""
    row, upper = strip.sorts[at], strip.texts(at - 1)
    periods = [column for column, text in enumerate(upper) if text and is_period(text)]
    if strip.gaps[at] or len(periods) < 2 or row[periods[0] :].any() or (row > TEXT).any():
        return False
    corner = [fold(text) for text in upper[: periods[0]] if text]
    return all(map(words.CORNER.fullmatch, corner)) and bool(corner or strip.filled[at] > 1)


def _stands_over(strip: Strip, at: int, last: int) -> bool:
    """Whether a row above a header row groups or begins its names, and is no title."""
    row, lower = strip.sorts[at], strip.sorts[at + 1 : last + 1].max(axis=0)
    if strip.gaps[at + 1] or (row >= NUMBER).any() or not lower.any():
        return False
    start, end = np.flatnonzero(lower | strip.sorts[min(last + 1, len(strip) - 1)])[[0, -1]]
    texts = strip.texts(at)
    groups = [text for text in texts[start + 1 : end + 1] if text]
    if not groups or texts[start].endswith(":") or (len(groups) == 2 and groups[0].endswith(":")):
        return False
    names = [fold(text) for text in strip.texts(at + 1) if text]
    if ((row != EMPTY) & (lower == EMPTY))[start : end + 1].any() and strip.filled[at] > 1:
        return True
    over_periods = sum(map(is_period, names)) > 1
    if all(map(is_period, groups)) and (over_periods or len(groups) > 1):
        return True
    if len(groups) == 1:
        widths = [box.width for box in strip.merges(at)]
        some_columns = any(1 < width < end - start for width in widths) and not over_periods
        return not texts[start] and (some_columns or (over_periods and bool(widths)))
    repeats = len(set(names)) < len(names)
    return repeats or not texts[start] or bool(strip.merges(at)) or strip.filled[at] >= len(names)


def header_parts(grid: Grid, rows: list[int], columns: range) -> list[list[str]]:
    """For each column, the header cells that stand over it, from the top."""
    levels = [[grid.text(row, column)[:_LONGEST] for column in columns] for row in rows]
    for level, lower in pairwise(levels):
        if sum(map(is_period, filter(None, level))) > 1:
            level[:] = [
                "" if under and words.CORNER.fullmatch(fold(text)) else text
                for text, under in zip(level, lower, strict=True)
            ]
    written = [list(level) for level in levels]
    for depth, (row, level) in enumerate(zip(rows, levels, strict=True)):
        widths = [grid.merged_width(row, column) for column in columns]
        beneath = [any(lower[at] for lower in written[depth + 1 :]) for at in range(len(columns))]
        # Without merges, as in a CSV file, a group's name stands over its first column alone.
        unmerged = max(widths) == 1 and not _is_wrapped(written[depth:])
        for at, text in enumerate(written[depth]):
            end = at + widths[at]
            while text and unmerged and (at or is_period(text)) and end < len(level) and beneath[at]:
                if level[end] or not beneath[end] or any(upper[end] for upper in written[:depth]):
                    break
                end += 1
            for other in range(at + 1, min(end, len(level)) if text else 0):
                level[other] = level[other] or text
    return [list(dict.fromkeys(filter(None, parts))) for parts in zip(*levels, strict=True)] or [
        [] for _ in columns
    ]


def _is_wrapped(levels: list[list[str]]) -> bool:
    """Long names broken over two rows stand side by side; the names of groups have room between them."""
    lower = [text for text in levels[-1] if text]
    return len(set(lower)) == len(lower) and any(a and b for a, b in pairwise(levels[0][1:]))
