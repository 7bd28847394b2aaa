"""One figure for each group."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from geda_functions.arguments import Measure
from geda_functions.dataset import Field, Mask
from geda_functions.engine import filters, periods, wording
from geda_functions.engine.evaluate import is_date, is_number
from geda_functions.engine.grouping import Grouping, group_rows
from geda_functions.errors import Ambiguous, Unanswerable
from geda_functions.result import Heading
from geda_functions.rows import Rows


@dataclass(frozen=True, eq=False)
class Figures:
    values: pd.Series  # one for each group
    heading: Heading
    currencies: pd.Series | None = None  # where the groups are in different currencies


def compute(rows: Rows, grouping: Grouping, measure: Measure, currency: str | None) -> Figures:
    part = filters.passing(rows, measure.where) if measure.where else None
    figures = _plain(rows, grouping, measure, currency, part)
    if measure.show_as is None:
        return figures
    if figures.values.dtype.kind == "M":
        raise Unanswerable(f"{measure.of} holds dates, which have no {measure.show_as}.")
    if measure.show_as == "share" and part is not None:
        whole = _plain(rows, grouping, measure, currency, None).values
        values = figures.values.fillna(0) / whole.where(whole != 0)
    else:
        if figures.currencies is not None:
            raise which_currency(figures.currencies)
        values = _relative(rows, grouping, measure, figures.values)
    if measure.show_as in ("share", "growth", "rank"):
        return Figures(values, Heading(percent=measure.show_as != "rank", headers=figures.heading.headers))
    return replace(figures, values=values)


def which_currency(currencies: pd.Series) -> Ambiguous:
    codes = sorted(currencies.dropna().unique())
    question = f"These amounts are in {wording.listing(codes)}. Which currency should I use?"
    return Ambiguous(question, [f"In {code}" for code in codes])


def _plain(
    rows: Rows, grouping: Grouping, measure: Measure, currency: str | None, part: Mask | None
) -> Figures:
    codes, counts = grouping.codes, measure.stat in ("count", "distinct") or measure.of is None
    if part is not None and not grouping.groups:  # selected anew, since the part may be a total's own row
        alone = [measure.model_copy(update={"where": []})]
        rows = rows.data.select([*rows.filters, *measure.where], may_be_empty=True, groups=(), measures=alone)
        codes = np.zeros(len(rows), dtype=np.intp)
    elif part is not None:
        rows = Rows(rows.data, rows.index[part], [*rows.filters, *measure.where])
        rows.data.reads.append(rows)
        codes = codes[part]
    _refuse_mixed_versions(rows, codes, measure)
    values = rows.evaluate(measure.of, currency) if measure.of else pd.Series(np.ones(len(rows)))
    fields = rows.fields_in(measure.of) if measure.of else []
    if not counts and not measure.over and not measure.per:
        values = _each_cell_once(rows, fields, values, codes, measure)
    heading, currencies = Heading(), None
    if measure.of and not counts:
        heading = replace(rows.heading(measure.of, currency), key=False, temporal=False)
        currencies = _group_currencies(rows, measure.of, codes, len(grouping)) if currency is None else None
    if measure.per:
        divisors = rows.evaluate(measure.per, currency)
        both = values.notna() & divisors.notna()
        divisors = _each_cell_once(rows, rows.fields_in(measure.per), divisors.where(both), codes, measure)
        above, below = (_reduce(side, codes, len(grouping), "sum") for side in (values.where(both), divisors))
        under = rows.heading(measure.per)
        ratio = heading.currency is not None and under.currency is not None
        heading = Heading(
            currency=None if ratio else heading.currency,
            percent=ratio,
            headers=heading.headers + under.headers,
        )
        return Figures(above / below.where(below != 0), heading, currencies)
    if measure.over:
        inner = group_rows(rows, [measure.over]).codes
        totals = values.groupby([codes, inner]).agg("sum" if is_number(values) else "nunique")
        values, codes = totals.reset_index(drop=True), totals.index.get_level_values(0).to_numpy()
        rows.data.note(
            f"Taken over the totals of each {wording.group_name(measure.over).lower()} that has rows."
        )
    elif measure.stat in ("first", "last") and rows.data.dataset.time:
        order = np.argsort(rows[rows.data.dataset.time].to_numpy(), kind="stable")
        values, codes = values.iloc[order].reset_index(drop=True), codes[order]
    stat = "count" if measure.of is None and not measure.over else measure.stat
    return Figures(_reduce(values, codes, len(grouping), stat, measure), heading, currencies)


def _reduce(
    values: pd.Series, codes: np.ndarray, size: int, stat: str, measure: Measure | None = None
) -> pd.Series:
    ordered = stat in ("min", "max", "median", "range") and is_date(values)
    if not (is_number(values) or ordered or stat in ("count", "distinct", "first", "last")):
        name = wording.unbracketed(measure.of or "") if measure else "That column"
        raise Unanswerable(f"{name} does not hold numbers, so it has no {stat}.")
    if size == 1 and stat == "count":
        return pd.Series([values.count()])
    if size == 1 and stat in ("sum", "mean"):
        return pd.Series([values.sum(min_count=1) if stat == "sum" else values.mean()], dtype=float)
    groups = values.groupby(pd.Categorical.from_codes(codes, range(size), validate=False), observed=False)
    if stat == "sum":
        result = groups.sum(min_count=1)
    elif stat == "range":
        result = groups.max() - groups.min()
        result = result / pd.Timedelta(days=1) if is_date(values) else result
    elif stat == "percentile":
        rank = measure.n if measure and measure.n is not None else 50
        if not 0 <= rank <= 100:
            raise Unanswerable("A percentile lies between 0 and 100.")
        result = groups.quantile(rank / 100)
    else:
        result = groups.agg({"distinct": "nunique", "variance": "var"}.get(stat, stat))
    return result.reset_index(drop=True)


def _group_currencies(rows: Rows, expression: str, codes: np.ndarray, size: int) -> pd.Series | None:
    each = rows.currencies(expression)
    if each is None or isinstance(each, str):
        return None
    if (_reduce(each, codes, size, "distinct") > 1).any():
        raise which_currency(each)
    return _reduce(each, codes, size, "first").astype(object)


def _refuse_mixed_versions(rows: Rows, codes: np.ndarray, measure: Measure) -> None:
    """Budget plus Actual is never the figure that someone wants."""
    for field in rows.data.dataset.fields.values():
        if field.exclusive and not field.link and measure.stat != "distinct":
            versions = rows.take(field.load())
            if (versions.groupby(codes).nunique() > 1).any():
                names = list(versions.dropna().unique())
                raise Ambiguous(f"Which do you mean: {wording.listing(names, 'or')}?", names)


def _each_cell_once(
    rows: Rows, fields: list[Field], values: pd.Series, codes: np.ndarray, measure: Measure
) -> pd.Series:
    """A joined figure stands beside every row that points to it, and so would be added up many times."""
    if not fields:
        return values
    first = fields[0]
    if (
        first.link
        and not first.per_use
        and measure.stat == "sum"
        and all(field.link is first.link for field in fields)
    ):
        cells = first.link.rows()
    elif first.cells and all(field.cells for field in fields):
        cells = first.cells()
    else:
        return values
    repeats = pd.DataFrame({"cell": cells[rows.index], "group": codes}).duplicated()
    if first.link and repeats.any():
        rows.data.note(f"Each row of {first.link.dataset} counts once, however many rows refer to it.")
    return values.mask(repeats)


def _relative(rows: Rows, grouping: Grouping, measure: Measure, values: pd.Series) -> pd.Series:
    """Each group's figure set against the other groups'."""
    names = list(grouping.keys)
    if not names:
        raise Unanswerable(f"A {measure.show_as} needs a breakdown, such as by month or by category.")
    if measure.show_as == "rank":
        return values.rank(method="min", ascending=False)
    if measure.show_as == "share":
        whole = values.groupby(_series(grouping, names[-1])).transform("sum")
        return values / whole.where(whole != 0)
    along = next((name for name in names if grouping.headings[name].temporal), names[-1])
    series = _series(grouping, along)
    group = grouping.groups[names.index(along)]
    if measure.show_as == "year to date" and group.step:
        years = grouping.keys[along].map(
            lambda n: periods.year_of(int(n), group.step or "day"), na_action="ignore"
        )
        return values.groupby([series, years]).cumsum()
    if measure.show_as in ("running total", "year to date"):
        return values.fillna(0).groupby(series).cumsum()
    if group.step not in (None, "day") and (grouping.keys[along].groupby(series).diff() > 1).any():
        rows.data.note(f"Some {group.step}s have no rows; each is set against the last that has.")
    if measure.show_as == "moving average":
        return values.groupby(series).transform(lambda run: run.rolling(max(int(measure.n or 3), 1)).mean())
    before = values.groupby(series).shift()
    return (
        values - before
        if measure.show_as == "change"
        else (values - before) / before.abs().where(before != 0)
    )


def _series(grouping: Grouping, along: str) -> np.ndarray:
    """Numbers the groups that agree in everything but one column."""
    others = [name for name in grouping.keys if name != along]
    if not others:
        return np.zeros(len(grouping), dtype=int)
    return np.asarray(grouping.labels.groupby(others, sort=False).ngroup())
