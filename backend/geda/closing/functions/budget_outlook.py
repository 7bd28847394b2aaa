from collections.abc import Sequence
from typing import Literal

import pandas as pd

from geda.closing import picking
from geda.closing.comparing import BASE, CENT, NOW, PERCENT, compared, labelled, money, names_of
from geda.closing.cuts import SIGN, Cut, dimensions
from geda.closing.finding import the_books
from geda.closing.months import block_of
from geda.closing.terms import ACTUAL, BUDGET
from geda.closing.timing import YEAR, YTD, Timed, Timing, asked_span, side_of, timed, view_of, when
from geda.scene import Scene
from geda_functions import Result, Unanswerable
from geda_functions.engine import wording

Figure = Literal[
    "left",
    "used",
    "left %",
    "left a month",
    "run rate",
    "projection",
    "projected variance",
    "actuals plus budget",
]
_NAMES = {
    "left": "Budget left",
    "used": "Budget used",
    "left %": "Share of budget left",
    "left a month": "Budget left a month",
    "run rate": "Monthly run rate",
    "projection": "Full year at the run rate",
    "projected variance": "Variance at the run rate",
    "actuals plus budget": "Actuals plus the remaining months' budget",
}


def budget_outlook(
    scene: Scene,
    figure: Figure = "left",
    by: Sequence[str] = (),
    only: Sequence[str] = (),
    period: str = "",
    keep: Literal["over", "under"] | None = None,
    beyond: str = "",
    top: int = 0,
    table: str = "",
    signs: Sequence[str] = (),
) -> Result:
    """Where the year is heading: budget left or used, the monthly run rate, or the full year at that rate.

    Args:
        figure: Used is a share. A projection is the run rate times twelve.
        by: Columns to split by.
        only: Labels to keep, such as a department or a line.
        period: By default the year so far. Or such as Q3, or "ytd 2026-08".
        keep: Only those over or under their budget, or `beyond`. Without groups: whether it is.
        beyond: Like 5000 or 75%.
        top: Only so many of the largest; negative for the smallest.
        table: The ledger or statement, if there are several.
        signs: Where asked for, like "Royalties: income".

    Examples:
        How much of the full-year budget is left?
        What percentage of the annual budget has each department used?
        At the current run rate, what will we spend this year?
    """
    books = the_books(scene, table, signs, only)
    cut, keys = Cut.of(books, only), dimensions(books, by)
    keys = keys or (picking.usual_split(books, list(cut.filters)) if top else [])
    if not cut.named and books.line not in keys and any(line.effect for line in cut.lines):
        cut = cut.of_kind("cost")
    is_year = period in ("", YEAR) or view_of(period) == "ytd"
    is_dated = books.actual.covered or side_of(books, ACTUAL, "ytd").view == "ytd"
    actual, notes = timed(books, ACTUAL, YTD * bool(is_dated) if period in ("", YEAR) else period)
    is_rate = figure in ("run rate", "projection")
    year = actual.span and block_of(actual.span.last, 12, books.year_start)
    plan = actual
    if not is_rate or keep:
        side = side_of(books, BUDGET, "year" if is_year else "")
        span = year if is_year or "project" in figure else asked_span(books, side, period)
        if span and side.covered and span.within(side.covered) != span:
            raise Unanswerable(f"The budget covers only {side.covered}, and this needs {span}.")
        plan = Timed(side, span, BUDGET)
    found = compared(cut, Timing(actual, plan), keys, scene)
    scene.notes += notes
    if actual.span is None and figure not in ("left", "used", "left %"):
        raise Unanswerable(f"{books.name} has no dates, so I cannot tell how many months it covers.")
    months = actual.span.length if actual.span else 0
    coming = plan.span.last - actual.span.last if plan.span and actual.span else 0
    left, rate, budget = (
        found[BASE] - found[NOW],
        found[NOW] / (months or 1),
        found[BASE].where(found[BASE] != 0),
    )
    if figure == "left a month" and coming < 1:
        raise Unanswerable("No month of the budget is still to come.")
    if figure == "actuals plus budget":
        past = compared(cut, Timing(actual, Timed(plan.side, actual.span, BUDGET)), keys)
        left = (
            found[BASE] - found[keys or []].merge(past, "left", keys)[BASE].fillna(0)
            if keys
            else found[BASE] - past[BASE]
        )
    figures = {
        "left": left,
        "used": found[NOW] / budget,
        "left %": left / budget,
        "left a month": left / max(coming, 1),
        "run rate": rate,
        "projection": rate * 12,
        "projected variance": rate * 12 - found[BASE],
        "actuals plus budget": found[NOW] + left,
    }[figure]
    name, heading = _NAMES[figure], PERCENT if figure in ("used", "left %") else cut.heading()
    if is_rate or figure == "projected variance":
        scene.notes.append(
            f"The run rate is the average of {wording.counted(months, 'month')}, {actual.span}."
        )
    kept = found
    if keep:
        expected = (
            rate * 12 if "project" in figure else figures if figure == "actuals plus budget" else found[NOW]
        )
        excess = figures - picking.threshold(beyond)[0] if beyond else (expected - found[BASE]) * found[SIGN]
        kept = found[excess * (1 if keep == "over" else -1) > (1e-10 if beyond else CENT)]
    kept = picking.ranked(kept, figures, top) if top else kept
    if not keys:
        row, value = found.iloc[0], wording.plain(figures.iloc[0])
        if value is None:
            raise Unanswerable(f"{cut.subject} has no budget, so there is no share of it.")
        text = f"{name} for {cut.subject}: {wording.figure(value, heading)}. Actuals{when(actual)} are "
        text += money(row[NOW], cut.heading())
        text += f", of a budget{when(plan)} of {money(row[BASE], cut.heading())}" * (plan is not actual)
        if keep:
            return Result(f"{'Yes' if len(kept) else 'No'}. {text}.", bool(len(kept)))
        return Result(f"{text}.", value, heading)
    frame, headings = labelled(cut, kept, keys)
    columns = ({} if plan is actual else {BUDGET: kept[BASE]}) | {
        ACTUAL: kept[NOW],
        name: figures[kept.index],
    }
    frame = pd.concat([frame, pd.DataFrame(columns)], axis=1).reset_index(drop=True)
    headings |= dict.fromkeys(columns, cut.heading()) | {name: heading}
    labels = names_of(cut, kept, keys)
    text = f"{name} by {wording.listing(keys)}, with actuals{when(actual) or ' as they stand'}"
    text += f": {picking.with_figures(labels, frame[name].tolist(), heading) or 'none'}" * bool(keep or top)
    chart = picking.bars(name, frame, keys, [name])
    return Result(
        f"{text}.",
        labels[0] if abs(top) == 1 == len(kept) else None,
        table=frame,
        headings=headings,
        chart=chart,
        show="table",
    )
