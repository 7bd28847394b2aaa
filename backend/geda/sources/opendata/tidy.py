"""Fetched rows as a sheet: labels for codes, real periods, whole units, and a level beside each category."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from geda import limits
from geda.answers import SheetEdit, Value
from geda.sheets import Cell, Sheet, Workbook
from geda.sources.opendata.source import Dimension, Member, OpenTable, Row, Selection, Source, Topic
from geda.sources.opendata.units import parse_unit
from geda_functions import levels
from geda_functions.engine.wording import listing

_HOW_TO_READ = "Add up rows of one level and period length only. Level 0 is the total. A blank is unknown."


def tidy_sheet(
    source: Source, table: OpenTable, selection: Selection, rows: Sequence[Row], fetched: float
) -> SheetEdit:
    names = headers(table)
    columns: dict[str, list[Value]] = {}
    markers: dict[str, list[Value]] = {}
    formats: dict[str, str | None] = {}
    for at, dimension in enumerate(table.dimensions):
        for name, by_key in _dimension_columns(dimension, names[dimension.key]).items():
            (markers if levels.is_marker(name) else columns)[name] = [by_key[str(row[at])] for row in rows]
    topics = [topic for topic in table.topics if topic.key in selection.topics]
    for at, topic in enumerate(topics, len(table.dimensions)):
        factor = parse_unit(topic.unit).factor
        columns[names[topic.key]] = [_figure(row[at], topic, factor) for row in rows]
        decimals = max(0, (topic.decimals or 0) - round(math.log10(factor)))
        if not topic.is_text and topic.decimals is not None:
            formats[names[topic.key]] = "#,##0" + ("." + "0" * decimals) * bool(decimals)
    unused = [name for name in ("Quarter", "Month") if not any(columns.get(name, ()))]
    columns = {name: values for name, values in columns.items() if name not in unused} | markers
    return SheetEdit.model_construct(
        workbook="",
        sheet=f"{source.name} {table.listing.id}"[:31],
        columns=list(columns),
        rows=[list(row) for row in zip(*columns.values(), strict=True)],
        formats=[formats.get(name) for name in columns],
        preamble=[
            table.listing.title,
            credit(source, table, fetched),
            *_remarks(table, selection, topics),
        ],
    )


def credit(source: Source, table: OpenTable, fetched: float) -> str:
    published = f", published {table.listing.modified[:10]}" if table.listing.modified else ""
    return (
        f"Source: {source.name} ({source.publisher}), table {table.listing.id}{published}. "
        f"Licence: {source.licence}. Retrieved {datetime.fromtimestamp(fetched):%Y-%m-%d}."
    )


def headers(table: OpenTable) -> dict[str, str]:
    """The sheet's header for each dimension's and topic's key."""
    names = {one.key: levels.PERIOD_LABEL if one.is_time else one.title for one in table.dimensions}
    for topic in table.topics:
        unit = "" if topic.is_text else parse_unit(topic.unit).name
        names[topic.key] = f"{topic.title} ({unit})" if unit else topic.title
    return _distinct({key: re.sub(r"[\[\]]", "", name) for key, name in names.items()}, *levels.TIME_COLUMNS)


def labels(dimension: Dimension) -> dict[str, str]:
    return _distinct({member.key: member.label for member in dimension.members})


def without_code(label: str) -> str:
    """ "C Industrie" is "Industrie"."""
    return re.sub(r"^(?:[A-Z](?:-[A-Z])?|[\d.-]+) (?=[A-Z])", "", label)


def _distinct(names: dict[str, str], *taken: str) -> dict[str, str]:
    """Namesakes, such as a town and its district, get their keys."""
    counts = Counter(name.casefold() for name in [*names.values(), *taken])
    return {
        key: name if counts[name.casefold()] == 1 else f"{name} {key.strip()}" for key, name in names.items()
    }


def _dimension_columns(dimension: Dimension, name: str) -> dict[str, dict[str, Value]]:
    """Each column's value for each member's key."""
    if not dimension.is_time:
        marks: dict[str, Value] = {one.key: levels.level_name(one.level) for one in dimension.members}
        return {name: dict(labels(dimension)), levels.LEVEL_OF + name: marks}
    periods = {member.key: member.period for member in dimension.members if member.period}
    columns: dict[str, dict[str, Value]] = {
        "Year": {key: period.year for key, period in periods.items()},
        "Quarter": {key: period.quarter for key, period in periods.items()},
        "Month": {key: period.month for key, period in periods.items()},
        name: dict(labels(dimension)),
        levels.PERIOD_LENGTH: {key: period.length for key, period in periods.items()},
    }
    return {header: values for header, values in columns.items() if any(values.values())}


def _figure(value: str | float | None, topic: Topic, factor: int) -> Value:
    if isinstance(value, str):
        text = value.strip()[: limits.CELL_CHARACTERS]
        return None if text in ("", ".") else text
    if value is None or not math.isfinite(value):
        return None
    published = (
        round(value, topic.decimals) if topic.decimals is not None else value
    )  # 7888.2001953 is 7888.2
    scaled = float(f"{published * factor:.15g}")
    return int(scaled) if scaled.is_integer() else scaled


def _remarks(table: OpenTable, selection: Selection, topics: Sequence[Topic]) -> list[str]:
    def chosen(dimension: Dimension) -> list[Member]:
        keys = set(selection.members.get(dimension.key, ()))
        return [member for member in dimension.members if member.key in keys or not keys]

    remarks = [
        f"Selected {one.title}: {listing([member.label for member in chosen(one)], most=6)}."
        for one in table.dimensions
        if one.key in selection.members
    ]
    periods = [member for one in table.dimensions if one.is_time for member in chosen(one)]
    if provisional := [one.label for one in periods if one.period and one.period.provisional]:
        remarks.append(f"Provisional: {listing(provisional, most=6)}.")
    if scaled := {f"“{topic.unit}”": 0 for topic in topics if parse_unit(topic.unit).factor > 1}:
        remarks.append(f"Figures published as {listing(scaled)} are multiplied out.")
    return [_HOW_TO_READ, *([" ".join(remarks)] if remarks else [])]


def as_workbook(name: str, sheet: SheetEdit) -> Workbook:
    """Laid out as the import would be, so that an answer's cells are the same in both."""
    width = len(sheet.columns)
    lines: list[list[Cell]] = [[line, *[None] * (width - 1)] for line in [*sheet.preamble, None]]
    return Workbook(name, sheet.sheet, [Sheet(sheet.sheet, [*lines, sheet.columns, *sheet.rows])])
