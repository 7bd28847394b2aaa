"""Which groups an answer keeps, and how it names them."""

from collections.abc import Sequence

import pandas as pd

from geda.closing.books import Books
from geda.closing.cuts import MONTHLY, QUARTERLY
from geda.tables.numbers import parse_number
from geda_functions import Unanswerable
from geda_functions.chart import Chart, Series
from geda_functions.engine import wording
from geda_functions.result import Heading

AT_LEAST = "at least "
_MOST_BARS = 30


def threshold(text: str) -> tuple[float, bool]:
    """From "5000", "10%" or "at least 10%": the number, and whether it is a share."""
    is_share, is_included = text.strip().endswith("%"), text.startswith(AT_LEAST)
    number = parse_number(text.removeprefix(AT_LEAST).strip().removesuffix("%").strip() or "0")
    if number is None or number.point is None:
        raise Unanswerable(f"'{text}' is no amount or percentage; write it like 5000 or 10%.")
    return abs(number.point) / (100 if is_share else 1) - 1e-8 * is_included, is_share


def ranked(table: pd.DataFrame, size: pd.Series, top: int) -> pd.DataFrame:
    """The `top` largest, or with a negative number the smallest. Those that tie with the last stay in."""
    size = size[table.index].dropna().round(8)
    chosen = size.nlargest(top, keep="all") if top > 0 else size.nsmallest(-top, keep="all")
    return table.loc[chosen.index]


def usual_split(books: Books, fixed: Sequence[str] = ()) -> list[str]:
    """For a question of which, that does not say of what."""
    free = [name for name in books.dimensions if name not in fixed]
    return [books.line] if books.line in free else free[:1] or [books.line]


def bars(title: str, table: pd.DataFrame, by: Sequence[str], columns: Sequence[str]) -> Chart | None:
    if not by or not 1 < len(table) <= _MOST_BARS:
        return None
    return Chart(
        type="line" if list(by) in ([MONTHLY], [QUARTERLY]) and len(table) > 6 else "bar",
        fields=[*by, *columns],
        x=[" / ".join(map(str, row)) for row in table[list(by)].to_numpy()],
        series=[Series(name=name, values=[wording.plain(v) for v in table[name]]) for name in columns],
        title=title,
        x_title=wording.listing(by),
    )


def with_figures(names: Sequence[str], figures: Sequence[float], heading: Heading) -> str:
    def shown(figure: float) -> str:
        if pd.isna(figure):
            return "nothing to compare with"
        return wording.figure(figure if heading.percent else round(figure, 2), heading)

    return wording.listing(
        (f"{name} ({shown(own)})" for name, own in zip(names, figures, strict=True)), most=6
    )
