"""A table's profile: its size and places, and each column's type, unit, range or commonest values."""

from weakref import WeakKeyDictionary

import numpy as np

from geda.catalog.catalog import Entry
from geda.catalog.stack import Stack
from geda.plans.tables import own_fields
from geda.sheets import column_letters
from geda.sources.opendata.description import MOST_VALUES, ColumnDescription, TableDescription
from geda_functions.dataset import Field
from geda_functions.engine import periods, wording

_MOST_TOTALS = 12
_profiles: WeakKeyDictionary[Field, ColumnDescription] = WeakKeyDictionary()


def described(entry: Entry) -> TableDescription:
    stack, dataset = entry.stack, entry.stack.dataset
    time = dataset.fields.get(dataset.time or "")
    dates = time.load().dropna() if time else None
    joined = [
        ColumnDescription(name=field.name, kind=field.kind, joined_from=field.link.dataset)
        for field in entry.dataset.fields.values()
        if field.link
    ]
    return TableDescription(
        table=entry.name,
        title=title(entry),
        summary=" / ".join(stack.parts[0].table.description),
        source=workbooks(entry),
        rows=dataset.size - (0 if dataset.is_total is None else int(dataset.is_total.sum())),
        periods=periods.extent(dates.min(), dates.max(), time.grain)
        if time and dates is not None and len(dates)
        else "",
        columns=[*(_column(stack, field) for field in own_fields(entry)), *joined],
        places=[f"[{part.workbook}]{part.table.sheet}!{part.table.box.address}" for part in stack.parts],
        totals=_totals(stack),
        notes=[
            *(f"{j.key} leads to {j.other.name}, whose columns count as its own." for j in entry.joins),
            *dict.fromkeys(note for part in stack.parts for note in part.table.notes),
        ],
    )


def title(entry: Entry) -> str:
    table = entry.stack.parts[0].table
    return next(iter(table.description), table.name or entry.name)


def workbooks(entry: Entry) -> str:
    return wording.listing(dict.fromkeys(part.workbook for part in entry.stack.parts), most=20)


def column_names(entry: Entry) -> list[str]:
    return [field.name for field in own_fields(entry)]


def _column(stack: Stack, field: Field) -> ColumnDescription:
    if field not in _profiles:
        values, is_total = field.load(), stack.dataset.is_total
        values = values if is_total is None else values[~is_total]
        known = values.dropna()
        places = {
            own.at if isinstance(own.at, int) else None for own in stack.columns.get(field.name, ()) if own
        }
        place = places.pop() if len(places) == 1 else None
        column = ColumnDescription(
            name=field.name,
            kind=field.kind,
            unit=_unit(stack, field),
            blanks=len(values) - len(known),
            letters="" if place is None else column_letters(place),
            unread=list(dict.fromkeys(field.skipped.values()))[:5],
        )
        if field.kind == "text":
            counts = np.bincount(known.cat.codes, minlength=len(known.cat.categories))
            column.count = int(np.count_nonzero(counts))
            commonest = np.argsort(-counts, kind="stable")[: min(column.count, MOST_VALUES)]
            column.values = [str(value) for value in known.cat.categories[commonest]]
        elif len(known):
            column.low, column.high = wording.plain(known.min()), wording.plain(known.max())
            if (
                field.kind == "year"
                and (count := known.nunique()) < known.max() - known.min() + 1
                and count <= 8
            ):
                column.count, column.values = count, [f"{year:.0f}" for year in sorted(known.unique())]
        _profiles[field] = column
    return _profiles[field]


def _unit(stack: Stack, field: Field) -> str:
    if callable(field.currency):
        codes = sorted(field.currency().dropna().unique())
        return codes[0] if len(codes) == 1 else f"several currencies ({', '.join(codes)})" if codes else ""
    written = next((own.unit for own in stack.columns.get(field.name, ()) if own), "")
    return field.currency or ("fraction" if field.percent else written)


def _totals(stack: Stack) -> list[str]:
    """The labels that only total rows have."""
    is_total, found = stack.dataset.is_total, list[str]()
    for field in stack.fields.values() if is_total is not None else ():
        if field.kind == "text" and is_total is not None:
            values = field.load()
            found += map(str, values[is_total & ~values.isin(values[~is_total])].dropna().unique())
    return found[:_MOST_TOTALS]
