from dataclasses import replace

from geda.answers import steps as s
from geda.edits.bench import Bench
from geda.edits.reshaping import with_columns
from geda.formulas.references import letters
from geda.scene import Scene
from geda_functions import Result
from geda_functions.engine.wording import counted


def insert_columns(
    scene: Scene, sheet: str, before: str, count: int = 1, header: str | None = None
) -> Result:
    """Insert empty columns. References follow.

    Args:
        sheet: The sheet's name.
        before: The header or letter of the column that they go in front of, or "end".
        count: How many.
        header: For the first of them.

    Examples:
        Insert a blank column before that one
        Add an empty column called Notes
    """
    bench = Bench(scene)
    at = bench.sheet(sheet)
    column, name = bench.line(at, "columns", before), at.sheet.name
    steps: list[s.Step] = [s.Insert(sheet=name, axis="columns", at=column, count=count)]
    if header:
        block = bench.table(sheet)
        if column == block.box.right + 1:
            steps = with_columns(block, [(header, dict.fromkeys(block.rows), None)])[1]
        else:
            steps.append(s.Write.of(name, {(block.box.top, column): header}))
    description = (
        f"Inserts {f'the column {header}' if header else counted(count, 'column')} at {letters(column)} "
        f"of {name}."
    )
    return bench.propose(
        replace(at, box=at.box._replace(left=column, right=column + max(count, 1) - 1)), description, steps
    )
