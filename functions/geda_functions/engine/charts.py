"""A fitting chart for a table."""

from collections.abc import Mapping, Sequence

import pandas as pd

from geda_functions.chart import Chart, ChartType, Series, Value
from geda_functions.engine.summary import Summary
from geda_functions.engine.wording import listing, plain
from geda_functions.errors import Unanswerable
from geda_functions.result import Heading

MOST_SERIES = 60


def values_of(column: pd.Series) -> list[Value]:
    return [plain(value) for value in column.tolist()]


def fields_of(names: Sequence[str], headings: Mapping[str, Heading]) -> list[str]:
    return list(dict.fromkeys(header for name in names for header in headings[name].headers))


def chart_of(
    summary: Summary, title: str, kind: ChartType | None = None, facet: str | None = None
) -> Chart | None:
    """Time, or else the first group, runs along the x axis. Other groups and measures become series."""
    table, headings = summary.table, summary.headings
    keys = [key for key in summary.keys if key != facet]
    if not keys or table.empty:
        return None
    x = next((key for key in keys if headings[key].temporal), keys[0])
    colours = [key for key in summary.keys if key != x]
    count = len(table[colours].drop_duplicates()) if colours else 1
    if count > MOST_SERIES:
        if kind is None:
            return None
        raise Unanswerable(f"That would be {count:,} series; filter it to {MOST_SERIES} or fewer.")
    places = _in_order(table, x, colours)
    blocks = list(table.groupby(colours, sort=False)) if colours else [((), table)]
    units = list(dict.fromkeys(_unit(headings[name]) for name in summary.figures))
    series = []
    for name in summary.figures:
        for key, block in blocks:
            labels = dict(zip(colours, map(str, key), strict=True))
            panel = labels.pop(facet or "", None)
            parts = [*labels.values(), *([name] if len(summary.figures) > 1 or not labels else [])]
            series.append(
                Series(
                    name=", ".join(parts),
                    values=values_of(block.drop_duplicates(x).set_index(x)[name].reindex(places)),
                    axis="left" if _unit(headings[name]) == units[0] else "right",
                    facet=panel,
                )
            )
    return Chart(
        type=kind or ("line" if headings[x].temporal and len(places) > 2 else "bar"),
        fields=fields_of([*summary.keys, *summary.figures], headings),
        x=[plain(place) for place in places],
        series=series,
        title=title,
        x_title=x,
        y_title=listing(name for name in summary.figures if _unit(headings[name]) == units[0]),
    )


def _unit(heading: Heading) -> tuple[bool, bool]:
    return heading.currency is not None, heading.percent


def _in_order(table: pd.DataFrame, x: str, colours: list[str]) -> list[object]:
    """The x values, merged so that each series' own order holds even where the first lacks some."""
    end = object()
    ahead: dict[object, list[object]] = {end: []}  # each place → those put just before it, the nearest last
    for _, block in table.groupby(colours, sort=False) if colours else [(None, table)]:
        anchor = end
        for place in reversed(block[x].drop_duplicates().tolist()):
            if place not in ahead:
                ahead[anchor].append(place)
                ahead[place] = []
            anchor = place
    places, waiting = [], [end]
    while waiting:  # from the last place backwards
        places.append(waiting.pop())
        waiting += ahead[places[-1]]
    return places[:0:-1]
