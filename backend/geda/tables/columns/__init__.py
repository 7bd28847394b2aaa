"""The cells of one column as values of one kind."""

from geda.tables.cells import BOOL, ERROR
from geda.tables.columns.amounts import as_numbers
from geda.tables.columns.labels import as_labels
from geda.tables.columns.source import Habits, Source, Typed, typed_as
from geda.tables.columns.times import as_dates, as_durations, as_named_periods, as_numbered_periods
from geda.tables.table import Column
from geda.tables.text import fold

__all__ = ["Habits", "Typed", "read_column"]

_TRUTH = {"true": 1, "false": 0, "wahr": 1, "falsch": 0, "vrai": 1, "faux": 0, "waar": 1, "onwaar": 0}


def read_column(column: Column, source: Source, formats: dict[int, str], habits: Habits) -> Typed:
    """`column` has the name and place; a kind of "number" there is kept whatever the cells hold."""
    name = fold(column.name) if column.named else ""
    if column.kind == "number":
        return as_numbers(column, source, name, formats, habits) or as_labels(column, source, formats, habits)
    if not source.count and not len(source.of(ERROR)):
        return as_labels(column, source, formats, habits)
    typed = (
        _as_booleans(column, source)
        or as_durations(column, source, name)
        or as_dates(column, source, name, formats, habits)
        or as_named_periods(column, source, name)
    )
    if not typed and (typed := as_numbers(column, source, name, formats, habits)):
        typed = as_numbered_periods(typed, name)
    return typed or as_labels(column, source, formats, habits)


def _as_booleans(column: Column, source: Source) -> Typed | None:
    at = source.of(BOOL)
    if len(source.texts) > 20:
        return None
    results, count = source.parsed(lambda text: _TRUTH.get(fold(text)), len(at))
    if count <= 0.9 * source.count:
        return None
    values = source.spread(results)
    values[at] = source.cells.values[at]
    return typed_as(column, source, "boolean", values)
