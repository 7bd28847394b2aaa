"""Columns of text."""

from collections import Counter
from dataclasses import replace

import numpy as np

from geda.tables.cells import BOOL, DAY, DURATION, ERROR, FLOAT, INT, MOMENT, TIME
from geda.tables.columns.source import Habits, Source, Typed, padding
from geda.tables.table import Column
from geda.tables.text import fold, shown, tidy, without_marks
from geda.tables.texts import holds


def as_labels(column: Column, source: Source, formats: dict[int, str], habits: Habits) -> Typed:
    at = source.of(FLOAT, INT, BOOL, DAY, MOMENT, TIME, DURATION)
    width = padding(formats)
    others = np.array([shown(cell).zfill(width) for cell in source.cells[at].tolist()], object)
    labels = _respelled(source, habits.marks)
    if labels is source.texts and len(source.text_at) == len(source.cells):
        return Typed(replace(column, kind="text"), source.coded.array.take(source.codes), coded=source.coded)
    values = np.full(len(source.cells), None, object)
    values[source.text_at] = np.fromiter(labels, object, len(labels))[source.codes]
    values[at] = others
    skipped = {row: shown(source.cells[row]) for row in source.of(ERROR).tolist()}
    verbatim = not len(at) and (labels is source.texts or labels == source.texts)
    return Typed(replace(column, kind="text", skipped=skipped, verbatim=verbatim), values)


def _respelled(source: Source, marks: frozenset[str]) -> list[str]:
    """Trimmed, and with the commonest of the spellings that differ only in case or accents."""
    labels = source.texts
    # One pass over all the labels at once shows that most columns need nothing.
    joined = source.coded.joined
    stray = joined.strip() != joined or any(
        holds(joined, flaw) for flaw in ("  ", " \0", "\0 ", "\n", "\t", "\r")
    )
    if stray or not joined.isascii():
        labels = list(map(tidy, labels))
    elif not marks and (
        joined in (joined.upper(), joined.lower()) or len(set(joined.lower().split("\0"))) == len(labels)
    ):
        return labels
    if marks:
        labels = [without_marks(label, marks) for label in labels]
    counts: Counter[str] = Counter()
    for label, count in zip(labels, np.bincount(source.codes).tolist(), strict=True):
        counts[label] += count
    keys = {label: fold(label) for label in counts}
    best: dict[str, str] = {}
    for label, _ in counts.most_common():
        best.setdefault(keys[label], label)
    return [best[keys[label]] for label in labels]
