from collections.abc import Sequence

from geda.edits import cells
from geda.edits.bench import Bench
from geda.edits.reshaping import rank, reordered
from geda.scene import Scene
from geda.sheets import UNCALCULATED
from geda.tables.text import shown
from geda_functions import Result, Unanswerable
from geda_functions.engine.wording import listing


def sort_rows(
    scene: Scene, table: str, by: Sequence[str], descending: Sequence[bool] = (), header: bool = True
) -> Result:
    """Sort a table's rows in the sheet. Empty cells go last, and a totals row stays at the bottom.

    Args:
        table: A sheet, Table or range.
        by: Headers or column letters, the main one first.
        descending: For each of them, whether the largest or latest comes first.
        header: Its first row is a header.

    Examples:
        Sort the sheet by date, newest first
        Put the rows in alphabetical order
        Order the data by region and then by amount descending
    """
    bench = Bench(scene)
    block = bench.table(table, header)
    if any(row < block.body.bottom for row in block.totals):
        raise Unanswerable(
            f"{block} has subtotals among its rows, which sorting would scatter; give the range of "
            "one section."
        )
    keys = list(zip(map(block.column, by), [*descending, *[False] * len(by)], strict=False))
    if not keys:
        raise Unanswerable("Say which column to sort by.")
    rows = block.rows
    for column, reverse in reversed(keys):
        values = dict(zip(rows, block.values(column, rows), strict=True))
        if UNCALCULATED in values.values():
            raise Unanswerable(
                f"{block.headers[column]} has formulas that could not be calculated, so I cannot sort by it."
            )
        ranks = {row: rank(value) for row, value in values.items() if not cells.is_blank(value)}
        rows = sorted(ranks, key=ranks.__getitem__, reverse=reverse) + [
            row for row in rows if row not in ranks
        ]
    order = listing(f"{block.headers[column]}{' descending' * reverse}" for column, reverse in keys)
    result = bench.propose(block.place, f"Sorts {block} by {order}.", reordered(block, rows), [block.place])
    sheet, goes_to = (
        Bench(scene).sheet(f"[{block.book.id}]{block.sheet.name}").sheet,
        dict(zip(rows, block.rows, strict=True)),
    )
    moved = (at for at in block.sheet.formulas if at[0] in goes_to and at[1] in block.headers)
    if other := {
        at[1] for at in moved if shown(block.sheet.cell(*at)) != shown(sheet.cell(goes_to[at[0]], at[1]))
    }:
        scene.notes.append(
            f"Formulas in {listing(block.headers[at] for at in sorted(other))} read other rows, so "
            "sorting changes their results."
        )
    return result
