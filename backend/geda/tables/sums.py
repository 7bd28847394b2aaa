"""Rows whose figures are the sum of their neighbours'."""

from typing import NamedTuple

import numpy as np

from geda.tables.grid import Floats, Indexes, Mask

_REACH = 300  # rows, and earlier totals, that a sum is tried from


class Match(NamedTuple):
    start: int  # the first row that is summed
    parts: int
    columns: Mask  # those that add up
    share: float  # of the row's figures
    exact: bool  # not just within rounding
    digits: float  # how many digits agree, and so how unlikely it is to be chance


class Tally:
    """Running sums of the rows that count, taken from the top while totals are being found."""

    def __init__(self, values: Floats) -> None:
        self.values = np.nan_to_num(values)
        self.steps = _steps(self.values[:500])
        self._independent = _independent(self.values[:500], self.steps)
        self._sums = np.zeros((len(values) + 1, values.shape[1]))
        self._counts = np.zeros(self._sums.shape, np.int32)  # of figures other than 0
        self._done = 0
        self._breaks = [0]

    def skip(self, row: int) -> None:
        """Leave a row out of later sums, and let one start after it."""
        self._advance(row)
        self._sums[row + 1], self._counts[row + 1] = self._sums[row], self._counts[row]
        self._done = row + 1
        self._breaks.append(row + 1)

    def between(self, start: int, row: int) -> Floats:
        self._advance(row)
        sums: Floats = self._sums[row] - self._sums[start]
        return sums

    def match(self, row: int, fewest: int) -> Match | None:
        """The stretch of at least `fewest` rows, ending just above this one, that best adds up to it."""
        self._advance(row)
        starts: Indexes = np.r_[np.arange(row - 1, max(-1, row - _REACH), -1), self._breaks[:-_REACH:-1], 0]
        target = self.values[row]
        parts = self._counts[row] - self._counts[starts]
        errors = np.abs(self._sums[row] - self._sums[starts] - target)
        agree = (errors <= self.slack(target, parts)) & (target != 0) & (parts >= 1)
        score = np.where(parts.max(axis=1, initial=0) >= fewest, agree.sum(axis=1), 0)
        if not score.any():
            return None
        best = int(np.argmax(score))
        telling = agree[best] & (parts[best] >= fewest) & self._independent
        digits = agreeing_digits(target[telling], errors[best][telling])
        share = float(score[best] / np.count_nonzero(target))
        exact = bool((errors[best] <= 1e-9 * np.abs(target))[agree[best]].all())
        return Match(int(starts[best]), int(parts[best].max()), agree[best], share, exact, digits)

    def slack(self, target: Floats, parts: Indexes | int) -> Floats:
        """How far a sum of rounded figures may be off."""
        size = np.abs(target)
        slack: Floats = np.minimum(self.steps * (np.minimum(parts, 8) + 1) / 2, size * 0.002) + size * 1e-9
        return slack

    def _advance(self, row: int) -> None:
        if row > self._done:
            fresh, into = self.values[self._done : row], slice(self._done + 1, row + 1)
            self._sums[into] = self._sums[self._done] + fresh.cumsum(axis=0)
            self._counts[into] = self._counts[self._done] + (fresh != 0).cumsum(axis=0)
            self._done = row


def agreeing_digits(figures: Floats, errors: Floats) -> float:
    """600 counts for one digit and 613 for three. The same figure in two columns counts once."""
    digits: dict[float, float] = {}
    for figure, error in zip(np.abs(figures).tolist(), errors.tolist(), strict=True):
        written = len(f"{figure:.7e}".split("e")[0].replace(".", "").rstrip("0"))
        digits[figure] = written if error <= figure * 1e-9 else min(written, np.log10(figure / error) - 1)
    return sum(digits.values())


def _independent(values: Floats, steps: Floats) -> Mask:
    """A column of shares adds up whenever its column of counts does, so it is no further evidence."""
    independent = np.ones(values.shape[1], bool)
    sizes = np.abs(values).sum(axis=0)
    wholes = values[:, (steps == 1) & (sizes > 0)][:, :20]
    for column in np.flatnonzero(steps < 1) if wholes.size else ():
        scaled = wholes * (sizes[column] / np.abs(wholes).sum(axis=0))
        close = np.abs(scaled - values[:, [column]]) <= max(steps[column], sizes[column] * 1e-4)
        independent[column] = not (close.mean(axis=0) > 0.8).any()
    return independent


def _steps(values: Floats) -> Floats:
    """What each column is rounded to."""
    steps = np.zeros(values.shape[1])
    for decimals in (4, 3, 2, 1, 0):
        steps[(np.abs(values - values.round(decimals)) < 1e-9).all(axis=0)] = 10.0**-decimals
    return steps
