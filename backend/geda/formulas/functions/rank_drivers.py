from itertools import pairwise

import pandas as pd

from geda.formulas.graph import Spot
from geda.formulas.layout import layout_of
from geda.formulas.model import Model
from geda.formulas.targets import Targets
from geda.formulas.trials import trying
from geda.formulas.values import alike, number_of
from geda.scene import Scene
from geda_functions import Result, Unanswerable
from geda_functions.chart import Chart, Series
from geda_functions.engine import wording
from geda_functions.result import Heading

MOST_INPUTS = 200
_BARS = 12


def rank_drivers(scene: Scene, output: str, change: float = 0.1, workbook: str | None = None) -> Result:
    """Rank a model's inputs by how much they move a result, as a tornado chart. It works on a copy.

    Args:
        output: The label or address of the result.
        change: Each input in turn goes down and up by this fraction of itself.
        workbook: Its name, if several have this label.

    Examples:
        What drives NPV?
        Tornado chart of net income
        Which assumptions matter most for the result?
    """
    if not 0 < change <= 1:
        raise Unanswerable("The change is a fraction above 0 and up to 1, like 0.1 for 10%.")
    targets = Targets(scene, workbook, [(output, "result")])
    model, result = targets.model, targets.one(output, "result")
    subject, now, inputs = model.short(result), number_of(model.cell(result)), _inputs(model, result)
    if now is None or not inputs:
        raise Unanswerable(f"{model.title(result)} is not a number that is calculated from inputs.")
    if len(inputs) > MOST_INPUTS:
        raise Unanswerable(
            f"{subject} has over {MOST_INPUTS} inputs; ask how sensitive it is to some of them."
        )
    rows = []
    with trying(model, [spot for spots in inputs.values() for spot in spots], [result]) as trials:
        for name, spots in inputs.items():
            low, high = (
                number_of(trials.run({spot: (model.number(spot) or 0) * factor for spot in spots})[0])
                for factor in (1 - change, 1 + change)
            )
            if low is None or high is None:
                scene.notes.append(f"{name} is left out: changing it by {change:.0%} gives an error.")
            elif not (alike(low, now) and alike(high, now)):
                rows.append((name, low, high, max(low, high, now) - min(low, high, now)))
    if not rows:
        raise Unanswerable(f"No input moves {subject} when it changes by {change:.0%}.")
    rows.sort(key=lambda row: -row[3])
    scene.sources += model.sources([result, *(spot for name, *_ in rows for spot in inputs[name])])[:50]
    size, (top, low, high, _) = f"{change * 100:g}%", rows[0]
    columns = ["Input", f"If {size} lower", f"If {size} higher", "Swing"]
    then = f" Next come {wording.listing(row[0] for row in rows[1:3])}." if len(rows) > 2 else ""
    return Result(
        f"{top} moves {subject} most: {size} lower gives {model.shown(result, low)} and {size} higher gives "
        f"{model.shown(result, high)}, against {model.shown(result)} now.{then}",
        table=pd.DataFrame(rows, columns=columns),
        headings={"Input": Heading(key=True)} | dict.fromkeys(columns[1:], model.heading(result)),
        chart=Chart(
            type="bar",
            fields=["Input", subject],
            x=[row[0] for row in rows[:_BARS]],
            series=[
                Series(name=columns[1], values=[low - now for _, low, _, _ in rows[:_BARS]]),
                Series(name=columns[2], values=[high - now for _, _, high, _ in rows[:_BARS]]),
            ],
            title=f"What moves {subject}",
            y_title=f"Change in {subject}",
            stacked=True,
            horizontal=True,
        ),
        show="chart",
    )


def _inputs(model: Model, result: Spot) -> dict[str, list[Spot]]:
    """The typed numbers behind it. A row or column of them moves as one; periods and their counters stay."""
    graph = model.graph
    patches = graph.patches(graph.upstream([result.area]))
    read = graph.marks(area for patch in patches for own, area in graph.read_by(patch) if not own.loose)
    read -= graph.marks(patch.area for patch in graph.patches(graph.formulas))
    headers = [layout_of(sheet).headers for sheet in model.book.sheets]
    left = {
        s: None for s in read.spots() if type(model.cell(s)) in (float, int) and s.row not in headers[s.sheet]
    }
    items = [item for item in model.items if not item.defined]
    # A table with a few rows over many periods goes by its rows, and a long list by its columns.
    groups = [
        (item.label, list(item.cells)) for item in sorted(items, key=lambda i: i.down == (len(i.cells) <= 30))
    ]
    groups += [(model.short(area), area.spots()) for area in read.areas()]
    found: dict[str, list[Spot]] = {}
    for name, cells in groups:
        own = [spot for spot in cells if spot in left]
        for spot in own:
            del left[spot]
        numbers = [model.number(spot) or 0 for spot in own]
        counting = len(own) > 2 and {b - a for a, b in pairwise(numbers)} in ({1}, {0, 1})
        if any(numbers) and not counting:
            found[name if name not in found else f"{name} ({model.place(own[0])})"] = own
    return found
