"""Timing two things against each other, and checking that what was timed is right."""

import math
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from statistics import median
from typing import Any, TypeVar

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Effort:
    shrink: int = 1  # divides every table's size
    rounds: int = 5


@dataclass(frozen=True)
class Figure:
    work: str
    measured: str
    baseline: str
    outcome: str
    target: str
    met: bool


def timed(work: Callable[[], _Result]) -> tuple[float, _Result]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def medians(rounds: Iterable[Iterable[float]]) -> list[float]:
    """Each round times every side once, so that a busy moment falls on all of them alike."""
    return [median(side) for side in zip(*rounds, strict=True)]


def spoken(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.{int(seconds < 0.1)}f} ms"


def ratio(work: str, ours: float, baseline: str, theirs: float, most: float) -> Figure:
    times = ours / theirs
    return Figure(
        work, spoken(ours), f"{baseline}: {spoken(theirs)}", f"{times:.2f}×", f"{most}×", times <= most
    )


def agrees(found: Any, expected: Any) -> bool:
    if hasattr(expected, "items"):
        same_labels = isinstance(found, dict) and set(found) == set(expected.keys())
        return same_labels and all(agrees(found[label], value) for label, value in expected.items())
    return isinstance(found, int | float) and math.isclose(found, expected, rel_tol=1e-9)


def figures_in(answer: Mapping[str, Any]) -> Any:
    """The value of an answer given as JSON, or its table as label → figure."""
    if answer["value"] is None and answer["table"]:
        return {row[0]: row[1] for row in answer["table"]["rows"]}
    return answer["value"]


def check(answer: Mapping[str, Any], expected: Any) -> None:
    assert agrees(figures_in(answer), expected), f"Wrong: {answer['text']} Expected: {expected}"
