"""Pairs the entries of two lists by amount and date: one to one first, then one to several."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

MOST_PARTS = 4  # in a match of one to several, unless they share a reference or a day
_MOST_CANDIDATES, _MOST_WEIGHED = 16, 400


@dataclass(frozen=True)
class Entry:
    number: int
    cents: int
    day: int
    marks: frozenset[str] = frozenset()  # the words and codes of its reference and description


@dataclass(frozen=True)
class Match:
    first: Sequence[Entry]
    second: Sequence[Entry]

    @property
    def difference(self) -> int:
        return sum(own.cents for own in self.first) - sum(own.cents for own in self.second)


def matches(first: Sequence[Entry], second: Sequence[Entry], days: int, cents: int) -> list[Match]:
    """Each entry is in at most one. Exact amounts go before those within `cents`."""
    found = list(_same_amounts(first, second, days))
    for slack in dict.fromkeys((0, cents)):
        for is_turned in (False, True):
            ones, others = _rest(first, second, found)[:: -1 if is_turned else 1]
            if slack and not is_turned:
                found += _near_amounts(ones, others, days, slack)
                ones, others = _rest(first, second, found)
            for one, several in _sums(ones, others, days, slack):
                found.append(Match(several, [one]) if is_turned else Match([one], several))
    return found


def _rest(
    first: Sequence[Entry], second: Sequence[Entry], found: Sequence[Match]
) -> tuple[list[Entry], list[Entry]]:
    ours = {own.number for match in found for own in match.first}
    theirs = {own.number for match in found for own in match.second}
    return [own for own in first if own.number not in ours], [
        own for own in second if own.number not in theirs
    ]


def _same_amounts(first: Sequence[Entry], second: Sequence[Entry], days: int) -> Iterator[Match]:
    by_amount = defaultdict[int, tuple[list[Entry], list[Entry]]](lambda: ([], []))
    for side, entries in enumerate((first, second)):
        for entry in sorted(entries, key=lambda own: own.day):
            by_amount[entry.cents][side].append(entry)
    for ones, others in by_amount.values():
        if 1 < len(ones) * len(others) <= _MOST_WEIGHED**2:
            yield from _best_pairs(ones, others, days)
            continue
        at = 0
        for one in ones:
            while at < len(others) and others[at].day < one.day - days:
                at += 1
            if at < len(others) and others[at].day <= one.day + days:
                yield Match([one], [others[at]])
                at += 1


def _best_pairs(ones: Sequence[Entry], others: Sequence[Entry], days: int) -> Iterator[Match]:
    """As many pairs as can be; among those, the ones that share most words and lie closest."""
    from scipy.optimize import linear_sum_assignment

    gaps = np.abs(np.subtract.outer([own.day for own in ones], [own.day for own in others]))
    costs = np.where(gaps <= days, gaps / (days + 1), 1e6)
    for a, b in zip(*np.nonzero(gaps <= days), strict=True):
        costs[a, b] -= len(ones[a].marks & others[b].marks)
    for a, b in zip(*linear_sum_assignment(costs), strict=True):
        if gaps[a, b] <= days:
            yield Match([ones[a]], [others[b]])


def _near_amounts(ones: Sequence[Entry], others: Sequence[Entry], days: int, cents: int) -> list[Match]:
    others = sorted(others, key=lambda own: own.cents)
    amounts, pairs = np.array([own.cents for own in others]), []
    for one in ones:
        low, high = np.searchsorted(amounts, [one.cents - cents, one.cents + cents + 1])
        near = [
            own for own in others[low:high] if abs(own.day - one.day) <= days and own.cents * one.cents > 0
        ]
        pairs += [
            ((-len(one.marks & own.marks), abs(one.cents - own.cents), abs(one.day - own.day)), one, own)
            for own in near
        ]
    found, ours, theirs = [], set(), set()
    for _, one, other in sorted(pairs, key=lambda pair: pair[0]):
        if one.number not in ours and other.number not in theirs:
            found.append(Match([one], [other]))
            ours.add(one.number)
            theirs.add(other.number)
    return found


def _sums(
    ones: Sequence[Entry], others: Sequence[Entry], days: int, cents: int
) -> Iterator[tuple[Entry, list[Entry]]]:
    """Only where there is just one way to make up the amount: among many entries, some sum fits by chance."""
    by_day = defaultdict[int, dict[int, Entry]](dict)
    for other in others:
        by_day[other.day][other.number] = other
    for one in ones:
        daily = [
            list(by_day[day].values()) for day in range(one.day - days, one.day + days + 1) if by_day.get(day)
        ]
        near = [own for entries in daily for own in entries]
        groups = [*([own for own in near if mark in own.marks] for mark in sorted(one.marks)), *daily]
        fitting = [
            own for own in groups if len(own) > 1 and abs(sum(e.cents for e in own) - one.cents) <= cents
        ][:1]
        smaller = [own for own in near if 0 < own.cents * np.sign(one.cents) < abs(one.cents)]
        for count in range(2, MOST_PARTS + 1) if len(smaller) <= _MOST_CANDIDATES else ():
            fitting = fitting or [
                list(own)
                for own in combinations(smaller, count)
                if abs(sum(e.cents for e in own) - one.cents) <= cents
            ]
        if len({tuple(sorted(e.cents for e in own)) for own in fitting}) == 1:
            for own in fitting[0]:
                del by_day[own.day][own.number]
            yield one, fitting[0]
