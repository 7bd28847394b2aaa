from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import pandas as pd

from geda.closing import picking
from geda.closing.comparing import PERCENT, in_order, labelled, names_of, summed
from geda.closing.cuts import MONTHLY, QUARTERLY, SIGN, VALUE, Cut, dimensions
from geda.closing.finding import the_books
from geda.closing.timing import Timed, timed, timing_of, when
from geda.scene import Scene
from geda_functions import Result, Unanswerable
from geda_functions.engine import wording
from geda_functions.result import Heading


def account_figure(
    scene: Scene,
    only: Sequence[str] = (),
    per: str = "",
    version: Literal["actual", "budget", "forecast", "prior year"] = "actual",
    period: str = "",
    by: Sequence[str] = (),
    against: str = "",
    top: int = 0,
    table: str = "",
    signs: Sequence[str] = (),
) -> Result:
    """A line, total or margin of a P&L, or the spend in a ledger. It knows the sections and their signs.

    Args:
        only: Labels, such as a line, a department, revenue, costs, gross profit or profit.
        per: Divide by this line or total: revenue gives a margin.
        version: Whose figure.
        period: Such as 2026-09, Q3, ytd or year.
        by: Columns to split by, or Month.
        against: For a margin: budget or prior year, to give the difference.
        top: Only so many of the largest; negative for the smallest.
        table: The ledger or statement, if there are several.
        signs: Where asked for, like "Royalties: income".

    Examples:
        What is the gross margin?
        What are total costs in the profit and loss statement?
        Operating expenses as a percentage of revenue
        What did we spend in that month?
    """
    books = the_books(scene, table, signs, only)
    cut, keys = Cut.of(books, only), dimensions(books, by)
    keys = keys or (picking.usual_split(books, list(cut.filters)) if top else [])
    base = replace(cut, named=Cut.of(books, [per]).named, without={}) if per else None
    if base and (not base.named or (base.whole.kind == "cost" and cut.filters and not cut.named)):
        raise Unanswerable(f"'{per}' is no line or total to divide by.")
    if base and base.whole.weights == (cut.whole.weights if len(cut.named) < 2 else None):
        base = replace(base, filters={})  # a part's share of the whole

    def figures(own: Timed) -> pd.DataFrame:
        found = in_order(cut, summed(cut, own, keys, scene), keys)
        if base is None:
            return found
        is_share = base.whole.weights == cut.whole.weights if len(cut.named) < 2 else False
        shared = [
            key
            for key in keys
            if key in (MONTHLY, QUARTERLY) or not (is_share or key == books.line or books.is_statement)
        ]
        under = summed(base, own, shared, scene)
        under[VALUE] *= under[SIGN]
        divisor = (
            found[shared].merge(under, "left", shared)[VALUE]
            if shared
            else pd.Series(under[VALUE].iloc[0], found.index)
        )
        return found.assign(**{VALUE: found[VALUE] * found[SIGN] / divisor.where(divisor != 0)})

    heading = PERCENT if base else cut.heading()
    subject = (
        wording.listing(own.label for own in cut.named)
        if len(cut.named) > 1 and books.line in keys
        else cut.subject
    )
    subject += f" as a share of {base.subject}" if base else ""
    if against:
        timing = timing_of(books, period, against)
        scene.notes += timing.notes
        if keys:
            raise Unanswerable("Compare one figure at a time, or ask for the variance by group.")
        before, now = (float(figures(own)[VALUE].iloc[0]) for own in (timing.other, timing.actual))
        columns = {timing.other.name: before, timing.actual.name: now, "Difference": now - before}
        gap = f"{(now - before) * 100:+.1f} points" if base else wording.figure(now - before, heading)
        text = (
            f"{subject}{timing.when}: {wording.figure(now, heading)} against "
            f"{wording.figure(before, heading)}"
        )
        frame = pd.DataFrame([columns])
        return Result(
            f"{text} for {timing.against}, {gap}.",
            wording.plain(now - before),
            heading,
            frame,
            dict.fromkeys(columns, heading),
            show="table",
        )
    own, notes = timed(books, version.capitalize(), period)
    scene.notes += notes
    found = figures(own)
    title = (
        subject
        + f", {version}" * (version != "actual" or books.is_statement)
        + when(own) * (version != "prior year" or own.side is books.actual)
    )
    if not keys:
        if (value := wording.plain(found[VALUE].iloc[0])) is None:
            raise Unanswerable(f"{base and base.subject} is zero{when(own)}, so there is no share of it.")
        return Result(f"{title}: {wording.figure(value, heading)}.", value, heading)
    kept = picking.ranked(found, found[VALUE] * (1 if base else found[SIGN]), top) if top else found
    frame, headings = labelled(cut, kept, keys)
    name, labels = "Share" if base else version.capitalize(), names_of(cut, kept, keys)
    frame = frame.assign(**{name: kept[VALUE]}).reset_index(drop=True)
    text = f"{title}, by {wording.listing(keys)}"
    text += f": {picking.with_figures(labels, frame[name].tolist(), heading)}" * bool(top)
    first = labels[0] if abs(top) == 1 == len(kept) else None
    chart = picking.bars(title, frame, keys, [name])
    return Result(f"{text}.", first, Heading(), frame, headings | {name: heading}, chart, show="table")
