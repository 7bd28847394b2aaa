from dataclasses import replace

from geda.answers import steps as s
from geda.edits.bench import Bench
from geda.scene import Scene
from geda.sheets import Box
from geda_functions import Result, Unanswerable


def rename_column(scene: Scene, table: str, column: str, to: str) -> Result:
    """Change a column's header.

    Args:
        table: A sheet, Table or range with headers.
        column: Its header now, or its letter.
        to: The new header.

    Examples:
        Rename the column Amount to Net amount
        Change that heading
    """
    bench = Bench(scene)
    block = bench.table(table)
    if not block.has_header:
        raise Unanswerable(f"{block} has no header row.")
    cell = block.box.top, block.column(column)
    description = f"Renames the column {block.headers[cell[1]]} of {block.sheet.name} to {to}."
    return bench.propose(
        replace(block.place, box=Box(*cell, *cell)), description, [s.Write.of(block.sheet.name, {cell: to})]
    )
