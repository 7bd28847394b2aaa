from collections.abc import Sequence

import pandas as pd

from geda.closing import drivers
from geda.closing.books import DAY
from geda.closing.comparing import (
    BASE,
    CENT,
    NOW,
    PERCENT,
    compared,
    labelled,
    money,
    names_of,
    one_sided,
    signed,
    standing,
)  # fmt: skip
from geda.closing.cuts import VALUE, Cut, dimensions
from geda.closing.drivers import PART
from geda.closing.finding import the_books
from geda.closing.timing import Timing, timing_of
from geda.scene import Scene
from geda_functions import Result, Unanswerable
from geda_functions.engine import wording

TRANSACTIONS = "transactions"


def explain_variance(
    scene: Scene,
    only: Sequence[str] = (),
    period: str = "",
    against: str = "budget",
    by: Sequence[str] = (),
    top: int = 0,
    table: str = "",
    signs: Sequence[str] = (),
) -> Result:
    """Why actuals differ from budget, forecast or last year: drivers that add up exactly, with a waterfall.

    Args:
        only: Labels to keep, such as a department, a line, costs or profit.
        period: Such as 2026-09, Q3 or ytd.
        against: budget, forecast, prior year, prior period, or a period.
        by: Columns to split by, or "transactions". By default the accounts.
        top: Only so many of the leading drivers.
        table: The ledger or statement, if there are several.
        signs: Where asked for, like "Royalties: income".

    Examples:
        Why is this department over budget?
        Explain the variance in profit
        Show a waterfall from budget to actual
        Which transactions are behind the overspend?
    """
    books = the_books(scene, table, signs, only)
    cut, timing = Cut.of(books, only), timing_of(books, period, against)
    whole, heading = compared(cut, timing, scene=scene).iloc[0], cut.heading()
    scene.notes += timing.notes
    text = f"{cut.subject}{timing.when}: {standing(whole, timing, heading)}."
    keys = [] if list(by) == [TRANSACTIONS] else dimensions(books, by) or drivers.best_split(cut, timing)
    if not keys:
        return _transactions(cut, timing, text, whole[BASE], top)
    found, total = drivers.drivers(cut, timing, keys), whole[NOW] - whole[BASE]
    scene.notes += one_sided(cut, timing, found, keys)
    if abs(rounding := total - found[PART].sum()) >= CENT:
        scene.notes.append(f"The sheet's total differs from its lines by {money(rounding, heading)}.")
    scene.tree += drivers.tree(cut, timing, keys)

    def parts(rows: pd.DataFrame) -> str:
        names = names_of(cut, rows, keys)
        return wording.listing(
            f"{name} ({signed(own, heading)})" for name, own in zip(names, rows[PART], strict=True)
        )

    way = -1 if total < 0 else 1
    along, against_it = found[found[PART] * way >= CENT], found[found[PART] * way <= -CENT]
    if len(along):
        text += (
            f" By {wording.listing(keys)}, that comes {'mostly ' * (len(along) > 3)}from "
            f"{parts(along.head(3))}."
        )
        text += f" {parts(against_it.head(2))} went the other way." * bool(len(against_it))
    kept = along.head(top) if top > 0 else found
    part = "Effect on profit" if cut.whole.effect and not cut.whole.kind else "Variance"
    frame, headings = labelled(cut, kept, keys)
    columns = {timing.other.name: kept[BASE], timing.actual.name: kept[NOW], part: kept[PART]}
    headings |= dict.fromkeys(columns, heading) | {"Share": PERCENT}
    frame = frame.assign(
        **columns, **({"Share": kept[PART] / total + 0.0} if abs(total) >= CENT and not top else {})
    )
    shown, names, has_rest = drivers.steps_of(cut, found, keys)
    chart = drivers.waterfall(
        (
            f"{cut.subject}, from {timing.against} to "
            f"{'actual' if timing.actual.name == 'Actual' else timing.actual.name}"
        ),
        [timing.other.name, *names, *["Other"] * has_rest, timing.actual.name],
        [whole[BASE], *shown[PART], *[total - shown[PART].sum()] * has_rest, whole[NOW]],
        keys,
    )
    value = names_of(cut, kept, keys)[0] if top == 1 == len(kept) else None
    return Result(
        text, value, table=frame.reset_index(drop=True), headings=headings, chart=chart, show="table"
    )


def _transactions(cut: Cut, timing: Timing, text: str, base: float, top: int) -> Result:
    side, heading = timing.actual.side, cut.heading()
    if not drivers.has_transactions(side):
        raise Unanswerable(f"{text} {side.table} has no finer figures that would say why.")
    rows = drivers.transactions(cut, timing)
    text += (
        f" It has {wording.counted(len(rows), 'transaction')}, which come to "
        f"{money(rows[VALUE].sum(), heading)}"
    )
    rows = rows.head(top) if top > 0 else rows
    texts = drivers.details(cut, side) or drivers.open_dimensions(cut)
    frame = rows[[*texts[:1], DAY, *texts[1:], VALUE]].rename(columns={DAY: "Date", VALUE: "Amount"})
    frame = frame.astype(dict.fromkeys(texts, object)).reset_index(drop=True)
    return Result(
        f"{text} against {money(base, heading)}.", table=frame, headings={"Amount": heading}, show="table"
    )
