from collections.abc import Sequence

from geda.answers import steps as s
from geda.edits import objects
from geda.edits.bench import Bench
from geda.edits.pivoting import Figure, Order, pivot_steps
from geda.edits.ranges import named
from geda.formulas.references import prefix
from geda.scene import Scene
from geda_functions import Result, Unanswerable
from geda_functions.engine.wording import listing


def change_pivot_table(
    scene: Scene,
    name: str = "",
    rows: Sequence[str] = (),
    values: Sequence[Figure] = (),
    columns: Sequence[str] | None = None,
    order: Order | None = None,
    table: str | None = None,
) -> Result:
    """Change a PivotTable's fields, order or data, or refresh it. What is not given stays.

    Args:
        name: Its name or sheet; by default the latest or only one.
        rows: The headers to group by.
        values: What to summarise.
        columns: One header to spread across, or none.
        order: Of the rows: by label, or by the first value.
        table: Its new data.

    Examples:
        Make the pivot table show the average instead
        Group the pivot by region too
        Refresh the pivot table
    """
    bench = Bench(scene)
    at, old = objects.find(bench, name, "pivot table", lambda features: features.pivots)
    if not (table or old.source):
        raise Unanswerable(f"I cannot tell which cells {old.name} reads; name its table too.")
    block = bench.table(
        table or f"[{at.workbook.id}]{prefix(old.source_sheet)}{old.source.partition(':')[0]}"
    )
    figures = values or [Figure(column=own.field, summary=own.summary, share=own.share) for own in old.values]
    across = old.columns if columns is None else columns
    at, steps = pivot_steps(block, at, old.name, rows or old.rows, across, figures, order or old.order)
    if old.layout is None:
        scene.notes.append(
            f"{old.name} is built anew in tabular form; its own filters, groups and formats are not kept."
        )
    new = next(step for step in steps if isinstance(step, s.AddPivot))
    steps += objects.following_charts(at.workbook, old, new)
    what = listing(f"{own.summary} of {own.column}" for own in figures)
    description = f"Changes {old.name} in {named(at)} to {what} by {listing([*(rows or old.rows), *across])}."
    return bench.propose(
        at,
        description,
        [s.DeletePivot(sheet=old.sheet, range=old.range, name=old.name), *steps],
        [block.place],
    )
