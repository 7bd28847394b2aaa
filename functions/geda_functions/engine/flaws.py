"""What can be wrong with a table: repeats, gaps, blanks and cells of the wrong type."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from geda_functions.dataset import Field
from geda_functions.engine import periods, wording
from geda_functions.engine.grouping import readable
from geda_functions.rows import Rows

_DENSE = 0.8  # a run of dates or numbers this complete was meant to have no gaps
_NEARLY_UNIQUE = 0.9
_MOST_MISSING = 100_000


@dataclass(frozen=True)
class Flaw:
    problem: str
    column: str
    count: int
    examples: Sequence[object] = ()

    def __str__(self) -> str:
        examples = f" ({wording.listing(self.examples, most=4)})" if len(self.examples) else ""
        return f"{self.problem.lower()}{f' in {self.column}' * bool(self.column)}: {self.count:,}{examples}"


def row_identity(rows: Rows, fields: Sequence[Field]) -> pd.DataFrame:
    """What must be equal for two rows to be one: these columns, and the file's country or year."""
    facts = [f for f in rows.data.dataset.fields.values() if not (f.header or f.link or f.made_of)]
    apart = {field.name: rows.take(field.load()) for field in facts}
    return pd.DataFrame(apart | {field.name: rows[field.name] for field in fields})


def duplicates(rows: Rows, fields: Sequence[Field]) -> Iterator[Flaw]:
    repeated = row_identity(rows, fields).duplicated()
    if repeated.any():
        label = rows.data.dataset.label or fields[0].name
        yield Flaw("Repeated rows", "", int(repeated.sum()), _some(rows[label][repeated]))
    for field in fields:
        if field.identifier and (values := rows[field.name]).nunique() >= _NEARLY_UNIQUE * values.count():
            again = row_identity(rows, [field]).duplicated() & values.notna() & ~repeated
            if again.any():
                yield Flaw("Repeated values", field.name, int(again.sum()), _some(values[again]))


def blanks(rows: Rows, fields: Sequence[Field]) -> Iterator[Flaw]:
    label = rows.data.dataset.label
    for field in fields:
        empty = rows.evaluate(field.name, skipped_matter=False).isna() & ~np.isin(
            rows.index, list(field.skipped)
        )
        if empty.any():
            names = _some(rows[label][empty]) if label else []
            yield Flaw("Blank cells", field.name, int(empty.sum()), names)


def wrong_types(rows: Rows, fields: Sequence[Field]) -> Iterator[Flaw]:
    for field in fields:
        rows.evaluate(field.name, skipped_matter=False)
        stray = pd.Series(field.skipped, dtype=object)
        if len(stray := stray[stray.index.isin(rows.index)]):
            yield Flaw("Errors or stray text", field.name, len(stray), _some(stray))
        untidy = pd.Series(field.untidy() if field.untidy else {}, dtype=object)
        if len(untidy := untidy[untidy.index.isin(rows.index)]):
            problem = {"text": "Other spellings", "date": "Dates stored as text"}.get(field.kind)
            yield Flaw(problem or "Numbers stored as text", field.name, len(untidy), _some(untidy.map(repr)))


def gaps(rows: Rows, fields: Sequence[Field], named: bool) -> Iterator[Flaw]:
    """`named` columns are taken to be sequences, however sparse."""
    for field in fields:
        values = rows[field.name].dropna()
        if field.kind == "date" and len(values):
            step, missing = _missing_periods(field, values, named)
            found = Flaw(f"Missing {step}s", field.name, len(missing), missing)
        elif field.identifier or named:
            missing = _missing_numbers(readable(field, values) if field.kind == "text" else values, named)
            found = Flaw("Missing numbers", field.name, len(missing), missing)
        else:
            continue
        if found.count:
            yield found


def _missing_periods(field: Field, dates: pd.Series, named: bool) -> tuple[str, Sequence[object]]:
    if field.grain == "day":
        days = np.unique(periods.days_of(dates))
        calendar = np.arange(days[0], days[-1] + 1)
        calendar = calendar[np.is_busday(calendar)] if np.is_busday(days).all() else calendar
        if len(days) >= (0.3 if named else _DENSE) * len(calendar):
            return "day", np.setdiff1d(calendar, days).astype(str).tolist()
    step = "month" if field.grain == "day" else field.grain
    numbers = np.unique(periods.ordinals(dates, step, 1)).astype(int)
    run = np.arange(numbers[0], numbers[-1] + 1)
    if field.until or (not named and len(numbers) < _DENSE * len(run)):
        return step, []
    labels = periods.labels(run.tolist(), step)
    return step, [labels[number - run[0]] for number in np.setdiff1d(run, numbers)]


def _missing_numbers(values: pd.Series, named: bool) -> Sequence[object]:
    if values.dtype.kind == "f" and (values % 1 == 0).all():
        runs = [("", 0, np.unique(values.astype("int64")))] if len(values) else []
    else:
        parts = pd.Series(values.unique()).astype(str).str.extract(r"^(.*?)([0-9]{1,15})$").dropna()
        runs = [
            (str(prefix), int(digits.str.len().min()), np.unique(digits.astype("int64")))
            for prefix, digits in (parts.groupby(0)[1] if parts[0].nunique() <= 100 else ())
        ]
    missing: list[str] = []
    for prefix, width, numbers in runs:
        span = int(numbers[-1] - numbers[0]) + 1
        if len(numbers) >= (0.1 if named else _DENSE) * span and span - len(numbers) <= _MOST_MISSING:
            absent = np.setdiff1d(np.arange(numbers[0], numbers[-1]), numbers)
            missing += [f"{prefix}{number:0{width}}" for number in absent.tolist()]
    return missing


def _some(values: pd.Series) -> list[object]:
    return [wording.plain(value) for value in values.dropna().unique()[:1000]]
