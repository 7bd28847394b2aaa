import math
from collections.abc import Sequence
from typing import Literal

import pandas as pd

from geda.closing import picking
from geda.closing.comparing import (
    BASE,
    CENT,
    GAIN,
    GAP,
    NOW,
    OVER,
    PERCENT,
    SHARE,
    compared,
    labelled,
    money,
    names_of,
    one_sided,
    standing,
)  # fmt: skip
from geda.closing.cuts import Cut, dimensions
from geda.closing.finding import the_books
from geda.closing.terms import ACTUAL
from geda.closing.timing import Timing, timing_of
from geda.scene import Scene
from geda_functions import Result, Unanswerable
from geda_functions.chart import Value
from geda_functions.engine import wording
from geda_functions.result import Heading

Figure = Literal["variance", "percent", "both", "count", "total", "whether"]
Keep = Literal["over", "under", "favourable", "unfavourable", "off", "within", "unbudgeted", "unspent"]
_VARIANCE, _PERCENT = "Variance", "Variance %"


def budget_variance(
    scene: Scene,
    by: Sequence[str] = (),
    only: Sequence[str] = (),
    period: str = "",
    against: str = "budget",
    figure: Figure = "variance",
    keep: Keep | None = None,
    beyond: str = "",
    top: int = 0,
    table: str = "",
    signs: Sequence[str] = (),
) -> Result:
    """Actuals against budget, forecast or last year, from a ledger and its budget or from a P&L. It finds
    the tables itself, lines up their months, and never adds income to costs.

    Args:
        by: Columns to split by, or Month.
        only: Labels to keep, such as a department, a line, or costs.
        period: Such as 2026-09, Q3, ytd or latest. By default all months with actuals.
        against: budget, forecast, prior year, prior period, or a period.
        figure: What is asked for. Both is side by side. Count and total are of the groups that are kept.
        keep: Only such groups.
        beyond: With keep: by more than this, like 5000 or 10%.
        top: Only so many of the largest; negative for the smallest.
        table: The ledger or statement, if there are several.
        signs: Where asked for, like "Royalties: income".

    Examples:
        Budget vs actual by department for the month
        What is the variance to budget year to date?
        Which cost centres are over budget?
        Which line has the biggest unfavourable variance?
        How does the profit compare with last year?
    """
    books = the_books(scene, table, signs, only)
    cut, keys, timing = Cut.of(books, only), dimensions(books, by), timing_of(books, period, against)
    if not keys and (top or figure in ("count", "total") or keep in ("unbudgeted", "unspent")):
        keys = picking.usual_split(books, list(cut.filters))
    if keep in ("favourable", "unfavourable"):
        cut.check_signs()
    if keep in ("over", "under", "within") and not (cut.named or books.line in keys or books.is_statement):
        cut = cut.of_kind("cost") if any(line.effect for line in cut.lines) else cut
    found = compared(cut, timing, keys, scene)
    scene.notes += timing.notes + one_sided(cut, timing, found, keys)
    if books.by_effect:
        scene.notes.append("As on the sheet, a variance is positive where it is favourable.")
    limit, is_share = picking.threshold(beyond)
    size = _size(found, keep, figure == "percent" or is_share)
    passes = _passes(found, keep, _size(found, keep, is_share), limit, bool(beyond))
    if not keys:
        return _whole(cut, timing, found, figure, keep, bool(passes.iloc[0]))
    kept = picking.ranked(found[passes], size.replace(math.inf, math.nan), top) if top else found[passes]
    names = {BASE: timing.other.name, NOW: timing.actual.name, GAP: _VARIANCE, SHARE: _PERCENT}
    in_percent = figure == "percent" or is_share
    shown = (
        [BASE, NOW, GAP, SHARE]
        if figure == "both"
        else [BASE, GAP, SHARE]
        if in_percent
        else [BASE, NOW, GAP]
    )
    frame, headings = labelled(cut, kept, keys)
    frame = pd.concat([frame, kept[shown].rename(columns=names)], axis=1).reset_index(drop=True)
    headings |= {names[own]: PERCENT if own == SHARE else cut.heading() for own in shown}
    labels, what = names_of(cut, kept, keys), wording.listing(keys)
    value: Value = None
    if keep or top:
        figures = kept[SHARE if in_percent else GAP].tolist()
        listed = picking.with_figures(labels, figures, PERCENT if in_percent else cut.heading()) or "none"
        text = f"{_condition(keep, beyond, top, timing)}{timing.when}, by {what}: {listed}."
        value = labels[0] if len(kept) == 1 and abs(top) <= 1 else None
    else:
        whole = compared(cut, timing).iloc[0] if len(cut.named) < 2 else None
        when = timing.when * (timing.actual.name == ACTUAL)
        text = f"{timing.actual.name} against {timing.against}{when}, by {what}."
        text += "" if whole is None else f" {cut.subject}: {standing(whole, timing, cut.heading())}."
    if figure in ("count", "whether"):
        value = len(kept) if figure == "count" else bool(len(kept))
        text = f"{len(kept)} of {len(found)}. {text}"
    elif figure == "total":
        value = round(float(_size(kept, keep, False).sum()), 8)
        text = f"{money(value, cut.heading())} in all. {text}"
    drawn = [names[BASE], names[NOW]] if figure == "both" else [_PERCENT if in_percent else _VARIANCE]
    chart = picking.bars(f"{timing.actual.name} against {timing.against}", frame, keys, drawn)
    heading = cut.heading() if figure == "total" else Heading()
    return Result(text, value, heading, frame, headings, chart, show="table")


def _size(found: pd.DataFrame, keep: Keep | None, in_percent: bool) -> pd.Series:
    """How far each group is in the direction that was asked for."""
    ways = {
        "over": found[OVER],
        "under": -found[OVER],
        "favourable": found[GAIN],
        "unfavourable": -found[GAIN],
    }
    size = ways.get(keep or "", found[GAP].abs())
    return (size / found[BASE].abs()).fillna(0) if in_percent else size


def _passes(
    found: pd.DataFrame, keep: Keep | None, size: pd.Series, limit: float, is_limited: bool
) -> pd.Series:
    if keep == "unbudgeted":
        return (found[BASE] == 0) & (found[NOW] != 0)
    if keep == "unspent":
        return (found[NOW] == 0) & (found[BASE] != 0)
    if keep == "within":
        return size.round(10) <= limit if is_limited else found[OVER] < CENT
    if keep is None and not is_limited:
        return pd.Series(True, found.index)
    return (size.round(10) > limit) & (found[GAP].abs() >= CENT)


def _condition(keep: Keep | None, beyond: str, top: int, timing: Timing) -> str:
    against = timing.against
    is_plan = against in ("budget", "forecast")
    words = {
        "over": f"{'over' if is_plan else 'above'} {against}",
        "under": f"{'under' if is_plan else 'below'} {against}",
        "favourable": f"favourable to {against}",
        "unfavourable": f"unfavourable to {against}",
        "within": f"within {beyond} of {against}" if beyond else f"within {against}",
        "unbudgeted": f"with actuals and no {against}",
        "unspent": f"with a {against} and no actuals",
    }.get(keep or "", f"off {against}")
    words += f" by {'more than ' * (not beyond.startswith(picking.AT_LEAST))}{beyond}" * bool(
        beyond and keep != "within"
    )
    words = f"{'most' if top > 0 else 'least'} {words}" if top else words
    return words[0].upper() + words[1:]


def _whole(
    cut: Cut, timing: Timing, found: pd.DataFrame, figure: Figure, keep: Keep | None, passes: bool
) -> Result:
    row, heading = found.iloc[0], cut.heading()
    text = (
        f"{cut.subject}{timing.when}: {money(row[NOW], heading)} against {money(row[BASE], heading)}, "
        f"so {standing(row, timing, heading)}."
    )
    amount = (
        _size(found, keep, False).iloc[0]
        if keep in ("over", "under", "favourable", "unfavourable")
        else row[GAP]
    )
    value: Value = wording.plain(amount)
    if figure == "percent":
        if not row[BASE]:
            raise Unanswerable(
                f"{cut.subject} has no {timing.against}{timing.when}, so there is no percentage."
            )
        value, heading = float(row[SHARE] * (amount / row[GAP] if row[GAP] else 1)), PERCENT
    elif figure == "whether":
        value, text, heading = passes, f"{'Yes' if passes else 'No'}. {text}", Heading()
    columns = {timing.other.name: BASE, timing.actual.name: NOW, _VARIANCE: GAP, _PERCENT: SHARE}
    frame = pd.DataFrame({"Item": cut.subject} | {name: found[own] for name, own in columns.items()})
    headings = dict.fromkeys(columns, cut.heading()) | {"Item": Heading(key=True), _PERCENT: PERCENT}
    return Result(text, value, heading, frame, headings, show="table" if figure == "both" else "text")
