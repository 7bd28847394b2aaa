from collections.abc import Sequence
from datetime import date

from geda.answers import steps as s
from geda.edits import typed
from geda.edits.bench import Bench
from geda.edits.reshaping import propose_column
from geda.formulas.parsing import shifted
from geda.scene import Scene
from geda.sheets import cell_address
from geda_functions import Result, Unanswerable
from geda_functions.engine.wording import listing


def join_columns(
    scene: Scene, table: str, columns: Sequence[str], header: str | None = None, separator: str = " "
) -> Result:
    """Add a column that joins the text of other columns, as a formula. Empty cells are skipped.

    Args:
        table: A sheet, Table or range with headers.
        columns: Their headers, in order.
        header: The new column's.
        separator: What goes between them.

    Examples:
        Combine first name and last name into one column
        Concatenate these columns with a dash
    """
    bench = Bench(scene)
    block = bench.table(table)
    chosen, top = [block.column(name) for name in columns], block.body.top
    if len(chosen) < 2:
        raise Unanswerable("Name at least two columns to join.")
    parts = [
        f'IF({cell}="","",TEXT({cell},"yyyy-mm-dd"))'
        if any(isinstance(own, date) for own in block.values(at, block.rows[:50]))
        else cell
        for at in chosen
        for cell in [cell_address(top, at)]
    ]
    first = f"=TEXTJOIN({typed.quoted(separator)},TRUE,{','.join(parts)})"
    names = listing(block.headers[at] for at in chosen)
    entries = {row: s.Formula(shifted(first, row - top, 0)) for row in block.rows}
    return propose_column(bench, block, (header or names, entries, None), f", joining {names}", [block.place])
