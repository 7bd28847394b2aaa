from collections.abc import Sequence

from geda.edits import objects
from geda.edits.bench import Bench
from geda.edits.pivoting import Figure, Order, pivot_steps
from geda.edits.ranges import named
from geda.scene import Scene
from geda_functions import Result, Unanswerable
from geda_functions.engine.wording import listing


def add_pivot_table(
    scene: Scene,
    table: str,
    rows: Sequence[str],
    values: Sequence[Figure],
    columns: Sequence[str] = (),
    to: str = "",
    order: Order = "labels",
) -> Result:
    """Add a native PivotTable: the way to summarise by category in the workbook. add_chart can chart it.

    Args:
        table: A sheet, Table or range with headers.
        rows: The headers to group by. To group by month, first add a column with it.
        values: What to summarise. To count rows, count the first `rows` column itself.
        columns: One header to spread across.
        to: The first cell, like Summary!A1; by default a new sheet.
        order: Of the rows: by label, or by the first value.

    Examples:
        Create a pivot table of the total amount by category
        Summarise the count of rows by status in a new sheet
        Show each group's percentage in a pivot
    """
    bench = Bench(scene)
    block = bench.table(table)
    at = bench.target(to, block.book, "Pivot")
    if at.workbook.id != block.book.id:
        raise Unanswerable("A pivot table goes into the workbook that has its data.")
    name = objects.new_name(block.book, "PivotTable", "")
    at, steps = pivot_steps(block, at, name, rows, columns, values, order)
    what = listing(f"{own.summary} of {block.headers[block.column(own.column)]}" for own in values)
    by = listing(block.headers[block.column(own)] for own in (*rows, *columns))
    return bench.propose(
        at, f"Adds {name} in {named(at)}: {what} by {by}.", steps, [block.place], output=True
    )
