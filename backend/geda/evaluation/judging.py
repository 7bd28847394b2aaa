"""Whether an answer is the expected one, some other one, or none."""

import re
import unicodedata
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from geda.answers import Answer
from geda.evaluation.cases import Expectation, ExpectedChart

Verdict = Literal["right", "wrong", "declined"]
Fits = Callable[[Any, Any], bool]

_SPARE_CELLS = 3  # that an answer's row may have beside the expected ones
_WRITTEN_NUMBER = re.compile(r"-?(\d+|\d{1,3}(,\d{3})+)(\.\d+)?")


def judge(expected: Expectation, answer: Answer) -> Verdict:
    if _says(expected, answer) and _meets(expected, answer):
        return "right"
    return "wrong" if answer.status in ("answered", "chat") else "declined"


def _says(expected: Expectation, answer: Answer) -> bool:
    shown = [answer.text, answer.reading, *answer.notes, *answer.options]
    shown += [str(cell) for row in (answer.table.rows if answer.table else []) for cell in row]
    said = _folded(" ".join(shown)).replace(",", "")
    return all(_folded(words).replace(",", "") in said for words in expected.says or [])


def _meets(expected: Expectation, answer: Answer) -> bool:
    if expected.status is not None:
        return answer.status in expected.status
    if answer.status != "answered" or not answer.sources:
        return False
    part = expected.chart or expected.column or expected.sheet
    within = _Within(expected.tol if part is None or part.tol is None else part.tol)
    if expected.chart:
        return _is_chart(expected.chart, answer, within)
    if expected.column:
        added = [edit for edit in answer.edits if edit.kind == "column"]
        in_file = [edit.workbook for edit in added] == [Path(expected.column.file).name]
        return in_file and _alike(expected.column.values, added[0].values, within.cell, ordered=True)
    if sheet := expected.sheet:
        sheets = [edit for edit in answer.edits if edit.kind == "sheet"]
        return any(_alike(sheet.rows, edit.rows, within.row, sheet.ordered) for edit in sheets)
    if expected.value is not None and answer.value is not None:
        return within.cell(expected.value, answer.value)
    values = expected.values if expected.value is None else [expected.value]
    rows = expected.rows if values is None else [[value] for value in values]
    given = answer.table.rows if answer.table else []
    if not given and answer.value is not None:
        given = [[answer.value]]
    return rows is None or _alike(rows, given, within.row, expected.ordered)


def _is_chart(expected: ExpectedChart, answer: Answer, within: "_Within") -> bool:
    chart = answer.chart
    if chart is None or expected.type not in (None, chart.type):
        return False
    if expected.fields is not None and set(map(_folded, expected.fields)) != set(map(_folded, chart.fields)):
        return False

    def same_series(wanted: Any, series: Any) -> bool:
        return _alike(wanted, series.values, within.cell, expected.ordered)

    return expected.series is None or _alike(expected.series, chart.series, same_series, ordered=False)


@dataclass(frozen=True)
class _Within:
    tolerance: float | None  # absolute; None is one part in a million

    def cell(self, wanted: object, given: object) -> bool:
        one, other = _comparable(wanted), _comparable(given)
        if isinstance(one, float) and isinstance(other, float):
            return abs(one - other) <= (max(abs(one), 1) / 1e6 if self.tolerance is None else self.tolerance)
        return one == other

    def row(self, wanted: Sequence[object], given: Sequence[object]) -> bool:
        return len(given) - len(wanted) <= _SPARE_CELLS and _each_has_its_own(wanted, given, self.cell)


def _comparable(cell: object) -> float | str:
    text = "" if cell is None else _folded(str(cell))
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return float(cell)
    if _WRITTEN_NUMBER.fullmatch(text):
        return float(text.replace(",", ""))
    text = re.sub(r"(?<=\d)t(?=\d\d:)", " ", text).removesuffix(" 00:00:00")
    return {"true": "yes", "false": "no"}.get(text, text)


def _folded(text: str) -> str:
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return " ".join(bare.casefold().split()).strip("\"'. ")


def _alike(wanted: Sequence[Any], given: Sequence[Any], fits: Fits, ordered: bool) -> bool:
    if len(wanted) != len(given):
        return False
    in_order = all(fits(one, other) for one, other in zip(wanted, given, strict=True))
    return in_order or (not ordered and _each_has_its_own(wanted, given, fits))


def _each_has_its_own(wanted: Sequence[Any], given: Sequence[Any], fits: Fits) -> bool:
    """Bipartite matching: with a tolerance, the first item that fits may be needed by a later one."""
    owner: dict[int, int] = {}  # position in given → position in wanted
    for newcomer in range(len(wanted)):
        came_from: dict[int, int | None] = {}
        queue: deque[int | None] = deque([None])  # places whose owners could move on
        free = None
        while queue and free is None:
            place = queue.popleft()
            mover = wanted[newcomer if place is None else owner[place]]
            reached = [p for p in range(len(given)) if p not in came_from and fits(mover, given[p])]
            came_from |= dict.fromkeys(reached, place)
            free = next((p for p in reached if p not in owner), None)
            queue += reached
        if free is None:
            return False
        while free is not None:
            earlier = came_from[free]
            owner[free] = newcomer if earlier is None else owner[earlier]
            free = earlier
    return True
