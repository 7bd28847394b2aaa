"""The parts that a variance is made of. They add up to it exactly."""

from collections.abc import Sequence

import pandas as pd

from geda.answers import Branch
from geda.closing.books import BLANK, DAY, Side
from geda.closing.comparing import BASE, CENT, GAIN, NOW, compared, money, names_of, signed
from geda.closing.cuts import MONTHLY, VALUE, Cut
from geda.closing.timing import Timing
from geda_functions.chart import Chart, Series
from geda_functions.engine import wording

PART = "\0part"
_MOST_STEPS, _MOST_BRANCHES, _MOST_LEAVES = 8, 3, 5


def drivers(cut: Cut, timing: Timing, by: Sequence[str]) -> pd.DataFrame:
    """With each group's PART in the whole's change.

    Those that lead the same way come first, the largest on top.
    """
    found, effect = compared(cut, timing, by), cut.whole.effect
    found[PART] = (found[GAIN] * effect if effect else found[NOW] - found[BASE]).round(8) + 0.0
    way = -1 if found[PART].sum() < 0 else 1
    order = pd.DataFrame({"along": found[PART] * way > 0, "size": found[PART].abs()})
    return found.loc[order.sort_values(["along", "size"], ascending=False, kind="stable").index].reset_index(
        drop=True
    )


def open_dimensions(cut: Cut) -> list[str]:
    """Those that still have more than one label in the cut, so never the one that was filtered on."""
    books = cut.books
    if books.is_statement:
        return [books.line] * (len(cut.lines) > 1)
    fixed = [name for name, labels in cut.filters.items() if len(labels) == 1]
    free = [name for name in books.dimensions if name not in fixed]
    figures = pd.concat(
        cut.figures(side, None)[free].drop_duplicates().astype(object) for side in books.sides
    )
    return [name for name in free if figures[name].nunique() > 1]


def best_split(cut: Cut, timing: Timing) -> list[str]:
    """The accounts, where there are several; else the dimension whose largest part stands out most."""
    names = open_dimensions(cut)
    if cut.books.line in names:
        return [cut.books.line]

    def lead(name: str) -> float:
        parts = drivers(cut, timing, [name])[PART].abs()
        return float(parts.max() / (parts.sum() or 1))

    if names:
        return [max(names, key=lead)]
    span = timing.actual.span
    return (
        [MONTHLY]
        if span
        and span.length > 1
        and not has_transactions(timing.actual.side)
        and len(cut.figures(timing.actual.side, span)) > 1
        else []
    )


def has_transactions(side: Side) -> bool:
    return DAY in side.figures and bool((side.figures[DAY].dt.day > 1).any())


def transactions(cut: Cut, timing: Timing) -> pd.DataFrame:
    """The largest first."""
    figures = cut.figures(timing.actual.side, timing.actual.span)
    return figures.iloc[(-figures[VALUE].abs()).to_numpy().argsort(kind="stable")]


def details(cut: Cut, side: Side) -> list[str]:
    """The columns that tell transactions apart, such as the journal and the vendor."""
    return [name for name in side.texts if name not in (*cut.books.dimensions, cut.books.line)][:3]


def tree(cut: Cut, timing: Timing, by: Sequence[str], depth: int = 2) -> list[Branch]:
    """The leading parts, each split further, down to its transactions."""
    side, heading = timing.actual.side, cut.heading()
    if len(by) != 1 or by[0] == MONTHLY or not depth:
        rows, texts = (
            transactions(cut, timing).head(_MOST_LEAVES if has_transactions(side) else 0),
            details(cut, side),
        )
        return [
            Branch(
                label=", ".join(
                    str(own) for own in (wording.plain(row[DAY]), *row[texts]) if own not in (BLANK, None)
                )
                + f": {money(row[VALUE], heading)}",
                source=next(side.sources(rows.iloc[[number]])),
            )
            for number, (_, row) in enumerate(rows.iterrows())
        ]
    found, branches = drivers(cut, timing, by), []
    for label, part in found.loc[found[PART].abs().nlargest(_MOST_BRANCHES).index, [by[0], PART]].to_numpy():
        if abs(part) >= CENT:
            own = cut.narrowed(by[0], label)
            figures = own.figures(side, timing.actual.span)
            branches.append(
                Branch(
                    label=f"{label}: {signed(part, heading)}",
                    source=next(side.sources(figures)) if len(figures) else None,
                    branches=tree(own, timing, open_dimensions(own)[:1], depth - 1),
                )
            )
    return branches


def steps_of(
    cut: Cut, found: pd.DataFrame, by: Sequence[str], most: int = _MOST_STEPS
) -> tuple[pd.DataFrame, list[str], bool]:
    """The parts that get a bar of their own, their names, and whether others are left."""
    moved = found[found[PART].abs() >= CENT]
    most -= len(moved) > most
    shown = moved.loc[sorted(moved[PART].abs().nlargest(most).index)]
    return shown, names_of(cut, shown, by), len(shown) < len(moved)


def waterfall(title: str, names: Sequence[str], values: Sequence[float], fields: Sequence[str]) -> Chart:
    series = Series(name=title, values=[round(float(value), 8) for value in values])
    return Chart(type="waterfall", fields=list(fields), x=list(names), series=[series], title=title)
