"""Ledgers, lined up with their budget, forecast or last year on the dimensions and months that they share."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pandas as pd

from geda.catalog import concepts
from geda.catalog.catalog import Catalog
from geda.catalog.spellings import usual_spellings
from geda.closing import terms
from geda.closing.books import AMOUNT, BLANK, COLUMN, DAY, FLIP, MONTH, MONTHS, ORIGIN, Books, Item, Side
from geda.closing.finding import kinds
from geda.closing.finding.tables import Table, Version, labels_of
from geda.closing.months import Span, block_of, span_in
from geda.closing.terms import ACTUAL, PRIOR_YEAR, Kind
from geda.sheets import Sheet
from geda.tables.text import fold
from geda_functions.dataset import NO_YEAR
from geda_functions.engine import wording

_MOST_LABELS = 5_000  # of a dimension
_SCALE = re.compile(r"(?i)\b(thousands|millions|[kmt]eur|[km]usd)\b|['’£$€ (]000s?\b|[£$€][km]\b")
_ALL = "All"

Pairs = dict[str, str]  # a column of the other table → the ledger's


def ledgers_in(
    catalog: Catalog, taken: frozenset[Sheet], year_start: int, told: Mapping[str, Kind], alone: bool
) -> list[Books]:
    return _ledgers(catalog, taken, year_start, tuple(told.items()), alone)


@lru_cache(maxsize=6)
def _ledgers(
    catalog: Catalog,
    taken: frozenset[Sheet],
    year_start: int,
    told: tuple[tuple[str, Kind], ...],
    alone: bool,
) -> list[Books]:
    entries = [
        entry
        for entry in catalog.entries.values()
        if not entry.stack.is_aside
        and entry.stack.dataset.levels is None
        and not any(part.sheet in taken for part in entry.stack.parts)
    ]
    lists = [part for entry in entries for part in entry.stack.parts if not part.table.unpivoted]
    years = {
        part.workbook_id: part.metadata.first_year or 0
        for part in sorted(lists, key=lambda own: len(own.table.rows))
    }
    tables = [Table(entry, years.get(entry.stack.parts[0].workbook_id, 0)) for entry in entries]
    actuals = [table for table in tables if any(own.version == ACTUAL for own in table.versions)]
    others: dict[Table, list[tuple[Table, Pairs]]] = {table: [] for table in actuals}
    for table in (table for table in tables if table.versions and table not in actuals):
        single = [
            own for own in actuals if len(own.versions) == 1 or not _has(own, table.versions[0].version)
        ]
        fits = [(own, pairs) for own in single if (pairs := _pairs(own, table)) is not None]
        for own, pairs in fits:
            if _rank(own, pairs) == max(_rank(*one) for one in fits):
                others[own].append((table, pairs))
    return [
        _books(table, others[table], year_start, dict(told))
        for table in actuals
        if others[table] or len(table.versions) > 1 or alone
    ]


def _has(table: Table, version: str) -> bool:
    return any(own.version == version for own in table.versions)


def _rank(table: Table, pairs: Pairs) -> tuple[int, bool, bool]:
    return len(pairs), table.versions[0].is_named, table.stack.dataset.time is not None


def _pairs(ledger: Table, other: Table) -> Pairs | None:
    """Columns go together by their labels, whatever their headers. None where the tables are unrelated."""

    def labels(table: Table, apart_from: Table) -> dict[str, set[str]]:
        found = {
            name: labels_of(field).cat.categories
            for name, field in table.texts([apart_from.entry.name]).items()
        }
        return {
            name: set(map(fold, own)) - {BLANK} for name, own in found.items() if 0 < len(own) <= _MOST_LABELS
        }

    ours, theirs = labels(ledger, other), labels(other, ledger)
    scores = [
        (len(a & b) / len(a | b) + 0.3 * (fold(name) == fold(own)), name, own)
        for name, a in theirs.items()
        for own, b in ours.items()
        if a & b and (2 * len(a & b) >= min(len(a), len(b)) or fold(name) == fold(own))
    ]
    pairs: Pairs = {}
    for _, name, own in sorted(scores, reverse=True):
        if name not in pairs and own not in pairs.values():
            pairs[name] = own
    by_month_only = not theirs and other.stack.dataset.time and ledger.stack.dataset.time
    return {name: pairs[name] for name in theirs if name in pairs} if pairs or by_month_only else None


def _books(
    ledger: Table, others: Sequence[tuple[Table, Pairs]], year_start: int, told: Mapping[str, Kind]
) -> Books:
    tables = [ledger, *(table for table, _ in others)]
    names = [table.entry.name for table in tables]
    ours = {name: labels_of(field) for name, field in ledger.texts(names).items()}
    versions = sorted(ledger.versions, key=lambda own: own.version != ACTUAL)
    sides, aliases, notes = [ledger.side(own, ours) for own in versions], Pairs(), []
    for table, pairs in others:
        theirs = {}
        for name, field in table.texts(names).items():
            if name in pairs:
                theirs[pairs[name]] = _spelled_like(labels_of(field), ours[pairs[name]])
            elif name not in ours:
                theirs[name] = labels_of(field)
        versions += table.versions
        sides += [table.side(own, theirs) for own in table.versions]
        aliases |= {name: own for name, own in pairs.items() if name != own}
    sides = _with_derived(sides)
    shared = [name for name in sides[0].texts if all(name in side.texts for side in sides)]
    shared = [name for name in shared if name not in ledger.stack.facts or others]
    if not others:  # a journal number or a remark is nothing to add up by
        most = max(30, len(sides[0].figures) // 2) if ledger.stack.dataset.time else _MOST_LABELS
        shared = [
            name for name in shared if sides[0].figures[name].nunique() <= most and not _is_remark(name)
        ]
    sides, year_start = _on_one_calendar(sides, versions, year_start)
    line, by_name = kinds.line_dimension(sides, shared)
    shared = [name for name in shared if name == line or not (line and _says_the_same(sides, name, line))]
    if line is None:
        line, sides = _ALL, [replace(side, figures=side.figures.assign(**{_ALL: names[0]})) for side in sides]
    about = [text for table in tables for text in table.names]
    about += [name for own in versions for name, _ in own.columns]
    about += [name for name in ours if terms.PAYEES.search(fold(name))]
    lines, words = kinds.lines_of(sides, line, by_name, " ".join(about), told)
    totals, roles = kinds.totals_of(lines, words)
    if memo := [item.label for item in lines.values() if item.is_memo]:
        notes.append(f"Balance sheet accounts are left out of totals: {wording.listing(memo, most=4)}.")
    for name in shared:
        if alike := usual_spellings(pd.Series(pd.Categorical(_labels(sides, name)))):
            notes.append(f"{name} has spellings that may be one name: {wording.listing(alike, most=4)}.")
    notes += _unfinished(sides[0])
    currency, trouble = _currency(versions)
    keys = [(side.version, side.view) for side in sides]
    if len(set(keys)) < len(keys):
        trouble = f"{wording.listing(names[1:])} hold the same version; close or hide all but one."
    for side in (side for side in sides if side.version != ACTUAL and len(side.origins) > 1):
        held = side.figures[[*shared, MONTH, ORIGIN]].drop_duplicates()
        if held.duplicated([*shared, MONTH]).any():
            places = wording.listing(
                f"{side.origins[at].sheet.name} in {side.origins[at].workbook}"
                for at in held[ORIGIN].unique()
            )
            trouble = (
                f"{places} each have a {side.version.lower()} for the same things; close or hide all but one."
            )
    if len({any(map(_SCALE.search, table.names)) for table in tables}) > 1:
        trouble = f"{wording.listing(names)} are not all in the same unit, as their titles say."
    return Books(
        name=names[0],
        title=", ".join(ledger.stack.parts[0].table.description[:2]) or names[0],
        sides=[_as_positive(side, line, lines) for side in sides],
        dimensions=shared,
        line=line,
        lines=lines,
        totals=totals,
        roles=roles,
        aliases=aliases,
        measure=versions[0].columns[0][0] if len(versions[0].columns) == 1 else "Amount",
        tables=len(tables),
        currency=currency,
        year_start=year_start,
        notes=list(dict.fromkeys([*(note for table in tables for note in table.notes), *notes])),
        trouble=next((table.trouble for table in tables if table.trouble), trouble),
    )


def _unfinished(side: Side) -> list[str]:
    """A last month that stops well before the others do would look like a saving."""
    ends = side.figures.groupby(MONTH)[DAY].max().dropna()
    if len(ends) < 2 or ends.iloc[-1].day > ends.iloc[:-1].dt.day.min() - 10:
        return []
    return [f"{side.table} stops on {ends.iloc[-1].date()}, so its last month may not be complete."]


def _says_the_same(sides: Sequence[Side], name: str, other: str) -> bool:
    """As an account's code and its name do."""
    pairs = pd.concat(
        side.figures[[name, other]].drop_duplicates().astype(object) for side in sides
    ).drop_duplicates()
    return pairs[name].is_unique and pairs[other].is_unique and bool(terms.LINE_HEADERS.search(fold(name)))


def _is_remark(name: str) -> bool:
    return "description" in concepts.header_concepts(name) and not terms.LINE_HEADERS.search(fold(name))


def _labels(sides: Sequence[Side], name: str) -> list[str]:
    return list(dict.fromkeys(label for side in sides for label in side.figures[name].unique()))


def _spelled_like(labels: pd.Series, model: pd.Series) -> pd.Series:
    spelled = {fold(label): label for label in model.cat.categories}
    return labels.map(lambda label: spelled.get(fold(label), label)).astype("category")


def _with_derived(sides: Sequence[Side]) -> list[Side]:
    """A column that follows from a shared one, as an account's type does, is given to the sides that
    lack it.
    """
    sides = list(sides)
    keys = [name for name in sides[0].texts if all(name in side.texts for side in sides)]
    for side in list(sides):
        for name in (name for name in side.texts if not all(name in own.texts for own in sides)):
            header = fold(name)
            is_grouping = side.version != ACTUAL or not (terms.PAYEES.search(header) or _is_remark(name))
            for key in keys if is_grouping and side.figures[name].nunique() <= _MOST_LABELS else ():
                pairs = side.figures[[key, name]].drop_duplicates().astype(object)
                if (
                    pairs[key].is_unique
                    and len(pairs) > 1
                    and (side.version != ACTUAL or len(side.figures) > len(pairs))
                ):
                    known = dict(pairs.to_numpy())
                    sides = [own if name in own.texts else _given(own, name, key, known) for own in sides]
                    break
    return sides


def _given(side: Side, name: str, key: str, known: Mapping[str, str]) -> Side:
    is_its_name = len(set(known.values())) == len(known)  # then a code without one stands for itself
    labels = (
        side.figures[key].map(lambda own: known.get(own, own if is_its_name else BLANK)).astype("category")
    )
    return replace(side, figures=side.figures.assign(**{name: labels}))


def _on_one_calendar(
    sides: Sequence[Side], versions: Sequence[Version], year_start: int
) -> tuple[list[Side], int]:
    """Gives a year to months that have none, and a period to a budget that has none."""
    sides = [_titled(side, own, year_start) for side, own in zip(sides, versions, strict=True)]
    now = sides[0].covered
    sides = [_in_order(side, now) for side in sides]
    now = sides[0].covered
    planned = next((side.covered for side in sides if side.version == terms.BUDGET), None)
    if planned and planned.length == 12:
        year_start = planned.first % 12 + 1
    for number, (side, own) in enumerate(zip(list(sides), versions, strict=True)):
        figures, span = side.figures, side.covered
        if now is None or (number == 0 and span):
            continue
        year = block_of(now.last, 12, year_start)
        if span is None or (span.length == 12 and (figures[MONTHS] == 12).all() and span.within(year)):
            figures = figures.assign(**{MONTH: float(year.first), MONTHS: 12})
            if any("monthly" in fold(name) or "per month" in fold(name) for name, _ in own.columns):
                figures = pd.concat([figures.assign(**{MONTH: float(m), MONTHS: 1}) for m in year.months])
        elif side.version == PRIOR_YEAR and span != now and span.first < year.first:
            figures = figures.assign(**{MONTH: figures[MONTH] + 12})
        sides[number] = replace(side, figures=figures)
    return sides, year_start


def _titled(side: Side, own: Version, year_start: int) -> Side:
    """A table without dates holds for the period in its title."""
    if own.table.stack.dataset.time in own.table.stack.columns or (
        (side.figures[MONTHS] < 12).all() and side.covered
    ):
        return side
    if ("Year" not in own.table.stack.facts and side.covered) or own.table.stack.varying_facts.count("Year"):
        return side
    span = next((span for name in own.table.names if (span := span_in(name, year_start))), None)
    if span is None:
        return side
    year = block_of(span.last, 12, year_start)
    span = year if side.view == "year" else Span(year.first, span.last) if side.view else span
    return replace(side, figures=side.figures.assign(**{MONTH: float(span.first), MONTHS: span.length}))


def _in_order(side: Side, now: Span | None) -> Side:
    """Months across the columns run on from the first: April to March ends in the next year."""
    figures, span = side.figures, side.covered
    if span is None or now is None or span.length > 12:
        return side
    months = figures.groupby(COLUMN)[MONTH].first()
    wraps = len(months) > 2 and months.iloc[-1] < months.iloc[0]
    wraps = wraps and (np.diff(months) % 12 < 4).all()
    if wraps:
        figures = figures.assign(**{MONTH: figures[MONTH] + 12 * (figures[MONTH] < months.iloc[0])})
    if side.version != ACTUAL and (wraps or span.first // 12 == NO_YEAR or now.first // 12 == NO_YEAR):
        figures = figures.assign(**{MONTH: figures[MONTH] + 12 * ((now.last - figures[MONTH].min()) // 12)})
    return replace(side, figures=figures)


def _as_positive(side: Side, line: str, lines: Mapping[str, Item]) -> Side:
    """A ledger may keep its income as credits, or a budget its costs as negative numbers."""
    figures = side.figures
    sums = figures.groupby(line, observed=True)[AMOUNT].sum()
    for kind in ("income", "cost"):
        own = [label for label in sums.index if lines[label].kind == kind]
        if own and sums[own].sum() < 0:
            turn = np.where(figures[line].isin(own), -1.0, 1.0)
            figures = figures.assign(**{AMOUNT: figures[AMOUNT] * turn, FLIP: figures[FLIP] * turn})
    return replace(side, figures=figures)


def _currency(versions: Sequence[Version]) -> tuple[str | None, str]:
    def codes() -> Iterator[str]:
        for own in versions:
            for name, _ in own.columns:
                code = own.table.stack.fields[name].currency
                yield from code().dropna().unique() if callable(code) else filter(None, [code])

    found = list(dict.fromkeys(codes()))
    trouble = f"These figures are in {wording.listing(found)}; convert them to one currency first."
    return next(iter(found), None), trouble * (len(found) > 1)
