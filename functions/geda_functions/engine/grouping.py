"""Sorting rows into groups."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from geda_functions.arguments import Group
from geda_functions.dataset import Field
from geda_functions.engine import periods, wording
from geda_functions.errors import Unanswerable
from geda_functions.result import Heading
from geda_functions.rows import Rows

BLANK = "(blank)"
_ONE_GROUP = pd.DataFrame({}, index=range(1))


@dataclass(frozen=True, eq=False)
class Grouping:
    groups: Sequence[Group]
    codes: np.ndarray  # each row's group
    keys: pd.DataFrame  # one row for each group, in order: what it sorts by
    labels: pd.DataFrame  # the same, as people read it
    headings: dict[str, Heading]

    def __len__(self) -> int:
        return len(self.keys)


def readable(field: Field, values: pd.Series) -> pd.Series:
    """Months, quarters and truth values are held as numbers."""
    names: dict[str, dict[int, object]] = {
        "month": dict(enumerate(periods.MONTHS, 1)),
        "quarter": {n: f"Q{n}" for n in range(1, 5)},
        "boolean": {0: False, 1: True},
    }
    if field.kind in names:
        return values.map(names[field.kind]).astype(object)
    if field.kind == "date" and field.grain != "day" and values.notna().all():
        numbers = periods.ordinals(values, field.grain, 1).astype(int).tolist()
        return pd.Series(periods.labels(numbers, field.grain), dtype=object)
    return values


def group_rows(rows: Rows, groups: Sequence[Group]) -> Grouping:
    codes = np.zeros(len(rows), dtype=np.intp)
    if not groups:
        return Grouping(groups, codes, _ONE_GROUP, _ONE_GROUP, {})
    places = np.zeros((1, 0), dtype=np.intp)  # for each group so far, its place on every level
    levels = [_level(rows, group) for group in groups]
    for level, keys, _ in levels:
        combined = codes * len(keys) + level if len(places) > 1 else level
        codes, found = _renumber(combined, len(places) * len(keys))
        places = np.column_stack([places[found // max(len(keys), 1)], found % max(len(keys), 1)])
    names = [wording.group_name(group) for group in groups]
    names = [name if names.index(name) == n else f"{groups[n].column} {name}" for n, name in enumerate(names)]
    keys_frame, labels = (
        pd.DataFrame(
            {name: side[n].take(places[:, n]).array for n, name in enumerate(names)}, index=range(len(places))
        )
        for side in ([level[1] for level in levels], [level[2] for level in levels])
    )
    headings = {}
    for name, group in zip(names, groups, strict=True):
        heading = rows.heading(group.column)
        temporal = (heading.temporal and group.step != "weekday") or name.casefold() in (
            "year",
            "week",
            "day",
        )
        headings[name] = Heading(
            key=True, temporal=temporal, percent=heading.percent, headers=heading.headers
        )
    return Grouping(groups, codes, keys_frame, labels, headings)


def _renumber(codes: np.ndarray, possible: int) -> tuple[np.ndarray, np.ndarray]:
    """Codes without gaps, and what each was before."""
    if possible > 4 * len(codes) + 1024:
        found, codes = np.unique(codes, return_inverse=True)
        return codes, found
    present = np.bincount(codes, minlength=possible) > 0
    return codes if present.all() else (np.cumsum(present) - 1)[codes], np.flatnonzero(present)


def _level(rows: Rows, group: Group) -> tuple[np.ndarray, pd.Series, pd.Series]:
    """Each row's place among one column's values, those values in order, and their labels."""
    field, values = rows.data.field(group.column), rows[group.column]
    if field.kind == "text":
        codes, used = _renumber(
            values.cat.codes.to_numpy().astype(np.intp) + 1, len(values.cat.categories) + 1
        )
        names = [BLANK] * (0 in used[:1]) + values.cat.categories[used[used > 0] - 1].tolist()
        ordered = values.cat.ordered
        asked = [value for item in rows.filters if item.column == field.name for value in item.values]
        order = sorted(
            range(len(names)),
            key=lambda n: (
                names[n] == BLANK,
                asked.index(names[n]) if names[n] in asked else len(asked),
                n if ordered else names[n].casefold(),
            ),
        )
        labels = pd.Series([names[n] for n in order], dtype=object)
        return np.argsort(order)[codes], labels, labels
    step = (group.step or field.grain) if field.kind == "date" else None
    if step and periods.MONTHS_IN.get(step, 12 * (step == "fiscal year")) < periods.MONTHS_IN[field.grain]:
        raise Unanswerable(
            f"{rows.data.dataset.name} goes by {field.grain}, so it cannot be split by {step}."
        )
    numbers = periods.ordinals(values, step, rows.data.fiscal_start) if step else values.to_numpy(dtype=float)
    codes, found = pd.factorize(numbers, sort=True, use_na_sentinel=False)
    keys = pd.Series(found)
    known = keys.dropna()
    spelled = periods.labels(known.astype(int).tolist(), step) if step else readable(field, known).tolist()
    if field.until and step == "year":
        last = rows.take(field.until()).dt.year.groupby(codes).max().tolist()
        spelled = [a if a == b else f"{a}-{int(b)}" for a, b in zip(spelled, last, strict=False)]
    blanks = [BLANK] * (len(keys) - len(known))
    return codes, keys, pd.Series([*map(wording.plain, spelled), *blanks], dtype=object)
