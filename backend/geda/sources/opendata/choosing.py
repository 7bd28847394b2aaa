"""Filters as people write them, "Periods=2015..2018", as a selection that a source can be sent."""

import re
from collections.abc import Sequence
from math import prod
from typing import TypeVar

from geda.errors import GedaError
from geda.sources.opendata.source import Dimension, Member, OpenTable, Selection, Topic
from geda_functions.engine.wording import listing

Named = TypeVar("Named", Dimension, Member, Topic)

_TIME = ("period", "periods", "year", "years")
_TOPICS = ("column", "columns", "topic", "topics")
_YEARS = re.compile(r"(\d{4})?(?:\s*(\.\.|[-–])\s*(\d{4})?)?")
_PART_OF_YEAR = re.compile(r"(\d{4})[- ]?(?:q([1-4])|(0[1-9]|1[0-2]))")


def choose(table: OpenTable, filters: Sequence[str] = ()) -> Selection:
    """Each filter is NAME=VALUE, with | between several values."""
    members: dict[str, list[str]] = {}
    topics: list[str] = []
    for text in filters:
        name, equals, rest = (part.strip() for part in text.partition("="))
        values = [value.strip() for value in rest.split("|") if value.strip()]
        if not (name and equals and values):
            raise GedaError(f"'{text}' is no filter; write it as NAME=VALUE, such as Period=2015..2018.")
        if name.casefold() in _TOPICS:
            topics += [_one(table.topics, value, "figure").key for value in values]
            continue
        timed = [one for one in table.dimensions if one.is_time and name.casefold() in _TIME]
        dimension = timed[0] if timed else _one(table.dimensions, name, "column to filter on")
        keys = [member.key for value in values for member in _members(dimension, value)]
        members[dimension.key] = list(dict.fromkeys([*members.get(dimension.key, ()), *keys]))
    return Selection(members=members, topics=[t.key for t in table.topics if t.key in topics or not topics])


def expected_rows(table: OpenTable, selection: Selection) -> int:
    """Exact where a table has a row for every combination, as those of CBS do."""
    chosen = prod(len(selection.members.get(one.key, one.members)) for one in table.dimensions)
    possible = prod(len(one.members) for one in table.dimensions) or 1
    return max(1, chosen * (table.listing.rows or possible) // possible)


def _members(dimension: Dimension, value: str) -> list[Member]:
    word = value.casefold()
    if word in ("total", "totaal") and (totals := [one for one in dimension.members if one.is_total]):
        return totals
    level = re.fullmatch(r"level (\d)", word)
    if level and (found := [one for one in dimension.members if one.level == int(level[1])]):
        return found
    if dimension.is_time and (_YEARS.fullmatch(word) or _PART_OF_YEAR.fullmatch(word)):
        if found := [member for member in dimension.members if _is_during(member, word)]:
            return found
        first, last = dimension.members[0].label, dimension.members[-1].label
        raise GedaError(f"This table has nothing for {value}; it covers {first} to {last}.")
    return [_one(dimension.members, value, dimension.title)]


def _is_during(member: Member, text: str) -> bool:
    period = member.period
    assert period
    if part := _PART_OF_YEAR.fullmatch(text):
        own = period.quarter if part[2] else period.month
        return (period.year, own) == (int(part[1]), int(part[2] or part[3]))
    years = _YEARS.fullmatch(text)
    assert years
    return int(years[1] or 0) <= period.year <= int((years[3] or 9999) if years[2] else years[1])


def _one(options: Sequence[Named], wanted: str, kind: str) -> Named:
    """By its key, its name, its name without a leading code, or a part that no other name has."""
    word = " ".join(wanted.casefold().split())
    names = [option.label if isinstance(option, Member) else option.title for option in options]
    folded = [name.casefold() for name in names]
    for fits in (
        [word in (option.key.strip().casefold(), own) for option, own in zip(options, folded, strict=True)],
        [word == own.partition(" ")[2] for own in folded],
        [word in own for own in folded],
    ):
        if sum(fits) == 1:
            return options[fits.index(True)]
        if any(fits):
            several = [name for name, fit in zip(names, fits, strict=True) if fit]
            raise GedaError(f"'{wanted}' could be {listing(several, 'or', most=6)}; write one in full.")
    raise GedaError(f"This table has no {kind} '{wanted}'; it has {listing(names, most=8)}.")
