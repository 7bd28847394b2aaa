"""The cells behind an answer, and the gaps in what they cover."""

import re
from collections.abc import Iterator

import numpy as np

from geda.answers import Source
from geda.catalog.catalog import Entry
from geda.catalog.parts import Part
from geda.plans.outcome import Outcome
from geda.sheets import Box
from geda_functions.dataset import Indices
from geda_functions.engine import wording

_SCALED = re.compile(
    r"(?i)\b(thousands?|millions?|billions?|[kmt]eur|[km]usd)\b|['’(x ]1?[ ,.]?000(?![0-9,.])"
)
_MOST_APART = 6  # more runs of rows than this share one source, with commas
_MOST_RUNS = 500  # past this, the smallest gaps between them are closed


def by_part(entry: Entry, index: Indices) -> Iterator[tuple[int, Indices]]:
    """The number of each part that has some of these rows, and those rows within it."""
    starts = entry.stack.starts
    if len(starts) == 2:
        yield from [(0, index)] if len(index) else []
        return
    numbers = np.searchsorted(starts, index, side="right") - 1
    for number in np.flatnonzero(np.bincount(numbers)).tolist():
        yield number, index[numbers == number] - starts[number]


def _reads(outcome: Outcome) -> Iterator[tuple[Entry, Indices, list[str]]]:
    for entry, data in outcome.reads:
        for rows in data.reads:
            # An answer of "none" rests on all of the rows.
            index = rows.index if len(rows) else np.arange(entry.dataset.size)
            yield entry, index, [name for name in rows.read if name in entry.stack.columns]
            for join in entry.joins:
                joined = [name for name in rows.read if name != join.key and name in join.names.values()]
                if joined and (link := entry.dataset.fields[joined[0]].link):
                    matches = link.rows()[index]
                    yield join.other, np.flatnonzero(np.bincount(matches[matches >= 0])), []


def sources_of(outcome: Outcome) -> list[Source]:
    found: dict[tuple[str, str, str], Source] = {}
    for entry, index, names in _reads(outcome):
        for number, local in by_part(entry, index):
            part = entry.stack.parts[number]
            columns = [column.at for name in names if (column := entry.stack.columns[name][number])]
            boxes = [box.address for box in _boxes(part, local, columns)]
            for address in boxes if len(boxes) <= _MOST_APART else [",".join(boxes)]:
                found[part.workbook_id, part.table.sheet, address] = Source(
                    workbook=part.workbook,
                    workbook_id=part.workbook_id,
                    sheet=part.table.sheet,
                    range=address,
                )
    return list(found.values())


def _boxes(part: Part, local: Indices, columns: list[int | np.ndarray | None]) -> list[Box]:
    table = part.table
    placed = [
        np.atleast_1d(at[local] if isinstance(at, np.ndarray) else at) for at in columns if at is not None
    ]
    narrow = placed and (len(local) == 1 or table.unpivoted)  # one figure is shown in its own cell
    left, right = (
        (min(map(np.min, placed)), max(map(np.max, placed))) if narrow else (table.box.left, table.box.right)
    )
    is_whole = len(local) >= len(table.rows) - np.count_nonzero(table.is_total) and len(local) > 2_000
    runs = [(table.rows.min(), table.rows.max())] if is_whole else row_runs(table.rows[local])
    return [Box(int(top), int(left), int(bottom), int(right)) for top, bottom in runs]


def row_runs(rows: np.ndarray) -> list[tuple[int, int]]:
    """The first and last row of each unbroken run."""
    rows = np.flatnonzero(np.bincount(rows))
    gaps = np.diff(rows)
    breaks = np.flatnonzero(gaps > 1)
    if len(breaks) >= _MOST_RUNS:
        breaks = np.sort(breaks[np.argpartition(-gaps[breaks], _MOST_RUNS - 1)[: _MOST_RUNS - 1]])
    return list(zip(rows[[0, *breaks + 1]].tolist(), rows[[*breaks, -1]].tolist(), strict=True))


def coverage_notes(outcome: Outcome) -> list[str]:
    notes = []
    for entry, data in outcome.reads:
        used = [entry.stack.parts[number] for rows in data.reads for number, _ in by_part(entry, rows.index)]
        notes += [note for part in dict.fromkeys(used) for note in part.table.notes]
        titles = dict.fromkeys(line for part in dict.fromkeys(used) for line in part.table.description)
        notes += [
            f"The sheet says: {line.strip()}"
            for line in titles
            if _SCALED.search(line)
            or (entry.dataset.levels is not None and line.startswith(("Selected ", "Provisional")))
        ][:1]
        if "Year" in entry.stack.varying_facts:
            filtered = {condition.column for rows in data.reads for condition in rows.filters}
            for fact in set(entry.stack.varying_facts) - {"Year", "Quarter", "Month"} - filtered:
                notes += _gaps(entry, fact, used)
    return notes


def _gaps(entry: Entry, fact: str, used: list[Part]) -> list[str]:
    """Such as "2019 has United States data only"."""
    stack = entry.stack
    values = stack.fields[fact].load().iloc[stack.starts[:-1]].tolist()
    years: dict[int | None, set[str]] = {}
    for part, value in zip(stack.parts, values, strict=True):
        years.setdefault(part.metadata.first_year, set()).add(str(value))
    asked = sorted({part.metadata.first_year or 0 for part in used})
    return [
        f"{year} has {wording.listing(sorted(years[year]))} data only."
        for year in asked
        if len(years[year]) < len(set(values))
    ]
