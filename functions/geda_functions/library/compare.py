from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, TypeVar

import pandas as pd

from geda_functions.arguments import Comparison, Currency, Filter, Group, Measure, Sort
from geda_functions.data import Data
from geda_functions.engine import wording
from geda_functions.engine.charts import chart_of
from geda_functions.engine.conclusion import concluded
from geda_functions.engine.evaluate import COMPARE
from geda_functions.engine.measures import which_currency
from geda_functions.engine.summary import CURRENCY, Summary, ranked, summarize
from geda_functions.errors import Unanswerable
from geda_functions.result import Heading, Result

Outcome = Literal["values", "difference", "gap", "remainder", "growth", "ratio", "larger", "smaller"]
_Item = TypeVar("_Item", Filter, Group)
_NAMES = {
    "difference": "Difference",
    "gap": "Difference",
    "remainder": "Remaining",
    "growth": "Change in percent",
    "ratio": "Ratio",
}


def compare(
    data: Data,
    sides: list[Measure],
    outcome: Outcome = "values",
    where: Sequence[Filter] = (),
    groups: Sequence[Group] = (),
    keep: Comparison | None = None,
    threshold: float = 0,
    sort: Sort | None = None,
    limit: int | None = None,
    currency: Currency | None = None,
    other: Data | None = None,
) -> Result:
    """Compare periods, categories or columns: side by side, or as growth, difference or budget against
    actual.

    Args:
        sides: The figures to compare, each with its own `where`. The first is the base: the earlier
            period, or the budget.
        outcome: `difference`, `growth` and `ratio` set the second side against the first; `gap` is the
            difference without its sign; `remainder` is the first less the second;
            `larger` and `smaller` name a side.
        where: Filters for all sides.
        groups: Compare within each of these.
        keep: Keep the groups whose outcome compares so with `threshold`.
        threshold: See `keep`.
        sort: Order of the groups by the outcome.
        limit: How many groups to keep.
        currency: Convert amounts to this currency.
        other: The table of the last side, where that is another one.

    Examples:
        Compare the amount in one period and another period
        By what percent did the amount grow from one year to the next?
        What is the difference between one category and another?
        Which categories are over budget?
        Variance of actual versus budget
        Which is higher, this category or that category?
    """
    if len(sides) < 2 or (outcome in _NAMES and len(sides) > 2):
        raise Unanswerable("Name two things to compare.")
    summary = _side_by_side([data] * (len(sides) - 1) + [other or data], sides, where, groups, currency)
    names = summary.figures
    same = len({wording.measure_name(side.model_copy(update={"where": []})) for side in sides}) == 1
    subject = wording.measure_name(sides[0].model_copy(update={"where": []})) + ", " if same else ""
    title = wording.titled(subject + " against ".join(names[::-1] if outcome in _NAMES else names), where)
    if outcome in _NAMES:
        summary = _with_outcome(
            summary, outcome, all(side.stat in ("sum", "count") and not side.per for side in sides)
        )
    if not groups:
        return _overall(summary, names, outcome, title, subject.rstrip(", ") or "Value")
    if keep:
        passed = COMPARE[keep](summary.table[summary.figures[0]].astype(float).round(9), threshold)
        summary = replace(summary, table=summary.table[passed].reset_index(drop=True))
    summary = ranked(data, summary, sort, limit)
    title += f", by {wording.listing(summary.keys)}"
    return concluded(summary, title, sort, picks=limit is not None or keep is not None)


def _side_by_side(
    sources: list[Data],
    sides: list[Measure],
    where: Sequence[Filter],
    groups: Sequence[Group],
    currency: str | None,
) -> Summary:
    """Each side is selected on its own, so one that the data lacks is refused and never read as zero."""
    bare = [side.model_copy(update={"where": []}) for side in sides]
    names = [
        wording.scope(s.where) if len(set(map(str, bare))) == 1 else wording.measure_name(s) for s in sides
    ]
    if len(set(names)) < len(names):
        names = [f"{source.dataset.name}: {name}" for source, name in zip(sources, names, strict=True)]
    if len(set(names)) < len(names):
        raise Unanswerable("Those two sides are the same.")
    headings: dict[str, Heading] = {}
    table, keys, codes = None, [], []
    for source, side, measure, name in zip(sources, sides, bare, names, strict=True):
        filters = [_on(source, sources[0], item) for item in where]
        part = summarize(
            source, [measure], [*filters, *side.where], [_on(source, sources[0], g) for g in groups], currency
        )
        keys, figure = part.keys, part.figures[0]
        codes += (
            list(part.table[CURRENCY])
            if CURRENCY in part.table and CURRENCY not in keys
            else [part.headings[figure].currency]
        )
        column = part.table[[*keys, figure]].rename(columns={figure: name})
        if table is None:
            table = column
        elif keys:  # an outer merge would sort the labels, and months must stay in order
            table = (
                pd.concat([table[keys], column[keys]])
                .drop_duplicates()
                .merge(table, how="left")
                .merge(column, how="left", on=keys)
            )
        else:
            table[name] = column[name]
        headings |= {key: part.headings[key] for key in keys} | {name: part.headings[figure]}
    if len(set(filter(None, codes))) > 1:
        raise which_currency(pd.Series(codes))
    return Summary(table, headings, keys, names)


def _on(source: Data, first: Data, item: _Item) -> _Item:
    """The same filter or group on the other table, whose dates may go by another name."""
    if item.column == first.dataset.time and source.dataset.time:
        return item.model_copy(update={"column": source.dataset.time})
    return item


def _with_outcome(summary: Summary, outcome: str, missing_is_zero: bool) -> Summary:
    base, new = (summary.table[name].astype(float) for name in summary.figures)
    if missing_is_zero and summary.keys:
        base, new = base.fillna(0), new.fillna(0)
    divisor = base.where(base != 0)
    values = {
        "difference": new - base,
        "gap": (new - base).abs(),
        "remainder": base - new,
        "growth": (new - base) / divisor.abs(),
        "ratio": new / divisor,
    }
    first = summary.headings[summary.figures[0]]
    heading = first if outcome not in ("growth", "ratio") else Heading(percent=True, headers=first.headers)
    name = _NAMES[outcome]
    return Summary(
        summary.table.assign(**{name: values[outcome]}),
        {**summary.headings, name: heading},
        summary.keys,
        [name],
    )


def _overall(summary: Summary, names: list[str], outcome: str, title: str, subject: str) -> Result:
    row, heading = summary.table.iloc[0], summary.headings[names[0]]
    if missing := [name for name in names if pd.isna(row[name])]:
        raise Unanswerable(f"There is no figure for {wording.listing(missing)}.")
    table = pd.DataFrame({"Compared": names, subject: [row[name] for name in names]})
    headings = {"Compared": Heading(key=True), subject: heading}
    figures = wording.listing(f"{name} {wording.figure(row[name], summary.headings[name])}" for name in names)
    chart = chart_of(Summary(table, headings, ["Compared"], [subject]), title)
    result = Result(text=f"{title}: {figures}.", table=table, headings=headings, chart=chart)
    if outcome in _NAMES:
        value, heading = wording.plain(row[_NAMES[outcome]]), summary.headings[_NAMES[outcome]]
        if value is None:
            raise Unanswerable(f"{names[0]} is zero, so there is no percentage.")
        text = f"{title}: {wording.figure(value, heading)} ({figures})."
        return replace(result, text=text, value=value, heading=heading, show="text")
    best = table[subject] == (table[subject].max() if outcome == "larger" else table[subject].min())
    if outcome == "values" or best.sum() > 1:
        return result
    winner = names[int(best.idxmax())]
    return replace(result, text=f"{winner} is {outcome}: {figures}.", value=winner, show="text")
