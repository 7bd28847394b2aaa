"""Two sides of a cut beside each other, group by group. A group that only one side has is kept."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from geda.closing.cuts import EFFECT, MONTHLY, QUARTERLY, SIGN, VALUE, WHOLE, Cut, period_label
from geda.closing.terms import ACTUAL
from geda.closing.timing import Timed, Timing
from geda.scene import Scene
from geda_functions import Unanswerable
from geda_functions.engine import wording
from geda_functions.result import Heading

NOW, BASE, GAP, SHARE = "\0now", "\0base", "\0gap", "\0share"
OVER, GAIN = "\0over", "\0gain"  # by how much it is larger in size, and what that does to profit
CENT = 0.005
PERCENT = Heading(percent=True)
_MOST_GROUPS = 100_000


def summed(cut: Cut, timed: Timed, by: Sequence[str], scene: Scene | None = None) -> pd.DataFrame:
    """VALUE, EFFECT and SIGN for each group. With a scene, the cells become its sources."""
    figures = cut.figures(timed.side, timed.span, by)
    if scene:
        scene.sources += timed.side.sources(figures)
    keys = list(by) or [WHOLE]
    groups = figures.groupby(keys, observed=True, sort=False)
    table = groups.agg({VALUE: "sum", EFFECT: "first", SIGN: "first"}).reset_index()
    if not by and table.empty:
        table = pd.DataFrame({WHOLE: [0], VALUE: 0.0, EFFECT: cut.whole.effect, SIGN: cut.whole.sign})
    return table.astype({name: object for name in by if name not in (MONTHLY, QUARTERLY)}).round({VALUE: 8})


def compared(cut: Cut, timing: Timing, by: Sequence[str] = (), scene: Scene | None = None) -> pd.DataFrame:
    """NOW and BASE, with GAP, SHARE, OVER and GAIN."""
    keys = list(by) or [WHOLE]
    now, base = (summed(cut, timed, by, scene) for timed in (timing.actual, timing.other))
    if (
        timing.actual.span
        and timing.other.span
        and (shift := timing.actual.span.first - timing.other.span.first)
    ):
        for name in {MONTHLY, QUARTERLY} & set(by):
            base[name] += shift
    if len(now) + len(base) > _MOST_GROUPS:
        raise Unanswerable(f"That makes over {_MOST_GROUPS:,} groups; split by fewer columns.")
    both = pd.concat([base.rename(columns={VALUE: BASE}), now.rename(columns={VALUE: NOW})])
    table = both.groupby(keys, sort=False).agg({BASE: "sum", NOW: "sum", EFFECT: "first", SIGN: "first"})
    table = in_order(cut, table.reset_index(), by)
    gap = (table[NOW] - table[BASE]).round(8)
    table[OVER], table[GAIN] = gap * table[SIGN], gap * table[EFFECT] + 0.0
    table[GAP] = table[GAIN].where(table[EFFECT] != 0, gap) if cut.books.by_effect else gap
    size = table[BASE].abs() if cut.books.by_effect else table[BASE].abs() * table[SIGN]
    table[SHARE] = table[GAP] / size.where(size != 0) + 0.0
    return table


def in_order(cut: Cut, table: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """Time runs forward, and labels stand as in the statement or the budget."""
    books = cut.books

    def places(values: pd.Series) -> pd.Series:
        if values.name in (MONTHLY, QUARTERLY):
            return values
        labels = (
            books.layout if values.name == books.line and books.layout else books.labels[str(values.name)]
        )
        return values.map({label: number for number, label in enumerate(labels)})

    return table.sort_values(list(by), key=places, kind="stable", ignore_index=True) if by else table


def labelled(cut: Cut, table: pd.DataFrame, by: Sequence[str]) -> tuple[pd.DataFrame, dict[str, Heading]]:
    """The columns that name its groups."""
    keys = table[list(by)].copy()
    for name in {MONTHLY, QUARTERLY} & set(by):
        keys[name] = [period_label(name, int(month), cut.books.year_start) for month in keys[name]]
    headings = {
        name: Heading(key=True, temporal=name in (MONTHLY, QUARTERLY), headers=(name,)) for name in by
    }
    return keys, headings


def names_of(cut: Cut, table: pd.DataFrame, by: Sequence[str]) -> list[str]:
    return [" / ".join(map(str, row)) for row in labelled(cut, table, by)[0].to_numpy()]


def one_sided(cut: Cut, timing: Timing, table: pd.DataFrame, by: Sequence[str]) -> list[str]:
    """Notes on what has actuals and nothing to hold them against, and the other way round."""
    if cut.books.is_statement or set(by) <= {MONTHLY, QUARTERLY}:
        return []
    first = "actuals" if timing.actual.name == ACTUAL else timing.actual.name
    notes = []
    for has, lacks, words in ((NOW, BASE, f"in {first}"), (BASE, NOW, f"in {timing.against}")):
        if len(alone := table[(table[lacks] == 0) & (table[has] != 0)]):
            notes.append(f"Only {words}: {wording.listing(names_of(cut, alone, by), most=6)}.")
    return notes


def standing(row: pd.Series, timing: Timing, heading: Heading) -> str:
    """Such as "9,782.99 (19.0%) over budget, which is unfavourable"."""
    is_plan = timing.against in ("budget", "forecast")
    if abs(row[OVER]) < CENT:
        return f"on {timing.against}" if is_plan else f"the same as {timing.against}"
    way = (("under", "over") if is_plan else ("below", "above"))[int(row[OVER] > 0)]
    share = "" if np.isnan(row[SHARE]) else f" ({wording.figure(abs(row[SHARE]), PERCENT)})"
    verdict = f", which is {'un' * int(row[GAIN] < 0)}favourable" if row[EFFECT] else ""
    return f"{money(abs(row[OVER]), heading)}{share} {way} {timing.against}{verdict}"


def money(amount: float, heading: Heading) -> str:
    return wording.figure(round(float(amount), 2), heading)


def signed(amount: float, heading: Heading) -> str:
    return "+" * int(amount >= CENT) + money(amount, heading)
