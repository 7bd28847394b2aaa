from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from geda.answers import steps as s
from geda.answers.looks import Border, Look
from geda.edits import cells
from geda.edits.bench import Bench
from geda.edits.blocks import Block
from geda.edits.errors import NothingToDo
from geda.edits.host import looks_of
from geda.edits.kinds import format_at
from geda.scene import Scene
from geda.sheets import Box, Position, cell_address
from geda_functions import Result, Unanswerable
from geda_functions.engine.wording import listing

_FUNCTIONS = {
    "sum": ("SUM", 109),
    "average": ("AVERAGE", 101),
    "count": ("COUNTA", 103),
    "min": ("MIN", 105),
    "max": ("MAX", 104),
}


def add_total_row(
    scene: Scene,
    table: str,
    columns: Sequence[str] = (),
    summary: s.Summary = "sum",
    label: str | None = None,
) -> Result:
    """Add a row of totals under a table, as formulas.

    Args:
        table: A sheet, Table or range with headers.
        columns: The headers to total; by default every column of amounts.
        summary: What to work out.
        label: Its first cell.

    Examples:
        Add a totals row at the bottom
        Sum these columns underneath the last row
        Show the average below the column
    """
    bench = Bench(scene)
    block = bench.table(table)
    box, body, sheet, name = block.box, block.body, block.sheet, block.sheet.name
    if any(row < body.bottom for row in block.totals):
        raise Unanswerable(f"{block} has subtotals among its rows, which a total would count twice.")
    chosen = [block.column(own) for own in columns] or [at for at in block.headers if _is_amount(block, at)]
    if not chosen:
        raise Unanswerable(f"{block} has no column of amounts; say which to total.")
    for at in chosen if summary != "count" else ():
        if not any(cells.is_number(cell) or isinstance(cell, date) for cell in block.values(at)):
            raise Unanswerable(f"{block.headers[at]} holds no numbers; convert it to numbers first.")
    # A totals row that is there already is filled further.
    is_there = box.bottom in block.totals and not any(
        cells.is_filled(sheet, (box.bottom, at)) for at in chosen
    )
    is_there &= summary == "sum" or block.region is not None
    row = box._replace(top=box.bottom + (not is_there), bottom=box.bottom + (not is_there))
    steps: list[s.Step] = []
    if not is_there:
        if (
            block.totals
            and summary == "sum"
            and all(cells.is_filled(sheet, (box.bottom, at)) for at in chosen)
        ):
            raise NothingToDo(f"{block} has those totals already, in row {box.bottom + 1}.")
        steps += [s.Insert(sheet=name, axis="rows", at=row.top)] * any(cells.filled(sheet, row))
        steps.append(
            s.CopyLook(
                sheet=name,
                range=row.address,
                source_sheet=name,
                source=body._replace(top=body.bottom).address,
            )
        )
        header = looks_of(block.book, name, Box(*box[:2], *box[:2])).get(box[:2])
        look = Look(bold=header and header.bold, borders=(Border(edge="top"),))
        steps.append(s.SetLook(sheet=name, range=row.address, look=look))
        if block.region and not block.totals:
            steps.append(
                s.SetTable(
                    sheet=name,
                    name=block.region.name,
                    range=box._replace(bottom=row.top).address,
                    totals=True,
                )
            )
    function, code = _FUNCTIONS[summary]
    call = f"SUBTOTAL({code}," if block.region and not sheet.hidden_rows else f"{function}("
    entries: dict[Position, s.Entry] = {
        (row.top, at): s.Formula(f"={call}{body._replace(left=at, right=at).address})") for at in chosen
    }
    if box.left not in chosen and not is_there:
        entries[row.top, box.left] = label or ("Total" if summary == "sum" else summary.capitalize())
    steps.append(s.Write.of(name, entries))
    for at in chosen if summary == "count" else ():
        steps.append(s.SetLook(sheet=name, range=cell_address(row.top, at), look=Look(number_format="0")))
    headers = listing(block.headers[at] for at in chosen)
    description = f"Adds the {summary} of {headers} in row {row.top + 1} of {name}."
    return bench.propose(replace(block.place, box=row), description, steps, [block.place])


def _is_amount(block: Block, column: int) -> bool:
    values = [cell for cell in block.values(column, block.rows[:500]) if not cells.is_blank(cell)]
    code = format_at(block.book, block.sheet, (block.rows[0], column))
    return bool(values) and all(map(cells.is_number, values)) and cells.adds_up(block.headers[column], code)
