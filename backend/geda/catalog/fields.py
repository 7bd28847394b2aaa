"""The columns of stacked tables, and what their names and titles say, as the fields of one dataset."""

import re
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
import pandas as pd

from geda.catalog import concepts, places
from geda.catalog.parts import Part
from geda.catalog.spellings import usual_spellings
from geda.catalog.tidiness import untidy_cells
from geda.catalog.words import name_words
from geda.tables.numbers import SHARED_SIGNS
from geda.tables.table import Column
from geda.tables.text import fold
from geda_functions.dataset import NO_YEAR, Field, Grain, Kind, Loader
from geda_functions.levels import adds_up

PERIOD = "Period"
_PER = re.compile(r"(?i)^\w{3,}/(?!wk|week|mo|mth|day|yr|year)[a-z]{2}|\(/[0-9]+\)")


def stacked_field(name: str, parts: Sequence[Part], columns: Sequence[Column | None]) -> Field:
    """`columns` has each part's own column, or None where it lacks one."""
    present = [column for column in columns if column]
    first = present[0]
    starts = np.cumsum([0, *(len(part.table.frame) for part in parts)])

    def loader(reading: str | None) -> Loader:
        def piece(part: Part, column: Column | None) -> pd.Series:
            if column is None:
                blank = {"text": object, "date": "datetime64[s]"}.get(first.kind, float)
                return pd.Series(None, index=part.table.frame.index, dtype=blank)
            return column.readings.get(reading or "", part.table.frame[column.name])

        if len(parts) == 1 and (coded := parts[0].table.coded.get(first.name)):
            return cache(lambda: _categorical(coded.codes, coded.array))
        return cache(lambda: _joined(list(map(piece, parts, columns)), first.kind))

    header = next((column.name for column in present if concepts.bare_name(column.name) == name), first.name)
    percent = any(column.percent for column in present)
    identifier = is_identifier(name) or (columns[0] is not None and _numbers_rows(parts[0], first))
    lacking = [part.workbook if column is None else None for part, column in zip(parts, columns, strict=True)]
    load = loader(None)
    return Field(
        name=name,
        kind=first.kind,
        load=load,
        spellings=cache(lambda: usual_spellings(load())) if first.kind == "text" else None,
        header=header,
        currency=_currency(parts, columns) if first.kind == "number" and not percent else None,
        percent=percent,
        additive=first.kind == "number"
        and not percent
        and not identifier
        and (_adds_up(name) or _prices_whole_rows(name, parts[0]))
        and (parts[0].table.levels is None or adds_up(header)),
        identifier=identifier,
        cells=cache(lambda: np.concatenate([p.table.rows + n * 2**21 for n, p in enumerate(parts)]))
        if first.repeated
        else None,
        grain=max((column.grain for column in present), key=("day", "month", "quarter").index),
        skipped={
            int(start) + row: text
            for start, column in zip(starts, columns, strict=False)
            for row, text in (column.skipped.items() if column else ())
        },
        untidy=cache(lambda: untidy_cells(parts, columns)),
        readings={reading: loader(reading) for column in present for reading in column.readings},
        absent=for_each_part(parts, lacking, "text") if any(lacking) else None,
    )


def for_each_part(parts: Sequence[Part], values: Sequence[object], kind: Kind) -> Loader:
    """One value for all rows of each part."""
    sizes = [len(part.table.frame) for part in parts]

    def load() -> pd.Series:
        own = pd.Categorical(values) if kind == "text" else np.array(values, dtype=float)
        return pd.Series(own.repeat(sizes))

    return cache(load)


def period_field(fields: Mapping[str, Field], last_years: Loader | None) -> Field | None:
    """One date for each row, from its year, quarter and month."""
    found = {field.kind: field for field in reversed(list(fields.values()))}
    year, quarter, month = (found.get(kind) for kind in ("year", "quarter", "month"))
    finest = month or quarter or year
    if finest is None:
        return None
    grain: Grain = "month" if month else "quarter" if quarter else "year"

    def load() -> pd.Series:
        months = month.load() if month else quarter.load() * 3 - 2 if quarter else 1
        return _dates(year.load() if year else NO_YEAR, months)

    def until() -> pd.Series:
        assert last_years
        return _dates(last_years() + 1, 1) - pd.Timedelta(days=1)

    name = PERIOD if PERIOD not in fields else f"{PERIOD} (date)"
    ends = cache(until) if last_years and grain == "year" else None
    made_of = tuple(field.name for field in (year, quarter, month) if field)
    return Field(name, "date", cache(load), additive=False, grain=grain, until=ends, made_of=made_of)


def _dates(years: pd.Series | int, months: pd.Series | int) -> pd.Series:
    numbers = np.asarray((years - 1970) * 12 + months - 1, dtype=float)
    dates = np.nan_to_num(numbers).astype("int64").astype("datetime64[M]").astype("datetime64[s]")
    return pd.Series(dates).mask(np.isnan(numbers))


def _joined(pieces: list[pd.Series], kind: Kind) -> pd.Series:
    values = pd.concat(pieces, ignore_index=True) if len(pieces) > 1 else pieces[0]
    if kind != "text":
        return values
    codes, names = pd.factorize(values.to_numpy(dtype=object))
    if len(pieces) > 1:  # one file may write WOOD where another has Wood
        merged, _ = pd.factorize(np.array([fold(name) for name in names], dtype=object))
        names = names[np.unique(merged, return_index=True)[1]]
        codes = np.append(merged, -1)[codes]
    return _categorical(codes, names)


def _categorical(codes: np.ndarray, names: np.ndarray) -> pd.Series:
    return pd.Series(pd.Categorical.from_codes(codes, pd.Index(names, dtype=object), validate=False))


def _numbers_rows(part: Part, column: Column) -> bool:
    """A first column of whole numbers that rise one by one is a ticket or line number, as is one of codes."""
    if column.kind == "text" and column is part.table.columns[0]:
        return bool(
            part.table.frame[column.name]
            .iloc[:20]
            .dropna()
            .str.fullmatch(r"[A-Za-z]{0,5}[-_/#]?[0-9][-0-9/]+")
            .all()
        )
    if (
        column.kind != "number"
        or column is not part.table.columns[0]
        or "rank" in concepts.header_concepts(column.name)
    ):
        return False
    steps = np.diff(part.table.frame[column.name].to_numpy()[:200])
    return (
        len(steps) >= 2
        and bool((steps > 0).all() and np.median(steps) == 1)
        and not concepts.header_concepts(column.name) & {"year", "age"}
    )


def _adds_up(name: str) -> bool:
    words, meanings = set(name_words(name)), concepts.header_concepts(name)
    if "%" in words or words & concepts.HEADER_WORDS["level"] or name.casefold() in ("year", "week"):
        return False
    if "share" in name.casefold().split() or _PER.search(name):
        return False  # Market Share, Cost/Seat and Mark (/100), but not Shares or Balance O/S
    return "total" in words or not (meanings & concepts.LEVELS or is_identifier(name))


def _prices_whole_rows(name: str, part: Part) -> bool:
    """Job Price, in a table of jobs, is what the whole job came to."""
    words = name_words(name)
    goods = (
        concepts.header_concepts(words[0]) & {"product", "material", "quantity", "like ticket"}
        if words
        else ()
    )
    return (
        words[1:] == ("price",)
        and words[0] in name_words(part.table.sheet)
        and not goods
        and words[0] != "list"
    )


def is_identifier(name: str) -> bool:
    words = name_words(name)
    marks = concepts.HEADER_WORDS["identifier"] | {"#"}
    return bool(words) and (
        words[0] == "unnamed"
        or (words[-1] in marks and (1 < len(words) < 4 or words[-1] not in ("number", "no")))
    )


def _has_unit(header: str) -> bool:
    """Planned (mins) is no money, whatever else is planned in pounds."""
    unit = header.removeprefix(concepts.without_unit(header))
    return bool(
        concepts.header_concepts(unit.strip(" ()")) & {"minutes", "hours", "days", "quantity", "distance"}
    )


def _currency(parts: Sequence[Part], columns: Sequence[Column | None]) -> str | Loader | None:
    def of(part: Part, column: Column | None) -> str | None:
        if column is None:
            return None
        meanings = concepts.header_concepts(column.name)
        # Beside a column that shows its currency, figures without a header that show none are something else.
        is_stated = any(map(places.currency_in, (part.table.name, part.table.sheet, *part.table.description)))
        is_bare = not is_stated and any(own.currency for own in part.table.columns)
        money = (meanings & concepts.MONEY if column.named else not is_bare) and not meanings & {
            "quantity",
            "percent",
            "hours",
            "days",
            "minutes",
            "year",
            "distance",
            "like registration",
        }
        money = money and not _has_unit(column.name)
        stated = places.currency_in(column.name)
        if (
            stated == "USD"
            and "$" in column.name
            and part.metadata.currency in ("CAD", "AUD", "NZD", "SGD", "HKD")
        ):
            stated = part.metadata.currency
        if part.metadata.currency in SHARED_SIGNS.get(column.currency or "", ()):
            return stated or part.metadata.currency
        return stated or column.currency or (part.metadata.currency if money else None)

    codes = list(map(of, parts, columns))
    different = {code for code, column in zip(codes, columns, strict=True) if column}
    return different.pop() if len(different) == 1 else for_each_part(parts, codes, "text")
