from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from geda_functions.arguments import Currency, Filter, Group, Measure
from geda_functions.data import Data
from geda_functions.engine import flaws, wording
from geda_functions.engine.evaluate import is_number
from geda_functions.engine.grouping import BLANK, group_rows
from geda_functions.engine.history import history
from geda_functions.engine.measures import compute
from geda_functions.engine.statistics import (
    Line,
    categories,
    comparable,
    fences,
    is_clear,
    measured,
    own_fields,
    pearson,
)
from geda_functions.engine.summary import need_one_currency
from geda_functions.errors import Unanswerable
from geda_functions.result import Heading, Result
from geda_functions.rows import Rows

Finding = tuple[float, str]  # how striking it is, from 0 to about 1, and the sentence
_MOST_FINDINGS = 6
_MOST_COLUMNS = 8
_WORTH_SAYING = 0.08


def find_highlights(
    data: Data,
    measure: Measure | None = None,
    where: Sequence[Filter] = (),
    currency: Currency | None = None,
) -> Result:
    """Say what stands out in a table or the previous result: leaders, trends, outliers and flaws, ranked.

    Args:
        measure: The figure of most interest. Without one, rows are counted.
        where: The rows to use.
        currency: Convert amounts to this currency.

    Examples:
        What stands out?
        Is there anything interesting in this data?
        Give me the key insights
        What should I know about the amount?
    """
    if data.dataset.levels is not None:
        raise Unanswerable("This table mixes totals and details; ask for one breakdown, or a figure by year.")
    if data.previous is not None:
        subject, found = (
            data.previous.text.rpartition(": ")[0] or "that result",
            list(_in_result(data.previous)),
        )
    else:
        subject = wording.titled(data.dataset.name, where)
        found = list(_in_rows(data.select(where), measure or Measure(stat="count"), currency))
    ranked = [text for score, text in sorted(found, key=lambda one: -one[0]) if score >= _WORTH_SAYING]
    if not ranked:
        return Result(text=f"Nothing stands out in {subject}: no clear leader, trend or outlier.")
    table = pd.DataFrame({"Finding": ranked[:_MOST_FINDINGS]})
    return Result(
        text=" ".join(ranked[:3]), table=table, headings={"Finding": Heading(key=True)}, show="table"
    )


def _in_result(result: Result) -> Iterator[Finding]:
    table = result.table
    if table is None or len(table) < 2:
        raise Unanswerable("That is a single figure; break it down first, such as by month or by category.")
    need_one_currency(table)
    figures = [name for name in table if is_number(table[name]) and not result.headings[name].key]
    keys = [name for name in table if name not in figures]
    time = next((name for name in keys if result.headings[name].temporal), None)
    others = [name for name in keys if name != time]
    for name in figures[:_MOST_COLUMNS]:
        known, heading = table[table[name].notna()], result.headings[name]
        if time:
            for own, block in known.groupby(others, sort=False) if others else [((), known)]:
                labels, values = block[time].astype(str).tolist(), block[name].to_numpy(dtype=float)
                yield from _over_time(
                    ", ".join([name, *map(str, own)]), labels, np.arange(len(values)), values, heading
                )
        elif keys and len(known):
            names = known[keys[:2]].astype(str).agg(", ".join, axis=1)
            for score, text in _among(name, "", known[name].set_axis(names), heading, adds_up=False):
                yield max(score, _WORTH_SAYING), text


def _in_rows(rows: Rows, measure: Measure, currency: str | None) -> Iterator[Finding]:
    name = wording.measure_name(measure) if measure.of else "the rows"
    adds_up = (measure.of is None or measure.stat in ("sum", "count")) and not measure.per
    dataset = rows.data.dataset
    labels = [dataset.fields[dataset.label]] if dataset.label and measure.of and len(rows) <= 200 else []
    for field in categories(rows, 200)[:_MOST_COLUMNS] or labels:
        grouping = group_rows(rows, [Group(column=field.name)])
        figures = compute(rows, grouping, measure, currency)
        values = figures.values.set_axis(grouping.labels.iloc[:, 0])
        if not adds_up:  # the average of a row or two says little
            values = values[np.bincount(grouping.codes) >= min(3, np.bincount(grouping.codes).max())]
        if figures.currencies is None:
            yield from _among(name, field.name, values.drop(BLANK, errors="ignore"), figures.heading, adds_up)
    if dataset.time and adds_up and rows[dataset.time].nunique() > 3:
        past = history(rows, measure, None, currency)
        subject = name if measure.of else "The number of rows"
        yield from _over_time(subject, past.labels(past.ordinals), past.ordinals, past.values, past.heading)
    columns = {field.name: comparable(rows, field.name, currency) for field in measured(rows)[:_MOST_COLUMNS]}
    for column, values in columns.items():
        yield from _outlier(rows, column, values, rows.heading(column, currency))
    links = [(*pearson(columns[a], columns[b]), a, b) for a, b in combinations(columns, 2)]
    links = [link for link in links if abs(link[0]) >= 0.7 and is_clear(*link[:2])]
    for r, _, a, b in sorted(links, key=lambda link: -abs(link[0]))[:1]:
        yield 0.2 * abs(r), f"{a} and {b} move {'together' if r > 0 else 'against each other'} (r = {r:.2f})."
    fields = own_fields(rows)
    for flaw in [*flaws.duplicates(rows, fields), *flaws.wrong_types(rows, fields)][:2]:
        yield 0.3, f"There are {replace(flaw, examples=flaw.examples[:1])}."


def _among(name: str, by: str, values: pd.Series, heading: Heading, adds_up: bool) -> Iterator[Finding]:
    values = values.dropna().astype(float).sort_values(ascending=False, kind="stable")
    if len(values) < 2 or values.iloc[0] == values.iloc[-1]:
        return
    top, second, last = (f"{values.index[n]} ({wording.figure(values.iloc[n], heading)})" for n in (0, 1, -1))
    where, even = f"By {by}, " if by else "", 1 / len(values)
    if adds_up and values.iloc[-1] >= 0:
        share = values.iloc[0] / values.sum()
        lead = (values.iloc[0] - values.iloc[1]) / values.sum()
        text = f"{where}{top} has {share:.0%} of {name}, among {len(values)}; next is {second}."
        yield (share - even + lead) * (0.6 if len(values) == 2 else 1), text
    else:
        spread = (values.iloc[0] - values.iloc[-1]) / values.abs().max()
        yield 0.5 * min(spread, 1), f"{where}{name} is highest for {top} and lowest for {last}."
    if len(values) >= 5 and not adds_up and values.iloc[0] > fences(values, 1.5)[1]:
        yield 0.45, f"{top} is far above the rest; next is {second}."
    if len(below := values[values < 0]) and len(below) < len(values) / 2:
        yield 0.5, f"{where}{name} is below zero for {wording.listing(below.index[::-1], most=4)}."


def _over_time(
    name: str, labels: list[str], x: np.ndarray, y: np.ndarray, heading: Heading
) -> Iterator[Finding]:
    if len(y) < 2 or y.min() == y.max():
        return
    level = np.abs(y).mean()

    def at(place: int | np.intp) -> str:
        return f"{labels[place]} ({wording.figure(y[place], heading)})"

    spread = float(np.ptp(y) / np.abs(y).max())
    yield (
        max(0.35 * min(spread, 1), _WORTH_SAYING),
        f"{name} peaked in {at(y.argmax())} and was lowest in {at(y.argmin())}.",
    )
    if len(y) < 4:
        return
    line, steps = Line.through(x.astype(float), y), np.diff(y)
    if abs(line.slope) > line.slope_margin:
        way, size = "rises" if line.slope > 0 else "falls", wording.figure(abs(line.slope), heading)
        score = min(0.1 + abs(line.slope) * np.ptp(x) / level / 2, 0.8)
        yield score, f"{name} {way} by about {size} a period, from {at(0)} to {at(-1)}."
    place = int(np.abs(steps).argmax())
    if abs(steps[place]) > 3 * np.median(np.abs(steps)):
        way = "jumped" if steps[place] > 0 else "dropped"
        yield min(abs(steps[place]) / level / 2, 0.7), f"{name} {way} from {at(place)} to {at(place + 1)}."


def _outlier(rows: Rows, column: str, values: pd.Series, heading: Heading) -> Iterator[Finding]:
    """Only a value that stands apart from the next one too: long tails are usual."""
    if values.count() < 8:
        return
    (low, high), middle = fences(values, 3), values.median()
    far = (values - middle).abs().nlargest(4)
    place, value = far.index[0], values[far.index[0]]
    if not low <= value <= high and far.iloc[0] > 2 * far.iloc[-1]:
        label = rows.data.dataset.label
        owner = f" ({wording.plain(rows[label][place])})" if label else ""
        own, usual = wording.figure(value, heading), wording.figure(middle, heading)
        yield (
            1 - far.iloc[-1] / far.iloc[0],
            f"{column} has an outlier: {own}{owner}, where the median is {usual}.",
        )
