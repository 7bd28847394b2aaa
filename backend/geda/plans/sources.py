"""The cells behind an answer, and the gaps in what they cover."""

import re
from collections.abc import Iterator

import numpy as np

from geda.answers import Source
from geda.catalog.catalog import Entry
from geda.catalog.parts import Part
from geda.plans.run import Outcome
from geda.sheets import Box
from geda_functions.dataset import Indices
from geda_functions.engine import wording

_SCALED = re.compile(
    r"(?i)\b(thousands?|millions?|billions?|[kmt]eur|[km]usd)\b|['’(x ]1?[ ,.]?000(?![0-9,.])"
)
_MOST_RUNS = 6  # more scattered rows than this are given as one range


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
            for box in _boxes(part, local, columns):
                source = Source(
                    workbook=part.workbook,
                    workbook_id=part.workbook_id,
                    sheet=part.table.sheet,
                    range=box.address,
                )
                found[part.workbook_id, source.sheet, source.range] = source
    return list(found.values())


def _boxes(part: Part, local: Indices, columns: list[int | np.ndarray | None]) -> list[Box]:
    table = part.table
    rows = table.rows[local if len(local) <= 2_000 else [local.min(), local.max()]]  # they are in sheet order
    placed = [
        np.atleast_1d(at[local] if isinstance(at, np.ndarray) else at) for at in columns if at is not None
    ]
    narrow = placed and (len(local) == 1 or table.unpivoted)  # one figure is shown in its own cell
    left, right = (
        (min(map(np.min, placed)), max(map(np.max, placed))) if narrow else (table.box.left, table.box.right)
    )
    runs = [rows]
    if len(local) <= 2_000:
        rows = np.unique(rows)
        runs = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)
    return [
        Box(int(run.min()), int(left), int(run.max()), int(right))
        for run in (runs if len(runs) <= _MOST_RUNS else [rows])
    ]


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
