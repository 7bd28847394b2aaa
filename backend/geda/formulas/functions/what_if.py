import math
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from geda.formulas.audit.patterns import blocked_flows
from geda.formulas.graph import Spot
from geda.formulas.model import Model, value_of
from geda.formulas.targets import Target, Targets
from geda.formulas.trials import Change, changed_cells, trying
from geda.formulas.values import alike, is_error, number_of
from geda.scene import Scene
from geda.sheets import Cell, CellError
from geda_functions import Result, Unanswerable
from geda_functions.engine import wording
from geda_functions.result import Heading

_MOST_ROWS = 5_000


def what_if(
    scene: Scene,
    changes: Sequence[str],
    outputs: Sequence[str] = (),
    difference: bool = False,
    workbook: str | None = None,
) -> Result:
    """Recalculate a model's formulas with other inputs, on a copy: its results before and after.

    Args:
        changes: Each a label or address with its change: "Price = 55", "Price +5%", "Inputs!B7 -1000", "Tax
            rate +2 points".
        outputs: Labels or addresses, like "Net income in 2027". None gives the main results.
        difference: Answer with how much the result moves, not with its new value.
        workbook: Its name, if several have these labels.

    Examples:
        What happens to net income if the price goes up 5%?
        NPV if the discount rate were 9%
        Run a scenario with lower volume and higher costs
    """
    wanted = [Change.parse(text) for text in changes]
    if not wanted:
        raise Unanswerable("Say which input to change, like 'Price +5%'.")
    targets = Targets(
        scene, workbook, [*((c.cell, "input") for c in wanted), *((o, "result") for o in outputs)]
    )
    model = targets.model
    entries, words = changed_cells(targets, wanted)
    asked = [targets.find(text, "result") for text in outputs]
    spots = list(dict.fromkeys(spot for target in asked for spot in target.spots))
    if not spots:
        spots = model.affected(model.graph.downstream(spot.area for spot in entries))
    if not spots:
        raise Unanswerable(
            f"No formula uses {model.title(next(iter(entries)))}, so changing it has no effect."
        )
    with trying(model, list(entries), spots) as trials:
        after = dict(zip(spots, trials.run(entries), strict=True))
    scene.sources += model.sources([*entries, *spots])
    scene.notes += blocked_flows(model, list(entries), trials.reached, spots)
    if replaced := [spot for spot in entries if model.formula(spot)]:
        scene.notes.append(f"{model.title(replaced[0])} is a formula; for this trial a value took its place.")
    if asked and not any(spot in trials.reached or spot in entries for spot in spots):
        scene.notes.append(f"No formula leads from {model.short(next(iter(entries)))} to {asked[0].name}.")
    sums = [_sum(model, target, after) for target in asked if target.summed]
    summed = {spot for target in asked if target.summed for spot in target.spots}
    if len(spots) - len(summed) > _MOST_ROWS:
        raise Unanswerable(f"That is over {_MOST_ROWS:,} results; name fewer, or ask for their total.")
    rows = [_Row(model.short(s), s, model.cell(s), new) for s, new in after.items() if s not in summed] + sums
    total = asked[0].item.total if len(asked) == 1 and asked[0].item else None
    main = next((row for row in rows if len(rows) == 1 or row.spot == total), None)
    told = [main] if main else [rows[0], rows[-1]] if len(asked) == 1 else rows[:3]
    headings = {model.heading(row.spot) for row in rows}
    heading = headings.pop() if len(headings) == 1 else Heading()
    moved = f", a change of {model.shown(main.spot, main.change)}" if difference and main else ""
    table = [(row.name, value_of(row.before), value_of(row.after), row.change) for row in rows]
    return Result(
        f"With {wording.listing(words)}, {wording.listing(row.told(model) for row in told)}{moved}.",
        None if main is None or is_error(main.after) else main.change if difference else value_of(main.after),
        model.heading(main.spot) if main else Heading(),
        pd.DataFrame(table, columns=["Result", "Before", "After", "Change"], dtype=object).infer_objects(),
        {"Result": Heading(key=True), "Before": heading, "After": heading, "Change": heading},
    )


class _Row(NamedTuple):
    name: str
    spot: Spot  # whose format it has
    before: Cell
    after: Cell

    @property
    def change(self) -> float | None:
        a, b = number_of(self.before), number_of(self.after)
        return None if a is None or b is None else b - a

    def told(self, model: Model) -> str:
        before, after = model.shown(self.spot, self.before), model.shown(self.spot, self.after)
        same = alike(self.before, self.after)
        return f"{self.name} stays at {before}" if same else f"{self.name} goes from {before} to {after}"


def _sum(model: Model, target: Target, after: dict[Spot, Cell]) -> _Row:
    graph, cells = model.graph, model.graph.marks(spot.area for spot in target.periods)
    subtotals = graph.marks(
        patch.area
        for area in cells.areas()
        for read, patch in graph.readers(area)
        if read.reference.form != "cell"
    )
    if subtotals & cells:
        raise Unanswerable(
            f"{target.name} has subtotals of its own; name the cell with the total that you mean."
        )
    both = [[model.cell(spot) for spot in target.periods], [after[spot] for spot in target.periods]]
    if any(isinstance(cell, CellError) for own in both for cell in own):
        raise Unanswerable(f"{target.name} has an error value, so it has no total.")
    before, now = (math.fsum(number_of(cell) or 0 for cell in own) for own in both)
    return _Row(f"Total {target.name}", target.spots[0], before, now)
