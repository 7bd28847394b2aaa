from geda.answers import steps as s
from geda.edits import typed
from geda.edits.bench import Bench
from geda.edits.reshaping import propose_column
from geda.formulas.parsing import shifted
from geda.scene import Scene
from geda_functions import Result


def add_formula_column(
    scene: Scene,
    table: str,
    header: str,
    formula: str,
    after: str | None = None,
    number_format: str | None = None,
) -> Result:
    """Add a column with an Excel formula in every row of a table.

    Args:
        table: A sheet, Table or range with headers.
        header: The new column's.
        formula: For the first data row, like =B2*C2 or =[Price]*[Units], with addresses as they are now.
        after: The column that it follows; by default the last.
        number_format: An Excel format code.

    Examples:
        Create a new column that calculates something for each row
        Add a helper column with the month of each date
        Mark each row with a label in a new column after column A
    """
    bench = Bench(scene)
    block = bench.table(table)
    top = block.body.top
    first = typed.formula_of(formula, block.book, top, lambda: block)
    entries = {row: s.Formula(shifted(first, row - top, 0)) for row in block.rows}
    number_format = number_format or typed.implied_format(first, block.book, block.sheet.name)
    place = block.column(after) if after else None
    return propose_column(
        bench,
        block,
        (header, entries, number_format),
        f": ={formula.removeprefix('=')}",
        [block.place],
        place,
    )
