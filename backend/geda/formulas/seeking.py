"""Where a function of one input meets a goal: a wide scan, then Brent's method wherever it crosses."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Literal

# Times the present value.
_FACTORS = (
    0,
    0.001,
    0.01,
    0.05,
    0.1,
    0.25,
    0.4,
    0.55,
    0.7,
    0.85,
    1,
    1.15,
    1.3,
    1.5,
    1.75,
    2,
    2.5,
    3,
    4,
    6,
    10,
    30,
    100,
)
_FAR = (1e3, 1e4, 1e6)
_SHARES = (0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8, 0.9, 0.99, 1)
_MOST = 6


@dataclass(frozen=True)
class Root:
    value: float
    # At a jump the result passes the goal without meeting it. From an edge on, it stays at the goal.
    kind: Literal["exact", "jump", "edge"] = "exact"


@dataclass(frozen=True)
class Solutions:
    roots: list[Root]
    searched: tuple[float, float]
    nearest: tuple[float, float] | None  # the input that came closest, and its result


def solutions(result: Callable[[float], float | None], goal: float, now: float, share: bool) -> Solutions:
    """Values of the input's own sign come first, and a `share` stays within 100%; only if none of those does
    it does the search go further. `result` gives None for an error.
    """

    @cache
    def miss(x: float) -> float:
        return math.nan if (value := result(x)) is None else value - goal

    unit = now or (0.1 if share else 1.0)
    usual = {unit * factor for factor in _FACTORS}
    if share and abs(unit) <= 1:
        usual = {x for x in usual if abs(x) <= 1} | {math.copysign(x, unit) for x in _SHARES}
    wider = usual | {-x for x in usual}
    roots: list[Root] = []
    for points in (
        usual if now else wider,
        wider,
        wider | {s * unit * f for f in (*_FACTORS, *_FAR) for s in (1, -1)},
    ):
        tried = [x + 0.0 for x in sorted(points)]
        if roots := _roots(miss, tried, now, abs(goal)):
            break
    numbers = [x for x in tried if not math.isnan(miss(x))]
    best = min(numbers, key=lambda x: (abs(miss(x)), abs(x - now)), default=None)
    return Solutions(roots, (tried[0], tried[-1]), None if best is None else (best, miss(best) + goal))


def _roots(miss: Callable[[float], float], points: list[float], now: float, size: float) -> list[Root]:
    from scipy.optimize import brentq, minimize_scalar

    points = sorted(
        {
            *points,
            *(
                _edge(lambda x: math.isnan(miss(x)), a, b, 20)[math.isnan(miss(a))]
                for a, b in pairwise(points)
                if math.isnan(miss(a)) != math.isnan(miss(b))
            ),
        }
    )
    # Two solutions can lie between neighbouring points, around a peak that falls short of neither.
    for a, b, c in list(zip(points, points[1:], points[2:], strict=False)):
        side = math.copysign(1, miss(b))
        if 0 < side * miss(b) < min(side * miss(a), side * miss(c)):
            peak = minimize_scalar(
                lambda x, side=side: side * miss(x), bounds=(a, c), options={"maxiter": 25}
            )
            points.append(float(peak.x))
    points = sorted(set(points))
    found: list[Root] = []
    for before, x, after in zip([None, *points], points, [*points[1:], None], strict=False):
        flat = [other is not None and miss(other) == 0 for other in (before, after)]
        if miss(x) == 0 and not any(flat):
            found.append(Root(x))
        elif miss(x) == 0:
            ends = [
                other
                for other, level in zip((before, after), flat, strict=True)
                if other is not None and not level
            ]
            found += [Root(_edge(lambda x: miss(x) == 0, x, other, 50)[0], "edge") for other in ends]
        elif after is not None and miss(x) * miss(after) < 0 and len(found) < _MOST:
            try:
                root = float(brentq(miss, x, after, xtol=1e-13 * max(abs(x), abs(after)), maxiter=200))
            except (ValueError, RuntimeError):  # an error value lies between
                continue
            span = max(abs(miss(x)), abs(miss(after)))
            if abs(miss(root)) <= max(1e-7 * size, min(1e-7 * span, 0.005)):
                found.append(Root(root))
            elif abs(miss(root)) <= span:  # more would be a division by nothing
                found.append(Root(root, "jump"))
    if not found and all(miss(x) == 0 for x in points):
        return [Root(now, "edge")]
    return [root for root in found if root.kind != "jump"] or found


def _edge(test: Callable[[float], bool], a: float, b: float, steps: int) -> tuple[float, float]:
    """Two close values between which the test's answer changes, the first on the side of `a`."""
    for _ in range(steps):
        middle = (a + b) / 2
        a, b = (middle, b) if test(middle) == test(a) else (a, middle)
    return a, b
