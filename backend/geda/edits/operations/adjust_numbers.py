from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal

from geda.edits import cells, conditions
from geda.edits.bench import Bench
from geda.edits.reshaping import changed_cells
from geda.scene import Scene
from geda.sheets import Cell
from geda.tables.text import shown
from geda_functions import Filter, Result, Unanswerable
from geda_functions.engine.wording import counted, listing


def adjust_numbers(
    scene: Scene,
    table: str,
    column: str,
    times: float = 1,
    divided_by: float = 1,
    plus: float = 0,
    decimals: int | None = None,
    where: Sequence[Filter] = (),
) -> Result:
    """Multiply, divide, add to or round a column's numbers in place, in that order. Formulas stay.

    Args:
        table: A sheet, Table or range with headers.
        column: The header of the column to change.
        times: 1.05 raises them by 5%.
        divided_by: Not zero.
        plus: Negative to subtract.
        decimals: Round the values themselves to so many places, as ROUND does.
        where: The rows to change; by default all.

    Examples:
        Put all the prices up by ten percent
        Overwrite the amounts with their rounded values
    """
    if not divided_by:
        raise Unanswerable("Nothing can be divided by zero.")
    bench = Bench(scene)
    block = bench.table(table)
    at, rows = block.column(column), set(conditions.passing(block, where))

    def adjusted(cell: Cell) -> Cell:
        if not isinstance(cell, int | float) or isinstance(cell, bool):
            return cell
        # In decimal, so that 1.005 rounds up and no trace of binary arithmetic is left in a cell.
        value = _exact(cell) * _exact(times) / _exact(divided_by) + _exact(plus)
        if decimals is not None:
            value = value.scaleb(decimals).to_integral_value(ROUND_HALF_UP).scaleb(-decimals)
        return cell if float(value) == cell else float(value)

    if others := sum(not (cells.is_number(own) or cells.is_blank(own)) for own in block.values(at, rows)):
        scene.notes.append(
            f"Left {counted(others, 'cell')} with no number alone; convert any that is stored as text."
        )
    changes = [
        *[f"times {shown(times)}"] * (times != 1),
        *[f"divided by {shown(divided_by)}"] * (divided_by != 1),
        *[f"{'plus' if plus > 0 else 'minus'} {shown(abs(plus))}"] * (plus != 0),
        *[f"rounded to {counted(decimals or 0, 'decimal')}"] * (decimals is not None),
    ]
    clause = f" where {conditions.words(where)}" if where else ""
    return changed_cells(
        bench,
        [block.cells_of(at)],
        adjusted,
        f"Changes {{}}{clause}: {listing(changes)}.",
        reads=[block.place],
        rows=rows,
    )


def _exact(number: float) -> Decimal:
    return Decimal(f"{number:.15g}")
