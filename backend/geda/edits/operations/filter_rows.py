from collections.abc import Sequence

from geda.answers import steps as s
from geda.edits import cells, conditions
from geda.edits.bench import Bench
from geda.scene import Scene
from geda_functions import Filter, Result, Unanswerable
from geda_functions.engine.wording import counted


def filter_rows(scene: Scene, table: str, where: Sequence[Filter] = (), remove: bool = False) -> Result:
    """Set a table's AutoFilter, so that only some rows show. No row is deleted.

    Args:
        table: A sheet, Table or range with headers.
        where: The rows to show. Without it all show, under filter buttons.
        remove: Take the filter and its buttons away.

    Examples:
        Filter the sheet to one region
        Display only the rows where the amount is above a number
        Display only the rows that meet a condition, and hide the others
        Add filter buttons to the header
        Clear the filter
    """
    bench = Bench(scene)
    block = bench.table(table)
    box, shown_rows = block.body._replace(top=block.box.top), set(conditions.passing(block, where))
    if not block.has_header:
        raise Unanswerable(f"{block} has no header row to put a filter on.")
    if not shown_rows:
        raise Unanswerable(f"{block} has no row where {conditions.words(where)}.")
    hides = cells.spans_of(
        row for row in cells.numbers_in([(box.top + 1, box.bottom)]) if where and row not in shown_rows
    )
    step = s.Filter(
        sheet=block.sheet.name,
        range=box.address,
        criteria=conditions.as_criteria(block, where),
        hides=hides,
        remove=remove,
    )
    description = f"Filters {block} to the {counted(len(shown_rows), 'row')} where {conditions.words(where)}."
    if remove or not where:
        description = f"Shows all rows of {block}, {'without' if remove else 'with'} filter buttons."
    return bench.propose(block.place, description, [step], [block.place])
