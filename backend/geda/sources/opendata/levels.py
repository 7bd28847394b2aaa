"""Which members of a dimension add up to its total. Sources do not say, so the figures are asked."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from geda.sources.opendata.source import Dimension, Member, OpenTable, Row, Selection, Topic
from geda_functions.levels import adds_up

Figures = NDArray[np.float64]  # a row for each member, a column for each sampled topic and period

_TOPICS, _PERIODS = 6, 3
_UNEXPLAINED = 0.005  # of a total, beyond rounding: those whose category is unknown


def mark_levels(table: OpenTable, fetch: Callable[[Selection], Iterable[Row]]) -> None:
    """Sets each member's level from one small slice for each dimension."""
    topics = [t for t in table.topics if not t.is_text and adds_up(f"{t.title} {t.unit}")][:_TOPICS]
    for dimension in table.dimensions:
        total = next((member for member in dimension.members if member.is_total), None)
        if total is None:
            continue
        total.level = 0
        if topics and len(dimension.members) > 1:
            figures, steps = _sample(table, dimension, topics, fetch)
            for level, places in enumerate(_breakdowns(dimension.members, figures, steps), 1):
                for place in places:
                    dimension.members[place].level = level


def _sample(
    table: OpenTable, dimension: Dimension, topics: list[Topic], fetch: Callable[[Selection], Iterable[Row]]
) -> tuple[Figures, Figures]:
    """The figures with every other dimension at its total, and the step that each column is rounded to."""
    members = {}
    for other in table.dimensions:
        if other.is_time:
            some = other.members[:: max(1, len(other.members) // _PERIODS)][: _PERIODS - 1]
            members[other.key] = list({member.key: 0 for member in [*some, other.members[-1]]})
        elif other is not dimension:
            members[other.key] = [max(other.members, key=lambda member: member.is_total).key]
    at, width = table.dimensions.index(dimension), len(table.dimensions)
    places = {member.key: place for place, member in enumerate(dimension.members)}
    slices: dict[object, Figures] = defaultdict(lambda: np.full((len(places), len(topics)), np.nan))
    for row in fetch(Selection(members=members, topics=[topic.key for topic in topics])):
        values = [value if isinstance(value, int | float) else np.nan for value in row[width:]]
        slices[*row[:at], *row[at + 1 : width]][places[str(row[at])]] = values
    steps = np.tile([10.0 ** -(topic.decimals or 0) for topic in topics], len(slices))
    return np.hstack([np.empty((len(places), 0)), *slices.values()]), steps


def _breakdowns(members: Sequence[Member], figures: Figures, steps: Figures) -> list[list[int]]:
    """Sets of members that each add up to the total, the coarsest first."""
    whole = next(figures[place] for place, member in enumerate(members) if member.is_total)
    groups = defaultdict(list)
    for place, member in enumerate(members):
        if not member.is_total:
            groups[member.group].append(place)

    def is_whole(places: list[int]) -> bool:
        gap = np.abs(np.nansum(figures[places], axis=0) - whole)
        close = gap <= _UNEXPLAINED * np.abs(whole) + _rounding(len(places), steps)
        telling = np.abs(whole) > 10 * _rounding(len(places), steps)
        return bool(telling.any() and close[telling].mean() > 0.5)

    everyone = [place for places in groups.values() for place in places]
    if is_whole(everyone):
        return [everyone]
    found = [places for places in groups.values() if is_whole(places)]
    for places in () if found else [*groups.values(), sorted(everyone)]:
        for option in _outline(places, figures, steps):
            # A member has one level, so a breakdown that shares members with another is not offered.
            if is_whole(option) and not any(set(option) & set(other) for other in found):
                found.append(option)
    return sorted(found, key=len)


def _outline(places: list[int], figures: Figures, steps: Figures) -> list[list[int]]:
    """Where members are followed by their own parts: the outermost members, and the innermost."""
    outer: list[int] = []
    parents = set()
    for place in reversed(places):
        own = figures[place]
        known = np.abs(own) > 10 * steps
        sums = np.nancumsum(figures[outer[:200]], axis=0)
        counts = np.arange(1, len(sums) + 1)[:, None]
        fits = (np.abs(sums - own) <= _rounding(counts, steps))[:, known].all(axis=1) & known.any()
        if fits.any():
            parents.add(place)
            del outer[: int(np.argmax(fits)) + 1]
        outer.insert(0, place)
    return [outer, [place for place in places if place not in parents]]


def _rounding(count: int | NDArray[np.int_], steps: Figures) -> Figures:
    """How far rounding each of that many figures may move their sum."""
    return np.asarray((np.sqrt(count) + 0.01) * steps)
