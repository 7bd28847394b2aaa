"""Formulas on the source's own cells for a figure of the books."""

from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from geda.closing.books import BLANK, COLUMN, FLIP, MONTH, MONTHS, ORIGIN, ROW, Origin
from geda.closing.cuts import VALUE, WEIGHT, Cut
from geda.closing.pack.page import Figure, quoted, start_of
from geda.closing.timing import Timed
from geda.edits.charting import absolute
from geda.formulas.references import letters, prefix
from geda.sheets import Box

_LONGEST, _MOST_ROWS = 8_000, 600  # characters of a formula, and rows whose cells it names
Labels = Mapping[str, tuple[str, str]]  # a dimension → its label, and the report's cell that holds it


def figure_of(
    cut: Cut, timed: Timed, figures: pd.DataFrame, home: str, labels: Labels | None = None
) -> Figure:
    """`figures` are the cut's for those labels. A formula can read only the workbook `home`.

    First comes one that finds its rows by their labels and dates, so that it survives sorting and takes
    in new rows. Then one that names the cells.
    """
    side, value = timed.side, round(float(figures[VALUE].sum()), 8)
    dated = side.covered is not None and timed.span is not None
    used = set(figures[ORIGIN]) or {
        number for number, own in enumerate(side.origins) if own.workbook_id == home
    }
    if not used or any(side.origins[number].workbook_id != home for number in used):
        return Figure(value)
    found = []
    for make in (_by_labels, _by_cells)[cut.books.is_statement or not dated :]:
        try:
            terms = [
                term for number in sorted(used) for term in make(cut, timed, figures, number, labels or {})
            ]
        except LookupError:
            continue
        formula = "=" + (
            "".join(_term(weight, text) for weight, text in terms if weight).removeprefix("+") or "0"
        )
        found += [formula] * (len(formula) <= _LONGEST)
    return Figure(value, found)


def _term(weight: float, text: str) -> str:
    sign, size = "-" if weight < 0 else "+", abs(weight)
    if np.isclose(size, round(size)):
        return sign + text + f"*{round(size)}" * (round(size) != 1)
    twelfths = round(size * 12)
    return f"{sign}{text}*{twelfths}/12" if np.isclose(size * 12, twelfths) else f"{sign}{text}*{size:.15g}"


def _by_cells(
    cut: Cut, timed: Timed, figures: pd.DataFrame, number: int, labels: Labels
) -> Iterator[tuple[float, str]]:
    own, sheet = figures[figures[ORIGIN] == number], timed.side.origins[number].sheet.name
    if own[ROW].nunique() > _MOST_ROWS:
        raise LookupError
    weights = (own[WEIGHT] * own[FLIP]).groupby([own[ROW], own[COLUMN]]).sum().round(12)
    for weight, cells in weights.groupby(weights):
        ranges = [absolute(sheet, box) for box in _boxes(cells.index.tolist())]
        for start in range(0, len(ranges), 200):
            some = ranges[start : start + 200]
            yield weight, some[0] if len(cells) == 1 else f"SUM({','.join(some)})"


def _boxes(cells: list[tuple[int, int]]) -> list[Box]:
    """Runs along each row, joined where they stand below each other."""
    runs: list[Box] = []
    for row, column in sorted((int(row), int(column)) for row, column in cells):
        if runs and (runs[-1].top, runs[-1].right + 1) == (row, column):
            runs[-1] = runs[-1]._replace(right=column)
        else:
            runs.append(Box(row, column, row, column))
    ending: dict[tuple[int, int, int], Box] = {}
    for run in runs:
        above = ending.pop((run.top - 1, run.left, run.right), run)
        ending[run.top, run.left, run.right] = run._replace(top=above.top)
    return sorted(ending.values())


def _by_labels(
    cut: Cut, timed: Timed, figures: pd.DataFrame, number: int, labels: Labels
) -> Iterator[tuple[float, str]]:
    """Raises LookupError where a label stands in no column."""
    origin, line, span = timed.side.origins[number], cut.books.line, timed.span
    assert span
    shape = timed.side.shape[timed.side.shape[ORIGIN] == number]
    if cut.without or any(len(own) > 1 for own in cut.filters.values()) or (shape[MONTHS] > 1).any():
        raise LookupError
    tests = {name: (own[0], quoted(own[0])) for name, own in cut.filters.items()} | dict(labels)
    if any(label == BLANK or label[0] in "<>=" or set(label) & set("*?~") for label, _ in tests.values()):
        raise LookupError
    fixed = [(origin.columns[name], text) for name, (_, text) in tests.items()]
    fixed += [(origin.version[0], quoted(origin.version[1]))] if origin.version else []
    if origin.date is None:  # months across the columns
        shape = shape[shape[MONTH].between(*span)]
        columns = [(box.left, box.right) for box in _boxes([(0, at) for at in shape[COLUMN].unique()])]
    else:
        columns = [(at, at) for at in shape[COLUMN].unique()]
        ends = zip((">=", "<"), (span.first, span.last + 1), strict=True)
        fixed += [(origin.date, f'"{test}"&{start_of(month)}') for test, month in ends]
    asked = {tests[line][0]: 1.0} if line in tests else cut.whole.weights
    for left, right in columns:
        flips = timed.side.flips(line)
        flips = flips[(flips[ORIGIN] == number) & flips[COLUMN].between(left, right)]
        weights = {own: asked.get(own, 0) * flip for own, flip in flips[[line, FLIP]].to_numpy()}
        if line in tests:
            yield weights.get(tests[line][0], next(iter(flips[FLIP]))), _sum(origin, left, right, fixed)
            continue
        # Most accounts count alike, so only the others are named. A new one then counts as most do.
        usual = Counter(weights.values()).most_common(1)[0][0]
        if usual and not (fixed or origin.date is not None):
            raise LookupError  # a plain sum of the columns would take in their totals
        yield usual, _sum(origin, left, right, fixed)
        for label, weight in weights.items():
            if weight != usual:
                yield (
                    weight - usual,
                    _sum(origin, left, right, [*fixed, (origin.columns[line], quoted(label))]),
                )


def _sum(origin: Origin, left: int, right: int, tests: list[tuple[int, str]]) -> str:
    """In the plainest form, on which every spreadsheet agrees."""

    def cells(first: int, last: int) -> str:
        if origin.date is not None:
            return f"{prefix(origin.sheet.name)}${letters(first)}:${letters(last)}"
        return absolute(origin.sheet.name, origin.box._replace(left=first, right=last))

    if left == right:
        return f"SUMIFS({','.join([cells(left, right), *(f'{cells(at, at)},{test}' for at, test in tests)])})"
    factors = [f"({cells(at, at)}={test})" for at, test in tests]
    return f"SUMPRODUCT({'*'.join([*factors, cells(left, right)])})"
